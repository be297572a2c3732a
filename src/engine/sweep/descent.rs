//! Random paths: walking down the layers of a sweep, and choosing each way by its weight.
//!
//! A state's *weight* stands for the ways to finish the board from it, in 64 bits however many they
//! are. It is the sum of the weights that its ways lead to, divided by a power of two that the layer
//! shares, and rounded up. A walk that draws a number in the part that was rounded up is given up.
//! So every path has the same chance, which is one in [`Descent::weight`].

mod walk;
mod weights;

use num_bigint::BigUint;
use rayon::prelude::*;

use super::{Job, Means, Schedule, Width};
use crate::board::Square;
use crate::graph::Graph;
use crate::graph::lanes::Lanes;
use crate::graph::order::sweep::Order;
use crate::run::error::Error;
use crate::run::watch::Watcher;
use walk::Walk;
use weights::Weights;

/// Layers of no more bytes than this are all kept, if they may be.
const PLENTY: f64 = 256e6;

/// The layers of a job's paths, before they are weighed.
pub(crate) struct Layers {
    graph: Graph,
    schedule: Schedule,
}

impl Layers {
    /// The natural logarithm of about how many states a job has, unless no sweep can take it.
    pub(crate) fn forecast(job: &Job) -> Option<f64> {
        Schedule::forecast(job).ok()
    }

    /// Takes the census of a job that has ends, unless a count of it would not fit in `bytes`.
    pub(crate) fn new(job: &Job, bytes: usize, watcher: &dyn Watcher) -> Result<Self, Error> {
        let schedule = Schedule::new(job, means(bytes, watcher))?;
        schedule.cost_or_refusal(means(bytes, watcher))?;
        Ok(Self { graph: Order::best(&job.board, None).0, schedule })
    }

    pub(crate) fn states(&self) -> f64 {
        self.schedule.stages.iter().map(|stage| stage.states).sum()
    }

    /// About the least memory that a descent holds.
    pub(crate) fn bytes(&self) -> f64 {
        let lists = self.schedule.list_bytes as f64;
        lists + self.layer_bytes().sum::<f64>().min(2.0 * self.gap() + 2.0 * self.widest())
    }

    fn layer_bytes(&self) -> impl Iterator<Item = f64> {
        self.schedule.stages.iter().map(Weights::bytes)
    }

    fn widest(&self) -> f64 {
        self.layer_bytes().fold(0.0, f64::max)
    }

    /// The bytes between two kept layers that leave the least to hold in all.
    fn gap(&self) -> f64 {
        (self.layer_bytes().sum::<f64>() * self.widest()).sqrt()
    }

    /// Weighs the layers from the last to the first. If they take more than `bytes`, only some
    /// are kept. That changes no walk.
    pub(crate) fn weigh(self, bytes: f64, watcher: &dyn Watcher) -> Result<Descent, Error> {
        let stages = &self.schedule.stages;
        let room = PLENTY.min(bytes - self.schedule.list_bytes as f64);
        let gap = if self.layer_bytes().sum::<f64>() <= room { 0.0 } else { self.gap() };
        let mut kept = vec![(stages.len(), Weights::one(self.schedule.finished()))];
        let (mut passing, mut passed, mut shift) = (None, 0.0, 0);
        for (index, stage) in stages.iter().enumerate().rev() {
            let next = passing.as_ref().unwrap_or(&kept[kept.len() - 1].1);
            let layer = Weights::before(stage, next, watcher)?;
            shift += u64::from(layer.shift);
            passed += Weights::bytes(stage);
            passing = Some(layer);
            if passed >= gap || index == 0 {
                kept.extend(passing.take().map(|layer| (index, layer)));
                passed = 0.0;
            }
        }
        kept.reverse();
        let weight = BigUint::from(kept[0].1.untouched()) << shift;
        Ok(Descent { layers: self, kept, weight })
    }
}

fn means(bytes: usize, watcher: &dyn Watcher) -> Means<'_> {
    Means {
        bytes,
        held: 0,
        lanes: Lanes::default(),
        is_tiny: false,
        folds: None,
        width: Width::Exact,
        has_scratch: false,
        watcher,
    }
}

/// The weighed layers of a job's paths.
pub(crate) struct Descent {
    layers: Layers,
    /// Layers with their places, in order. The first and the last are among them.
    kept: Vec<(usize, Weights)>,
    weight: BigUint,
}

impl Descent {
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
        let Layers { graph, schedule } = &self.layers;
        let weight = self.kept[0].1.untouched();
        let mut walks: Vec<(Option<Walk>, D)> =
            dice.map(|dice| (Some(Walk::new(graph, weight)), dice)).collect();
        for ((from, first), (to, last)) in self.kept.iter().zip(&self.kept[1..]) {
            let mut between: Vec<Weights> = Vec::new();
            for stage in schedule.stages[from + 1..*to].iter().rev() {
                between.push(Weights::before(stage, between.last().unwrap_or(last), watcher)?);
            }
            let mut shift = first.shift;
            for place in *from..*to {
                watcher.carry_on()?;
                let made = between.pop();
                let (step, next) = (&schedule.stages[place].step, made.as_ref().unwrap_or(last));
                walks.par_iter_mut().with_min_len(64).for_each(|(walk, dice)| {
                    walk.take_if(|walk| !walk.advance(graph, step, shift, next, dice));
                });
                shift = next.shift;
            }
        }
        Ok(walks.into_iter().map(|(walk, _)| walk.map(|walk| walk.path(graph))).collect())
    }
}
