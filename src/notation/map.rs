//! A drawing of a board: `.` for a square and `#` for a hole.

use std::collections::BTreeSet;

use crate::board::{Board, Square};

use super::ReadError;
use super::token::plain;

/// One character of a map: its first byte, its column on the line, and what it stands for.
#[derive(Clone, Copy)]
struct Symbol {
    at: usize,
    column: usize,
    plain: char,
}

/// Reads a map. With a `hole` of the user's choice, any one other character is a square.
pub fn read_map(text: &str, hole: Option<char>) -> Result<Board, ReadError> {
    let error = |symbol: &Symbol, message: String| ReadError::new(text, symbol.at, message);
    let mut square = hole.is_none().then_some('.');
    let hole = hole.map_or('#', |hole| plain(hole).to_ascii_lowercase());
    let rows = without_labels(text, lines(text, hole)?, hole)?;
    let first = rows.first().ok_or_else(|| ReadError::new(text, 0, "the map has no squares"))?;
    let pitch = |pair: &[Symbol]| pair[1].column - pair[0].column;
    if let Some(uneven) = first.windows(2).find(|pair| pitch(pair) != pitch(first)) {
        let message = "the squares are unevenly spaced: give each row a line, and draw each hole";
        return Err(error(&uneven[1], message.to_owned()));
    }
    let mut holes: Vec<Square> = Vec::new();
    for (row, symbols) in rows.iter().enumerate() {
        for (col, symbol) in symbols.iter().enumerate() {
            if symbol.plain == hole {
                holes.push(Square::new(row as u16, col as u16));
            } else if symbol.plain != *square.get_or_insert(symbol.plain) {
                let found: String =
                    text[symbol.at..].chars().take(1).flat_map(char::escape_debug).collect();
                let message = format!(
                    "`{found}` could mean a hole or a square: draw holes as # and squares as . \
                     or name the character for a hole with --hole-char"
                );
                return Err(error(symbol, message));
            }
        }
        if symbols.len() != first.len() {
            let (length, width) = (symbols.len(), first.len());
            let message =
                format!("this row has {length} squares and holes, and the first has {width}");
            return Err(error(&symbols[0], message));
        } else if symbols.iter().zip(first).any(|(own, above)| own.column != above.column) {
            let message = "this row is not in line with the first: draw a hole, never a blank";
            return Err(error(&symbols[0], message.to_owned()));
        }
    }
    let side = |length: usize| u16::try_from(length).unwrap_or(u16::MAX);
    let board = Board::new(side(rows.len()), side(first.len())).and_then(|b| b.with_holes(holes));
    board.map_err(|refusal| error(&first[0], refusal.to_string()))
}

/// The symbols of each line that has any, less spaces and borders.
fn lines(text: &str, hole: char) -> Result<Vec<Vec<Symbol>>, ReadError> {
    // Room for labels and titles, short of letting a wrong file fill the memory.
    let most = 2 * usize::from(Board::MAX_SIDE);
    let is_drawn = |symbol: &Symbol| match symbol.plain {
        plain if plain == hole => true,
        '|' | '+' | '-' | '=' | ',' | ';' | ':' | '[' | ']' | '"' | '\'' | '`' | '─'..='╿' => {
            false
        }
        plain => !plain.is_whitespace() && plain != '\x1a',
    };
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let symbols = line.char_indices().enumerate().map(|(column, (at, raw))| Symbol {
            at: start + at,
            column,
            plain: plain(raw).to_ascii_lowercase(),
        });
        let symbols: Vec<Symbol> = symbols.filter(is_drawn).take(most).collect();
        if symbols.len().max(lines.len()) == most {
            let message = format!("no board has sides of more than {}", Board::MAX_SIDE);
            return Err(ReadError::new(text, start, message));
        }
        lines.extend(Some(symbols).filter(|symbols| !symbols.is_empty()));
        start += line.len();
    }
    Ok(lines)
}

/// Drops titles and column labels above and below, and row numbers on either side.
fn without_labels(
    text: &str,
    mut rows: Vec<Vec<Symbol>>,
    hole: char,
) -> Result<Vec<Vec<Symbol>>, ReadError> {
    let is_title = |row: &Vec<Symbol>| {
        let written = || row.iter().map(|s| s.plain).filter(|&c| c.is_alphanumeric() && c != hole);
        2 * written().count() > row.len() && written().collect::<BTreeSet<char>>().len() > 2
    };
    let has_rank = |row: &Vec<Symbol>| {
        let digits = row.iter().take_while(|symbol| symbol.plain.is_ascii_digit()).count();
        digits > 0 && row.get(digits).is_some_and(|next| next.plain == hole || next.plain == '.')
    };
    let is_margin = |row: &Vec<Symbol>| is_title(row) && !has_rank(row);
    let has_files = rows.iter().any(|row| {
        row.iter().map(|s| s.plain).take(3).eq(['a', 'b', 'c'])
            || row.iter().rev().map(|s| s.plain).take(3).eq(['a', 'b', 'c'])
    });
    rows.drain(..rows.iter().take_while(|row| is_margin(row)).count());
    rows.truncate(rows.len() - rows.iter().rev().take_while(|row| is_margin(row)).count());
    for on_right in [false, true] {
        let labels: Vec<String> = rows.iter().map(|row| digits(row, on_right)).collect();
        if !hole.is_ascii_digit() && count_by_one(&labels) {
            if has_files && labels.len() > 1 && matches!(labels[0].as_str(), "0" | "1") {
                let message = "these labels put a1 at the top, but it is the bottom left: \
                               turn the map over, or remove them";
                return Err(ReadError::new(text, rows[0][0].at, message));
            }
            for (row, label) in rows.iter_mut().zip(labels) {
                let first = if on_right { row.len() - label.len() } else { 0 };
                // The dot of `1. . . #` belongs to the label.
                let is_dotted = matches!(row[label.len() - 1..], [digit, dot, next, ..]
                    if !on_right && dot.column == digit.column + 1 && next.column > dot.column + 1 && dot.plain == '.');
                row.drain(first..first + label.len() + usize::from(is_dotted));
            }
        }
    }
    rows.retain(|row| !row.is_empty());
    Ok(rows)
}

/// The digits at one end of a row.
fn digits(row: &[Symbol], on_right: bool) -> String {
    let is_digit = |symbol: &&Symbol| symbol.plain.is_ascii_digit();
    let label = match on_right {
        true => &row[row.len() - row.iter().rev().take_while(is_digit).count()..],
        false => &row[..row.iter().take_while(is_digit).count()],
    };
    label.iter().map(|symbol| symbol.plain).collect()
}

fn count_by_one(labels: &[String]) -> bool {
    let values = labels.iter().map(|label| label.parse::<usize>().ok());
    (0..=1).any(|first| {
        let run = (first..first + labels.len()).map(Some);
        values.clone().eq(run.clone()) || values.clone().eq(run.rev())
    })
}
