//! Boards: with a path on them, or with a puzzle's clues.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};

use super::{HOLE, INK, LABELS, PAPER, Panel, WHOLE, text_width, wrapped};
use crate::board::{Board, Link, Route, Square};
use crate::check::Verdict;
use crate::question::Clues;
use crate::report::strokes::Strokes;

const LIGHT: &str = "#f1e7d2";
const DARK: &str = "#d9c5a0";
const LINE: &str = "#2b6cb0";
const START: &str = "#1f7a45";
const END: &str = "#6b3fa0";
const FAULT: &str = "#c81e1e";

/// On a smaller square than this, a number could not be read.
const LEAST_NUMBERED: f64 = 30.0;

/// A board that stands alone outgrows its room to keep its numbers, if it has no more squares than
/// this, or if it was checked, no more than that.
const MOST_NUMBERED: usize = 400;
const MOST_CHECKED: usize = 2500;

/// What is drawn on a board.
#[derive(Clone, Copy)]
pub(in crate::report) struct Drawing<'a> {
    pub(in crate::report) path: &'a [Square],
    pub(in crate::report) is_closed: bool,
    pub(in crate::report) clues: Option<&'a Clues>,
    /// With this, all that was written is drawn, and what is wrong is marked.
    pub(in crate::report) verdict: Option<&'a Verdict>,
}

impl<'a> From<&'a Route> for Drawing<'a> {
    fn from(route: &'a Route) -> Self {
        Self { path: route.squares(), is_closed: route.is_closed(), clues: None, verdict: None }
    }
}

/// Draws a board that has so much `room` each way. Inside it, one unit is one square, centred on
/// whole numbers.
pub(in crate::report) fn route(board: &Board, drawing: Drawing, room: f64) -> Panel {
    let Drawing { path, is_closed, verdict, .. } = drawing;
    let most = if verdict.is_some() { MOST_CHECKED } else { MOST_NUMBERED };
    let least = if room == WHOLE && board.area() <= most { LEAST_NUMBERED + 2.0 } else { 4.0 };
    let pitch = (room / f64::from(board.rows().max(board.cols()))).floor().clamp(least, 56.0);
    let (strokes, width) = (Strokes::new(board), (1.2 / pitch).max(0.06));
    let mut body = format!(
        "<g transform=\"scale({pitch}) translate(.5 .5)\">\n{}{}",
        squares(board),
        joined_edges(board)
    );
    body += &format!(
        "<g fill=\"none\" stroke=\"{LINE}\" stroke-width=\"{width:.3}\" stroke-linejoin=\"round\">\n"
    );
    body += &line(&strokes, path);
    if is_closed {
        body += &dashed(&strokes, [path[path.len() - 1], path[0]], LINE);
    }
    body.extend(verdict.map(|verdict| faults(&strokes, verdict)));
    body += "</g>\n</g>\n";
    body += &numbers(drawing, pitch);
    Panel::labelled(board, [pitch; 2], &body)
}

fn stroke(strokes: &Strokes, [from, to]: Link) -> String {
    let straight = || format!("M{} {}L{} {}", from.col(), from.row(), to.col(), to.row());
    strokes.across_seam(from, to).unwrap_or_else(straight)
}

fn dashed(strokes: &Strokes, link: Link, colour: &str) -> String {
    format!(
        "<path d=\"{}\" stroke=\"{colour}\" stroke-dasharray=\".16 .1\"/>\n",
        stroke(strokes, link)
    )
}

/// The moves that were written after the legal part of a path, and the marks of what is wrong.
fn faults(strokes: &Strokes, verdict: &Verdict) -> String {
    let path = verdict.path();
    let ring = |own: Square, style: &str| {
        format!("<circle cx=\"{}\" cy=\"{}\" stroke=\"{FAULT}\" {style}/>\n", own.col(), own.row())
    };
    let later =
        verdict.later_moves().map(|link| format!("<path d=\"{}\"/>\n", stroke(strokes, link)));
    let misstep =
        path.last().zip(verdict.misstep()).map(|(&from, to)| dashed(strokes, [from, to], FAULT));
    let fatal = verdict.fatal.into_iter().flat_map(|(index, instead)| {
        let lost = format!(
            "<path d=\"{}\" stroke=\"{FAULT}\"/>\n",
            stroke(strokes, [path[index - 1], path[index]])
        );
        [lost, dashed(strokes, [path[index - 1], instead], START)]
    });
    let blamed = verdict.blamed().into_iter().map(|own| ring(own, r#"r=".44" stroke-width=".09""#));
    let missing =
        verdict.missing().into_iter().map(|own| ring(own, r#"r=".26" stroke-dasharray=".1 .08""#));
    chain!(later, misstep, fatal, blamed, missing).collect()
}

/// Draws links by their shares, from 0 to 1, over a key.
pub(in crate::report) fn links(board: &Board, shares: impl Iterator<Item = (Link, f64)>) -> Panel {
    let pitch = f64::from((PAGE / board.rows().max(board.cols())).clamp(8, LARGEST_SQUARE));
    let weighted = |path: String, share: f64, unit: f64| {
        let (width, opacity) = (unit * (0.015 + 0.125 * share), 0.3 + 0.7 * share);
        format!(
            "<path d=\"{path}\" stroke=\"{LINE}\" stroke-linecap=\"round\" stroke-width=\"{width:.3}\" opacity=\"{opacity:.2}\"/>\n"
        )
    };
    let strokes = Strokes::new(board);
    let line = |(link, share): (Link, f64)| weighted(stroke(&strokes, link), share, 1.0);
    let lines = String::from_iter(shares.filter(|&(_, share)| share > 0.0).map(line));
    let (squares, edges) = (squares(board), joined_edges(board));
    let body =
        format!("<g transform=\"scale({pitch}) translate(.5 .5)\">\n{squares}{edges}{lines}</g>\n");
    let mut panel = Panel::labelled(board, [pitch; 2], &body);
    let y = panel.height + LEADING;
    for (index, percent) in (0..).zip([10, 25, 50, 100]) {
        let x = LABELS[0] + 4.0 + 84.0 * f64::from(index);
        panel.body += &weighted(format!("M{x} {y}h28"), f64::from(percent) / 100.0, pitch);
        panel.body += &format!(
            "<text x=\"{}\" y=\"{}\" font-size=\"12\" fill=\"{INK}\">{percent}%</text>\n",
            x + 38.0,
            y + 4.0
        );
        panel.width = panel.width.max(x + 80.0);
    }
    Panel { height: y + LEADING / 2.0, ..panel }
}

/// The dark squares are a dashed line along each row. As in chess, a1 is one.
fn squares(board: &Board) -> String {
    let (rows, cols) = (board.rows(), board.cols());
    let dark_row = |row: u16| {
        let first = (rows - 1 - row) % 2;
        format!("M{} {row}h{}", f64::from(first) - 0.5, cols - first)
    };
    let dark: String = (0..rows).map(dark_row).collect();
    let hole = |hole: Square| format!("M{} {}h1", f64::from(hole.col()) - 0.5, hole.row());
    let holes: String = board.holes().map(hole).collect();
    format!(
        "<rect x=\"-.5\" y=\"-.5\" width=\"{cols}\" height=\"{rows}\" fill=\"{LIGHT}\"/>\n\
         <path d=\"{dark}\" stroke=\"{DARK}\" stroke-dasharray=\"1\"/>\n\
         <path d=\"M0 0{holes}\" stroke=\"{HOLE}\"/>\n"
    )
}

/// The edges that are joined are dashed.
fn joined_edges(board: &Board) -> String {
    let (rows, cols, wrap) = (board.rows(), board.cols(), board.wrap());
    let edges = [
        wrap.joins_cols().then(|| format!("M-.5 -.5v{rows}m{cols} 0v-{rows}")),
        wrap.joins_rows().then(|| format!("M-.5 -.5h{cols}m0 {rows}h-{cols}")),
    ];
    let dashed = |edges: String| {
        format!(
            "<path d=\"{edges}\" stroke=\"{LINE}\" stroke-width=\".04\" stroke-dasharray=\".125\"/>\n"
        )
    };
    edges.into_iter().flatten().map(dashed).collect()
}

/// The moves. The line is broken where one crosses a seam.
fn line(strokes: &Strokes, path: &[Square]) -> String {
    let (mut line, mut first) = (String::new(), 0);
    for next in 1..path.len() {
        if let Some(stroke) = strokes.across_seam(path[next - 1], path[next]) {
            line.extend(polylines(&path[first..next]));
            line += &format!("<path d=\"{stroke}\"/>\n");
            first = next;
        }
    }
    line.extend(polylines(&path[first..]));
    line
}

/// Straight moves, in stretches, since renderers refuse a very long attribute.
fn polylines(path: &[Square]) -> impl Iterator<Item = String> {
    const STRETCH: usize = 1000;
    (0..path.len().saturating_sub(1)).step_by(STRETCH).map(|first| {
        let stretch = path[first..].iter().take(STRETCH + 1);
        let points = stretch.map(|square| format!("{},{}", square.col(), square.row())).join(" ");
        format!("<polyline points=\"{points}\"/>\n")
    })
}

/// Each step's number, on a badge that hides the lines behind it. A clue's badge is a dark box.
fn numbers(Drawing { path, clues, verdict, .. }: Drawing, pitch: f64) -> String {
    let size = if pitch > 50.0 { 14.0 } else { 11.0 };
    let mut numbers = format!("<g font-size=\"{size}\" text-anchor=\"middle\">\n");
    let first = verdict.map_or(1, |verdict| verdict.first_step);
    let later = verdict.iter().flat_map(|verdict| verdict.later_steps());
    let (last, mut all) = (path.last().copied(), BTreeMap::<Square, Vec<u32>>::new());
    for (number, square) in chain((first..).zip(path.iter().copied()), later) {
        if pitch >= LEAST_NUMBERED || number == first || Some(square) == last {
            all.entry(square).or_default().push(number);
        }
    }
    for (square, own) in all {
        let step = own.iter().join("/");
        let is_clue = clues
            .is_some_and(|clues| clues.square_of((own[0] + 1 - first) as usize) == Some(square));
        let (paper, ink) = match Some(square) {
            own if own.as_ref() == path.first() => (START, PAPER),
            own if own == last && verdict.is_none_or(Verdict::is_tour) => (END, PAPER),
            _ if is_clue => (INK, PAPER),
            _ => (PAPER, INK),
        };
        let [x, y] = [square.col(), square.row()].map(|line| pitch * (f64::from(line) + 0.5));
        let height = (size * if is_clue { 2.0 } else { 1.6_f64 }).round();
        let width = height.max(text_width(&step, size) + 6.0);
        numbers += &format!(
            "<rect x=\"{}\" y=\"{}\" width=\"{width}\" height=\"{height}\" rx=\"{}\" fill=\"{paper}\"/>\
             <text x=\"{x}\" y=\"{}\" fill=\"{ink}\">{step}</text>\n",
            x - width / 2.0,
            y - height / 2.0,
            if is_clue { 0.0 } else { height / 2.0 },
            y + (size * 0.36_f64).round()
        );
    }
    numbers + "</g>\n"
}

/// The most that a board and a square measure, so that a page holds the one and a pencil fits the other.
const PAGE: u16 = 640;
const LARGEST_SQUARE: u16 = 64;
const SMALLEST_SQUARE: u16 = 40;

/// The height of a line of the rules.
const LEADING: f64 = 20.0;

/// Draws a puzzle for paper: black on white, with room to write in each square, and the `rules` below.
/// A key has the `solution` too.
pub(in crate::report) fn puzzle(
    board: &Board,
    clues: &Clues,
    solution: &[Square],
    rules: &[String],
) -> Panel {
    let pitch = (PAGE / board.rows().max(board.cols())).clamp(SMALLEST_SQUARE, LARGEST_SQUARE);
    let pitch = f64::from(pitch);
    let size = (pitch * if board.square_count() < 1000 { 0.44 } else { 0.34 }).round();
    let mut body = ruling(board, pitch);
    body += &format!("<g font-size=\"{size}\" text-anchor=\"middle\">\n");
    let found =
        (1..).zip(solution.iter().copied()).filter(|&(step, _)| clues.square_of(step).is_none());
    let styled = chain(
        clues.iter().map(|clue| (clue, r#"font-weight="bold""#)),
        found.map(|own| (own, r##"fill="#555""##)),
    );
    for ((step, square), style) in styled {
        let [x, y] = [square.col(), square.row()].map(|line| pitch * (f64::from(line) + 0.5));
        body +=
            &format!("<text x=\"{x}\" y=\"{}\" {style}>{step}</text>\n", y + (size * 0.36).round());
    }
    body += "</g>\n";
    let mut panel = Panel::labelled(board, [pitch; 2], &body);
    panel.height += LEADING / 2.0;
    let (x, room) = (LABELS[0], (panel.width - LABELS[0]).max(400.0));
    for rule in rules.iter().flat_map(|rule| wrapped(rule, 13.0, room)) {
        (panel.width, panel.height) = (x + room, panel.height + LEADING);
        panel.body += &format!(
            "<text x=\"{x}\" y=\"{}\" font-size=\"14\">{rule}</text>\n",
            panel.height - 4.0
        );
    }
    panel
}

/// The holes, the lines between squares, and the edges, which are dashed where they are joined.
fn ruling(board: &Board, pitch: f64) -> String {
    let at = |line: u16| pitch * f64::from(line);
    let (width, height, wrap) = (at(board.cols()), at(board.rows()), board.wrap());
    let holes = board
        .holes()
        .map(|hole| format!("M{} {}h{pitch}v{pitch}h-{pitch}z", at(hole.col()), at(hole.row())));
    let across = (1..board.rows()).map(|row| format!("M0 {}h{width}", at(row)));
    let down = (1..board.cols()).map(|col| format!("M{} 0v{height}", at(col)));
    let edges = |path: String, is_joined: bool| {
        let style =
            if is_joined { "stroke-dasharray=\"6 4\"" } else { "stroke-linecap=\"square\"" };
        format!("<path d=\"{path}\" stroke=\"#000\" stroke-width=\"2.5\" {style}/>\n")
    };
    format!(
        "<path d=\"M0 0{}\" fill=\"#555\"/>\n<path d=\"M0 0{}\" stroke=\"#000\"/>\n{}{}",
        String::from_iter(holes),
        String::from_iter(across.chain(down)),
        edges(format!("M0 0v{height}M{width} 0v{height}"), wrap.joins_cols()),
        edges(format!("M0 0h{width}M0 {height}h{width}"), wrap.joins_rows()),
    )
}
