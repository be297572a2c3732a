//! A rectangle of cells as they were written, before a tour, a puzzle or a map gives them meaning.

use std::fmt::{self, Display};

use super::problem::Problem;
use super::token::{NULLS, narrow, plain};
use crate::board::Square;

/// What one cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Cell {
    Number(i32),
    /// One character in lower case, however often it was repeated.
    Symbol(char),
    /// A word like `null` or `NaN`.
    Null,
    Empty,
}

impl Cell {
    pub(crate) const HOLE: Self = Self::Symbol('#');

    pub(super) fn parse(text: &str) -> Option<Self> {
        if let [symbol @ (b'.' | b'#')] = *text.as_bytes() {
            return Some(Self::Symbol(symbol.into()));
        } else if let Ok(number) = text.parse() {
            return Some(Self::Number(number));
        }
        let Some(first) = text.trim().chars().next() else { return Some(Self::Empty) };
        // A step may be marked, as in `*1`, `-1-` or `S1`, or end in a point.
        let step = text.trim_matches(|mark| matches!(mark, '*' | '-' | '^' | '@' | '♔'..='♟'));
        let step =
            step.strip_prefix(['S', 'K', 'N']).filter(|&s| s == "0" || s == "1").unwrap_or(step);
        let number = |text: &str| text.strip_suffix('.').unwrap_or(text).parse().ok();
        match number(text).or_else(|| number(step)) {
            Some(number) => Some(Self::Number(number)),
            None if NULLS.iter().any(|null| null.eq_ignore_ascii_case(text)) => Some(Self::Null),
            None => {
                text.chars().all(|s| s == first).then(|| Self::Symbol(first.to_ascii_lowercase()))
            }
        }
    }

    /// The mark that someone names for a hole.
    pub(crate) fn of_hole(mark: &str) -> Result<Self, Problem> {
        let refusal = || Problem::new("--hole-char takes one character, a number or null");
        Self::parse(&plain(mark)).ok_or_else(refusal)
    }

    /// Its number, unless that is negative.
    pub(crate) fn step(self) -> Option<u32> {
        if let Self::Number(number) = self { number.try_into().ok() } else { None }
    }

    /// Whether it is a usual mark for the piece, or for its start.
    pub(crate) fn is_piece(self) -> bool {
        matches!(self, Self::Symbol('s' | 'k' | 'n' | '@' | '♔'..='♟'))
    }

    pub(super) fn is_letter(self) -> bool {
        matches!(self, Self::Symbol(symbol) if symbol.is_alphanumeric() || symbol == '\u{fffd}')
    }

    /// What to call all such cells.
    pub(crate) fn plural(self) -> String {
        if self == Self::Empty { "the empty cells".into() } else { format!("the `{self}` cells") }
    }
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Symbol(symbol) => symbol.fmt(f),
            Self::Null => f.write_str("null"),
            Self::Empty => f.write_str(" "),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// The rows and the columns.
    pub(crate) size: [usize; 2],
    /// In reading order, each with its first byte, or if it is empty with that of its row.
    pub(super) cells: Vec<(Cell, u32)>,
    /// Whether only delimiters show its empty cells. A spreadsheet leaves those around a grid too.
    pub(crate) is_loose: bool,
    /// Set if rows differ in length, and nothing shows which of their cells are missing. They
    /// are filled up with empty ones.
    pub(crate) short_row: Option<Problem>,
    /// What was assumed in finding it.
    pub(crate) notes: Vec<&'static str>,
}

impl Grid {
    /// Each square with its cell.
    pub(crate) fn squares(&self) -> impl Iterator<Item = (Square, Cell)> + Clone {
        let [rows, cols] = self.size.map(narrow);
        let squares =
            (0..rows).flat_map(move |row| (0..cols).map(move |col| Square::new(row, col)));
        squares.zip(self.cells())
    }

    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = Cell> + Clone {
        self.cells.iter().map(|&(cell, _)| cell)
    }

    /// Whether it is one row or one column, and so may be a grid without its line ends.
    pub(crate) fn is_flat(&self) -> bool {
        self.size.contains(&1) && self.cells.len() > 1
    }

    /// The same cells in rows of another length, if they fill them.
    pub(crate) fn reshaped(&self, size: [u16; 2]) -> Option<Self> {
        let size = size.map(usize::from);
        (size[0] * size[1] == self.cells.len()).then(|| Self { size, ..self.clone() })
    }

    /// The grid cut from top to bottom into `count` of one width, if it can be.
    pub(crate) fn strips(&self, count: usize) -> Option<impl Iterator<Item = Self>> {
        let [rows, cols] = self.size;
        let strip = move |index: usize| {
            let first = index * (cols / count);
            self.only([(0..rows).collect(), (first..first + cols / count).collect()])
        };
        cols.is_multiple_of(count).then(|| (0..count).map(strip))
    }

    /// The rows, and the columns, that are not empty.
    pub(crate) fn used_lines(&self) -> [Vec<usize>; 2] {
        let [rows, cols] = self.size;
        let is_used = |row: usize, col: usize| self.cells[row * cols + col].0 != Cell::Empty;
        [
            (0..rows).filter(|&row| (0..cols).any(|col| is_used(row, col))).collect(),
            (0..cols).filter(|&col| (0..rows).any(|row| is_used(row, col))).collect(),
        ]
    }

    /// The grid less the empty rows and columns around it.
    pub(super) fn cropped(&self) -> Self {
        self.only(self.used_lines().map(|used| (used[0]..=used[used.len() - 1]).collect()))
    }

    /// The grid less what a spreadsheet adds. That is what exceeds the `size`, if one is known,
    /// or else all empty rows and columns, but for those inside it if empty cells are the `hole`.
    pub(crate) fn tidied(self, size: Option<[u16; 2]>, hole: Option<Cell>) -> Self {
        if !self.is_loose {
            return self;
        }
        let tidy =
            if hole == Some(Cell::Empty) { self.cropped() } else { self.only(self.used_lines()) };
        let misfit = size.filter(|size| size.map(usize::from) != tidy.size);
        misfit.and_then(|size| self.cut_to(size)).unwrap_or(tidy)
    }

    /// The grid less enough empty rows and columns around it to have this size, if it is plain which.
    pub(crate) fn cut_to(&self, size: [u16; 2]) -> Option<Self> {
        let used = self.used_lines();
        let kept = |side: usize| {
            let (wanted, used) = (usize::from(size[side]), &used[side]);
            let surplus = self.size[side].checked_sub(wanted)?;
            let (before, after) = (used[0], self.size[side] - 1 - used[used.len() - 1]);
            let firsts = surplus.saturating_sub(after)..=surplus.min(before);
            // Many programs write a delimiter after each row's last cell.
            let is_trailing = side == 1 && surplus == 1 && after > 0;
            let first = *firsts.start();
            (firsts.count() == 1 || is_trailing).then(|| Vec::from_iter(first..first + wanted))
        };
        Some(self.only([kept(0)?, kept(1)?]))
    }

    fn only(&self, [rows, cols]: [Vec<usize>; 2]) -> Self {
        let row = |&row: &usize| cols.iter().map(move |col| self.cells[row * self.size[1] + col]);
        let (short_row, notes) = (self.short_row.clone(), self.notes.clone());
        let cells = rows.iter().flat_map(row).collect();
        Self { size: [rows.len(), cols.len()], cells, short_row, notes, ..*self }
    }
}
