//! Tables for people. Their colour is stripped on the way to anything but a terminal.

use std::io::{self, Write};

use crate::board::{Board, Square};
use anstyle::{AnsiColor, Style};

use super::Grouped;
use super::records::{Records, Value};

pub(super) const PLAIN: Style = Style::new();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();

/// A board wider than this many characters is cut into panels.
const WIDEST: usize = 120;

/// Text in one style.
pub(super) type Field = (String, Style);

pub(super) fn field(value: &Value) -> Field {
    match value {
        Value::Count(count) if count.bits() == 0 => ("0".to_owned(), FAINT),
        Value::Count(count) => (Grouped(count).to_string(), PLAIN),
        Value::Number(number) => (Grouped(number).to_string(), PLAIN),
        Value::Chance(chance) => (percent(*chance), if *chance < 1.0 { BAD } else { PLAIN }),
        Value::Text(text) if text == "yes" => (text.clone(), GOOD),
        Value::Text(text) if text == "no" => (text.clone(), BAD),
        Value::Text(text) => (text.clone(), PLAIN),
        Value::Empty => ("?".to_owned(), FAINT),
    }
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
    let mut line = String::new();
    for word in text.split(' ') {
        if line.len() + word.len() > 80 {
            writeln!(out, "{}", std::mem::take(&mut line).trim_end())?;
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{}", line.trim_end())
}

/// Writes records under their column names.
pub(super) fn records(out: &mut dyn Write, records: &Records) -> io::Result<()> {
    let mut lines: Vec<Vec<Field>> =
        vec![records.columns.iter().map(|&c| (c.to_owned(), FAINT)).collect()];
    lines.extend(records.rows.iter().map(|row| row.iter().map(field).collect()));
    let width = |column: usize| lines.iter().map(|line| line[column].0.len()).max().unwrap_or(0);
    aligned(out, &lines, &(0..records.columns.len()).map(width).collect::<Vec<usize>>())
}

/// Writes a field on each square, between rank and file labels. Holes are `#`.
pub(super) fn board(
    out: &mut dyn Write,
    board: &Board,
    on: impl Fn(Square) -> Field,
) -> io::Result<()> {
    let on =
        |square: Square| if board.contains(square) { on(square) } else { ("#".to_owned(), FAINT) };
    let width = board.squares().map(|square| on(square).0.len()).fold(2, usize::max);
    let cols: Vec<u16> = (0..board.cols()).collect();
    let panels = (cols.len() * (width + 2) + 2).div_ceil(WIDEST);
    for (index, panel) in cols.chunks(cols.len().div_ceil(panels)).enumerate() {
        let files = panel.iter().map(|&col| (Board::column_name(col).to_string(), FAINT));
        let mut lines: Vec<Vec<Field>> =
            vec![[(String::new(), PLAIN)].into_iter().chain(files).collect()];
        for row in 0..board.rows() {
            let rank = ((board.rows() - row).to_string(), FAINT);
            lines.push(
                [rank]
                    .into_iter()
                    .chain(panel.iter().map(|&col| on(Square::new(row, col))))
                    .collect(),
            );
        }
        if index > 0 {
            writeln!(out)?;
        }
        aligned(
            out,
            &lines,
            &[vec![board.rows().to_string().len()], vec![width; panel.len()]].concat(),
        )?;
    }
    Ok(())
}

fn aligned(out: &mut dyn Write, lines: &[Vec<Field>], widths: &[usize]) -> io::Result<()> {
    let pad = |((text, style), &width): (&Field, &usize)| format!("{style}{text:>width$}{style:#}");
    for line in lines {
        writeln!(out, "{}", line.iter().zip(widths).map(pad).collect::<Vec<String>>().join("  "))?;
    }
    Ok(())
}
