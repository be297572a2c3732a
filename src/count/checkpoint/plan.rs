//! What the tasks of a count are, and how their numbers make its answer.

use std::collections::BTreeMap;

use super::Shard;
use crate::count::{By, Counts, Rows};
use crate::engine::join::{self, Task};
use crate::engine::plan::Plan as Pairs;
use crate::engine::sweep::Moduli;
use crate::engine::tally::{Found, Tally};
use crate::question::Question;
use crate::run::error::Error;

#[derive(Debug)]
pub(super) enum Plan {
    /// Each task finds some of the paths of one pair of ends.
    Join(Box<Pairs>, Vec<Task>),
    /// Each task finds all the rows, modulo its own number.
    Sweep(Box<Rows>, Moduli),
}

impl Plan {
    /// It depends on nothing but the arguments.
    pub(super) fn of_join(question: &Question, by: By, shard: Shard) -> Result<Self, Error> {
        let mut pairs = Box::new(Pairs::new(question, by == By::Ends)?);
        let tasks = join::split(&mut pairs, 4096.max(4 * shard.of() as usize));
        Ok(Self::Join(pairs, tasks))
    }

    pub(super) fn question(&self) -> &Question {
        match self {
            Self::Join(pairs, _) => pairs.question(),
            Self::Sweep(rows, _) => &rows.question,
        }
    }

    /// How finely it divides the count.
    pub(super) fn by(&self) -> By {
        match self {
            Self::Join(pairs, _) if pairs.is_pivoted() => By::Start,
            Self::Join(..) => By::Ends,
            Self::Sweep(rows, _) => rows.by,
        }
    }

    pub(super) fn tasks(&self) -> usize {
        match self {
            Self::Join(_, tasks) => tasks.len(),
            Self::Sweep(_, moduli) => moduli.list().len(),
        }
    }

    /// Whether a task could have found these numbers.
    pub(super) fn admits(&self, task: usize, numbers: &[u128]) -> bool {
        match self {
            Self::Join(..) => numbers.len() == 1,
            Self::Sweep(rows, moduli) => {
                let modulus = u128::from(moduli.list()[task].get());
                numbers.len() == rows.len() && numbers.iter().all(|&number| number < modulus)
            }
        }
    }

    /// The answer, from the numbers of every task.
    pub(super) fn counts(&self, done: &BTreeMap<usize, Vec<u128>>) -> Result<Counts, Error> {
        match self {
            Self::Join(pairs, tasks) => Ok(Counts::from_pairs(pairs, &tally(pairs, tasks, done))),
            Self::Sweep(rows, moduli) => {
                let narrow = |row: &Vec<u128>| row.iter().map(|&residue| residue as u64).collect();
                Ok(rows.counts(moduli.join(&Vec::from_iter(done.values().map(narrow)))?))
            }
        }
    }
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        let has_same_tasks = match (self, other) {
            (Self::Join(a, of_a), Self::Join(b, of_b)) => (a.pairs(), of_a) == (b.pairs(), of_b),
            (Self::Sweep(_, of_a), Self::Sweep(_, of_b)) => of_a == of_b,
            _ => false,
        };
        has_same_tasks && (self.question(), self.by()) == (other.question(), other.by())
    }
}

/// The paths that the finished tasks of `join` found.
pub(super) fn tally(pairs: &Pairs, tasks: &[Task], done: &BTreeMap<usize, Vec<u128>>) -> Tally {
    let tally = Tally::new(pairs);
    for (&index, paths) in done {
        tally.add(tasks[index].pair, Found { paths: paths[0], nodes: 0 });
    }
    tally
}
