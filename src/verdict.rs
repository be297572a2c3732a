//! Whether what someone wrote is a tour, and if not, its first fault.

use std::fmt::{self, Display};

use anyhow::{Result, anyhow, bail, ensure};
use bitvec::vec::BitVec;
use destrier::{Board, Square};

use crate::notation::{Form, Grid, List, Mark, Reading, Written, read_tour};

/// What the flags say about the tours to be checked.
#[derive(Default)]
pub(crate) struct Judge {
    pub(crate) board: Option<Board>,
    /// Holes for a board that the text itself must give.
    pub(crate) holes: List,
    pub(crate) form: Option<Form>,
    /// The number of a grid's first step.
    pub(crate) first_step: Option<u32>,
}

/// A path that was checked. It displays as one sentence.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub(crate) board: Board,
    /// The path, as far as it is legal.
    pub(crate) path: Vec<Square>,
    pub(crate) fault: Option<Fault>,
    /// What was assumed in reading it.
    pub(crate) notes: Vec<String>,
}

/// What comes after the legal part of a path.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Jump(Square),
    Revisit(Square),
    Hole(Square),
    OffBoard(String),
    RepeatedNumber(u32, [Square; 2]),
    MissingNumber(u32),
    /// Nothing, though squares are left.
    Unfinished,
}

impl Judge {
    pub(crate) fn check(&self, text: &str) -> Result<Verdict> {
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
                |hole: String| anyhow!("--holes: {hole} is off the {}x{} grid", size[0], size[1]);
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
        ensure!(!steps.is_empty(), "the grid has no steps");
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
            bail!("the grid is {rows}x{cols}, but the board is {}x{}", board.rows(), board.cols());
        }
        let holes = marked(grid).filter(|&(_, mark)| mark == Mark::Hole).map(|(square, _)| square);
        let holes: Vec<Square> = holes.filter(|&hole| board.contains(hole)).collect();
        if let (Some(&hole), Some(_)) = (holes.first(), board.holes().next()) {
            bail!(
                "the grid has a hole on {}, and the board given has none there",
                board.name(hole)
            );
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

impl Verdict {
    fn cut_at_first_fault(&mut self) {
        let cols = usize::from(self.board.cols());
        let mut visited: BitVec = BitVec::repeat(false, usize::from(self.board.rows()) * cols);
        for (step, &square) in self.path.iter().enumerate() {
            let fault = if step > 0 && !square.is_move_from(self.path[step - 1]) {
                Fault::Jump(square)
            } else if !self.board.contains(square) {
                Fault::Hole(square)
            } else if visited
                .replace(usize::from(square.row()) * cols + usize::from(square.col()), true)
            {
                Fault::Revisit(square)
            } else {
                continue;
            };
            self.path.truncate(step);
            self.fault = Some(fault);
            return;
        }
        if self.fault.is_none() && self.path.len() < self.board.square_count() {
            self.fault = Some(Fault::Unfinished);
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.fault.is_none()
            && matches!(self.path[..], [start, _, .., end] if end.is_move_from(start))
    }

    /// The square that the faulty step leads to, if it is on the board.
    pub(crate) fn misstep(&self) -> Option<Square> {
        match self.fault {
            Some(Fault::Jump(to) | Fault::Revisit(to) | Fault::Hole(to)) => Some(to),
            _ => None,
        }
    }

    /// The squares that the legal part does not reach, in reading order.
    pub(crate) fn unreached(&self) -> Vec<Square> {
        let rest = self.board.clone().with_holes(self.path.iter().copied());
        rest.map(|rest| rest.squares().collect()).unwrap_or_default()
    }

    fn write_unfinished(&self, f: &mut fmt::Formatter<'_>, ends: &str) -> fmt::Result {
        const MOST_NAMED: usize = 10;
        let (missing, all) = (self.unreached(), self.board.square_count());
        write!(f, "legal so far, {} of {all} squares {ends};", self.path.len())?;
        missing.iter().take(MOST_NAMED).try_for_each(|&s| write!(f, " {}", self.board.name(s)))?;
        match missing.len() {
            1 => write!(f, " is missing"),
            ..=MOST_NAMED => write!(f, " are missing"),
            count => write!(f, " and {} more are missing", count - MOST_NAMED),
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |square: &Square| self.board.name(*square).to_string();
        let [start, end] =
            [self.path.first(), self.path.last()].map(|s| s.map(name).unwrap_or_default());
        let (ends, step) = (format!("from {start} to {end}"), self.path.len());
        let fault = match &self.fault {
            None => {
                let kind = if self.is_closed() { "closed" } else { "open" };
                write!(f, "{kind} {}x{} tour {ends}", self.board.rows(), self.board.cols())?;
                return match self.board.holes().count() {
                    0 => Ok(()),
                    1 => write!(f, ", with 1 hole"),
                    holes => write!(f, ", with {holes} holes"),
                };
            }
            Some(Fault::Unfinished) => return self.write_unfinished(f, &ends),
            Some(Fault::Jump(to)) => {
                format!("{end} (square {step}) to {} is no knight move", name(to))
            }
            Some(Fault::Revisit(square)) => {
                let first = self.path.iter().position(|earlier| earlier == square).unwrap_or(0) + 1;
                format!("{} is visited twice, as squares {first} and {}", name(square), step + 1)
            }
            Some(Fault::Hole(square)) => {
                format!("{} (square {}) is a hole", name(square), step + 1)
            }
            Some(Fault::OffBoard(square)) => {
                format!("{square} (square {}) is off the board", step + 1)
            }
            Some(Fault::RepeatedNumber(number, [one, other])) => {
                format!("the number {number} is on both {} and {}", name(one), name(other))
            }
            Some(Fault::MissingNumber(number)) => format!("the number {number} is missing"),
        };
        write!(f, "not a tour: {fault}")
    }
}
