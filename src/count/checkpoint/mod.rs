//! Checkpoint and shard files: a count's whole plan, then a record of each task as it ends.
//!
//! `docs/checkpoint-format.md` is the contract. Every later release must open these files.

mod checkpoint;
mod log;
mod merge;
mod plan;
mod read;
mod run;
mod shard;
mod write;

pub use checkpoint::Checkpoint;
pub use merge::merge;
pub use shard::Shard;

use std::collections::BTreeMap;
use std::fs::TryLockError;
use std::io;
use std::path::Path;

use self::plan::Plan;
use crate::count::By;
use crate::question::Kind;
use crate::run::error::Error;

const SIGNATURE: &str = "destrier checkpoint";
/// The latest format. The first has only `join`, for the flat knight in up to 64 places.
const VERSION: u32 = 2;
const KINDS: [(Kind, &str); 3] =
    [(Kind::All, "all"), (Kind::Open, "open"), (Kind::Closed, "closed")];
const ROWS: [(By, &str); 3] = [(By::Board, "board"), (By::Start, "start"), (By::Ends, "ends")];
/// The most bytes of a file.
const LIMIT: usize = 64 << 20;

/// What one file says.
#[derive(Debug)]
struct Journal {
    plan: Plan,
    /// For every task of the count, the number of the shard that does it.
    owners: Vec<u32>,
    shard: Shard,
    /// The numbers that each finished task found, by its index.
    done: BTreeMap<usize, Vec<u128>>,
}

impl Journal {
    /// A count with nothing done. Dealing its tasks singly evens out the shards. Runs of related
    /// ones would save `join` little, since nearly all its tasks share their later states.
    fn new(plan: Plan, shard: Shard) -> Self {
        let owners = (1..=shard.of()).cycle().take(plan.tasks()).collect();
        Self { plan, owners, shard, done: BTreeMap::new() }
    }

    /// The indices of this shard's tasks.
    fn own_tasks(&self) -> impl Iterator<Item = usize> {
        (0..self.owners.len()).filter(|&index| self.owners[index] == self.shard.number())
    }

    fn tasks_left(&self) -> Vec<usize> {
        self.own_tasks().filter(|index| !self.done.contains_key(index)).collect()
    }
}

fn refusal(path: &Path, problem: impl Into<String>) -> Error {
    Error::Invalid(format!("{} {}", path.display(), problem.into()))
}

fn io_error(path: &Path) -> impl Fn(io::Error) -> Error {
    |cause| Error::Io { path: path.to_owned(), cause }
}

/// Whether the lock was had. Some cluster file systems have none, and a count must still run there.
fn locked(path: &Path, attempt: Result<(), TryLockError>) -> Result<bool, Error> {
    match attempt {
        Err(TryLockError::WouldBlock) => Err(refusal(path, "is in use by another process")),
        attempt => Ok(attempt.is_ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_cannot_be_had_is_no_error_but_is_told_apart() {
        let (path, none) =
            (Path::new("file"), TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert_eq!(
            [Ok(()), Err(none)].map(|attempt| locked(path, attempt).unwrap()),
            [true, false]
        );
    }
}
