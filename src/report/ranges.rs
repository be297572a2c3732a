//! The answer of `count` for a range of boards.

use std::io::{self, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::json;

use super::counts::{Counts, board_records, figures, noun, subject};
use super::records::{Records, Value};
use super::svg::{self, Series};
use super::{Format, csv, json, table};
use crate::board::Board;

/// Writes a row for each board, or plots them: as a table, CSV, JSON or SVG.
pub fn range(out: &mut dyn Write, format: Format, all: &[Counts]) -> io::Result<()> {
    let Some((first, last)) = all.first().zip(all.last()) else { return Ok(()) };
    let rows = all.iter().flat_map(|counts| board_records(counts).rows).collect();
    let mut records = Records { rows, ..board_records(first) };
    let title = format!(
        "{} on {} to {}",
        noun(first),
        size(first.question().board()),
        subject(last.question())
    );
    match format {
        Format::Csv => csv::write(out, &records),
        Format::Json => json::write_document(out, &json!({ "rows": json::rows(&records) })),
        Format::Svg => svg::write(
            out,
            &[plot(all)
                .titled(&title, "On a scale of powers of ten. Boards with none are left out.")],
        ),
        _ => {
            for (row, counts) in records.rows.iter_mut().zip(all) {
                row[0] = Value::Text(size(counts.question().board()));
            }
            table::heading(out, &title)?;
            table::records(
                out,
                &records.without(if first.cycles().is_some() { &[] } else { &["cycles"] }),
            )
        }
    }
}

fn size(board: &Board) -> String {
    format!("{}x{}", board.rows(), board.cols())
}

fn plot(all: &[Counts]) -> svg::Panel {
    let [first, last] = [0, all.len() - 1].map(|index| all[index].question().board());
    let (across, side): (&str, fn(&Board) -> u16) =
        match (first.rows() == last.rows(), first.cols() == last.cols()) {
            (true, _) => ("columns", Board::cols),
            (false, true) => ("rows", Board::rows),
            (false, false) => ("rows, with as many more columns", Board::rows),
        };
    let line = |name: &str, figure: fn(&Counts) -> Option<&BigUint>| {
        let point =
            |counts: &Counts| Some((side(counts.question().board()), log10(figure(counts)?)?));
        Series { name: name.to_owned(), points: all.iter().filter_map(point).collect() }
    };
    let name = figures(all[0].tours()).pop().map_or("", |(figure, _)| figure.name());
    let mut lines =
        vec![line(name, |counts| Some(counts.tours().total())), line("cycles", Counts::cycles)];
    lines.retain(|line| !line.points.is_empty());
    svg::plot(
        &lines,
        across,
        |power| if power == 0.0 { "1".to_owned() } else { format!("1e{power}") },
    )
}

/// The logarithm of a number above zero, which may be too large for a float.
fn log10(number: &BigUint) -> Option<f64> {
    let dropped = number.bits().checked_sub(1)?.saturating_sub(64);
    Some((number >> dropped).to_f64()?.log10() + dropped as f64 * std::f64::consts::LOG10_2)
}
