//! The running sums of a count, shared by its threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::plan::Plan;

/// What one task found, and the positions that it examined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Found {
    pub(crate) paths: u64,
    pub(crate) nodes: u64,
}

/// The paths found so far for each pair of a [`Plan`].
pub(crate) struct Tally {
    paths: Vec<AtomicU64>,
    /// The tours that one path of each pair stands for.
    weights: Vec<u64>,
    tours: AtomicU64,
    nodes: AtomicU64,
    tasks: AtomicUsize,
}

impl Tally {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self {
            paths: plan.pairs().iter().map(|_| AtomicU64::new(0)).collect(),
            weights: plan.pairs().iter().map(|pair| plan.weight(pair)).collect(),
            tours: AtomicU64::new(0),
            nodes: AtomicU64::new(0),
            tasks: AtomicUsize::new(0),
        }
    }

    /// Adds a finished task of the pair at this index, and says how many are in.
    pub(crate) fn add(&self, pair: usize, found: Found) -> usize {
        self.paths[pair].fetch_add(found.paths, Relaxed);
        self.tours.fetch_add(found.paths * self.weights[pair], Relaxed);
        self.nodes.fetch_add(found.nodes, Relaxed);
        self.tasks.fetch_add(1, Relaxed) + 1
    }

    pub(crate) fn tours(&self) -> u64 {
        self.tours.load(Relaxed)
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = u64> + '_ {
        self.paths.iter().map(|paths| paths.load(Relaxed))
    }
}
