//! The titles and labels around a map.

use std::collections::BTreeSet;

use super::{Row, Symbol};
use crate::read::Problem;

/// Drops titles and column labels above and below, and row numbers on either side.
pub(super) fn without_labels(mut rows: Vec<Row>, hole: char) -> Result<Vec<Row>, Problem> {
    let has_files = rows.iter().any(|row| are_files(row.iter()) || are_files(row.iter().rev()));
    rows.drain(..rows.iter().take_while(|row| is_margin(row, hole)).count());
    rows.truncate(rows.len() - rows.iter().rev().take_while(|row| is_margin(row, hole)).count());
    if rows.first().is_some_and(|first| gives_size(first, &rows[1..])) {
        rows.remove(0);
    }
    for side in [Side::Left, Side::Right] {
        let labels: Vec<String> = rows.iter().map(|row| side.digits(row)).collect();
        // In a map that is drawn with digits, two rows can count by chance.
        let is_lone = |(row, label): (&Row, &String)| {
            row.iter().filter(|symbol| symbol.plain.is_ascii_digit()).count() == label.len()
        };
        let is_clear =
            rows.len() > 2 || !hole.is_ascii_digit() && rows.iter().zip(&labels).all(is_lone);
        if !is_clear || !count_by_one(&labels) {
            continue;
        } else if has_files && labels.len() > 1 && matches!(labels[0].as_str(), "0" | "1") {
            return Err(rows[0][0].problem(
                "these labels put a1 at the top, but it is the bottom left: \
                 turn the map over, or remove them",
            ));
        }
        for (row, label) in rows.iter_mut().zip(labels) {
            side.remove(row, label.len());
        }
        rows.retain(|row| !row.is_empty());
    }
    Ok(rows)
}

fn are_files<'a>(symbols: impl Iterator<Item = &'a Symbol>) -> bool {
    symbols.map(|symbol| symbol.plain).take(3).eq(['a', 'b', 'c'])
}

/// Whether a row is mostly letters and digits of several kinds, and no row behind its label.
fn is_margin(row: &Row, hole: char) -> bool {
    let written = || row.iter().map(|s| s.plain).filter(|&c| c.is_alphanumeric() && c != hole);
    let label = Side::Left.digits(row).len();
    let is_labelled = label > 0
        && row.get(label).is_some_and(|next| {
            let is_drawn = |symbol: &&Symbol| symbol.plain == hole || symbol.plain == next.plain;
            let drawn = row[label..].iter().filter(is_drawn).count();
            next.plain == hole || next.plain == '.' || drawn > 1 && label + drawn + 1 >= row.len()
        });
    2 * written().count() > row.len()
        && written().collect::<BTreeSet<char>>().len() > 2
        && !is_labelled
}

/// Whether a first line, like `5 6` or `6`, only announces the size of the map below.
fn gives_size(first: &Row, rest: &[Row]) -> bool {
    let written: String = first.iter().map(|symbol| symbol.plain).filter(|&s| s != 'x').collect();
    let (rows, cols) = (rest.len(), rest.iter().map(Vec::len).max().unwrap_or(0));
    rows > 1 && (written == format!("{rows}{cols}") || written == rows.to_string())
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

impl Side {
    /// The number at this end of a row, or nothing.
    fn digits(self, row: &[Symbol]) -> String {
        let is_one_number = |one: &Symbol, next: &Symbol| {
            one.plain.is_ascii_digit()
                && next.plain.is_ascii_digit()
                && next.column == one.column + 1
        };
        let mut runs = row.chunk_by(is_one_number);
        let run = if matches!(self, Self::Left) { runs.next() } else { runs.next_back() };
        run.into_iter().flatten().map(|symbol| symbol.plain).filter(char::is_ascii_digit).collect()
    }

    fn remove(self, row: &mut Row, digits: usize) {
        match self {
            Self::Right => row.truncate(row.len() - digits),
            Self::Left => drop(row.drain(..digits + usize::from(has_full_stop(row, digits)))),
        }
    }
}

/// In `1. . . #` the first dot belongs to the label: it touches the digit, and a blank follows.
fn has_full_stop(row: &[Symbol], digits: usize) -> bool {
    let [digit, dot, next, ..] = row[digits - 1..] else { return false };
    let touches = |one: Symbol, other: Symbol| other.column == one.column + 1;
    dot.plain == '.' && touches(digit, dot) && !touches(dot, next)
}

fn count_by_one(labels: &[String]) -> bool {
    let values = labels.iter().map(|label| label.parse::<usize>().ok());
    (0..=1).any(|first| {
        let run = (first..first + labels.len()).map(Some);
        values.clone().eq(run.clone()) || values.clone().eq(run.rev())
    })
}
