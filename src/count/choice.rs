//! Which engine answers a question. Counts, forecasts, checkpoints and hints all ask here.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use num_bigint::BigUint;

use super::counts::Counts;
use super::folds::Folds;
use super::forecast::{Engine, Forecast};
use super::rows::{By, Rows};
use super::sweeps::{Record, Sweeps};
use crate::board::{Link, Square};
use crate::engine::plan::Plan;
use crate::engine::sweep::fold::Fold;
use crate::engine::sweep::{Means, Need, Width};
use crate::graph::order::sweep::log_tours;
use crate::question::{Kind, Question};
use crate::run::error::{Error, invalid};

/// Where a sweep does not fit, the walk stands in for it if that should take no more than these
/// seconds, or no more than so many times as long.
const BEARABLE_SECONDS: f64 = 10.0;
const BEARABLE_TIMES: f64 = 10.0;

/// The knight in its vector lanes beats the guess at a walk by about so many times.
const LANES_GAIN: f64 = 3000.0;

/// A fold is not worth planning unless a sweep should take these seconds at the least. With no
/// trace, each start takes a fold of its own, which only a wide board makes up for.
const FOLDED_SECONDS: f64 = 0.005;
const FOLDED_STARTS_SECONDS: f64 = 3.0;

/// A checkpoint of residues takes about so many times as long as one pass.
const ROUNDS: f64 = 3.0;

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
    Fold(Box<Folds>),
}

impl Method {
    pub(super) fn forecast(&self, means: Means) -> Forecast {
        Forecast::unknown(match self {
            Self::Settled(_) | Self::Clued => Engine::Auto,
            Self::Naive => Engine::Naive,
            Self::Walk(_) | Self::Listed => Engine::Walk,
            Self::Sweep(sweeps) => return sweeps.forecast(),
            Self::Fold(folds) => return folds.forecast(&folds.all_tasks(), means),
        })
    }
}

/// The method of `engine`, or for [`Engine::Auto`] the quickest that fits in the means. A count
/// that is recorded gets one with tasks, or one that needs no search.
pub(super) fn choose(
    rows: &Rows,
    engine: Engine,
    record: Record,
    means: Means,
) -> Result<Method, Error> {
    let (question, is_small) = (&rows.question, rows.question.board().require_exhaustive());
    if question.clues().is_some() {
        let refusal = || invalid!("clues have a search of their own: leave out --engine");
        return (engine == Engine::Auto)
            .then_some(if rows.by == By::Move { Method::Listed } else { Method::Clued })
            .ok_or_else(refusal);
    }
    // The walk has no tasks to record.
    let must_sweep = is_small.is_err() || record != Record::None;
    // Nor does it know which links its paths take.
    let needs_links = rows.by == By::Move || question.board().used().next().is_some();
    if engine == Engine::Sweep || engine == Engine::Auto && (must_sweep || needs_links) {
        return Ok(match settled(rows, means)? {
            Some(counts) if rows.by == By::Move => Method::Settled(with_moves(counts).into()),
            Some(counts) => Method::Settled(counts.into()),
            None => sweep(rows, record, means)?,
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

/// The quicker way to sweep that fits in the means: right across the board, or by folds.
fn sweep(rows: &Rows, record: Record, means: Means) -> Result<Method, Error> {
    let across = || Sweeps::new(rows, record, means).map(|sweeps| Method::Sweep(sweeps.into()));
    let Some(folds) = folds(rows, record, means).map(Box::new) else { return across() };
    // Shards must all choose alike, so for them the memory decides nothing but a refusal.
    let (is_shard, fits) = (record == Record::Shard, folds.fits(means));
    let seconds = folds.least_seconds();
    let rounds = if record == Record::None { 1.0 } else { ROUNDS };
    // A census can take longer than the folds, so this goes by a guess.
    let is_quicker = means.folds == Some(true) || seconds < rounds * folds.unfolded_seconds();
    match (is_quicker, fits) {
        (true, true) => return Ok(Method::Fold(folds)),
        (true, false) if is_shard => return Err(folds.refusal(means)),
        (false, _) if is_shard => return across(),
        _ => {}
    }
    match across() {
        Ok(method) if !fits || method.forecast(means).seconds < 2.0 * seconds => Ok(method),
        Ok(_) | Err(Error::Memory { .. }) if fits => Ok(Method::Fold(folds)),
        outcome => outcome.map_err(|error| lesser(error, folds.refusal(means))),
    }
}

fn folds(rows: &Rows, record: Record, means: Means) -> Option<Folds> {
    let question = &rows.question;
    let has_starts =
        rows.by == By::Start && !Plan::can_pivot(question) || question.has_chosen_starts();
    let least = if has_starts && question.starts().nth(1).is_some() {
        FOLDED_STARTS_SECONDS
    } else {
        FOLDED_SECONDS
    };
    let is_free = !matches!(record, Record::Begun(_)) && means.width == Width::Exact;
    let seconds = match means.folds {
        None if is_free && Fold::suits(question.board()) => Sweeps::rough_seconds(rows)?,
        Some(true) if is_free => f64::INFINITY,
        _ => return None,
    };
    let untraced = || (seconds > least).then(|| Folds::untraced(rows, None))?;
    match (record == Record::None && seconds > FOLDED_SECONDS).then(|| Folds::new(rows)).flatten() {
        None => untraced(),
        Some(folds) if folds.fits(means) => Some(folds),
        // Completions cannot wait in the scratch folder, as the layers of other folds can.
        Some(folds) => untraced().filter(|own| own.fits(means)).or(Some(folds)),
    }
}

/// The refusal of a sweep across the board, with the memory of the folds if that is less.
pub(super) fn lesser(across: Error, folds: Error) -> Error {
    match (across, folds) {
        (
            Error::Memory { task, needed, with_scratch },
            Error::Memory { needed: Some(own), with_scratch: paged, .. },
        ) => {
            let needed = needed.map_or(own, |needed| needed.min(own));
            // With a scratch folder, folds that fit are taken.
            let with_scratch = paged.or(with_scratch).filter(|&[bytes, _]| bytes < needed);
            Error::Memory { task, needed: Some(needed), with_scratch }
        }
        (across, _) => across,
    }
}

/// The method for up to 64 squares, where either engine would do.
fn quickest(rows: &Rows, plan: Box<Plan>, means: Means) -> Result<Method, Error> {
    if suits_walk(&plan) || plan.pairs().is_empty() {
        return Ok(Method::Walk(plan));
    }
    // A census is worth taking only if the sweep is promising without one.
    let walk = walk_seconds(&rows.question);
    let rough = (walk > 1e-3).then(|| Sweeps::rough_seconds(rows));
    let Some(rough) = rough.flatten().filter(|&rough| rough < walk) else {
        return Ok(Method::Walk(plan));
    };
    let gain = if has_lanes(&plan) { LANES_GAIN } else { 1.0 };
    let is_bearable = walk / gain < BEARABLE_SECONDS.max(BEARABLE_TIMES * rough);
    match sweep(rows, Record::None, means) {
        Ok(method) if method.forecast(means).seconds >= walk => Ok(Method::Walk(plan)),
        Err(Error::Memory { .. }) if is_bearable => Ok(Method::Walk(plan)),
        outcome => outcome,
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
