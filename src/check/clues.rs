//! From a grid with some of its numbers to the question that it asks.

use super::Judge;
use super::judge::titles;
use crate::board::{Board, Square};
use crate::question::Question;
use crate::read::{Dotted, Grid, Lines, Mark, Note, Problem, Setting, Sheet};
use crate::run::error::Error;

/// A text longer than this is no grid of clues, whatever surrounds it.
const MOST_BYTES: usize = 1 << 18;

impl Judge {
    /// Reads a grid with some step numbers, as text or JSON. Of what the judge knows, the board, the
    /// piece, the wrap, the holes, the kind and the first step play a part.
    ///
    /// ```
    /// use destrier::check::Judge;
    ///
    /// let (question, _notes) = Judge::new().read_clues("kind=open\n1 . . .\n. . . 5\n. . . .")?;
    /// assert_eq!(question.board().to_string(), "3x4");
    /// assert_eq!(question.clues().map(|clues| clues.iter().len()), Some(2));
    /// # Ok::<(), destrier::Error>(())
    /// ```
    pub fn read_clues(&self, text: &str) -> Result<(Question, Vec<String>), Error> {
        if text.len() > MOST_BYTES {
            return Err(Problem::new("a grid of clues has at most 256 KiB").in_text(text));
        }
        let dotted = Dotted::new(text).map_err(|problem| problem.in_text(text))?;
        self.clone().captioned(dotted.caption).clue_grid(&dotted).map_err(|problem| {
            let at = problem.at.filter(|_| dotted.has_own_lines);
            Problem { at, ..problem }.in_text(&dotted.text)
        })
    }

    /// Rows that count by one are labels only if they cannot be clues.
    fn clue_grid(mut self, dotted: &Dotted) -> Result<(Question, Vec<String>), Problem> {
        if !dotted.text.contains(|symbol: char| symbol.is_ascii_digit()) {
            return Err(no_clues());
        }
        if let (None, Some(board)) = (&self.board, &dotted.board) {
            self.board = Some(self.completed(board.clone())?);
        }
        let sheet = Sheet::new(&dotted.text)?;
        let mut outcome = Err(no_clues());
        for grid in sheet.body().clue_grids()?.into_iter().rev() {
            if dotted.had_empty_fields && self.board.is_none() && may_be_padded(&grid) {
                let [rows, cols] = grid.size;
                let message = format!(
                    "an empty row or column may be no part of this {rows}x{cols} grid: give its size"
                );
                return Err(Problem::new(message).decided_by(Setting::Size));
            }
            outcome = outcome.or_else(|_| self.ask(grid));
        }
        let mut read = outcome?;
        let titles = titles(&mut Lines::new(&dotted.text), sheet.titles.clone());
        read.1.extend(titles.filter(|_| dotted.has_own_lines).map(|note| note.to_string()));
        Ok(read)
    }

    fn ask(&self, mut grid: Grid) -> Result<(Question, Vec<String>), Problem> {
        // On a board that is given, a grid needs no line ends.
        if let Some(board) = self.board.as_ref().filter(|b| grid.marks.len() == b.area())
            && grid.size[0] == 1
        {
            grid.size = [board.rows(), board.cols()];
        }
        let refused = |error: Error| Problem::new(error.to_string());
        let holes = grid.cells().filter(|cell| cell.1 == Mark::Hole).map(|cell| cell.0);
        let board = self.board_of_grid(&grid)?.with_holes(holes).map_err(refused)?;
        let first = self.first_step.unwrap_or_else(|| first_step(&grid, &board));
        let clue = |(square, mark): (Square, Mark)| match mark {
            Mark::Piece => Some((1, square)),
            _ => Some((mark.number()?.checked_sub(first)? as usize + 1, square)),
        };
        let question = Question::new(board).with_kind(self.kind.unwrap_or_default());
        let question = question.with_clues(grid.cells().filter_map(clue)).map_err(|error| {
            let shift = if first == 0 { " (with the grid's 0 counted as step 1)" } else { "" };
            Problem::new(format!("{error}{shift}"))
        })?;
        question.clues().ok_or_else(no_clues)?;
        let notes = (first == 0).then(|| Note::new("the only 0 is taken for the first step"));
        Ok((question, notes.iter().map(Note::to_string).collect()))
    }
}

/// Whether a grid that is not square has an empty row, or an empty column at either side.
fn may_be_padded(grid: &Grid) -> bool {
    let [rows, cols] = grid.size;
    let is_empty = |line: fn(Square) -> u16, index: u16| {
        grid.cells().all(|(square, mark)| line(square) != index || mark == Mark::Unreached)
    };
    rows != cols
        && ((0..rows).any(|row| is_empty(Square::row, row))
            || [0, cols - 1].into_iter().any(|col| is_empty(Square::col, col)))
}

/// Several zeros are blanks. So is a single one, if the numbers go up to the last from 1.
fn first_step(grid: &Grid, board: &Board) -> u32 {
    let zeros =
        grid.cells().filter(|&(square, mark)| mark == Mark::Number(0) && board.contains(square));
    u32::from(zeros.count() != 1 || grid.marks.contains(&Mark::Number(board.square_count() as u32)))
}

fn no_clues() -> Problem {
    Problem::new("there are no clues here: a grid needs at least one step number")
}
