//! Squares as names or pairs: the one grammar for them, in flags and in files.

use itertools::Itertools;
use strum::{Display, EnumMessage, EnumString, VariantArray};

use super::problem::Problem;
use super::token::{Gap, Item, Token, narrow, only, plain, tokens};
use super::vertices;
use crate::board::{Board, Link, Square};
use crate::run::error::{Error, invalid};

pub(super) const NO_SQUARE: &str =
    "no square: write one as in chess, like b3, or as ROW,COL, like 4,2";

/// What the two numbers of a pair mean. Columns always count from the left.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Pairs {
    /// The row from the top, then the column
    #[default]
    RowCol,
    /// The column, then the row from the top
    ColRow,
    /// The column, then the row from the bottom
    #[strum(serialize = "x-y")]
    XY,
}

/// Reads squares in order, as names or as `ROW,COL`. [`Pairs::read_path`] takes other pairs.
pub fn read_path(text: &str, board: &Board) -> Result<Vec<Square>, Error> {
    Pairs::RowCol.read_path(text, board)
}

impl Pairs {
    /// As [`read_path`], with pairs in this order.
    pub fn read_path(self, text: &str, board: &Board) -> Result<Vec<Square>, Error> {
        self.place(List::read_path(text, Some(board))?, board)
    }

    /// Reads squares whose order means nothing. `a1-a3` might be taken for a range, and is refused.
    pub fn read_set(self, text: &str, board: &Board) -> Result<Vec<Square>, Error> {
        self.place(List::read_set(text, Some(board))?, board)
    }

    /// Reads links, as in `a1-b3,d4-e6`.
    pub fn read_links(self, text: &str, board: &Board) -> Result<Vec<Link>, Error> {
        let (squares, dashes) = if board.is_graph() {
            let (squares, dashes): (Vec<Square>, Vec<bool>) =
                vertices::read(text, board)?.into_iter().unzip();
            (squares, dashes.into_iter().filter(|&has_dash| has_dash).count())
        } else {
            let text = &plain(text);
            let list = List::from_flag(text, Some(board.cols()), false)?;
            (
                self.place(list, board)?,
                text.split('-').filter(|own| !own.is_empty()).count().saturating_sub(1),
            )
        };
        match squares.as_chunks() {
            (links @ [_, ..], []) if dashes == 0 || dashes == links.len() => Ok(links.to_vec()),
            _ => Err(invalid!("give each link its two ends, as in a1-b3,b3-c5")),
        }
    }

    /// Reads exactly one square.
    pub fn read_square(self, text: &str, board: &Board) -> Result<Square, Error> {
        let squares = self.read_path(text, board)?.into_iter();
        squares.exactly_one().map_err(|_| invalid!("give exactly one square"))
    }

    /// Reads the one square on the line of a stream that has this `number`.
    pub fn read_square_on_line(
        self,
        text: &str,
        number: u64,
        board: &Board,
    ) -> Result<Square, Error> {
        self.read_square(text, board).map_err(|error| invalid!("line {number}, column 1: {error}"))
    }

    /// Says how pairs were read, for someone who may have meant otherwise.
    pub fn note(self) -> String {
        let order = match self {
            Self::RowCol => "ROW,COL, with rows from the top",
            Self::ColRow => "COL,ROW, with rows from the top",
            Self::XY => "X,Y, with Y from the bottom",
        };
        format!("pairs are read as {order}; --pairs changes that")
    }

    fn place(self, list: List, board: &Board) -> Result<Vec<Square>, Error> {
        let (size @ [rows, cols], list) = ([board.rows(), board.cols()], list.with_pairs(self));
        list.squares(size)
            .try_collect()
            .map_err(|name| invalid!("{name} is off the {rows}x{cols} board"))
    }
}

/// Squares as they were written, before a board gives them their places.
#[derive(Clone, Debug, Default)]
pub struct List {
    places: Vec<Place>,
    pub(crate) pairs: Pairs,
    /// Whether its pairs or indices count from 0.
    pub(crate) from_zero: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Name {
        col: u16,
        rank: u16,
    },
    Pair(u16, u16),
    /// A number in reading order.
    Index(u32),
    /// One of a graph, which is known already.
    Vertex(Square),
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Name { col, rank } => write!(f, "{}{rank}", Board::column_name(col)),
            Self::Pair(one, other) => write!(f, "{one},{other}"),
            Self::Index(index) => write!(f, "{index}"),
            Self::Vertex(square) => write!(f, "vertex {}", square.col() + 1),
        }
    }
}

impl List {
    /// Reads a set of squares that need not be on the board, if that is known and is no graph.
    pub fn read_set(text: &str, board: Option<&Board>) -> Result<Self, Error> {
        Self::on(text, board, true)
    }

    /// Reads a path in the same way.
    pub fn read_path(text: &str, board: Option<&Board>) -> Result<Self, Error> {
        Ok(Self::on(text, board, false)?.into_path())
    }

    fn on(text: &str, board: Option<&Board>, is_set: bool) -> Result<Self, Error> {
        let Some(graph) = board.filter(|board| board.is_graph()) else {
            return Ok(Self::from_flag(&plain(text), board.map(Board::cols), is_set)?);
        };
        let vertices = vertices::read(text, graph)?;
        if is_set && vertices.iter().any(|&(_, has_dash)| has_dash) {
            return Err(invalid!("this looks like a range: name each vertex, as in 1,2,3"));
        }
        Ok(Self {
            places: vertices.into_iter().map(|(own, _)| Place::Vertex(own)).collect(),
            ..Self::default()
        })
    }

    /// In a flag, pairs count from 1.
    fn from_flag(text: &str, cols: Option<u16>, is_set: bool) -> Result<Self, Problem> {
        let tokens = Vec::from_iter(only(&tokens(text)?, |token| !token.is_sign()));
        let is_range = |token: &Token| token.follows(Gap::RANGE) && !token.follows(Gap::ARROW);
        if is_set && tokens.iter().skip(1).any(is_range) {
            return Err(Problem::new("this looks like a range: name each square, as in a1,a2,a3"));
        }
        let list = Some(Self::read(text, &tokens, cols)?).filter(|list| !list.from_zero);
        list.ok_or_else(|| {
            Problem::new("rows and columns count from 1 here: the first square is 1,1")
        })
    }

    /// Reads names and pairs. `cols` is the board's width, if known.
    pub(super) fn read(text: &str, tokens: &[Token], cols: Option<u16>) -> Result<Self, Problem> {
        // A path cannot reach the column `nf` without passing others of two letters.
        let is_long = |t: &Token| matches!(t.item, Item::Name { col: 26.., after_piece: None, .. });
        let cols =
            cols.unwrap_or_else(|| if tokens.iter().any(is_long) { Board::MAX_SIDE } else { 26 });
        let (mut list, mut rest) = (Self::default(), tokens);
        while let [token, after @ ..] = rest {
            let (place, taken) = match (token.item, after.first()) {
                (Item::Name { col, after_piece, rank }, _) => {
                    let after_piece = after_piece.filter(|_| col >= cols);
                    let mut letters = token.text(text).chars().skip(after_piece.iter().len());
                    if !letters.all(|letter| letter.is_ascii()) {
                        return Err(token.is(text, "no square: name columns with Latin letters"));
                    }
                    (Place::Name { col: after_piece.map_or(col, u16::from), rank }, 1)
                }
                (Item::Number(number), Some(next)) if next.is_name() && list.is_at(number) => {
                    rest = after;
                    continue;
                }
                (Item::Number(one @ 0..), Some(next)) => match next.number() {
                    Some(other) if are_joined(token, next) => {
                        (Place::Pair(narrow(one), narrow(other)), 2)
                    }
                    _ => return Err(token.is(text, NO_SQUARE)),
                },
                _ => return Err(token.is(text, NO_SQUARE)),
            };
            list.push(text, *token, place)?;
            rest = &rest[taken..];
        }
        Ok(list)
    }

    /// Whether `number` could be that of the next move, as in `1. Nf3`.
    fn is_at(&self, number: i32) -> bool {
        let count = self.len();
        usize::try_from(number).is_ok_and(|n| [count, count + 1, count / 2 + 1].contains(&n))
    }

    pub(super) fn push(&mut self, text: &str, token: Token, place: Place) -> Result<(), Problem> {
        let reach = match place {
            Place::Name { rank: 0, .. } => {
                return Err(token.is(text, "no square: ranks count from 1"));
            }
            Place::Name { col, rank } => rank.max(col.saturating_add(1)),
            Place::Pair(one, other) => one.max(other),
            Place::Index(_) | Place::Vertex(_) => 1,
        };
        if reach > Board::MAX_SIDE {
            return Err(Problem::too_wide().at(token.at as usize));
        }
        self.from_zero |= matches!(place, Place::Pair(0, _) | Place::Pair(_, 0) | Place::Index(0));
        self.places.push(place);
        Ok(())
    }

    /// A path written in whole moves, as in `a1-b3 b3-c5`, names each inner square twice.
    pub(super) fn into_path(mut self) -> Self {
        let is_stay = |two: &[Place]| two[0] == two[two.len() - 1];
        if self.len() > 3 && self.places[1..].chunks(2).all(is_stay) {
            let once = self.places[1..].iter().step_by(2);
            self.places = self.places[..1].iter().chain(once).copied().collect();
        }
        self
    }

    /// The number of its squares.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether it has no squares.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Whether any square was written as two numbers.
    pub fn has_pairs(&self) -> bool {
        self.places.iter().any(|place| matches!(place, Place::Pair(..)))
    }

    /// The list, with its pairs read in this way. Under [`Pairs::XY`] indices count from a1.
    #[must_use]
    pub fn with_pairs(self, pairs: Pairs) -> Self {
        Self { pairs, ..self }
    }

    /// The rows and columns of the smallest board that holds its names and pairs.
    pub(crate) fn extent(&self) -> [u16; 2] {
        self.places.iter().fold([1, 1], |[rows, cols], &place| {
            let [height, width] = self.reach(place, 0);
            [rows.max(height), cols.max(width)]
        })
    }

    /// Each square on a board of so many rows and columns. One that is outside gives its text.
    pub fn squares(&self, size: [u16; 2]) -> impl Iterator<Item = Result<Square, String>> {
        self.places
            .iter()
            .map(move |&place| self.square(place, size).ok_or_else(|| place.to_string()))
    }

    /// The same, where no text is wanted.
    pub(crate) fn places(&self, size: [u16; 2]) -> impl Iterator<Item = Option<Square>> {
        self.places.iter().map(move |&place| self.square(place, size))
    }

    /// A square as it was written.
    pub(crate) fn written(&self, index: usize) -> String {
        self.places[index].to_string()
    }

    /// Its indices, from 0.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> + Clone {
        self.places.iter().filter_map(|&place| match place {
            Place::Index(index) => Some(index as usize - usize::from(!self.from_zero)),
            _ => None,
        })
    }

    /// How far a square is along each side, from 1, whichever edge it counts from.
    fn reach(&self, place: Place, cols: u16) -> [u16; 2] {
        let shift = u16::from(self.from_zero);
        match (place, self.pairs) {
            (Place::Name { col, rank }, _) => [rank, col + 1],
            (Place::Vertex(square), _) => [1, square.col() + 1],
            (Place::Pair(row, col), Pairs::RowCol) | (Place::Pair(col, row), _) => {
                [row + shift, col + shift]
            }
            (Place::Index(index), _) => {
                let (index, cols) = (index + u32::from(shift) - 1, u32::from(cols.max(1)));
                [index / cols + 1, index % cols + 1].map(narrow)
            }
        }
    }

    fn square(&self, place: Place, [rows, cols]: [u16; 2]) -> Option<Square> {
        let [height, width] = self.reach(place, cols);
        let counts_up = matches!(place, Place::Name { .. }) || self.pairs == Pairs::XY;
        let row = if counts_up { rows.checked_sub(height) } else { height.checked_sub(1) }?;
        let col = width.checked_sub(1)?;
        (row < rows && col < cols).then_some(Square::new(row, col))
    }
}

/// Whether two numbers can be one pair. Only in brackets can a line end inside one.
pub(super) fn are_joined(one: &Token, other: &Token) -> bool {
    !other.follows(Gap::BRACKET | Gap::ARROW)
        && (!other.follows(Gap::LINE) || one.follows(Gap::BRACKET))
}
