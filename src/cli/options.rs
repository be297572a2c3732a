//! The flags that say which board, which tours and which rule.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use destrier::{Board, Kind, Question, Rule, Square, TieBreak};

use crate::notation::{self, input};

#[derive(Args)]
#[command(next_help_heading = "The board")]
pub(super) struct BoardFlags {
    /// ROWSxCOLS, or one number for a square board [default: 6x6]
    #[arg(short, long, value_parser = notation::read_board)]
    board: Option<Board>,
    /// Squares to leave out, as in chess (a1,b3) or as ROW,COL from 1,1 at the top left
    #[arg(long, value_name = "SQUARES")]
    pub(super) holes: Option<String>,
    /// A drawing of the board, with . for a square and # for a hole
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    map: Option<PathBuf>,
    /// The character that the map uses for a hole
    #[arg(long, value_name = "C", requires = "map", conflicts_with = "board")]
    hole_char: Option<char>,
}

impl BoardFlags {
    pub(super) fn board(&self) -> Result<Board> {
        self.given()?.map_or_else(|| self.with_holes(Board::new(6, 6)?), Ok)
    }

    /// The board, if a flag gives its size.
    pub(super) fn given(&self) -> Result<Option<Board>> {
        let read = |path: &Path| Ok(notation::read_map(&read_file(path)?, self.hole_char)?);
        let map =
            |path: &Path| Result::<Board>::with_context(read(path), || path.display().to_string());
        let board = self.map.as_deref().map(map).transpose()?.or_else(|| self.board.clone());
        board.map(|board| self.with_holes(board)).transpose()
    }

    fn with_holes(&self, board: Board) -> Result<Board> {
        let holes = notation::read_set(self.holes.as_deref().unwrap_or_default(), &board);
        board.with_holes(holes.context("--holes")?).context("--holes")
    }

    /// The files read, which no output may replace.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.map.as_deref().into_iter()
    }
}

/// A file's text. One past the limit is refused unread.
pub(super) fn read_file(path: &Path) -> Result<String> {
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= input::LIMIT, input::too_long("the file"));
    Ok(input::read_text(file)?)
}

#[derive(Args)]
#[command(next_help_heading = "Which tours")]
pub(super) struct TourFlags {
    /// Only tours from these squares
    #[arg(short, long, value_name = "SQUARES", conflicts_with = "played")]
    pub(super) start: Option<String>,
    /// Only tours that begin with these squares
    #[arg(long, value_name = "SQUARES")]
    played: Option<String>,
    #[command(flatten)]
    pub(super) ending: EndingFlags,
}

impl TourFlags {
    pub(super) fn question(&self, board: Board) -> Result<Question> {
        let question = self.question_from_anywhere(board)?;
        match &self.start {
            Some(text) => with_starts(question, text).context("--start"),
            None => Ok(question),
        }
    }

    /// The question that the flags other than `--start` ask.
    pub(super) fn question_from_anywhere(&self, board: Board) -> Result<Question> {
        self.ending.question(board, self.played.as_deref())
    }
}

pub(super) fn with_starts(question: Question, text: &str) -> Result<Question> {
    let starts: Vec<Square> = notation::read_set(text, question.board())?;
    Ok(question.with_starts(starts)?)
}

#[derive(Args)]
#[command(next_help_heading = "Which tours")]
pub(super) struct EndingFlags {
    /// Only tours whose last square is this
    #[arg(long, value_name = "SQUARE")]
    end: Option<String>,
    /// Only closed tours, which end a move from their start, or only open ones, which do not
    #[arg(long, value_enum, default_value = "all", ignore_case = true)]
    kind: KindFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum KindFlag {
    All,
    Open,
    Closed,
}

impl EndingFlags {
    pub(super) fn question(&self, board: Board, played: Option<&str>) -> Result<Question> {
        let mut question = Question::new(board).with_kind(match self.kind {
            KindFlag::All => Kind::All,
            KindFlag::Open => Kind::Open,
            KindFlag::Closed => Kind::Closed,
        });
        if let Some(text) = played {
            let played = notation::read_path(text, question.board()).context("--played")?;
            question = question.with_played(played).context("--played")?;
        }
        if let Some(text) = &self.end {
            let end = notation::read_square(text, question.board()).context("--end")?;
            question = question.with_end(end).context("--end")?;
        }
        Ok(question)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Warnsdorff's rule")]
pub(super) struct RuleFlags {
    /// A tie goes to the first of these moves. As (down, right), the digits 1 to 8 are (-1,-2)
    /// (-2,-1) (-2,1) (-1,2) (1,-2) (2,-1) (2,1) (1,2)
    #[arg(long, value_name = "DIGITS", default_value = "12345678", value_parser = read_order)]
    order: Rule,
    /// What settles a tie before the order does
    #[arg(long, value_name = "HOW", value_enum, default_value = "order", ignore_case = true)]
    tie_break: TieBreakFlag,
    /// The seed of --tie-break random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum TieBreakFlag {
    /// Nothing else
    Order,
    /// The fewest exits one move further on
    Pohl,
    /// The farthest from the centre
    #[value(alias = "center")]
    Centre,
    /// A seeded draw
    Random,
}

impl RuleFlags {
    pub(super) fn rule(&self) -> Rule {
        self.order.with_tie_break(match self.tie_break {
            TieBreakFlag::Order => TieBreak::Order,
            TieBreakFlag::Pohl => TieBreak::Pohl,
            TieBreakFlag::Centre => TieBreak::Centre,
            TieBreakFlag::Random => TieBreak::Random(self.seed),
        })
    }
}

fn read_order(text: &str) -> Result<Rule, destrier::Error> {
    let digits =
        text.bytes().filter(|byte| !b", ".contains(byte)).map(|byte| byte.wrapping_sub(b'0'));
    Rule::new()
        .with_order(digits.collect::<Vec<u8>>().try_into().or(Err(destrier::Error::BadOrder))?)
}
