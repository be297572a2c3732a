//! The flags that say which board and which tours, and the files that they name.

mod shared;
mod tours;

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use destrier::check::Judge;
use destrier::read::{self, List, Sizes, input};
use destrier::{Board, Piece, Question, Wrap, report};

use shared::Shared;
pub(super) use shared::clues_arg;
pub(super) use tours::{EndingFlags, FilterFlags, TourFlags};

#[derive(Args)]
#[command(next_help_heading = "The board", args = shared::board_args())]
pub(super) struct BoardFlags {
    /// ROWSxCOLS, or one number for a square board [default: 6x6]
    #[arg(short, long, value_parser = read::read_sizes)]
    board: Option<Sizes>,
    /// Squares to leave out, as in chess (a1,b3) or as pairs from 1 (see --pairs)
    #[arg(long, value_name = "SQUARES")]
    holes: Option<String>,
    /// knight, wazir, king, camel, zebra, giraffe, antelope, fiveleaper, or leaps like 0:3,2:2
    /// [default: knight]
    #[arg(long, value_name = "NAME|LEAPS")]
    piece: Option<Piece>,
    /// Join edges: cols (a cylinder), rows, or both (a torus)
    #[arg(long, value_name = "HOW")]
    wrap: Option<Wrap>,
    #[command(flatten)]
    shared: Shared,
}

impl BoardFlags {
    pub(super) fn board(&self) -> Result<Board> {
        let Some(clues) = &self.shared.clues else {
            let is_idle = self.shared.hole_char.is_some() && self.shared.map.is_none();
            ensure!(!is_idle, "--hole-char needs --map or --clues");
            return self.given()?.map_or_else(|| self.completed(Board::new(6, 6)?), Ok);
        };
        let readers = self.inputs().filter(|&input| input == real_path(Path::new("-")));
        ensure!(readers.count() < 2, "--map and --clues cannot both read stdin");
        let judge = self.judge()?;
        Ok(clues.read(|text| self.read_clues(&judge, &clues.path, text))?.board().clone())
    }

    /// Says what was read, since nothing in a grid of clues would show that a row was lost.
    fn read_clues(&self, judge: &Judge, path: &Path, text: &str) -> Result<Question> {
        let (question, notes) = judge.read_clues(text)?;
        let count = question.clues().map_or(0, |clues| clues.iter().len());
        let (board, plural) =
            (report::board_title(question.board()), if count == 1 { "" } else { "s" });
        let notes = String::from_iter(notes.iter().map(|note| format!(" ({note})")));
        self.shared.note(format_args!("{}: {count} clue{plural} on {board}{notes}", source(path)));
        Ok(question)
    }

    /// Every board of a range, in order, if `--board` gives one.
    pub(super) fn boards(&self) -> Result<Option<Vec<Board>>> {
        let Some(sizes) = self.board.as_ref().filter(|sizes| sizes.is_range()) else {
            return Ok(None);
        };
        ensure!(
            self.shared.clues.is_none(),
            "--clues are for one board, and --board gives a range"
        );
        sizes.boards().map(|board| self.completed(board)).collect::<Result<_>>().map(Some)
    }

    /// The board, if `--board` or `--map` gives its size.
    pub(super) fn given(&self) -> Result<Option<Board>> {
        ensure!(
            self.board.as_ref().is_none_or(|sizes| !sizes.is_range()),
            "--board: only count and compare take a range of boards"
        );
        let sized = || self.board.as_ref().and_then(|sizes| sizes.boards().next());
        let drawn = self.shared.read_map()?.map(|map| map.board().clone());
        drawn.or_else(sized).map(|board| self.completed(board)).transpose()
    }

    /// The tours of `board` from the squares of `--start`, or else from the start that the map marks.
    pub(super) fn question(&self, board: Board, start: Option<&str>) -> Result<Question> {
        self.shared.with_opening(Question::new(board), start)
    }

    /// The board with the holes, the piece and the wrap that the flags give.
    fn completed(&self, board: Board) -> Result<Board> {
        let board = board.with_piece(self.piece.unwrap_or_default());
        let board = board.with_wrap(self.wrap.unwrap_or_default());
        let holes = self.shared.pairs().read_set(self.holes.as_deref().unwrap_or_default(), &board);
        board.with_holes(holes.context("--holes")?).context("--holes")
    }

    /// A judge who knows what the flags say of the board, which may be less than its size.
    pub(super) fn judge(&self) -> Result<Judge> {
        let judge = self.shared.chosen_pairs.into_iter().fold(Judge::new(), Judge::with_pairs);
        let judge = self.piece.into_iter().fold(judge, Judge::with_piece);
        let judge = self.wrap.into_iter().fold(judge, Judge::with_wrap);
        // A map has all its holes, so its mark for them must not let a grid add more.
        let hole = self.shared.hole_char.as_deref().filter(|_| self.shared.map.is_none());
        let judge = hole.into_iter().fold(judge, Judge::with_hole_char);
        if let Some(board) = self.given()? {
            return Ok(judge.with_board(board));
        }
        let holes = List::read_set(self.holes.as_deref().unwrap_or_default(), None);
        Ok(judge.with_holes(holes.context("--holes")?.with_pairs(self.shared.pairs())))
    }

    /// The files read, which no output may replace.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        let map = self.shared.map.iter().map(|map| map.path.as_path());
        map.chain(self.shared.clues.iter().map(|clues| clues.path.as_path())).map(real_path)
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
