//! A drawing of a board: `.` for a square and `#` for a hole.

mod labels;
mod lattice;

use std::collections::BTreeMap;

use super::list::too_wide;
use super::token::{narrow, plain};
use super::{Problem, Setting};
use crate::board::{Board, Square};
use crate::run::error::Error;

/// The usual marks for a start.
const START: &str = "skn1@♞♘♚♔";
/// Marks for an end or a hole.
const NO_START: &str = "eg#.-_";

/// What a drawing shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    board: Board,
    start: Option<Square>,
    notes: Vec<String>,
}

impl Map {
    /// The board, which is flat and the knight's.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The square that is marked as the start.
    pub fn start(&self) -> Option<Square> {
        self.start
    }

    /// What was assumed in reading it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// One character of a map.
#[derive(Clone, Copy)]
struct Symbol {
    /// Its first byte.
    at: usize,
    /// The characters before it on its line.
    column: usize,
    /// The tabs, commas and semicolons among those.
    field: usize,
    /// The lines above it, less borders.
    line: usize,
    /// The lower-case ASCII that it stands for, if any.
    plain: char,
}

type Row = Vec<Symbol>;

impl Symbol {
    fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self.at)
    }
}

/// Reads a map. With a `hole` of the writer's choice, which may be a blank, any one other
/// character is a square, and a short row ends in holes. One square may be marked as the start.
pub fn read_map(text: &str, hole: Option<&str>) -> Result<Map, Error> {
    let hole = hole.and_then(|hole| hole.chars().next());
    let plain_hole = hole.map_or('#', |hole| plain(hole).to_ascii_lowercase());
    let attempt = |has_dashes: bool| {
        read(text, lines(text, plain_hole, has_dashes)?, plain_hole, hole.is_some())
    };
    // Dashes are borders, unless the map makes sense only with them as its squares.
    let map =
        attempt(false).or_else(|problem| hole.and_then(|_| attempt(true).ok()).ok_or(problem));
    map.map_err(|problem| problem.in_text(text))
}

fn read(text: &str, lines: Vec<Row>, hole: char, is_hole_named: bool) -> Result<Map, Problem> {
    let rows = labels::without_labels(lines, hole)?;
    let first = rows.first().ok_or_else(|| Problem::new("the map has no squares").at(0))?[0];
    let start = start_mark(text, &rows, hole, is_hole_named)?;
    let places = lattice::places(&rows, hole, is_hole_named)?;
    let side = |of: fn(Square) -> u16| places.iter().map(|&place| of(place)).max().unwrap_or(0);
    let [height, width] = [Square::row, Square::col].map(|of| side(of).saturating_add(1));
    let refuse = |refusal: Error| first.problem(refusal.to_string());
    let whole = Board::new(height, width).map_err(refuse)?;
    let drawn = || rows.iter().flatten().zip(places.iter().copied());
    let squares = drawn().filter(|(symbol, _)| symbol.plain != hole).map(|(_, square)| square);
    let holes = whole.square_set().without(squares);
    let is_cut_short = hole != ' ' && places.len() < whole.square_count();
    Ok(Map {
        board: whole.with_holes(holes.iter()).map_err(refuse)?,
        start: drawn().find(|(symbol, _)| Some(symbol.at) == start).map(|(_, square)| square),
        notes: Vec::from_iter(
            is_cut_short.then(|| "short rows are filled up with holes".to_owned()),
        ),
    })
}

/// The symbols of each line that has any, less spaces and borders.
fn lines(text: &str, hole: char, has_dashes: bool) -> Result<Vec<Row>, Problem> {
    // Room for labels and titles, short of letting a wrong file fill the memory.
    let most = 2 * usize::from(Board::MAX_SIDE);
    let is_border = |symbol: char| {
        matches!(symbol, '|' | '+' | '-' | '=' | ',' | ';' | ':' | '"' | '\'' | '`' | '─'..='╿')
            || "[]{}()".contains(symbol)
    };
    let is_blank = |symbol: char| symbol.is_whitespace() || symbol == '\x1a';
    let is_drawn = |symbol: char| {
        !is_blank(symbol) && (symbol == hole || symbol == '-' && has_dashes || !is_border(symbol))
    };
    let (mut rows, mut start, mut number) = (Vec::new(), 0, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let mut field = 0;
        let symbols = line.char_indices().enumerate().map(|(column, (at, raw))| {
            let plain = plain(raw).to_ascii_lowercase();
            field += usize::from(matches!(plain, '\t' | ',' | ';') && plain != hole);
            Symbol { at: start + at, column, field, line: number, plain }
        });
        let row: Row = symbols.filter(|symbol| is_drawn(symbol.plain)).take(most).collect();
        if row.len().max(rows.len()) == most {
            return Err(Problem::new(too_wide()).at(start));
        }
        // Dashes are a rule even where they are holes, if they meet at corners.
        let has = |marks: &str| line.chars().any(|raw| marks.contains(plain(raw)));
        let is_rule = row.iter().all(|s| s.plain == '-') && has("+─═") && hole != '+';
        let is_rest_of_crlf = line == "\n" && text[..start].ends_with('\r');
        number += usize::from(!is_rule && !is_rest_of_crlf);
        rows.extend(Some(row).filter(|row| !row.is_empty() && !is_rule));
        start += line.len();
    }
    Ok(rows)
}

/// The byte that marks the start. All else must be holes, or one character for a square.
fn start_mark(
    text: &str,
    rows: &[Row],
    hole: char,
    is_hole_named: bool,
) -> Result<Option<usize>, Problem> {
    let squares = || rows.iter().flatten().filter(|symbol| symbol.plain != hole);
    let mut counts: BTreeMap<char, usize> = BTreeMap::new();
    squares().for_each(|symbol| *counts.entry(symbol.plain).or_default() += 1);
    let lone = || counts.iter().filter(|&(_, &count)| count == 1).map(|(&mark, _)| mark);
    // Until the hole is named, an unusual mark could be one.
    let is_unusual_start = |mark: &char| is_hole_named && !NO_START.contains(*mark);
    let start = lone().find(|&mark| START.contains(mark)).or_else(|| lone().find(is_unusual_start));
    let start = start.filter(|_| counts.len() > 1);
    let mut others = squares().filter(|symbol| Some(symbol.plain) != start).peekable();
    let square = others.peek().filter(|_| is_hole_named).map_or('.', |first| first.plain);
    if let Some(stray) = others.find(|symbol| symbol.plain != square) {
        let found: String = text[stray.at..].chars().take(1).flat_map(char::escape_debug).collect();
        let message = format!(
            "`{found}` could mean a hole or a square: draw holes as # and squares as . \
             or name the character for a hole"
        );
        return Err(stray.problem(message).decided_by(Setting::HoleChar));
    }
    Ok(squares().find(|symbol| Some(symbol.plain) == start).map(|symbol| symbol.at))
}

fn square(row: usize, col: usize) -> Square {
    Square::new(narrow(row), narrow(col))
}
