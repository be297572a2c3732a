//! A puzzle for paper: black on white, with room to write in each square.

use super::{Panel, text_width};
use crate::board::Board;
use crate::question::Clues;

/// The most that a board and a square measure, so that a page holds the one and a pencil fits the other.
const PAGE: u16 = 640;
const LARGEST_SQUARE: u16 = 64;
const SMALLEST_SQUARE: u16 = 40;

/// The height of a line of the rules.
const LINE: f64 = 20.0;

/// Draws the grid, with the `rules` below it.
pub(in crate::report) fn puzzle(board: &Board, clues: &Clues, rules: &[String]) -> Panel {
    let pitch = (PAGE / board.rows().max(board.cols())).clamp(SMALLEST_SQUARE, LARGEST_SQUARE);
    let pitch = f64::from(pitch);
    let size = (pitch * 0.44).round();
    let mut body = lines(board, pitch);
    body += &format!("<g font-size=\"{size}\" font-weight=\"bold\" text-anchor=\"middle\">\n");
    for (step, square) in clues.iter() {
        let [x, y] = [square.col(), square.row()].map(|line| pitch * (f64::from(line) + 0.5));
        body += &format!("<text x=\"{x}\" y=\"{}\">{step}</text>\n", y + (size * 0.36).round());
    }
    body += "</g>\n";
    let mut panel = Panel::labelled(board, [pitch; 2], &body);
    panel.height += LINE / 2.0;
    for rule in rules {
        let x = super::LABELS[0];
        (panel.width, panel.height) =
            (panel.width.max(x + text_width(rule, 13.0)), panel.height + LINE);
        panel.body += &format!(
            "<text x=\"{x}\" y=\"{}\" font-size=\"14\">{rule}</text>\n",
            panel.height - 4.0
        );
    }
    panel
}

/// The holes, the lines between squares, and the edges, which are dashed where they are joined.
fn lines(board: &Board, pitch: f64) -> String {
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
