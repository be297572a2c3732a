//! The one grammar for lists of squares, in settings and in files.

use std::borrow::Cow;

use super::Problem;
use super::token::{Gap, Item, Sign, Token, narrow, only};
use crate::board::{Board, Square};

pub(super) const NO_SQUARE: &str =
    "no square: write one as in chess, like b3, or as ROW,COL, like 4,2";

/// What the two numbers of a pair mean. Columns always count from the left.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Pairs {
    /// The row from the top, then the column.
    #[default]
    RowCol,
    /// The column, then the row from the top.
    ColRow,
    /// The column, then the row from the bottom.
    #[strum(serialize = "x-y")]
    XY,
}

impl Pairs {
    pub(crate) const ALL: [Self; 3] = [Self::RowCol, Self::ColRow, Self::XY];

    /// Says how pairs were read, for someone who may have meant otherwise.
    pub fn note(self) -> String {
        let order = match self {
            Self::RowCol => "ROW,COL, with rows from the top",
            Self::ColRow => "COL,ROW, with rows from the top",
            Self::XY => "X,Y, with Y from the bottom",
        };
        format!("pairs are read as {order}; --pairs changes that")
    }
}

/// Squares as they were written, before a board gives them their places.
#[derive(Clone, Debug, Default)]
pub struct List {
    pub(super) places: Vec<Place>,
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
}

/// Sees each place as it is read, with its first token, and may refuse it.
pub(super) type Vet<'a> = &'a dyn Fn(Token, Place) -> Result<(), Problem>;

/// The tokens less the signs, which in a list are punctuation.
pub(super) fn unsigned(tokens: &[Token]) -> Cow<'_, [Token]> {
    let is_kept = |token: &Token| !token.is_sign() || token.item == Item::Sign(Sign::Query);
    if tokens.iter().all(is_kept) { tokens.into() } else { only(tokens, is_kept).into() }
}

impl List {
    /// Reads names and pairs. `cols` is the board's width, if known.
    pub(super) fn read(
        text: &str,
        tokens: &[Token],
        cols: Option<u16>,
        vet: Vet,
    ) -> Result<Self, Problem> {
        // A path cannot reach the column `nf` without passing others of two letters.
        let is_long = |t: &Token| matches!(t.item, Item::Name { col: 26.., after_piece: None, .. });
        let cols =
            cols.unwrap_or_else(|| if tokens.iter().any(is_long) { Board::MAX_SIDE } else { 26 });
        let (mut list, mut rest) = (Self::default(), tokens);
        while let [token, after @ ..] = rest {
            let (place, taken) = match (token.item, after.first()) {
                (Item::Name { col, after_piece: Some(letter), rank }, _) if col >= cols => {
                    (Place::Name { col: letter.into(), rank }, 1)
                }
                (Item::Name { col, rank, .. }, _) => (Place::Name { col, rank }, 1),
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
            vet(*token, place)?;
            list.push(text, *token, place)?;
            rest = &rest[taken..];
        }
        Ok(list)
    }

    /// Whether `number` could be that of the next move, as in `1. Nf3`.
    fn is_at(&self, number: i32) -> bool {
        let count = self.places.len();
        usize::try_from(number).is_ok_and(|n| [count, count + 1, count / 2 + 1].contains(&n))
    }

    pub(super) fn push(&mut self, text: &str, token: Token, place: Place) -> Result<(), Problem> {
        let reach = match place {
            Place::Name { rank: 0, .. } => {
                return Err(token.is(text, "no square: ranks count from 1"));
            }
            Place::Name { col, rank } => rank.max(col.saturating_add(1)),
            Place::Pair(one, other) => one.max(other),
            Place::Index(_) => 1,
        };
        if reach > Board::MAX_SIDE {
            return Err(token.problem(too_wide()));
        }
        self.from_zero |= matches!(place, Place::Pair(0, _) | Place::Pair(_, 0) | Place::Index(0));
        self.places.push(place);
        Ok(())
    }

    /// A path written in whole moves, as in `a1-b3 b3-c5`, names each inner square twice.
    pub(super) fn into_path(mut self) -> Self {
        if let [first, inner @ .., last] = &self.places[..]
            && inner.chunks(2).all(|two| matches!(two, [to, from] if to == from))
        {
            let once = inner.iter().step_by(2);
            self.places = [first].into_iter().chain(once).chain([last]).copied().collect();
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

    /// The list, with its pairs read in this way.
    #[must_use]
    pub fn with_pairs(self, pairs: Pairs) -> Self {
        Self { pairs, ..self }
    }

    /// The rows and columns of the smallest board that holds its names and pairs.
    pub(crate) fn extent(&self) -> [u16; 2] {
        self.places.iter().fold([1, 1], |[rows, cols], &place| {
            let [height, width] = self.reach(place);
            [rows.max(height), cols.max(width)]
        })
    }

    /// Each square on a board of so many rows and columns. One that is outside gives its text.
    pub fn squares(&self, size: [u16; 2]) -> impl Iterator<Item = Result<Square, String>> {
        self.places.iter().map(move |&place| self.square(place, size).ok_or_else(|| place.text()))
    }

    /// The same, where no text is wanted.
    pub(crate) fn places(&self, size: [u16; 2]) -> impl Iterator<Item = Option<Square>> {
        self.places.iter().map(move |&place| self.square(place, size))
    }

    /// A square as it was written, and whether that was by its name.
    pub(crate) fn written(&self, index: usize) -> (String, bool) {
        (self.places[index].text(), matches!(self.places[index], Place::Name { .. }))
    }

    /// How far a square is along each side, from 1, whichever edge it counts from.
    fn reach(&self, place: Place) -> [u16; 2] {
        let shift = u16::from(self.from_zero);
        match (place, self.pairs) {
            (Place::Name { col, rank }, _) => [rank, col.saturating_add(1)],
            (Place::Pair(row, col), Pairs::RowCol) | (Place::Pair(col, row), _) => {
                [row.saturating_add(shift), col.saturating_add(shift)]
            }
            (Place::Index(_), _) => [1, 1],
        }
    }

    pub(super) fn square(&self, place: Place, [rows, cols]: [u16; 2]) -> Option<Square> {
        let [height, width] = self.reach(place);
        let (row, col) = match (place, self.pairs) {
            (Place::Index(index), _) => {
                let (index, cols) = (index - u32::from(!self.from_zero), u32::from(cols));
                (narrow(index / cols), narrow(index % cols))
            }
            (Place::Name { .. }, _) | (_, Pairs::XY) => {
                (rows.checked_sub(height)?, width.checked_sub(1)?)
            }
            _ => (height.checked_sub(1)?, width.checked_sub(1)?),
        };
        (row < rows && col < cols).then_some(Square::new(row, col))
    }

    /// Its indices, from 0.
    pub(crate) fn indices(&self) -> impl Iterator<Item = usize> + Clone {
        self.places.iter().filter_map(|place| match *place {
            Place::Index(index) => Some(index as usize - usize::from(!self.from_zero)),
            _ => None,
        })
    }
}

impl Place {
    pub(super) fn text(self) -> String {
        match self {
            Self::Name { col, rank } => format!("{}{rank}", Board::column_name(col)),
            Self::Pair(one, other) => format!("{one},{other}"),
            Self::Index(index) => index.to_string(),
        }
    }
}

/// Whether two numbers can be one pair. Only in brackets can a line end inside one.
pub(super) fn are_joined(one: &Token, other: &Token) -> bool {
    !other.gap.has(Gap::BRACKET.or(Gap::ARROW))
        && (!other.gap.has(Gap::LINE) || one.gap.has(Gap::BRACKET))
}

pub(super) fn too_wide() -> String {
    format!("no board has sides of more than {}", Board::MAX_SIDE)
}
