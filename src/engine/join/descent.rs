//! The inner loop of `join`: the cycles of one state, depth first, through the cache.

use super::cache::{Address, Cache};
use super::state::{Mirror, Outcome, State};
use crate::engine::tally::Found;
use crate::graph::Layout;
use crate::graph::order::lines::Weave;

/// A state with fewer open squares is quicker to search again than to look up.
const SMALLEST_CACHED: usize = 7;

/// What every descent of a run shares.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) layout: &'a Layout,
    pub(super) weave: &'a Weave,
    pub(super) cache: &'a Cache,
    pub(super) mirror: Option<&'a Mirror>,
}

/// A search that pauses after each branching, when it would wait for memory.
pub(super) struct Descent {
    /// The children of every frame, settled. They are built in place, since a copy of a state
    /// that was just written must wait for those writes.
    nodes: Box<[Node]>,
    frame: Frame,
    above: Vec<Frame>,
    branched: u64,
    /// Varies the order of children. Two descents in one order would fall into step, and both
    /// search what neither has cached yet.
    order_seed: u64,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Node {
    state: State,
    address: Option<Address>,
}

/// A node whose children are being counted. Each field but the count is a place in `nodes`.
#[derive(Clone, Copy, Default)]
struct Frame {
    cycles: u128,
    node: u16,
    first: u16,
    end: u16,
    next: u16,
    /// How many children are still to be taken.
    left: u16,
}

impl Descent {
    pub(super) fn new(layout: &Layout, number: usize) -> Self {
        // A branching finishes a square, and has at most a child for each two of its open
        // neighbours. With 64 squares all linked, that makes fewer than 2^16 nodes.
        let exits = layout.vertices().into_iter().map(|vertex| layout.moves(vertex).len()).max();
        let children = |others: usize| {
            let exits = others.min(exits.unwrap_or(0));
            (exits * exits.saturating_sub(1) / 2).max(exits)
        };
        let most = 1 + (0..layout.vertices().len()).map(children).sum::<usize>();
        let nodes = vec![Node { state: State::EMPTY, address: None }; most].into();
        let order_seed = (2 * number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { nodes, frame: Frame::default(), above: Vec::new(), branched: 0, order_seed }
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, shared: Shared, root: State) {
        (self.frame, self.branched) = (Frame::default(), 0);
        self.nodes[0].state = root;
        self.frame.admit(shared, &mut self.nodes[0]);
    }

    /// Goes on to the next state that is not cached, and branches. At the end, gives the count.
    #[inline(always)]
    pub(super) fn advance(&mut self, shared: Shared) -> Option<Found> {
        loop {
            let frame = &mut self.frame;
            if frame.left == 0 {
                let Some(parent) = self.above.pop() else {
                    return Some(Found { paths: frame.cycles, nodes: self.branched });
                };
                if let Some(address) = &self.nodes[usize::from(frame.node)].address {
                    shared.cache.put(address, frame.cycles);
                }
                *frame = Frame { cycles: parent.cycles + frame.cycles, ..parent };
                continue;
            }
            let child = frame.take();
            let address = &self.nodes[usize::from(child)].address;
            match address.as_ref().and_then(|address| shared.cache.get(address)) {
                Some(cycles) => frame.cycles += u128::from(cycles),
                None => {
                    self.branch(shared, child);
                    return None;
                }
            }
        }
    }

    /// Always finishing the squares in one order makes different histories meet in the cache.
    #[inline(always)]
    fn branch(&mut self, shared: Shared, node: u16) {
        let first = self.frame.end;
        let mut frame = Frame { node, first, end: first, ..Frame::default() };
        let (older, free) = self.nodes.split_at_mut(first.into());
        let parent = &older[usize::from(node)].state;
        if let Some(vertex) = shared.weave.first(parent.open()) {
            for partners in parent.choices(shared.layout, vertex) {
                let child = &mut free[usize::from(frame.left)];
                child.state = *parent;
                child.state.link_all(vertex, partners);
                frame.admit(shared, child);
            }
        }
        self.branched += 1;
        self.order_seed = self.order_seed.wrapping_mul(0xd134_2543_de82_ef95);
        frame.next = first + (((self.order_seed >> 48) * u64::from(frame.left)) >> 16) as u16;
        self.above.push(std::mem::replace(&mut self.frame, frame));
    }

    /// The share of the tree that is done, if siblings are alike.
    pub(super) fn share(&self) -> f64 {
        self.above.iter().rev().fold(0.0, |within, frame| {
            let children = frame.end - frame.first;
            (f64::from(children - frame.left - 1) + within) / f64::from(children)
        })
    }
}

impl Frame {
    /// Settles a new child, which lies just past the others. It is kept unless that decides it.
    #[inline(always)]
    fn admit(&mut self, shared: Shared, Node { state, address }: &mut Node) {
        let outcome = state.settle(shared.layout, |_| {});
        if outcome != Outcome::Choice {
            self.cycles += u128::from(outcome == Outcome::Cycle);
            return;
        }
        (self.end, self.left, *address) = (self.end + 1, self.left + 1, None);
        if state.open().len() >= SMALLEST_CACHED {
            if let Some(mirror) = shared.mirror {
                mirror.fold(state);
            }
            if let Some(key) = state.key() {
                shared.cache.prefetch(address.insert(Address::new(key)));
            }
        }
    }

    #[inline(always)]
    fn take(&mut self) -> u16 {
        let child = self.next;
        self.next = if child + 1 == self.end { self.first } else { child + 1 };
        self.left -= 1;
        child
    }
}
