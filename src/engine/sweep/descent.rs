//! Random paths: a [walk](super::walk) down the layers of a sweep right across the board, which
//! chooses each way by its weight.
//!
//! A state's *weight* stands for its completions, in one word however many they are. It is the sum of
//! the weights that its ways lead to, divided by a power of two that the layer shares, and rounded
//! up. A walk that draws a number in the part that was rounded up is given up. So every path has the
//! same chance, which is one in [`Descent::weight`].

use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::crew::Crew;
use super::half::Window;
use super::layer::{Layer, OpenChunk};
use super::numbers::{Numbers, bits};
use super::passage::Passage;
use super::pool::Buffer;
use super::profile::Profile;
use super::repeats::Repeats;
use super::row::Row;
use super::trace::PLENTY;
use super::walk::{Walk, Walking};
use super::{Fold, Job, Means};
use crate::board::Square;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// No weight is above two to this power. A square has fewer than 2^10 ways, so sums fit in a word.
const BITS: u32 = 52;

/// The weighed layers of a job's paths.
pub(crate) struct Descent {
    fold: Fold,
    /// Their rows are bare.
    layers: Vec<Layer>,
    repeats: Repeats,
    /// The weights of some, in order. The first and the last are among them.
    kept: Vec<Weights>,
    weight: BigUint,
    /// The memory that it leaves for the weights between those.
    bytes: usize,
}

#[derive(Clone)]
struct Weights {
    steps: usize,
    numbers: Numbers,
    /// The bits that were rounded off the sums.
    shift: u32,
}

/// The weights of a layer, in memory.
pub(super) struct Scales {
    chunks: Vec<OpenChunk>,
    buffers: Vec<Option<Arc<Buffer>>>,
}

impl Scales {
    /// The row of a profile, and the weights of its chunk, unless those are all zero.
    #[inline(always)]
    pub(super) fn row(&self, profile: Profile) -> Option<(Row<'_>, &[u64])> {
        let (chunk, row) = OpenChunk::find(&self.chunks, profile)?;
        Some((row, self.buffers[chunk].as_ref()?.words()))
    }
}

impl Descent {
    /// Weighs the layers of a job that has ends, within so many `bytes`. There is none if they have
    /// more than the `most` states, or need more than the most bytes, which no machine decides.
    pub(crate) fn new(
        job: &Job,
        most: [f64; 2],
        bytes: usize,
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Error> {
        let means =
            Means { cuts: Some(false), ..Means::new(bytes.saturating_add(Crew::BYTES), watcher) };
        let (fold, pager) = (Fold::new(job, means)?, Crew::pager(means, None));
        let (crew, mut repeats) =
            (&mut Crew::new(&pager, means, fold.radix(None, false)), Repeats::default());
        let (mut layers, stages) = (vec![Layer::untouched(crew)?], &fold.halves[0].stages);
        // The bytes of all the weights, those of the widest layer's, and those of the rows.
        let (mut all, mut widest, mut rows) = (0.0, 0.0_f64, 0.0);
        for (step, stage) in stages.iter().enumerate() {
            let next = repeats.outline(&stages[step..], &layers[step], Window::default(), crew)?;
            let own = 8.0 * next.states() as f64;
            (all, widest) = (all + own, widest.max(own));
            rows += if stage.size.is_repeat {
                0.0
            } else {
                (16 * next.rows() + 2 * next.states()) as f64
            };
            let held = rows + all.min(2.0 * (all * widest).sqrt() + 2.0 * widest);
            if all / 8.0 > most[0] || held > most[1] {
                return Ok(None);
            }
            layers.push(next);
        }
        // The gap between two kept layers that leaves the least to hold in all.
        let gap =
            if all <= PLENTY.min(pager.free() / 2) as f64 { 0.0 } else { (all * widest).sqrt() };
        let last = &layers[stages.len()];
        let mut next = Weights { steps: last.steps, numbers: Numbers::of(last, crew)?, shift: 0 };
        let (kept, weight) = (vec![next.clone()], BigUint::ZERO);
        let mut new = Self { fold, layers, repeats, kept, weight, bytes };
        let (mut passed, mut shift) = (0.0, 0);
        while next.steps > 0 {
            next = new.before(&next, crew)?;
            (passed, shift) = (passed + next.numbers.bytes() as f64, shift + next.shift);
            if passed >= gap || next.steps == 0 {
                new.kept.push(next.clone());
                passed = 0.0;
            }
        }
        new.kept.reverse();
        let weight = BigUint::from(new.first_weight(crew)?) << shift;
        Ok(Some(Self { weight, bytes: pager.free(), ..new }))
    }

    /// A little more than the number of paths, or zero if there is none.
    pub(crate) fn weight(&self) -> &BigUint {
        &self.weight
    }

    /// One walk for each of `dice`, which draw fairly below a bound. A walk that is not given up
    /// makes a path, from either of its ends. There must be some path.
    pub(crate) fn walk<D: FnMut(u64) -> u64 + Send>(
        &self,
        dice: impl Iterator<Item = D>,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Option<Vec<Square>>>, Error> {
        let means = Means::new(self.bytes.saturating_add(Crew::BYTES), watcher);
        let (pager, graph) = (Crew::pager(means, None), &self.fold.graph);
        let crew = &mut Crew::new(&pager, means, self.fold.radix(None, false));
        let weight = self.first_weight(crew)?;
        let mut walks = Vec::from_iter(dice.map(|dice| (Some(Walk::new(graph, weight)), dice)));
        for (first, last) in self.kept.iter().zip(&self.kept[1..]) {
            let (mut between, mut shift) = (vec![last.clone()], first.shift);
            for _ in first.steps + 1..last.steps {
                between.push(self.before(&between[between.len() - 1], crew)?);
            }
            for next in between.into_iter().rev() {
                watcher.carry_on()?;
                let stage = &self.fold.halves[0].stages[next.steps - 1];
                let scales = self.open(&next, crew)?;
                walks.par_chunks_mut(64).for_each(|walks| {
                    means.lanes.run(Walking { walks, stage, shift, next: &scales });
                });
                shift = next.shift;
            }
        }
        Ok(walks.into_iter().map(|(walk, _)| walk.map(|walk| walk.path(graph))).collect())
    }

    /// The weights of the layer before the `next`.
    fn before(&self, next: &Weights, crew: &mut Crew) -> Result<Weights, Error> {
        let (steps, stages) = (next.steps - 1, &self.fold.halves[0].stages);
        let (layer, mut numbers) = (&self.layers[steps], Numbers::zero(&self.layers[steps]));
        let passage = self.repeats.passage(
            &stages[steps],
            [layer, &self.layers[next.steps]],
            Window::default(),
        );
        // The memory that the walks are left has no room for more wires.
        let is_closed =
            self.weight.bits() > 0 && passage.kept.iter().any(|own| own.get().is_none());
        let passage = if is_closed { Passage { kept: &[], ..passage } } else { passage };
        passage.back(next.numbers.clone(), &mut numbers, 0, crew)?;
        let peak = bits(numbers.peaks(crew)?[0]);
        let shift = peak.saturating_sub(BITS);
        for (place, chunk) in layer.chunks.iter().enumerate().filter(|_| shift > 0) {
            numbers.edit(place, chunk.states, crew.pager, |weights| {
                weights
                    .iter_mut()
                    .for_each(|weight| *weight = (*weight + ((1 << shift) - 1)) >> shift);
            })?;
        }
        numbers.bits = peak.min(BITS + 1);
        Ok(Weights { steps, numbers, shift })
    }

    fn open(&self, Weights { steps, numbers, .. }: &Weights, crew: &Crew) -> Result<Scales, Error> {
        let places = 0..numbers.blocks.len();
        let buffers = places.clone().map(|place| numbers.open(place, crew.pager));
        Ok(Scales {
            buffers: buffers.collect::<Result<_, _>>()?,
            chunks: self.layers[*steps].open(places, crew.pager)?,
        })
    }

    fn first_weight(&self, crew: &Crew) -> Result<u64, Error> {
        Ok(self.open(&self.kept[0], crew)?.row(Profile::UNTOUCHED).map_or(0, |(_, own)| own[0]))
    }
}
