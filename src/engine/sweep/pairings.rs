//! Pairings: which loose ends belong to one fragment, and what a new link makes of that.
//!
//! The pairings of some ends are numbered densely. The first end's mate is the top digit, and the
//! rest of the number is the pairing of the other ends. Ends are bits of a word, the highest first.

use std::sync::OnceLock;

use super::ring::{Plain, Ring};
use super::slices::Slices;
use crate::graph::lanes::Picks;

/// A link among at most this many ends has a table. A larger one is split into such.
const MOST_TABLED: u32 = 10;

/// The pairings of `2 * index` ends: 1 × 3 × 5 × …, as far as they can be addressed.
const COUNTS: [usize; 32] = {
    let (mut counts, mut pairs) = ([1_usize; 32], 1);
    while pairs < counts.len() {
        counts[pairs] = counts[pairs - 1].saturating_mul(2 * pairs - 1);
        pairs += 1;
    }
    counts
};

#[inline(always)]
pub(super) fn count(ends: u64) -> usize {
    COUNTS[ends.count_ones() as usize / 2 % COUNTS.len()]
}

/// A new link between two `sides`. One that was among the `ends` is an end no more, and any other
/// becomes one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) ends: u64,
    pub(super) sides: u64,
}

/// Adds counts across a link: from each pairing after it to those that lead there, or forwards.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transfer {
    pub(super) link: Link,
    pub(super) is_forward: bool,
    /// Where the counts to be added begin, and where those to be added to.
    pub(super) source: usize,
    pub(super) target: usize,
}

/// What a link makes of each pairing.
struct Table {
    after: Picks,
    /// The pairings in which it would close a loop too soon. `after` has 0 for them.
    loops: Picks,
}

impl Transfer {
    /// `pending` is room to work in.
    #[inline(always)]
    pub(super) fn run<R: Ring, const L: usize>(
        mut self,
        numbers: &mut Slices<R, L>,
        pending: &mut Vec<Self>,
    ) {
        let Link { ends, sides } = self.link;
        // With no link, or the one that closes the whole cycle, nothing is renumbered.
        if sides == 0 || sides == ends {
            return self.copy(numbers);
        }
        loop {
            let Link { ends, sides } = self.link;
            if ends.count_ones().max((ends ^ sides).count_ones()) <= MOST_TABLED {
                self.look_up(numbers);
            } else {
                self.split(numbers, pending);
            }
            let Some(next) = pending.pop() else { return };
            self = next;
        }
    }

    #[inline(always)]
    fn look_up<R: Ring, const L: usize>(self, numbers: &mut Slices<R, L>) {
        let (Table { after, loops }, numbers) =
            (self.link.table(), numbers.from(self.source, self.target));
        if self.is_forward { numbers.scatter(after, loops) } else { numbers.gather(after, loops) }
    }

    #[inline(always)]
    fn copy<R: Ring, const L: usize>(self, numbers: &mut Slices<R, L>) {
        numbers.from(self.source, self.target).add_all(count(self.link.ends));
    }

    /// Takes the first end and its mate away. For each mate, that leaves a link among fewer ends.
    #[inline(always)]
    fn split<R: Ring, const L: usize>(self, numbers: &mut Slices<R, L>, parts: &mut Vec<Self>) {
        let Link { ends, sides } = self.link;
        let (first, after) = (highest(ends | sides), ends ^ sides);
        // Where the pairings begin in which `first` has this mate.
        let block = |ends: u64, mate: u64| rank(ends ^ first, mate) * count(ends ^ first ^ mate);
        if first & ends == 0 && sides & ends == 0 {
            // A new fragment, which comes first, leaves the others as they are.
            let part = self.part(self.link, 0, block(after, sides ^ first));
            return part.copy(numbers);
        } else if first & ends == 0 {
            // An end moves to the front. That is the reverse of the first end moving back.
            let link = Link { ends: after, sides };
            return parts.push(Self { link, is_forward: !self.is_forward, ..self });
        }
        let mut mates = ends ^ first;
        while mates != 0 {
            let mate = highest(mates);
            mates ^= mate;
            let (pair, before) = (first | mate, block(ends, mate));
            match (pair & sides).count_ones() {
                0 => parts.push(self.part(
                    Link { ends: ends ^ pair, sides },
                    before,
                    block(after, mate),
                )),
                // The link runs on to the fragment's far end.
                1 => parts.push(self.part(
                    Link { ends: ends ^ pair, sides: sides ^ pair },
                    before,
                    0,
                )),
                // It would close a loop too soon.
                _ => {}
            }
        }
    }

    /// The transfer across `link`, whose pairings begin at these places before and after it.
    #[inline(always)]
    fn part(self, link: Link, before: usize, after: usize) -> Self {
        let (source, target) = if self.is_forward { (before, after) } else { (after, before) };
        Self { link, source: self.source + source, target: self.target + target, ..self }
    }
}

impl Link {
    /// How many kinds there are.
    pub(super) const KINDS: usize = 16;

    #[inline(always)]
    pub(super) fn states_after(self) -> usize {
        count(self.ends ^ self.sides)
    }

    /// Links of one kind take the same branches, so it pays to take them together.
    #[inline(always)]
    pub(super) fn kind(self) -> usize {
        let size = (self.ends.count_ones() as usize / 2).min(Self::KINDS / 3 - 1);
        3 * size + usize::from(self.sides == 0) + usize::from(self.sides & !self.ends == 0)
    }

    /// Links with as many ends, whose sides lie alike among them, share one table.
    #[inline(always)]
    fn table(self) -> &'static Table {
        const PLACES: usize = 2 * (MOST_TABLED as usize + 1);
        const SIZES: usize = MOST_TABLED as usize / 2 + 1;
        static TABLES: [[[OnceLock<Table>; PLACES]; PLACES]; SIZES] =
            [const { [const { [const { OnceLock::new() }; PLACES] }; PLACES] }; SIZES];
        let place = |side: u64| 2 * rank(self.ends, side) + usize::from(self.ends & side != 0);
        let (first, size) = (highest(self.sides), self.ends.count_ones() as usize / 2);
        TABLES[size][place(first)][place(self.sides ^ first)].get_or_init(|| self.make_table())
    }

    #[cold]
    fn make_table(self) -> Table {
        let (outcomes, past) = (self.outcomes(), self.states_after() as u16);
        let loops = (0..).zip(&outcomes).filter(|&(_, &to)| to == past).map(|(from, _)| from);
        Table { after: outcomes.iter().map(|to| to % past).collect(), loops: loops.collect() }
    }

    /// What it makes of each pairing of a few ends. Where it closes a loop, that is one past the last.
    pub(super) fn outcomes(self) -> Vec<u16> {
        // Each pairing's own number is carried back across the link, which leaves a loop with zero.
        let own: Vec<[u16; 1]> = (1..=count(self.ends ^ self.sides) as u16).map(|n| [n]).collect();
        let mut reached = vec![[0]; count(self.ends)];
        let numbers =
            &mut Slices { source: &own, target: &mut reached, vectors: 1, ring: Plain::default() };
        let mut parts = vec![Transfer { link: self, is_forward: false, source: 0, target: 0 }];
        while let Some(part) = parts.pop() {
            part.split(numbers, &mut parts);
        }
        reached
            .iter()
            .map(|[to]: &[u16; 1]| to.checked_sub(1).unwrap_or(own.len() as u16))
            .collect()
    }
}

#[inline(always)]
pub(super) fn highest(bits: u64) -> u64 {
    (1 << 63) >> (bits.leading_zeros() % u64::BITS)
}

/// How many of `ends` come before `bit`.
#[inline(always)]
pub(super) fn rank(ends: u64, bit: u64) -> usize {
    (ends & !(bit | (bit - 1))).count_ones() as usize
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// Each pairing, as the sorted bits of its pairs, in the order of their numbers.
    fn all(ends: u64) -> Vec<Vec<u64>> {
        let mates = (0..64).rev().map(|bit| 1 << bit).filter(|mate| ends & mate != 0).skip(1);
        let with = |mate: u64| {
            let pair = highest(ends) | mate;
            all(ends ^ pair).into_iter().map(move |rest| [vec![pair], rest].concat())
        };
        if ends == 0 { vec![vec![]] } else { mates.flat_map(with).collect() }
    }

    fn joins_fragments_both_ways(link: Link) {
        let after: HashMap<Vec<u64>, usize> =
            all(link.ends ^ link.sides).into_iter().zip(0..).collect();
        let linked = |pairs: Vec<u64>| {
            let (touched, mut pairs): (Vec<u64>, Vec<u64>) =
                pairs.iter().partition(|&p| p & link.sides != 0);
            pairs.push(touched.iter().fold(link.sides, |ends, pair| ends ^ pair));
            pairs.sort_unstable_by(|one, other| other.cmp(one));
            after.get(&pairs).copied()
        };
        let own = |count: usize| Vec::from_iter((1..=count as u64).map(|number| [number]));
        let (mut back, mut forth) = (vec![[0]; count(link.ends)], vec![[0]; after.len()]);
        for (from, to) in all(link.ends).into_iter().map(linked).enumerate() {
            if let Some(to) = to {
                back[from][0] += to as u64 + 1;
                forth[to][0] += from as u64 + 1;
            }
        }
        for (is_forward, source, wanted) in
            [(false, own(forth.len()), &back), (true, own(back.len()), &forth)]
        {
            let mut found = vec![[0]; wanted.len()];
            Transfer { link, is_forward, source: 0, target: 0 }.run(
                &mut Slices {
                    source: &source,
                    target: &mut found,
                    vectors: 1,
                    ring: Plain::<u64>::default(),
                },
                &mut Vec::new(),
            );
            assert!(found == *wanted, "{link:?}");
        }
    }

    #[test]
    fn every_link_joins_the_right_fragments() {
        for ends in [0, 0b1010 << 2, 0xaa, 0xaaa, 0xaaaa] {
            for sides in (0..18).flat_map(|one| (0..one).map(move |other| 1 << one | 1 << other)) {
                if sides != ends {
                    joins_fragments_both_ways(Link { ends, sides });
                }
            }
        }
    }

    #[test]
    fn so_does_one_too_large_for_a_table() {
        for [one, other] in [[28, 5], [27, 0], [27, 9], [13, 3], [14, 1]] {
            joins_fragments_both_ways(Link { ends: 0xaaa_aaaa, sides: 1 << one | 1 << other });
        }
        joins_fragments_both_ways(Link { ends: 0xaa_aaaa, sides: 1 << 10 | 1 << 2 });
    }
}
