//! Rows under named columns: what tables, CSV and JSON all write.

use std::fmt::{self, Display};

use num_bigint::BigUint;

use crate::board::{Board, Square};

pub(super) struct Records {
    pub(super) columns: Vec<&'static str>,
    pub(super) rows: Vec<Vec<Value>>,
}

/// One field. It displays as CSV has it.
#[derive(Clone)]
pub(super) enum Value {
    Text(String),
    /// A number of tours or paths, which may be too large for a JSON number.
    Count(BigUint),
    Number(usize),
    Chance(f64),
    /// Not computed, which is never the same as zero.
    Empty,
}

impl Value {
    pub(super) fn count(count: impl Into<BigUint>) -> Self {
        Self::Count(count.into())
    }

    pub(super) fn name(board: &Board, square: Square) -> Self {
        Self::Text(board.name(square).to_string())
    }

    /// The columns `square`, `row` and `col`.
    pub(super) fn place(board: &Board, square: Square) -> Vec<Self> {
        let line = |line: u16| Self::Number(usize::from(line) + 1);
        vec![Self::name(board, square), line(square.row()), line(square.col())]
    }
}

impl From<Option<Value>> for Value {
    fn from(value: Option<Self>) -> Self {
        value.unwrap_or(Self::Empty)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Count(count) => write!(f, "{count}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Chance(chance) => write!(f, "{chance:.6}"),
            Self::Empty => Ok(()),
        }
    }
}

impl Records {
    pub(super) fn without(mut self, unwanted: &[&str]) -> Self {
        while let Some(index) = self.columns.iter().position(|column| unwanted.contains(column)) {
            self.columns.remove(index);
            self.rows.iter_mut().for_each(|row| _ = row.remove(index));
        }
        self
    }
}
