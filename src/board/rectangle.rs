//! The board: a rectangle, less its holes.

use std::fmt::{self, Display, Write};

use super::square_set::square_at;
use super::{Bitboard, Square, SquareSet};
use crate::Error;

/// A rectangle of squares, some of which may be holes that the knight jumps over but never
/// lands on. It displays as its size and then its holes: `5x6 a5 e4`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u16,
    cols: u16,
    squares: SquareSet,
    square_count: usize,
}

impl Board {
    /// The most rows or columns that a board can have.
    pub const MAX_SIDE: u16 = 2000;

    /// A board without holes.
    pub fn new(rows: u16, cols: u16) -> Result<Self, Error> {
        if [rows, cols].iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::BadSize { rows, cols });
        }
        let squares = SquareSet::full(rows, cols);
        Ok(Self { rows, cols, square_count: squares.len(), squares })
    }

    /// This board with more holes. At least one square must be left.
    pub fn with_holes(mut self, holes: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        for hole in holes {
            if !self.encloses(hole) {
                return Err(Error::OffBoard { name: self.name(hole).to_string() });
            }
            self.square_count -= usize::from(self.squares.remove(hole));
        }
        if self.square_count == 0 { Err(Error::NoSquares) } else { Ok(self) }
    }

    /// The number of rows.
    pub fn rows(&self) -> u16 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> u16 {
        self.cols
    }

    /// The number of squares that a tour visits: holes are not among them.
    pub fn square_count(&self) -> usize {
        self.square_count
    }

    /// Whether the knight may stand on `square`: it is inside the rectangle and no hole.
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self.squares.contains(square)
    }

    /// The squares that a tour visits, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + '_ {
        self.squares.iter()
    }

    /// The holes, in reading order.
    pub fn holes(&self) -> impl Iterator<Item = Square> + '_ {
        self.squares.complement().iter().collect::<Vec<Square>>().into_iter()
    }

    /// The squares that are a knight's move from `square`.
    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        self.squares.neighbours(square)
    }

    /// The chess name of `square`: `a1` is the bottom left, and the column after `z` is `aa`.
    /// A square below the board has no such name, and displays as `ROW,COL` from 1.
    pub fn name(&self, square: Square) -> impl Display + use<> {
        Name { square, rows: self.rows }
    }

    /// The square with this chess name, such as `b3`, if the knight may stand on it.
    pub fn square(&self, name: &str) -> Option<Square> {
        let (letters, rank) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
        let add =
            |col: u16, letter: u8| col.checked_mul(26)?.checked_add(u16::from(letter - b'a') + 1);
        let col = letters.bytes().try_fold(0, add)?.checked_sub(1)?;
        let square = Square::new(self.rows.checked_sub(rank.parse().ok()?)?, col);
        (self.contains(square) && !rank.starts_with(['0', '+'])).then_some(square)
    }

    /// The letters that name a column, counted from 0.
    pub fn column_name(col: u16) -> impl Display {
        ColumnName(col)
    }

    /// Refuses a board that is too large to search exhaustively: one of more than 64 squares,
    /// holes included.
    pub fn require_exhaustive(&self) -> Result<(), Error> {
        let too_large = Error::TooLarge { rows: self.rows, cols: self.cols };
        if self.area() <= Bitboard::CAPACITY { Ok(()) } else { Err(too_large) }
    }

    /// Whether `square` is inside the rectangle, hole or not.
    pub(crate) fn encloses(&self, square: Square) -> bool {
        square.row() < self.rows && square.col() < self.cols
    }

    /// Whether the board is four wide, and `square` is on one of the two outer lines. No move
    /// joins two such squares.
    pub(crate) fn is_on_outer_line(&self, square: Square) -> bool {
        let line = if self.rows == 4 { square.row() } else { square.col() };
        (self.rows == 4 || self.cols == 4) && matches!(line, 0 | 3)
    }

    /// Passes a square on which the knight may stand, and says what is wrong with any other.
    pub(crate) fn require(&self, square: Square) -> Result<Square, Error> {
        match (self.contains(square), self.encloses(square)) {
            (true, _) => Ok(square),
            (false, true) => Err(Error::Hole { name: self.name(square).to_string() }),
            (false, false) => Err(Error::OffBoard { name: self.name(square).to_string() }),
        }
    }

    /// The size of the rectangle, holes included.
    pub(crate) fn area(&self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    pub(crate) fn has_holes(&self) -> bool {
        self.square_count < self.area()
    }

    /// The squares that a tour visits, as a set to strike them from.
    pub(crate) fn square_set(&self) -> SquareSet {
        self.squares.clone()
    }

    /// The square at this place in the rectangle's reading order.
    pub(crate) fn square_at(&self, index: usize) -> Square {
        square_at(index, self.cols)
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)?;
        self.holes().try_for_each(|hole| write!(f, " {}", self.name(hole)))
    }
}

struct Name {
    square: Square,
    rows: u16,
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row, col) = (self.square.row(), self.square.col());
        if row < self.rows {
            write!(f, "{}{}", ColumnName(col), self.rows - row)
        } else {
            write!(f, "{},{}", u32::from(row) + 1, u32::from(col) + 1)
        }
    }
}

struct ColumnName(u16);

impl Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(f)?;
        }
        f.write_char(char::from(b'a' + (self.0 % 26) as u8))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_count_ranks_from_the_bottom_and_columns_past_z() {
        let board = Board::new(6, 800).unwrap();
        let name = |row: u16, col: u16| board.name(Square::new(row, col)).to_string();
        assert_eq!([name(0, 0), name(5, 25), name(5, 26)], ["a6", "z1", "aa1"]);
        assert_eq!([name(0, 701), name(0, 702), name(6, 0)], ["zz6", "aaa6", "7,1"]);
    }

    #[test]
    fn a_name_leads_back_to_its_square_and_nothing_else_does() {
        let board = Board::new(3, 800).unwrap().with_holes([Square::new(0, 0)]).unwrap();
        assert!(board.squares().all(|s| board.square(&board.name(s).to_string()) == Some(s)));
        for name in ["", "a", "3", "a3", "a0", "a4", "b+1", "b01", "zzzzz1", "B1", "b1 "] {
            assert_eq!(board.square(name), None, "{name}");
        }
    }

    #[test]
    fn a_board_displays_its_holes_once_in_reading_order() {
        let holes = [Square::new(3, 1), Square::new(0, 0), Square::new(3, 1)];
        let board = Board::new(5, 6).unwrap().with_holes(holes).unwrap();
        assert_eq!((board.to_string().as_str(), board.square_count()), ("5x6 a5 b2", 28));
    }

    #[test]
    fn a_board_needs_a_square_and_sides_within_the_limit() {
        assert!(matches!(Board::new(0, 3), Err(Error::BadSize { .. })));
        assert!(matches!(Board::new(3, 2001), Err(Error::BadSize { .. })));
        let nothing = Board::new(1, 1).unwrap().with_holes([Square::new(0, 0)]);
        assert!(matches!(nothing, Err(Error::NoSquares)));
    }
}
