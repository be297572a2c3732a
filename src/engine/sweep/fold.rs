//! A job that is ready to run: its cut, the steps of its halves, and what it is asked for.
//!
//! Near an edge of the board few states occur, and the counts of a half have half the digits of the
//! answer. If a symmetry, the *mirror*, exchanges the halves, one sweep serves for both. A second
//! one, the *flip*, saves half of the later steps. A sweep right *across* has an empty lower half.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigUint;
use num_integer::Integer;

use super::crew::Crew;
use super::cut::{Cut, Cutter, Manner, SeamLink};
use super::frontier::End;
use super::half::Half;
use super::layer::Layer;
use super::radix::{MOST_GAIN, Radix};
use super::run::Run;
use super::seam::{Part, Seam};
use super::size::Size;
use super::strider::Strider;
use super::trace::Tally;
use super::{Bookmarks, Job, Means, Modulus, Scratch, too_wide};
use crate::board::{Colouring, Link};
use crate::graph::Graph;
use crate::run::error::Error;

/// A job whose frontiers allow fewer states than this is over before a cut could be found.
const FEW_STATES: f64 = 3e4;

/// A fold that should take more seconds than these is worth comparing with a sweep right across, and
/// then with other cuts.
const BRIEF: f64 = 0.02;
const LONG: f64 = 6.0;

pub(crate) struct Fold {
    /// In reading order.
    pub(crate) graph: Graph,
    pub(crate) cut: Cut,
    /// Only the upper, if the lower is its mirror image.
    pub(super) halves: Vec<Half>,
    pub(super) seam: Seam,
    /// Whether a path may end on each vertex. It is empty for cycles.
    ends: Vec<End>,
    /// The squares of each board that is counted on the way.
    heads: Vec<usize>,
    /// The links that are traced, by their classes.
    pub(super) classes: Vec<Vec<SeamLink>>,
    /// The sizes of each half's layers, once some of them were made to find out.
    pub(super) probed: OnceLock<Vec<Vec<Size>>>,
}

/// One run of a fold.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pass<'a> {
    /// What it finds need only be right modulo this.
    pub(crate) modulus: Option<Modulus>,
    pub(crate) scratch: Option<&'a Scratch>,
    pub(crate) bookmarks: Option<&'a Bookmarks<'a>>,
}

/// What a fold found.
pub(crate) struct Usage {
    pub(crate) total: BigUint,
    by_link: BTreeMap<Link, BigUint>,
}

impl Usage {
    /// The tours that take a link that was traced.
    pub(crate) fn through(&self, link: Link) -> BigUint {
        self.by_link.get(&link).cloned().unwrap_or_default()
    }
}

impl Fold {
    /// The quickest fold for a job's total, or for those of its heads.
    pub(crate) fn new(job: &Job, means: Means) -> Result<Self, Error> {
        let (graph, order) = job.arrange()?;
        let ends = possible_ends(job, &graph);
        let across = || Self::of(job, &graph, &ends, Cut::across(order.vertices.clone()));
        let folded = || {
            let cutter = Cutter::new(&graph, &ends);
            let fold = |manner| Self::of(job, &graph, &ends, cutter.best(&order, manner)?);
            let cost = |own: &Self| own.seconds() * own.estimate(1.0, false).bytes.sqrt();
            let better =
                |best: Self, next: Self| if cost(&next) < 0.99 * cost(&best) { next } else { best };
            let usual = fold(Manner::Usual)?;
            let is_worth = usual.seconds() > LONG && !order.is_long();
            let others = [Manner::Hasty, Manner::Lopsided].into_iter().filter(|_| is_worth);
            Some(others.filter_map(fold).fold(usual, better))
        };
        let is_cut = job.heads.is_none() && means.cuts.unwrap_or(order.cost > FEW_STATES.ln());
        let fold = match is_cut.then(folded).flatten() {
            // A seam with many links of its own can have more states than any layer on the way across.
            Some(own) if means.cuts.is_none() && own.seconds() > BRIEF => {
                across().filter(|across| across.seconds() < own.seconds()).or(Some(own))
            }
            own => own.or_else(across),
        };
        fold.ok_or_else(|| too_wide(&job.board))
    }

    /// The fold along a given cut, if that is sound.
    pub(crate) fn along(job: &Job, cut: Cut) -> Option<Self> {
        let graph = Graph::new(&job.board, job.board.squares());
        let ends = possible_ends(job, &graph);
        Cutter::new(&graph, &ends).admits(&cut).then(|| Self::of(job, &graph, &ends, cut))?
    }

    fn of(job: &Job, graph: &Graph, ends: &[End], cut: Cut) -> Option<Self> {
        let heads = job.heads.as_ref().map_or(&[][..], |(_, sizes)| sizes);
        let (seam, sides) =
            (Seam::new(&cut, !ends.is_empty()), 0..if cut.mirror.is_some() { 1 } else { 2 });
        let halves = sides.map(|side| Half::new(graph, ends, heads, (&cut, &seam), side));
        let (halves, (classes, probed)) = (halves.collect::<Option<_>>()?, Default::default());
        Some(Self {
            graph: graph.clone(),
            cut,
            halves,
            seam,
            ends: ends.to_vec(),
            heads: heads.to_vec(),
            classes,
            probed,
        })
        .filter(|fold| fold.gain() <= MOST_GAIN)
    }

    /// The same, to be traced for the tours that take these links. To end on a square is a link from
    /// it to itself.
    pub(crate) fn traced(self, links: impl Iterator<Item = Link>) -> Self {
        let vertices = |[one, other]: Link| Some([self.graph.find(one)?, self.graph.find(other)?]);
        let classes =
            Cutter::new(&self.graph, &self.ends).classes(&self.cut, links.filter_map(vertices));
        Self { classes, ..self }
    }

    pub(crate) fn is_traced(&self) -> bool {
        !self.classes.is_empty()
    }

    /// Whether it is cut, and so has parts.
    pub(crate) fn has_parts(&self) -> bool {
        !self.cut.seam.is_empty()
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

    /// Gives `take` the index and the number of each of some parts, which are in order. Like all
    /// its work, that runs on the current rayon pool.
    pub(crate) fn run(
        &self,
        parts: &[Part],
        means: Means,
        pass: Pass,
        take: &mut dyn FnMut(usize, BigUint) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let pager = Crew::pager(means, pass.scratch);
        Run::new(Strider::new(self, means, &pager, pass), parts, take).afresh(Part::default(), 1.0)
    }

    /// Counts the whole job.
    pub(crate) fn count(&self, means: Means, pass: Pass) -> Result<Usage, Error> {
        let mut tally = Tally::default();
        if !self.is_traced() {
            self.run(&[Part::default()], means, pass, &mut |_, total| {
                tally.total = total;
                Ok(())
            })?;
        } else {
            let pager = Crew::pager(means, pass.scratch);
            Strider::new(self, means, &pager, pass).trace(&mut tally)?;
        }
        // The tally is right for each class as a whole, whose links have as many tours.
        let by_link = self.classes.iter().flat_map(|class| {
            let sum: BigUint = class.iter().filter_map(|link| tally.by_link.get(link)).sum();
            let tours = (sum >> self.cut.doublings()) / class.len();
            class.iter().map(move |link| (link.map(|own| self.graph.square(own)), tours.clone()))
        });
        Ok(Usage { by_link: by_link.collect(), ..self.total([&tally.total]) })
    }

    /// Gives `take` the total of each of the job's heads in turn, as the sweep comes to its end.
    pub(crate) fn count_heads(
        &self,
        means: Means,
        pass: Pass,
        take: &mut dyn FnMut(BigUint),
    ) -> Result<(), Error> {
        let (pager, half) = (Crew::pager(means, pass.scratch), &self.halves[0]);
        let mut strider = Strider::new(self, means, &pager, pass);
        let (mut layer, rate) = (Layer::untouched(&strider.crew)?, 1.0 / half.work_after(0));
        for &squares in &self.heads {
            for stage in &half.stages[layer.steps..squares] {
                layer = strider.step(half, layer, Part::default())?;
                strider.tell(strider.done + rate * stage.work);
            }
            take(layer.count_before(half.least(squares), &strider.crew)?);
        }
        Ok(())
    }

    /// The job's total, from the numbers of all the parts of some depth.
    pub(crate) fn total<'a>(&self, numbers: impl IntoIterator<Item = &'a BigUint>) -> Usage {
        let sum: BigUint = numbers.into_iter().sum();
        Usage { total: sum >> self.cut.doublings(), by_link: BTreeMap::new() }
    }

    /// The halves that are swept for a part, each with its own part. One may serve for both.
    pub(super) fn sides(&self, part: Part) -> impl Iterator<Item = (&Half, Part)> {
        let partner = self.seam.partner(part);
        let sides = if self.cut.mirror.is_some() && partner == part { 1 } else { 2 };
        self.halves.iter().cycle().zip([part, partner]).take(sides)
    }

    pub(super) fn is_at_seam(&self, layers: [&Layer; 2]) -> bool {
        layers
            .iter()
            .zip(self.halves.iter().cycle())
            .all(|(own, half)| own.steps == half.stages.len())
    }

    /// The most bits that a step adds to a count.
    fn gain(&self) -> u32 {
        self.halves
            .iter()
            .flat_map(|half| &half.stages)
            .map(|stage| stage.stride.gain())
            .max()
            .unwrap_or(0)
    }

    pub(super) fn radix(&self, modulus: Option<Modulus>, is_tiny: bool) -> Radix {
        // What is found is divided in the end, so it must be right modulo so many times as much.
        let sizes = self
            .classes
            .iter()
            .fold(BigUint::from(1_u8), |all, class| all.lcm(&class.len().into()));
        let modulus = modulus.map(|modulus| (sizes * modulus.get()) << self.cut.doublings());
        Radix::new(self.gain(), modulus, is_tiny)
    }
}

/// Where every move changes colour, the colours of a path's ends depend on its length alone.
fn possible_ends(job: &Job, graph: &Graph) -> Vec<End> {
    let mut ends = job.ends(graph);
    let Some(colouring) = Colouring::of(graph.board()).filter(|_| job.heads.is_none()) else {
        return ends;
    };
    let colours = Vec::from_iter(graph.vertices().map(|own| colouring.colour(graph.square(own))));
    let anchor = ends.iter().position(|&end| end == End::Always).map(|anchor| colours[anchor]);
    let is_first_commoner =
        2 * colours.iter().filter(|&&own| own == colours[0]).count() > graph.len();
    for (end, &colour) in ends.iter_mut().zip(&colours).filter(|(end, _)| **end == End::Maybe) {
        let is_possible = match graph.len() % 2 {
            1 => (colour == colours[0]) == is_first_commoner,
            _ => anchor != Some(colour),
        };
        if !is_possible {
            *end = End::Never;
        }
    }
    ends
}
