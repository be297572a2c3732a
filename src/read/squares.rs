//! Squares in a line of text, as a setting gives them. Pairs count from 1.

use super::list::{Place, unsigned};
use super::token::{Gap, Item, Sign, Token, tokens};
use super::{Lines, List, Pairs, Problem};
use crate::board::{Board, Square};
use crate::run::error::Error;

/// Reads squares in order, as names or as `ROW,COL`. [`Pairs::read_path`] takes other pairs.
pub fn read_path(text: &str, board: &Board) -> Result<Vec<Square>, Error> {
    Pairs::RowCol.read_path(text, board)
}

impl Pairs {
    /// As [`read_path`], with pairs in this order.
    pub fn read_path(self, text: &str, board: &Board) -> Result<Vec<Square>, Error> {
        let path = tokens(text).and_then(|tokens| self.read_on(board, text, &tokens));
        Ok(on(board, &path.map_err(|problem| problem.in_text(text))?.into_path()))
    }

    /// Reads squares whose order means nothing. `a1-a3` might be taken for a range, and is refused.
    pub fn read_set(self, text: &str, board: &Board) -> Result<Vec<Square>, Error> {
        let set = without_ranges(text).and_then(|tokens| self.read_on(board, text, &tokens));
        Ok(on(board, &set.map_err(|problem| problem.in_text(text))?))
    }

    /// Reads exactly one square.
    pub fn read_square(self, text: &str, board: &Board) -> Result<Square, Error> {
        self.read_square_on_line(text, 1, board)
    }

    /// Reads the one square on the line of a stream that has this `number`.
    pub fn read_square_on_line(
        self,
        text: &str,
        number: u64,
        board: &Board,
    ) -> Result<Square, Error> {
        let place = |problem| Lines::from(text, number).place(problem);
        let list = tokens(text).and_then(|tokens| self.read_on(board, text, &tokens));
        match on(board, &list.map_err(place)?)[..] {
            [square] => Ok(square),
            _ => Err(place(Problem::new("give exactly one square").at(0))),
        }
    }

    fn read_on(self, board: &Board, text: &str, tokens: &[Token]) -> Result<List, Problem> {
        let (size @ [rows, cols], list) =
            ([board.rows(), board.cols()], List::default().with_pairs(self));
        let vet = |token: Token, place: Place| {
            refuse_zero(token, place)?;
            let off = || token.problem(format!("{} is off the {rows}x{cols} board", place.text()));
            list.square(place, size).map(drop).ok_or_else(off)
        };
        Ok(List::read(text, &unsigned(tokens), Some(cols), &vet)?.with_pairs(self))
    }
}

impl List {
    /// Reads a set of squares that need not be on the board, whose width is `cols` if it is known.
    pub fn read_set(text: &str, cols: Option<u16>) -> Result<Self, Error> {
        without_ranges(text)
            .and_then(|tokens| Self::read(text, &unsigned(&tokens), cols, &refuse_zero))
            .map_err(|problem| problem.in_text(text))
    }

    /// Reads a path in the same way.
    pub fn read_path(text: &str, cols: Option<u16>) -> Result<Self, Error> {
        let list = tokens(text).and_then(|t| Self::read(text, &unsigned(&t), cols, &refuse_zero));
        list.map(Self::into_path).map_err(|problem| problem.in_text(text))
    }
}

fn on(board: &Board, list: &List) -> Vec<Square> {
    list.places([board.rows(), board.cols()]).flatten().collect()
}

fn refuse_zero(token: Token, place: Place) -> Result<(), Problem> {
    match place {
        Place::Pair(0, _) | Place::Pair(_, 0) => {
            Err(token.problem("rows and columns count from 1 here: the first square is 1,1"))
        }
        _ => Ok(()),
    }
}

fn without_ranges(text: &str) -> Result<Vec<Token>, Problem> {
    let is_range = |token: &&Token| {
        matches!(token.item, Item::Sign(Sign::Dots | Sign::Dashes))
            || token.gap.has(Gap::RANGE) && !token.gap.has(Gap::ARROW)
    };
    let tokens = tokens(text)?;
    match tokens.iter().skip(1).find(is_range) {
        Some(token) => {
            Err(token.problem("this looks like a range: name each square, as in a1,a2,a3"))
        }
        None => Ok(tokens),
    }
}
