//! The size of a board, or a range of sizes.

use super::token::{narrow, plain};
use crate::board::Board;
use crate::run::error::{Error, invalid};

/// One size of board, or every size from one to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    first: [u16; 2],
    /// The last size of a range. Either one side grows, or both grow alike.
    last: Option<[u16; 2]>,
}

impl Sizes {
    /// Whether they were written as a range, even one of a single size.
    pub fn is_range(self) -> bool {
        self.last.is_some()
    }

    /// The knight's flat board of each size, from the smallest.
    pub fn boards(self) -> impl Iterator<Item = Board> {
        let last = self.last.unwrap_or(self.first);
        let next = move |&size: &[u16; 2]| {
            (size != last).then(|| [0, 1].map(|side| (size[side] + 1).min(last[side])))
        };
        let sizes = std::iter::successors(Some(self.first), next);
        sizes.filter_map(|[rows, cols]| Board::new(rows, cols).ok())
    }
}

/// Reads a size like `6x6` or `6`, or a range like `5x6..100`, `3..8x10`, `5..8` or `5x6..5x9`.
pub fn read_sizes(text: &str) -> Result<Sizes, Error> {
    let size = |text: &str| read_board(text).map(|board| [board.rows(), board.cols()]);
    let Some((from, to)) = text.split_once("..") else {
        return Ok(Sizes { first: size(text)?, last: None });
    };
    let to = to.strip_prefix('=').unwrap_or(to);
    let (mut first, mut last) = (size(from)?, size(to)?);
    let is_one_number = |text: &str| text.trim().chars().all(char::is_numeric);
    match (is_one_number(from), is_one_number(to)) {
        (false, true) => last[0] = first[0],
        (true, false) => first[1] = last[1],
        _ => {}
    }
    match [0, 1].map(|side| last[side].checked_sub(first[side])) {
        [Some(rows), Some(cols)] if rows == cols || rows.min(cols) == 0 => {
            Ok(Sizes { first, last: Some(last) })
        }
        _ => Err(invalid!("in a range one side grows, as in 5x6..100, or both do, as in 5..8")),
    }
}

/// Reads `ROWSxCOLS`, or one number for a square board.
pub(super) fn read_board(text: &str) -> Result<Board, Error> {
    let text = plain(text);
    let (rows, cols) = text.split_once(['x', 'X', '×', '✕', '*']).unwrap_or((&text, &text));
    let side = |side: &str| side.trim().parse::<u64>().ok().map(narrow);
    let (rows, cols) = (side(rows).zip(side(cols)))
        .ok_or_else(|| invalid!("write a board as ROWSxCOLS, like 6x6"))?;
    Board::new(rows, cols)
        .map_err(|_| invalid!("a board's sides must be from 1 to {}", Board::MAX_SIDE))
}
