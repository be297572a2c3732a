//! The order in which a sweep finishes the squares, and a forecast of what it will cost.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::profile::Profile;
use crate::board::{Board, Colour, Colouring, Square, SquareMap};

/// Added to the cost of an order whose frontier does not fit in a profile.
const TOO_WIDE: f64 = 1e6;

/// A square's place in a [`Graph`], or in an [`Order`].
pub(super) type Place = u32;

/// Some squares of a board, numbered, and the links among them.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub(super) squares: Vec<Square>,
    /// Where each square's neighbours begin in `near`, and then where the last one's end.
    firsts: Vec<usize>,
    near: Vec<Place>,
    colouring: Option<Colouring>,
}

impl Graph {
    pub(super) fn new(board: &Board, squares: Vec<Square>) -> Self {
        let mut places: SquareMap<Option<Place>> = SquareMap::new(board, None);
        squares.iter().zip(0..).for_each(|(&square, place)| places[square] = Some(place));
        let (mut firsts, mut near) = (vec![0], Vec::new());
        for &square in &squares {
            near.extend(board.neighbours(square).filter_map(|next| places[next]));
            firsts.push(near.len());
        }
        Self { squares, firsts, near, colouring: Colouring::of(board) }
    }

    pub(super) fn near(&self, place: Place) -> &[Place] {
        &self.near[self.firsts[place as usize]..self.firsts[place as usize + 1]]
    }

    /// A square's colour, if every move changes it.
    pub(super) fn colour(&self, place: Place) -> Option<Colour> {
        self.colouring.as_ref().map(|colouring| colouring.colour(self.squares[place as usize]))
    }

    pub(super) fn places(&self) -> std::ops::Range<Place> {
        0..self.squares.len() as Place
    }
}

/// Which lines a sweep finishes one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Down,
    Up,
    Right,
    Left,
}

/// The squares in the order of a sweep, with a forecast of its layers.
#[derive(Clone, Debug)]
pub(super) struct Order {
    places: Vec<Place>,
    /// For each layer, the natural logarithm of the states that its frontier allows.
    pub(super) log_states: Vec<f64>,
    /// The most squares in a frontier.
    pub(super) width: usize,
    /// The natural logarithm of the states of all the layers, or far more if it is too wide.
    pub(super) cost: f64,
}

impl Order {
    /// The cheapest of several orders, all with this heading if one is given.
    pub(super) fn best(board: &Board, heading: Option<Heading>) -> (Vec<Square>, Self) {
        let graph = Graph::new(board, board.squares().collect());
        let headings = match heading {
            Some(heading) => vec![heading],
            None if board.has_holes() => {
                vec![Heading::Down, Heading::Right, Heading::Up, Heading::Left]
            }
            None => vec![Heading::Down, Heading::Right],
        };
        let mut model = Model { graph: &graph, known: FxHashMap::default() };
        let weaves = headings.into_iter().flat_map(|heading| Weave::usual(board, heading));
        let greedy = heading.is_none().then(|| greedy(&graph)).flatten();
        let orders = weaves
            .map(|weave| weave.places(&graph))
            .chain(greedy)
            .map(|places| model.forecast(places));
        // The forecast is too coarse to overrule the usual order for a small gain.
        let better =
            |best: Self, next: Self| if next.cost < best.cost - 0.05 { next } else { best };
        let best = orders.reduce(better).expect("there is always a heading");
        (best.places.iter().map(|&place| graph.squares[place as usize]).collect(), best)
    }

    /// The layer with the most states.
    pub(super) fn widest(&self) -> usize {
        let most = self.log_widest();
        self.log_states.iter().position(|&log| log == most).unwrap_or(0)
    }

    pub(super) fn log_widest(&self) -> f64 {
        self.log_states.iter().copied().fold(0.0, f64::max)
    }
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

    fn places(&self, graph: &Graph) -> Vec<Place> {
        let mut places: Vec<Place> = graph.places().collect();
        places.sort_by_cached_key(|&place| {
            let square = graph.squares[place as usize];
            let (line, along) = match self.heading {
                Heading::Down => (i32::from(square.row()), square.col()),
                Heading::Up => (-i32::from(square.row()), square.col()),
                Heading::Right => (i32::from(square.col()), square.row()),
                Heading::Left => (-i32::from(square.col()), square.row()),
            };
            (line, self.turns[usize::from(along)])
        });
        places
    }
}

/// Always finishes the square of the frontier that adds the fewest to it, and of those the one
/// with the most links behind it. This follows corridors round their bends.
fn greedy(graph: &Graph) -> Option<Vec<Place>> {
    let (mut is_met, mut order) = (vec![false; graph.squares.len()], Vec::new());
    let mut is_finished = is_met.clone();
    let mut frontier: Vec<Place> = Vec::new();
    for first in graph.places() {
        frontier.extend((!std::mem::replace(&mut is_met[first as usize], true)).then_some(first));
        while let Some(index) = (0..frontier.len()).min_by_key(|&index| {
            let count = |flags: &[bool]| {
                graph.near(frontier[index]).iter().filter(|&&n| flags[n as usize]).count()
            };
            (graph.near(frontier[index]).len() - count(&is_met), Reverse(count(&is_finished)))
        }) {
            let place = frontier.remove(index);
            is_finished[place as usize] = true;
            order.push(place);
            let near = graph.near(place).iter();
            frontier
                .extend(near.filter(|&&next| !std::mem::replace(&mut is_met[next as usize], true)));
            if frontier.len() >= Profile::MOST_DIGITS {
                return None;
            }
        }
    }
    Some(order)
}

/// The squares of a frontier that must be an end, that can be one or else have one number of
/// links, and that can have any number.
type Freedoms = [u32; 3];

struct Model<'a> {
    graph: &'a Graph,
    known: FxHashMap<Freedoms, f64>,
}

impl Model<'_> {
    fn forecast(&mut self, places: Vec<Place>) -> Order {
        let graph = self.graph;
        let mut behind: Vec<Option<usize>> = vec![Some(0); places.len()];
        // The last of these are the squares that can be no end.
        let (mut counts, mut width, mut widest) = ([0_u32; 4], 0, 0);
        let kind = |place: Place, behind: usize| {
            let ahead = graph.near(place).len() - behind;
            if behind == 0 || ahead == 0 { 3 } else { behind.min(2) + ahead.min(2) - 2 }
        };
        let mut log_states = vec![0.0];
        for &place in &places {
            if let Some(links @ 1..) = behind[place as usize].take() {
                counts[kind(place, links)] -= 1;
                width -= 1;
            }
            for &next in graph.near(place) {
                let Some(links) = &mut behind[next as usize] else { continue };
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
        let cost = if widest < Profile::MOST_DIGITS { log_work } else { log_work + TOO_WIDE };
        Order { places, log_states, width: widest, cost }
    }
}

/// The pairings of k ends are the mean of z^k for a normal z. So the states of a frontier are the
/// mean of a product with a factor for each square: z, 1 + z or 2 + z. This takes it at its peak.
pub(super) fn log_states_of(freedoms: Freedoms) -> f64 {
    let factors = || freedoms.into_iter().map(f64::from).zip([0.0, 1.0, 2.0]);
    let step = |z: f64, _| {
        factors().map(|(count, rest)| count * z / (rest + z)).sum::<f64>().sqrt().max(0.5)
    };
    let z = (0..8).fold(2.0, step);
    factors().map(|(count, rest)| count * (rest + z).ln()).sum::<f64>() - z * z / 2.0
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

/// The squares that a sweep of the board finishes before its widest layer.
pub(crate) fn early_squares(board: &Board) -> Vec<Square> {
    let (mut squares, order) = Order::best(board, None);
    squares.truncate(order.widest());
    squares
}
