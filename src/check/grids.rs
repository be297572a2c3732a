//! From a grid to a board and the steps on it.

use super::trial::{Numbered, Trial, links};
use super::{Fault, Judge};
use crate::board::{Board, Square};
use crate::read::{Form, Grid, Mark, Note, Problem, Setting};

impl Judge {
    pub(super) fn follow_grid(&self, grid: &Grid) -> Result<Trial, Problem> {
        if grid.marks.contains(&Mark::Cross) {
            return self.follow_grid(&self.without_cross(grid)?);
        }
        let mut notes = Vec::new();
        let board = self.holed_board(grid, &mut notes)?;
        let is_step = |&(number, square): &Numbered| number > 0 || board.contains(square);
        let numbered = grid.cells().filter_map(|(square, mark)| Some((mark.number()?, square)));
        let mut steps: Vec<Numbered> = numbered.filter(is_step).collect();
        steps.sort_unstable();
        if let Some((square, _)) = grid.cells().find(|&(_, mark)| mark == Mark::Piece) {
            place_piece(&board, &mut steps, square, &mut notes);
        }
        let first = self.first_step.unwrap_or_else(|| first_step(grid, &board, &steps, &mut notes));
        steps.retain(|&(number, _)| number >= first);
        steps.first().ok_or_else(|| Problem::new("the grid has no steps"))?;
        let mut trial = Trial::follow(board, &steps, first, Form::Grid, |_| String::new());
        let verdict = &mut trial.verdict;
        if matches!(verdict.fault, Some(Fault::MissingNumber(_)))
            && are_clues(&verdict.board, &steps, first)
        {
            verdict.fault = Some(Fault::Gaps(steps.len()));
            notes.push(Note::new("they can be taken for clues").decided_by(Setting::Clues));
        }
        if verdict.fault == Some(Fault::Unfinished)
            && self.board.is_none()
            && !verdict.board.has_holes()
        {
            notes.push(
                Note::new("it is a tour if the missing squares are holes")
                    .decided_by(Setting::BoardHoles),
            );
        }
        Ok(trial.noting(notes))
    }

    /// A lone cross is the start if step 1 is a move from it.
    fn without_cross(&self, grid: &Grid) -> Result<Grid, Problem> {
        let board = self.board(grid.size)?;
        let find = |wanted: Mark| grid.cells().find(|cell| cell.1 == wanted).map(|cell| cell.0);
        let is_start = (find(Mark::Cross).zip(find(Mark::Number(1))))
            .is_some_and(|(cross, first)| board.contains(cross) && board.is_move(cross, first));
        let meant = if is_start { Mark::Piece } else { Mark::Filler };
        let marks = grid.marks.iter().map(|&mark| if mark == Mark::Cross { meant } else { mark });
        Ok(Grid { size: grid.size, marks: marks.collect() })
    }

    /// The board that was given, if it has the grid's size, or else one that has.
    pub(super) fn board_of_grid(&self, grid: &Grid) -> Result<Board, Problem> {
        let (board, [rows, cols]) = (self.board(grid.size)?, grid.size);
        if [board.rows(), board.cols()] == grid.size {
            return Ok(board);
        }
        let given = format!("{}x{}", board.rows(), board.cols());
        Err(Problem::new(format!("the grid is {rows}x{cols}, but the board is {given}")))
    }

    /// The grid's holes are added to the board that was given, unless that has holes of its own.
    fn holed_board(&self, grid: &Grid, notes: &mut Vec<Note>) -> Result<Board, Problem> {
        let board = self.board_of_grid(grid)?;
        let hole = self.hole_mark(grid, notes);
        let holes = grid.cells().filter(|&(square, mark)| mark == hole && board.contains(square));
        let holes: Vec<Square> = holes.map(|(square, _)| square).collect();
        if let Some(&hole) = holes.first().filter(|_| board.has_holes()) {
            let hole = board.name(hole);
            let message =
                format!("the grid has a hole on {hole}, and the board given has none there");
            return Err(Problem::new(message));
        }
        board.with_holes(holes).map_err(|refusal| Problem::new(refusal.to_string()))
    }

    /// Blanks, or else dashes, are the holes of a grid that has no other way to show them, unless
    /// its numbers need the room. A board that was given says for itself which squares it has.
    fn hole_mark(&self, grid: &Grid, notes: &mut Vec<Note>) -> Mark {
        let numbers = || grid.marks.iter().filter_map(Mark::number).filter(|&number| number > 0);
        let first =
            [Mark::Hole, Mark::Blank, Mark::Filler].into_iter().find(|m| grid.marks.contains(m));
        let (mark, called) = match first {
            _ if self.board.is_some() || !self.holes.is_empty() => return Mark::Hole,
            Some(Mark::Blank) => (Mark::Blank, "blanks"),
            Some(Mark::Filler) => (Mark::Filler, "cells without numbers"),
            _ => return Mark::Hole,
        };
        // A few steps on an empty board are a beginning, and two slips are likelier than clues.
        let (count, last) = (numbers().count(), numbers().max().unwrap_or(0) as usize);
        let are_gaps = last > count + 2 && last <= grid.marks.len();
        if are_gaps || count < 4 || 8 * count < grid.marks.len() && count < 20 {
            return Mark::Hole;
        }
        notes.push(
            Note::new(format!("the {called} are taken for holes")).decided_by(Setting::Board),
        );
        mark
    }
}

/// The piece stands for the step before the first, if that is missing or a move away, and else
/// for the one after the last.
fn place_piece(board: &Board, steps: &mut Vec<Numbered>, piece: Square, notes: &mut Vec<Note>) {
    let (step, end) = match steps[..] {
        [] => ((1, piece), "start"),
        [(2.., _), ..] => ((1, piece), "start"),
        [(1, first), ..] if board.is_move(piece, first) => ((0, piece), "start"),
        [.., (last, _)] => ((last + 1, piece), "end"),
    };
    steps.insert(steps.partition_point(|&other| other < step), step);
    notes.push(Note::new(format!("the mark on {} is taken for the {end}", board.name(piece))));
}

/// Repeated zeros are squares not reached. A single one is the first step, if it can be.
fn first_step(grid: &Grid, board: &Board, steps: &[Numbered], notes: &mut Vec<Note>) -> u32 {
    let (first, note) = match *steps {
        [(0, _), (0, _), ..] => (1, Note::new("the zeros are squares not reached")),
        [(0, zero), (1, one), ..]
            if !board.is_move(zero, one) && !grid.marks.contains(&Mark::Unreached) =>
        {
            let note = Note::new("the 0 is taken for a square not reached");
            (1, note.decided_by(Setting::FirstStep(0)))
        }
        [(0, _), ..] if !grid.marks.contains(&Mark::Number(0)) => return 0,
        [(0, _), ..] => (0, Note::new("steps count from 0").decided_by(Setting::FirstStep(1))),
        _ => return 1,
    };
    notes.push(note);
    first
}

/// Whether steps with numbers missing could be part of a tour, for all that they show side by side.
fn are_clues(board: &Board, steps: &[Numbered], first: u32) -> bool {
    let [moves, neighbours] = links(board, steps);
    let fits = |&(number, square): &Numbered| {
        ((number - first) as usize) < board.square_count() && board.contains(square)
    };
    moves == neighbours && steps.iter().all(fits) && steps.is_sorted_by(|one, next| one.0 < next.0)
}
