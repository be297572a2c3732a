//! The tours that fit some clues, in ascending order and in bounded memory.
//!
//! To guess the steps in order would be slow. So a part of the search that has few tours is run in
//! its own order, and sorted. Only a part with many is cut, at its earliest open step.

use super::Search;
use super::candidates::Guess;
use crate::board::{Motion, Route, Square};
use crate::question::Question;
use crate::run::watch::{Stopped, Watcher};

/// The most tours that are sorted at once. The first batches are smaller, so that they come at once.
const LARGEST_BATCH: usize = 1 << 12;

/// A listing under way.
pub(crate) struct Listing {
    question: Question,
    /// The board's, if only the least tour of each class is wanted.
    symmetries: Option<Vec<Motion>>,
    /// The parts still to search, the next one last, each with its guessed share of the whole.
    parts: Vec<(Search, f64)>,
    /// The tours still to give, the next one last.
    batch: Vec<Route>,
    found: usize,
}

impl Listing {
    pub(crate) fn new(question: &Question, is_distinct: bool) -> Self {
        let symmetries = is_distinct.then(|| Motion::symmetries(question.board()).collect());
        let parts = vec![(Search::new(question), 1.0)];
        Self { question: question.clone(), symmetries, parts, batch: Vec::new(), found: 0 }
    }

    /// About the share of the tours that have been found.
    pub(crate) fn share(&self) -> f64 {
        1.0 - self.parts.iter().map(|(_, share)| share).sum::<f64>()
    }

    pub(crate) fn next(&mut self, watcher: &dyn Watcher) -> Result<Option<Route>, Stopped> {
        loop {
            watcher.carry_on()?;
            if let Some(tour) = self.batch.pop() {
                if self.is_wanted(&tour) {
                    return Ok(Some(tour));
                }
                continue;
            }
            let Some((part, share)) = self.parts.pop() else { return Ok(None) };
            let haul = part.some((self.found + 2).min(LARGEST_BATCH), None, u64::MAX, watcher)?;
            if haul.is_all {
                (self.found, self.batch) = (self.found + haul.tours.len(), haul.tours);
                self.batch.sort_unstable_by(|one, other| other.squares().cmp(one.squares()));
            } else {
                let smaller = by_earliest_open_step(part);
                let share = share / smaller.len() as f64;
                self.parts.extend(smaller.into_iter().rev().map(|part| (part, share)));
            }
        }
    }

    /// Whether all tours are wanted, or no image of this one is less and answers the question too.
    fn is_wanted(&self, tour: &Route) -> bool {
        let (question, squares, len) = (&self.question, tour.squares(), tour.squares().len());
        let is_beaten = |symmetry: Motion, first: usize, stride: usize| {
            let image = |place: usize| {
                symmetry.apply(question.board(), squares[(first + place * stride) % len])
            };
            let mut clues = question.clues().into_iter().flat_map(|clues| clues.iter());
            clues.all(|(step, square)| image(step - 1) == square) && {
                let image: Vec<Square> = (0..len).map(image).collect();
                image[..] < *squares && question.is_answered_by(&image)
            }
        };
        // A stride of one less than the length reads the tour backwards.
        !self.symmetries.iter().flatten().any(|&symmetry| match tour.is_closed() {
            true => (0..len).any(|i| is_beaten(symmetry, i, 1) || is_beaten(symmetry, i, len - 1)),
            false => is_beaten(symmetry, 0, 1) || is_beaten(symmetry, len - 1, len - 1),
        })
    }
}

/// A part for each square of the first step that is not decided, in order. It has several tours.
fn by_earliest_open_step(mut whole: Search) -> Vec<Search> {
    assert!(whole.candidates.settle().is_ok(), "the rules lose no tour");
    let candidates = &whole.candidates;
    let open = candidates.spots().map(|spot| candidates[spot].steps).filter(|s| s.has_several());
    let step = open.filter_map(|steps| steps.first()).min().expect("two tours differ in a step");
    let spots = candidates.spots().filter(|&spot| candidates[spot].steps.contains(step));
    let part = |spot| {
        let mut part = whole.clone();
        part.candidates.assume(Guess::Step(spot, step));
        part
    };
    spots.map(part).collect()
}
