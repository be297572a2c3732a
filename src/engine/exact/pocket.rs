//! *Pocket.* If a patch of squares cannot all be passed through, whatever happens outside it, then
//! a tour has an end in the patch. The proof costs the same on a board of any size.

use rustc_hash::FxHashMap;

use super::net::Net;
use super::{Backtracker, Finding};
use crate::engine::course::{Course, Node, TERMINALS};
use crate::engine::meter::Meter;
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
    centre: Node,
    steps: u64,
    dice: &mut Dice,
    meter: &mut Meter,
) -> Result<Option<Pocket<'a>>, Stopped> {
    let (near, deadline) = (nearest(course, centre), meter.steps() + steps);
    for size in SIZES.into_iter().filter(|&size| size <= near.len()) {
        let patch = &near[..size];
        let gates_in = |end: Node| patch.iter().filter(|&&node| course.is_gate(end, node)).count();
        let (bound, free): (Vec<Node>, Vec<Node>) =
            TERMINALS.into_iter().partition(|&end| gates_in(end) == course.gates(end).len());
        let mut search = Backtracker::part(net(course, &[patch, &bound].concat()));
        meter.add(64 * size)?;
        match search.run(deadline.saturating_sub(meter.steps()), dice, meter)? {
            Finding::Links(_) => {}
            Finding::Undecided => break,
            Finding::Nothing => {
                let ends = free.into_iter().filter(|&end| gates_in(end) > 0);
                let ends = ends.take(if course.is_reversible() { 1 } else { 2 });
                let cases = ends.map(|end| course.narrowed(end, |node| patch.contains(&node)));
                return Ok(Some(Pocket { cases: cases.collect(), is_forced: !search.has_guessed }));
            }
        }
    }
    Ok(None)
}

/// The squares around `centre`, the nearest first. A square with few moves counts as nearer, since
/// it is those that make trouble.
fn nearest(course: &Course, centre: Node) -> Vec<Node> {
    let (graph, mut near) = (course.graph, Vec::new());
    let mut rim: Vec<(usize, Node)> = vec![(0, centre)];
    while let Some(place) = (0..rim.len()).min_by_key(|&place| rim[place]) {
        let (distance, node) = rim.swap_remove(place);
        near.push(node);
        if near.len() == SIZES[SIZES.len() - 1] {
            break;
        }
        for next in graph.moves(node) {
            if !near.contains(&next) && rim.iter().all(|&(_, known)| known != next) {
                rim.push((distance + graph.moves(next).len().pow(2), next));
            }
        }
    }
    near
}

/// The links of the `inner` nodes, but for those to a terminal that is not among them.
fn net(course: &Course, inner: &[Node]) -> Net {
    let mut numbers: FxHashMap<Node, Node> = TERMINALS.into_iter().map(|end| (end, end)).collect();
    let mut is_rim = TERMINALS.map(|end| !inner.contains(&end)).to_vec();
    let mut number = |node: Node, is_on_rim: bool| {
        *numbers.entry(node).or_insert_with(|| {
            is_rim.push(is_on_rim);
            Node::new(is_rim.len() - 1)
        })
    };
    let mut links = Vec::new();
    for &node in inner {
        let from = number(node, false);
        for next in course.neighbours(node) {
            let is_inner = inner.contains(&next);
            // A link between inner nodes is met from both, and kept from the greater.
            let is_kept = if is_inner { next < node } else { !next.is_terminal() };
            if is_kept {
                links.push([from, number(next, !is_inner)]);
            }
        }
    }
    Net::new(links, is_rim, course.len())
}
