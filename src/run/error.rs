//! What can go wrong between a question and its answer.

use std::io;
use std::path::{Path, PathBuf};

/// Why a question was refused, or left unanswered. Squares are given by their chess names.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input cannot be right: a square off the board, an illegal move, a damaged checkpoint.
    #[error("{0}")]
    Invalid(String),

    /// The question is sound, but past what this search can answer in any memory.
    #[error("{0}")]
    OutOfReach(String),

    /// The search needs more memory than it may use.
    #[error("{task} needs more memory than it may use")]
    #[non_exhaustive]
    Memory {
        /// What was being done, such as `counting 9x9`.
        task: String,
        /// A [`Watcher::memory`](crate::Watcher::memory) under which it runs, if one is known.
        needed: Option<u64>,
        /// If a scratch folder would help: the memory under which it then runs, and its bytes there.
        with_scratch: Option<[u64; 2]>,
    },

    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// Two ways to one count disagree.
    #[error(
        "the passes of the count disagree, so one of them went wrong, perhaps by a fault of the machine"
    )]
    Inconsistent,

    /// The [`Watcher`](crate::Watcher) stopped the search. This never means "no tour".
    #[error("the search was stopped before it had an answer")]
    Stopped,
}

/// An [`Error::Invalid`], from a format string.
macro_rules! invalid {
    ($($words:tt)*) => { $crate::run::error::Error::Invalid(format!($($words)*)) };
}
pub(crate) use invalid;

impl Error {
    /// The refusal of a task that runs under `needed` bytes, if that much is known.
    pub(crate) fn memory(task: impl Into<String>, needed: Option<u64>) -> Self {
        Self::Memory { task: task.into(), needed, with_scratch: None }
    }

    /// Turns what the system says into an error about `path`.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }
}
