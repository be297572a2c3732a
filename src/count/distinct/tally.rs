//! The cycles through every node of a folded board.
//!
//! The links are taken or left one at a time. Choices that leave the same fragments have the same
//! future, so they are counted together. The sweep cannot do this, since it knows neither twists nor
//! double links, and on half a board few of its pairings occur.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::folded::{Folded, Link, Node};
use crate::graph::Bitboard;
use crate::graph::order::sweep::turns;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// Half of the squares, and two ends.
const MOST_NODES: usize = Bitboard::CAPACITY / 2 + 2;

/// The watcher is asked once in so many states.
const POLL: usize = 1 << 12;

/// Counts the cycles that unfold into one loop.
pub(super) fn cycles(folded: &Folded, watcher: &dyn Watcher) -> Result<u128, Error> {
    let (links, bytes) = (order(folded), watcher.cache_size());
    let (mut layer, mut cycles) = (vec![(Fragments::new(folded), 1_u128)], 0_u128);
    let add = |sum: &mut u128, ways: u128| sum.checked_add(ways).map(|total| *sum = total);
    for (index, &link) in links.iter().enumerate() {
        let ahead = Ahead::new(&links[index + 1..]);
        // A layer at most doubles. Its table has spare room, and is copied as it grows.
        if 8 * size_of_val(&layer[..]) > bytes {
            return Err(Error::memory("counting the symmetric tours", None));
        }
        let mut next = FxHashMap::with_capacity_and_hasher(layer.len(), Default::default());
        for (number, &(fragments, ways)) in layer.iter().enumerate() {
            if number % POLL == 0 {
                watcher.carry_on()?;
            }
            let mut sum = add(&mut cycles, ways * u128::from(fragments.is_closed_by(link, folded)));
            for after in [Some(fragments), fragments.with(link, folded)].into_iter().flatten() {
                if !ahead.starves(&after, folded) {
                    sum = sum.and(add(next.entry(after).or_default(), ways));
                }
            }
            sum.ok_or_else(|| Error::OutOfReach("the symmetric tours are too many".into()))?;
        }
        layer = next.into_iter().collect();
    }
    Ok(cycles)
}

/// What the links taken so far have made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fragments {
    /// For each node, the far end of its fragment times the turns, plus the twist on the way there.
    /// A node without links is its own far end.
    far: [u8; MOST_NODES],
    /// With two turns a twist is the same both ways, so only the sum of them all is kept: here.
    is_twisted: bool,
}

impl Fragments {
    /// In place of a far end, for a node with two links and for those that the board has not.
    const FULL: u8 = u8::MAX;

    fn new(folded: &Folded) -> Self {
        let mut fragments = Self { far: [Self::FULL; MOST_NODES], is_twisted: false };
        (0..folded.nodes).for_each(|node| fragments.join([Node::new(node); 2], 0, folded));
        folded.tied.into_iter().for_each(|tied| fragments.join(tied, 0, folded));
        fragments
    }

    fn far(&self, node: Node, folded: &Folded) -> Option<(Node, usize)> {
        let (far, turns) = (self.far[node.index()], folded.turns as u8);
        (far != Self::FULL).then(|| (Node::new((far / turns).into()), (far % turns).into()))
    }

    /// Makes two nodes the ends of one fragment, with this twist from the first to the second.
    fn join(&mut self, [one, other]: [Node; 2], mut twist: usize, folded: &Folded) {
        let turns = folded.turns;
        if turns == 2 {
            self.is_twisted ^= std::mem::take(&mut twist) == 1;
        }
        self.far[one.index()] = (other.index() * turns + twist) as u8;
        self.far[other.index()] = (one.index() * turns + (turns - twist) % turns) as u8;
    }

    /// The fragments with one more link, unless a node is full or it would close a loop.
    fn with(mut self, link: Link, folded: &Folded) -> Option<Self> {
        let [one, other] = link.nodes;
        let ((first, back), (last, on)) = (self.far(one, folded)?, self.far(other, folded)?);
        let twist = (folded.turns - back + link.twist + on) % folded.turns;
        (self.far[one.index()], self.far[other.index()]) = (Self::FULL, Self::FULL);
        self.join([first, last], twist, folded);
        (first != other).then_some(self)
    }

    /// Whether a link makes them a cycle through every node, which unfolds into one loop.
    fn is_closed_by(&self, link: Link, folded: &Folded) -> bool {
        let [one, other] = link.nodes;
        let Some((_, back)) = self.far(other, folded).filter(|&(far, _)| far == one) else {
            return false;
        };
        let twist = link.twist + back + usize::from(self.is_twisted);
        self.open() == one.bit() | other.bit() && twist.gcd(&folded.turns) == 1
    }

    /// The nodes that lack a link.
    fn open(&self) -> Bitboard {
        (0..MOST_NODES).filter(|&node| self.far[node] != Self::FULL).map(Node::new).collect()
    }
}

/// For each node, those to which it has a link still to come, and those to which it has several.
struct Ahead([[Bitboard; 2]; MOST_NODES]);

impl Ahead {
    fn new(links: &[Link]) -> Self {
        let mut ahead = [[Bitboard::default(); 2]; MOST_NODES];
        for &Link { nodes: [one, other], .. } in links {
            for (from, to) in [(one, other), (other, one)] {
                let [once, twice] = ahead[from.index()];
                ahead[from.index()] = [once | to.bit(), twice | once & to.bit()];
            }
        }
        Self(ahead)
    }

    /// *Starved.* A node that lacks more links than are left to open nodes can never have two.
    fn starves(&self, fragments: &Fragments, folded: &Folded) -> bool {
        let open = fragments.open();
        open.into_iter().any(|node| {
            let [once, twice] = self.0[node.index()].map(|near| near & open);
            let is_bare = usize::from(fragments.far[node.index()]) == node.index() * folded.turns;
            once.is_empty() || is_bare && !once.has_several() && twice.is_empty()
        })
    }
}

/// The links, node by node. The tied nodes are half done anyway, and come last.
fn order(folded: &Folded) -> Vec<Link> {
    let near = Ahead::new(&folded.links).0.map(|[near, _]| near);
    let is_loose = |node: &Node| !folded.tied.is_some_and(|tied| tied.contains(node));
    let loose: Bitboard = (0..folded.nodes).map(Node::new).filter(is_loose).collect();
    let turns = turns(&near, loose);
    let mut links = folded.links.clone();
    links.sort_by_key(|link| {
        let [one, other] = link.nodes.map(|node| turns[node.index()]);
        (one.min(other), one.max(other))
    });
    links
}
