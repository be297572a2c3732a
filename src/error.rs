//! What can go wrong between a question and its answer.

use std::io;
use std::path::PathBuf;

use crate::Shard;
use crate::board::{Bitboard, Board};

/// Why a question was refused, or left unanswered. Squares are given by their chess names.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side of the board is zero or past [`Board::MAX_SIDE`].
    #[error("a board's sides must be from 1 to {}, not {rows}x{cols}", Board::MAX_SIDE)]
    #[non_exhaustive]
    BadSize {
        /// The rows asked for.
        rows: u16,
        /// The columns asked for.
        cols: u16,
    },

    /// The board is too large to search exhaustively.
    #[error(
        "{rows}x{cols} has {} squares, and an exhaustive search takes at most {}, holes included",
        u32::from(*rows) * u32::from(*cols),
        Bitboard::CAPACITY
    )]
    #[non_exhaustive]
    TooLarge {
        /// The board's rows.
        rows: u16,
        /// The board's columns.
        cols: u16,
    },

    /// Every square is a hole.
    #[error("every square of the board is a hole")]
    NoSquares,

    /// A square lies outside the rectangle.
    #[error("{name} is off the board")]
    #[non_exhaustive]
    OffBoard {
        /// The square's name.
        name: String,
    },

    /// A square that must be visited is a hole.
    #[error("{name} is a hole")]
    #[non_exhaustive]
    Hole {
        /// The square's name.
        name: String,
    },

    /// A path visits a square twice.
    #[error("{name} is visited twice")]
    #[non_exhaustive]
    Repeated {
        /// The square's name.
        name: String,
    },

    /// A step of a path is no knight's move.
    #[error("{from} to {to} is no knight move")]
    #[non_exhaustive]
    IllegalMove {
        /// The name of the square left.
        from: String,
        /// The name of the square reached.
        to: String,
    },

    /// A path has no squares, or a question no starts.
    #[error("no square is given")]
    Empty,

    /// A question has both played moves and chosen starts.
    #[error("the played moves already fix the start")]
    StartAndPlayed,

    /// The end asked for is the only start.
    #[error("a tour visits {name} once, so it cannot both start and end there")]
    #[non_exhaustive]
    EndIsStart {
        /// The square's name.
        name: String,
    },

    /// A move order is not a permutation of the eight moves.
    #[error("a move order has each of the digits 1 to 8 once")]
    BadOrder,

    /// A shard's number is not among its count's.
    #[error("a shard is I/N, with I from 1 to N, and N at most {}", Shard::MAX_COUNT)]
    BadShard,

    /// A checkpoint is damaged, in use, or not the one needed. It was left as it was.
    #[error("{} {problem}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, in words.
        problem: String,
    },

    /// A checkpoint could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// Shards given to [`merge`](crate::merge) are missing or unfinished.
    #[error("the count is not complete: {gaps}")]
    #[non_exhaustive]
    Incomplete {
        /// What is lacking, in words.
        gaps: String,
    },

    /// The system would not grant even a small cache.
    #[error("there is no memory for the cache: {cause}")]
    #[non_exhaustive]
    NoMemory {
        /// What the system said.
        cause: io::Error,
    },

    /// The [`Watcher`](crate::Watcher) stopped the search. This never means "no tour".
    #[error("the search was stopped before it had an answer")]
    Stopped,
}
