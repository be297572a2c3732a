//! *Pocket.* If a patch of squares cannot all be passed through, whatever happens outside it, then
//! a tour has an end in the patch. The proof costs the same on a board of any size.

use rustc_hash::FxHashMap;

use super::net::Net;
use super::{Backtracker, Finding};
use crate::engine::course::{Course, TERMINALS, is_terminal};
use crate::engine::meter::Meter;
use crate::graph::Vertex;
use crate::run::dice::Dice;
use crate::run::watch::Stopped;

/// The sizes of the patches that are tried around a square.
const SIZES: [usize; 7] = [3, 6, 12, 24, 48, 96, 192];

/// A patch that no tour can just pass through.
pub(crate) struct Pocket<'a> {
    /// One course for each end that could be brought into the patch. Any tour is on one of them.
    pub(crate) cases: Vec<Course<'a>>,
    /// Whether forced moves alone show it.
    pub(crate) is_forced: bool,
}

/// Looks for a pocket around `centre`, for about `steps`.
pub(crate) fn find<'a>(
    course: &Course<'a>,
    centre: Vertex,
    steps: u64,
    dice: &mut Dice,
    meter: &mut Meter,
) -> Result<Option<Pocket<'a>>, Stopped> {
    let (near, deadline) = (nearest(course, centre), meter.steps() + steps);
    for size in SIZES.into_iter().filter(|&size| size <= near.len()) {
        let patch = &near[..size];
        let gates_in =
            |end: Vertex| patch.iter().filter(|&&vertex| course.is_gate(end, vertex)).count();
        let (bound, free): (Vec<Vertex>, Vec<Vertex>) =
            TERMINALS.into_iter().partition(|&end| gates_in(end) == course.gates(end).len());
        let mut search = Backtracker::part(net(course, &[patch, &bound].concat()));
        meter.add(64 * size)?;
        match search.run(deadline.saturating_sub(meter.steps()), dice, meter)? {
            Finding::Links(_) => {}
            Finding::Undecided => break,
            Finding::Nothing => {
                let ends = free.into_iter().filter(|&end| gates_in(end) > 0);
                let ends = ends.take(if course.is_reversible() { 1 } else { 2 });
                let cases = ends.map(|end| course.narrowed(end, |vertex| patch.contains(&vertex)));
                return Ok(Some(Pocket { cases: cases.collect(), is_forced: !search.has_guessed }));
            }
        }
    }
    Ok(None)
}

/// The squares around `centre`, the nearest first. A square with few moves counts as nearer, since
/// it is those that make trouble.
fn nearest(course: &Course, centre: Vertex) -> Vec<Vertex> {
    let mut near = Vec::new();
    let mut rim: Vec<(usize, Vertex)> = vec![(0, centre)];
    while let Some(place) = (0..rim.len()).min_by_key(|&place| rim[place]) {
        let (distance, vertex) = rim.swap_remove(place);
        near.push(vertex);
        if near.len() == SIZES[SIZES.len() - 1] {
            break;
        }
        for next in course.moves(vertex) {
            if !near.contains(&next) && rim.iter().all(|&(_, known)| known != next) {
                rim.push((distance + course.moves(next).len().pow(2), next));
            }
        }
    }
    near
}

/// The links of the `inner` vertices, but for those to a terminal that is not among them.
fn net(course: &Course, inner: &[Vertex]) -> Net {
    let mut numbers: FxHashMap<Vertex, Vertex> =
        TERMINALS.into_iter().map(|end| (end, end)).collect();
    let mut is_rim = TERMINALS.map(|end| !inner.contains(&end)).to_vec();
    let mut number = |vertex: Vertex, is_on_rim: bool| {
        *numbers.entry(vertex).or_insert_with(|| {
            is_rim.push(is_on_rim);
            Vertex::new(is_rim.len() - 1)
        })
    };
    let mut links = Vec::new();
    for &vertex in inner {
        let from = number(vertex, false);
        for next in course.neighbours(vertex) {
            let is_inner = inner.contains(&next);
            // A link between inner vertices is met from both, and kept from the greater.
            let is_kept = if is_inner { next < vertex } else { !is_terminal(next) };
            if is_kept {
                links.push([from, number(next, !is_inner)]);
            }
        }
    }
    Net::new(links, is_rim, course.len())
}
