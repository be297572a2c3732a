//! The search for tours that fit some clues, on up to 1,024 squares.
//!
//! Each square has [`candidates`] for its step and its links, which rules narrow. Where they leave
//! a choice, a [`descent`] guesses. It finds tours in no order, and [`ClueSearch::list`] sorts them.

mod candidates;
mod descent;

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use itertools::Itertools;

use crate::board::{Route, Square};
use crate::graph::{Graph, Numbered, Vertex};
use crate::question::{Clue, Kind, Question};
use crate::run::watch::{Stopped, Unwatched, Watcher};
use candidates::{Arm, Candidates, Guess, Step};
use descent::{Descent, Halt};

/// The most tours that are sorted at once. The first batches are smaller, so that they come at once.
const LARGEST_BATCH: usize = 1 << 12;

/// The nodes without a tour after which a search first starts again. One bad guess near the root
/// can hide a vast barren tree, and by then the conflicts show where to guess instead.
const FIRST_PATIENCE: u64 = 400;

/// Some of the tours of a question. Its work is counted in nodes, and is the same on any machine.
#[derive(Clone)]
pub(crate) struct ClueSearch {
    graph: Arc<Graph>,
    candidates: Candidates,
}

/// The tours that a search found before it had enough, or ran out of nodes.
pub(crate) struct Solutions {
    pub(crate) tours: Vec<Route>,
    /// Whether there are certainly no others.
    pub(crate) is_all: bool,
}

impl ClueSearch {
    /// All the tours of a question on a board that is small enough for clues.
    pub(crate) fn new(question: &Question) -> Self {
        let graph = Arc::new(Graph::new(question.board(), question.board().squares()));
        let moves =
            Vec::from_iter(graph.vertices().map(|vertex| graph.neighbours(vertex).collect()));
        let mut candidates = Candidates::new(&moves, question.kind());
        let starts = Vec::from_iter(question.starts());
        for other in graph.vertices().filter(|&vertex| !starts.contains(&graph.square(vertex))) {
            candidates.deny(Guess::Step(other, Step::at(0)));
        }
        // Where a tour may or may not close, a used link need not be between two of its steps.
        for link in question.board().used().filter(|_| question.kind() != Kind::All) {
            let [one, other] = link.map(|end| graph.vertex(end));
            let arm = graph.neighbours(one).take_while(|&own| own != other).count();
            candidates.assume(Guess::Link(one, Arm::at(arm)));
        }
        Self { graph, candidates }.fitting(question.given_steps())
    }

    /// Only the tours that have each of these steps, counted from 1, on its square.
    pub(crate) fn fitting(mut self, clues: impl Iterator<Item = Clue>) -> Self {
        clues.for_each(|clue| self.candidates.assume(self.guess(clue)));
        self
    }

    /// Only the tours that do not fit `clue`.
    pub(crate) fn missing(mut self, clue: Clue) -> Self {
        self.candidates.deny(self.guess(clue));
        self
    }

    fn guess(&self, (step, square): Clue) -> Guess {
        Guess::Step(self.graph.vertex(square), Step::at(step - 1))
    }

    /// The steps that the rules alone put on a square, or none if they show that there is no tour.
    pub(crate) fn settled(&self) -> Vec<Clue> {
        let mut candidates = self.candidates.clone();
        let vertices =
            candidates.settle().is_ok().then(|| self.graph.vertices()).into_iter().flatten();
        let clue = |vertex: Vertex| {
            let step = candidates[vertex].steps.into_iter().exactly_one().ok()?;
            Some((step.index() + 1, self.graph.square(vertex)))
        };
        vertices.filter_map(clue).collect()
    }

    /// Up to `most` tours, within so many `nodes`. With a `guide`, it looks first for tours like
    /// that one.
    pub(crate) fn some(
        &self,
        most: usize,
        guide: Option<&Route>,
        nodes: u64,
        watcher: &dyn Watcher,
    ) -> Result<Solutions, Stopped> {
        let mut patience = if guide.is_some() { u64::MAX } else { FIRST_PATIENCE };
        let mut descent = Descent::new(self.graph.len(), nodes, watcher);
        descent.guide = guide.map(|tour| self.steps(tour));
        loop {
            let mut tours = Vec::new();
            descent.restart(patience);
            let flow = descent.run(&self.candidates, &mut |steps| {
                tours.extend(self.heeds_marks(steps).then(|| self.tour(steps)));
                if tours.len() < most { Continue(()) } else { Break(Halt::Enough) }
            });
            match flow {
                Break(Halt::Stopped) => return Err(Stopped),
                Break(Halt::OutOfPatience) => patience += patience / 2,
                _ => return Ok(Solutions { tours, is_all: flow.is_continue() }),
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
        let count = self.graph.len();
        let flow = Descent::new(count, nodes, watcher).run(&self.candidates, &mut |steps| {
            let on = |step: usize| steps.iter().position(|own| own.index() == step).unwrap_or(0);
            let [start, end] = [0, count - 1].map(|step| self.graph.square(Vertex::new(on(step))));
            if self.heeds_marks(steps) {
                each(start, end);
            }
            Continue(())
        });
        if flow == Break(Halt::Stopped) { Err(Stopped) } else { Ok(flow.is_continue()) }
    }

    /// Its tours in about so many parts, or in fewer if that settles them.
    pub(crate) fn split(self, wanted: usize, watcher: &dyn Watcher) -> Result<Vec<Self>, Stopped> {
        let guesser = Descent::new(self.graph.len(), 0, &Unwatched);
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
        let mut steps = vec![Step::at(0); self.graph.len()];
        for (index, &square) in tour.squares().iter().enumerate() {
            steps[self.graph.vertex(square)] = Step::at(index);
        }
        steps
    }

    fn heeds_marks(&self, steps: &[Step]) -> bool {
        let board = self.graph.board();
        !board.has_marks() || board.breach(self.tour(steps).squares()).is_none()
    }

    fn tour(&self, steps: &[Step]) -> Route {
        let mut tour = vec![Vertex::default(); steps.len()];
        steps.iter().zip(self.graph.vertices()).for_each(|(step, at)| tour[step.index()] = at);
        self.graph.route(tour)
    }

    /// Gives the tours in ascending order, each with about the share of them that has been found.
    ///
    /// To guess the steps in order would be slow. So a part of the search that has few tours is run
    /// in its own order, and sorted. Only a part with many is cut, at its earliest open step.
    pub(crate) fn list(
        self,
        watcher: &dyn Watcher,
        mut each: impl FnMut(&Route, f64) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        // The parts still to search, the next one last, each with its guessed share of the whole.
        let (mut parts, mut found, mut done) = (vec![(self, 1.0)], 0, 0.0);
        while let Some((part, share)) = parts.pop() {
            let most = (found + 2).min(LARGEST_BATCH);
            let Solutions { mut tours, is_all } = part.some(most, None, u64::MAX, watcher)?;
            if !is_all {
                let smaller = part.by_earliest_open_step();
                let share = share / smaller.len() as f64;
                parts.extend(smaller.into_iter().rev().map(|part| (part, share)));
                continue;
            }
            (found, done) = (found + tours.len(), done + share);
            tours.sort_unstable_by(|one, other| one.squares().cmp(other.squares()));
            for tour in &tours {
                watcher.carry_on()?;
                if each(tour, done).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// A part for each square of the first step that is not decided, in order. It has several tours.
    fn by_earliest_open_step(mut self) -> Vec<Self> {
        assert!(self.candidates.settle().is_ok(), "the rules lose no tour");
        let steps = |vertex: Vertex| self.candidates[vertex].steps;
        let open = self.graph.vertices().map(steps).filter(|steps| steps.has_several());
        let step =
            open.filter_map(|steps| steps.first()).min().expect("two tours differ in a step");
        let part = |vertex: Vertex| {
            let mut part = self.clone();
            part.candidates.assume(Guess::Step(vertex, step));
            part
        };
        self.graph.vertices().filter(|&vertex| steps(vertex).contains(step)).map(part).collect()
    }
}
