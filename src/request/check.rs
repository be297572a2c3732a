//! `check`.

use super::answer::Body;
use super::{About, Answer, Outcome, Request, require};
use crate::board::Board;
use crate::check::Judge;
use crate::question::Question;
use crate::run::error::Error;

impl Request {
    /// Judges a text that should hold one tour.
    pub fn check(&self, text: &str) -> Result<Answer, Error> {
        let verdict = self.judge()?.check(text).about("tour")?;
        let outcome = if verdict.passes() { Outcome::Answered } else { Outcome::No };
        Ok(Answer::new(outcome, Body::Verdict(verdict)))
    }

    /// A judge who asks what the options do. Squares that their board cannot have are refused.
    pub fn judge(&self) -> Result<Judge, Error> {
        let boards = self.one_board()?;
        let asked =
            |board: &Board| self.opened(self.filtered(Question::new(board.clone()))?, boards.start);
        let question = match self.clues {
            Some(_) => Some(self.question()?),
            None => boards.first().map(asked).transpose()?,
        };
        let board = question.as_ref().map(Question::board);
        let has_links = self.used.is_some() || self.avoided.is_some();
        require(board.is_some() || !has_links, "--use and --avoid need --board, --map or --graph")?;
        let mut judge = self.kind.into_iter().fold(self.reader(board)?, Judge::with_kind);
        if let Some(puzzle) = question.clone().filter(|own| own.clues().is_some()) {
            judge = judge.with_puzzle(puzzle);
        }
        let marked = board.zip(boards.start).map(|(board, start)| board.name(start).to_string());
        if let Some(text) = self.start.as_ref().or(marked.as_ref()) {
            let starts = self.squares(text, board).about("--start")?;
            require(!starts.is_empty(), "--start: no square is given")?;
            judge = judge.with_starts(starts);
        }
        if let Some(text) = &self.end {
            let end = self.squares(text, board).about("--end")?;
            require(end.len() == 1, "--end: give exactly one square")?;
            judge = judge.with_end(end);
        }
        let judge = self.form.into_iter().fold(judge, Judge::with_form);
        Ok(self.first_step.into_iter().fold(judge, Judge::with_first_step))
    }

    /// Names the starts that were given as pairs, if only a checked text has shown their board.
    pub fn name_starts(&self, board: &Board) {
        let start = self
            .start
            .as_ref()
            .filter(|_| self.board.is_none() && self.map.is_none() && self.graph.is_none());
        if let Some(Ok(starts)) = start.map(|text| self.squares(text, None)) {
            self.name_pairs("--start", starts, board);
        }
    }
}
