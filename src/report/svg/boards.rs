//! Boards: with a path on them, or with a puzzle's clues.

use itertools::Itertools;

use super::{HOLE, INK, LABELS, PAPER, Panel, text_width};
use crate::board::{Board, Link, Square};
use crate::question::Clues;
use crate::report::strokes::Strokes;

const LIGHT: &str = "#f1e7d2";
const DARK: &str = "#d9c5a0";
const LINE: &str = "#2b6cb0";
const START: &str = "#1f7a45";
const END: &str = "#6b3fa0";
const FAULT: &str = "#c81e1e";

/// On a board with a longer side than this, only the ends are numbered.
const MOST_NUMBERED: u16 = 100;

/// Draws `path`, with any `misstep` that follows it and any `clues` that it fits. Inside the
/// board, one unit is one square, centred on whole numbers.
pub(in crate::report) fn route(
    board: &Board,
    path: &[Square],
    misstep: Option<Square>,
    clues: Option<&Clues>,
) -> Panel {
    let side = board.rows().max(board.cols());
    let pitch = match side {
        ..=12 => 56.0,
        13..=MOST_NUMBERED => 44.0,
        _ => f64::from((2000 / side).max(4)),
    };
    let mut body = format!("<g transform=\"scale({pitch}) translate(.5 .5)\">\n{}", squares(board));
    let strokes = Strokes::new(board);
    body += &joined_edges(board);
    body += &line(&strokes, path);
    if let (Some(&from), Some(to)) = (path.last(), misstep) {
        let (x, y) = (to.col(), to.row());
        let straight = || format!("M{} {}L{x} {y}", from.col(), from.row());
        let stroke = strokes.across_seam(from, to).unwrap_or_else(straight);
        body += &format!(
            "<g fill=\"none\" stroke=\"{FAULT}\" stroke-width=\".08\">\
             <path d=\"{stroke}\" stroke-dasharray=\".16 .1\"/><circle cx=\"{x}\" cy=\"{y}\" r=\".42\"/></g>\n"
        );
    }
    body += "</g>\n";
    body += &numbers(path, clues, pitch, side <= MOST_NUMBERED);
    Panel::labelled(board, [pitch; 2], &body)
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
    let line = |([from, to], share): (Link, f64)| {
        let straight = || format!("M{} {}L{} {}", from.col(), from.row(), to.col(), to.row());
        weighted(strokes.across_seam(from, to).unwrap_or_else(straight), share, 1.0)
    };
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
    let mut line = format!(
        "<g fill=\"none\" stroke=\"{LINE}\" stroke-width=\".06\" stroke-linejoin=\"round\">\n"
    );
    let mut first = 0;
    for next in 1..path.len() {
        if let Some(stroke) = strokes.across_seam(path[next - 1], path[next]) {
            line.extend(polylines(&path[first..next]));
            line += &format!("<path d=\"{stroke}\"/>\n");
            first = next;
        }
    }
    line.extend(polylines(&path[first..]));
    line + "</g>\n"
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
fn numbers(path: &[Square], clues: Option<&Clues>, pitch: f64, has_all: bool) -> String {
    let size = if pitch > 50.0 { 14.0 } else { 11.0 };
    let mut numbers = format!("<g font-size=\"{size}\" text-anchor=\"middle\">\n");
    for (square, step) in path.iter().zip(1_usize..) {
        let is_clue = clues.is_some_and(|clues| clues.square_of(step).is_some());
        let (paper, ink) = match step {
            1 => (START, PAPER),
            _ if step == path.len() => (END, PAPER),
            _ if is_clue => (INK, PAPER),
            _ if has_all => (PAPER, INK),
            _ => continue,
        };
        let [x, y] = [square.col(), square.row()].map(|line| pitch * (f64::from(line) + 0.5));
        let height = (size * if is_clue { 2.0 } else { 1.6_f64 }).round();
        let width = height.max(text_width(&step.to_string(), size) + 6.0);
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
pub(in crate::report) fn puzzle(board: &Board, clues: &Clues, rules: &[String]) -> Panel {
    let pitch = (PAGE / board.rows().max(board.cols())).clamp(SMALLEST_SQUARE, LARGEST_SQUARE);
    let pitch = f64::from(pitch);
    let size = (pitch * 0.44).round();
    let mut body = ruling(board, pitch);
    body += &format!("<g font-size=\"{size}\" font-weight=\"bold\" text-anchor=\"middle\">\n");
    for (step, square) in clues.iter() {
        let [x, y] = [square.col(), square.row()].map(|line| pitch * (f64::from(line) + 0.5));
        body += &format!("<text x=\"{x}\" y=\"{}\">{step}</text>\n", y + (size * 0.36).round());
    }
    body += "</g>\n";
    let mut panel = Panel::labelled(board, [pitch; 2], &body);
    panel.height += LEADING / 2.0;
    for rule in rules {
        let x = LABELS[0];
        (panel.width, panel.height) =
            (panel.width.max(x + text_width(rule, 13.0)), panel.height + LEADING);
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
