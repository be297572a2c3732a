//! A grid of step numbers, some of which may be left out.

use super::Problem;
use super::list::too_wide;
use super::token::{Item, Sign, Token};
use crate::board::{Board, Square};

const NO_STEP: &str = "no step: a grid has numbers, # for a hole and . for a square not reached";

/// A rectangle of marks, in reading order.
#[derive(Debug)]
pub(crate) struct Grid {
    pub(crate) size: [u16; 2],
    pub(crate) marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    /// A step, or if 0 perhaps a square not reached.
    Number(u32),
    /// The piece, in place of the number of its first step or its last.
    Piece,
    Unreached,
    Hole,
    /// Nothing at all: a hole, or a square not reached.
    Blank,
    /// A dash or a cross: a hole, or a square not reached.
    Filler,
    /// The only cross of a grid: the start, or else a filler.
    Cross,
}

impl Mark {
    fn of(token: &Token) -> Option<Self> {
        Some(match token.item {
            Item::Number(number @ 0..) => Self::Number(number as u32),
            Item::Number(-1) | Item::Sign(Sign::Dots | Sign::Query) => Self::Unreached,
            Item::Sign(Sign::Hashes) => Self::Hole,
            Item::Sign(Sign::Dashes | Sign::Cross) => Self::Filler,
            Item::Sign(Sign::Piece) => Self::Piece,
            Item::Letter(letter) => match b'a' + letter {
                b'x' => Self::Filler,
                b'k' | b'n' | b's' => Self::Piece,
                _ => return None,
            },
            // The start, marked as in `S1`.
            Item::Name { col: 10 | 13 | 18, rank: rank @ 0..=1, .. } => Self::Number(rank.into()),
            _ => return None,
        })
    }

    pub(crate) fn number(&self) -> Option<u32> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }
}

impl Grid {
    /// Reads rows that have a token for every cell. There must be at least one.
    pub(super) fn from_rows(text: &str, rows: &[&[Token]]) -> Result<Self, Problem> {
        let marks = Self::marks(text, rows.iter().copied().flatten().map(Some))?;
        let width = rows[0].len();
        if let Some(row) = rows.iter().find(|row| row.len() != width) {
            return Err(row[0].problem(format!(
                "this row has {} squares and the first has {width}; \
                 write . for a square not reached and # for a hole",
                row.len()
            )));
        }
        let is_past = |mark: &Mark| mark.number().is_some_and(|step| step as usize > marks.len());
        if let Some(row) = marks.iter().position(is_past).filter(|_| width == 1) {
            return Err(rows[row][0].is(text, "no step of this grid: set its numbers apart"));
        }
        Ok(Self { size: Self::sides(rows[0][0], [rows.len(), width])?, marks })
    }

    pub(super) fn sides(first: Token, size: [usize; 2]) -> Result<[u16; 2], Problem> {
        match size.iter().all(|&side| side <= usize::from(Board::MAX_SIDE)) {
            true => Ok(size.map(|side| side as u16)),
            false => Err(first.problem(too_wide())),
        }
    }

    /// The mark in each cell, which is blank if it has no token.
    pub(super) fn marks<'a>(
        text: &str,
        cells: impl Iterator<Item = Option<&'a Token>> + Clone,
    ) -> Result<Vec<Mark>, Problem> {
        let mark = |cell: Option<&Token>| {
            cell.map_or(Ok(Mark::Blank), |token| {
                Mark::of(token).ok_or_else(|| token.is(text, NO_STEP))
            })
        };
        let mut marks = cells.clone().map(mark).collect::<Result<Vec<Mark>, Problem>>()?;
        let marked = |wanted: Mark| {
            let tokens = cells.clone().enumerate().filter_map(|(index, cell)| Some((index, cell?)));
            tokens.filter(|&(index, _)| marks[index] == wanted).take(2).collect::<Vec<_>>()
        };
        if let [_, (_, second)] = marked(Mark::Piece)[..] {
            return Err(second.is(text, NO_STEP));
        }
        // A lone cross in a grid that lacks a number stands for it, and is no hole.
        if let [(index, cross)] = marked(Mark::Filler)[..]
            && cross.item != Item::Sign(Sign::Dashes)
        {
            let numbers = || marks.iter().filter_map(Mark::number);
            let (first, last) = (numbers().min().unwrap_or(1), numbers().max().unwrap_or(0));
            if first == 2 && cross.len == 1 && !marks.contains(&Mark::Piece) {
                marks[index] = Mark::Piece;
            } else if (first.min(1)..=last).count() > numbers().count() {
                return Err(cross.is(text, NO_STEP));
            } else if first == 1 && cross.len == 1 && !marks.contains(&Mark::Piece) {
                marks[index] = Mark::Cross;
            }
        }
        Ok(marks)
    }

    /// The grid cut from top to bottom into `count` of one width, if it can be.
    pub(crate) fn strips(&self, count: usize) -> Option<impl Iterator<Item = Self>> {
        let (rows, cols) = (self.size[0], usize::from(self.size[1]));
        let strip = move |index: usize| {
            let cells = self.marks.chunks(cols / count).skip(index).step_by(count);
            Self { size: [rows, (cols / count) as u16], marks: cells.flatten().copied().collect() }
        };
        cols.is_multiple_of(count).then(|| (0..count).map(strip))
    }

    /// Each square with its mark.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (Square, Mark)> + Clone {
        let [rows, cols] = self.size;
        let squares =
            (0..rows).flat_map(move |row| (0..cols).map(move |col| Square::new(row, col)));
        squares.zip(self.marks.iter().copied())
    }
}
