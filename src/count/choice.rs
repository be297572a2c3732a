//! Which engine answers a question, by an estimate of each one's work.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::jobs::{Jobs, Starts};
use super::sweeps::{Sweeps, require_room};
use super::{By, Counts, Engine};
use crate::engine::plan::Plan;
use crate::engine::sweep::{Means, Schedule, log_tours};
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Unwatched;

/// How a question will be answered.
pub(super) enum Method {
    /// With no search.
    Settled(Box<Counts>),
    /// By the search that clues have.
    Clued,
    Naive,
    Walk(Box<Plan>),
    Join(Box<Plan>),
    Sweeping(Sweeps),
}

pub(super) fn choose(
    question: &Question,
    engine: Engine,
    by: By,
    means: Means,
) -> Result<Method, Error> {
    let is_small = question.board().require_exhaustive();
    if question.clues().is_some() {
        return Ok(Method::Clued);
    } else if engine == Engine::Naive {
        return is_small.map(|()| Method::Naive);
    } else if engine == Engine::Sweep || engine == Engine::Auto && is_small.is_err() {
        return match settled(question, by, means)? {
            Some(counts) => Ok(Method::Settled(counts.into())),
            None => Sweeps::new(question, by, means).map(Method::Sweeping),
        };
    }
    let plan = Box::new(Plan::new(question, by == By::Ends)?);
    if engine == Engine::Join {
        return Ok(Method::Join(plan));
    } else if engine == Engine::Walk || suits_walk(&plan) {
        return Ok(Method::Walk(plan));
    }
    let join = join_seconds(question);
    let sweeps = match plan.pairs().is_empty() || !may_sweep_within(join, question, by, means) {
        true => None,
        false => match Sweeps::new(question, by, means) {
            Err(Error::Memory { .. }) => None,
            sweeps => Some(sweeps?).filter(|sweeps| sweeps.forecast().seconds < join),
        },
    };
    Ok(sweeps.map_or(Method::Join(plan), Method::Sweeping))
}

/// The walk's work grows with the paths, and so with the links. The cache of `join` starts to pay
/// at about 80 of them, and sooner on a narrow board, where states meet more often.
fn suits_walk(plan: &Plan) -> bool {
    let (board, cells) = (plan.layout().board(), plan.vertices());
    let is_narrow = board.rows().min(board.cols()) < 5;
    board.is_flat_knight()
        && plan.layout().links(cells) <= 80
        && cells.len() <= if is_narrow { 32 } else { 36 }
}

/// About the seconds of `join`, which grow as a power of the number of tours.
fn join_seconds(question: &Question) -> f64 {
    let board = question.board();
    let Some(start) = question.starts().next() else { return 0.0 };
    let unvisited = question.unvisited(start);
    let free_ends = match question.kind() {
        Kind::Closed => 0,
        _ => {
            usize::from(question.starts().nth(1).is_some()) + usize::from(question.end().is_none())
        }
    };
    let log_tours =
        log_tours(unvisited.iter().map(|square| board.neighbours_in(&unvisited, square).count()))
            + 2.5 * free_ends as f64;
    2e-6 * (0.56 * log_tours).exp()
}

/// Whether the sweep is so promising that its census is worth taking.
fn may_sweep_within(seconds: f64, question: &Question, by: By, means: Means) -> bool {
    let least = |jobs: Jobs| {
        let log_states = Schedule::forecast(jobs.jobs.last()?, means).ok()?;
        Some(jobs.jobs.len() as f64 * (5e-4 + 3e-10 * log_states.exp()))
    };
    seconds > 1e-3
        && Jobs::new(question, by, Starts::Together)
            .ok()
            .and_then(least)
            .is_some_and(|least| least < seconds)
}

/// The counts, if no square is left to visit or a simple reason bars every start.
pub(super) fn settled(question: &Question, by: By, means: Means) -> Result<Option<Counts>, Error> {
    let (board, start) = (question.board(), question.first_start());
    let played = question.prefix(start);
    let end = played[played.len() - 1];
    if played.len() == board.square_count() {
        let tour = question.admits(start, end).then(|| ((start, end), 1_u8.into()));
        Ok(Some(Counts::from_ends(question, tour.into_iter().collect())))
    } else if !question.is_barred(&Unwatched) {
        Ok(None)
    } else if by == By::Board {
        Ok(Some(Counts::from_totals(question, [BigUint::ZERO; 2])))
    } else {
        require_room(board, question.starts().count(), 0.0, means)?;
        Ok(Some(Counts::from_ends(question, BTreeMap::new())))
    }
}
