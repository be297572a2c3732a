//! `--pairs`, which holds for the squares of every flag, and the notes on how they were read.

use std::fmt::Display;
use std::sync::OnceLock;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};
use destrier::notation::{List, Pairs, ReadError, Setting};
use destrier::{Board, Square, report};

use super::advice;
use crate::cli::exit::say;

/// Those of this run. Squares are read by several groups of flags, none of which sees the others.
static FLAGS: OnceLock<SquareFlags> = OnceLock::new();

#[derive(Clone, Copy)]
pub(super) struct SquareFlags {
    pairs: Option<PairsFlag>,
    /// The command's `--quiet`, if it has one.
    is_quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum PairsFlag {
    /// The row from the top, then the column
    RowCol,
    /// The column, then the row from the top
    ColRow,
    /// The column, then the row from the bottom
    #[value(name = "x-y")]
    XY,
}

impl SquareFlags {
    /// The order of pairs, if one was asked for.
    pub(super) fn chosen(&self) -> Option<Pairs> {
        self.pairs.map(|pairs| match pairs {
            PairsFlag::RowCol => Pairs::RowCol,
            PairsFlag::ColRow => Pairs::ColRow,
            PairsFlag::XY => Pairs::XY,
        })
    }

    /// Makes these the flags of the run.
    pub(super) fn install(&self) {
        FLAGS.get_or_init(|| *self);
    }
}

impl Args for SquareFlags {
    fn augment_args(command: Command) -> Command {
        let pairs = Arg::new("pairs").long("pairs").value_name("ORDER").ignore_case(true);
        let help = "What the two numbers of a square mean [default: row-col]";
        command.arg(pairs.value_parser(value_parser!(PairsFlag)).help(help))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SquareFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_quiet = matches!(matches.try_get_one("quiet"), Ok(Some(true)));
        Ok(Self { pairs: matches.get_one("pairs").copied(), is_quiet })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

pub(super) fn pairs() -> Pairs {
    FLAGS.get().and_then(SquareFlags::chosen).unwrap_or_default()
}

/// Says something that is neither an answer nor an error.
pub(super) fn note(line: impl Display) {
    if !FLAGS.get().is_some_and(|flags| flags.is_quiet) {
        say(line);
    }
}

/// The squares of `--start`, which need not all be on the board.
pub(in crate::cli) fn read_starts(text: &str, board: &Board) -> Result<List, ReadError> {
    let starts = List::read_set(text, Some(board.cols()))?.with_pairs(pairs());
    name_pairs("--start", &starts, board);
    Ok(starts)
}

/// The start on one line of a stream.
pub(in crate::cli) fn read_start(line: &str, board: &Board) -> Result<Square, ReadError> {
    let start = pairs().read_square(line, board)?;
    name_pairs("the start", &List::read_path(line, Some(board.cols()))?, board);
    Ok(start)
}

/// Names the squares of a list that has pairs. Contest problems put the column first, and a
/// start on the wrong square would go unseen.
pub(super) fn name_pairs(source: &str, list: &List, board: &Board) {
    let list = list.clone().with_pairs(pairs());
    let squares = Vec::from_iter(list.squares([board.rows(), board.cols()]).flatten());
    if list.has_pairs() && !squares.is_empty() {
        let (names, advice) = (report::some_squares(board, &squares), advice(Setting::Pairs));
        note(format_args!("{source} is {names}, since {}{advice}", pairs().note()));
    }
}
