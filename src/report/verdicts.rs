//! The answers of `check`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::routes::Path;
use super::{Format, Grouped, board_title, html, json, kind_name, svg};
use crate::check::Verdict;

/// The formats of [`verdict`].
pub const VERDICT_FORMATS: &[Format] = &[Format::Text, Format::Json, Format::Svg, Format::Html];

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
        Format::Json => {
            let details = json!({
                "is_tour": verdict.is_tour(),
                "passes": verdict.passes(),
                "verdict": verdict.to_string(),
                "notes": notes,
            });
            let kind = verdict.is_tour().then(|| kind_name(verdict.is_closed()));
            json::write_line(out, &Path::new(board, path, kind, placed(details, file, line)))
        }
        Format::Svg => {
            let picture = svg::route(board, path, verdict.misstep(), None);
            svg::write(out, &[picture.titled(&board_title(board), &verdict.to_string())])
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

/// Writes the line of JSON for what could not be read, with the fields of a [`verdict`].
pub fn unreadable(
    out: &mut dyn Write,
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
    json::write_line(out, &row)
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
