//! One reading followed across its board: its verdict, and how far its moves bear it out.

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
        let (moves, repeats) = match fault {
            None => (path.len() - 1, 0),
            Some(_) => (links(&board, steps)[0], repeats(&board, steps)),
        };
        let fault = fault.or((path.len() < board.square_count()).then_some(Fault::Unfinished));
        let verdict =
            Verdict { board, path, fault, first_step, unmet: None, notes: Vec::new(), line: 1 };
        Self {
            verdict,
            form,
            steps: steps.len(),
            repeats,
            reach: moves as isize - repeats as isize,
        }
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
        let mut steps =
            Vec::from_iter(squares.enumerate().map(|(index, square)| (number(index), square)));
        steps.sort_by_key(|&(number, _)| number);
        // A closed tour is often written with its start again at the end.
        if let [(_, start), .., (_, end), (_, again)] = steps[..]
            && (start, steps.len()) == (again, board.square_count() + 1)
            && board.contains(start)
            && board.contains(end)
            && board.closes(start, end)
        {
            steps.pop();
        }
        let written = |step: usize| {
            list.written(
                (0..list.len()).sorted_by_key(|&index| number(index)).nth(step).unwrap_or(step),
            )
        };
        let is_long = steps.len() >= 2 * board.square_count();
        let trial = Trial::follow(board, &steps, steps[0].0.min(1), form, |step| written(step).0);
        let next = trial.verdict.path.len();
        let as_written = match &trial.verdict.fault {
            Some(Fault::Jump(_) | Fault::Revisit(_) | Fault::Hole(_)) if written(next).1 => None,
            Some(Fault::Jump(_)) => Some(format!("{} to {}", written(next - 1).0, written(next).0)),
            Some(Fault::Revisit(_) | Fault::Hole(_)) => Some(written(next).0),
            _ => None,
        };
        let several = "this may be several tours: --each-line checks one tour a line";
        Ok(trial
            .noting(as_written.map(|text| format!("written as {text}")))
            .noting(is_long.then_some(several)))
    }

    /// Follows a grid. Its `#` are holes only if nobody has said what the board is, and other
    /// cells only if they have the mark `hole`.
    pub(super) fn follow_grid(&self, grid: &Grid, hole: Option<Cell>) -> Result<Trial, Problem> {
        let board = self.board_of_grid(grid.size)?;
        let has_own_holes = board.has_holes();
        let is_hole = |cell: Cell| {
            let is_named = hole == Some(cell) || hole == Some(Cell::Empty) && cell == Cell::Null;
            !has_own_holes && (is_named || cell == Cell::HOLE && self.board.is_none())
        };
        let board =
            board.with_holes(grid.squares().filter(|cell| is_hole(cell.1)).map(|cell| cell.0))?;
        let is_lost =
            |(square, cell): (Square, Cell)| cell == Cell::Empty && board.contains(square);
        if let Some(problem) = grid.short_row.as_ref().filter(|_| grid.squares().any(is_lost)) {
            return Err(problem.clone());
        }
        // A program may fill the holes that it was given with zeros.
        let cells = || {
            grid.squares().filter(|&(square, cell)| {
                board.contains(square) || !is_hole(cell) && cell.step() > Some(0)
            })
        };
        let mut steps =
            Vec::from_iter(cells().filter_map(|(square, cell)| Some((cell.step()?, square))));
        steps.sort_unstable();
        let (mut notes, marks) = (Vec::new(), cells().filter(|(_, cell)| cell.step().is_none()));
        let piece = place_piece(&board, &mut steps, marks.clone(), &mut notes);
        let unreached =
            marks.clone().find(|&(square, _)| Some(square) != piece).map(|(_, cell)| cell);
        let is_zero_written = piece.is_none_or(|piece| steps[0].1 != piece);
        let first = self.first_step.unwrap_or_else(|| match is_zero_written {
            true => first_step(&board, &steps, unreached.is_some(), &mut notes),
            false => steps[0].0.min(1),
        });
        let unreached =
            unreached.or(steps.first().filter(|step| step.0 < first).map(|_| Cell::Number(0)));
        steps.retain(|&(number, _)| number >= first);
        steps.first().ok_or_else(|| Problem::new("the grid has no steps"))?;

        let mut trial = Trial::follow(board, &steps, first, Form::Grid, |_| String::new());
        let verdict = &mut trial.verdict;
        match (&verdict.fault, unreached) {
            (Some(Fault::MissingNumber(_)), _) if are_clues(&verdict.board, &steps, first) => {
                verdict.fault = Some(Fault::Gaps(steps.len()));
                notes.push("they can be taken for clues, with `solve --clues FILE`".to_owned());
            }
            (Some(Fault::Unfinished), Some(mark)) => notes.push(match has_own_holes {
                true => "only --holes and --map say which squares are holes".to_owned(),
                false => {
                    format!("if {} are holes, say so with --hole-char '{mark}'", mark.plural())
                }
            }),
            _ => {}
        }
        Ok(trial.noting(grid.notes.iter().copied()).noting(notes))
    }
}

/// Gives a step to the one mark that stands for the piece, if there is one: the step before the
/// first, if that is missing or a move away, and else the one after the last. A cross can only be
/// the start, and only if no other cell lacks a number.
fn place_piece(
    board: &Board,
    steps: &mut Vec<Step>,
    marks: impl Iterator<Item = (Square, Cell)> + Clone,
    notes: &mut Vec<String>,
) -> Option<Square> {
    let piece = marks.clone().filter(|(_, cell)| cell.is_piece()).exactly_one().ok();
    let cross = || {
        marks
            .filter(|&(_, cell)| cell != Cell::HOLE)
            .exactly_one()
            .ok()
            .filter(|cell| cell.1 == Cell::Symbol('x'))
    };
    let (square, _) = piece.or_else(cross)?;
    let (number, end) = match steps[..] {
        [] | [(2.., _), ..] => (1, "start"),
        [(1, first), ..] if board.contains(first) && board.is_move(square, first) => (0, "start"),
        [.., (last, _)] => (piece.and(Some(last + 1))?, "end"),
    };
    steps.insert(steps.partition_point(|step| step.0 < number), (number, square));
    notes.push(format!("the mark on {} is taken for the {end}", board.name(square)));
    Some(square)
}

/// Repeated zeros are squares not reached. A single one is the first step, if it can be.
fn first_step(board: &Board, steps: &[Step], has_marks: bool, notes: &mut Vec<String>) -> u32 {
    let (first, note) = match *steps {
        [(0, _), (0, _), ..] => (1, "the zeros are squares not reached"),
        [(0, _), (1, _), ..] if links(board, &steps[..2])[0] == 0 && !has_marks => {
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
