//! How many move orders lead the plain rule to a tour.

use super::forest::Standing;
use super::rule::MOST_ORDERED;
use crate::board::{Board, Step};
use crate::graph::{Layout, Vertex};

/// A set of move orders, a bit for each by its number.
type OrderSet = Vec<u64>;

/// How many orders the piece's moves have, unless they are too many to try.
pub(crate) fn order_count(board: &Board) -> Option<u32> {
    let moves = board.steps().len();
    (moves <= MOST_ORDERED).then(|| (1..=moves as u32).product())
}

pub(super) struct Orders<'a> {
    layout: &'a Layout,
    steps: Vec<Step>,
    pub(super) count: u32,
    /// For each two moves, the orders that do not put the first after the second.
    preferring: Vec<Vec<OrderSet>>,
}

impl<'a> Orders<'a> {
    /// The orders of the piece's moves, unless it has too many.
    pub(super) fn new(layout: &'a Layout) -> Option<Self> {
        let (steps, count) = (layout.board().steps(), order_count(layout.board())?);
        let moves = steps.len();
        // An order's number, in the factorial base, picks each move's rank among those still free.
        let ranks = |mut number: usize| {
            let mut ranks: [u8; MOST_ORDERED] = std::array::from_fn(|rank| rank as u8);
            for last in (1..moves).rev() {
                ranks.swap(last, number % (last + 1));
                number /= last + 1;
            }
            ranks
        };
        let orders: Vec<[u8; MOST_ORDERED]> = (0..count as usize).map(ranks).collect();
        let preferring = |first: usize, second: usize| {
            let push = |word: u64, ranks: &[u8; MOST_ORDERED]| {
                word << 1 | u64::from(ranks[first] <= ranks[second])
            };
            orders
                .chunks(u64::BITS as usize)
                .map(|orders| orders.iter().rev().fold(0, push))
                .collect()
        };
        let preferring =
            (0..moves).map(|first| (0..moves).map(|second| preferring(first, second)).collect());
        Some(Self { layout, steps, count, preferring: preferring.collect() })
    }

    pub(super) fn succeeding(&self, standing: Standing) -> u32 {
        self.follow(standing, &self.preferring[0][0])
    }

    /// Walks the tree of ties with the orders still on each path, and stops where there are none.
    /// Round a seam two moves may lead to one square. The orders of each are then followed apart.
    fn follow(&self, mut standing: Standing, orders: &OrderSet) -> u32 {
        let (layout, tied) = (self.layout, standing.advance(self.layout));
        if standing.unvisited.is_empty() {
            return orders.iter().map(|word| word.count_ones()).sum();
        }
        let leads_to =
            |&step: &Step| layout.find(layout.board().after(layout.square(standing.at), step));
        let moves = self.steps.iter().map(leads_to).enumerate();
        let moves: Vec<(usize, Vertex)> = moves
            .filter_map(|(digit, to)| Some((digit, to.filter(|&to| tied.contains(to))?)))
            .collect();
        let succeeding = |&(digit, to): &(usize, Vertex)| {
            let mut choosing = orders.clone();
            for &(rival, _) in moves.iter().filter(|&&(rival, _)| rival != digit) {
                choosing.iter_mut().zip(&self.preferring[digit][rival]).for_each(|(a, b)| *a &= b);
            }
            if choosing.iter().any(|&word| word != 0) {
                self.follow(standing.after(to), &choosing)
            } else {
                0
            }
        };
        moves.iter().map(succeeding).sum()
    }
}
