//! Counts of tours that are found one by one, for what an engine cannot count in bulk.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::counts::Counts;
use super::rows::{By, Rows};
use crate::list::Lister;
use crate::run::error::Error;
use crate::run::watch::Watcher;

pub(super) fn count(Rows { question, by }: &Rows, watcher: &dyn Watcher) -> Result<Counts, Error> {
    let (mut by_ends, mut by_move) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
    Lister::new().list(question, watcher, |tour| {
        *by_ends.entry((tour.start(), tour.end())).or_default() += 1;
        let squares = tour.squares().iter().copied().chain(tour.is_closed().then(|| tour.start()));
        for (one, other) in squares.tuple_windows().take_while(|_| *by == By::Move) {
            *by_move.entry([one.min(other), one.max(other)]).or_default() += 1;
        }
        ControlFlow::Continue(())
    })?;
    let counts =
        Counts::from_ends(question, by_ends.into_iter().map(|(e, n)| (e, n.into())).collect());
    Ok(match by {
        By::Move => counts.with_moves(|link| by_move.get(&link).copied().unwrap_or(0).into()),
        _ => counts,
    })
}
