//! What a checkpoint says: a count's whole plan, and the numbers of each finished task.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::shard::Shard;
use crate::count::counter::Counter;
use crate::count::counts::Counts;
use crate::count::folds::Folds;
use crate::count::rows::{By, Rows};
use crate::engine::links::Task;
use crate::engine::plan::Plan as Pairs;
use crate::engine::sweep::Moduli;
use crate::engine::tally::{Found, Tally};
use crate::question::Question;
use crate::run::error::Error;

/// The numbers that each finished task found, by its index.
pub(super) type Done = BTreeMap<usize, Vec<BigUint>>;

pub(super) struct Journal {
    pub(super) plan: Plan,
    /// For every task of the count, the number of the shard that does it.
    pub(super) owners: Vec<u32>,
    pub(super) shard: Shard,
    pub(super) done: Done,
}

impl Journal {
    /// A count with nothing done. Dealing its tasks singly evens out the shards.
    pub(super) fn new(plan: Plan, shard: Shard) -> Self {
        let owners = match &plan {
            Plan::Fold(folds) => folds.owners(shard.of()),
            _ => (1..=shard.of()).cycle().take(plan.tasks()).collect(),
        };
        Self { plan, owners, shard, done: BTreeMap::new() }
    }

    /// The indices of this shard's tasks.
    pub(super) fn own_tasks(&self) -> impl Iterator<Item = usize> {
        (0..self.owners.len()).filter(|&index| self.owners[index] == self.shard.number())
    }

    /// Whether a counter wants more than its tasks find.
    pub(super) fn lacks_rows(&self, counter: &Counter) -> bool {
        counter.is_distinct || !self.plan.by().serves(counter.by)
    }

    pub(super) fn tasks_left(&self) -> Vec<usize> {
        self.own_tasks().filter(|index| !self.done.contains_key(index)).collect()
    }
}

pub(super) enum Plan {
    /// Each task finds some of the paths of one pair of ends. Such a plan is only ever read.
    Join(Box<Pairs>, Vec<Task>),
    /// Each task finds all the rows, modulo its own number.
    Sweep(Box<Rows>, Moduli),
    /// Each task finds one part of one fold.
    Fold(Box<Folds>),
}

impl Plan {
    pub(super) fn question(&self) -> &Question {
        match self {
            Self::Join(pairs, _) => pairs.question(),
            Self::Sweep(rows, _) => &rows.question,
            Self::Fold(folds) => &folds.jobs.rows.question,
        }
    }

    /// How finely it divides the count.
    pub(super) fn by(&self) -> By {
        match self {
            Self::Join(pairs, _) if pairs.is_pivoted() => By::Start,
            Self::Join(..) => By::Ends,
            Self::Sweep(rows, _) => rows.by,
            Self::Fold(folds) => folds.jobs.rows.by,
        }
    }

    pub(super) fn tasks(&self) -> usize {
        match self {
            Self::Join(_, tasks) => tasks.len(),
            Self::Sweep(_, moduli) => moduli.list().len(),
            Self::Fold(folds) => folds.tasks.len(),
        }
    }

    /// Whether a task could have found these numbers.
    pub(super) fn admits(&self, task: usize, numbers: &[BigUint]) -> bool {
        match self {
            Self::Join(..) => matches!(numbers, [paths] if paths.to_u128().is_some()),
            Self::Fold(_) => numbers.len() == 1,
            Self::Sweep(rows, moduli) => {
                let modulus = BigUint::from(moduli.list()[task].get());
                numbers.len() == rows.len() && numbers.iter().all(|number| *number < modulus)
            }
        }
    }

    /// The answer, from the numbers of every task.
    pub(super) fn counts(&self, done: &Done) -> Result<Counts, Error> {
        match self {
            Self::Join(pairs, tasks) => Ok(Counts::from_pairs(pairs, &tally(pairs, tasks, done))),
            Self::Sweep(rows, moduli) => {
                let narrow = |row: &Vec<BigUint>| row.iter().filter_map(BigUint::to_u64).collect();
                Ok(rows.counts(moduli.join(&Vec::from_iter(done.values().map(narrow)))?))
            }
            Self::Fold(folds) => Ok(folds.counts(done.values().map(|numbers| &numbers[0]))),
        }
    }
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        let has_same_tasks = match (self, other) {
            (Self::Join(a, of_a), Self::Join(b, of_b)) => (a.pairs(), of_a) == (b.pairs(), of_b),
            (Self::Sweep(_, of_a), Self::Sweep(_, of_b)) => of_a == of_b,
            (Self::Fold(a), Self::Fold(b)) => a.tasks == b.tasks && a.cuts().eq(b.cuts()),
            _ => false,
        };
        has_same_tasks && (self.question(), self.by()) == (other.question(), other.by())
    }
}

/// The paths that the finished tasks of `join` found.
fn tally(pairs: &Pairs, tasks: &[Task], done: &Done) -> Tally {
    let tally = Tally::new(pairs);
    for (&index, paths) in done {
        tally.add(tasks[index].pair, Found { paths: paths[0].to_u128().unwrap_or(0), nodes: 0 });
    }
    tally
}
