//! The keywords that say which board, which tours and which rule.

use std::ffi::CString;

use destrier::notation::{self, Note, Pairs};
use destrier::{Board, Kind, Piece, Question, Rule, Square, TieBreak, Wrap};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::error::{Fault, advice, ensure, exception};
use crate::keywords::{Keywords, blame};

/// The boards that a call names: one, or those of a range.
pub(crate) struct Boards {
    all: Vec<Board>,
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
        match notation::read_sizes(text) {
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

    pub(crate) fn kind(&self) -> PyResult<Kind> {
        let all = [("all", Kind::All), ("open", Kind::Open), ("closed", Kind::Closed)];
        Ok(self.choice("kind", &all)?.unwrap_or_default())
    }

    pub(crate) fn piece(&self) -> PyResult<Option<Piece>> {
        self.read("piece", str::parse)
    }

    pub(crate) fn wrap(&self) -> PyResult<Option<Wrap>> {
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
        let hole = self.read("hole_char", |text| text.parse().or(Err("give one character")))?;
        let Some(map) = self.read("map", |text| notation::read_map(text, hole))? else {
            return Ok(None);
        };
        self.warn("map", map.notes())?;
        Ok(Some(Boards { start: map.start(), ..Boards::one(map.board().clone()) }))
    }

    /// Warns the caller of what was assumed in reading a keyword.
    fn warn(&self, name: &str, notes: &[Note]) -> PyResult<()> {
        notes.iter().try_for_each(|note| {
            let advice = note.setting().map(advice).unwrap_or_default();
            let message = CString::new(format!("{name}: {note}{advice}"))?;
            PyErr::warn(self.py(), &self.py().get_type::<PyUserWarning>(), &message, 2)
        })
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

    fn boards(&self) -> PyResult<Boards> {
        let usual = || self.completed(Boards::one(Board::new(6, 6).map_err(exception)?));
        self.given_boards()?.map_or_else(usual, Ok)
    }

    /// The question of a call that takes one board.
    pub(crate) fn question(&self) -> PyResult<Question> {
        let boards = self.boards()?;
        self.question_on(boards.only()?, boards.start)
    }

    /// A question for each board, and whether they were given as a range.
    pub(crate) fn questions(&self) -> PyResult<(Vec<Question>, bool)> {
        let boards = self.boards()?;
        let questions = boards.all.iter().map(|board| self.question_on(board, boards.start));
        Ok((questions.collect::<PyResult<_>>()?, boards.is_range))
    }

    /// The question that the filters ask. The `marked` start holds unless they give another.
    pub(crate) fn question_on(&self, board: &Board, marked: Option<Square>) -> PyResult<Question> {
        self.keep_apart("start", &["played"])?;
        let pairs = self.pairs()?.unwrap_or_default();
        let played = self.read("played", |text| pairs.read_path(text, board))?;
        let end = self.read("end", |text| pairs.read_square(text, board))?;
        let starts = self.read("start", |text| pairs.read_set(text, board))?;
        let starts = starts.or(marked.filter(|_| played.is_none()).map(|start| vec![start]));

        let question = Question::new(board.clone()).with_kind(self.kind()?);
        let question = narrowed(question, "played", played, Question::with_played)?;
        let question = narrowed(question, "end", end, Question::with_end)?;
        narrowed(question, "start", starts, Question::with_starts)
    }

    /// Warnsdorff's rule, unless its order does not suit the board's piece.
    pub(crate) fn rule(&self, board: &Board) -> PyResult<Rule> {
        let tie_breaks = [
            ("order", TieBreak::Order),
            ("pohl", TieBreak::Pohl),
            ("centre", TieBreak::Centre),
            ("center", TieBreak::Centre),
            ("random", TieBreak::Random(self.get("seed")?.unwrap_or(0))),
        ];
        let rule = self.read("order", |text| {
            let digits = text.bytes().filter(|byte| !b", ".contains(byte));
            let digits = Vec::from_iter(digits.map(|byte| byte.wrapping_sub(b'0')));
            Rule::new().with_move_order(&digits).and_then(|rule| rule.check(board).map(|()| rule))
        })?;
        let tie_break = self.choice("tie_break", &tie_breaks)?.unwrap_or_default();
        Ok(rule.unwrap_or_default().with_tie_break(tie_break))
    }
}

/// `question` with the filter of the keyword `name`, if that was given.
fn narrowed<T>(
    question: Question,
    name: &str,
    filter: Option<T>,
    narrow: fn(Question, T) -> Result<Question, destrier::Error>,
) -> PyResult<Question> {
    filter.into_iter().try_fold(question, narrow).map_err(|error| blame(name, "", &error))
}

/// Why a question has no tour, once a search has found none.
pub(crate) fn why_none(question: &Question) -> String {
    /// Each look at a start takes time in line with the board. This many squares are looked at.
    const MOST_LOOKS: usize = 1 << 22;
    let board = question.board();
    let mut obstacles = question.starts().map(|start| question.obstacle(start));
    let is_quick = question.starts().count().saturating_mul(board.square_count()) <= MOST_LOOKS;
    let first = obstacles.next().flatten();
    let shared = first.filter(|_| is_quick && obstacles.all(|other| other == first));
    let reason = shared.map_or(destrier::Reason::Exhausted, destrier::Reason::Obstacle);
    reason.describe(board).to_string()
}
