//! What can go wrong between a question and its answer.

use std::io;
use std::path::PathBuf;

/// The most shards that a count can have.
pub(crate) const MAX_SHARDS: u32 = 4096;

/// Why a question was refused, or left unanswered. Squares are given by their chess names.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side of the board is zero or past [`Board::MAX_SIDE`](crate::Board::MAX_SIDE).
    #[error("a board's sides must be from 1 to {most}, not {rows}x{cols}")]
    #[non_exhaustive]
    BadSize {
        /// The rows asked for.
        rows: u16,
        /// The columns asked for.
        cols: u16,
        /// The longest side allowed.
        most: u16,
    },

    /// Text that should give a board does not.
    #[error("write a board as ROWSxCOLS, like 6x6, and then any holes, like a1")]
    BadBoard,

    /// A piece has no leaps, too many or an impossible one, or its name is unknown.
    #[error("{problem}")]
    #[non_exhaustive]
    BadPiece {
        /// What is wrong, in words.
        problem: String,
    },

    /// A word names no way to join a board's edges.
    #[error("a wrap is cols (or cylinder), rows, both (or torus) or none")]
    BadWrap,

    /// The board has too many squares for a backtracking search.
    #[error("{rows}x{cols} has {squares} squares to visit, and this search takes at most {most}")]
    #[non_exhaustive]
    TooLarge {
        /// The board's rows.
        rows: u16,
        /// The board's columns.
        cols: u16,
        /// Its squares, less its holes.
        squares: usize,
        /// The most that the search takes.
        most: usize,
    },

    /// The frontier of a sweep across the board would not fit in memory, or has too many squares.
    #[error("counting {rows}x{cols} needs {}", need(*log10_bytes, (*allowed as f64).log10()))]
    #[non_exhaustive]
    TooWide {
        /// The board's rows.
        rows: u16,
        /// The board's columns.
        cols: u16,
        /// The logarithm of about how many bytes it needs.
        log10_bytes: f64,
        /// The bytes that it may use.
        allowed: u64,
        /// About how many of them a scratch folder could take, if it has none.
        disk: Option<u64>,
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

    /// A step of a path is no move of the piece.
    #[error("{from} to {to} is no {piece} move")]
    #[non_exhaustive]
    IllegalMove {
        /// The name of the square left.
        from: String,
        /// The name of the square reached.
        to: String,
        /// What the piece is called.
        piece: &'static str,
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

    /// A move order does not suit the piece.
    #[error("{problem}")]
    #[non_exhaustive]
    OrderForPiece {
        /// What is wrong, in words.
        problem: String,
    },

    /// A count does not fit in 64 bits. The calls whose names end in `_exact` give it in full.
    #[error("the count does not fit in 64 bits")]
    Overflow,

    /// Clues contradict each other or the question.
    #[error("{problem}")]
    #[non_exhaustive]
    BadClues {
        /// What is wrong, in words.
        problem: String,
    },

    /// No exact method can answer the question in reasonable time and memory.
    #[error("{problem}")]
    #[non_exhaustive]
    OutOfReach {
        /// What cannot be done, and why, in words.
        problem: String,
    },

    /// A shard's number is not among its count's.
    #[error("a shard is I/N, with I from 1 to N, and N at most {MAX_SHARDS}")]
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

    /// The scratch folder could not be written, or gave back something else.
    #[error("the scratch folder failed at {}: {cause}", path.display())]
    #[non_exhaustive]
    Scratch {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },

    /// The spare residue, or a second count, shows that one of a count's passes went wrong.
    #[error(
        "the passes of the count disagree, so one of them went wrong, perhaps by a fault of the machine"
    )]
    Inconsistent,

    /// Shards given to [`merge`](crate::merge) are missing or unfinished.
    #[error("the count is not complete: {gaps}")]
    #[non_exhaustive]
    Incomplete {
        /// What is lacking, in words.
        gaps: String,
    },

    /// The system would not grant the memory that a search must have.
    #[error("there is no memory for the search: {cause}")]
    #[non_exhaustive]
    NoMemory {
        /// What the system said.
        cause: io::Error,
    },

    /// The [`Watcher`](crate::Watcher) stopped the search. This never means "no tour".
    #[error("the search was stopped before it had an answer")]
    Stopped,
}

impl Error {
    /// This refusal, saying how much of it a scratch folder could take.
    pub(crate) fn or_disk(mut self, bytes: Option<f64>) -> Self {
        if let Self::TooWide { disk, .. } = &mut self {
            *disk = bytes.map(|bytes| bytes as u64);
        }
        self
    }
}

/// What a sweep lacks, from the logarithms of the bytes that it needs and of those that it has.
fn need(needed: f64, allowed: f64) -> String {
    if needed <= allowed {
        return "a frontier of more than 31 squares, which no sweep can have".to_owned();
    }
    format!(
        "about {} of memory, and may use {}",
        size(needed, f64::ceil),
        size(allowed, f64::floor)
    )
}

/// A number of bytes in a fitting unit, from its logarithm.
fn size(log10_bytes: f64, round: fn(f64) -> f64) -> String {
    let power = (log10_bytes.max(0.0) / 1024_f64.log10()) as usize;
    let figure = 10_f64.powf(log10_bytes - power as f64 * 1024_f64.log10());
    match ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"].get(power) {
        Some(unit) if figure < 10.0 && power > 0 => {
            format!("{:.1} {unit}", round(10.0 * figure) / 10.0)
        }
        Some(unit) => format!("{} {unit}", round(figure + 1e-9)),
        None => format!("10^{log10_bytes:.0} bytes"),
    }
}
