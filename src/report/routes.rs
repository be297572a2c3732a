//! Routes, and the answers of `solve`. `check` reads their text back.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::json::Names;
use super::records::{self, Value};
use super::svg::Drawing;
use super::title::{title, with_rule};
use super::{Format, board_title, html, json, kind_name, svg};
use crate::board::{Board, Route, Square};
use crate::question::{Clues, Question, Reason};
use crate::solve::rule::Rule;

/// What a search for one tour has to show.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    /// What was asked.
    pub(crate) question: Question,
    /// The rule that went first. Titles name any but the plain one.
    pub(crate) rule: Rule,
    /// A route on its board, if there is one to show.
    pub(crate) route: Option<Route>,
    /// Where it came from.
    pub(crate) source: Source,
}

/// Where a route came from.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// Warnsdorff's rule alone.
    Rule,
    /// A search, where the rule failed.
    Repair,
    /// A search for a tour that fits the clues, which pictures set apart.
    Clues,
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

/// The formats of [`route`].
pub const ROUTE_FORMATS: &[Format] = {
    use Format::*;
    &[Grid, Text, Arrows, Csv, Tsv, Json, Svg, Html]
};

/// Writes a route.
pub fn route(out: &mut dyn Write, format: Format, route: &Route) -> io::Result<()> {
    write_route(out, format, route, None, [board_title(route.board()), caption(route)])
}

/// The formats of several tours: those of a [`Listing`](super::Listing), and those of a [`gallery`].
pub const TOUR_FORMATS: &[Format] = {
    use Format::*;
    &[Text, Grid, Csv, Tsv, Jsonl, Svg, Html]
};

/// The most tours in a [`gallery`].
pub const MOST_PICTURED: usize = 36;

/// Draws a few tours of one board side by side, or writes a page that replays each.
pub fn gallery(out: &mut dyn Write, format: Format, tours: &[Route]) -> io::Result<()> {
    let Some(board) = tours.first().map(Route::board) else { return Ok(()) };
    if tours.len() > MOST_PICTURED {
        return Err(io::Error::other(format!(
            "a picture shows at most {MOST_PICTURED} tours: ask for fewer"
        )));
    }
    let title = title(
        if tours.len() == 1 { "a tour" } else { "some tours" },
        &Question::new(board.clone()),
    );
    if format == Format::Html {
        return html::gallery(out, &title, tours.iter().map(|tour| (tour, caption(tour))));
    }
    let room = match tours.len() {
        1 => svg::WHOLE,
        2 | 4 => svg::HALF,
        _ => svg::THIRD,
    };
    let panel = |(number, tour): (usize, &Route)| {
        svg::route(board, tour.into(), room).titled("", &format!("{number}. {}", caption(tour)))
    };
    let panels = [svg::Panel::heading(&title)].into_iter().chain((1..).zip(tours).map(panel));
    svg::write(out, &panels.collect_vec())
}

/// Writes an answer. Only JSON has anything to say without a route.
pub(crate) fn answer(out: &mut dyn Write, format: Format, answer: &Answer) -> io::Result<()> {
    let (question, board, route) =
        (&answer.question, answer.question.board(), answer.route.as_ref());
    let (source, reason) = match &answer.source {
        Source::Rule => ("rule", None),
        Source::Repair => ("repair", None),
        Source::Clues => ("clues", None),
        Source::Longest(reason) => ("longest", Some(reason.describe(board))),
    };
    if format == Format::Json {
        let details = json!({ "source": route.map(|_| source), "no_tour": reason });
        let squares = route.map_or(&[][..], Route::squares);
        return json::write_line(out, &Path::new(board, squares, route.and_then(kind), details));
    }
    let Some(route) = route else { return Ok(()) };
    let caption = caption(route);
    let (what, caption) = match reason {
        Some(why) => (
            "no tour",
            format!("There is no such tour: {why}. This is the longest path, {caption}."),
        ),
        None if question.clues().is_some() => ("tour", caption + "; the clues are in boxes"),
        None if route.is_tour() => ("tour", caption),
        None => ("Warnsdorff's rule", caption),
    };
    let title = with_rule(title(what, question), &answer.rule);
    write_route(out, format, route, question.clues(), [title, caption])
}

/// Writes an [`answer`] after another: a grid below a blank line, and CSV without its header.
pub(crate) fn further_answer(
    out: &mut dyn Write,
    format: Format,
    further: &Answer,
) -> io::Result<()> {
    match (format, &further.route) {
        (Format::Csv | Format::Tsv, Some(route)) => write_rows(out, format, route),
        (Format::Grid, Some(_)) => writeln!(out).and_then(|()| answer(out, format, further)),
        _ => answer(out, format, further),
    }
}

fn write_route(
    out: &mut dyn Write,
    format: Format,
    route: &Route,
    clues: Option<&Clues>,
    [title, caption]: [String; 2],
) -> io::Result<()> {
    let (board, squares) = (route.board(), route.squares());
    match format {
        Format::Text => writeln!(out, "{route}"),
        Format::Arrows => {
            let pairs = squares.iter().format_with("->", |square, write| {
                write(&format_args!("({} {})", square.row() + 1, square.col() + 1))
            });
            writeln!(out, "{}\n{pairs}", squares.len() - 1)
        }
        Format::Csv | Format::Tsv => {
            writeln!(out, "step{0}square{0}row{0}col", char::from(format.separator()))?;
            write_rows(out, format, route)
        }
        Format::Json | Format::Jsonl => {
            json::write_line(out, &Path::new(board, squares, kind(route), json!({})))
        }
        Format::Svg => {
            let picture = svg::route(board, Drawing { clues, ..route.into() }, svg::WHOLE);
            svg::write(out, &[picture.titled(&title, &caption)])
        }
        Format::Html => html::route(out, &title, route, clues, caption),
        _ => write_grid(out, route),
    }
}

fn kind(route: &Route) -> Option<&'static str> {
    route.is_tour().then(|| kind_name(route.is_closed()))
}

fn caption(route: &Route) -> String {
    let [start, end] = [route.start(), route.end()].map(|square| route.board().name(square));
    let length = format!("{} squares", route.squares().len());
    format!("{} from {start} to {end}", kind(route).map_or(length, |kind| format!("{kind} tour")))
}

/// `1,a6,1,1` and so on. There may be millions, so only those whose names need care are gathered.
fn write_rows(out: &mut dyn Write, format: Format, route: &Route) -> io::Result<()> {
    if route.board().is_graph() {
        let row = |(&square, step)| {
            [vec![Value::Number(step)], Value::place(route.board(), square)].concat()
        };
        return records::write_rows(
            out,
            format,
            &route.squares().iter().zip(1..).map(row).collect_vec(),
        );
    }
    let gap = char::from(format.separator());
    route.squares().iter().zip(1_usize..).try_for_each(|(&square, step)| {
        let (name, row, col) = (route.board().name(square), square.row() + 1, square.col() + 1);
        writeln!(out, "{step}{gap}{name}{gap}{row}{gap}{col}")
    })
}

pub(super) fn write_grid(out: &mut dyn Write, route: &Route) -> io::Result<()> {
    let squares = route.squares();
    write_steps(out, route.board(), (1..).zip(squares.iter().copied()), squares.len())
}

/// A grid of some steps, in columns that have room for the `last`. A hole is `#`, and a square
/// without a step is `.`.
pub(super) fn write_steps(
    out: &mut dyn Write,
    board: &Board,
    given: impl Iterator<Item = (usize, Square)>,
    last: usize,
) -> io::Result<()> {
    let (cols, width) = (usize::from(board.cols()), last.ilog10() as usize + 1);
    let mut steps = vec![0_u32; board.area()];
    for (step, square) in given {
        steps[square.place(board.cols())] = step as u32;
    }
    let mut line = vec![b' '; cols * (width + 1)];
    for (steps, row) in steps.chunks(cols).zip(0..) {
        line.fill(b' ');
        for ((field, &step), col) in line.chunks_mut(width + 1).zip(steps).zip(0..) {
            field[width - 1] = if board.contains(Square::new(row, col)) { b'.' } else { b'#' };
            let digits = std::iter::successors(Some(step), |rest| Some(rest / 10))
                .take_while(|&rest| rest > 0);
            field[..width]
                .iter_mut()
                .rev()
                .zip(digits)
                .for_each(|(byte, rest)| *byte = b'0' + (rest % 10) as u8);
        }
        line[cols * (width + 1) - 1] = b'\n';
        out.write_all(&line)?;
    }
    Ok(())
}
