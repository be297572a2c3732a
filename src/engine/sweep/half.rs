//! The steps that take one half of a graph to its seam.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::{Cut, SeamLink, sorted};
use super::frontier::{End, Frontier};
use super::numbers::bits;
use super::pairings::MOST_ENDS;
use super::profile::{HUB, ONES, Profile};
use super::renumber::{Renumbering, Sides};
use super::seam::Seam;
use super::size::{Size, Sizer};
use super::step::Step;
use crate::board::Colouring;
use crate::graph::{Graph, Vertex};

/// The share of a step's work that the flip leaves.
const FLIPPED: f64 = 0.55;

pub(super) struct Half {
    pub(super) stages: Vec<Stage>,
}

/// One step of a half, in its place.
pub(super) struct Stage {
    /// Equal ones are shared, and along a long board nearly all are.
    pub(super) stride: Arc<Stride>,
    /// How many times it comes again, and how many steps ago it last came.
    pub(super) later: usize,
    pub(super) period: usize,
    /// For each vertex of the seam after this step: its low bit, or 0 if it has no digit yet, and
    /// how many links this half may still give it.
    seam: Vec<(u64, u64)>,
    /// Each link that a way may take, after the bit that it then adds.
    pub(super) links: Vec<(u64, SeamLink)>,
    /// Of the layer that it makes, if no part is left out.
    pub(super) size: Size,
    /// About its nanoseconds in all the parts, and the same of all the steps from this one on. The
    /// last step has those of the join too.
    pub(super) work: f64,
    work_from: f64,
}

/// What only the stages with equal strides have in common.
pub(super) type Identity = usize;

impl Stage {
    pub(super) fn identity(&self) -> Identity {
        Arc::as_ptr(&self.stride).addr()
    }

    /// Whether it is too far from the seam to differ between parts.
    pub(super) fn is_in_trunk(&self) -> bool {
        self.seam.iter().all(|&(bit, _)| bit == 0)
    }

    /// The profiles that can still give the first vertices of the seam so many links each.
    pub(super) fn window(&self, links: impl Iterator<Item = u64>) -> Window {
        let mut window = Window::default();
        for (&(bit, to_come), links) in self.seam.iter().zip(links) {
            let [least, most] = [links.saturating_sub(to_come), links].map(|own| (1 << own) - 1);
            window.watched |= bit * (least | (3 ^ most));
            window.set |= bit * least;
        }
        window
    }
}

/// A step, with what a fold needs to know of it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Stride {
    pub(super) step: Step,
    pub(super) ways: Vec<Way>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Way {
    /// The links that the step's square must have.
    pub(super) links: usize,
    /// What it adds to a profile, and the bits that must be clear for that.
    pub(super) adds: u64,
    pub(super) barred: u64,
    /// Its link, and the end that the square itself is before that, if any.
    sides: Sides,
    own: u64,
    /// The power of two that it multiplies a count by.
    pub(super) weight: u64,
}

impl Way {
    /// What it makes of the pairings of a profile that has this [rest](Step::rest).
    #[inline(always)]
    pub(super) fn link(&self, rest: Profile) -> &'static Renumbering {
        self.sides.among(rest.ends() | self.own)
    }
}

/// The profiles in which some digits lie within bounds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Window {
    /// With a digit of 2 written as 3, each bound is a bit that must be set, or one that must be clear.
    watched: u64,
    set: u64,
}

impl Window {
    #[inline(always)]
    pub(super) fn admits(self, profile: Profile) -> bool {
        (profile.0 | profile.0 >> 1 & ONES) & self.watched == self.set
    }
}

impl Stride {
    /// That of all its ways.
    pub(super) fn weight(&self) -> u64 {
        self.ways.iter().map(|way| way.weight).sum()
    }

    /// The most bits that it adds to a count. A way brings at most one pairing for each end to the same.
    pub(super) fn gain(&self) -> u32 {
        bits(self.weight() * MOST_ENDS as u64)
    }
}

/// What a step does.
enum Task {
    Finish(Vertex),
    /// Offers a vertex of the seam its links to some others there, or to the hub.
    Offer(Vertex, Vec<Vertex>),
}

impl Task {
    /// How many links it may give a vertex of the seam.
    fn offers(&self, graph: &Graph, own: Vertex) -> usize {
        match self {
            Self::Finish(vertex) => graph.neighbours(*vertex).contains(&own).into(),
            Self::Offer(vertex, others) if *vertex == own => others.len(),
            Self::Offer(_, others) => others.contains(&own).into(),
        }
    }
}

impl Half {
    /// The upper half of a cut, which is side 0, or the lower. None if its frontier is too wide.
    pub(super) fn new(
        whole: &Graph,
        ends: &[End],
        heads: &[usize],
        (cut, seam): (&Cut, &Seam),
        side: usize,
    ) -> Option<Self> {
        let (order, tasks) = (cut.order(side), tasks(whole, cut, side));
        let graph = Graph::new(whole.board(), order.iter().map(|&own| whole.square(own)));
        let mut names = order.clone();
        order.iter().zip(graph.vertices()).for_each(|(&own, name)| names[own] = name);
        let renamed = |own: &Vertex| names[*own];
        let ends = Vec::from_iter(order.iter().filter_map(|own| ends.get(own.index()).copied()));
        let mut frontier = Frontier::new(&graph, &ends, heads);
        let mut sizer = Sizer::new(&graph, &ends, !heads.is_empty());
        let offers =
            |own: &Vertex| tasks.iter().map(|task| task.offers(whole, *own)).sum::<usize>();
        let mut to_come = Vec::from_iter(cut.seam.iter().map(offers));
        // *Colours.* Where every move changes colour, a cycle has an even number of squares.
        let is_barren = ends.is_empty()
            && heads.is_empty()
            && graph.len() % 2 == 1
            && Colouring::of(graph.board()).is_some();
        let (mut stages, mut known) = (Vec::new(), FxHashSet::<Arc<Stride>>::default());
        for task in &tasks {
            let (step, shared) = match task {
                Task::Finish(vertex) => {
                    let (own, most) = (renamed(vertex), Profile::MOST_DIGITS + 1);
                    let next =
                        (own.index() + 1 < graph.len()).then(|| Vertex::new(own.index() + 1));
                    frontier
                        .has_room(
                            graph.neighbours(own).filter(|&near| Some(near) != next).chain(next),
                            most,
                        )
                        .then_some(())?;
                    sizer.finish(own);
                    (Step::finishing(&graph, &mut frontier, own), 0)
                }
                Task::Offer(vertex, others) => {
                    let shared = others.iter().filter(|&&other| cut.is_shared([*vertex, other]));
                    let (own, shared) = (renamed(vertex), shared.map(renamed).collect_vec());
                    others.iter().for_each(|&other| {
                        sizer.offer([own, renamed(&other)], cut.is_shared([*vertex, other]))
                    });
                    let (others, most) =
                        (others.iter().map(renamed).collect_vec(), Profile::MOST_DIGITS - 1);
                    frontier.has_room(others.iter().copied().chain([own]), most).then_some(())?;
                    let step = Step::offering(&mut frontier, own, &others, &shared);
                    let bit = |&other: &Vertex| {
                        if other == own { Some(HUB) } else { frontier.bit(other) }
                    };
                    (step, shared.iter().filter_map(bit).sum())
                }
            };
            let seam = cut.seam.iter().zip(&mut to_come).map(|(own, to_come)| {
                *to_come -= task.offers(whole, *own);
                (frontier.bit(renamed(own)).unwrap_or(0), *to_come as u64)
            });
            let seam = seam.collect();
            let ways = if is_barren { Vec::new() } else { ways(&step, shared, cut) };
            let stride = Stride { ways, step };
            let stride = known.get(&stride).cloned().unwrap_or_else(|| Arc::new(stride));
            known.insert(stride.clone());
            let (Task::Finish(own) | Task::Offer(own, _)) = *task;
            let near =
                whole.neighbours(own).filter_map(|to| Some((frontier.bit(renamed(&to))?, to)));
            let links = near.chain(ends.first().map(|_| (HUB, own)));
            let links = links.map(|(bit, other)| (bit, sorted([own, other]))).collect();
            let (later, period, work, work_from) = Default::default();
            stages.push(Stage {
                stride,
                seam,
                later,
                period,
                links,
                size: sizer.size(),
                work,
                work_from,
            });
        }
        let mut half = Self { stages };
        half.note_repeats();
        half.note_work(seam.flipped_depth().map_or(usize::MAX, |depth| half.settling(depth)));
        Some(half)
    }

    fn note_repeats(&mut self) {
        let mut places = FxHashMap::<Identity, Vec<usize>>::default();
        self.stages
            .iter()
            .zip(0..)
            .for_each(|(own, step)| places.entry(own.identity()).or_default().push(step));
        for steps in places.values() {
            for (turn, &step) in steps.iter().enumerate() {
                let before = steps[turn.saturating_sub(1)];
                let (last, stage) = (self.stages[before].size, &mut self.stages[step]);
                (stage.later, stage.period) = (steps.len() - 1 - turn, step - before);
                if turn > 0 {
                    stage.size.note_turn(last, stage.period, stage.later);
                }
            }
        }
    }

    /// The flip saves work from this step on.
    fn note_work(&mut self, flipped: usize) {
        let mut after = 0.0;
        for (step, stage) in self.stages.iter_mut().enumerate().rev() {
            let times =
                if step < flipped { 1.0 } else { FLIPPED } * if after == 0.0 { 2.0 } else { 1.0 };
            stage.work = times * stage.size.work();
            after += stage.work;
            stage.work_from = after;
        }
    }

    /// About the nanoseconds that it has left after so many steps.
    pub(super) fn work_after(&self, steps: usize) -> f64 {
        self.stages.get(steps).map_or(0.0, |stage| stage.work_from)
    }

    /// After so many steps, the profiles before this one are the cycles of a board that ends there.
    pub(super) fn least(&self, steps: usize) -> Profile {
        self.stages.get(steps).map_or(Profile::PAST_ALL, |stage| stage.stride.step.least)
    }

    /// The step that gives the first so many vertices of the seam the last of their links.
    pub(super) fn settling(&self, vertices: usize) -> usize {
        let is_open =
            |stage: &Stage| stage.seam[..vertices].iter().any(|&(_, to_come)| to_come > 0);
        self.stages.partition_point(is_open)
    }
}

/// The ways of a step whose links to these bits are `shared`.
///
/// A tour that takes a shared link is found twice, with the link in either half. So leaving one
/// counts double. A tour has only two links to the hub, so there it is taking any other that does.
fn ways(step: &Step, shared: u64, cut: &Cut) -> Vec<Way> {
    let doubles_hub = cut.shares_hub() && shared & HUB == 0;
    let shared = if cut.shares_hub() { shared & !HUB } else { shared };
    // The square comes before every digit, and this bit is no digit's low one.
    let own = |links: usize| u64::from(links == 1) << 63;
    let way = |links: usize, adds: u64| Way {
        links,
        adds,
        sides: Sides::new(adds & ONES | own(links)),
        own: own(links),
        barred: ((adds & ONES) << 1) | (3 * (adds >> 1 & ONES)),
        weight: 1 << ((shared & !adds).count_ones() + u32::from(doubles_hub && adds & HUB != 0)),
    };
    (0..3).flat_map(|links| step.ways[links].iter().map(move |&adds| way(links, adds))).collect()
}

/// The vertices of a half in turn, and among them its links within the seam. Those come as late as
/// they can without keeping a vertex of the seam from being settled.
fn tasks(graph: &Graph, cut: &Cut, side: usize) -> Vec<Task> {
    let (half, mut links) = (&cut.halves[side], cut.links[side].clone());
    let (mut tasks, mut finished) = (Vec::new(), 0);
    let mut finish = |tasks: &mut Vec<Task>, len: usize| {
        tasks.extend(half.iter().take(len).skip(finished).map(|&own| Task::Finish(own)));
        finished = finished.max(len);
    };
    for (index, &own) in cut.seam.iter().enumerate() {
        let image = cut.mirror.as_ref().map_or(own, |images| images[index]);
        let is_near =
            |&vertex: &Vertex| graph.neighbours(vertex).any(|near| near == own || near == image);
        let last = half.iter().rposition(is_near).unwrap_or(0);
        // The layer that waits for its parts is smaller if the step that splits it is the one that
        // adds the most. In a seam's middle line that is the one that offers links.
        let is_middle = cut.mirror.is_some() && image == own;
        // A profile with no ends is taken for a closed loop, so a vertex must be finished first.
        finish(&mut tasks, (last + usize::from(is_middle)).max(1));
        while let Some(&link) = links.iter().find(|link| link.contains(&own)) {
            // One step offers a vertex all its links, so a link goes to the end that has more.
            let count = |end: Vertex| links.iter().filter(|link| link.contains(&end)).count();
            let taker = link[usize::from(count(link[1]) > count(link[0]))];
            let taken = links.extract_if(.., |link| link.contains(&taker));
            tasks.push(Task::Offer(
                taker,
                taken.map(|link| link[usize::from(link[0] == taker)]).collect(),
            ));
        }
        if !half.iter().any(|&near| graph.neighbours(near).contains(&own))
            && tasks.iter().all(|task| task.offers(graph, own) == 0)
        {
            // It needs a digit even if this half has nothing for it.
            tasks.push(Task::Offer(own, Vec::new()));
        }
        if cut.seam[..=index].contains(&image) {
            finish(&mut tasks, last + 1);
        }
    }
    finish(&mut tasks, half.len());
    tasks
}
