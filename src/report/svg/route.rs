//! A path on a chessboard. Inside the board, one unit is one square, centred on whole numbers.

use super::{HOLE, INK, PAPER, Panel};
use crate::board::{Board, Square};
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

/// Draws `path`, with any `misstep` that follows it and any `clues` that it fits.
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
        let points: Vec<String> =
            stretch.map(|square| format!("{},{}", square.col(), square.row())).collect();
        format!("<polyline points=\"{}\"/>\n", points.join(" "))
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
        let width = height.max(super::text_width(&step.to_string(), size) + 6.0);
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
