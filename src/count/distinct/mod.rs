//! Counts of tours up to symmetry.
//!
//! By Burnside's lemma, the classes are the mean, over the symmetries, of the tours that each maps
//! onto themselves. For the identity that is a plain count. For any other, such a tour is settled by
//! half of it or less: by a cycle of the [`folded`] board, and those have a [`tally`] of their own.

mod folded;
mod tally;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::counts::Counts;
use super::rows::{By, Rows};
use crate::graph::{Bitboard, Layout, Symmetry, Vertex};
use crate::list::Lister;
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;
use folded::Folded;

/// The plain counts from which the classes follow: that of the whole question, or else those of its
/// open tours and of the board's cycles, as far as each is needed.
pub(super) fn plain_rows(question: &Question) -> Result<Vec<Rows>, Error> {
    let (board, kind) = (question.board(), question.kind());
    if question.clues().is_none() && board.require_exhaustive().is_err() {
        let (most, squares) = (Bitboard::CAPACITY, board.square_count());
        let problem =
            format!("--distinct takes at most {most} squares, and this board has {squares}");
        return Err(Error::OutOfReach(problem));
    } else if is_listed(question) {
        return Ok(Vec::new());
    } else if is_whole(question) {
        return Ok(vec![Rows::new(question, By::Board)]);
    }
    let open = Rows::new(&question.clone().with_kind(Kind::Open), By::Ends);
    let cycles = Rows::new(&Question::new(board.clone()).with_kind(Kind::Closed), By::Board);
    let needs_cycles = kind != Kind::Open && !has_both_ends(question);
    Ok((kind != Kind::Closed)
        .then_some(open)
        .into_iter()
        .chain(needs_cycles.then_some(cycles))
        .collect())
}

/// The classes of a question's tours, from the counts of its [`plain_rows`].
pub(super) fn count(
    question: &Question,
    plain: &[Counts],
    watcher: &dyn Watcher,
) -> Result<Counts, Error> {
    if is_listed(question) {
        return Ok(Counts::from_classes(question, listed(question, watcher)?));
    }
    let layout = Layout::new(question.board())?;
    let burnside = Burnside { watcher, symmetries: layout.symmetries(), layout };
    let open = match question.kind() {
        Kind::Closed => BigUint::ZERO,
        _ if is_whole(question) => {
            let [open, _] = plain[0].tours().both();
            burnside.open(open / 2_u8, |_| true)?
        }
        _ => burnside.open_between(&plain[0])?,
    };
    let closed = match question.kind() {
        Kind::Open => BigUint::ZERO,
        _ if has_both_ends(question) => {
            listed(&question.clone().with_kind(Kind::Closed), &watcher.part(0.0..0.95))?
                .into_iter()
                .sum()
        }
        // Every cycle can start on any square, or end on it.
        _ => burnside.closed(plain[plain.len() - 1].cycles().cloned().unwrap_or_default())?,
    };
    Ok(Counts::from_classes(question, [open, closed]))
}

fn is_listed(question: &Question) -> bool {
    question.played().is_some()
        || question.clues().is_some()
        || question.board().square_count() <= 2
}

fn is_whole(question: &Question) -> bool {
    !question.has_chosen_starts() && question.end().is_none()
}

fn has_both_ends(question: &Question) -> bool {
    question.has_chosen_starts() && question.end().is_some()
}

/// The open and the closed classes, one by one.
fn listed(question: &Question, watcher: &dyn Watcher) -> Result<[BigUint; 2], Error> {
    let mut classes = [0_u64; 2];
    Lister::new().distinct().list(question, watcher, |tour| {
        classes[usize::from(tour.is_closed())] += 1;
        ControlFlow::Continue(())
    })?;
    Ok(classes.map(BigUint::from))
}

/// The symmetries of a board with more than two squares.
struct Burnside<'a> {
    watcher: &'a dyn Watcher,
    layout: Layout,
    symmetries: Vec<Symmetry>,
}

impl Burnside<'_> {
    /// A class has a tour that is asked for if its ends are an image of such a tour's ends.
    fn open_between(&self, counts: &Counts) -> Result<BigUint, Error> {
        let sorted = |[one, other]: [Vertex; 2]| [one.min(other), one.max(other)];
        let mut between = BTreeMap::new();
        for (start, end, paths) in counts.by_ends().expect("the count is by its ends") {
            let ends = [start, end].map(|square| self.layout.vertex(square));
            let images = self.symmetries.iter().map(|own| sorted(ends.map(|end| own.vertex(end))));
            between.extend(images.map(|ends| (ends, paths.clone())));
        }
        self.open(between.values().sum(), |ends| between.contains_key(&sorted(ends)))
    }

    /// The classes of the open `paths`, taken one way, whose ends pass a test.
    fn open(
        &self,
        paths: BigUint,
        are_ends: impl Fn([Vertex; 2]) -> bool,
    ) -> Result<BigUint, Error> {
        self.mean(paths, |symmetry| {
            self.tally(Folded::of_mirrored_paths(&self.layout, symmetry, &are_ends))
        })
    }

    fn closed(&self, cycles: BigUint) -> Result<BigUint, Error> {
        self.mean(cycles, |symmetry| {
            let turned = self.tally(Folded::of_turned_cycles(&self.layout, symmetry))?;
            Ok(turned + self.tally(Folded::of_mirrored_cycles(&self.layout, symmetry))?)
        })
    }

    fn tally(&self, folded: Option<Folded>) -> Result<BigUint, Error> {
        let Some(folded) = folded else { return Ok(BigUint::ZERO) };
        Ok(BigUint::from(tally::cycles(&folded, self.watcher)?) / folded.repeats)
    }

    /// The mean of `all`, which the identity keeps, and of what each other symmetry has `kept`.
    fn mean(
        &self,
        all: BigUint,
        kept: impl Fn(&Symmetry) -> Result<BigUint, Error>,
    ) -> Result<BigUint, Error> {
        if all == BigUint::ZERO {
            return Ok(all);
        }
        let (mut sum, mut left) = (all, Vec::from_iter(&self.symmetries[1..]));
        while let Some(&symmetry) = left.first() {
            let before = left.len();
            left.retain(|other| !self.are_conjugate(symmetry, other));
            sum += kept(symmetry)? * (before - left.len());
        }
        let order = self.symmetries.len();
        assert!(&sum % order == BigUint::ZERO, "a number of classes is whole");
        Ok(sum / order)
    }

    /// Whether some symmetry carries one into the other, so that they keep as many tours.
    fn are_conjugate(&self, one: &Symmetry, other: &Symmetry) -> bool {
        self.symmetries.iter().any(|by| {
            let commutes =
                |cell: Vertex| by.vertex(one.vertex(cell)) == other.vertex(by.vertex(cell));
            self.layout.vertices().into_iter().all(commutes)
        })
    }
}
