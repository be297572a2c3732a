//! Which square each character of a map stands on.

use super::{Row, Symbol, square};
use crate::board::Square;
use crate::read::{Problem, Setting};

/// The square of each symbol, row by row. There is at least one row.
pub(super) fn places(
    rows: &[Row],
    hole: char,
    is_hole_named: bool,
) -> Result<Vec<Square>, Problem> {
    // Delimiters count the cells, however wide those are.
    let is_delimited = rows.iter().any(|row| row.len() > 1)
        && rows.iter().all(|row| row.is_sorted_by(|one, next| one.field < next.field));
    let across = |symbol: &Symbol| if is_delimited { symbol.field } else { symbol.column };
    match hole {
        ' ' => among_blanks(rows, across, is_delimited),
        _ => all_drawn(rows, across, is_hole_named),
    }
}

/// Every square and hole is drawn, but for the holes that end a row if rows `may_be_short`.
fn all_drawn(
    rows: &[Row],
    across: impl Fn(&Symbol) -> usize,
    may_be_short: bool,
) -> Result<Vec<Square>, Problem> {
    let longest = rows.iter().rev().max_by_key(|row| row.len()).unwrap_or(&rows[0]);
    let (model, called) = if may_be_short { (longest, "longest") } else { (&rows[0], "first") };
    let blank =
        |symbol: &Symbol, message: String| symbol.problem(message).decided_by(Setting::BlankHoles);
    let pitch = |pair: &[Symbol]| across(&pair[1]) - across(&pair[0]);
    if let Some(uneven) = model.windows(2).find(|pair| pitch(pair) != pitch(model)) {
        let message = "the squares are unevenly spaced: give each row a line, and draw each hole";
        return Err(blank(&uneven[1], message.to_owned()));
    }
    for row in rows {
        let (length, width) = (row.len(), model.len());
        if length != width && !may_be_short {
            let message =
                format!("this row has {length} squares and holes, and the first has {width}");
            return Err(blank(&row[0], message));
        } else if row.iter().zip(model).any(|(own, other)| across(own) != across(other)) {
            let message = format!("this row is not in line with the {called}: draw each hole");
            return Err(blank(&row[0], message));
        }
    }
    let places = |(index, row): (usize, &Row)| (0..row.len()).map(move |col| square(index, col));
    Ok(rows.iter().enumerate().flat_map(places).collect())
}

/// Only the squares are drawn, on the widest lattice that holds them all.
fn among_blanks(
    rows: &[Row],
    across: impl Fn(&Symbol) -> usize,
    is_delimited: bool,
) -> Result<Vec<Square>, Problem> {
    let symbols = || rows.iter().flatten();
    let (top, left) = (rows[0][0].line, symbols().map(&across).min().unwrap_or(0));
    let down = symbols().map(|symbol| symbol.line - top).fold(0, common_factor).max(1);
    let offsets = symbols().map(|symbol| across(symbol) - left);
    let pitch = if is_delimited { 1 } else { offsets.fold(0, common_factor).max(1) };
    // In a spaced map, one square out of line would make a hole of every space.
    let gaps =
        || rows.iter().flat_map(|row| row.windows(2)).map(|two| across(&two[1]) - across(&two[0]));
    let touching = gaps().filter(|&gap| gap == pitch).count();
    if !is_delimited && pitch == 1 && 8 * touching < gaps().count() {
        let stray = symbols().find(|symbol| (across(symbol) + across(&rows[0][0])) % 2 == 1);
        return Err(stray
            .unwrap_or(&rows[0][0])
            .problem("this square is not in line with the others"));
    }
    if !is_delimited && has_wide_cells(rows) {
        return Err(
            rows[0][0].problem("the squares look wider than one character: draw each with one")
        );
    }
    Ok(symbols().map(|s| square((s.line - top) / down, (across(s) - left) / pitch)).collect())
}

/// Whether nearly all symbols are in runs of one width, 2 or 3, that end a run and a blank apart.
fn has_wide_cells(rows: &[Row]) -> bool {
    let runs =
        || rows.iter().flat_map(|row| row.chunk_by(|one, next| one.column + 1 == next.column));
    let Some(first) = runs().next().map(|run| run[run.len() - 1].column) else { return false };
    let pitch = runs().map(|run| run[run.len() - 1].column.abs_diff(first)).fold(0, common_factor);
    let full = runs().filter(|run| run.len() + 1 == pitch).count();
    (3..=4).contains(&pitch) && runs().count() > 2 * rows.len() && 4 * full > 3 * runs().count()
}

fn common_factor(one: usize, other: usize) -> usize {
    if other == 0 { one } else { common_factor(other, one % other) }
}
