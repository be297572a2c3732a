//! The answers of `solve` and `check`.

use std::io::{self, Write};

use destrier::{Board, Reason, Route, Square};
use serde::Serialize;
use serde_json::json;

use super::json::Names;
use super::{Format, Grouped, board_title, json, kind_name, path, svg};
use crate::verdict::Verdict;

/// What `solve` has to show for one start.
pub(crate) struct Answer {
    pub(crate) board: Board,
    pub(crate) route: Option<Route>,
    pub(crate) source: Source,
}

/// Where a route came from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Rule,
    Repair,
    /// There is no tour, so it is the longest path, if that is known.
    Longest(Reason),
}

/// A path in JSON. Its `kind` is null unless it is a tour.
#[derive(Serialize)]
struct Path<'a> {
    board: String,
    start: Option<String>,
    end: Option<String>,
    kind: Option<&'static str>,
    #[serde(flatten)]
    details: serde_json::Value,
    squares: Names<'a>,
}

impl<'a> Path<'a> {
    fn new(
        board: &'a Board,
        squares: &'a [Square],
        kind: Option<&'static str>,
        details: serde_json::Value,
    ) -> Self {
        let [start, end] =
            [squares.first(), squares.last()].map(|s| s.map(|&s| board.name(s).to_string()));
        Self { board: board.to_string(), start, end, kind, details, squares: Names(board, squares) }
    }
}

/// Only JSON has anything to write without a route.
pub(crate) fn answer(out: &mut dyn Write, format: Format, answer: &Answer) -> io::Result<()> {
    let Answer { board, route, source } = answer;
    let squares = route.as_ref().map_or(&[][..], Route::squares);
    let kind =
        route.as_ref().filter(|route| route.is_tour()).map(|tour| kind_name(tour.is_closed()));
    match (format, route) {
        (Format::Json, _) => {
            let (source, reason) = match source {
                Source::Rule => ("rule", None),
                Source::Repair => ("repair", None),
                Source::Longest(reason) => ("longest", Some(reason.describe(board).to_string())),
            };
            let details = json!({ "source": route.as_ref().map(|_| source), "no_tour": reason });
            json::write_line(out, &Path::new(board, squares, kind, details))
        }
        (_, None) => Ok(()),
        (Format::Svg, Some(route)) => {
            let what =
                kind.map_or(format!("{} squares", squares.len()), |kind| format!("{kind} tour"));
            let caption =
                format!("{what} from {} to {}", board.name(route.start()), board.name(route.end()));
            svg::write(
                out,
                &[svg::route(board, squares, None).titled(&board_title(board), &caption)],
            )
        }
        (Format::Text, _) => path::text(out, board, squares),
        (Format::Arrows, _) => path::arrows(out, squares),
        _ => path::grid(out, board, squares),
    }
}

/// `line` is the verdict's place in a stream.
pub(crate) fn verdict(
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
pub(crate) struct Summary {
    open: u64,
    closed: u64,
    pub(crate) faulty: u64,
    pub(crate) unreadable: u64,
}

impl Summary {
    pub(crate) fn count_tour(&mut self, is_closed: bool) {
        *if is_closed { &mut self.closed } else { &mut self.open } += 1;
    }
}

pub(crate) fn summary(out: &mut dyn Write, format: Format, summary: Summary) -> io::Result<()> {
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
