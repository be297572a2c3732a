//! The size of a board, or a range of sizes.

use super::Problem;
use super::token::{narrow, plain, tokens};
use crate::board::Board;
use crate::run::error::Error;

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
        _ => Err(Problem::new("in a range one side grows, as in 5x6..100, or both do, as in 5..8")
            .in_text(text)),
    }
}

/// Reads `ROWSxCOLS`, or one number for a square board.
pub(super) fn read_board(text: &str) -> Result<Board, Error> {
    let error = |message: String| Problem::new(message).in_text(text);
    let text: String = text.chars().map(plain).collect();
    let (rows, cols) = text.split_once(['x', 'X', '×', '✕', '*']).unwrap_or((&text, &text));
    let side = |side: &str| match tokens(side).ok()?[..] {
        [number] => number.number().map(narrow),
        _ => None,
    };
    let (rows, cols) = (side(rows).zip(side(cols)))
        .ok_or_else(|| error("write a board as ROWSxCOLS, like 6x6".to_owned()))?;
    Board::new(rows, cols)
        .map_err(|_| error(format!("a board's sides must be from 1 to {}", Board::MAX_SIDE)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_grows_one_side_or_both_and_includes_its_ends() {
        let read = |text: &str| {
            read_sizes(text)
                .map(|sizes| Vec::from_iter(sizes.boards().map(|b| b.to_string())).join(" "))
        };
        for (text, boards) in [
            ("5x6", "5x6"),
            ("5x6..8", "5x6 5x7 5x8"),
            ("5x6..5x7", "5x6 5x7"),
            ("3..4x9", "3x9 4x9"),
            ("5..6", "5x5 6x6"),
        ] {
            assert_eq!(read(text).unwrap(), boards);
        }
        for text in ["8..5", "5..", "..5", "5x6..3", "3x3..4x9", "5..2001", "1..2..3"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
