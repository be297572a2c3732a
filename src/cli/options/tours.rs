//! The flags that say which tours.

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use destrier::check::Judge;
use destrier::read::List;
use destrier::{Board, Error, Kind, Question, Square};

use super::shared::{Input, Shared, clues_arg};

#[derive(Args)]
#[command(next_help_heading = "Which tours", arg = clues_arg())]
pub(in crate::cli) struct TourFlags {
    /// Only tours from these squares
    #[arg(short, long, value_name = "SQUARES", conflicts_with = "played")]
    pub(in crate::cli) start: Option<String>,
    /// Only tours that begin with these squares
    #[arg(long, value_name = "SQUARES")]
    played: Option<String>,
    #[command(flatten)]
    ending: EndingFlags,
}

impl TourFlags {
    pub(in crate::cli) fn question(&self, board: Board) -> Result<Question> {
        let question = self.ending.question(board, self.played.as_deref())?;
        self.ending.shared.with_opening(question, self.start.as_deref())
    }

    /// The question that the flags other than `--start` ask, for a command that reads that itself.
    pub(in crate::cli) fn question_from_anywhere(&self, board: Board) -> Result<Question> {
        match self.start {
            Some(_) => self.ending.question(board, self.played.as_deref()),
            None => self.question(board),
        }
    }

    /// The squares of `--start`, which need not all be on the board.
    pub(in crate::cli) fn read_starts(&self, text: &str, board: &Board) -> Result<List, Error> {
        let shared = &self.ending.shared;
        let starts = List::read_set(text, Some(board.cols()))?.with_pairs(shared.pairs());
        shared.name_pairs("--start", &starts, board);
        Ok(starts)
    }

    /// The start on one line of a stream.
    pub(in crate::cli) fn read_start(
        &self,
        line: &str,
        number: u64,
        board: &Board,
    ) -> Result<Square, Error> {
        let shared = &self.ending.shared;
        let start = shared.pairs().read_square_on_line(line, number, board)?;
        shared.name_pairs("the start", &List::read_path(line, Some(board.cols()))?, board);
        Ok(start)
    }
}

/// The flags that a tour must agree with to pass a check.
#[derive(Args)]
#[command(next_help_heading = "Which tours")]
pub(in crate::cli) struct FilterFlags {
    /// Only tours from these squares
    #[arg(short, long, value_name = "SQUARES")]
    start: Option<String>,
    #[command(flatten)]
    ending: EndingFlags,
}

impl FilterFlags {
    /// `judge`, asking what these flags do. Squares that `board` cannot have are refused.
    pub(in crate::cli) fn apply(&self, judge: Judge, board: Option<Board>) -> Result<Judge> {
        let (shared, cols) = (&self.ending.shared, board.as_ref().map(Board::cols));
        let marked = board.as_ref().zip(shared.marked_start()?).map(|(b, s)| b.name(s).to_string());
        if let Some(board) = board {
            shared.with_opening(self.ending.question(board, None)?, self.start.as_deref())?;
        }
        let read = |text: &str| List::read_set(text, cols).map(|l| l.with_pairs(shared.pairs()));
        let mut judge = self.ending.kind().into_iter().fold(judge, Judge::with_kind);
        if let Some(text) = self.start.as_ref().or(marked.as_ref()) {
            let starts = read(text).context("--start")?;
            ensure!(!starts.is_empty(), "--start: no square is given");
            judge = judge.with_starts(starts);
        }
        if let Some(text) = &self.ending.end {
            let end = read(text).context("--end")?;
            ensure!(end.len() == 1, "--end: give exactly one square");
            judge = judge.with_end(end);
        }
        Ok(judge)
    }

    /// Names the starts that were given as pairs, once a text has shown its board.
    pub(in crate::cli) fn name_starts(&self, board: &Board) {
        if let Some(Ok(starts)) = self.start.as_deref().map(|text| List::read_set(text, None)) {
            self.ending.shared.name_pairs("--start", &starts, board);
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Which tours")]
pub(in crate::cli) struct EndingFlags {
    /// Only tours whose last square is this
    #[arg(long, value_name = "SQUARE")]
    end: Option<String>,
    /// Only closed tours, which end a move from their start, or only open ones, which do not
    /// [default: all]
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<KindFlag>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindFlag {
    All,
    Open,
    Closed,
}

impl EndingFlags {
    fn kind(&self) -> Option<Kind> {
        self.kind.map(|kind| match kind {
            KindFlag::All => Kind::All,
            KindFlag::Open => Kind::Open,
            KindFlag::Closed => Kind::Closed,
        })
    }

    /// The question on the `board` of the flags. Any clues were read to give that board.
    pub(in crate::cli) fn question(&self, board: Board, played: Option<&str>) -> Result<Question> {
        let (shared, pairs) = (&self.shared, self.shared.pairs());
        let clued = shared.clues.as_ref().and_then(Input::content).cloned();
        let question = clued.unwrap_or_else(|| Question::new(board));
        let mut question = self.kind().into_iter().fold(question, Question::with_kind);
        if let Some(text) = played {
            let board = question.board();
            let played = pairs.read_path(text, board).context("--played")?;
            shared.name_pairs("--played", &List::read_path(text, Some(board.cols()))?, board);
            question = question.with_played(played).context("--played")?;
        }
        if let Some(text) = &self.end {
            let end = pairs.read_square(text, question.board()).context("--end")?;
            question = question.with_end(end).context("--end")?;
        }
        Ok(question)
    }
}
