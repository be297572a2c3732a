//! The search for tours that fit some clues, on up to 256 squares.
//!
//! Each square has [`candidates`] for its step and its links, which rules narrow. Where they leave
//! a choice, a [`descent`] guesses. It finds tours in no order, and [`listing`] puts them in one.

mod candidates;
mod descent;
mod listing;
mod set;

pub(crate) use listing::Listing;

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::board::{Board, Route, Square};
use crate::question::Question;
use crate::run::watch::{Stopped, Unwatched, Watcher};
use candidates::{Candidates, Guess};
use descent::{Descent, Halt};
use set::{Numbered, Set, Spot, Step};

/// The nodes without a tour after which a search first starts again. One bad guess near the root
/// can hide a vast barren tree, and by then the conflicts show where to guess instead.
const FIRST_PATIENCE: u64 = 400;

/// Some of the tours of a question. Its work is counted in nodes, and is the same on any machine.
#[derive(Clone)]
pub(crate) struct Search {
    board: Board,
    /// By their [`Spot`]s.
    squares: Arc<[Square]>,
    candidates: Candidates,
}

/// The tours that a search found before it had enough, or ran out of nodes.
pub(crate) struct Haul {
    pub(crate) tours: Vec<Route>,
    /// Whether there are certainly no others.
    pub(crate) is_all: bool,
}

impl Search {
    /// All the tours of a question on a board that is small enough for clues.
    pub(crate) fn new(question: &Question) -> Self {
        let board = question.board().clone();
        let squares: Arc<[Square]> = board.squares().collect();
        let spot = |square: Square| spot(&squares, square);
        let moves = squares.iter().map(|&square| board.neighbours(square).map(spot).collect());
        let mut candidates = Candidates::new(moves.collect(), question.kind());
        let starts: Set<Spot, { set::WIDEST }> = question.starts().map(spot).collect();
        for other in Set::first_few(squares.len()) - starts {
            candidates.deny(Guess::Step(other, Step::at(0)));
        }
        let played = (1..).zip(question.played().map_or(&[][..], Route::squares).iter().copied());
        let end = question.end().map(|end| (squares.len(), end));
        let clues = question.clues().into_iter().flat_map(|clues| clues.iter());
        Self { board, squares, candidates }.fitting(played.chain(end).chain(clues))
    }

    /// Only the tours that have each of these steps, counted from 1, on its square.
    pub(crate) fn fitting(mut self, clues: impl Iterator<Item = (usize, Square)>) -> Self {
        clues.for_each(|clue| self.candidates.assume(self.guess(clue)));
        self
    }

    /// Only the tours that do not fit `clue`.
    pub(crate) fn missing(mut self, clue: (usize, Square)) -> Self {
        self.candidates.deny(self.guess(clue));
        self
    }

    fn guess(&self, (step, square): (usize, Square)) -> Guess {
        Guess::Step(spot(&self.squares, square), Step::at(step - 1))
    }

    /// Up to `most` tours, within so many `nodes`. With a `guide`, it looks first for tours like
    /// that one.
    pub(crate) fn some(
        &self,
        most: usize,
        guide: Option<&Route>,
        nodes: u64,
        watcher: &dyn Watcher,
    ) -> Result<Haul, Stopped> {
        let guide = guide.map(|tour| self.steps(tour));
        let mut patience = if guide.is_some() { u64::MAX } else { FIRST_PATIENCE };
        let mut descent = Descent::new(self.squares.len(), nodes, watcher).guided_by(guide);
        loop {
            let mut tours = Vec::new();
            descent.restart(patience);
            let flow = descent.run(&self.candidates, &mut |steps| {
                tours.push(self.tour(steps));
                if tours.len() < most { Continue(()) } else { Break(Halt::Enough) }
            });
            match flow {
                Break(Halt::Stopped) => return Err(Stopped),
                Break(Halt::OutOfPatience) => patience += patience / 2,
                _ => return Ok(Haul { tours, is_all: flow.is_continue() }),
            }
        }
    }

    /// Gives the start and the end of each tour, and says whether so many `nodes` were enough.
    pub(crate) fn each_ends(
        &self,
        nodes: u64,
        watcher: &dyn Watcher,
        mut each: impl FnMut(Square, Square),
    ) -> Result<bool, Stopped> {
        let (count, squares) = (self.squares.len(), &self.squares);
        let flow = Descent::new(count, nodes, watcher).run(&self.candidates, &mut |steps| {
            let on = |step: usize| steps.iter().position(|own| own.index() == step).unwrap_or(0);
            each(squares[on(0)], squares[on(count - 1)]);
            Continue(())
        });
        if flow == Break(Halt::Stopped) { Err(Stopped) } else { Ok(flow.is_continue()) }
    }

    /// Its tours in about so many parts, or in fewer if that settles them.
    pub(crate) fn split(self, wanted: usize, watcher: &dyn Watcher) -> Result<Vec<Self>, Stopped> {
        let guesser = Descent::new(self.squares.len(), 0, &Unwatched);
        let (mut parts, mut open) = (Vec::new(), VecDeque::from([self]));
        while parts.len() + open.len() < wanted
            && let Some(mut part) = open.pop_front()
        {
            watcher.carry_on()?;
            if part.candidates.settle().is_err() {
                continue;
            }
            match guesser.guess(&part.candidates) {
                Some(guess) => open.extend(part.parted_by(guess)),
                None => parts.push(part),
            }
        }
        parts.extend(open);
        Ok(parts)
    }

    /// The tours for which `guess` holds, and the others.
    fn parted_by(mut self, guess: Guess) -> [Self; 2] {
        let mut assumed = self.clone();
        assumed.candidates.assume(guess);
        self.candidates.deny(guess);
        [assumed, self]
    }

    fn steps(&self, tour: &Route) -> Vec<Step> {
        let mut steps = vec![Step::at(0); self.squares.len()];
        for (index, &square) in tour.squares().iter().enumerate() {
            steps[spot(&self.squares, square).index()] = Step::at(index);
        }
        steps
    }

    fn tour(&self, steps: &[Step]) -> Route {
        let mut tour = self.squares.to_vec();
        steps.iter().zip(&*self.squares).for_each(|(step, &square)| tour[step.index()] = square);
        Route::found(&self.board, tour)
    }
}

/// The spot of one of `squares`, which are in reading order.
fn spot(squares: &[Square], square: Square) -> Spot {
    Spot::at(squares.partition_point(|&other| other < square))
}
