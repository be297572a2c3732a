//! From a grid with some of its numbers to the question that it asks.

use itertools::Itertools;

use super::judge::Judge;
use crate::board::Square;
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
    /// judge knows, the board, the piece, the wrap, the holes and their mark, the kind and the first
    /// step play a part. A puzzle is not graded, so its own holes and rules hold on a given board too.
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
        let (hole, sheet) = (Cell::of_hole(self.hole.as_deref())?, Sheet::new(text)?);
        sheet.require_no_slip()?;
        let body = sheet.body().ok_or_else(no_clues)?;
        let ask = |block: Block| block.read_grid(Purpose::Clues, hole, |grid| self.ask(grid, hole));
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

    fn ask(&self, grid: Grid, hole: Option<Cell>) -> Result<Asked, Problem> {
        let grid = self.fitted(grid, hole)?;
        let board = self.board_of_grid(grid.size)?;
        let is_hole = |cell: Cell| cell == Cell::HOLE || Some(cell) == hole;
        let is_open = |&(square, cell): &(Square, Cell)| {
            !is_hole(cell) && (board.contains(square) || cell.step() > Some(0))
        };
        let cells = Vec::from_iter(grid.squares().filter(is_open));
        let count = |wanted: Cell| cells.iter().filter(|cell| cell.1 == wanted).count();
        let highest = cells.iter().filter_map(|cell| cell.1.step()).max().unwrap_or(0) as usize;
        let numbers = cells.iter().filter(|cell| cell.1.step() > Some(0)).count();
        // Several zeros are blanks. So is a single one, if the numbers go up to the last from 1.
        let is_from_zero =
            count(Cell::Number(0)) == 1 && ![cells.len(), numbers + 1].contains(&highest);
        let first = self.first_step.unwrap_or(u32::from(!is_from_zero));
        let piece =
            cells.iter().map(|cell| cell.1).filter(|cell| cell.is_piece()).exactly_one().ok();
        let step = |cell: Cell| match Some(cell) == piece {
            true => Some(1),
            false => Some(cell.step()?.checked_sub(first)? as usize + 1),
        };
        let clues =
            Vec::from_iter(cells.iter().filter_map(|&(square, cell)| Some((step(cell)?, square))));
        let last = clues.iter().map(|clue| clue.0).max().ok_or_else(no_clues)?;
        let marks = cells.iter().map(|cell| cell.1).filter(|&cell| step(cell).is_none()).unique();
        let marks = Vec::from_iter(marks.take(8).map(|mark| (mark, count(mark))));
        let holes = hole_marks(&marks, last.checked_sub(clues.len()), hole);
        if let Some(problem) = &grid.short_row
            && count(Cell::Empty) > 0
            && !holes.as_ref().is_ok_and(|holes| holes.contains(&Cell::Empty))
        {
            return Err(problem.clone());
        }
        let holes = holes?;
        let squares = grid.squares().filter(|&(_, cell)| is_hole(cell) || holes.contains(&cell));
        let board = board.with_holes(squares.map(|(square, _)| square))?;
        let question = Question::new(board).with_kind(self.kind.unwrap_or_default());
        let question = question.with_clues(clues).map_err(|error| {
            let shift = if first == 0 { " (with the grid's 0 counted as step 1)" } else { "" };
            Problem::new(format!("{error}{shift}"))
        })?;
        let called = holes.iter().map(|mark| mark.plural()).join(" and ");
        let notes = [
            (first == 0).then(|| "the only 0 is taken for the first step".to_owned()),
            (!holes.is_empty()).then(|| format!("{called} are holes, since the highest clue leaves just the other squares to fill")),
        ];
        Ok((question, notes.into_iter().flatten().collect()))
    }

    /// The grid less what surrounds it, and in rows of the given board's length if it has none.
    fn fitted(&self, grid: Grid, hole: Option<Cell>) -> Result<Grid, Problem> {
        let zeros =
            grid.cells().filter(|&cell| cell == Cell::Number(0) && hole != Some(cell)).count();
        let is_blank = |cell: Cell| {
            cell.step().is_none()
                && ![Cell::Empty, Cell::HOLE].contains(&cell)
                && !cell.is_piece()
                && hole != Some(cell)
        };
        let ([rows, cols], used) = (grid.size, grid.used_lines());
        let has_margin = used[0].len() < rows || used[1][0] > 0 || !used[1].contains(&(cols - 1));
        let refuse = |advice: &str| {
            let doubt = format!("an empty row or column may be no part of this {rows}x{cols} grid");
            Err(Problem::new(format!("{doubt}: {advice}")))
        };
        let grid = match self.size() {
            _ if !grid.is_loose
                || zeros > 1
                || grid.cells().any(is_blank)
                || hole == Some(Cell::Empty) =>
            {
                grid.tidied(self.size(), hole)
            }
            // Empty fields are the blanks, so only the size can tell them from a margin.
            Some(size) => match grid.cut_to(size) {
                None if has_margin && grid.size >= size.map(usize::from) => {
                    return refuse("write . for each blank");
                }
                cut => cut.unwrap_or(grid),
            },
            None if rows != cols && has_margin && grid.short_row.is_none() => {
                return refuse("write . for each blank, or give its size with --board");
            }
            None => grid,
        };
        Ok(self
            .size()
            .filter(|_| grid.is_flat())
            .and_then(|size| grid.reshaped(size))
            .unwrap_or(grid))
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
