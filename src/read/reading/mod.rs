//! Every way to read a block that fits its shape. The board and the moves choose among them.

mod clues;
mod grids;
mod keyed;
mod lists;
mod margins;
mod numbering;

use super::{Block, Grid, List, Mark, Note, Problem};
use crate::board::Board;

/// How a tour is written.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Form {
    /// Squares in the order of their visits, as names or pairs.
    List,
    /// The board, with the number of its step on each square.
    Grid,
    /// Squares in the order of their visits, each as its number in reading order, from 0 or 1.
    Indices,
}

pub(crate) enum Written {
    /// Names or pairs. The order of the pairs is settled if the text itself names rows.
    List {
        list: List,
        is_settled: bool,
    },
    Grid(Grid),
    /// Indices, on a board whose width the text does not give.
    Indices(List),
    /// A grid without its line ends.
    Flat(Vec<Mark>),
}

/// How well a reading fits the shape of its text, and so how much its moves must vouch for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It is what the text looks like, so even its faults are worth telling.
    Natural,
    /// It is believed if most of its steps are moves.
    Possible,
    /// It is believed only if it is a tour.
    Remote,
}

/// One way to read a block, and all that it assumes.
pub(crate) struct Reading {
    pub(crate) written: Written,
    pub(crate) fit: Fit,
    pub(crate) numbers: Numbers,
    pub(crate) notes: Vec<Note>,
    /// A byte of each line that was left out.
    pub(crate) titles: Vec<usize>,
}

/// The numbers that the writer gave to the steps of a list.
#[derive(Clone)]
pub(crate) enum Numbers {
    /// They count up from this one.
    From(u32),
    /// One for each square, in any order.
    Each(Vec<u32>),
}

/// Readings, which are made only as they are asked for. One that fails says why.
type Readings<'a> = Box<dyn Iterator<Item = Result<Reading, Problem>> + 'a>;

impl Reading {
    fn new(written: Written, fit: Fit) -> Self {
        Self { written, fit, numbers: Numbers::From(1), notes: Vec::new(), titles: Vec::new() }
    }

    fn noting(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.notes.extend(notes);
        self
    }
}

impl<'a> Block<'a> {
    /// Its readings on `board` and in `form`, if they are known. The likeliest comes first, and
    /// so does the failure that is best to tell.
    pub(crate) fn readings(self, board: Option<&'a Board>, form: Option<Form>) -> Readings<'a> {
        let lists = move || lists::readings(self, board.map(Board::cols), form);
        let grids = move || grids::readings(self, board);
        let later =
            |make: Box<dyn FnOnce() -> Readings<'a> + 'a>| std::iter::once_with(make).flatten();
        match form {
            Some(Form::List | Form::Indices) => lists(),
            None if self.is_named() && self.line_count() == 1 => lists(),
            None if lists::looks_listed(self) => Box::new(lists().chain(later(Box::new(grids)))),
            None | Some(Form::Grid) => Box::new(grids().chain(later(Box::new(lists)))),
        }
    }
}
