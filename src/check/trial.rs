//! One reading followed across its board: its verdict, and how far its moves bear it out.

use std::cell::LazyCell;

use itertools::Itertools;

use super::judge::Judge;
use super::verdict::{Fault, Verdict};
use crate::board::{Board, Flaw, Misstep, Route, Square};
use crate::read::{Cell, Form, Grid, List, Listing, Problem};

/// Stands for a square that is outside the board.
const OUTSIDE: Square = Square::new(u16::MAX, u16::MAX);

pub(super) struct Trial {
    pub(super) verdict: Verdict,
    pub(super) form: Form,
    /// The squares that were written, legal or not.
    pub(super) steps: usize,
    /// The steps that repeat a square or a number.
    pub(super) repeats: usize,
    /// The steps that are moves, less the repeats. A reading with one slip gets farther by this
    /// measure than a wrong reading does, wherever the slip is.
    pub(super) reach: isize,
}

/// A step's number and its square.
pub(super) type Step = (u32, Square);

impl Trial {
    /// Follows `steps`, which are in order and should count up from `first_step`. `written` gives
    /// the text of the one at an index.
    fn follow(
        board: Board,
        steps: &[Step],
        first_step: u32,
        form: Form,
        written: impl Fn(usize) -> String,
    ) -> Self {
        let name = |index: usize| match steps[index].1 {
            OUTSIDE => written(index),
            square => board.name(square).to_string(),
        };
        let miscount = |index: usize| match (steps[index].0, first_step + index as u32) {
            (found, due) if found != due => Some((index, Fault::MissingNumber(due))),
            (found, _) if steps.get(index + 1).is_some_and(|next| next.0 == found) => {
                Some((index, Fault::RepeatedNumber(found, [name(index), name(index + 1)])))
            }
            _ => None,
        };
        let (counted, mut fault) = (0..steps.len()).find_map(miscount).unzip();
        let mut path = Vec::from_iter(steps[..counted.unwrap_or(steps.len())].iter().map(|s| s.1));
        if let Err(Misstep { index, flaw }) = Route::check(&board, &path) {
            fault = Some(match flaw {
                Flaw::OffBoard => Fault::OffBoard(written(index)),
                Flaw::Hole => Fault::Hole(path[index]),
                Flaw::Repeated => Fault::Revisit(path[index]),
                Flaw::NoMove => Fault::Jump(path[index]),
            });
            path.truncate(index);
        }
        let repeats = if fault.is_some() { repeats(&board, steps) } else { 0 };
        let moves = if fault.is_some() { links(&board, steps)[0] } else { path.len() - 1 };
        let fault = fault.or((path.len() < board.square_count()).then_some(Fault::Unfinished));
        let (notes, reach) = (Vec::new(), moves as isize - repeats as isize);
        let written = steps
            .iter()
            .copied()
            .take_while(|_| fault.is_some())
            .filter(|own| board.encloses(own.1))
            .collect();
        let (unmet, clues, review, fatal) = Default::default();
        let verdict = Verdict {
            board,
            path,
            fault,
            first_step,
            written,
            clues,
            review,
            fatal,
            unmet,
            notes,
            line: 1,
        };
        Self { verdict, form, steps: steps.len(), repeats, reach }
    }

    /// Follows some squares of a board, if there are any.
    pub(super) fn of_squares(board: &Board, squares: Vec<Square>) -> Option<Self> {
        let mut steps = Vec::from_iter((1..).zip(squares));
        drop_return(board, &mut steps);
        steps.first().map(|_| Self::follow(board.clone(), &steps, 1, Form::List, |_| String::new()))
    }

    pub(super) fn is_tour(&self) -> bool {
        self.verdict.is_tour()
    }

    /// Whether it is a tour, or most of its steps are moves.
    pub(super) fn is_convincing(&self) -> bool {
        self.is_tour() || self.steps > 3 && 2 * self.reach >= self.steps as isize
    }

    /// Whether so many of its steps are moves that no other reading could have many more.
    pub(super) fn is_sound(&self) -> bool {
        self.is_tour() || 5 * self.reach >= 4 * self.steps as isize
    }

    pub(super) fn noting(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.verdict.notes.extend(notes.into_iter().map(Into::into));
        self
    }
}

/// How many of `steps` have the next number a move away, and how many have it at all.
pub(super) fn links(board: &Board, steps: &[Step]) -> [usize; 2] {
    let next = || steps.windows(2).filter(|two| two[1].0 - two[0].0 == 1);
    let is_move = |two: &&[Step]| {
        two.iter().all(|step| board.contains(step.1)) && board.is_move(two[0].1, two[1].1)
    };
    [next().filter(is_move).count(), next().count()]
}

/// A closed tour is often written with its start again at the end.
fn drop_return(board: &Board, steps: &mut Vec<Step>) {
    if let [(_, start), .., (_, end), (_, again)] = steps[..]
        && (start, steps.len()) == (again, board.square_count() + 1)
        && links(board, &[(0, end), (1, start)])[0] == 1
        && board.closes(start, end)
    {
        steps.pop();
    }
}

fn repeats(board: &Board, steps: &[Step]) -> usize {
    let mut unvisited = board.square_set();
    let revisits = steps.iter().filter(|step| board.contains(step.1) && !unvisited.remove(step.1));
    revisits.count() + steps.windows(2).filter(|two| two[0].0 == two[1].0).count()
}

impl Judge {
    /// Follows the `list` of a listing on the board that was given, or else on one of this `size`.
    pub(super) fn follow_list(
        &self,
        list: &List,
        listing: &Listing,
        size: [u16; 2],
    ) -> Result<Trial, Problem> {
        let (numbers, form) = (listing.numbers.as_ref(), listing.form);
        let board = self.board(size)?;
        let squares = list.places([board.rows(), board.cols()]).map(|s| s.unwrap_or(OUTSIDE));
        let number = |index: usize| numbers.map_or(index as u32 + 1, |numbers| numbers[index]);
        let mut steps = (0..list.len()).map(number).zip(squares).collect_vec();
        steps.sort_by_key(|&(number, _)| number);
        drop_return(&board, &mut steps);
        let order = LazyCell::new(|| (0..list.len()).sorted_by_key(|&i| number(i)).collect_vec());
        let written = |step: usize| list.written(order[step]);
        let is_long = steps.len() >= 2 * board.square_count();
        let trial = Trial::follow(board, &steps, steps[0].0.min(1), form, written);
        let next = trial.verdict.path.len();
        let as_written = match &trial.verdict.fault {
            _ if form == Form::List && !list.has_pairs() => None,
            Some(Fault::Jump(_)) => Some(format!("{} to {}", written(next - 1), written(next))),
            Some(Fault::Revisit(_) | Fault::Hole(_)) => Some(written(next)),
            _ => None,
        };
        let several = "this may be several tours: --each-line checks one tour a line";
        let trial = trial.noting(as_written.map(|text| format!("written as {text}")));
        Ok(trial.noting(is_long.then_some(several)))
    }

    /// The board of a grid. Its `#` are holes only if nobody has said what the board is, and its
    /// other cells only if they have the mark for one.
    fn holed_board(&self, grid: &Grid) -> Result<Board, Problem> {
        let board = self.board_of_grid(grid.size)?;
        let is_hole = |cell: Cell| match cell {
            Cell::HOLE if self.board.is_none() => true,
            Cell::Null if self.hole == Some(Cell::Empty) => true,
            _ => self.hole == Some(cell),
        };
        let holes = grid.squares().filter(|cell| is_hole(cell.1)).map(|cell| cell.0);
        let board = if board.has_holes() { board } else { board.with_holes(holes)? };
        let is_lost = |(square, cell)| cell == Cell::Empty && board.contains(square);
        grid.short_row.clone().filter(|_| grid.squares().any(is_lost)).map_or(Ok(board), Err)
    }

    pub(super) fn follow_grid(&self, grid: &Grid) -> Result<Trial, Problem> {
        let (board, mut notes) = (self.holed_board(grid)?, Vec::new());
        let (mut steps, mut marks) = (Vec::new(), Vec::new());
        for (square, cell) in grid.squares() {
            match cell.step() {
                // A program may fill the holes that it was given with zeros.
                step if !board.contains(square) && (step < Some(1) || self.hole == Some(cell)) => {}
                Some(step) => steps.push((step, square)),
                None => marks.push((square, cell)),
            }
        }
        steps.sort_unstable();
        let lowest = place_piece(&board, &mut steps, &mut marks, &mut notes);
        let first = self.first_step.or(lowest);
        let first = first.unwrap_or_else(|| first_step(&board, &steps, &marks, &mut notes));
        let zeros = steps.iter().take_while(|step| step.0 < first).count();
        let unreached = marks.first().map(|mark| mark.1).or((zeros > 0).then_some(Cell::Number(0)));
        let steps = Some(&steps[zeros..]).filter(|steps| !steps.is_empty());
        let steps = steps.ok_or_else(|| Problem::new("the grid has no steps"))?;

        let mut trial = Trial::follow(board, steps, first, Form::Grid, |_| String::new());
        let has_own_holes = self.board.as_ref().map_or(!self.holes.is_empty(), Board::has_holes);
        match (&trial.verdict.fault, unreached) {
            (Some(Fault::MissingNumber(_)), _) if are_clues(&trial.verdict.board, steps, first) => {
                trial.verdict.fault = Some(Fault::Gaps(steps.len()));
                let tip = "they can be taken for clues, with `solve --clues FILE`";
                notes.extend(self.puzzle.is_none().then(|| tip.to_owned()));
            }
            (Some(Fault::Unfinished), Some(mark))
                if !has_own_holes && self.hole.is_none() && self.puzzle.is_none() =>
            {
                let cells = mark.plural();
                notes.push(format!("if {cells} are holes, say so with --hole-char '{mark}'"));
            }
            _ => {}
        }
        Ok(trial.noting(grid.notes.iter().copied()).noting(notes))
    }
}

/// Makes a step of the one mark that stands for the piece, if there is one: the step before the
/// first, if that is missing or a move away, and else the one after the last. A cross can only be
/// the start, and only if it is the only mark. Gives the number of a start.
fn place_piece(
    board: &Board,
    steps: &mut Vec<Step>,
    marks: &mut Vec<(Square, Cell)>,
    notes: &mut Vec<String>,
) -> Option<u32> {
    let is_cross = matches!(marks[..], [(_, Cell::Symbol('x'))]);
    let index = marks.iter().positions(|mark| is_cross || mark.1.is_piece()).exactly_one().ok()?;
    let square = marks[index].0;
    let (number, end) = match steps[..] {
        [] | [(2.., _), ..] => (1, "start"),
        [one @ (1, _), ..] if links(board, &[(0, square), one])[0] == 1 => (0, "start"),
        [.., (last, _)] => ((!is_cross).then_some(last + 1)?, "end"),
    };
    marks.remove(index);
    steps.insert(steps.partition_point(|step| step.0 < number), (number, square));
    notes.push(format!("the mark on {} is taken for the {end}", board.name(square)));
    (end == "start").then_some(number)
}

/// Repeated zeros are squares not reached. A single one is the first step, if it can be.
fn first_step(
    board: &Board,
    steps: &[Step],
    marks: &[(Square, Cell)],
    notes: &mut Vec<String>,
) -> u32 {
    let (first, note) = match *steps {
        [(0, _), (0, _), ..] => (1, "the zeros are squares not reached"),
        [(0, _), (1, _), ..] if links(board, &steps[..2])[0] == 0 && marks.is_empty() => {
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

/// Whether steps with numbers missing could be part of a tour, for all that they show side by side.
fn are_clues(board: &Board, steps: &[Step], first: u32) -> bool {
    let [moves, neighbours] = links(board, steps);
    let fits = |&(number, square): &Step| {
        ((number - first) as usize) < board.square_count() && board.contains(square)
    };
    moves == neighbours && steps.iter().all(fits) && steps.is_sorted_by(|one, next| one.0 < next.0)
}
