//! All that is known of a sweep before its sums begin: its layers, its work and its memory.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::census::{self, Profiles, Survivors};
use super::layer::WAVES;
use super::pass::gain;
use super::pool::BLOCK;
use super::profile::Profile;
use super::step::Step;
use super::{Job, Means, Need, Width};
use crate::board::{Board, Colouring, SquareMap};
use crate::graph::Graph;
use crate::graph::order::sweep::{Order, log_tours};
use crate::run::error::Error;

/// A board with more squares than this has no order with a narrow frontier worth looking for.
const MOST_SQUARES: usize = 1 << 18;

/// The profiles that are listed, in about half a second, before a forecast may refuse a job.
const PATIENCE: usize = 16_000_000;

/// A forecast refuses a job only if it is this many times the memory.
const DOUBT: f64 = 2.0;

/// The lists of profiles stay in memory, and a layer is at most this many times as large as they are.
const STREAMED: f64 = 20.0;

/// The bytes of each profile in the lists, with the gaps that sifting them leaves in the heap.
const LISTED_BYTES: usize = size_of::<Profile>() + 1;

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
    /// With less, the census would have been refused.
    pub(super) census_need: Need,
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
    /// Takes the census, unless that does not fit in the means or shows that a crossing will not.
    pub(crate) fn new(job: &Job, means: Means) -> Result<Self, Error> {
        let (graph, order) = arrange(job)?;
        let tails = job.tails.iter().flat_map(|(_, sizes)| sizes);
        let cuts: Vec<usize> = tails.map(|size| graph.len() - size).collect();
        let mut restarts = cuts.clone();
        restarts.sort_unstable();
        let (ends, mut known) = (job.ends(&graph), FxHashSet::default());
        let steps =
            Step::all(&graph, &ends, &restarts).map(|step| shared(&mut known, Arc::new(step)));
        let steps: Vec<Arc<Step>> = steps.collect();
        let (reached, census_need) =
            reach(job, &steps, &order, likely_width(&graph, &order, means), means)?;
        let stages = sift(steps, reached, means)?;
        let lists: FxHashMap<usize, usize> = stages
            .iter()
            .map(|stage| (stage.profiles.identity(), stage.profiles.bytes()))
            .collect();
        let list_bytes: usize = lists.values().sum();
        let (board, marks) = (job.board.clone(), marks(job, &graph));
        Ok(Self { board, stages, marks, cuts, list_bytes, census_need })
    }

    /// The natural logarithm of about how many states a job has, found without a census.
    pub(crate) fn forecast(job: &Job) -> Result<f64, Error> {
        Ok(arrange(job)?.1.cost)
    }

    /// The widest residues that keep a job's layers within so many bytes, by the same forecast.
    pub(crate) fn width_within(bytes: f64, job: &Job) -> Result<Width, Error> {
        let states = arrange(job)?.1.log_widest().exp();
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

/// The graph in the order of its sweep, if the frontier fits in a profile.
fn arrange(job: &Job) -> Result<(Graph, Order), Error> {
    require_few_squares(&job.board)?;
    let (graph, order) = Order::best(&job.board, job.tails.as_ref().map(|&(heading, _)| heading));
    let fits = order.width + usize::from(job.ends.is_some()) <= Profile::MOST_DIGITS;
    if fits { Ok((graph, order)) } else { Err(too_wide(&job.board)) }
}

/// Refuses a board whose very squares are too many to put in order. Both its sides are then over 130.
pub(crate) fn require_few_squares(board: &Board) -> Result<(), Error> {
    if board.square_count() <= MOST_SQUARES { Ok(()) } else { Err(too_wide(board)) }
}

fn too_wide(board: &Board) -> Error {
    Error::OutOfReach(format!("{} is too wide to count in any amount of memory", board.title()))
}

/// For each class, the step of its first square.
fn marks(job: &Job, graph: &Graph) -> Vec<usize> {
    let mut steps = SquareMap::new(&job.board, 0);
    graph.vertices().for_each(|vertex| steps[graph.square(vertex)] = vertex.index());
    job.classes.iter().filter_map(|class| class.iter().map(|&square| steps[square]).min()).collect()
}

/// The value, or an equal one that was met before. Along a long board nearly all are.
fn shared<T: Clone + Eq + Hash>(known: &mut FxHashSet<T>, value: T) -> T {
    known.get(&value).cloned().unwrap_or_else(|| (known.insert(value.clone()), value).1)
}

/// The profiles of each layer that can be reached from the empty board, but for the last layer, and
/// the least means that let them be listed.
fn reach(
    job: &Job,
    steps: &[Arc<Step>],
    order: &Order,
    width: f64,
    means: Means,
) -> Result<(Vec<Profiles>, Need), Error> {
    let mut need = Need::default();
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
        need = need.max(Need::of((listed * LISTED_BYTES + len * CENSUS_BYTES) as f64));
        if listed + 3 * len > PATIENCE && index <= last_forecast {
            let memory = width * forecast_states(here, index, order).exp() / DOUBT;
            need = need.max(Need { memory, streamed: memory / STREAMED, disk: 0.0 });
        }
        if (means.bytes as f64) < if means.has_scratch { need.streamed } else { need.memory } {
            return Err(need.max(ample(job, steps, order, width)).refusal(&job.board, means));
        }
        let next = shared(&mut known, census::successors(step, here, means.lanes, means.watcher)?);
        made.insert(key, next.clone());
        layers.push(next);
    }
    Ok((layers, need))
}

/// Means that are enough for a job, found without its census. They are mostly two to six times what
/// it needs, since advice that falls short only leads to another refusal.
fn ample(job: &Job, steps: &[Arc<Step>], order: &Order, width: f64) -> Need {
    /// Along a long board, the layers repeat after a step has come about so many times.
    const REPEATS: usize = 8;
    // The most of the order's states and profiles that occur. The hub multiplies them, and colours
    // thin out those of cycles.
    let (states, profiles) = match (&job.ends, Colouring::of(&job.board)) {
        (Some(_), _) => (5.0, 1.3),
        (None, None) => (0.8, 0.5),
        (None, Some(_)) => (0.6, 0.15),
    };
    let (mut seen, mut listed, mut longest) = (FxHashMap::default(), 0.0, 0.0_f64);
    for (step, &log) in steps.iter().zip(&order.log_profiles) {
        let (len, times) =
            (profiles * f64::from(log).exp(), seen.entry(Arc::as_ptr(step)).or_insert(0));
        *times += 1;
        listed += if *times <= REPEATS { len } else { 0.0 };
        longest = longest.max(len);
    }
    let lists = listed * LISTED_BYTES as f64 + longest * CENSUS_BYTES as f64;
    // A layer and half of the next are held, and as much again where two passes meet.
    let layers =
        if job.classes.is_empty() { 1.5 } else { 3.0 } * states * order.log_widest().exp() * width;
    let blocks = ((16 + 2 * rayon::current_num_threads()) * BLOCK) as f64;
    Need {
        memory: lists + blocks + layers,
        streamed: lists + blocks + layers / STREAMED,
        disk: layers,
    }
}

/// About the bytes of a count in the widest layer. Taking nats for bits makes up for the guess
/// at the tours being too high.
fn likely_width(graph: &Graph, order: &Order, means: Means) -> f64 {
    let moves = graph.vertices().skip(order.widest()).map(|vertex| graph.neighbours(vertex).len());
    let exact = means.radix().format(log_tours(moves) as u32, 0).bytes();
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
