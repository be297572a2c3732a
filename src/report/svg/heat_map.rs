//! A figure on each square, shaded by its size.

use std::collections::BTreeMap;

use crate::board::{Board, Square};

use super::{HOLE, INK, Panel, escaped, text_width};

/// What one square shows.
pub(in crate::report) struct Shade {
    /// From 0 for the palest to 1 for the deepest. At -1 it is white, for a square set apart.
    pub(in crate::report) depth: f64,
    /// The figure, and perhaps a smaller line below it.
    pub(in crate::report) lines: Vec<String>,
}

/// Both ends are light enough for dark text.
const PALEST: [f64; 3] = [255.0, 246.0, 224.0];
const DEEPEST: [f64; 3] = [240.0, 128.0, 60.0];
const UNASKED: &str = "#e8e6e0";
/// The size of each line of a square.
const FONTS: [f64; 2] = [14.0, 10.0];

/// On a board with a longer side than this, a figure shows only when it is pointed at.
const MOST_WRITTEN: u16 = 24;

pub(in crate::report) fn heat_map(board: &Board, shades: &BTreeMap<Square, Shade>) -> Panel {
    let lines = shades.values().flat_map(|shade| shade.lines.iter().zip(FONTS));
    let width = lines.map(|(line, size)| text_width(line, size) + 12.0).fold(56.0, f64::max);
    let side = board.rows().max(board.cols());
    let is_large = side > MOST_WRITTEN;
    let width = if is_large { f64::from((1600 / side).clamp(6, 40)) } else { width };
    let (height, mut body) = (width.min(72.0), String::new());
    for square in
        (0..board.rows()).flat_map(|row| (0..board.cols()).map(move |col| Square::new(row, col)))
    {
        let (x, y) = (width * f64::from(square.col()), height * f64::from(square.row()));
        let bare = if board.contains(square) { UNASKED } else { HOLE };
        let fill = shades.get(&square).map_or(bare.to_owned(), |shade| colour(shade.depth));
        let lines = shades.get(&square).map_or(&[][..], |shade| &shade.lines);
        let (wide, high) = (width - 2.0, height - 2.0);
        let tile =
            format!(r#"rect x="{x}" y="{y}" width="{wide}" height="{high}" rx="3" fill="{fill}""#);
        if is_large {
            let title = escaped(&format!("{}: {}", board.name(square), lines.join(", ")));
            body += &format!("<{tile}><title>{title}</title></rect>\n");
            continue;
        }
        body += &format!("<{tile}/>");
        for ((line, size), place) in lines.iter().zip(FONTS).zip(0..) {
            let y =
                y + height / 2.0 + 4.0 + 16.0 * f64::from(place) - 6.0 * (lines.len() - 1) as f64;
            body += &format!(
                r#"<text x="{}" y="{y}" font-size="{size}">{}</text>"#,
                x + width / 2.0 - 1.0,
                escaped(line)
            );
        }
        body.push('\n');
    }
    Panel::labelled(
        board,
        [width, height],
        &format!("<g text-anchor=\"middle\" fill=\"{INK}\">\n{body}</g>\n"),
    )
}

fn colour(depth: f64) -> String {
    let mix =
        |channel: usize| (PALEST[channel] + (DEEPEST[channel] - PALEST[channel]) * depth) as u8;
    format!("#{:02x}{:02x}{:02x}", mix(0), mix(1), mix(2))
}
