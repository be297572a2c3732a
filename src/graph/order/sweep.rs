//! The order in which a sweep finishes the vertices, and a forecast of what it will cost.

use std::cmp::Reverse;
use std::mem::replace;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::search::{crossing, lengthwise};
use crate::board::Board;
use crate::graph::{Graph, Vertex};

/// The most vertices in the frontier of a sweep.
pub(crate) const WIDEST: usize = 32;

/// Added to the cost of an order whose frontier is wider.
const TOO_WIDE: f64 = 1e6;

/// Which lines a sweep finishes one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Down,
    Up,
    Right,
    Left,
}

/// The vertices in the order of a sweep, with a forecast of its layers.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) vertices: Vec<Vertex>,
    /// For each layer, the natural logarithm of the states that its frontier allows.
    pub(crate) log_states: Vec<f64>,
    /// The most vertices in a frontier.
    pub(crate) width: usize,
    /// The natural logarithm of the states of all the layers, or far more if it is too wide.
    pub(crate) cost: f64,
}

impl Order {
    /// The cheapest of several orders, all with this heading if one is given. The graph is that
    /// of a whole board.
    pub(crate) fn best(graph: &Graph, heading: Option<Heading>) -> Self {
        let board = graph.board();
        let headings = match heading {
            _ if board.is_graph() => Vec::new(),
            Some(heading) => vec![heading],
            None if board.has_holes() => {
                vec![Heading::Down, Heading::Right, Heading::Up, Heading::Left]
            }
            None => vec![Heading::Down, Heading::Right],
        };
        let mut model = Model { graph, known: FxHashMap::default() };
        let weaves = headings.into_iter().flat_map(|heading| Weave::usual(board, heading));
        let greedy = heading.is_none().then(|| greedy(graph)).flatten();
        let orders = weaves
            .map(|weave| weave.vertices(graph))
            .chain(crossing(graph))
            .chain(greedy)
            .map(|vertices| model.forecast(vertices));
        // The forecast is too coarse to overrule the usual order for a small gain.
        let better =
            |best: Self, next: Self| if next.cost < best.cost - 0.05 { next } else { best };
        orders.reduce(better).expect("there is a heading or a crossing")
    }

    /// The forecast of one order of all a graph's vertices.
    pub(crate) fn of(graph: &Graph, vertices: Vec<Vertex>) -> Self {
        Model { graph, known: FxHashMap::default() }.forecast(vertices)
    }

    /// Whether it has many times as many vertices as its frontier.
    pub(crate) fn is_long(&self) -> bool {
        self.vertices.len() > 12 * self.width
    }
}

/// An order that crosses a graph from one side to the other, and one that crosses it back.
pub(crate) type Crossing = [Vec<Vertex>; 2];

pub(crate) fn there_and_back(order: Vec<Vertex>) -> Crossing {
    let back = order.iter().rev().copied().collect();
    [order, back]
}

/// Some of those for a whole board's graph.
pub(crate) fn crossings(graph: &Graph) -> impl Iterator<Item = Crossing> {
    let headings = [[Heading::Down, Heading::Up], [Heading::Right, Heading::Left]];
    let headings = headings.into_iter().filter(|_| !graph.board().is_graph());
    // A cheap order may stray from side to side, so it is also held to one end of the graph at first.
    let found = crossing(graph).into_iter().flat_map(|order| {
        let mut length = lengthwise(graph);
        if length[length.len() / 2..].contains(&order[0]) {
            length.reverse();
        }
        let held = [20, 30, 35, 40, 45].map(|percent| {
            let (first, rest) = length.split_at(length.len() * percent / 100);
            order.iter().filter(|own| first.contains(own)).chain(rest).copied().collect()
        });
        held.into_iter().chain([order.iter().rev().copied().collect(), order])
    });
    // A weave comes back in the same turns, so that both halves settle the same end of a seam first.
    let weaves = headings.flat_map(move |both| {
        let vertices = move |Weave { turns, .. }| {
            both.map(|heading| Weave { heading, turns: turns.clone() }.vertices(graph))
        };
        Weave::usual(graph.board(), both[0]).map(vertices)
    });
    weaves.chain(found.chain(greedy(graph)).map(there_and_back))
}

/// An order that goes line by line, and takes the squares of each in the same turns.
struct Weave {
    heading: Heading,
    /// When each square of a line comes.
    turns: Vec<i32>,
}

impl Weave {
    fn usual(board: &Board, heading: Heading) -> [Self; 4] {
        let side = i32::from(if matches!(heading, Heading::Down | Heading::Up) {
            board.cols()
        } else {
            board.rows()
        });
        let turns: [&dyn Fn(i32) -> i32; 4] = [
            // The even squares going out and the odd ones coming back, which suits the knight.
            &|place| if place % 2 == 0 { place } else { 2 * side - place },
            &|place| if place % 2 == 1 { place } else { 2 * side - place },
            &|place| place,
            // From both ends inwards, for a line that is a ring.
            &|place| (2 * place).min(2 * (side - place) - 1),
        ];
        turns.map(|turn| Self { heading, turns: (0..side).map(turn).collect() })
    }

    fn vertices(&self, graph: &Graph) -> Vec<Vertex> {
        let mut vertices = Vec::from_iter(graph.vertices());
        vertices.sort_by_cached_key(|&vertex| {
            let square = graph.square(vertex);
            let (line, along) = match self.heading {
                Heading::Down => (i32::from(square.row()), square.col()),
                Heading::Up => (-i32::from(square.row()), square.col()),
                Heading::Right => (i32::from(square.col()), square.row()),
                Heading::Left => (-i32::from(square.col()), square.row()),
            };
            (line, self.turns[usize::from(along)])
        });
        vertices
    }
}

/// Always finishes the square of the frontier that adds the fewest to it, and of those the one
/// with the most links behind it. This follows corridors round their bends.
fn greedy(graph: &Graph) -> Option<Vec<Vertex>> {
    let (mut is_met, mut order) = (vec![false; graph.len()], Vec::new());
    let mut is_finished = is_met.clone();
    let mut frontier: Vec<Vertex> = Vec::new();
    for first in graph.vertices() {
        frontier.extend((!replace(&mut is_met[first], true)).then_some(first));
        while let Some(index) = frontier.iter().position_min_by_key(|&vertex| {
            let near = || graph.neighbours(vertex);
            let behind = near().filter(|&next| is_finished[next]).count();
            (near().filter(|&next| !is_met[next]).count(), Reverse(behind))
        }) {
            let vertex = frontier.remove(index);
            is_finished[vertex] = true;
            order.push(vertex);
            frontier
                .extend(graph.neighbours(vertex).filter(|&next| !replace(&mut is_met[next], true)));
            if frontier.len() >= WIDEST {
                return None;
            }
        }
    }
    Some(order)
}

/// The squares of a frontier that must be an end, that can be one or else have one number of
/// links, and that can have any number.
pub(crate) type Freedoms = [u32; 3];

/// Which of the [`Freedoms`] a square has with so many links behind it and ahead, if it can be an end.
pub(crate) fn freedom(behind: usize, ahead: usize) -> Option<usize> {
    (behind > 0 && ahead > 0).then(|| behind.min(2) + ahead.min(2) - 2)
}

struct Model<'a> {
    graph: &'a Graph,
    known: FxHashMap<Freedoms, f64>,
}

impl Model<'_> {
    fn forecast(&mut self, vertices: Vec<Vertex>) -> Order {
        let graph = self.graph;
        let mut behind: Vec<Option<usize>> = vec![Some(0); vertices.len()];
        // The last of these are the squares that can be no end.
        let (mut counts, mut width, mut widest) = ([0_u32; 4], 0, 0);
        let kind = |vertex: Vertex, behind: usize| {
            freedom(behind, graph.neighbours(vertex).len() - behind).unwrap_or(3)
        };
        let mut log_states = vec![0.0];
        for &vertex in &vertices {
            if let Some(links @ 1..) = behind[vertex].take() {
                counts[kind(vertex, links)] -= 1;
                width -= 1;
            }
            for next in graph.neighbours(vertex) {
                let Some(links) = &mut behind[next] else { continue };
                if *links == 0 {
                    width += 1
                } else {
                    counts[kind(next, *links)] -= 1
                }
                *links += 1;
                counts[kind(next, *links)] += 1;
            }
            // The square to be finished next has a digit, even if nothing has touched it.
            widest = widest.max(width + 1);
            let freedoms = [counts[0], counts[1], counts[2]];
            log_states.push(*self.known.entry(freedoms).or_insert_with(|| log_states_of(freedoms)));
        }
        let most = log_states.iter().copied().fold(0.0, f64::max);
        let log_work = most + log_states.iter().map(|log| (log - most).exp()).sum::<f64>().ln();
        let cost = if widest < WIDEST { log_work } else { log_work + TOO_WIDE };
        Order { vertices, log_states, width: widest, cost }
    }
}

/// The pairings of k ends are the mean of z^k for a normal z. So the states of a frontier are the
/// mean of a product with a factor for each square: z, 1 + z or 2 + z. This takes it at its peak.
pub(crate) fn log_states_of(freedoms: Freedoms) -> f64 {
    let z = peak(freedoms);
    factors(freedoms).map(|(count, rest)| count * (rest + z).ln()).sum::<f64>() - z * z / 2.0
}

/// The z of that peak.
pub(crate) fn peak(freedoms: Freedoms) -> f64 {
    let ends = |z: f64| factors(freedoms).map(|(count, rest)| count * z / (rest + z)).sum::<f64>();
    (0..8).fold(2.0, |z, _| ends(z).sqrt().max(0.5))
}

fn factors(freedoms: Freedoms) -> impl Iterator<Item = (f64, f64)> {
    freedoms.into_iter().map(f64::from).zip([0.0, 1.0, 2.0])
}

/// About the natural logarithm of the tours through some squares, from the moves that each has: the
/// ways to pick two of them, less the chance that its neighbours disagree. It errs upwards.
pub(crate) fn log_tours(moves: impl Iterator<Item = usize>) -> f64 {
    let log_ways = |moves: f64| {
        let (taken, left) = (2.0 / moves, 1.0 - 2.0 / moves);
        (moves * (moves - 1.0) / 2.0).ln() + taken.ln() + left * moves / 2.0 * left.ln()
    };
    moves.filter(|&moves| moves > 2).map(|moves| log_ways(moves as f64)).sum()
}
