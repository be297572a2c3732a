//! The flags that say which board, which tours and which rule.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use destrier::{Board, Kind, Piece, Question, Square, Wrap};

use destrier::notation::{self, Sizes, input};

#[derive(Args)]
#[command(next_help_heading = "The board")]
pub(super) struct BoardFlags {
    /// ROWSxCOLS, or one number for a square board [default: 6x6]
    #[arg(short, long, value_parser = notation::read_sizes)]
    board: Option<Sizes>,
    /// Squares to leave out, as in chess (a1,b3) or as ROW,COL from 1,1 at the top left
    #[arg(long, value_name = "SQUARES")]
    pub(super) holes: Option<String>,
    /// A drawing of the board, with . for a square and # for a hole
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    map: Option<PathBuf>,
    /// The character that the map uses for a hole
    #[arg(long, value_name = "C", requires = "map", conflicts_with = "board")]
    hole_char: Option<char>,
    /// knight, wazir, king, camel, zebra, giraffe, antelope, fiveleaper, or leaps like 0:3,2:2
    #[arg(long, value_name = "NAME|LEAPS", default_value = "knight")]
    pub(super) piece: Piece,
    /// Join edges: cols (a cylinder), rows, or both (a torus)
    #[arg(long, value_name = "HOW", default_value = "none", hide_default_value = true)]
    pub(super) wrap: Wrap,
}

impl BoardFlags {
    pub(super) fn board(&self) -> Result<Board> {
        self.given()?.map_or_else(|| self.completed(Board::new(6, 6)?), Ok)
    }

    /// Every board of a range, in order, if `--board` gives one.
    #[allow(dead_code)]
    pub(super) fn boards(&self) -> Result<Option<Vec<Board>>> {
        let Some(sizes) = self.board.as_ref().filter(|sizes| sizes.is_range()) else {
            return Ok(None);
        };
        sizes.boards().map(|board| self.completed(board)).collect::<Result<_>>().map(Some)
    }

    /// The board, if a flag gives its size.
    pub(super) fn given(&self) -> Result<Option<Board>> {
        let read = |path: &Path| Ok(notation::read_map(&read_file(path)?, self.hole_char)?);
        let map =
            |path: &Path| Result::<Board>::with_context(read(path), || path.display().to_string());
        ensure!(
            self.board.as_ref().is_none_or(|sizes| !sizes.is_range()),
            "--board: only count and compare take a range of boards"
        );
        let sized = || self.board.as_ref().and_then(|sizes| sizes.boards().next());
        let board = self.map.as_deref().map(map).transpose()?.or_else(sized);
        board.map(|board| self.completed(board)).transpose()
    }

    /// The board with the holes, the piece and the wrap that the flags give.
    fn completed(&self, board: Board) -> Result<Board> {
        let board = board.with_piece(self.piece).with_wrap(self.wrap);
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
