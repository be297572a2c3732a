//! A grid of step numbers, with or without labels.

use crate::board::Board;

use super::ReadError;
use super::token::{Gap, Item, Token};

const NO_STEP: &str = "no step: a grid has numbers, # for a hole and . for a square not reached";

/// A rectangle of marks, in reading order.
#[derive(Debug)]
pub struct Grid {
    pub size: [u16; 2],
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A step, or if 0 perhaps a square not reached.
    Number(u32),
    Unreached,
    Hole,
}

pub(super) type Rows<'a> = Vec<&'a [Token]>;

pub(super) fn split(tokens: &[Token], at: Gap) -> impl DoubleEndedIterator<Item = &[Token]> {
    tokens.chunk_by(move |_, next| !next.gap.has(at))
}

/// The rows, less their labels. Brackets set them apart if they give rows of one length, else
/// lines do, or on a single line semicolons and slashes.
pub(super) fn rows(tokens: &[Token]) -> Rows<'_> {
    let even = |at: Gap| {
        let rows: Rows = split(tokens, at).collect();
        let is_even = rows.iter().all(|row| row.len() == rows[0].len() && row.len() > 1);
        (rows.len() > 1 && is_even).then_some(rows)
    };
    let lines: Rows = split(tokens, Gap::LINE).collect();
    let on_one_line = || even(Gap::BREAK).filter(|_| lines.len() == 1);
    without_labels(even(Gap::BRACKET).or_else(on_one_line).unwrap_or(lines))
}

/// Labels count up or down by one, as no line of a tour does. They are dropped only if step 1
/// is left, or a wrong grid would lose a line of its own.
fn without_labels(mut rows: Rows<'_>) -> Rows<'_> {
    let has_one =
        |rows: &[&[Token]]| rows.iter().copied().flatten().any(|t| t.item == Item::Number(1));
    if let [header, rest @ ..] = &rows[..]
        && (are_labels(header.iter()) || gives_size(header, rest))
        && has_one(rest)
    {
        rows.remove(0);
    }
    if let [rest @ .., footer] = &rows[..]
        && are_labels(footer.iter())
        && has_one(rest)
    {
        rows.pop();
    }
    for side in [<[Token]>::split_first, <[Token]>::split_last] {
        let (labels, rest): (Vec<&Token>, Rows) = rows.iter().filter_map(|row| side(row)).unzip();
        if rest.iter().all(|row| row.len() > 1) && are_labels(labels.into_iter()) && has_one(&rest)
        {
            rows = rest;
        }
    }
    rows
}

fn are_labels<'a>(tokens: impl ExactSizeIterator<Item = &'a Token> + Clone) -> bool {
    let values = tokens.clone().map(|token| match token.item {
        Item::Number(number) => usize::try_from(number).ok(),
        Item::Letter(letter) => Some(letter.into()),
        _ => None,
    });
    let counts_from = |first: usize| {
        let run = (first..first + tokens.len()).map(Some);
        values.clone().eq(run.clone()) || values.clone().eq(run.rev())
    };
    tokens.len() > 2 && (counts_from(0) || counts_from(1))
}

/// Whether a first line, like `5 6` or `6`, only announces the size of the grid below.
fn gives_size(header: &[Token], rest: &[&[Token]]) -> bool {
    let gives = |token: Option<&Token>, side: usize| {
        side > 2 && token.is_some_and(|token| token.item == Item::Number(side as i32))
    };
    header.len() <= 2 && gives(header.first(), rest.len()) && gives(header.last(), rest[0].len())
}

impl Grid {
    /// Reads rows, of which there must be at least one.
    pub(super) fn read(text: &str, rows: &[&[Token]]) -> Result<Self, ReadError> {
        let mark = |token: &Token| match token.item {
            Item::Number(number @ 0..) => Ok(Mark::Number(number as u32)),
            Item::Number(-1) | Item::Dots => Ok(Mark::Unreached),
            Item::Hashes => Ok(Mark::Hole),
            Item::Size(..) => Err(token.error(text, format!("the x after this is {NO_STEP}"))),
            _ => Err(token.is(text, NO_STEP)),
        };
        let marks = rows.iter().copied().flatten().map(mark).collect::<Result<Vec<Mark>, _>>()?;
        let width = rows[0].len();
        if let Some(row) = rows.iter().find(|row| row.len() != width) {
            let message = format!(
                "this row has {} squares and the first has {width}; \
                 write . for a square not reached and # for a hole",
                row.len()
            );
            return Err(row[0].error(text, message));
        }
        let is_past =
            |mark: &Mark| matches!(*mark, Mark::Number(step) if step as usize > marks.len());
        if let Some(row) = marks.iter().position(is_past).filter(|_| width == 1) {
            return Err(rows[row][0].is(text, "no step of this grid: set its numbers apart"));
        }
        let limit = Board::MAX_SIDE;
        if rows.len().max(width) > usize::from(limit) {
            return Err(rows[0][0].error(text, format!("no board has sides of more than {limit}")));
        }
        Ok(Self { size: [rows.len() as u16, width as u16], marks })
    }
}
