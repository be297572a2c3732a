//! Pictures. Each brings its own paper, so it reads the same on a light page and a dark one.

mod boards;
mod charts;

pub(super) use boards::{Drawing, links, puzzle, route};
pub(super) use charts::{Series, Shade, heat_map, plot};

use std::io::{self, Write};

use super::escaped;
use crate::board::Board;

const PAPER: &str = "#fbfaf6";
const INK: &str = "#1f2933";
const PENCIL: &str = "#5f6b76";
const HOLE: &str = "#39424e";

const MARGIN: f64 = 16.0;
/// The room for rank labels on the left, and for file labels below.
const LABELS: [f64; 2] = [30.0, 20.0];

/// The width of a column of text, which a picture fits if it can.
const COLUMN: f64 = 700.0;
/// The room for the squares of one board that fills it, and of two or three side by side.
pub(super) const WHOLE: f64 = COLUMN - 2.0 * MARGIN - LABELS[0];
pub(super) const HALF: f64 = (COLUMN - 3.0 * MARGIN) / 2.0 - LABELS[0];
pub(super) const THIRD: f64 = (COLUMN - 4.0 * MARGIN) / 3.0 - LABELS[0];

/// A drawing, with its top left corner at the origin.
pub(super) struct Panel {
    width: f64,
    height: f64,
    title: String,
    body: String,
}

impl Panel {
    /// A board whose squares have this width and height, with labels. `body` is drawn on it.
    fn labelled(board: &Board, [width, height]: [f64; 2], body: &str) -> Self {
        let [right, bottom] = [width * f64::from(board.cols()), height * f64::from(board.rows())];
        let every = |pitch: f64| (22.0 / pitch).ceil() as usize;
        let mut labels = String::new();
        for col in (0..board.cols()).step_by(every(width)) {
            let (x, name) = (width * (f64::from(col) + 0.5), Board::column_name(col));
            labels += &format!(
                r#"<text x="{x}" y="{}" text-anchor="middle">{name}</text>"#,
                bottom + 16.0
            );
        }
        for rank in (1..=board.rows()).step_by(every(height)) {
            let y = bottom - height * (f64::from(rank) - 0.5) + 4.0;
            labels += &format!(r#"<text x="-6" y="{y}" text-anchor="end">{rank}</text>"#);
        }
        let labels = format!(r#"<g font-size="12" fill="{PENCIL}">{labels}</g>"#);
        let body = format!("<g transform=\"translate({} 0)\">\n{body}{labels}\n</g>\n", LABELS[0]);
        Self { width: right + LABELS[0], height: bottom + LABELS[1], title: String::new(), body }
    }

    /// A title alone, across the column.
    pub(super) fn heading(title: &str) -> Self {
        let empty = Self {
            width: WHOLE + LABELS[0],
            height: -MARGIN,
            title: String::new(),
            body: String::new(),
        };
        Self { title: escaped(title), ..empty.titled(title, "") }
    }

    /// Each takes as many lines as it needs.
    pub(super) fn titled(self, title: &str, caption: &str) -> Self {
        let (x, least) = (LABELS[0], if title.is_empty() { THIRD } else { HALF });
        let (room, mut body, mut y) = (least.max(self.width - x), String::new(), -4.0);
        for (text, size, style) in [
            (title, 16.0, format!(r#"font-weight="bold" fill="{INK}""#)),
            (caption, 13.0, format!(r#"fill="{PENCIL}""#)),
        ] {
            // Bold letters are the wider.
            for line in wrapped(text, if size > 13.0 { 17.0 } else { 11.5 }, room) {
                y += size + 5.0;
                body += &format!(
                    "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" {style}>{line}</text>\n"
                );
            }
        }
        body += &format!("<g transform=\"translate(0 {})\">\n{}</g>\n", y + 12.0, self.body);
        Self {
            width: x + room,
            height: self.height + y + 12.0,
            title: escaped(&format!("{title}: {caption}")),
            body,
        }
    }
}

/// The lines of a text that fit a width.
fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let lines = textwrap::wrap(text, (width / text_width("0123456789", size) * 10.0) as usize);
    lines.iter().filter(|line| !line.is_empty()).map(|line| escaped(line)).collect()
}

/// Room enough for `text` in the widest of the common sans-serif fonts.
fn text_width(text: &str, size: f64) -> f64 {
    (text.chars().count() as f64 * size * 0.6).ceil()
}

/// Writes the panels as one picture, in rows that fit a column.
pub(super) fn write(out: &mut dyn Write, panels: &[Panel]) -> io::Result<()> {
    write_on(out, PAPER, panels)
}

/// Writes a picture on white, which takes no ink.
pub(super) fn print(out: &mut dyn Write, panels: &[Panel]) -> io::Result<()> {
    write_on(out, "#fff", panels)
}

fn write_on(out: &mut dyn Write, paper: &str, panels: &[Panel]) -> io::Result<()> {
    let (mut corners, mut next, mut size) = (Vec::new(), [MARGIN; 2], [0.0_f64; 2]);
    for panel in panels {
        if next[0] > MARGIN && next[0] + panel.width + MARGIN > COLUMN {
            next = [MARGIN, size[1]];
        }
        corners.push(next);
        let far = [next[0] + panel.width + MARGIN, next[1] + panel.height + MARGIN];
        size = [size[0].max(far[0]), size[1].max(far[1])];
        next[0] = far[0];
    }
    let [width, height] = size.map(f64::ceil);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" role="img">"#
    )?;
    writeln!(out, "<title>{}</title>", panels.first().map_or("", |panel| &panel.title))?;
    writeln!(out, r#"<rect width="{width}" height="{height}" rx="8" fill="{paper}"/>"#)?;
    for (panel, [x, y]) in panels.iter().zip(corners) {
        writeln!(out, "<g transform=\"translate({x} {y})\">\n{}</g>", panel.body)?;
    }
    writeln!(out, "</svg>")
}
