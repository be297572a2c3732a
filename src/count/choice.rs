//! Which engine answers a question. Counts, forecasts, checkpoints and hints all ask here.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use num_bigint::BigUint;

use super::counts::Counts;
use super::forecast::{Engine, Forecast};
use super::rows::{By, Rows};
use super::sweeps::Sweeps;
use crate::board::{Link, Square};
use crate::engine::plan::Plan;
use crate::engine::sweep::{Means, Need};
use crate::graph::order::sweep::log_tours;
use crate::question::{Kind, Question};
use crate::run::error::{Error, invalid};
use crate::run::watch::Watcher;

/// Where a sweep does not fit, the walk stands in for it if that should take no more than these
/// seconds, or no more than so many times as long.
const BEARABLE_SECONDS: f64 = 10.0;
const BEARABLE_TIMES: f64 = 10.0;

/// The knight in its vector lanes beats the guess at a walk by about so many times.
const LANES_GAIN: f64 = 3000.0;

/// How a question will be answered.
pub(super) enum Method {
    /// With no search.
    Settled(Box<Counts>),
    /// By the search that clues have.
    Clued,
    /// By listing the tours.
    Listed,
    Naive,
    Walk(Box<Plan>),
    Sweep(Box<Sweeps>),
}

impl Method {
    pub(super) fn forecast(&self, means: Means) -> Result<Forecast, Error> {
        Ok(Forecast::unknown(match self {
            Self::Settled(_) | Self::Clued => Engine::Auto,
            Self::Naive => Engine::Naive,
            Self::Walk(_) | Self::Listed => Engine::Walk,
            Self::Sweep(own) => return Ok(own.round_forecast(means)?.times(own.rounds())),
        }))
    }
}

/// The method of `engine`, or for [`Engine::Auto`] the quickest that fits in the means.
pub(super) fn choose(rows: &Rows, engine: Engine, means: Means) -> Result<Method, Error> {
    let (question, is_small) = (&rows.question, rows.question.board().require_exhaustive());
    if question.clues().is_some() {
        let refusal = || invalid!("clues have a search of their own: leave out --engine");
        return (engine == Engine::Auto)
            .then_some(if rows.by == By::Move { Method::Listed } else { Method::Clued })
            .ok_or_else(refusal);
    }
    // The walk does not know which links its paths take.
    let needs_links = rows.by == By::Move || question.board().used().next().is_some();
    if engine == Engine::Sweep || engine == Engine::Auto && (is_small.is_err() || needs_links) {
        return Ok(match settled(rows, means)? {
            Some(counts) if rows.by == By::Move => Method::Settled(with_moves(counts).into()),
            Some(counts) => Method::Settled(counts.into()),
            None => Method::Sweep(Sweeps::new(rows, means)?.into()),
        });
    }
    is_small.map_err(|error| Error::OutOfReach(format!("{error}: leave out --engine")))?;
    let plan = || Plan::new(question, rows.by == By::Ends).map(Box::new);
    match engine {
        Engine::Naive if rows.by != By::Move => Ok(Method::Naive),
        _ if needs_links => Ok(Method::Listed),
        Engine::Walk => plan().map(Method::Walk),
        _ => quickest(rows, plan()?, means),
    }
}

/// The method for up to 64 squares, where either engine would do.
fn quickest(rows: &Rows, plan: Box<Plan>, means: Means) -> Result<Method, Error> {
    if suits_walk(&plan) || plan.pairs().is_empty() {
        return Ok(Method::Walk(plan));
    }
    // A sweep is worth planning only if it is promising without a plan.
    let walk = walk_seconds(&rows.question);
    let rough = (walk > 1e-3).then(|| Sweeps::rough_seconds(rows));
    let Some(rough) = rough.flatten().filter(|&rough| rough < walk) else {
        return Ok(Method::Walk(plan));
    };
    let gain = if has_lanes(&plan) { LANES_GAIN } else { 1.0 };
    let is_bearable = walk / gain < BEARABLE_SECONDS.max(BEARABLE_TIMES * rough);
    match Sweeps::new(rows, means) {
        Ok(sweeps) if sweeps.seconds() >= walk => Ok(Method::Walk(plan)),
        Err(Error::Memory { .. }) if is_bearable => Ok(Method::Walk(plan)),
        outcome => Ok(Method::Sweep(outcome?.into())),
    }
}

/// The walk's work grows with the paths, and so with the links. A sweep starts to pay at about 80 of
/// them, and sooner on a narrow board.
fn suits_walk(plan: &Plan) -> bool {
    let (board, vertices) = (plan.layout().board(), plan.vertices());
    let is_narrow = board.rows().min(board.cols()) < 5;
    has_lanes(plan)
        && plan.layout().links(vertices) <= 80
        && vertices.len() <= if is_narrow { 32 } else { 36 }
}

/// The walk is quick only in its vector lanes, which need the squares to lie within a box of 64.
fn has_lanes(plan: &Plan) -> bool {
    plan.layout().board().is_flat_knight() && plan.layout().width().is_some()
}

/// The most seconds that a walk should take, which grow with the number of tours.
fn walk_seconds(question: &Question) -> f64 {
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
    1e-7 * log_tours.exp()
}

/// Counts that were [`settled`] have no tour, or the one that was played.
fn with_moves(counts: Counts) -> Counts {
    let (question, tours) = (counts.question(), counts.tours().total().clone());
    let played = question.prefix(question.first_start());
    let (start, end) = (played[0], played[played.len() - 1]);
    let closing = question.board().closes(start, end).then_some(start);
    let taken: BTreeSet<(Square, Square)> =
        played.into_iter().chain(closing).tuple_windows().collect();
    let is_taken =
        |[one, other]: Link| taken.contains(&(one, other)) || taken.contains(&(other, one));
    counts.with_moves(|link| &tours * u8::from(is_taken(link)))
}

/// Whether a question is [`settled`].
pub(super) fn is_settled(question: &Question, watcher: &dyn Watcher) -> bool {
    question.prefix(question.first_start()).len() == question.board().square_count()
        || question.is_barred(watcher)
}

/// The counts, if no square is left to visit or a simple reason bars every start.
fn settled(Rows { question, by }: &Rows, means: Means) -> Result<Option<Counts>, Error> {
    let (board, start) = (question.board(), question.first_start());
    let played = question.prefix(start);
    let end = played[played.len() - 1];
    let bytes = Rows::bytes(question.starts().count(), 0.0);
    if played.len() == board.square_count() {
        let tour = question.is_answered_by(&played).then(|| ((start, end), 1_u8.into()));
        Ok(Some(Counts::from_ends(question, tour.into_iter().collect())))
    } else if !question.is_barred(means.watcher) {
        Ok(means.watcher.carry_on().map(|()| None)?)
    } else if matches!(by, By::Board | By::Move) {
        Ok(Some(Counts::from_totals(question, [BigUint::ZERO; 2])))
    } else if bytes > means.bytes.max(1 << 20) {
        Err(Need::of(bytes as f64).refusal(board, means))
    } else {
        Ok(Some(Counts::from_ends(question, BTreeMap::new())))
    }
}
