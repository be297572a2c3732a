//! The flags that say which board, which tours and which rule.

mod advice;
mod squares;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use destrier::notation::{self, List, Map, Sizes, input};
use destrier::verdict::Judge;
use destrier::{Board, Kind, Piece, Question, Square, Wrap};

pub(super) use advice::{advice, advised};
use squares::SquareFlags;
pub(super) use squares::{read_start, read_starts};

/// The start that this run's map marks. The map is read once, since it may be a pipe, and with the
/// board's flags, which the flags that choose the tours cannot see.
static MARKED_START: OnceLock<Square> = OnceLock::new();

#[derive(Args)]
#[command(next_help_heading = "The board")]
pub(super) struct BoardFlags {
    /// ROWSxCOLS, or one number for a square board [default: 6x6]
    #[arg(short, long, value_parser = notation::read_sizes)]
    board: Option<Sizes>,
    /// Squares to leave out, as in chess (a1,b3) or as pairs from 1 (see --pairs)
    #[arg(long, value_name = "SQUARES")]
    holes: Option<String>,
    /// A drawing of the board, with . for a square, # for a hole and S for the start; - is stdin
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    map: Option<PathBuf>,
    /// The character that the map uses for a hole, which may be a blank
    #[arg(long, value_name = "C", requires = "map", conflicts_with = "board")]
    hole_char: Option<char>,
    /// knight, wazir, king, camel, zebra, giraffe, antelope, fiveleaper, or leaps like 0:3,2:2
    /// [default: knight]
    #[arg(long, value_name = "NAME|LEAPS")]
    piece: Option<Piece>,
    /// Join edges: cols (a cylinder), rows, or both (a torus)
    #[arg(long, value_name = "HOW")]
    wrap: Option<Wrap>,
    #[command(flatten)]
    squares: SquareFlags,
    #[arg(skip)]
    drawing: OnceLock<Map>,
}

impl BoardFlags {
    pub(super) fn board(&self) -> Result<Board> {
        self.given()?.map_or_else(|| self.completed(Board::new(6, 6)?), Ok)
    }

    /// Every board of a range, in order, if `--board` gives one.
    pub(super) fn boards(&self) -> Result<Option<Vec<Board>>> {
        self.squares.install();
        let Some(sizes) = self.board.as_ref().filter(|sizes| sizes.is_range()) else {
            return Ok(None);
        };
        sizes.boards().map(|board| self.completed(board)).collect::<Result<_>>().map(Some)
    }

    /// The board, if a flag gives its size.
    pub(super) fn given(&self) -> Result<Option<Board>> {
        self.squares.install();
        ensure!(
            self.board.as_ref().is_none_or(|sizes| !sizes.is_range()),
            "--board: only count and compare take a range of boards"
        );
        let sized = || self.board.as_ref().and_then(|sizes| sizes.boards().next());
        let drawn = self.map.as_deref().map(|path| self.drawn(path).with_context(|| source(path)));
        drawn.transpose()?.or_else(sized).map(|board| self.completed(board)).transpose()
    }

    fn drawn(&self, path: &Path) -> Result<Board> {
        if let Some(map) = self.drawing.get() {
            return Ok(map.board().clone());
        }
        let map = notation::read_map(&read_file(path)?, self.hole_char).map_err(advised)?;
        map.notes().iter().for_each(|note| squares::note(format_args!("{}: {note}", source(path))));
        if let Some(start) = map.start() {
            MARKED_START.get_or_init(|| start);
        }
        Ok(self.drawing.get_or_init(|| map).board().clone())
    }

    /// The board with the holes, the piece and the wrap that the flags give.
    fn completed(&self, board: Board) -> Result<Board> {
        let board = board.with_piece(self.piece.unwrap_or_default());
        let board = board.with_wrap(self.wrap.unwrap_or_default());
        let holes = squares::pairs().read_set(self.holes.as_deref().unwrap_or_default(), &board);
        board.with_holes(holes.context("--holes")?).context("--holes")
    }

    /// A judge who knows what the flags say of the board, which may be less than its size.
    pub(super) fn judge(&self) -> Result<Judge> {
        let judge = self.squares.chosen().into_iter().fold(Judge::new(), Judge::with_pairs);
        if let Some(board) = self.given()? {
            return Ok(judge.with_board(board));
        }
        let holes = List::read_set(self.holes.as_deref().unwrap_or_default(), None);
        let judge = judge.with_holes(holes.context("--holes")?.with_pairs(squares::pairs()));
        let judge = self.piece.into_iter().fold(judge, Judge::with_piece);
        Ok(self.wrap.into_iter().fold(judge, Judge::with_wrap))
    }

    /// The files read, which no output may replace.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.map.as_deref().map(real_path).into_iter()
    }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file that an input's name stands for.
pub(super) fn real_path(path: &Path) -> &Path {
    if is_stdin(path) { Path::new("/dev/stdin") } else { path }
}

/// What to call an input in a message.
pub(super) fn source(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// The text of a file, or for `-` of stdin. A file past the limit is refused unread.
pub(super) fn read_file(path: &Path) -> Result<String> {
    if is_stdin(path) {
        return Ok(input::read_text(io::stdin())?);
    }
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
        let question = self.ending.question(board, self.played.as_deref())?;
        with_opening(question, self.start.as_deref())
    }

    /// The question that the flags other than `--start` ask, for a command that reads that itself.
    pub(super) fn question_from_anywhere(&self, board: Board) -> Result<Question> {
        let question = self.ending.question(board, self.played.as_deref())?;
        if self.start.is_some() { Ok(question) } else { with_opening(question, None) }
    }
}

/// Narrows a question to the squares of `--start`, or else to the start that the map marks.
pub(super) fn with_opening(question: Question, start: Option<&str>) -> Result<Question> {
    match (start, MARKED_START.get()) {
        (Some(text), _) => with_starts(question, text).context("--start"),
        (None, Some(&marked)) if !question.has_chosen_starts() => {
            let name = question.board().name(marked);
            squares::note(format_args!(
                "the map marks the start on {name}; --start chooses others"
            ));
            question.with_starts([marked]).context("the map's start")
        }
        _ => Ok(question),
    }
}

pub(super) fn with_starts(question: Question, text: &str) -> Result<Question> {
    let board = question.board();
    let starts: Vec<Square> = squares::pairs().read_set(text, board)?;
    squares::name_pairs("--start", &List::read_set(text, Some(board.cols()))?, board);
    Ok(question.with_starts(starts)?)
}

/// The flags that a tour must agree with to pass a check.
#[derive(Args)]
#[command(next_help_heading = "Which tours")]
pub(super) struct FilterFlags {
    /// Only tours from these squares
    #[arg(short, long, value_name = "SQUARES")]
    start: Option<String>,
    #[command(flatten)]
    ending: EndingFlags,
}

impl FilterFlags {
    /// `judge`, asking what these flags do. Squares that `board` cannot have are refused.
    pub(super) fn apply(&self, judge: Judge, board: Option<Board>) -> Result<Judge> {
        let cols = board.as_ref().map(Board::cols);
        let marked = board.as_ref().zip(MARKED_START.get()).map(|(b, &s)| b.name(s).to_string());
        if let Some(board) = board {
            with_opening(self.ending.question(board, None)?, self.start.as_deref())?;
        }
        let read = |text: &str| List::read_set(text, cols).map(|l| l.with_pairs(squares::pairs()));
        let mut judge = judge.with_kind(self.ending.kind());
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
    pub(super) fn name_starts(&self, board: &Board) {
        if let Some(Ok(starts)) = self.start.as_deref().map(|text| List::read_set(text, None)) {
            squares::name_pairs("--start", &starts, board);
        }
    }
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
    fn kind(&self) -> Kind {
        match self.kind {
            KindFlag::All => Kind::All,
            KindFlag::Open => Kind::Open,
            KindFlag::Closed => Kind::Closed,
        }
    }

    pub(super) fn question(&self, board: Board, played: Option<&str>) -> Result<Question> {
        let mut question = Question::new(board).with_kind(self.kind());
        if let Some(text) = played {
            let board = question.board();
            let played = squares::pairs().read_path(text, board).context("--played")?;
            squares::name_pairs("--played", &List::read_path(text, Some(board.cols()))?, board);
            question = question.with_played(played).context("--played")?;
        }
        if let Some(text) = &self.end {
            let end = squares::pairs().read_square(text, question.board()).context("--end")?;
            question = question.with_end(end).context("--end")?;
        }
        Ok(question)
    }
}
