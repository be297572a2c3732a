//! Charts: a figure on each square, shaded by its size, and lines of figures against whole numbers.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{HOLE, INK, LABELS, PENCIL, Panel, escaped, text_width};
use crate::board::{Board, Square};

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

/// On a board with a longer side than this, a figure shows only in the key, and when it is pointed at.
const MOST_WRITTEN: u16 = 24;

/// Figures are shrunk by no more than this to fit the room.
const LEAST_SCALE: f64 = 0.62;

/// It outgrows its `room` only if its figures could not otherwise be read.
pub(in crate::report) fn heat_map(
    board: &Board,
    shades: &BTreeMap<Square, Shade>,
    room: f64,
) -> Panel {
    let lines = shades.values().flat_map(|shade| shade.lines.iter().zip(FONTS));
    let needed = lines.map(|(line, size)| text_width(line, size)).fold(1.0, f64::max);
    let side = board.rows().max(board.cols());
    let (is_large, fitting) = (side > MOST_WRITTEN, (room / f64::from(side)).floor());
    let scale = ((fitting - 6.0) / needed).clamp(LEAST_SCALE, 1.0);
    let width = if is_large {
        fitting.max(6.0)
    } else {
        fitting.min((needed + 12.0).max(56.0)).max((needed * scale).ceil() + 6.0)
    };
    let (height, mut body) = (width.min(72.0), String::new());
    let gap = if is_large { 1.0 } else { 2.0 };
    for (row, col) in (0..board.rows()).cartesian_product(0..board.cols()) {
        let square = Square::new(row, col);
        let (x, y) = (width * f64::from(col), height * f64::from(row));
        let bare = if board.contains(square) { UNASKED } else { HOLE };
        let fill = shades.get(&square).map_or(bare.to_owned(), |shade| colour(shade.depth));
        let lines = shades.get(&square).map_or(&[][..], |shade| &shade.lines);
        let (wide, high) = (width - gap, height - gap);
        let tile =
            format!(r#"rect x="{x}" y="{y}" width="{wide}" height="{high}" rx="3" fill="{fill}""#);
        if is_large {
            let title = escaped(&format!("{}: {}", board.name(square), lines.join(", ")));
            body += &format!("<{tile}><title>{title}</title></rect>\n");
            continue;
        }
        body += &format!("<{tile}/>");
        for ((line, size), place) in lines.iter().zip(FONTS).zip(0..) {
            let down = 4.0 + 16.0 * f64::from(place) - 6.0 * (lines.len() - 1) as f64;
            let (y, size) =
                ((y + height / 2.0 + scale * down).round(), (size * scale * 10.0).round() / 10.0);
            body += &format!(
                r#"<text x="{}" y="{y}" font-size="{size}">{}</text>"#,
                x + width / 2.0 - 1.0,
                escaped(line)
            );
        }
        body.push('\n');
    }
    let body = format!("<g text-anchor=\"middle\" fill=\"{INK}\">\n{body}</g>\n");
    let panel = Panel::labelled(board, [width, height], &body);
    if is_large { with_key(panel, shades) } else { panel }
}

/// Adds some of the shades that occur, from the palest to the deepest, each with its figure.
fn with_key(mut panel: Panel, shades: &BTreeMap<Square, Shade>) -> Panel {
    let all = shades.values().sorted_by(|one, other| one.depth.total_cmp(&other.depth));
    let all = all.dedup_by(|one, other| one.depth == other.depth).collect_vec();
    let (mut x, y) = (LABELS[0], panel.height + 8.0);
    for shade in (0..=3)
        .map(|third| all.len().saturating_sub(1) * third / 3)
        .dedup()
        .filter_map(|own| all.get(own))
    {
        let words = &shade.lines[if shade.depth < 0.0 { shade.lines.len() - 1 } else { 0 }];
        panel.body += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"16\" height=\"16\" rx=\"3\" fill=\"{}\" stroke=\"{PENCIL}\"/>\
             <text x=\"{}\" y=\"{}\" font-size=\"12\" fill=\"{INK}\">{}</text>\n",
            colour(shade.depth),
            x + 22.0,
            y + 12.0,
            escaped(words)
        );
        x += 40.0 + text_width(words, 12.0);
    }
    Panel { width: panel.width.max(x - 18.0), height: y + 16.0, ..panel }
}

fn colour(depth: f64) -> String {
    let mix =
        |channel: usize| (PALEST[channel] + (DEEPEST[channel] - PALEST[channel]) * depth) as u8;
    format!("#{:02x}{:02x}{:02x}", mix(0), mix(1), mix(2))
}

const SIZE: [f64; 2] = [560.0, 320.0];
/// The room for the labels on the left, and for those below.
const AXES: [f64; 2] = [56.0, 44.0];
/// A colour and a pattern of dashes for each line, so that colour is not the only sign.
const STYLES: [(&str, &str); 4] =
    [("#2b6cb0", "none"), ("#c05621", "7 4"), ("#1f7a45", "2 3"), ("#6b3fa0", "9 3 2 3")];

/// One line of a plot.
pub(in crate::report) struct Series {
    pub(in crate::report) name: String,
    /// From left to right. No height is below zero.
    pub(in crate::report) points: Vec<(u16, f64)>,
}

/// Draws the lines over an axis named `across`. `label` writes a height, which is a whole number.
pub(in crate::report) fn plot(
    all: &[Series],
    across: &str,
    label: impl Fn(f64) -> String,
) -> Panel {
    let points = || all.iter().flat_map(|series| &series.points);
    let first = f64::from(points().map(|point| point.0).min().unwrap_or(0));
    let last = f64::from(points().map(|point| point.0).max().unwrap_or(0)).max(first + 1.0);
    let highest = points().map(|point| point.1).fold(1.0, f64::max);
    let top = (highest / pitch(highest)).ceil() * pitch(highest);
    let x = |value: f64| AXES[0] + SIZE[0] * (value - first) / (last - first);
    let y = |value: f64| 8.0 + SIZE[1] * (1.0 - value / top);
    let mut body = format!("<g font-size=\"12\" fill=\"{PENCIL}\">\n");
    for tick in ticks(0.0, top, pitch(highest)) {
        body += &format!(
            "<path d=\"M{} {:.1}h{}\" stroke=\"#dcd9d0\"/><text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{}</text>\n",
            AXES[0],
            y(tick),
            SIZE[0],
            AXES[0] - 8.0,
            y(tick) + 4.0,
            escaped(&label(tick))
        );
    }
    let below = |x: f64, down: f64, text: &str| {
        format!(
            "<text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{}</text>\n",
            y(0.0) + down,
            escaped(text)
        )
    };
    body.extend(
        ticks(first, last, pitch(last - first)).map(|tick| below(x(tick), 18.0, &tick.to_string())),
    );
    body += &below(x(first.midpoint(last)), 36.0, across);
    body += "</g>\n";
    let key = x(last) + 16.0;
    for ((series, (colour, dashes)), place) in all.iter().zip(STYLES.iter().cycle()).zip(0..) {
        let at = |&(across, up): &(u16, f64)| (x(across.into()), y(up));
        let line = series.points.iter().map(at).map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
        let stroke = format!(
            "fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\""
        );
        body += &format!("<polyline points=\"{line}\" {stroke}/>\n");
        if series.points.len() <= 50 {
            body.extend(series.points.iter().map(at).map(|(x, y)| {
                format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\" fill=\"{colour}\"/>")
            }));
        }
        let level = 16.0 + 20.0 * f64::from(place);
        body += &format!(
            "<path d=\"M{key} {level}h28\" {stroke}/><text x=\"{}\" y=\"{}\" font-size=\"12\" fill=\"{INK}\">{}</text>\n",
            key + 34.0,
            level + 4.0,
            escaped(&series.name)
        );
    }
    let names = all.iter().map(|series| text_width(&series.name, 12.0)).fold(0.0, f64::max);
    Panel { width: key + 34.0 + names, height: y(0.0) + AXES[1], title: String::new(), body }
}

/// The least of 1, 2, 5, 10, 20 and so on that cuts `range` into eight parts at most.
fn pitch(range: f64) -> f64 {
    let mut rounds =
        (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    rounds.find(|pitch| range <= 8.0 * pitch).unwrap_or(range)
}

fn ticks(first: f64, last: f64, pitch: f64) -> impl Iterator<Item = f64> {
    let tick = move |number: u32| f64::from(number) * pitch;
    ((first / pitch).ceil() as u32..).map(tick).take_while(move |&tick| tick <= last)
}
