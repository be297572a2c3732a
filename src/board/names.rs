//! Boards and their squares as text.

use std::fmt::{self, Display, Write};
use std::str::FromStr;

use itertools::Itertools;

use super::{Board, Piece, Square, Wrap};
use crate::run::error::{Error, invalid};

impl Board {
    /// The chess name of `square`: `a1` is the bottom left, and the column after `z` is `aa`.
    /// A square below the board has no such name, and displays as `ROW,COL` from 1.
    pub fn name(&self, square: Square) -> impl Display + use<> {
        Name { square, rows: self.rows() }
    }

    /// Squares for a sentence: the names of a few, or the first of many and `and 12 more`.
    pub fn some_names(&self, squares: &[Square]) -> String {
        let named = if squares.len() <= 8 { squares.len() } else { 4 };
        let names = squares[..named].iter().map(|&square| self.name(square)).join(" ");
        match squares.len() - named {
            0 => names,
            more => format!("{names} and {more} more"),
        }
    }

    /// The square with this chess name, such as `b3`, if the piece may stand on it.
    pub fn square(&self, name: &str) -> Option<Square> {
        let (letters, rank) = name.split_at(name.find(|c: char| !c.is_ascii_lowercase())?);
        let add =
            |col: u16, letter: u8| col.checked_mul(26)?.checked_add(u16::from(letter - b'a') + 1);
        let col = letters.bytes().try_fold(0, add)?.checked_sub(1)?;
        let square = Square::new(self.rows().checked_sub(rank.parse().ok()?)?, col);
        (self.contains(square) && !rank.starts_with(['0', '+'])).then_some(square)
    }

    /// The letters that name a column, counted from 0.
    pub fn column_name(col: u16) -> impl Display {
        ColumnName(col)
    }
}

impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows(), self.cols())?;
        self.holes().try_for_each(|hole| write!(f, " {}", self.name(hole)))?;
        if self.piece() != Piece::KNIGHT {
            write!(f, " piece={}", self.piece())?;
        }
        if self.wrap() != Wrap::None {
            write!(f, " wrap={}", self.wrap())?;
        }
        Ok(())
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut words = text.split_whitespace();
        let size = words.next().unwrap_or_default();
        let (rows, cols) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
        let refusal =
            || invalid!("write a board as ROWSxCOLS, like 6x6, and then any holes, like a1");
        let side = |side: &str| side.parse::<u16>().map_err(|_| refusal());
        let (mut board, mut holes) = (Self::new(side(rows)?, side(cols)?)?, Vec::new());
        for word in words {
            match word.split_once('=') {
                Some(("piece", piece)) => board = board.with_piece(piece.parse()?),
                Some(("wrap", wrap)) => board = board.with_wrap(wrap.parse()?),
                _ => holes.push(board.square(word).ok_or_else(refusal)?),
            }
        }
        board.with_holes(holes)
    }
}

/// A square's name on a board with this many rows.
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
    fn a_board_is_read_back_from_its_display() {
        for text in ["6x6", "5x6 a5 b2", "3x4 piece=0:3,2:2", "4x4 a1 piece=0:1 wrap=both"] {
            assert_eq!(text.parse::<Board>().unwrap().to_string(), text);
        }
        assert_eq!("8".parse::<Board>().unwrap(), Board::new(8, 8).unwrap());
        for text in ["", "x", "6x", "0x3", "6x6x6", "6x6 g1", "6x6 piece=", "6x6 wrap=x", "1 a1"] {
            assert!(text.parse::<Board>().is_err(), "{text}");
        }
    }
}
