//! Pages for a browser. Each is one file, which needs no network and no server. The command line
//! makes its own from these parts, for `play`.

mod replay;
mod worksheet;

pub use replay::require_size;
pub(super) use replay::{comparison, gallery, longest_title, route, verdict};
pub(super) use worksheet::worksheet;

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::board::{Board, Piece, Square};
use crate::report::strokes::Strokes;
use crate::report::{board_title, escaped};

const STYLES: [&str; 2] = [include_str!("page.css"), include_str!("board.css")];
const SCRIPTS: [&str; 4] = [
    include_str!("dom.js"),
    include_str!("board.js"),
    include_str!("scenery.js"),
    include_str!("view.js"),
];

/// The page loads nothing, and speaks to no server but its own.
const HEAD: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'; img-src data:">
<link rel="icon" href="data:,">
"#;

/// What a page adds to the styles and scripts that draw a board.
#[derive(Debug)]
#[doc(hidden)]
pub struct Page {
    /// Its markup.
    pub body: &'static str,
    /// Its own rules of style.
    pub style: &'static str,
    /// Modules, each after those that it imports. They become one, so their imports must be on
    /// single lines, and the names at their top levels must differ.
    pub scripts: &'static [&'static str],
}

impl Page {
    /// Writes the page, with `data` for its scripts.
    pub fn write(&self, out: &mut dyn Write, title: &str, data: &Value) -> io::Result<()> {
        let (title, style) = (escaped(title), STYLES.concat() + self.style);
        writeln!(out, "{HEAD}<title>{title}</title>\n<style>\n{style}</style>\n</head>")?;
        writeln!(out, "<body>\n<noscript>This page needs JavaScript.</noscript>\n{}", self.body)?;
        // Without a `<`, no text in the data can end its element.
        let data = data.to_string().replace('<', "\\u003c");
        writeln!(out, r#"<script type="application/json" id="data">{data}</script>"#)?;
        writeln!(out, r#"<script type="module">"#)?;
        let lines = SCRIPTS.iter().chain(self.scripts).flat_map(|script| script.lines());
        for line in lines.filter(|line| !line.starts_with("import ")) {
            writeln!(out, "{line}")?;
        }
        writeln!(out, "</script>\n</body>\n</html>")
    }
}

/// The `Square` of board.js.
#[doc(hidden)]
pub fn place(board: &Board, square: Square) -> usize {
    square.place(board.cols())
}

/// The `Board` of board.js, which has every move, so that no script says what a move is.
#[doc(hidden)]
pub fn board_data(board: &Board) -> Value {
    let (strokes, place) = (Strokes::new(board), |square: Square| place(board, square));
    let (mut links, mut seams) = (vec![Vec::new(); board.area()], Map::new());
    for from in board.squares() {
        for to in board.neighbours(from) {
            links[place(from)].push(place(to));
            if let Some(stroke) = strokes.across_seam(from, to) {
                seams.insert(format!("{} {}", place(from), place(to)), stroke.into());
            }
        }
    }
    json!({
        "title": board_title(board),
        "rows": board.rows(),
        "cols": board.cols(),
        "files": Vec::from_iter((0..board.cols()).map(|col| Board::column_name(col).to_string())),
        "holes": Vec::from_iter(board.holes().map(place)),
        "links": links,
        "seams": seams,
        "wraps": { "cols": board.wrap().joins_cols(), "rows": board.wrap().joins_rows() },
        "isKnight": board.piece() == Piece::KNIGHT,
    })
}
