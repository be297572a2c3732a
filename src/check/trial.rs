//! One reading followed across its board: its verdict, and how far its moves bear it out.

use super::{Fault, Judge, Verdict};
use crate::board::{Board, Flaw, Misstep, Route, Square};
use crate::read::{Form, List, Note, Numbers, Problem, Setting};

/// Stands for a square that is outside the board.
const OUTSIDE: Square = Square::new(u16::MAX, u16::MAX);

pub(super) struct Trial {
    pub(super) verdict: Verdict,
    pub(super) form: Form,
    /// Whether it takes no heed of where the rows of a grid end.
    pub(super) is_flat: bool,
    /// The squares that were written, legal or not.
    pub(super) steps: usize,
    /// The steps that are moves, less those that repeat a square or a number. A reading with one
    /// slip gets farther by this measure than a wrong reading does, wherever the slip is.
    pub(super) reach: isize,
    /// A byte of each line that was left out.
    pub(super) titles: Vec<usize>,
}

/// A step's number and its square.
pub(super) type Numbered = (u32, Square);

impl Trial {
    /// Follows `steps`, which are in order and should count up from `first_step`. `written` gives
    /// the text of the one at an index.
    pub(super) fn follow(
        board: Board,
        steps: &[Numbered],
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
        let mut path: Vec<Square> =
            steps[..counted.unwrap_or(steps.len())].iter().map(|step| step.1).collect();
        if let Err(Misstep { index, flaw }) = Route::check(&board, &path) {
            fault = Some(match flaw {
                Flaw::OffBoard => Fault::OffBoard(written(index)),
                Flaw::Hole => Fault::Hole(path[index]),
                Flaw::Repeated => Fault::Revisit(path[index]),
                Flaw::NoMove => Fault::Jump(path[index]),
            });
            path.truncate(index);
        }
        let reach = if fault.is_none() { path.len() as isize - 1 } else { reach(&board, steps) };
        let fault = fault.or((path.len() < board.square_count()).then_some(Fault::Unfinished));
        let verdict = Verdict {
            board,
            path,
            fault,
            first_step,
            unmet: None,
            notes: Vec::new(),
            said: Vec::new(),
            line: 1,
        };
        Self { verdict, form, is_flat: false, steps: steps.len(), reach, titles: Vec::new() }
    }

    /// Whether it is a tour, or most of its steps are moves.
    pub(super) fn is_convincing(&self) -> bool {
        self.verdict.is_tour() || self.steps > 3 && 2 * self.reach >= self.steps as isize
    }

    pub(super) fn noting(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.verdict.notes.extend(notes);
        self
    }
}

/// How many of `steps` have the next number a move away, and how many have it at all.
pub(super) fn links(board: &Board, steps: &[Numbered]) -> [usize; 2] {
    let next =
        || steps.windows(2).filter(|two| two[1].0 - two[0].0 == 1).map(|two| [two[0].1, two[1].1]);
    let is_move = |&[from, to]: &[Square; 2]| {
        board.contains(from) && board.contains(to) && board.is_move(from, to)
    };
    [next().filter(is_move).count(), next().count()]
}

fn reach(board: &Board, steps: &[Numbered]) -> isize {
    let mut unvisited = board.square_set();
    let revisits = steps.iter().filter(|step| board.contains(step.1) && !unvisited.remove(step.1));
    let repeats = revisits.count() + steps.windows(2).filter(|two| two[0].0 == two[1].0).count();
    links(board, steps)[0] as isize - repeats as isize
}

impl Judge {
    /// Follows a list on the board that was given, or else on one of this `size`.
    pub(super) fn follow_list(
        &self,
        list: &List,
        numbers: &Numbers,
        size: [u16; 2],
        form: Form,
    ) -> Result<Trial, Problem> {
        let board = self.board(size)?;
        let squares = list.places([board.rows(), board.cols()]).map(|s| s.unwrap_or(OUTSIDE));
        let (mut steps, mut order): (Vec<Numbered>, Vec<usize>) = (Vec::new(), Vec::new());
        match numbers {
            Numbers::From(first) => steps.extend((*first..).zip(squares)),
            Numbers::Each(numbers) => {
                let squares: Vec<Square> = squares.collect();
                order.extend(0..numbers.len());
                order.sort_by_key(|&index| numbers[index]);
                steps.extend(order.iter().map(|&index| (numbers[index], squares[index])));
            }
        }
        // A closed tour is often written with its start again at the end.
        if let [(_, start), .., (_, end), (_, again)] = steps[..]
            && (start, steps.len()) == (again, board.square_count() + 1)
            && board.closes(start, end)
        {
            steps.pop();
        }
        let written = |index: usize| list.written(order.get(index).copied().unwrap_or(index));
        let is_long = steps.len() >= 2 * board.square_count();
        let trial = Trial::follow(board, &steps, steps[0].0.min(1), form, |index| written(index).0);
        let next = trial.verdict.path.len();
        let as_written = match &trial.verdict.fault {
            Some(Fault::Jump(_) | Fault::Revisit(_) | Fault::Hole(_)) if written(next).1 => None,
            Some(Fault::Jump(_)) => Some(format!("{} to {}", written(next - 1).0, written(next).0)),
            Some(Fault::Revisit(_) | Fault::Hole(_)) => Some(written(next).0),
            _ => None,
        };
        let several = || Note::new("this may be several tours").decided_by(Setting::EachLine);
        Ok(trial
            .noting(as_written.map(|text| Note::new(format!("written as {text}"))))
            .noting(is_long.then(several)))
    }
}
