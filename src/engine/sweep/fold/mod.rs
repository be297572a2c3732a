//! The fold: a sweep of each half of a graph from its own side, and a join where they meet.
//!
//! A [`cut`] leaves two halves with a [`seam`] between them. The steps of each [`half`] go forward,
//! and a [`layer`] keeps only the profiles that occur, with a [`row`] of the pairings that do. Near
//! an edge of the board those are few. The counts have half the digits of the answer, so they fit
//! in a word, until the [`join`] multiplies them. If a symmetry, the *mirror*, exchanges the halves,
//! one sweep serves for both. A second one, the *flip*, saves half of the later steps.
//!
//! Once a half has offered a vertex of the seam all its links, the number that it took divides the
//! tours into [`Part`]s that share nothing from there on. A [`run`] takes them one at a time, which
//! bounds its memory, and they are the tasks of a checkpoint. Where memory still runs short, layers go
//! to the scratch folder, or if there is none, smaller parts are each swept from the start.
//!
//! A [`trace`] also goes back from the seam, and so finds the tours of every start and link at once.

mod cut;
mod half;
mod join;
mod layer;
mod meeting;
mod piece;
mod renumber;
mod row;
mod run;
mod seam;
mod size;
mod strider;
mod trace;

pub(crate) use cut::{Cut, SeamLink};
pub(crate) use seam::Part;

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use num_bigint::BigUint;

use self::cut::Cutter;
use self::half::Half;
use self::layer::{Crew, Layer};
use self::run::Run;
use self::seam::Seam;
use self::strider::Strider;
use self::trace::Tally;
use super::frontier::End;
use super::{Job, Means, Scratch};
use crate::board::{Board, Colouring, Link};
use crate::graph::Graph;
use crate::graph::order::sweep::log_tours;
use crate::run::error::Error;
use crate::run::watch::Stopped;

/// With more than about so many bits in the answer, the counts of a half may not fit in a word.
const MOST_BITS: f64 = 104.0;

/// The completions of a trace have all the bits of the answer, and must fit in so many.
const MOST_TRACED_BITS: f64 = 63.0;

/// The cycles of a board have about this share of their [`cycle_bits`].
const TRUE_BITS: f64 = 0.8;

/// A trace takes so many times as long as the total.
const TRACED: f64 = 2.2;

/// A layer's completions take so many times its own bytes.
const COMPLETED: f64 = 2.0;

/// The share of a step's work that the flip leaves.
const FLIPPED: f64 = 0.55;

/// While a layer is made, so many times its bytes are held, with its source and its partner.
const OVERLAP: f64 = 1.8;

/// The same if smaller parts are swept afresh.
const SQUEEZED: f64 = 0.8;

/// The same if the layers may go to disk.
const STREAMED: f64 = 0.03;

/// A fold that should take more seconds than this is worth planning in more than one way.
const LONG: f64 = 10.0;

/// About what a fold takes on one thread, if it has all the memory that it can use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub(crate) states: f64,
    pub(crate) seconds: f64,
    pub(crate) bytes: f64,
    /// The least that it can make do with, by sweeping its parts afresh.
    pub(crate) least_bytes: f64,
    /// The same if it has a scratch folder.
    pub(crate) streamed_bytes: f64,
}

/// Why a fold ended with no answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// Even its smallest parts do not fit in the memory.
    Full,
    /// A count might not fit in its word.
    Overflow,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        if let Error::Memory { .. } = error { Self::Full } else { Self::Failed(error) }
    }
}

impl From<Stopped> for Halt {
    fn from(stopped: Stopped) -> Self {
        Self::Failed(stopped.into())
    }
}

/// A job that is ready to be folded.
pub(crate) struct Fold {
    /// In reading order.
    pub(crate) graph: Graph,
    pub(crate) cut: Cut,
    /// Only the upper, if the lower is its mirror image.
    halves: Vec<Half>,
    seam: Seam,
    /// Whether a path may end on each vertex. It is empty for cycles.
    ends: Vec<End>,
    is_traced: bool,
}

/// What a fold found.
pub(crate) struct Usage {
    pub(crate) total: BigUint,
    /// Empty unless it was traced.
    by_link: BTreeMap<Link, u64>,
}

impl Usage {
    /// The tours of a traced fold that take a link. To end on a square is a link from it to itself.
    pub(crate) fn through(&self, link: Link) -> BigUint {
        self.by_link.get(&link).copied().unwrap_or(0).into()
    }
}

impl Fold {
    /// Finding a cut takes time in line with the square of the vertices.
    pub(crate) const MOST_VERTICES: usize = 512;

    /// Whether the counts of half of a board are likely to fit in a word.
    pub(crate) fn suits(board: &Board) -> bool {
        board.square_count() <= Self::MOST_VERTICES && cycle_bits(board) <= MOST_BITS
    }

    /// The same fold, to be traced, unless its completions are unlikely to fit in a word.
    pub(crate) fn traced(self) -> Option<Self> {
        // A path is a cycle with one link moved to the hub, and each end may then roam.
        let free = self.ends.iter().filter(|&&end| end == End::Maybe).count().max(1) as f64;
        let ends = if self.ends.contains(&End::Always) { 1.0 } else { 1.5 };
        let more = ends * free.log2() + f64::from(self.cut.doublings());
        (TRUE_BITS * cycle_bits(self.graph.board()) + more <= MOST_TRACED_BITS)
            .then_some(Self { is_traced: true, ..self })
    }

    /// The fold for a job's total, if it has a seam that is short enough.
    pub(crate) fn new(job: &Job) -> Option<Self> {
        let fold = |is_hasty: bool| Self::cut_by(job, |cutter| cutter.best(is_hasty));
        let usual = fold(false)?;
        let hasty = (usual.estimate(1.0).seconds > LONG).then(|| fold(true)).flatten();
        let cost = |fold: &Self| {
            let Estimate { seconds, bytes, .. } = fold.estimate(1.0);
            seconds * bytes.sqrt()
        };
        Some(hasty.filter(|hasty| cost(hasty) < 0.99 * cost(&usual)).unwrap_or(usual))
    }

    /// The same along a given cut, if that is sound.
    pub(crate) fn along(job: &Job, cut: Cut) -> Option<Self> {
        Self::cut_by(job, |cutter| cutter.admits(&cut).then_some(cut))
    }

    fn cut_by(job: &Job, cut: impl FnOnce(Cutter) -> Option<Cut>) -> Option<Self> {
        let graph = Graph::new(&job.board, job.board.squares());
        let ends = possible_ends(&graph, job.ends(&graph));
        let cut = cut(Cutter::new(&graph, &ends))?;
        let sides = 0..if cut.mirror.is_some() { 1 } else { 2 };
        let mut halves: Vec<Half> =
            sides.map(|side| Half::new(&graph, &ends, &cut, side)).collect::<Option<_>>()?;
        // *Colours.* Where every move changes colour, a cycle has an even number of squares.
        if ends.is_empty() && graph.len() % 2 == 1 && Colouring::of(graph.board()).is_some() {
            halves.iter_mut().for_each(|half| half.strides[0].ways.clear());
        }
        let seam = Seam::new(&cut, !ends.is_empty());
        Some(Self { halves, seam, graph, cut, ends, is_traced: false })
    }

    /// The parts that count, at the least depth that has so many of them, or else at the greatest.
    pub(crate) fn parts(&self, least: usize) -> Vec<Part> {
        let mut parts = self.seam.split(Part::default());
        while parts.len() < least && self.seam.deeper(parts[0]).is_some() {
            parts = parts.into_iter().flat_map(|part| self.seam.split(part)).collect();
        }
        parts
    }

    /// The links that the upper half gives each vertex of a part.
    pub(crate) fn links(&self, part: Part) -> impl Iterator<Item = u64> {
        self.seam.links(part)
    }

    /// About a part's share of the work that the parts do not have in common.
    pub(crate) fn share(&self, part: Part) -> f64 {
        let is_paired = self.cut.mirror.is_some() && self.seam.partner(part) != part;
        self.seam.share(part) * if is_paired { 2.0 } else { 1.0 }
    }

    /// Gives `take` the index and the number of each of some parts, which are in order. It runs on
    /// the current rayon pool.
    pub(crate) fn run(
        &self,
        parts: &[Part],
        means: Means,
        scratch: Option<&Scratch>,
        take: &mut dyn FnMut(usize, u128) -> Result<(), Error>,
    ) -> Result<(), Halt> {
        let pager = Crew::pager(means, scratch);
        Run::new(Strider::new(self, means, &pager), parts, take).afresh(Part::default(), 1.0)
    }

    /// Counts the whole job, on the current rayon pool.
    pub(crate) fn count(&self, means: Means, scratch: Option<&Scratch>) -> Result<Usage, Halt> {
        let mut tally = Tally::default();
        if !self.is_traced {
            self.run(&[Part::default()], means, scratch, &mut |_, total| {
                tally.total = total;
                Ok(())
            })?;
            return Ok(self.total(&[tally.total]));
        }
        let pager = Crew::pager(means, scratch);
        Strider::new(self, means, &pager).trace(Part::default(), 1.0, &mut tally)?;
        let (cutter, mut by_link) = (Cutter::new(&self.graph, &self.ends), BTreeMap::new());
        // The tally is right for each class as a whole, whose links have as many tours.
        while let Some(&first) = tally.by_link.keys().next() {
            let class = cutter.class(first);
            let sum: u128 =
                class.iter().filter_map(|link| tally.by_link.remove(link)).map(u128::from).sum();
            let tours = (sum >> self.cut.doublings()) / class.len() as u128;
            let squares = |link: &SeamLink| link.map(|own| self.graph.square(own));
            by_link.extend(class.iter().map(|link| (squares(link), tours as u64)));
        }
        Ok(Usage { by_link, ..self.total(&[tally.total]) })
    }

    /// The halves that are swept for a part, each with its own part. One may serve for both.
    fn sides(&self, part: Part) -> impl Iterator<Item = (&Half, Part)> {
        let partner = self.seam.partner(part);
        let sides = if self.cut.mirror.is_some() && partner == part { 1 } else { 2 };
        self.halves.iter().cycle().zip([part, partner]).take(sides)
    }

    fn is_at_seam(&self, layers: [&Layer; 2]) -> bool {
        layers
            .iter()
            .zip(self.halves.iter().cycle())
            .all(|(own, half)| own.steps == half.strides.len())
    }

    /// About the nanoseconds that a half has left after so many steps.
    fn work_after(&self, half: &Half, steps: usize) -> f64 {
        self.works(half).skip(steps).sum()
    }

    /// The job's total, from the numbers of all the parts of some depth.
    pub(crate) fn total(&self, numbers: &[u128]) -> Usage {
        let sum: BigUint = numbers.iter().copied().map(BigUint::from).sum();
        Usage { total: sum >> self.cut.doublings(), by_link: BTreeMap::new() }
    }

    /// About the nanoseconds of each step of a half in all its parts, and then those of the join.
    fn works<'a>(&self, half: &'a Half) -> impl Iterator<Item = f64> + use<'a> {
        let flipped = self.seam.flipped_depth().map_or(usize::MAX, |depth| half.settling(depth));
        let sizes = half.strides.iter().chain(half.strides.last()).map(|stride| stride.size);
        sizes
            .enumerate()
            .map(move |(step, size)| size.work() * if step < flipped { 1.0 } else { FLIPPED })
    }

    /// About what it takes to count some share of its parts.
    pub(crate) fn estimate(&self, share: f64) -> Estimate {
        let mut sum = Estimate {
            bytes: Crew::BYTES as f64,
            least_bytes: 2.0 * Crew::BYTES as f64,
            streamed_bytes: 2.0 * Crew::BYTES as f64,
            ..Estimate::default()
        };
        for half in &self.halves {
            let settling =
                Vec::from_iter(self.seam.depths().map(|depth| (half.settling(depth), depth)));
            // The bytes of the layers that wait for their other parts, and of those in hand.
            let (mut waiting, mut own, mut most, mut largest) = (0.0, 0.0, 0.0_f64, 0.0_f64);
            // A trace holds every layer on the way, and the completions of those that wait.
            let (mut trail, mut traced) = (0.0, 0.0_f64);
            let (mut depth, mut pending) = (0, settling.iter().peekable());
            for (step, (stride, work)) in half.strides.iter().zip(self.works(half)).enumerate() {
                if let Some(&(_, deeper)) = pending.next_if(|&&(settling, _)| settling <= step) {
                    (waiting, depth) = (waiting + own, deeper);
                    trail += COMPLETED * own;
                }
                // The largest part is the one whose vertices are all ends.
                own = stride.size.bytes() * 0.5_f64.powi(depth as i32);
                (most, largest) = (most.max(waiting + OVERLAP * own), largest.max(own));
                trail += own;
                traced = traced.max(trail + OVERLAP * COMPLETED * own);
                let share = if depth == 0 { 1.0 } else { share };
                sum.seconds += share * work / 1e9;
                sum.states += share * stride.size.states * work / stride.size.work();
            }
            sum.seconds += share * self.works(half).last().unwrap_or(0.0) / 1e9;
            let squeezed = SQUEEZED * largest;
            let [bytes, least, streamed] = match self.is_traced {
                // Completions cannot go to disk.
                true => [traced, squeezed * traced / most, squeezed * traced / most],
                false => [most, squeezed, STREAMED * largest],
            };
            sum.bytes += bytes;
            sum.least_bytes += least;
            sum.streamed_bytes += streamed;
        }
        if self.is_traced {
            (sum.seconds, sum.states) = (TRACED * sum.seconds, 2.0 * sum.states);
        }
        sum
    }
}

/// A high guess at the bits of the number of a board's cycles.
fn cycle_bits(board: &Board) -> f64 {
    log_tours(board.squares().map(|own| board.neighbours(own).count())) / LN_2
}

/// Where every move changes colour, the colours of a path's ends depend on its length alone.
fn possible_ends(graph: &Graph, mut ends: Vec<End>) -> Vec<End> {
    let Some(colouring) = Colouring::of(graph.board()).filter(|_| !ends.is_empty()) else {
        return ends;
    };
    let colours = Vec::from_iter(graph.vertices().map(|own| colouring.colour(graph.square(own))));
    let anchor = ends.iter().position(|&end| end == End::Always).map(|anchor| colours[anchor]);
    let is_commoner =
        |colour| 2 * colours.iter().filter(|&&own| own == colour).count() > graph.len();
    for (end, &colour) in ends.iter_mut().zip(&colours).filter(|(end, _)| **end == End::Maybe) {
        let is_possible =
            if graph.len() % 2 == 1 { is_commoner(colour) } else { anchor != Some(colour) };
        if !is_possible {
            *end = End::Never;
        }
    }
    ends
}
