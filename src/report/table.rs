//! Tables for people. Their colour is stripped on the way to anything but a terminal.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use itertools::{Itertools, chain};
use num_bigint::BigUint;
use textwrap::{Options, WordSplitter};

use super::Grouped;
use super::records::{Records, Value};
use crate::board::{Board, Square};

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();

/// The columns of a terminal. A wider board is cut into panels, and longer figures are rounded.
pub(super) const WIDTH: usize = 80;

/// The room for a figure on a board, of which three fit in a line.
const ON_BOARD: usize = 23;

const ROUNDED: &str = "Figures like 1.2346e50 are rounded. CSV and JSON have every digit.";

/// Text in one style.
pub(super) type Field = (String, Style);

/// A value, rounded if it is a count that needs more `room`.
fn field(value: &Value, room: usize) -> Field {
    match value {
        Value::Count(count) if count.bits() == 0 => ("0".to_owned(), FAINT),
        Value::Count(count) => (figure(count, room), PLAIN),
        Value::Number(number) => (Grouped(number).to_string(), PLAIN),
        Value::Chance(chance) => (percent(*chance), if *chance < 1.0 { BAD } else { PLAIN }),
        Value::Text(text) if text == "yes" => (text.clone(), GOOD),
        Value::Text(text) if text == "no" => (text.clone(), BAD),
        Value::Text(text) => (text.clone(), PLAIN),
        Value::Empty => ("?".to_owned(), FAINT),
    }
}

/// A count with its commas, or if that is longer than `room`, rounded: `1.2346e50`.
pub(super) fn figure(count: &BigUint, room: usize) -> String {
    let digits = count.to_string();
    let lead = digits.get(..6).and_then(|lead| lead.parse::<u32>().ok());
    match lead.filter(|_| digits.len() + (digits.len() - 1) / 3 > room) {
        Some(lead) => {
            // Rounding 99999.5 up adds a digit.
            let lead = ((lead + 5) / 10).to_string();
            format!("{}.{}e{}", &lead[..1], &lead[1..5], digits.len() + lead.len() - 6)
        }
        None => Grouped(digits).to_string(),
    }
}

/// Writes a number with its commas on as many lines as it takes.
pub(super) fn long_number(out: &mut dyn Write, number: &str) -> io::Result<()> {
    // Lines are cut from the end, so that their groups line up.
    for line in format!("{number} ").as_bytes().rchunks(WIDTH - 4).rev() {
        let line = String::from_utf8_lossy(line);
        let padded = format!("{line:>0$}", WIDTH.min(number.len() + 5) - 2);
        if !line.trim().is_empty() {
            writeln!(out, "{STRONG}{}{STRONG:#}", padded.trim_end())?;
        }
    }
    Ok(())
}

/// A chance that reads as 0% or 100% only if it is.
pub(super) fn percent(chance: f64) -> String {
    match chance {
        0.0 | 1.0 => format!("{}%", chance * 100.0),
        _ => format!("{:.1}%", (chance * 100.0).clamp(0.1, 99.9)),
    }
}

pub(super) fn heading(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "{STRONG}{text}{STRONG:#}")
}

/// Writes prose, wrapped to 80 columns.
pub(super) fn paragraph(out: &mut dyn Write, text: &str) -> io::Result<()> {
    let options = Options::new(WIDTH).word_splitter(WordSplitter::NoHyphenation).break_words(false);
    writeln!(out, "{}", textwrap::fill(text, options))
}

/// Writes records under their column names, with the longest counts rounded if they must be.
pub(super) fn records(out: &mut dyn Write, records: &Records) -> io::Result<()> {
    let lines = |room: usize| -> Vec<Vec<Field>> {
        let header = records.columns.iter().map(|&name| (name.to_owned(), FAINT)).collect();
        let row = |row: &Vec<Value>| row.iter().map(|value| field(value, room)).collect();
        [header].into_iter().chain(records.rows.iter().map(row)).collect()
    };
    let widths = |lines: &[Vec<Field>]| -> Vec<usize> {
        let width =
            |column: usize| lines.iter().map(|line| line[column].0.len()).max().unwrap_or(0);
        (0..records.columns.len()).map(width).collect()
    };
    let whole = lines(usize::MAX);
    let full = widths(&whole);
    let fits =
        |&room: &usize| full.iter().map(|&width| width.min(room) + 2).sum::<usize>() - 2 <= WIDTH;
    // A rounded figure takes about ten columns, so a shorter one is left as it is.
    let room = (14..=WIDTH).rfind(fits).unwrap_or(14);
    let lines = lines(room);
    aligned(out, &lines, &widths(&lines))?;
    if lines == whole { Ok(()) } else { writeln!(out, "{FAINT}{ROUNDED}{FAINT:#}") }
}

/// Writes a count on each square, rounded if any is too long.
pub(super) fn board_of_counts(
    out: &mut dyn Write,
    on: &Board,
    counts: &BTreeMap<Square, &BigUint>,
) -> io::Result<()> {
    let is_rounded =
        counts.values().max().is_some_and(|most| Grouped(most).to_string().len() > ON_BOARD);
    let room = if is_rounded { 10 } else { ON_BOARD };
    board(out, on, |square| {
        field(&counts.get(&square).map(|&count| Value::count(count.clone())).into(), room)
    })?;
    if is_rounded { writeln!(out, "{FAINT}{ROUNDED}{FAINT:#}") } else { Ok(()) }
}

/// Writes a field on each square, between rank and file labels. Holes are `#`.
pub(super) fn board(
    out: &mut dyn Write,
    board: &Board,
    on: impl Fn(Square) -> Field,
) -> io::Result<()> {
    let on =
        |square: Square| if board.contains(square) { on(square) } else { ("#".to_owned(), FAINT) };
    let width = board
        .squares()
        .map(|square| on(square).0.len())
        .fold(Board::column_name(board.cols() - 1).to_string().len().max(2), usize::max);
    let (cols, margin) = ((0..board.cols()).collect_vec(), board.rows().to_string().len());
    let panels = cols.len().div_ceil(((WIDTH - margin) / (width + 2)).max(1));
    for (index, panel) in cols.chunks(cols.len().div_ceil(panels)).enumerate() {
        let files = panel.iter().map(|&col| (Board::column_name(col).to_string(), FAINT));
        let rank = |row: u16| {
            let fields = panel.iter().map(|&col| on(Square::new(row, col)));
            chain([((board.rows() - row).to_string(), FAINT)], fields).collect()
        };
        let header = chain([(String::new(), PLAIN)], files).collect();
        let lines = chain([header], (0..board.rows()).map(rank)).collect_vec();
        if index > 0 {
            writeln!(out)?;
        }
        aligned(out, &lines, &[vec![margin], vec![width; panel.len()]].concat())?;
    }
    Ok(())
}

fn aligned(out: &mut dyn Write, lines: &[Vec<Field>], widths: &[usize]) -> io::Result<()> {
    let pad = |((text, style), &width): (&Field, &usize)| format!("{style}{text:>width$}{style:#}");
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "{}", line.iter().zip(widths).map(pad).join("  ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_figure_is_rounded_to_five_digits() {
        let shown = |digits: &str| figure(&digits.parse().unwrap(), 11);
        assert_eq!(
            ["999999999", "1234550000", "9999950000"].map(shown),
            ["999,999,999", "1.2346e9", "1.0000e10"]
        );
    }
}
