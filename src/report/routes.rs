//! Routes, and the answers of `solve`.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use serde_json::json;

use super::json::Names;
use super::{Format, board_title, html, json, kind_name, path, svg};
use crate::board::{Board, Route, Square};
use crate::question::{Clues, Reason};

/// What a search for one tour has to show.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The board that was searched.
    pub board: Board,
    /// A route on that board, if there is one to show.
    pub route: Option<Route>,
    /// Where it came from.
    pub source: Source,
}

/// Where a route came from.
#[derive(Clone, Debug)]
pub enum Source {
    /// Warnsdorff's rule alone.
    Rule,
    /// A search, where the rule failed.
    Repair,
    /// A search for a tour that fits these clues, which pictures set apart.
    Clues(Clues),
    /// There is no tour, so it is the longest path, if that is known.
    Longest(Reason),
}

/// A path in JSON. Its `kind` is null unless it is a tour.
#[derive(Serialize)]
pub(super) struct Path<'a> {
    board: String,
    start: Option<String>,
    end: Option<String>,
    kind: Option<&'static str>,
    #[serde(flatten)]
    details: serde_json::Value,
    squares: Names<'a>,
}

impl<'a> Path<'a> {
    pub(super) fn new(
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

/// Writes a route as a grid, text, arrows, CSV, JSON, a picture or a page. One that does not lie
/// on `board` is refused.
pub fn route(out: &mut dyn Write, format: Format, board: &Board, route: &Route) -> io::Result<()> {
    let route = Route::new(board, route.squares().to_vec())
        .map_err(|error| io::Error::new(ErrorKind::InvalidInput, error))?;
    write_route(out, format, board, &route, None)
}

/// Writes an answer in the formats of [`route`]. Only JSON has anything to say without a route.
pub fn answer(out: &mut dyn Write, format: Format, answer: &Answer) -> io::Result<()> {
    let Answer { board, route, source } = answer;
    let clues = if let Source::Clues(clues) = source { Some(clues) } else { None };
    let (source, reason) = match source {
        Source::Rule => ("rule", None),
        Source::Repair => ("repair", None),
        Source::Clues(_) => ("clues", None),
        Source::Longest(reason) => ("longest", Some(reason.describe(board))),
    };
    match (format, route, &reason) {
        (Format::Json, ..) => {
            let squares = route.as_ref().map_or(&[][..], Route::squares);
            let details = json!({ "source": route.as_ref().map(|_| source), "no_tour": reason });
            json::write_line(
                out,
                &Path::new(board, squares, route.as_ref().and_then(kind), details),
            )
        }
        (_, None, _) => Ok(()),
        (Format::Html, Some(route), Some(reason)) => {
            let summary = format!("the longest path, {}; no tour: {reason}", caption(board, route));
            html::route(out, board, route, None, summary)
        }
        (_, Some(route), _) => write_route(out, format, board, route, clues),
    }
}

/// Writes an [`answer`] after another: a grid below a blank line, and CSV without its header.
pub fn further_answer(out: &mut dyn Write, format: Format, further: &Answer) -> io::Result<()> {
    match (format, &further.route) {
        (Format::Csv, Some(route)) => path::csv(out, &further.board, route.squares()),
        (Format::Grid, Some(_)) => writeln!(out).and_then(|()| answer(out, format, further)),
        _ => answer(out, format, further),
    }
}

fn write_route(
    out: &mut dyn Write,
    format: Format,
    board: &Board,
    route: &Route,
    clues: Option<&Clues>,
) -> io::Result<()> {
    let squares = route.squares();
    let summary = || caption(board, route) + clues.map_or("", |_| "; the clues are in boxes");
    match format {
        Format::Text => path::text(out, board, squares),
        Format::Arrows => path::arrows(out, squares),
        Format::Csv => {
            writeln!(out, "{}", path::CSV_HEADER)?;
            path::csv(out, board, squares)
        }
        Format::Json | Format::Jsonl => {
            json::write_line(out, &Path::new(board, squares, kind(route), json!({})))
        }
        Format::Svg => {
            let picture = svg::route(board, squares, None, clues);
            svg::write(out, &[picture.titled(&board_title(board), &summary())])
        }
        Format::Html => html::route(out, board, route, clues, summary()),
        Format::Grid | Format::Table => path::grid(out, board, squares),
    }
}

fn kind(route: &Route) -> Option<&'static str> {
    route.is_tour().then(|| kind_name(route.is_closed()))
}

fn caption(board: &Board, route: &Route) -> String {
    let length = format!("{} squares", route.squares().len());
    let what = kind(route).map_or(length, |kind| format!("{kind} tour"));
    format!("{what} from {} to {}", board.name(route.start()), board.name(route.end()))
}
