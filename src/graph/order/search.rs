//! An order for a graph that has no rows.
//!
//! A first *guide* lays the vertices out along the graph's length. A beam search then finishes them
//! one by one, each time from the next few of the guide, and keeps the cheapest sets that it has
//! finished. Its order, reversed, guides the next search, so the frontier can turn a little each time.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sweep::{Freedoms, Order, freedom, log_states_of};
use crate::board::{Board, Square};
use crate::graph::{Graph, Vertex};

/// For each search in turn, the vertices of the guide that it may take next, and the sets that it keeps.
const BEAMS: [(usize, usize); 9] =
    [(12, 2), (12, 4), (16, 8), (24, 16), (32, 32), (24, 64), (32, 128), (48, 256), (64, 512)];

/// A search is made only if its tries are fewer than the states of the best order by so many times,
/// and if they and their looks at a link are no more than this.
const STATES_PER_TRY: f64 = 100.0;
const MOST_LOOKS: f64 = 5e8;

/// The rounds in which each vertex moves towards its neighbours.
const SMOOTHINGS: usize = 200;

/// The vertices of a graph that is in reading order, in the order of its crossing, if its board has
/// no rows.
pub(super) fn crossing(graph: &Graph) -> Option<Vec<Vertex>> {
    Some(graph.board().crossing(search)?.iter().filter_map(|&own| graph.find(own)).collect())
}

fn search(board: &Board) -> Vec<Square> {
    let graph = &Graph::new(board, board.squares());
    let cheaper = |best: Order, next: Order| if next.cost < best.cost - 0.01 { next } else { best };
    let looks = (2.0 * graph.link_count() as f64 / graph.len() as f64 + 1.0).powi(2);
    let is_worth = |best: &Order, (window, width): (usize, usize)| {
        let tries = (graph.len() * window.min(graph.len()) * width) as f64;
        (tries * STATES_PER_TRY).ln() < best.cost && tries * looks < MOST_LOOKS
    };
    let mut best = Order::of(graph, graph.vertices().collect());
    if is_worth(&best, BEAMS[0]) {
        best = cheaper(best, Order::of(graph, lengthwise(graph)));
    }
    for beam in BEAMS {
        for turn in 0..2 {
            if is_worth(&best, beam) {
                let found = Order::of(graph, beam_search(graph, best.vertices.iter().rev(), beam));
                // Either way, the second search goes in the other direction.
                if turn == 0 && found.cost >= best.cost - 0.01 {
                    let onwards = beam_search(graph, best.vertices.iter(), beam);
                    best = cheaper(best, Order::of(graph, onwards));
                    break;
                }
                best = cheaper(best, found);
            }
        }
    }
    best.vertices.iter().map(|&vertex| graph.square(vertex)).collect()
}

/// The vertices from one far end to the other: by their distance from it, smoothed.
pub(super) fn lengthwise(graph: &Graph) -> Vec<Vertex> {
    let farthest = |from: Vertex| {
        let distances = distances(graph, from);
        graph.vertices().max_by_key(|&own| distances[own]).unwrap_or(from)
    };
    let mut places =
        distances(graph, farthest(Vertex::new(0))).into_iter().map(f64::from).collect_vec();
    for _ in 0..SMOOTHINGS {
        let mean = |own: Vertex| {
            let near = graph.neighbours(own);
            let count = near.len() as f64;
            (near.map(|other| places[other]).sum::<f64>() + (count + 1.0) * places[own])
                / (2.0 * count + 1.0)
        };
        let smoother = graph.vertices().map(mean).collect_vec();
        // They would soon differ by less than their rounding.
        places = smoother.iter().map(|place| place - smoother[0]).collect();
    }
    graph.vertices().sorted_by(|&one, &other| places[one].total_cmp(&places[other])).collect()
}

/// Those that cannot be reached have 0.
fn distances(graph: &Graph, from: Vertex) -> Vec<u32> {
    let (mut distances, mut reached, mut next) = (vec![0; graph.len()], vec![from], 0);
    distances[from] = 1;
    while let Some(&own) = reached.get(next) {
        for other in graph.neighbours(own) {
            if distances[other] == 0 {
                distances[other] = distances[own] + 1;
                reached.push(other);
            }
        }
        next += 1;
    }
    distances
}

/// Some finished vertices: all before `first`, and those after it that have a bit in `later`.
#[derive(Clone, Copy, Default)]
struct Finished {
    first: usize,
    later: u64,
    freedoms: Freedoms,
    /// The states of all its layers, and of the last.
    cost: f64,
    states: f64,
    /// Its last vertex, and the place of the set without that one.
    last: Vertex,
    parent: usize,
}

impl Finished {
    fn has(&self, vertex: Vertex) -> bool {
        vertex
            .index()
            .checked_sub(self.first)
            .is_none_or(|bit| bit < 64 && self.later >> bit & 1 == 1)
    }

    /// With one more vertex, and the costs as they were.
    fn with(self, graph: &Graph, vertex: Vertex) -> Self {
        let mut freedoms = self.freedoms;
        let behind = |own: Vertex| graph.neighbours(own).filter(|&other| self.has(other)).count();
        let kind =
            |own: Vertex, behind: usize| freedom(behind, graph.neighbours(own).len() - behind);
        kind(vertex, behind(vertex)).into_iter().for_each(|kind| freedoms[kind] -= 1);
        for next in graph.neighbours(vertex).filter(|&next| !self.has(next)) {
            let behind = behind(next);
            kind(next, behind).into_iter().for_each(|kind| freedoms[kind] -= 1);
            kind(next, behind + 1).into_iter().for_each(|kind| freedoms[kind] += 1);
        }
        let later = self.later | 1 << (vertex.index() - self.first);
        let first = self.first + later.trailing_ones() as usize;
        let later = later.unbounded_shr(later.trailing_ones());
        Self { first, later, freedoms, last: vertex, ..self }
    }
}

fn beam_search<'a>(
    whole: &Graph,
    guide: impl Iterator<Item = &'a Vertex>,
    (window, width): (usize, usize),
) -> Vec<Vertex> {
    let graph = &Graph::new(whole.board(), guide.map(|&own| whole.square(own)));
    let (mut sets, mut history) = (vec![Finished::default()], Vec::new());
    let mut known: FxHashMap<Freedoms, f64> = FxHashMap::default();
    for _ in graph.vertices() {
        let mut next = Vec::new();
        for (parent, set) in sets.iter().enumerate() {
            let near = (set.first..graph.len()).take(window).map(Vertex::new);
            for own in near.filter(|&own| !set.has(own)).map(|own| set.with(graph, own)) {
                let states =
                    known.entry(own.freedoms).or_insert_with(|| log_states_of(own.freedoms).exp());
                next.push(Finished { cost: set.cost + *states, states: *states, parent, ..own });
            }
        }
        // The next layers will be about as large as the last.
        next.sort_by(|one, other| {
            (one.cost + 2.0 * one.states).total_cmp(&(other.cost + 2.0 * other.states))
        });
        let mut seen = FxHashSet::default();
        sets = next
            .into_iter()
            .filter(|set| seen.insert((set.first, set.later)))
            .take(width)
            .collect();
        history.push(Vec::from_iter(sets.iter().map(|set| (set.last, set.parent))));
    }
    let back = history.iter().rev().scan(0, |place, sets| {
        let (last, parent) = sets[*place];
        *place = parent;
        Some(whole.vertex(graph.square(last)))
    });
    back.collect_vec().into_iter().rev().collect()
}
