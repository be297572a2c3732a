//! The answers of `check`.

use std::io::{self, Write};

use itertools::{Itertools, chain};
use serde::Serialize;
use serde_json::{Value, json};

use super::records::{self, Records};
use super::routes::Path;
use super::svg::Drawing;
use super::{Format, Grouped, board_title, html, json, kind_name, svg};
use crate::check::Verdict;

/// The formats of [`verdict`].
pub const VERDICT_FORMATS: &[Format] =
    &[Format::Text, Format::Json, Format::Csv, Format::Tsv, Format::Svg, Format::Html];

/// The fields of JSON, as the columns of a gradebook.
const COLUMNS: [&str; 13] = [
    "file",
    "passes",
    "verdict",
    "board",
    "start",
    "end",
    "kind",
    "is_tour",
    "notes",
    "can_finish",
    "wrong",
    "line",
    "squares",
];

/// Writes what comes before the first [`verdict`]: the header of CSV, or else nothing.
pub fn verdict_header(out: &mut dyn Write, format: Format) -> io::Result<()> {
    let is_table = matches!(format, Format::Csv | Format::Tsv);
    if is_table {
        Records { columns: COLUMNS.into(), rows: Vec::new() }.write(out, format)
    } else {
        Ok(())
    }
}

/// Writes a line of JSON, or its fields as a row.
fn write_fields(out: &mut dyn Write, format: Format, fields: &impl Serialize) -> io::Result<()> {
    fn text(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            _ => value.to_string(),
        }
    }
    if format == Format::Json {
        return json::write_line(out, fields);
    }
    let fields = serde_json::to_value(fields)?;
    let field = |column: &str| match &fields[column] {
        Value::Array(all) => all.iter().map(text).join(if column == "notes" { "; " } else { " " }),
        one => text(one),
    };
    records::write_rows(out, format, [&COLUMNS.map(field).map(records::Value::Text).to_vec()])
}

/// The squares of the entries that keep a puzzle from being finished.
pub(crate) fn wrong_squares(verdict: &Verdict) -> Vec<String> {
    let wrong = verdict.review().iter().flat_map(|review| review.wrong.clone()).collect_vec();
    wrong.into_iter().map(|(_, own)| verdict.board().name(own).to_string()).collect()
}

/// Writes a verdict. Its `file` and its `line` are for telling it from others.
pub fn verdict(
    out: &mut dyn Write,
    format: Format,
    verdict: &Verdict,
    file: Option<&str>,
    line: Option<u64>,
) -> io::Result<()> {
    let (board, path) = (verdict.board(), verdict.path());
    let notes = verdict.notes();
    match format {
        Format::Json | Format::Csv | Format::Tsv => {
            let mut details = json!({
                "is_tour": verdict.is_tour(),
                "passes": verdict.passes(),
                "verdict": verdict.to_string(),
                "notes": notes,
            });
            if verdict.clues.is_some() {
                details["can_finish"] =
                    verdict.review().and_then(|review| review.can_finish).into();
                details["wrong"] = wrong_squares(verdict).into();
            }
            let kind = verdict.is_tour().then(|| kind_name(verdict.is_closed()));
            write_fields(out, format, &Path::new(board, path, kind, placed(details, file, line)))
        }
        Format::Svg => {
            let drawing = Drawing {
                path,
                is_closed: verdict.is_closed(),
                clues: verdict.clues.as_ref(),
                verdict: Some(verdict),
            };
            let caption =
                chain([verdict.to_string()], notes.iter().map(|note| format!("({note})")))
                    .join(" ");
            svg::write(
                out,
                &[svg::route(board, drawing, svg::WHOLE).titled(&board_title(board), &caption)],
            )
        }
        Format::Html => html::verdict(out, verdict),
        _ => {
            // A name with a line end in it must not pass for another file's verdict.
            let file = file.map(|file| file.replace(char::is_control, "\u{fffd}") + ": ");
            let line = line.map(|line| format!("line {line}: "));
            let place: String = file.into_iter().chain(line).collect();
            writeln!(
                out,
                "{place}{verdict}{}",
                String::from_iter(notes.iter().map(|n| format!(" ({n})")))
            )
        }
    }
}

/// Writes the line of JSON or CSV for what could not be read, with the fields of a [`verdict`].
pub fn unreadable(
    out: &mut dyn Write,
    format: Format,
    reason: &str,
    file: Option<&str>,
    line: Option<u64>,
) -> io::Result<()> {
    let row = json!({
        "board": null,
        "start": null,
        "end": null,
        "kind": null,
        "is_tour": false,
        "passes": false,
        "verdict": format!("cannot be read: {reason}"),
        "notes": [],
    });
    let mut row = placed(row, file, line);
    row["squares"] = json!([]);
    write_fields(out, format, &row)
}

fn placed(mut row: Value, file: Option<&str>, line: Option<u64>) -> Value {
    if let Some(file) = file {
        row["file"] = file.into();
    }
    if let Some(line) = line {
        row["line"] = line.into();
    }
    row
}

/// The lines of a stream, by what they held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Open tours that pass.
    pub open: u64,
    /// Closed tours that pass.
    pub closed: u64,
    /// Paths that are no tours, or not the tours asked for.
    pub faulty: u64,
    /// Lines that are no paths.
    pub unreadable: u64,
}

impl Summary {
    /// Adds a tour that passes.
    pub fn count_tour(&mut self, is_closed: bool) {
        *if is_closed { &mut self.closed } else { &mut self.open } += 1;
    }
}

/// Writes the totals of a stream, as JSON or else as text.
pub fn summary(out: &mut dyn Write, format: Format, summary: Summary) -> io::Result<()> {
    let Summary { open, closed, faulty, unreadable } = summary;
    let counts = [open, closed, open + closed, faulty, unreadable];
    if format == Format::Json {
        let names = ["open", "closed", "total", "not_tours", "unreadable"];
        let object: Value = names.into_iter().zip(counts.map(|c| c.to_string())).collect();
        return json::write_line(out, &object);
    }
    let [open, closed, total, faulty, unreadable] = counts.map(Grouped);
    writeln!(
        out,
        "tours: {total} ({open} open, {closed} closed); not tours: {faulty}; unreadable: {unreadable}"
    )
}
