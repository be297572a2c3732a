//! The answers of `check`.

use std::io::{self, Write};

use serde_json::json;

use super::routes::Path;
use super::{Format, Grouped, board_title, json, kind_name, svg};
use crate::verdict::Verdict;

/// `line` is the verdict's place in a stream.
pub fn verdict(
    out: &mut dyn Write,
    format: Format,
    verdict: &Verdict,
    line: Option<u64>,
) -> io::Result<()> {
    let Verdict { board, path, fault, notes } = verdict;
    match format {
        Format::Json => {
            let kind = fault.is_none().then(|| kind_name(verdict.is_closed()));
            let mut details = json!({ "is_tour": fault.is_none(), "verdict": verdict.to_string(), "notes": notes });
            if let Some(line) = line {
                details["line"] = line.into();
            }
            json::write_line(out, &Path::new(board, path, kind, details))
        }
        Format::Svg => {
            let picture = svg::route(board, path, verdict.misstep());
            svg::write(out, &[picture.titled(&board_title(board), &verdict.to_string())])
        }
        _ => {
            let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            let notes: String = notes.iter().map(|note| format!(" ({note})")).collect();
            writeln!(out, "{line}{verdict}{notes}")
        }
    }
}

/// The lines of a stream, by what they held.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Summary {
    open: u64,
    closed: u64,
    pub faulty: u64,
    pub unreadable: u64,
}

impl Summary {
    pub fn count_tour(&mut self, is_closed: bool) {
        *if is_closed { &mut self.closed } else { &mut self.open } += 1;
    }
}

pub fn summary(out: &mut dyn Write, format: Format, summary: Summary) -> io::Result<()> {
    let Summary { open, closed, faulty, unreadable } = summary;
    let counts = [open, closed, open + closed, faulty, unreadable];
    if format == Format::Json {
        let names = ["open", "closed", "total", "not_tours", "unreadable"];
        let object: serde_json::Value =
            names.into_iter().zip(counts.map(|c| c.to_string())).collect();
        return json::write_line(out, &object);
    }
    let [open, closed, total, faulty, unreadable] = counts.map(Grouped);
    writeln!(
        out,
        "tours: {total} ({open} open, {closed} closed); not tours: {faulty}; unreadable: {unreadable}"
    )
}
