//! How many move orders lead the plain rule to a tour.

use bitvec::vec::BitVec;

use super::Ties;
use super::ties::Standing;
use crate::graph::{Cell, Layout};

/// A set of move orders, each known by its number.
type OrderSet = BitVec<usize>;

/// For each two moves, the orders that put the first before the second.
pub(super) struct Orders([[OrderSet; 8]; 8]);

impl Orders {
    pub(super) fn new() -> Self {
        // An order's number, in the factorial base, picks each move's rank among those still free.
        let ranks = |mut number: usize| {
            let mut ranks: [u8; 8] = std::array::from_fn(|rank| rank as u8);
            for last in (1..8).rev() {
                ranks.swap(last, number % (last + 1));
                number /= last + 1;
            }
            ranks
        };
        let orders: Vec<[u8; 8]> = (0..Ties::ORDERS as usize).map(ranks).collect();
        let preferring = |first: usize, second: usize| {
            let word = |orders: &[[u8; 8]]| {
                orders
                    .iter()
                    .rev()
                    .fold(0, |word, ranks| word << 1 | usize::from(ranks[first] <= ranks[second]))
            };
            OrderSet::from_vec(orders.chunks(usize::BITS as usize).map(word).collect())
        };
        Self(std::array::from_fn(|first| std::array::from_fn(|second| preferring(first, second))))
    }

    pub(super) fn succeeding(&self, layout: &Layout, position: Standing) -> u32 {
        self.follow(layout, position, &OrderSet::repeat(true, Ties::ORDERS as usize))
    }

    /// Walks the tree of ties with the orders still on each path, and stops where there are none.
    fn follow(&self, layout: &Layout, mut position: Standing, orders: &OrderSet) -> u32 {
        let tied = position.advance(layout);
        if position.1.is_empty() {
            return orders.count_ones() as u32;
        }
        let direction = |to: Cell| {
            let leads_there =
                |&step| layout.board().after(layout.square(position.0), step) == layout.square(to);
            layout.board().steps().iter().take(8).position(leads_there).unwrap_or_default()
        };
        let succeeding = |step: Cell| {
            let mut choosing = orders.clone();
            for rival in tied.without(step) {
                let preferring = self.0[direction(step)][direction(rival)].as_raw_slice();
                choosing.as_raw_mut_slice().iter_mut().zip(preferring).for_each(|(a, b)| *a &= b);
            }
            if choosing.any() { self.follow(layout, position.after(step), &choosing) } else { 0 }
        };
        tied.into_iter().map(succeeding).sum()
    }
}
