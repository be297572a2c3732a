//! A quick yes for the lines that `list` writes, which come by the million.

use super::Judge;
use crate::board::{Board, Route, Square};

/// Judges lines one after another, and remembers their board and the room for their squares.
#[derive(Clone, Debug)]
pub struct Glance<'a> {
    judge: &'a Judge,
    board: Option<Board>,
    path: Vec<Square>,
}

impl Judge {
    /// A faster way to pass many lines that are plainly tours.
    pub fn glance(&self) -> Glance<'_> {
        Glance { judge: self, board: self.board.clone(), path: Vec::new() }
    }
}

impl Glance<'_> {
    /// Whether a line is closed, if it plainly passes: it is names like `b3` or `b12`, set apart by
    /// single spaces. For anything else, [`Judge::check`] must say.
    pub fn is_closed(&mut self, line: &str) -> Option<bool> {
        let size @ [rows, cols] = self.read(line).filter(|_| self.judge.form.is_none())?;
        let is_known = |board: &Board| [board.rows(), board.cols()] == size;
        if self.judge.board.is_none() && !self.board.as_ref().is_some_and(is_known) {
            let [hole_rows, hole_cols] = self.judge.holes.extent();
            self.board = self.judge.board([rows.max(hole_rows), cols.max(hole_cols)]).ok();
        }
        let board = self.board.as_ref().filter(|board| board.square_count() == self.path.len())?;
        for square in &mut self.path {
            *square = Square::new(board.rows().checked_sub(square.row())?, square.col());
        }
        Route::check(board, &self.path).ok()?;
        let is_closed = board.closes(self.path[0], self.path[self.path.len() - 1]);
        self.judge.unmet(board, &self.path).is_none().then_some(is_closed)
    }

    /// Reads the squares, each with its rank for a row, and gives the size that holds them.
    fn read(&mut self, line: &str) -> Option<[u16; 2]> {
        self.path.clear();
        let (mut size, mut rest) = ([0; 2], line.as_bytes());
        while let [letter @ b'a'..=b'z', digit @ b'1'..=b'9', ref after @ ..] = *rest {
            let (rank, col) = (digit - b'0', letter - b'a');
            let (rank, after) = match *after {
                [digit @ b'0'..=b'9', ref after @ ..] => (10 * rank + (digit - b'0'), after),
                _ => (rank, after),
            };
            rest = if after.is_empty() { after } else { after.strip_prefix(b" ")? };
            self.path.push(Square::new(rank.into(), col.into()));
            size = [size[0].max(rank), size[1].max(col + 1)];
        }
        (rest.is_empty() && !self.path.is_empty()).then_some(size.map(u16::from))
    }
}
