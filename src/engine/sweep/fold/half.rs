//! The steps that take one half of a graph to its seam.

use itertools::Itertools;

use super::cut::{Cut, SeamLink, sorted};
use super::renumber::MOST_ENDS;
use super::size::{Size, Sizer};
use crate::engine::sweep::frontier::{End, Frontier};
use crate::engine::sweep::profile::{HUB, ONES, Profile};
use crate::engine::sweep::step::Step;
use crate::graph::{Graph, Vertex};

pub(super) struct Half {
    pub(super) strides: Vec<Stride>,
}

/// A step, with what a fold needs to know of it.
pub(super) struct Stride {
    pub(super) step: Step,
    pub(super) ways: Vec<Way>,
    /// Each link that a way may take, after the bit that it then adds.
    pub(super) links: Vec<(u64, SeamLink)>,
    /// For each vertex of the seam after this step: its low bit, or 0 if it has no digit yet, and
    /// how many links this half may still give it.
    pub(super) seam: Vec<(u64, u64)>,
    /// Of the layer that it makes, if no part is left out.
    pub(super) size: Size,
}

#[derive(Clone, Copy)]
pub(super) struct Way {
    /// The links that the step's square must have.
    pub(super) links: usize,
    /// What it adds to a profile, and the bits that must be clear for that.
    pub(super) adds: u64,
    pub(super) barred: u64,
    /// What it multiplies a count by.
    pub(super) weight: u64,
}

/// The profiles in which some digits lie within bounds.
#[derive(Clone, Copy, Default)]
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
    pub(super) fn new(whole: &Graph, ends: &[End], cut: &Cut, side: usize) -> Option<Self> {
        let order = cut.order(side);
        let graph = Graph::new(whole.board(), order.iter().map(|&own| whole.square(own)));
        let renamed = |own: &Vertex| graph.vertex(whole.square(*own));
        let ends = Vec::from_iter(order.iter().filter_map(|own| ends.get(own.index()).copied()));
        let (mut frontier, tasks) = (Frontier::new(&graph, &ends), tasks(whole, cut, side));
        let (mut strides, mut sizer) = (Vec::new(), Sizer::new(whole, &ends));
        for (index, task) in tasks.iter().enumerate() {
            let (step, shared) = match task {
                Task::Finish(vertex) => {
                    sizer.finish(*vertex);
                    (Step::finishing(&graph, &mut frontier, renamed(vertex)), 0)
                }
                Task::Offer(vertex, others) => {
                    let shared = others.iter().filter(|&&other| cut.is_shared([*vertex, other]));
                    let (own, shared) = (renamed(vertex), shared.map(renamed).collect_vec());
                    others.iter().for_each(|&other| {
                        sizer.offer([*vertex, other], cut.is_shared([*vertex, other]))
                    });
                    let others = others.iter().map(renamed).collect_vec();
                    let step = Step::offering(&mut frontier, own, &others, &shared);
                    let bit = |&other: &Vertex| {
                        if other == own { Some(HUB) } else { frontier.bit(other) }
                    };
                    (step, shared.iter().filter_map(bit).sum())
                }
            };
            // The ends are even in number, so one more digit than that does no harm.
            if frontier.top() as usize > 2 * MOST_ENDS {
                return None;
            }
            let seam = cut.seam.iter().map(|own| {
                let to_come: usize =
                    tasks[index + 1..].iter().map(|task| task.offers(whole, *own)).sum();
                (frontier.bit(renamed(own)).unwrap_or(0), to_come as u64)
            });
            let (Task::Finish(own) | Task::Offer(own, _)) = *task;
            let near =
                whole.neighbours(own).filter_map(|to| Some((frontier.bit(renamed(&to))?, to)));
            let links = near.chain(ends.first().map(|_| (HUB, own)));
            strides.push(Stride {
                links: links.map(|(bit, other)| (bit, sorted([own, other]))).collect(),
                ways: ways(&step, shared, cut),
                seam: seam.collect(),
                step,
                size: sizer.size(),
            });
        }
        Some(Self { strides })
    }

    /// The step that gives the first so many vertices of the seam the last of their links.
    pub(super) fn settling(&self, vertices: usize) -> usize {
        let is_open =
            |stride: &Stride| stride.seam[..vertices].iter().any(|&(_, to_come)| to_come > 0);
        self.strides.partition_point(is_open)
    }
}

/// The ways of a step whose links to these bits are `shared`.
///
/// A tour that takes a shared link is found twice, with the link in either half. So leaving one
/// counts double. A tour has only two links to the hub, so there it is taking any other that does.
fn ways(step: &Step, shared: u64, cut: &Cut) -> Vec<Way> {
    let doubles_hub = cut.shares_hub() && shared & HUB == 0;
    let shared = if cut.shares_hub() { shared & !HUB } else { shared };
    let way = |links: usize, adds: u64| Way {
        links,
        adds,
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
