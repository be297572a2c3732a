//! A drawing of a board: `.` for a square and `#` for a hole.

use itertools::Itertools;

use super::grid::{Cell, Grid};
use super::json::JsonGrid;
use super::markup::without_markup;
use super::problem::Problem;
use super::sheet::Sheet;
use super::table::{AS_IN_CHESS, Purpose};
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
    let (text, hole) = (&plain(text), Cell::of_hole(hole)?);
    match JsonGrid::read(text) {
        Ok(Some(json)) => Ok(read(&json.text, hole)?),
        _ => read(text, hole).map_err(|problem| problem.in_text(text)),
    }
}

fn read(text: &str, hole: Option<Cell>) -> Result<Map, Problem> {
    let text = &without_markup(text);
    let sheet = Sheet::of_map(text, |line| drawn_part(line, hole))?;
    let body = sheet.body().ok_or_else(|| Problem::new("the map has no squares").at(0))?;
    let letters =
        |line: &str| line.chars().filter(char::is_ascii_alphanumeric).take(3).eq(['a', 'b', 'c']);
    let widths = |line: &str| Vec::from_iter(line.split(' ').map(|run| run.chars().count()));
    let is_wide = |line: &str| matches!(widths(line.trim())[..], [2, 2, 2, ..] | [3, 3, 3, ..]);
    if hole == Some(Cell::Empty)
        && 2 * text.lines().filter(|line| is_wide(line)).count() > text.lines().count()
    {
        return Err(Problem::new("the squares look wider than one character: draw each with one"));
    }
    body.read_grid(Purpose::Map, hole, |grid| {
        let first = grid.cells[0].1 as usize;
        if grid.notes.contains(&AS_IN_CHESS) && text.split(['\n', '\r']).any(letters) {
            let message = "these labels put a1 at the top, but it is the bottom left: \
                           turn the map over, or remove them";
            return Err(Problem::new(message).at(first));
        }
        let grid = if hole == Some(Cell::Empty) { grid.cropped() } else { grid.tidied(None, hole) };
        map(&grid, hole)
    })
}

/// The part of a line that may be a row. A title is mostly letters and digits, of several kinds,
/// and no kind fills half of it as a map's square would.
fn drawn_part(line: &str, hole: Option<Cell>) -> Option<&str> {
    const LONGEST_TITLE: usize = 1 << 9;
    let line = line
        .rsplit_once('=')
        .map(|(_, rest)| rest)
        .filter(|rest| rest.contains(['[', '{', '(']))
        .unwrap_or(line);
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
    (!is_title && !is_setting).then_some(line)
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
        let message = "this row has a gap, or ends early: draw each hole, or take blanks for holes with --hole-char ' '";
        return Err(grid.short_row.clone().unwrap_or(Problem::new(message).at(row[0].1 as usize)));
    }
    let is_hole = |cell: Cell| cell == Cell::Empty || cell == hole.unwrap_or(Cell::HOLE);
    let squares = || grid.cells.iter().filter(|&&(cell, _)| !is_hole(cell));
    let runs =
        squares().map(|&(cell, _)| cell).dedup_with_count().map(|(count, cell)| (cell, count));
    let counts = runs.into_grouping_map().sum();
    let lone = || {
        counts
            .iter()
            .filter(|&(_, &count)| count == 1 && counts.len() > 1)
            .map(|(&cell, _)| cell)
            .sorted()
    };
    // Until the hole is named, an unusual mark could be one. `E` and `G` are an end and a goal.
    let may_start = |cell: &Cell| hole.is_some() && !"eg#.-_".contains(&cell.to_string());
    let start = lone()
        .find(|&cell| cell.is_piece() || cell == Cell::Number(1))
        .or_else(|| lone().find(may_start));
    let others = counts.iter().filter(|&(&cell, _)| Some(cell) != start);
    let square = hole
        .and(others.max_by_key(|&(cell, count)| (count, cell)))
        .map_or(Cell::Symbol('.'), |(&cell, _)| cell);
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
    Ok(Map {
        board: Board::new(narrow(grid.size[0]), narrow(grid.size[1]))?.with_holes(holes)?,
        start: grid.squares().find(|&(_, cell)| Some(cell) == start).map(|(square, _)| square),
        notes: Vec::from_iter(
            is_cut_short.then(|| "short rows are filled up with holes".to_owned()),
        ),
    })
}
