//! All that is known of a sweep before its sums begin: its layers, its work and its memory.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{self, Profiles, Survivors};
use super::layer::WAVES;
use super::order::{self, Graph, Order};
use super::pass::gain;
use super::pool::BLOCK;
use super::profile::Profile;
use super::step::{End, Step};
use super::{Job, Means, Width};
use crate::board::{Board, Square, SquareMap};
use crate::run::error::Error;

/// A board with more squares than this has no order with a narrow frontier worth looking for.
const MOST_SQUARES: usize = 1 << 18;

/// The profiles that are listed, in about half a second, before a forecast may refuse a job.
const PATIENCE: usize = 16_000_000;

/// A forecast refuses a job only if it is this many times the memory.
const DOUBT: f64 = 2.0;

/// The lists of profiles stay in memory, and a layer is at most this many times as large as they are.
const STREAMED: f64 = 20.0;

/// The bytes that the census takes for each profile of its widest layer, besides the lists.
const CENSUS_BYTES: usize = 24;

/// A job that is ready to run.
pub(crate) struct Schedule {
    pub(super) board: Board,
    pub(super) stages: Vec<Stage>,
    /// For each of the job's classes, the stage of its first square.
    pub(super) marks: Vec<usize>,
    /// The stages at which the job's tails begin.
    pub(super) cuts: Vec<usize>,
    /// The memory of the lists of profiles.
    pub(super) list_bytes: usize,
}

/// A layer, and the step that leaves it.
pub(super) struct Stage {
    pub(super) step: Arc<Step>,
    pub(super) profiles: Profiles,
    pub(super) states: f64,
    /// The most states that are held while it is made from the next, or the next from it.
    pub(super) overlap: f64,
    /// About the most bits in one of its counts.
    pub(super) bits: f64,
    /// About the bytes of each, if they are kept in full.
    pub(super) exact_bytes: f64,
    /// The pairs of profiles that its step joins, and the counts that it adds up.
    pub(super) edges: f64,
    pub(super) additions: f64,
}

impl Schedule {
    /// Refuses a job that would not fit in its means, as soon as that is clear.
    pub(crate) fn new(job: &Job, means: Means) -> Result<Self, Error> {
        let (squares, order) = arrange(job, means)?;
        let graph = Graph::new(&job.board, squares);
        let tails = job.tails.iter().flat_map(|(_, sizes)| sizes);
        let cuts: Vec<usize> = tails.map(|size| graph.squares.len() - size).collect();
        let mut restarts = cuts.clone();
        restarts.sort_unstable();
        let (ends, mut known) = (ends(job, &graph.squares), FxHashSet::default());
        let steps =
            Step::all(&graph, &ends, &restarts).map(|step| shared(&mut known, Arc::new(step)));
        let steps: Vec<Arc<Step>> = steps.collect();
        let reached = reach(job, &steps, &order, likely_width(&graph, &order, means), means)?;
        let stages = sift(steps, reached, means)?;
        let lists: FxHashMap<usize, usize> = stages
            .iter()
            .map(|stage| (stage.profiles.identity(), stage.profiles.bytes()))
            .collect();
        let list_bytes: usize = lists.values().sum();
        let (board, marks) = (job.board.clone(), marks(job, &graph.squares));
        let schedule = Self { board, stages, marks, cuts, list_bytes };
        schedule.cost(means).map(|_| schedule)
    }

    /// The natural logarithm of about how many states a job has, found without a census.
    pub(crate) fn forecast(job: &Job, means: Means) -> Result<f64, Error> {
        Ok(arrange(job, means)?.1.cost)
    }

    /// The widest residues that keep a job's layers within so many bytes, by the same forecast.
    pub(crate) fn width_within(bytes: f64, job: &Job, means: Means) -> Result<Width, Error> {
        let states = arrange(job, means)?.1.log_widest().exp();
        let fits = |width: &Width| width.bytes().is_some_and(|each| states * each as f64 <= bytes);
        Ok(Width::RESIDUES.into_iter().find(fits).unwrap_or(Width::NARROWEST))
    }

    /// The one profile of the last layer.
    pub(super) fn finished(&self) -> Profile {
        self.stages.last().and_then(|stage| stage.step.outlook.finished).unwrap_or_default()
    }

    /// The states of all the layers.
    pub(crate) fn states(&self) -> f64 {
        self.stages.iter().map(|stage| stage.states).sum()
    }

    pub(crate) fn list_bytes(&self) -> usize {
        self.list_bytes
    }
}

/// The squares in their order, if its frontier fits in a profile.
fn arrange(job: &Job, means: Means) -> Result<(Vec<Square>, Order), Error> {
    let board = &job.board;
    require_few_squares(board, means)?;
    let (squares, order) = Order::best(board, job.tails.as_ref().map(|&(heading, _)| heading));
    if order.width + usize::from(job.ends.is_some()) > Profile::MOST_DIGITS {
        return Err(refusal(board, order.log_widest(), means));
    }
    Ok((squares, order))
}

/// Refuses a board whose very squares are too many to put in order.
pub(crate) fn require_few_squares(board: &Board, means: Means) -> Result<(), Error> {
    if board.square_count() <= MOST_SQUARES {
        return Ok(());
    }
    let side = u32::from(board.rows().min(board.cols()));
    let reach = board.piece().leaps().map(|(_, long)| u32::from(long)).max().unwrap_or(1);
    Err(refusal(board, order::log_states_of([0, side * reach, 0]), means))
}

/// The error for a count that needs the bytes of this natural logarithm.
pub(crate) fn refusal(board: &Board, log_bytes: f64, _: Means) -> Error {
    let task = format!("counting {}x{}", board.rows(), board.cols());
    Error::memory(task, Some(log_bytes.exp() as u64))
}

fn ends(job: &Job, squares: &[Square]) -> Vec<End> {
    let Some(ends) = &job.ends else { return Vec::new() };
    let end = |square: &Square| match ends.others.binary_search(square) {
        _ if ends.anchor == Some(*square) => End::Always,
        Ok(_) => End::Maybe,
        Err(_) => End::Never,
    };
    squares.iter().map(end).collect()
}

/// For each class, the step of its first square.
fn marks(job: &Job, squares: &[Square]) -> Vec<usize> {
    let mut steps = SquareMap::new(&job.board, 0);
    squares.iter().enumerate().for_each(|(step, &square)| steps[square] = step);
    job.classes.iter().filter_map(|class| class.iter().map(|&square| steps[square]).min()).collect()
}

/// The value, or an equal one that was met before. Along a long board nearly all are.
fn shared<T: Clone + Eq + Hash>(known: &mut FxHashSet<T>, value: T) -> T {
    known.get(&value).cloned().unwrap_or_else(|| (known.insert(value.clone()), value).1)
}

/// The profiles of each layer that can be reached from the empty board, but for the last layer.
fn reach(
    job: &Job,
    steps: &[Arc<Step>],
    order: &Order,
    width: f64,
    means: Means,
) -> Result<Vec<Profiles>, Error> {
    let (mut known, mut made) = (FxHashSet::default(), FxHashMap::default());
    let (mut layers, mut listed) = (vec![Profiles::one(Profile::UNTOUCHED)], 0);
    // Near the end most profiles that can be reached are dead, which would spoil a forecast.
    let last_forecast = order.widest().max(steps.len() / 2);
    for (index, step) in steps[..steps.len() - 1].iter().enumerate() {
        let (here, len) = (&layers[index], layers[index].list().len());
        let key = (Arc::as_ptr(step), here.identity());
        if let Some(next) = made.get(&key) {
            layers.push(Profiles::clone(next));
            continue;
        }
        listed += len;
        let list_bytes = listed * size_of::<Profile>() + len * CENSUS_BYTES;
        if listed + 3 * len > PATIENCE && index <= last_forecast || list_bytes > means.bytes {
            let log_bytes = width.ln() + forecast_states(here, index, order);
            let memories: f64 = if means.has_scratch { STREAMED } else { 1.0 };
            let log_needed = (log_bytes - memories.ln()).max((list_bytes as f64).ln());
            if list_bytes > means.bytes || log_needed > (DOUBT * means.bytes as f64).ln() {
                return Err(refusal(&job.board, log_needed, means));
            }
        }
        let next = shared(&mut known, census::successors(step, here, means.lanes, means.watcher)?);
        made.insert(key, next.clone());
        layers.push(next);
    }
    Ok(layers)
}

/// About the bytes of a count in the widest layer. Taking nats for bits makes up for the guess
/// at the tours being too high.
fn likely_width(graph: &Graph, order: &Order, means: Means) -> f64 {
    let moves = graph.places().skip(order.widest()).map(|place| graph.near(place).len());
    let exact = means.radix().format(order::log_tours(moves) as u32, 0).bytes();
    means.width.bytes().unwrap_or(exact) as f64
}

/// The natural logarithm of the states of the widest layer, if the order's forecast is as far out
/// there as it is for the profiles `here`.
fn forecast_states(here: &Profiles, index: usize, order: &Order) -> f64 {
    let stride = 1 + here.list().len() / 50_000;
    let sampled: f64 = here.list().iter().step_by(stride).map(|own| own.states() as f64).sum();
    (sampled * stride as f64).ln() + order.log_widest() - order.log_states[index]
}

/// Keeps the profiles from which the board can be finished, from the last layer back.
fn sift(steps: Vec<Arc<Step>>, reached: Vec<Profiles>, means: Means) -> Result<Vec<Stage>, Error> {
    let finished = steps.last().and_then(|step| step.outlook.finished).unwrap_or_default();
    let (mut next, mut bits) = (Survivors::one(finished), 0.0);
    // Only a step that comes again can meet the same layers again.
    let repeated: FxHashSet<*const Step> =
        steps.iter().filter(|step| Arc::strong_count(step) > 3).map(Arc::as_ptr).collect();
    let (mut known, mut made) = (FxHashSet::default(), FxHashMap::default());
    let mut stages: Vec<Stage> = Vec::with_capacity(steps.len());
    for (step, here) in steps.into_iter().zip(reached).rev() {
        let key = (Arc::as_ptr(&step), here.identity(), next.profiles.identity());
        let (live, overlap) = match made.get(&key) {
            Some(found) => Clone::clone(found),
            None => {
                let mut live = census::survivors(&step, &here, &next, means.lanes, means.watcher)?;
                live.profiles = shared(&mut known, live.profiles);
                let overlap = overlap(&step, &live, &next);
                made.extend(repeated.contains(&key.0).then(|| (key, (live.clone(), overlap))));
                (live, overlap)
            }
        };
        let format = means.radix().format(bits as u32, gain(&step, false));
        bits = (bits + live.growth).max(0.0);
        stages.push(Stage {
            step,
            profiles: live.profiles.clone(),
            states: live.states,
            overlap,
            bits,
            exact_bytes: format.bytes() as f64,
            edges: live.edges,
            additions: live.additions,
        });
        next = live;
    }
    stages.reverse();
    Ok(stages)
}

/// The most states of two layers that are held at once, as each wave of one spends some of the other.
fn overlap(step: &Step, here: &Survivors, next: &Survivors) -> f64 {
    if here.states + next.states < 4.0 * BLOCK as f64 {
        return here.states + next.states;
    }
    let states = |profiles: &[Profile]| profiles.iter().map(|own| own.states() as f64).sum::<f64>();
    let (made, spent) = (here.profiles.list(), next.profiles.list());
    let mut parts = [0, 1, 2].map(|links| &made[step.part(made, links)]);
    let (mut held, mut most) = (next.states, 0.0_f64);
    for slice in spent.chunks(spent.len().div_ceil(4 * WAVES).max(1)) {
        for part in &mut parts {
            let ready = part.partition_point(|&own| step.rest(own) <= slice[slice.len() - 1]);
            held += states(part.split_off(..ready).unwrap_or_default());
        }
        most = most.max(held);
        held -= states(slice);
    }
    (most + here.states / WAVES as f64).min(here.states + next.states)
}
