//! Whether a grid that is partly filled in can still be finished, and if not, what is wrong in it.

use itertools::Itertools;

use super::quick;
use crate::board::Route;
use crate::engine::clues::{ClueSearch, Solutions};
use crate::question::{Clue, Clues, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// What a solver's entries leave possible.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Whether some solution has them all, if some seconds' work settles that.
    pub can_finish: Option<bool>,
    /// Those that no solution has together with the right ones before them, in order. Without these
    /// it can be finished, if the puzzle has a solution at all.
    pub wrong: Vec<Clue>,
}

/// Weighs some steps that were written on squares, against a question that has clues.
pub fn review(
    question: &Question,
    entries: &[Clue],
    watcher: &dyn Watcher,
) -> Result<Review, Error> {
    let (board, nodes) = (question.board(), 50 * quick(question));
    Clues::require_size(board)?;
    let is_placed = |&(step, square): &Clue| {
        (1..=board.square_count()).contains(&step) && board.contains(square)
    };
    let search = |tours: ClueSearch, guide: Option<&Route>| tours.some(1, guide, nodes, watcher);
    let (mut tours, mut wrong) = (ClueSearch::new(question), Vec::new());
    let mut can_finish = Some(false);
    if entries.iter().all(is_placed) {
        let Solutions { tours, is_all } =
            search(tours.clone().fitting(entries.iter().copied()), None)?;
        can_finish = if tours.is_empty() { is_all.then_some(false) } else { Some(true) };
    }
    let witness = (can_finish == Some(false)).then(|| search(tours.clone(), None)).transpose()?;
    let Some(mut witness) = witness.and_then(|mut found| found.tours.pop()) else {
        return Ok(Review { can_finish, wrong });
    };
    for entry @ (step, square) in entries.iter().copied().sorted().dedup() {
        if !is_placed(&entry) {
            wrong.push(entry);
            continue;
        }
        let with_it = tours.clone().fitting([entry].into_iter());
        if witness.squares()[step - 1] != square {
            let mut found = search(with_it.clone(), Some(&witness))?;
            let Some(other) = found.tours.pop() else {
                wrong.extend(found.is_all.then_some(entry));
                continue;
            };
            witness = other;
        }
        tours = with_it;
    }
    Ok(Review { can_finish, wrong })
}
