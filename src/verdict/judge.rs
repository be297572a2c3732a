//! From a list or a grid to a board and a path on it.

use crate::board::{Board, Square};

use super::{Fault, Verdict};
use crate::notation::{Form, Grid, List, Mark, Reading, Written, read_tour};

type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

/// What the flags say about the tours to be checked.
#[derive(Default)]
pub struct Judge {
    pub board: Option<Board>,
    /// Holes for a board that the text itself must give.
    pub holes: List,
    pub form: Option<Form>,
    /// The number of a grid's first step.
    pub first_step: Option<u32>,
}

impl Judge {
    pub fn check(&self, text: &str) -> Result<Verdict> {
        let Reading { written, mut notes } = read_tour(text, self.board.as_ref(), self.form)?;
        let (board, squares, fault) = match written {
            Written::List(list) => self.follow_list(&list, &mut notes)?,
            Written::Grid(grid) => self.follow_grid(&grid, &mut notes)?,
        };
        let mut verdict = Verdict { board, path: squares, fault, notes };
        verdict.cut_at_first_fault();
        Ok(verdict)
    }

    fn board(&self, size: [u16; 2]) -> Result<Board> {
        let Some(board) = &self.board else {
            let off =
                |hole: String| format!("--holes: {hole} is off the {}x{} grid", size[0], size[1]);
            let holes = self.holes.squares(size).collect::<Result<Vec<Square>, String>>();
            return Ok(Board::new(size[0], size[1])?.with_holes(holes.map_err(off)?)?);
        };
        Ok(board.clone())
    }

    fn follow_list(&self, list: &List, notes: &mut Vec<String>) -> Result<Path> {
        let ([rows, cols], [hole_rows, hole_cols]) = (list.extent(), self.holes.extent());
        let board = self.board([rows.max(hole_rows), cols.max(hole_cols)])?;
        if list.is_from_zero() {
            notes.push("a 0 shows that rows and columns count from 0".to_owned());
        }
        if list.len() >= 2 * board.square_count() {
            notes.push("this may be several tours: --each-line checks one a line".to_owned());
        }
        let (mut squares, mut fault) = (Vec::with_capacity(list.len()), None);
        for square in list.squares([board.rows(), board.cols()]) {
            match square {
                Ok(square) => squares.push(square),
                Err(name) => {
                    fault = Some(Fault::OffBoard(name));
                    break;
                }
            }
        }
        // A closed tour is often written with its start again at the end.
        if let [start, .., end, again] = squares[..]
            && (start, squares.len()) == (again, board.square_count() + 1)
            && end.is_move_from(start)
            && squares.len() > 3
        {
            squares.pop();
        }
        Ok((board, squares, fault))
    }

    fn follow_grid(&self, grid: &Grid, notes: &mut Vec<String>) -> Result<Path> {
        let board = self.grid_board(grid)?;
        let mut steps: Vec<(u32, Square)> = Vec::with_capacity(grid.marks.len());
        for (square, mark) in marked(grid) {
            match mark {
                Mark::Number(0) if !board.contains(square) => {}
                Mark::Number(number) => steps.push((number, square)),
                Mark::Unreached | Mark::Hole => {}
            }
        }
        steps.sort_unstable();
        let first = self.first_step.unwrap_or_else(|| first_step(grid, &steps, notes));
        steps.retain(|&(number, _)| number >= first);
        steps.first().ok_or("the grid has no steps")?;
        if steps.len() >= 2 * (steps[steps.len() - 1].0 - first + 1) as usize {
            notes.push("this may be several grids: check them one by one".to_owned());
        }
        let mut squares = Vec::with_capacity(steps.len());
        for (same, number) in steps.chunk_by(|one, next| one.0 == next.0).zip(first..) {
            let fault = match *same {
                [(found, _), ..] if found != number => Fault::MissingNumber(number),
                [(_, one), (_, other), ..] => Fault::RepeatedNumber(number, [one, other]),
                _ => {
                    squares.push(same[0].1);
                    continue;
                }
            };
            return Ok((board, squares, Some(fault)));
        }
        Ok((board, squares, None))
    }

    /// The grid's holes are added to the flags' board, unless that has holes of its own.
    fn grid_board(&self, grid: &Grid) -> Result<Board> {
        let (board, [rows, cols]) = (self.board(grid.size)?, grid.size);
        if [board.rows(), board.cols()] != grid.size {
            Err(format!(
                "the grid is {rows}x{cols}, but the board is {}x{}",
                board.rows(),
                board.cols()
            ))?;
        }
        let holes = marked(grid).filter(|&(_, mark)| mark == Mark::Hole).map(|(square, _)| square);
        let holes: Vec<Square> = holes.filter(|&hole| board.contains(hole)).collect();
        if let (Some(&hole), Some(_)) = (holes.first(), board.holes().next()) {
            Err(format!(
                "the grid has a hole on {}, and the board given has none there",
                board.name(hole)
            ))?;
        }
        Ok(board.with_holes(holes)?)
    }
}

/// A board, squares on it that are not yet checked, and what is wrong after the last.
type Path = (Board, Vec<Square>, Option<Fault>);

fn marked(grid: &Grid) -> impl Iterator<Item = (Square, Mark)> {
    let [rows, cols] = grid.size;
    let squares = (0..rows).flat_map(move |row| (0..cols).map(move |col| Square::new(row, col)));
    squares.zip(grid.marks.iter().copied())
}

/// Repeated zeros are squares not reached. A single one is the first step, if it can be.
fn first_step(grid: &Grid, steps: &[(u32, Square)], notes: &mut Vec<String>) -> u32 {
    let (first, note) = match *steps {
        [(0, _), (0, _), ..] => (1, "the zeros are squares not reached"),
        [(0, zero), (1, one), ..]
            if !zero.is_move_from(one) && !grid.marks.contains(&Mark::Unreached) =>
        {
            (1, "the 0 is taken for a square not reached; --first-step 0 takes it for the start")
        }
        [(0, _), ..] => {
            (0, "steps count from 0; --first-step 1 takes the 0 for a square not reached")
        }
        _ => return 1,
    };
    notes.push(note.to_owned());
    first
}
