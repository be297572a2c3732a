//! Repair: complete some paths to a [`cover`] by loops, and weld the loops into one.
//!
//! It takes time about in line with the squares, and finds most tours that there are. It proves
//! that there is none only when there is no cover.

mod complete;
mod cover;
mod rings;
mod swap;
mod trail;
mod weld;

pub(crate) use cover::Cover;

use super::course::{Course, Node};
use super::meter::Meter;
use crate::board::Colouring;
use crate::run::dice::Dice;
use crate::run::watch::Stopped;
use complete::Failure;
use trail::Scout;
use weld::Welder;

/// What one attempt at repair comes to.
pub(crate) enum Repair {
    /// A cover of one loop.
    Whole(Cover),
    NoCover,
    /// The links so far, and the squares where the work stuck.
    Stuck(Cover, Vec<Node>),
}

/// One attempt, from the path `first` if that is not empty. It gives up after `patience` steps
/// without a weld.
pub(crate) fn repair(
    course: &Course,
    first: Vec<Node>,
    colouring: Option<&Colouring>,
    patience: u64,
    dice: &mut Dice,
    meter: &mut Meter,
) -> Result<Repair, Stopped> {
    let mut cover = complete::lay_paths(course, &first, dice);
    meter.add(32 * (course.len() - first.len()))?;
    drop(first);
    let mut scout = Scout::new(course.len());
    match complete::complete(course, &mut cover, colouring, &mut scout, dice, meter)? {
        Some(Failure::NoCover) => return Ok(Repair::NoCover),
        Some(Failure::GaveUp(node)) => {
            return Ok(Repair::Stuck(cover, Vec::from_iter((!node.is_terminal()).then_some(node))));
        }
        None => {}
    }
    let border = swap::swap_all(course, &mut cover, meter)?;
    if border.is_empty() && cover.path().count() == course.graph.square_count() {
        return Ok(Repair::Whole(cover));
    }
    let mut welder = Welder::new(course, &mut cover, border);
    if welder.run(patience, &mut scout, dice, meter)? {
        return Ok(Repair::Whole(cover));
    }
    let snags = welder.into_snags();
    Ok(Repair::Stuck(cover, snags))
}
