//! The searches of a course take turns, each a quarter longer than the last, until one decides.
//! Turns are counted in steps, so that no answer depends on the machine.
//!
//! | search | what it decides |
//! |---|---|
//! | [`repair`] | nearly every "yes"; and where there is no cover, there is no tour |
//! | [`pocket`], where the repair sticks | local obstacles, on a board of any size |
//! | [`Backtracker`] | small and sparse boards, and far leapers |
//! | [`Frontier`] | boards three or four wide, frames and corridors |

use std::collections::VecDeque;

use itertools::Itertools;

use crate::board::Square;
use crate::engine::course::{Course, HEAD, in_course};
use crate::engine::exact::pocket::{self, Pocket};
use crate::engine::exact::{Backtracker, Finding, Frontier};
use crate::engine::meter::Meter;
use crate::engine::repair::{Cover, Repair, repair};
use crate::graph::Vertex;
use crate::question::Reason;
use crate::run::dice::Dice;
use crate::run::watch::{Stopped, Watcher};

/// The steps of a first turn: so many, and so many more for each vertex.
const FIRST_TURN: u64 = 8_000;
const FIRST_TURN_PER_VERTEX: u64 = 16;

/// The most moves between the squares of a course that is searched as a whole: some 60 MB.
const MOST_LINKS: usize = 1 << 20;

/// How many of the places where a repair stuck are searched for a pocket.
const SNAGS_TRIED: usize = 4;

/// The squares of a path, or why there is none.
pub(super) type Answer = Result<Vec<Square>, Reason>;

/// Decides a course. The repair begins with the path `first`, if that is from one of its starts.
pub(super) fn decide(
    course: Course,
    first: Vec<Square>,
    watcher: &dyn Watcher,
) -> Result<Answer, Stopped> {
    let (mut dice, mut meter) = (Dice::new(0), Meter::new(watcher));
    let vertices = course.graph.path(first).enumerate();
    let mut first: Vec<Vertex> =
        vertices.map(|(round, at)| watcher.poll(round).map(|()| in_course(at))).try_collect()?;
    if first.first().is_some_and(|&start| !course.is_gate(HEAD, start)) {
        first = Vec::new();
    }
    let (mut cases, mut reason) = (VecDeque::from([Case::new(course)]), None);
    while let Some(mut case) = cases.pop_front() {
        match case.turn(std::mem::take(&mut first), &mut dice, &mut meter)? {
            Outcome::Found(cover) => {
                return Ok(Ok(cover.path().map(|at| case.course.square(at)).collect()));
            }
            // A case that a pocket made has too few ends for a cover.
            Outcome::Refuted(Reason::NoCover) if reason.is_some() => {
                reason = Some(Reason::Pockets.beside(reason))
            }
            Outcome::Refuted(why) => reason = Some(why.beside(reason)),
            Outcome::Split(Pocket { cases: parts, is_forced }) => {
                let is_simple = is_forced && parts.is_empty() && reason.is_none();
                let why = if is_simple { Reason::ShortCircuit } else { Reason::Pockets };
                reason = Some(why.beside(reason));
                cases.extend(parts.into_iter().map(Case::new));
            }
            Outcome::Undecided => cases.push_back(case),
        }
    }
    Ok(Err(reason.unwrap_or(Reason::Exhausted)))
}

/// A course, and how far its exact searches have come.
struct Case<'a> {
    course: Course<'a>,
    steps: u64,
    backtracker: Option<Backtracker>,
    frontier: Option<Frontier>,
}

enum Outcome<'a> {
    Found(Cover),
    Refuted(Reason),
    Split(Pocket<'a>),
    Undecided,
}

impl<'a> Case<'a> {
    fn new(course: Course<'a>) -> Self {
        let steps = FIRST_TURN + FIRST_TURN_PER_VERTEX * course.len() as u64;
        Self { course, steps, backtracker: None, frontier: None }
    }

    fn turn(
        &mut self,
        first: Vec<Vertex>,
        dice: &mut Dice,
        meter: &mut Meter,
    ) -> Result<Outcome<'a>, Stopped> {
        let (course, began) = (&self.course, meter.steps());
        self.steps += self.steps / 4;
        let (cover, snags) = match repair(course, first, self.steps, dice, meter)? {
            Repair::Whole(cover) => return Ok(Outcome::Found(cover)),
            Repair::NoCover => return Ok(Outcome::Refuted(Reason::NoCover)),
            Repair::Stuck(cover, snags) => (cover, snags),
        };
        let steps = meter.steps() - began;
        for place in 0..snags.len().min(SNAGS_TRIED) {
            let snag = snags[if place == 0 { 0 } else { dice.below(snags.len().min(4 << place)) }];
            if let Some(pocket) = pocket::find(course, snag, steps / 8, dice, meter)? {
                return Ok(Outcome::Split(pocket));
            }
        }
        let is_first = self.backtracker.is_none();
        if is_first && course.graph.link_count() > MOST_LINKS {
            return Ok(Outcome::Undecided);
        }
        let backtracker = self.backtracker.get_or_insert_with(|| Backtracker::whole(course));
        backtracker.learn_from(&cover, &snags);
        let mut finding = backtracker.run(2 * steps, dice, meter)?;
        if is_first && matches!(finding, Finding::Undecided) {
            self.frontier = Frontier::new(backtracker, course.graph);
        }
        if let (Finding::Undecided, Some(frontier)) = (&finding, &mut self.frontier) {
            // It goes on where it left off, so none of its steps is wasted.
            match frontier.run(6 * steps, meter)? {
                Some(found) => finding = found,
                None => self.frontier = None,
            }
        }
        Ok(match finding {
            Finding::Links(links) => Outcome::Found(Cover::of(course.len(), links)),
            Finding::Nothing => Outcome::Refuted(Reason::Exhausted),
            Finding::Undecided => Outcome::Undecided,
        })
    }
}
