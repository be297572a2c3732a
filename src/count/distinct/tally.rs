//! The cycles through every node of a folded board.
//!
//! The links are taken or left one at a time. Choices that leave the same fragments have the same
//! future, so they are counted together. The sweep cannot do this, since it knows neither twists nor
//! double links, and on half a board few of its pairings occur.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::folded::{Folded, Link, MOST_TWISTS, Node, Twist};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// The most nodes that are half done at once. Each has a slot from its first link to its last.
const SLOTS: usize = 24;

/// The watcher is asked once in so many states.
const POLL: usize = 1 << 12;

/// Counts the cycles that unfold into one loop.
pub(super) fn cycles(folded: &Folded, watcher: &dyn Watcher) -> Result<BigUint, Error> {
    let bytes = watcher.cache_size();
    let empty = Fragments { ends: [End::FULL; SLOTS], is_twisted: false };
    let (mut layer, mut cycles) = (vec![(empty, BigUint::from(1_u8))], BigUint::ZERO);
    for turn in turns(folded)? {
        // A layer at most doubles. Its table has spare room, and is copied as it grows.
        let digits = layer.first().map_or(0, |(_, ways)| ways.bits() as usize / 8);
        if 6 * size_of_val(&layer[..]) + 3 * digits * layer.len() > bytes {
            return Err(Error::memory("counting the symmetric tours", None));
        }
        let mut next: FxHashMap<Fragments, BigUint> =
            FxHashMap::with_capacity_and_hasher(layer.len(), Default::default());
        for (number, (mut fragments, ways)) in layer.into_iter().enumerate() {
            if number % POLL == 0 {
                watcher.carry_on()?;
            }
            turn.arrivals.iter().for_each(|&(slot, end)| fragments.ends[slot] = end);
            let (mut taken, left) = (fragments, Some(fragments).filter(|_| !turn.link.is_used));
            let taken = match taken.take(&turn, folded) {
                Some(Outcome::Open) => Some(taken),
                Some(Outcome::OneLoop) if turn.may_close && taken.open() == 0 => {
                    cycles += &ways;
                    None
                }
                _ => None,
            };
            for after in [taken, left].into_iter().flatten().filter(|own| !turn.starves(own)) {
                *next.entry(after).or_default() += &ways;
            }
        }
        layer = next.into_iter().collect();
    }
    Ok(cycles)
}

/// Where a node's fragment leads: to the square with some twist of the node in some slot. A node
/// without links is its own far end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct End(u16);

impl End {
    /// For a node with two links, and for an empty slot.
    const FULL: Self = Self(u16::MAX);

    /// In place of a slot: the fragment passes a pivot, and comes back to an image of its own node.
    const BACK: usize = SLOTS;

    fn new(slot: usize, twist: Twist) -> Self {
        Self((slot * MOST_TWISTS) as u16 + twist)
    }

    fn parts(self) -> Option<(usize, Twist)> {
        (self != Self::FULL)
            .then_some((usize::from(self.0) / MOST_TWISTS, self.0 % MOST_TWISTS as u16))
    }
}

/// What the links taken so far have made.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fragments {
    ends: [End; SLOTS],
    /// With two symmetries a twist is the same both ways, so only the sum of them all is kept: here.
    is_twisted: bool,
}

enum Outcome {
    Open,
    OneLoop,
}

impl Fragments {
    /// Takes a link, unless a node is full or the tour would fall apart.
    fn take(&mut self, turn: &Turn, folded: &Folded) -> Option<Outcome> {
        let (twists, [from, to]) = (&folded.twists, turn.slots);
        let inverse = |own: Twist| twists.inverses[usize::from(own)];
        let seen_from =
            |way: Twist, mirror: Twist| twists.product(twists.product(inverse(way), mirror), way);
        let (first, back) = self.ends[from].parts()?;
        let (mut twist, (last, on)) = match turn.link.to {
            Some(_) => (turn.link.twist, std::mem::replace(&mut self.ends[to], End::FULL).parts()?),
            None => (0, (End::BACK, turn.link.twist)),
        };
        self.ends[from] = End::FULL;
        match (folded.is_mirrored, twists.len()) {
            (false, 2) => self.is_twisted ^= std::mem::take(&mut twist) == 1,
            // Up to two mirrors look the same from every square.
            (true, ..=4) => twist = 0,
            _ => {}
        }
        let onwards = twists.product(twist, on);
        let lap = match (first, last) {
            (End::BACK, End::BACK) => twists.product(back, seen_from(inverse(twist), on)),
            (End::BACK, _) => return self.come_back(last, seen_from(onwards, back)),
            (_, End::BACK) => {
                return self.come_back(first, seen_from(back, seen_from(inverse(twist), on)));
            }
            _ if last != from => {
                let way = twists.product(inverse(back), onwards);
                (self.ends[first], self.ends[last]) =
                    (End::new(last, way), End::new(first, inverse(way)));
                return Some(Outcome::Open);
            }
            _ if folded.is_mirrored => return None,
            _ => onwards + Twist::from(self.is_twisted),
        };
        (twists.periods[usize::from(lap)] == folded.laps).then_some(Outcome::OneLoop)
    }

    /// *Third pivot.* Only two lie on the part of a tour that is folded.
    fn come_back(&mut self, slot: usize, mirror: Twist) -> Option<Outcome> {
        self.ends[slot] = End::new(End::BACK, mirror);
        let is_back = |end: &&End| end.parts().is_some_and(|(slot, _)| slot == End::BACK);
        self.ends.iter().filter(is_back).nth(2).is_none().then_some(Outcome::Open)
    }

    /// A bit for each slot whose node lacks a link.
    fn open(&self) -> u32 {
        self.ends.iter().rfold(0, |open, &end| open << 1 | u32::from(end != End::FULL))
    }
}

/// The choice of one link.
struct Turn {
    link: Link,
    slots: [usize; 2],
    /// The slots that nodes take with it, and how they begin.
    arrivals: Vec<(usize, End)>,
    /// Whether every node has been met, and no link that is used comes later.
    may_close: bool,
    /// The nodes that have fewer than two links still to come besides those to other slots.
    needs: Vec<Need>,
}

struct Need {
    slot: usize,
    /// The slots to which it has a link still to come, and those to which it has several.
    near: [u32; 2],
    beyond: u32,
}

impl Turn {
    /// *Starved.* A node that lacks more links than are left to open nodes can never have two.
    fn starves(&self, fragments: &Fragments) -> bool {
        let open = fragments.open();
        self.needs.iter().any(|&Need { slot, near, beyond }| {
            let lack = (open >> slot & 1) + u32::from(fragments.ends[slot] == End::new(slot, 0));
            lack > beyond + near.iter().map(|near| (near & open).count_ones()).sum::<u32>()
        })
    }
}

fn turns(folded: &Folded) -> Result<Vec<Turn>, Error> {
    let nodes = |link: &Link| [link.from, link.to.unwrap_or(link.from)];
    let mut ahead: Vec<Vec<Link>> = vec![Vec::new(); folded.mirrors.len()];
    for link in folded.links.iter().rev() {
        ahead[link.from].push(*link);
        link.to.into_iter().for_each(|to| ahead[to].push(*link));
    }
    let last_used = folded.links.iter().rposition(|link| link.is_used).unwrap_or(0);
    let (mut slots, mut unmet) = ([None::<Node>; SLOTS], ahead.len());
    let too_wide = || Error::OutOfReach("the board is too wide to find its symmetric tours".into());
    let turn = |(index, &link): (usize, &Link)| {
        let mut arrivals = Vec::new();
        for node in nodes(&link) {
            if !slots.contains(&Some(node)) {
                let slot = slots.iter().position(Option::is_none).ok_or_else(too_wide)?;
                (slots[slot], unmet) = (Some(node), unmet - 1);
                let mirror = folded.mirrors[node].map(|mirror| End::new(End::BACK, mirror));
                arrivals.push((slot, mirror.unwrap_or(End::new(slot, 0))));
            }
        }
        let slot_of = |node: Node| slots.iter().position(|&own| own == Some(node));
        [link.from].into_iter().chain(link.to).for_each(|node| _ = ahead[node].pop());
        let need = |(slot, node): (usize, &Option<Node>)| {
            let (node, mut need) = ((*node)?, Need { slot, near: [0; 2], beyond: 0 });
            for [one, other] in ahead[node].iter().map(nodes) {
                match slot_of(if one == node { other } else { one }).filter(|_| one != other) {
                    Some(near) => {
                        need.near =
                            [need.near[0] | 1 << near, need.near[1] | need.near[0] & 1 << near]
                    }
                    None => need.beyond += 1,
                }
            }
            (need.beyond < 2).then_some(need)
        };
        let needs = slots.iter().enumerate().filter_map(need).collect();
        let own = nodes(&link).map(|node| slot_of(node).expect("it has a slot"));
        own.into_iter().for_each(|slot| _ = slots[slot].take_if(|node| ahead[*node].is_empty()));
        Ok(Turn { link, slots: own, arrivals, may_close: unmet == 0 && index >= last_used, needs })
    };
    folded.links.iter().enumerate().map(turn).collect()
}
