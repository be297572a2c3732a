//! The keywords that say which board.

use destrier::check::Judge;
use destrier::read::{self, List, Pairs};
use destrier::{Board, Piece, Square, Wrap};
use pyo3::prelude::*;

use crate::error::{Fault, ensure, exception};
use crate::keywords::{Keywords, blame};

/// The boards that a call names: one, or those of a range.
pub(crate) struct Boards {
    pub(crate) all: Vec<Board>,
    pub(crate) is_range: bool,
    /// The start that a map marks.
    pub(crate) start: Option<Square>,
}

impl Boards {
    fn one(board: Board) -> Self {
        Self { all: vec![board], is_range: false, start: None }
    }

    /// Reads a size, a range, or a board as an answer names it, with its holes, piece and wrap.
    fn read(text: &str) -> Result<Self, String> {
        match read::read_sizes(text) {
            Ok(sizes) => {
                Ok(Self { all: sizes.boards().collect(), is_range: sizes.is_range(), start: None })
            }
            Err(error) => text.parse().map(Self::one).map_err(|_| error.explain()),
        }
    }

    pub(crate) fn only(&self) -> PyResult<&Board> {
        ensure(!self.is_range, "board: only count and compare take a range of boards")?;
        Ok(&self.all[0])
    }
}

impl Keywords<'_> {
    pub(crate) fn pairs(&self) -> PyResult<Option<Pairs>> {
        let all = [("row-col", Pairs::RowCol), ("col-row", Pairs::ColRow), ("x-y", Pairs::XY)];
        self.choice("pairs", &all)
    }

    fn piece(&self) -> PyResult<Option<Piece>> {
        self.read("piece", str::parse)
    }

    fn wrap(&self) -> PyResult<Option<Wrap>> {
        self.read("wrap", str::parse)
    }

    /// The boards, if a keyword gives their size.
    pub(crate) fn given_boards(&self) -> PyResult<Option<Boards>> {
        self.keep_apart("map", &["board"])?;
        ensure(self.has("map") || !self.has("hole_char"), "hole_char= needs map=")?;
        let boards = self.drawn()?.or(self.read("board", Boards::read)?);
        boards.map(|boards| self.completed(boards)).transpose()
    }

    fn drawn(&self) -> PyResult<Option<Boards>> {
        let hole = self.get::<String>("hole_char")?;
        let Some(map) = self.read("map", |text| read::read_map(text, hole.as_deref()))? else {
            return Ok(None);
        };
        self.warn("map", map.notes())?;
        Ok(Some(Boards { start: map.start(), ..Boards::one(map.board().clone()) }))
    }

    /// The boards with the holes, the piece and the wrap that the keywords give.
    fn completed(&self, boards: Boards) -> PyResult<Boards> {
        let (piece, wrap, pairs) = (self.piece()?, self.wrap()?, self.pairs()?.unwrap_or_default());
        let complete = |board: Board| {
            let board = piece.into_iter().fold(board, Board::with_piece);
            let board = wrap.into_iter().fold(board, Board::with_wrap);
            let holes = self.read("holes", |text| pairs.read_set(text, &board))?;
            board.with_holes(holes.unwrap_or_default()).map_err(|error| blame("holes", "", &error))
        };
        Ok(Boards { all: boards.all.into_iter().map(complete).collect::<PyResult<_>>()?, ..boards })
    }

    /// Those that are given, or else 6x6.
    pub(crate) fn boards(&self) -> PyResult<Boards> {
        let usual = || self.completed(Boards::one(Board::new(6, 6).map_err(exception)?));
        self.given_boards()?.map_or_else(usual, Ok)
    }

    /// A judge who knows what the keywords say of the board, which may be less than its size.
    pub(crate) fn judge(&self, given: Option<&Boards>) -> PyResult<Judge> {
        let judge = self.pairs()?.into_iter().fold(Judge::new(), Judge::with_pairs);
        if let Some(boards) = given {
            return Ok(judge.with_board(boards.only()?.clone()));
        }
        let judge = self.list("holes", None)?.into_iter().fold(judge, Judge::with_holes);
        let judge = self.piece()?.into_iter().fold(judge, Judge::with_piece);
        Ok(self.wrap()?.into_iter().fold(judge, Judge::with_wrap))
    }

    /// The squares of a keyword, on a board that may not be known yet.
    pub(crate) fn list(&self, name: &str, board: Option<&Board>) -> PyResult<Option<List>> {
        let (pairs, cols) = (self.pairs()?.unwrap_or_default(), board.map(Board::cols));
        Ok(self.read(name, |text| List::read_set(text, cols))?.map(|list| list.with_pairs(pairs)))
    }
}
