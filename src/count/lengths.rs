//! Every length at once: the jobs of a long board, made to count the shorter ones on the way.

use super::By;
use super::jobs::{Jobs, Starts};
use crate::board::{Board, Square};
use crate::engine::sweep::{Ends, Heading, Job, Means, require_few_squares};
use crate::question::Question;
use crate::run::error::Error;

/// Jobs that count the totals of all the questions, and how each question reads their sums.
pub(super) struct Nest {
    pub(super) jobs: Vec<Job>,
    pub(super) questions: Vec<Jobs>,
}

/// The nest, if each question is what is left of the last at some line.
pub(super) fn nest(questions: &[Question], means: Means) -> Result<Option<Nest>, Error> {
    let [first, .., last] = questions else { return Ok(None) };
    let Some(heading) = heading(first.board(), last.board()) else { return Ok(None) };
    require_few_squares(last.board(), means)?;
    let mut nest =
        Nest { jobs: Jobs::new(last, By::Board, Starts::Together)?.jobs, questions: Vec::new() };
    for question in questions {
        means.watcher.carry_on()?;
        let mut own = Jobs::new(question, By::Board, Starts::Together)?;
        let tails = std::mem::take(&mut own.jobs);
        if tails.len() != nest.jobs.len() {
            return Ok(None);
        }
        for (tail, whole) in tails.iter().zip(&mut nest.jobs) {
            if !is_tail(tail, whole, heading) {
                return Ok(None);
            }
            whole.tails.get_or_insert((heading, Vec::new())).1.push(tail.board.square_count());
        }
        nest.questions.push(own);
    }
    Ok(Some(nest))
}

/// The heading that leaves `first` of `last`, unless a sweep with it would be the wider one.
fn heading(first: &Board, last: &Board) -> Option<Heading> {
    let (rows, cols, wrap) = (last.rows(), last.cols(), last.wrap());
    if first.cols() == cols {
        (rows >= cols && !wrap.joins_rows()).then_some(Heading::Down)
    } else {
        (first.rows() == rows && cols >= rows && !wrap.joins_cols()).then_some(Heading::Left)
    }
}

/// Whether `tail` is the bottom rows or the left columns of `whole`, and wants only a total.
fn is_tail(tail: &Job, whole: &Job, heading: Heading) -> bool {
    let (small, large) = (&tail.board, &whole.board);
    let is_alike = (small.piece(), small.wrap()) == (large.piece(), large.wrap())
        && match heading {
            Heading::Down => small.cols() == large.cols() && small.rows() <= large.rows(),
            _ => small.rows() == large.rows() && small.cols() <= large.cols(),
        };
    let moved = |square: Square| {
        let row = square.row().checked_sub(large.rows() - small.rows())?;
        Some(Square::new(row, square.col())).filter(|&moved| small.encloses(moved))
    };
    let moved_ends = |ends: &Ends| Ends {
        anchor: ends.anchor.map(|anchor| moved(anchor).unwrap_or(Square::new(u16::MAX, 0))),
        others: ends.others.iter().copied().filter_map(moved).collect(),
    };
    is_alike
        && tail.classes.is_empty()
        && large.holes().filter_map(moved).eq(small.holes())
        && whole.ends.as_ref().map(moved_ends) == tail.ends
}
