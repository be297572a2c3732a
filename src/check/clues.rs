//! From a grid with some of its numbers to the question that it asks.

use itertools::Itertools;

use super::judge::Judge;
use crate::question::Question;
use crate::read::{
    Block, Caption, Cell, Cut, Grid, JsonGrid, LineCounter, Problem, Purpose, Sheet, plain,
};
use crate::run::error::{Error, invalid};

/// A text longer than this is no grid of clues, whatever surrounds it.
const MOST_BYTES: usize = 1 << 20;

/// The question of a grid, and what was assumed in reading it.
type Asked = (Question, Vec<String>);

impl Judge {
    /// Reads a grid with some step numbers, as text or JSON, and says what it assumed. Of what the
    /// judge knows, the board, the holes and their mark, the piece, the wrap, the kind and the first
    /// step count. A puzzle is not graded, so its own holes and rules hold on a given board too.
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
            return Err(invalid!("a grid of clues has at most {} MiB", MOST_BYTES >> 20));
        }
        let text = &plain(text);
        if let Some(json) = JsonGrid::read(text)? {
            let mut judge = self.captioned(json.caption);
            if let (None, Some(board)) = (&self.board, json.board) {
                judge.board = Some(judge.completed(board)?);
            }
            return Ok(judge.puzzle(&json.text)?);
        }
        let place = |problem: Problem| problem.in_text(text);
        let taken = Caption::take(text).map_err(place)?;
        let (caption, rest) = taken.unwrap_or_else(|| (Caption::default(), text.to_string()));
        self.captioned(caption).puzzle(&rest).map_err(place)
    }

    /// The one puzzle of a text, which may also hold its answer.
    fn puzzle(&self, text: &str) -> Result<Asked, Problem> {
        self.bad_hole.clone().map_or(Ok(()), Err)?;
        let sheet = Sheet::new(text)?;
        sheet.require_no_slip()?;
        let body = sheet.body().ok_or_else(no_clues)?;
        let ask = |block: Block| block.read_grid(Purpose::Clues, self.hole, |grid| self.ask(grid));
        let (question, mut notes) = ask(body).or_else(|problem| {
            let by_prose = body.pieces(Cut::Prose);
            let by_blanks = by_prose.iter().flat_map(|piece| piece.pieces(Cut::Blank)).collect();
            [by_prose, by_blanks]
                .iter()
                .find_map(|pieces| among(pieces, ask))
                .unwrap_or(Err(problem))
        })?;
        notes.extend(LineCounter::new(text, 1).titles(sheet.titles.clone()));
        Ok((question, notes))
    }

    fn is_hole(&self, cell: Cell) -> bool {
        cell == Cell::HOLE || Some(cell) == self.hole
    }

    fn ask(&self, grid: Grid) -> Result<Asked, Problem> {
        let mut notes = Vec::new();
        let grid = self.fitted(grid, &mut notes)?;
        let board = self.board_of_grid(grid.size)?;
        let mut open = grid.squares().filter(|&(_, cell)| !self.is_hole(cell)).collect_vec();
        open.retain(|&(square, cell)| board.contains(square) || cell.step() > Some(0));
        let cells = || open.iter().map(|&(_, cell)| cell);
        let count = |wanted: Cell| cells().filter(|&cell| cell == wanted).count();
        // Several zeros are blanks. So is a single one, if the numbers go up to the last from 1.
        let numbers = || cells().filter_map(Cell::step).map(|step| step as usize);
        let is_from_one = [open.len(), numbers().count()].contains(&numbers().max().unwrap_or(0));
        let first = self.first_step.unwrap_or((count(Cell::Number(0)) != 1 || is_from_one).into());
        let piece = cells().filter(|cell| cell.is_piece()).exactly_one().ok();
        let step = |cell: Cell| match Some(cell) == piece {
            true => Some(1),
            false => Some(cell.step()?.checked_sub(first)? as usize + 1),
        };
        let clues = open.iter().filter_map(|&(at, cell)| Some((step(cell)?, at))).collect_vec();
        let last = clues.iter().map(|clue| clue.0).max().ok_or_else(no_clues)?;
        let marks = cells().filter(|&cell| step(cell).is_none()).counts().into_iter().sorted();
        let holes = hole_marks(&marks.collect_vec(), last.checked_sub(clues.len()), self.hole);
        // The ends of short rows may be holes. As blanks, they would hide a cell that was lost.
        let are_ends_holes = holes.as_ref().is_ok_and(|holes| holes.contains(&Cell::Empty));
        let short_row =
            grid.short_row.clone().filter(|_| count(Cell::Empty) > 0 && !are_ends_holes);
        let holes = short_row.map_or(holes, Err)?;
        if !holes.is_empty() {
            let cells = holes.iter().map(|mark| mark.plural()).join(" and ");
            notes.push(format!("{cells} are holes, since the highest clue fills just the rest"));
        }
        notes.extend((first == 0).then(|| "the only 0 is taken for the first step".to_owned()));
        let holes = grid.squares().filter(|(_, cell)| self.is_hole(*cell) || holes.contains(cell));
        let question = Question::new(board.with_holes(holes.map(|(square, _)| square))?);
        let question = question.with_kind(self.kind.unwrap_or_default()).with_clues(clues);
        let shift = if first == 0 { " (with the grid's 0 counted as step 1)" } else { "" };
        Ok((question.map_err(|error| Problem::new(format!("{error}{shift}")))?, notes))
    }

    /// The grid less what surrounds it, and in rows of the given board's length if it has none.
    fn fitted(&self, grid: Grid, notes: &mut Vec<String>) -> Result<Grid, Problem> {
        let cells = || grid.cells().filter(|&cell| !self.is_hole(cell) && !cell.is_piece());
        let has_blanks = cells().any(|cell| cell.step().is_none() && cell != Cell::Empty)
            || cells().filter(|&cell| cell == Cell::Number(0)).count() > 1;
        let (size @ [rows, cols], [used_rows, used_cols]) = (grid.size, grid.used_lines());
        let has_margin =
            used_rows.len() < rows || used_cols[0] > 0 || used_cols.last() < Some(&(cols - 1));
        let is_plain = has_blanks || !has_margin || !grid.is_loose || self.is_hole(Cell::Empty);
        // Where empty fields are the blanks, only the size can tell them from a margin.
        let doubt = format!("an empty row or column may be no part of this {rows}x{cols} grid");
        let refusal = |or: &str| Problem::new(format!("{doubt}: write . for each blank{or}"));
        let grid = match self.size() {
            _ if has_blanks || self.is_hole(Cell::Empty) => grid.tidied(self.size(), self.hole),
            Some(given) if !is_plain && size >= given.map(usize::from) => {
                grid.cut_to(given).ok_or_else(|| refusal(""))?
            }
            None if !is_plain && rows != cols && grid.short_row.is_none() => {
                let highest = cells().filter_map(Cell::step).max().unwrap_or(0) as usize;
                let area = highest + grid.cells().filter(|&cell| self.is_hole(cell)).count();
                let side = area.isqrt();
                let square = grid.cut_to([side as u16; 2]).filter(|_| side * side == area);
                notes.push(format!("the size is taken from the highest clue, {highest}"));
                let filled = if area == rows * cols { Some(grid) } else { square };
                filled.ok_or_else(|| refusal(", or give its size with --board"))?
            }
            _ => grid,
        };
        let reshaped = self.size().filter(|_| grid.is_flat()).and_then(|size| grid.reshaped(size));
        Ok(reshaped.unwrap_or(grid))
    }
}

/// Which of the `marks`, each with its count, are holes. One mark alone is the blank. Of several,
/// the blank is the one that has just as many cells as there are steps `missing` below the highest.
fn hole_marks(
    marks: &[(Cell, usize)],
    missing: Option<usize>,
    named: Option<Cell>,
) -> Result<Vec<Cell>, Problem> {
    let is_drawn = marks.iter().all(|&(mark, _)| mark != Cell::Empty);
    let has_cross = marks.iter().any(|&(mark, _)| mark == Cell::Symbol('x'));
    let are_all_needed = missing == Some(marks.iter().map(|&(_, count)| count).sum()) && !has_cross;
    // With more clues than steps, one is given twice, and that is the error to tell.
    if marks.len() < 2
        || missing.is_none()
        || is_drawn && (are_all_needed || named.is_some_and(|hole| hole != Cell::Empty))
    {
        return Ok(Vec::new());
    }
    let others =
        |blank: Cell| marks.iter().map(|&(mark, _)| mark).filter(|&mark| mark != blank).collect();
    let blank = marks.iter().filter(|&&(_, count)| Some(count) == missing).exactly_one();
    blank.map(|&(blank, _)| others(blank)).map_err(|_| {
        let [one, other] = [marks[0].0, marks[1].0];
        let or = match marks.len() == 2 && named.is_none() {
            true => format!(", or say which with --hole-char '{one}' or --hole-char '{other}'"),
            false => ", since --hole-char names only one".to_owned(),
        };
        Problem::new(format!(
            "{} and {} could each be holes or blanks: write # for a hole and . for a blank{or}",
            one.plural(),
            other.plural()
        ))
    })
}

/// The puzzle among several pieces of a text, if the others are its answer, or mere counts.
fn among(
    pieces: &[Block],
    ask: impl Fn(Block) -> Result<Asked, Problem>,
) -> Option<Result<Asked, Problem>> {
    let is_grid = |piece: &&Block| !piece.is_named() && (piece.len() > 2 || !piece.is_bare());
    let (one, other) = match pieces.iter().filter(is_grid).take(3).collect_vec()[..] {
        [&grid] if pieces.len() > 1 => return Some(ask(grid)),
        [&one, &other] => (ask(one), ask(other)),
        _ => return None,
    };
    let count = |(question, _): &Asked| question.clues().map_or(0, |clues| clues.iter().len());
    let is_second =
        one.as_ref().is_ok_and(|one| other.as_ref().is_ok_and(|o| count(o) < count(one)));
    let (puzzle, answer) = if is_second { (other, one.ok()?) } else { (one, other.ok()?) };
    let (question, mut notes) = match puzzle {
        Ok(puzzle) => puzzle,
        problem => return (answer.0.board().rows() > 2).then_some(problem),
    };
    notes.push("the full grid is taken for its answer, and skipped".to_owned());
    (count(&answer) == question.board().square_count()).then_some(Ok((question, notes)))
}

fn no_clues() -> Problem {
    Problem::new("there are no clues here: a grid needs at least one step number")
}
