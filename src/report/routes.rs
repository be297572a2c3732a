//! The answers of `solve`.

use std::io::{self, Write};

use crate::board::{Board, Route, Square};
use crate::solve::Reason;
use serde::Serialize;
use serde_json::json;

use super::json::Names;
use super::{Format, board_title, json, kind_name, path, svg};

/// What `solve` has to show for one start.
pub struct Answer {
    pub board: Board,
    pub route: Option<Route>,
    pub source: Source,
}

/// Where a route came from.
#[derive(Clone, Copy)]
pub enum Source {
    Rule,
    Repair,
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

/// Only JSON has anything to write without a route.
pub fn answer(out: &mut dyn Write, format: Format, answer: &Answer) -> io::Result<()> {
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
