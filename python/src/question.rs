//! The keywords that say which tours, and which rule.

use destrier::{Board, Error, Kind, Question, Rule, Square, TieBreak};
use pyo3::prelude::*;

use crate::error::ensure;
use crate::keywords::{Keywords, blame};

impl Keywords<'_> {
    pub(crate) fn kind(&self) -> PyResult<Option<Kind>> {
        self.choice("kind", &[("all", Kind::All), ("open", Kind::Open), ("closed", Kind::Closed)])
    }

    /// The question of a call that takes one board.
    pub(crate) fn question(&self) -> PyResult<Question> {
        if let Some(question) = self.clued()? {
            return Ok(question);
        }
        let boards = self.boards()?;
        self.filtered(Question::new(boards.only()?.clone()), boards.start)
    }

    /// A question for each board, and whether they were given as a range.
    pub(crate) fn questions(&self) -> PyResult<(Vec<Question>, bool)> {
        if let Some(question) = self.clued()? {
            return Ok((vec![question], false));
        }
        let boards = self.boards()?;
        let ask = |board: Board| self.filtered(Question::new(board), boards.start);
        Ok((boards.all.into_iter().map(ask).collect::<PyResult<_>>()?, boards.is_range))
    }

    /// The question of a grid of clues, which gives the board too.
    fn clued(&self) -> PyResult<Option<Question>> {
        let Some(text) = self.get::<String>("clues")? else { return Ok(None) };
        let boards = self.given_boards()?;
        let is_range = boards.as_ref().is_some_and(|boards| boards.is_range);
        ensure(!is_range, "clues: they are for one board, and board= gives a range")?;
        let grid = self.judge(boards.as_ref())?.read_clues(&text);
        let grid = grid.map_err(|error| blame("clues", &text, &error))?;
        self.warn("clues", &grid.1)?;
        self.filtered(grid.0, boards.and_then(|boards| boards.start)).map(Some)
    }

    /// `question` with the filters. The `marked` start holds unless they give another.
    pub(crate) fn filtered(
        &self,
        question: Question,
        marked: Option<Square>,
    ) -> PyResult<Question> {
        self.keep_apart("start", &["played"])?;
        let (board, pairs) = (question.board(), self.pairs()?.unwrap_or_default());
        let played = self.read("played", |text| pairs.read_path(text, board))?;
        let end = self.read("end", |text| pairs.read_square(text, board))?;
        let starts = self.read("start", |text| pairs.read_set(text, board))?;
        let starts = starts.or(marked.filter(|_| played.is_none()).map(|start| vec![start]));

        let question = self.kind()?.into_iter().fold(question, Question::with_kind);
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
            ("random", TieBreak::Random),
        ];
        let rule = self.read("order", |text| {
            let digits = text.bytes().filter(|byte| !b", ".contains(byte));
            let digits = Vec::from_iter(digits.map(|byte| byte.wrapping_sub(b'0')));
            Rule::new().with_move_order(&digits).and_then(|rule| rule.check(board).map(|()| rule))
        })?;
        let tie_break = self.choice("tie_break", &tie_breaks)?.unwrap_or_default();
        Ok(rule
            .unwrap_or_default()
            .with_tie_break(tie_break)
            .with_seed(self.get("seed")?.unwrap_or(0)))
    }
}

/// `question` with the filter of the keyword `name`, if that was given.
fn narrowed<T>(
    question: Question,
    name: &str,
    filter: Option<T>,
    narrow: fn(Question, T) -> Result<Question, Error>,
) -> PyResult<Question> {
    filter.into_iter().try_fold(question, narrow).map_err(|error| blame(name, "", &error))
}
