//! Repair: complete some paths to a [`cover`] by loops, and weld the loops into one.
//!
//! Greedy paths are completed with an alternating [`trail`] for each missing link. Loops that run
//! side by side are joined by a [`swap`] of two links, and the rest by a [`weld`] along a trail.
//! It takes time about in line with the squares, and finds most tours that there are. It proves
//! that there is none only when there is no cover.

mod complete;
mod cover;
mod rings;
mod swap;
mod trail;
mod weld;

pub(crate) use cover::Cover;

use super::course::{Course, is_terminal};
use super::meter::Meter;
use crate::graph::Vertex;
use crate::run::dice::Dice;
use crate::run::watch::Stopped;
use complete::Failure;
use trail::TrailFinder;
use weld::Welder;

/// What one attempt at repair comes to.
pub(crate) enum Repair {
    /// A cover of one loop.
    Whole(Cover),
    NoCover,
    /// The links so far, and the squares where the work stuck.
    Stuck(Cover, Vec<Vertex>),
}

/// One attempt, from the path `first` if that is not empty. It gives up after `patience` steps
/// without a weld.
pub(crate) fn repair(
    course: &Course,
    first: Vec<Vertex>,
    patience: u64,
    dice: &mut Dice,
    meter: &mut Meter,
) -> Result<Repair, Stopped> {
    let mut cover = complete::lay_paths(course, &first, dice, meter.watcher())?;
    meter.add(32 * (course.len() - first.len()))?;
    drop(first);
    let mut finder = TrailFinder::new(course.len());
    match complete::complete(course, &mut cover, &mut finder, dice, meter)? {
        Some(Failure::NoCover) => return Ok(Repair::NoCover),
        Some(Failure::GaveUp(vertex)) => {
            return Ok(Repair::Stuck(
                cover,
                Vec::from_iter((!is_terminal(vertex)).then_some(vertex)),
            ));
        }
        None => {}
    }
    let border = swap::swap_all(course, &mut cover, meter)?;
    if border.is_empty() && cover.path().count() == course.graph.len() {
        return Ok(Repair::Whole(cover));
    }
    let mut welder = Welder::new(course, &mut cover, border);
    if welder.run(patience, &mut finder, dice, meter)? {
        return Ok(Repair::Whole(cover));
    }
    let snags = welder.into_snags();
    Ok(Repair::Stuck(cover, snags))
}
