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

use super::{By, Counter, Counts};
use crate::graph::{Layout, Symmetry, Vertex};
use crate::list::Lister;
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;
use folded::Folded;

/// The classes of a question's tours. `plain` counts the tours themselves.
pub(super) fn count(
    plain: &Counter,
    question: &Question,
    watcher: &dyn Watcher,
) -> Result<Counts, Error> {
    let is_listed = question.played().is_some()
        || question.clues().is_some()
        || question.board().square_count() <= 2;
    let classes = match is_listed {
        true => listed(question, watcher)?,
        // The rest of the time is for the symmetric tours.
        false => Burnside::new(plain, question, &watcher.part(0.0..0.95))?.classes()?,
    };
    Ok(Counts::from_classes(question, classes))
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

/// The classes of a question without played moves or clues, on more than two squares.
struct Burnside<'a> {
    counter: &'a Counter,
    question: &'a Question,
    watcher: &'a dyn Watcher,
    bytes: usize,
    layout: Layout,
    symmetries: Vec<Symmetry>,
}

impl<'a> Burnside<'a> {
    fn new(
        counter: &'a Counter,
        question: &'a Question,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, Error> {
        let layout = Layout::new(question.board())?;
        let bytes = watcher.cache_size();
        Ok(Self { counter, question, watcher, bytes, symmetries: layout.symmetries(), layout })
    }

    /// The open classes and the closed ones.
    fn classes(&self) -> Result<[BigUint; 2], Error> {
        let (question, kind) = (self.question, self.question.kind());
        if !question.has_chosen_starts() && question.end().is_none() {
            let counts = self.count(question.clone(), By::Board)?;
            let paths = counts.tours().open().cloned().unwrap_or_default() / 2_u8;
            let open = self.open(paths, |_| true)?;
            return Ok([open, self.closed(counts.cycles().cloned().unwrap_or_default())?]);
        }
        let open = if kind == Kind::Closed { BigUint::ZERO } else { self.open_between()? };
        let closed = if kind == Kind::Open {
            BigUint::ZERO
        } else if question.has_chosen_starts() && question.end().is_some() {
            listed(&question.clone().with_kind(Kind::Closed), self.watcher)?.into_iter().sum()
        } else {
            // Every cycle can start on any square, or end on it.
            let cycles = Question::new(question.board().clone()).with_kind(Kind::Closed);
            self.closed(self.count(cycles, By::Board)?.cycles().cloned().unwrap_or_default())?
        };
        Ok([open, closed])
    }

    fn count(&self, question: Question, by: By) -> Result<Counts, Error> {
        self.counter.clone().by(by).count(&question, self.watcher)
    }

    /// A class has a tour that is asked for if its ends are an image of such a tour's ends.
    fn open_between(&self) -> Result<BigUint, Error> {
        let counts = self.count(self.question.clone().with_kind(Kind::Open), By::Ends)?;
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
        Ok(BigUint::from(tally::cycles(&folded, self.bytes, self.watcher)?) / folded.repeats)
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
