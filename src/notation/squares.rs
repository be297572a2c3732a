//! The one grammar for lists of squares, in flags and in files.

use crate::board::{Board, Square};

use super::ReadError;
use super::token::{Gap, Item, Token, narrow, tokens};

const NO_SQUARE: &str = "no square: write one as in chess, like b3, or as ROW,COL, like 4,2";

/// Squares as they were written, before a board gives them their places.
#[derive(Clone, Debug, Default)]
pub struct List {
    places: Vec<Place>,
    /// Whether its pairs count from 0.
    from_zero: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Name { col: u16, rank: u16 },
    Pair { row: u16, col: u16 },
}

impl List {
    /// Reads names and pairs. `cols` is the board's width, if known.
    pub(super) fn read(text: &str, tokens: &[Token], cols: Option<u16>) -> Result<Self, ReadError> {
        Self::read_each(text, tokens, cols, |_, _| Ok(())).map(Self::into_path)
    }

    /// Reads a flag that holds a set of squares, which need not be on the board.
    pub fn read_set(text: &str, cols: Option<u16>) -> Result<Self, ReadError> {
        let tokens = tokens(text)?;
        refuse_ranges(text, &tokens)?;
        Self::read_each(text, &tokens, cols, |token, place| refuse_zero(text, token, place))
    }

    fn read_each(
        text: &str,
        tokens: &[Token],
        cols: Option<u16>,
        vet: impl Fn(Token, Place) -> Result<(), ReadError>,
    ) -> Result<Self, ReadError> {
        // A path cannot reach the column `nf` without passing others of two letters.
        let is_long =
            |token: &Token| matches!(token.item, Item::Name { col: 26.., after_piece: None, .. });
        let cols =
            cols.unwrap_or_else(|| if tokens.iter().any(is_long) { Board::MAX_SIDE } else { 26 });
        let mut list = Self { places: Vec::with_capacity(tokens.len()), from_zero: false };
        let mut rest = tokens.iter().copied().filter(|token| token.item != Item::Dots).peekable();
        while let Some(token) = rest.next() {
            let count = list.places.len();
            let place = match (token.item, rest.peek()) {
                (Item::Name { rank: 0, .. }, _) => {
                    return Err(token.is(text, "no square: ranks count from 1"));
                }
                (Item::Name { col, after_piece: Some(letter), rank }, _) if col >= cols => {
                    Place::Name { col: letter.into(), rank }
                }
                (Item::Name { col, rank, .. }, _) => Place::Name { col, rank },
                // A move number, as in `1. Nf3`.
                (Item::Number(number), Some(Token { item: Item::Name { .. }, .. }))
                    if [count, count + 1, count / 2 + 1]
                        .map(Ok)
                        .contains(&usize::try_from(number)) =>
                {
                    continue;
                }
                (
                    Item::Number(row @ 0..),
                    Some(&Token { item: Item::Number(col @ 0..), gap, .. }),
                ) if !gap.has(Gap::BRACKET.or(Gap::ARROW).or(Gap::LINE)) => {
                    rest.next();
                    list.from_zero |= row == 0 || col == 0;
                    Place::Pair { row: narrow(row), col: narrow(col) }
                }
                _ => return Err(token.is(text, NO_SQUARE)),
            };
            if place.reach().into_iter().any(|reach| reach > Board::MAX_SIDE) {
                let limit = Board::MAX_SIDE;
                return Err(token.error(text, format!("no board has sides of more than {limit}")));
            }
            vet(token, place)?;
            list.places.push(place);
        }
        Ok(list)
    }

    /// A path written in whole moves, as in `a1-b3 b3-c5`, names each inner square twice.
    fn into_path(mut self) -> Self {
        if let [first, inner @ .., last] = &self.places[..]
            && inner.chunks(2).all(|two| matches!(two, [to, from] if to == from))
        {
            let once = inner.iter().step_by(2);
            self.places = [first].into_iter().chain(once).chain([last]).copied().collect();
        }
        self
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_from_zero(&self) -> bool {
        self.from_zero
    }

    /// The rows and columns of the smallest board that holds the list.
    pub fn extent(&self) -> [u16; 2] {
        self.places.iter().fold([1, 1], |[rows, cols], &place| {
            let [height, width] = self.one_based(place).reach();
            [rows.max(height), cols.max(width)]
        })
    }

    /// Each square on a board of this size. One that is outside gives its name instead.
    pub fn squares(&self, size: [u16; 2]) -> impl Iterator<Item = Result<Square, String>> {
        self.places
            .iter()
            .map(move |&place| self.one_based(place).square(size).ok_or_else(|| place.name()))
    }

    fn one_based(&self, place: Place) -> Place {
        match place {
            Place::Pair { row, col } if self.from_zero => {
                Place::Pair { row: row + 1, col: col + 1 }
            }
            _ => place,
        }
    }
}

impl Place {
    fn reach(self) -> [u16; 2] {
        match self {
            Self::Name { col, rank } => [rank, col + 1],
            Self::Pair { row, col } => [row, col],
        }
    }

    fn square(self, [rows, cols]: [u16; 2]) -> Option<Square> {
        let (row, col) = match self {
            Self::Name { col, rank } => (rows.checked_sub(rank)?, col),
            Self::Pair { row, col } => (row.checked_sub(1)?, col.checked_sub(1)?),
        };
        (row < rows && col < cols).then_some(Square::new(row, col))
    }

    fn name(self) -> String {
        match self {
            Self::Name { col, rank } => format!("{}{rank}", Board::column_name(col)),
            Self::Pair { row, col } => format!("{row},{col}"),
        }
    }
}

fn refuse_zero(text: &str, token: Token, place: Place) -> Result<(), ReadError> {
    match place.reach().contains(&0) {
        true => Err(token.error(text, "rows and columns count from 1 here: the top left is 1,1")),
        false => Ok(()),
    }
}

fn refuse_ranges(text: &str, tokens: &[Token]) -> Result<(), ReadError> {
    let is_range = |token: &&Token| {
        token.item == Item::Dots || token.gap.has(Gap::RANGE) && !token.gap.has(Gap::ARROW)
    };
    match tokens.iter().skip(1).find(is_range) {
        Some(token) => {
            Err(token.error(text, "this looks like a range: name each square, as in a1,a2,a3"))
        }
        None => Ok(()),
    }
}

fn read_flag(text: &str, tokens: &[Token], board: &Board) -> Result<List, ReadError> {
    let size @ [rows, cols] = [board.rows(), board.cols()];
    List::read_each(text, tokens, Some(cols), |token, place| {
        refuse_zero(text, token, place)?;
        let off = || token.error(text, format!("{} is off the {rows}x{cols} board", place.name()));
        place.square(size).map(drop).ok_or_else(off)
    })
}

/// The squares of a flag, in order. Pairs count from 1.
pub fn read_path(text: &str, board: &Board) -> Result<Vec<Square>, ReadError> {
    let path = read_flag(text, &tokens(text)?, board)?.into_path();
    Ok(path.squares([board.rows(), board.cols()]).flatten().collect())
}

/// The same, where the order means nothing, so that `a1-a3` might be taken for a range.
pub fn read_set(text: &str, board: &Board) -> Result<Vec<Square>, ReadError> {
    let tokens = tokens(text)?;
    refuse_ranges(text, &tokens)?;
    let set = read_flag(text, &tokens, board)?;
    Ok(set.squares([board.rows(), board.cols()]).flatten().collect())
}

pub fn read_square(text: &str, board: &Board) -> Result<Square, ReadError> {
    match read_path(text, board)?[..] {
        [square] => Ok(square),
        _ => Err(ReadError::new(text, 0, "give exactly one square")),
    }
}

/// Reads `ROWSxCOLS`, or one number for a square board.
pub fn read_board(text: &str) -> Result<Board, String> {
    let tokens = tokens(text).unwrap_or_default();
    let (rows, cols) = match tokens.iter().map(|token| token.item).collect::<Vec<Item>>()[..] {
        [Item::Size(rows, cols)] => (rows, cols),
        [Item::Number(side @ 0..)] => (narrow(side), narrow(side)),
        // Alone, `6 x6` cannot be a move number and a square.
        [Item::Number(rows @ 0..), Item::Name { col: 23, rank, .. }] => (narrow(rows), rank),
        _ => return Err("write a board as ROWSxCOLS, like 6x6".to_owned()),
    };
    Board::new(rows, cols)
        .map_err(|_| format!("a board's sides must be from 1 to {}", Board::MAX_SIDE))
}
