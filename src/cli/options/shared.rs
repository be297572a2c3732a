//! The flags that several groups need: `--pairs`, `--map`, `--clues` and `--quiet`.
//!
//! No group of flags sees another, so each takes its own view of these from the same arguments.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueEnum, value_parser};
use destrier::read::{self, List, Map, Pairs};
use destrier::{Board, Question, Square};

use super::{read_file, source};
use crate::cli::exit::say;

/// A group's view. It declares no flag: [`board_args`] and [`clues_arg`] do.
pub(super) struct Shared {
    /// The order of pairs, if one was asked for.
    pub(super) chosen_pairs: Option<Pairs>,
    pub(super) map: Option<Input<Map>>,
    pub(super) hole_char: Option<String>,
    pub(super) clues: Option<Input<Question>>,
    is_quiet: bool,
}

/// A file that a flag names. It may be a pipe, so it is read once, for all the copies of this.
#[derive(Clone)]
pub(super) struct Input<T> {
    pub(super) path: PathBuf,
    content: Arc<OnceLock<T>>,
}

impl<T: Clone + Send + Sync + 'static> Input<T> {
    fn arg(name: &'static str) -> Arg {
        let unread = |path: PathBuf| Self { path, content: Arc::default() };
        Arg::new(name)
            .long(name)
            .value_name("FILE")
            .value_parser(PathBufValueParser::new().map(unread))
    }

    /// What `parse` makes of its text, the first time that this is called.
    pub(super) fn read(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<&T> {
        if let Some(content) = self.content() {
            return Ok(content);
        }
        let content = read_file(&self.path).and_then(|text| parse(&text));
        let content = content.with_context(|| source(&self.path))?;
        Ok(self.content.get_or_init(|| content))
    }

    pub(super) fn content(&self) -> Option<&T> {
        self.content.get()
    }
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

pub(super) fn board_args() -> [Arg; 3] {
    let map =
        "A drawing of the board, with . for a square, # for a hole and S for the start; - is stdin";
    let hole_char = Arg::new("hole_char").long("hole-char").value_name("C");
    let pairs = Arg::new("pairs").long("pairs").value_name("ORDER").ignore_case(true);
    [
        Input::<Map>::arg("map").conflicts_with("board").help(map),
        hole_char.allow_hyphen_values(true)
            .help("The mark for a hole in a map, in clues or in a grid that is checked; ' ' is empty cells"),
        (pairs.value_parser(value_parser!(PairsFlag)))
            .help("What the two numbers of a square mean [default: row-col]"),
    ]
}

pub(in crate::cli) fn clues_arg() -> Arg {
    let help = "Only tours that fit this grid of some step numbers, with . for a blank and # for a \
                hole; it gives the board too; - is stdin";
    Input::<Question>::arg("clues").help(help).help_heading("Which tours")
}

impl Shared {
    pub(super) fn pairs(&self) -> Pairs {
        self.chosen_pairs.unwrap_or_default()
    }

    pub(super) fn read_map(&self) -> Result<Option<&Map>> {
        let parse = |path: &Path, text: &str| {
            let map = read::read_map(text, self.hole_char.as_deref())?;
            map.notes().iter().for_each(|note| self.note(format_args!("{}: {note}", source(path))));
            Ok(map)
        };
        self.map.as_ref().map(|map| map.read(|text| parse(&map.path, text))).transpose()
    }

    /// The start that the map marks.
    pub(super) fn marked_start(&self) -> Result<Option<Square>> {
        Ok(self.read_map()?.and_then(Map::start))
    }

    /// Narrows a question to the squares of `--start`, or else to the start that the map marks.
    pub(super) fn with_opening(&self, question: Question, start: Option<&str>) -> Result<Question> {
        match (start, self.marked_start()?) {
            (Some(text), _) => self.with_starts(question, text).context("--start"),
            (None, Some(marked)) if question.played().is_none() => {
                let name = question.board().name(marked);
                self.note(format_args!(
                    "the map marks the start on {name}; --start chooses others"
                ));
                question.with_starts([marked]).context("the map's start")
            }
            _ => Ok(question),
        }
    }

    fn with_starts(&self, question: Question, text: &str) -> Result<Question> {
        let board = question.board();
        let starts = self.pairs().read_set(text, board)?;
        self.name_pairs("--start", &List::read_set(text, Some(board.cols()))?, board);
        Ok(question.with_starts(starts)?)
    }

    /// Names the squares of a list that has pairs. Contest problems put the column first, and a
    /// start on the wrong square would go unseen.
    pub(super) fn name_pairs(&self, source: &str, list: &List, board: &Board) {
        let list = list.clone().with_pairs(self.pairs());
        let squares = Vec::from_iter(list.squares([board.rows(), board.cols()]).flatten());
        if list.has_pairs() && !squares.is_empty() {
            let names = board.some_names(&squares);
            self.note(format_args!("{source} is {names}, since {}", self.pairs().note()));
        }
    }

    /// Says something that is neither an answer nor an error.
    pub(super) fn note(&self, line: impl Display) {
        if !self.is_quiet {
            say(line);
        }
    }
}

impl Args for Shared {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl FromArgMatches for Shared {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self {
            chosen_pairs: value(matches, "pairs").map(|pairs| match pairs {
                PairsFlag::RowCol => Pairs::RowCol,
                PairsFlag::ColRow => Pairs::ColRow,
                PairsFlag::XY => Pairs::XY,
            }),
            map: value(matches, "map"),
            hole_char: value(matches, "hole_char"),
            clues: value(matches, "clues"),
            is_quiet: value(matches, "quiet") == Some(true),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// The value of a flag, if the command has it and it was given.
fn value<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Option<T> {
    matches.try_get_one(id).ok().flatten().cloned()
}
