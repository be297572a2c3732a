//! The running sums of a count, shared by its threads.

use num_bigint::BigUint;
use parking_lot::Mutex;

use super::plan::Plan;

/// What one task found, and the positions that it examined.
///
/// No step of an engine adds more than 2^48 paths, so they cannot wrap in fewer than 2^80 steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Found {
    pub(crate) paths: u128,
    pub(crate) nodes: u64,
}

/// The paths found so far for each pair of a [`Plan`].
pub(crate) struct Tally {
    /// The tours that one path of each pair stands for.
    weights: Vec<u64>,
    sums: Mutex<Sums>,
}

#[derive(Default)]
struct Sums {
    paths: Vec<BigUint>,
    /// For a watcher, and so held at the most that it can hear of.
    tours: u64,
    nodes: u64,
    tasks: usize,
}

impl Tally {
    pub(crate) fn new(plan: &Plan) -> Self {
        let sums = Sums { paths: vec![BigUint::ZERO; plan.pairs().len()], ..Sums::default() };
        let weights = plan.pairs().iter().map(|pair| plan.weight(pair)).collect();
        Self { weights, sums: Mutex::new(sums) }
    }

    /// Adds a finished task of the pair at this index, and says how many are in.
    pub(crate) fn add(&self, pair: usize, found: Found) -> usize {
        let (mut sums, paths) = (self.sums.lock(), u64::try_from(found.paths).unwrap_or(u64::MAX));
        sums.paths[pair] += found.paths;
        sums.tours = sums.tours.saturating_add(paths.saturating_mul(self.weights[pair]));
        sums.nodes += found.nodes;
        sums.tasks += 1;
        sums.tasks
    }

    pub(crate) fn tours(&self) -> u64 {
        self.sums.lock().tours
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.sums.lock().nodes
    }

    pub(crate) fn paths(&self) -> Vec<BigUint> {
        self.sums.lock().paths.clone()
    }
}
