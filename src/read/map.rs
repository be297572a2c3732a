//! A drawing of a board: `.` for a square and `#` for a hole.

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::grid::{Cell, Grid};
use super::json::JsonGrid;
use super::markup::without_markup;
use super::problem::{Problem, lines};
use super::sheet::Sheet;
use super::table::{AS_IN_CHESS, MOST_LINES, Purpose};
use super::token::{is_separator, narrow, plain};
use crate::board::{Board, Square};
use crate::run::error::Error;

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

/// Reads a map. With a `hole` of the writer's choice, which may be a blank or `-1`, any one other
/// mark is a square, and a short row ends in holes. One square may be marked as the start.
pub fn read_map(text: &str, hole: Option<&str>) -> Result<Map, Error> {
    let (text, hole) = (&plain(text), hole.map(Cell::of_hole).transpose()?);
    match JsonGrid::read(text) {
        Ok(Some(json)) => Ok(read(&json.text, hole)?),
        _ => read(text, hole).map_err(|problem| problem.in_text(text)),
    }
}

fn read(text: &str, hole: Option<Cell>) -> Result<Map, Problem> {
    const WIDE: &str = "the squares look wider than one character: draw each with one";
    const UPSIDE_DOWN: &str = "these labels put a1 at the top, but it is the bottom left: turn the map over, or remove them";
    let text = &without_markup(text);
    let lines = || lines(text).map(|(_, line)| line.trim()).filter(|line| !line.is_empty());
    let widths = |line: &str| line.split(' ').map(|run| run.chars().count()).next_array();
    let is_wide = |line: &&str| matches!(widths(line), Some([2, 2, 2] | [3, 3, 3]));
    if lines().count() > MOST_LINES {
        return Err(Problem::too_wide());
    } else if hole == Some(Cell::Empty) && 2 * lines().filter(is_wide).count() > lines().count() {
        return Err(Problem::new(WIDE));
    }
    let sheet = Sheet::of_map(text, |line| drawn_part(line, hole))?;
    let empty = || Problem::new("the map has no squares, or words among them").at(0);
    let has_files =
        |line: &str| line.chars().filter(char::is_ascii_alphanumeric).take(3).eq('a'..='c');
    sheet.body().ok_or_else(empty)?.read_grid(Purpose::Map, hole, |grid| {
        if grid.notes.contains(&AS_IN_CHESS) && lines().any(has_files) {
            return Err(Problem::new(UPSIDE_DOWN).at(grid.cells[0].1 as usize));
        }
        map(&if hole == Some(Cell::Empty) { grid.cropped() } else { grid.tidied(None, hole) }, hole)
    })
}

/// The part of a line that may be a row. A title is mostly letters and digits, of several kinds,
/// and no kind fills half of it as a map's square would.
fn drawn_part(line: &str, hole: Option<Cell>) -> Option<&str> {
    const LONGEST_TITLE: usize = 1 << 9;
    let value = line.rsplit_once(['=', ':']).map(|(_, value)| value);
    let is_value = |value: &&str| {
        value.contains(['[', '{']) || value.contains('.') && !value.contains(char::is_alphanumeric)
    };
    let line = value.filter(is_value).unwrap_or(line);
    let start = String::from_iter(line.chars().take(LONGEST_TITLE)).to_lowercase();
    let words = start.split(is_separator).filter(|word| Cell::parse(word) != Some(Cell::Null));
    let drawn = Vec::from_iter(words.flat_map(str::chars));
    let is_written =
        |symbol: &&char| symbol.is_alphanumeric() && hole != Cell::parse(&symbol.to_string());
    let kinds = drawn.iter().filter(is_written).counts();
    let (written, letters) =
        (kinds.values().sum::<usize>(), kinds.keys().filter(|s| s.is_alphabetic()).count());
    let is_title = (letters > 2 || kinds.len() > 3)
        && 2 * written > drawn.len()
        && kinds.values().all(|&count| 2 * count < written);
    let is_setting = letters > 0 && start.contains('=') && hole != Some(Cell::Symbol('='));
    // A row with a remark after it is no title.
    let is_cell =
        |&symbol: &char| matches!(symbol, '.' | '#') || hole == Some(Cell::Symbol(symbol));
    let is_row = drawn.iter().take(3).all(is_cell) && !drawn.starts_with(&['#'; 3]);
    let is_word =
        |word: &&str| word.chars().all(char::is_alphabetic) && word.chars().unique().count() > 2;
    match line.split(is_separator).find(is_word).filter(|_| is_row) {
        Some(remark) => line.split(remark).next().map(|row| row.trim_end_matches(is_separator)),
        None => (is_row || !is_title && !is_setting).then_some(line),
    }
}

fn map(grid: &Grid, hole: Option<Cell>) -> Result<Map, Problem> {
    let is_drawn = |&(cell, _): &(Cell, u32)| cell != Cell::Empty;
    // Empty cells are holes if the writer says so, or has named a hole and only cuts rows short.
    let is_whole = |row: &&[(Cell, u32)]| match hole {
        Some(Cell::Empty) => true,
        Some(_) => row.is_sorted_by_key(|cell| !is_drawn(cell)),
        None => row.iter().all(is_drawn),
    };
    if let Some(row) = grid.cells.chunks(grid.size[1]).find(|row| !is_whole(row)) {
        let message = "this row has a gap, or ends early: draw each hole, \
                       or take blanks for holes with --hole-char ' '";
        return Err(grid.short_row.clone().unwrap_or(Problem::new(message).at(row[0].1 as usize)));
    }
    let is_hole = |cell: Cell| cell == Cell::Empty || cell == hole.unwrap_or(Cell::HOLE);
    let squares = || grid.cells.iter().filter(|&&(cell, _)| !is_hole(cell));
    let counts = squares().map(|&(cell, _)| cell).counts_with_hasher(FxBuildHasher);
    let lone = counts.keys().copied().filter(|cell| counts[cell] == 1 && counts.len() > 1).sorted();
    // Until the hole is named, an unusual mark could be one. `E` and `G` are an end and a goal.
    let may_start = |cell: &Cell| hole.is_some() && !"eg#.-_".contains(&cell.to_string());
    let usual = lone.clone().find(|&cell| cell.is_piece() || cell == Cell::Number(1));
    let start = usual.or_else(|| lone.clone().find(may_start));
    let others = counts.keys().copied().filter(|&cell| hole.is_some() && Some(cell) != start);
    let square = others.max_by_key(|cell| (counts[cell], *cell)).unwrap_or(Cell::Symbol('.'));
    if let Some(&(stray, at)) = squares().find(|&&(cell, _)| cell != square && Some(cell) != start)
    {
        let advice = match hole {
            Some(_) => "draw all squares alike but for one start, and give an end with --end",
            None => "draw holes as # and squares as . or name the mark for a hole with --hole-char",
        };
        let message = format!("`{stray}` could mean a hole or a square: {advice}");
        return Err(Problem::new(message).at(at as usize));
    }
    let holes = grid.squares().filter(|&(_, cell)| is_hole(cell)).map(|(square, _)| square);
    let is_cut_short = hole != Some(Cell::Empty) && !grid.cells.iter().all(is_drawn);
    let board = Board::new(narrow(grid.size[0]), narrow(grid.size[1]))?.with_holes(holes)?;
    let start = grid.squares().find(|&(_, cell)| Some(cell) == start).map(|(square, _)| square);
    let note = is_cut_short.then(|| "short rows are filled up with holes".to_owned());
    Ok(Map { board, start, notes: note.into_iter().collect() })
}
