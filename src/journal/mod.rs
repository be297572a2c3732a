//! Checkpoint and shard files: a count's whole plan, then a record of each task as it ends.
//!
//! `docs/checkpoint-format.md` is the contract. Every later release must open these files.

mod checkpoint;
mod merge;
mod read;
mod shard;
mod write;

pub use checkpoint::Checkpoint;
pub use merge::{merge, merge_exact};
pub use shard::Shard;

use std::collections::BTreeMap;
use std::fs::TryLockError;
use std::io;
use std::path::Path;

use crate::error::Error;
use crate::question::{Kind, Question};
use crate::search::join::{self, Task};
use crate::search::plan::Plan;
use crate::search::tally::{Found, Tally};

const SIGNATURE: &str = "destrier checkpoint";
/// The latest format. The first has only the flat knight, in a rectangle of up to 64 places.
const VERSION: u32 = 2;
const KINDS: [(Kind, &str); 3] =
    [(Kind::All, "all"), (Kind::Open, "open"), (Kind::Closed, "closed")];

/// What one file says.
#[derive(Debug)]
struct Journal {
    plan: Plan,
    /// Every task of the count, each with the number of the shard that does it.
    tasks: Vec<(Task, u32)>,
    shard: Shard,
    /// The paths of each finished task, by its index.
    done: BTreeMap<usize, u128>,
}

impl Journal {
    /// A new count. Its plan depends on nothing but the arguments.
    fn new(question: &Question, by_ends: bool, shard: Shard) -> Result<Self, Error> {
        let mut plan = Plan::new(question, by_ends)?;
        let tasks = join::split(&mut plan, 4096.max(4 * shard.of() as usize));
        // Dealing tasks singly evens out the shards. Runs of related ones would save little, since
        // nearly all tasks share their later states.
        let shards = (1..=shard.of()).cycle();
        Ok(Self {
            plan,
            tasks: tasks.into_iter().zip(shards).collect(),
            shard,
            done: BTreeMap::new(),
        })
    }

    /// This shard's tasks, with their indices.
    fn own_tasks(&self) -> impl Iterator<Item = (usize, &Task)> {
        let own = self.tasks.iter().enumerate().filter(|(_, task)| task.1 == self.shard.number());
        own.map(|(index, (task, _))| (index, task))
    }

    fn tally_into(&self, tally: &Tally) {
        for (&index, &paths) in &self.done {
            tally.add(self.tasks[index].0.pair, Found { paths, nodes: 0 });
        }
    }
}

fn refusal(path: &Path, problem: impl Into<String>) -> Error {
    Error::Checkpoint { path: path.to_owned(), problem: problem.into() }
}

fn io_error(path: &Path) -> impl Fn(io::Error) -> Error {
    |cause| Error::Io { path: path.to_owned(), cause }
}

/// Some cluster file systems have no locks, and a count must still run there.
fn locked(path: &Path, attempt: Result<(), TryLockError>) -> Result<(), Error> {
    match attempt {
        Err(TryLockError::WouldBlock) => Err(refusal(path, "is in use by another process")),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
