//! What a link makes of one pairing, for rows that hold only some.
//!
//! A pairing's number has a digit for each pair. The top digit picks a block, in which the link is
//! one among two ends fewer. So a few digits lead to a table that is small enough for the cache.

use std::sync::OnceLock;

use super::pairings::{Link, MOST_ENDS, bits, count, highest, number, pairings, pairs, rank};

/// A link that has at most this many ends before it has a table.
const MOST_TABLED: usize = 10;

/// No table gives a number as large as this, so so many sums need no check of each.
pub(super) const REACH: usize = 16 << 10;

/// The places of a table, which are more than the pairings of so many ends.
const TABLE: usize = 1024;

/// With at most this many, the table is found pair by pair, and otherwise from its blocks.
const MOST_SPELLED: usize = 6;

/// The bits of a [`Renumbering::reciprocal`] that lie below the point.
const POINT: u32 = 47;

/// The number that each pairing has after a link. Where the link would close a loop, that is one
/// past the last.
#[derive(Clone, Copy)]
pub(super) struct Renumbering {
    /// The digits to be read before a table is reached.
    depth: u32,
    is_idle: bool,
    /// The pairings before the link.
    pub(super) len: usize,
    table: &'static [u16; TABLE],
    blocks: &'static [Block],
    /// The pairings in each block.
    block_len: u32,
    /// One past the last pairing after the link.
    past: u32,
    /// Multiplying by this gives the top digit of a number that a block's own link gave.
    reciprocal: u64,
}

/// The pairings in which the first end has one mate.
struct Block {
    rest: Renumbering,
    /// What to add to a number that `rest` gave, by its top digit.
    offsets: [u32; 32],
    /// Whether that digit makes no difference.
    is_even: bool,
}

/// The sides of a link, made ready to find its renumbering among any ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Sides {
    bits: u64,
    /// For each side from the first: the bits before it, and the same with its own.
    before: [[u64; 2]; 2],
    /// The first side never has the later place, so that is left for no link at all.
    first_place: usize,
}

impl Sides {
    #[inline(always)]
    pub(super) fn new(bits: u64) -> Self {
        let first = highest(bits) & bits;
        let before =
            [first, bits ^ first].map(|side| [side.wrapping_neg() ^ side, side.wrapping_neg()]);
        Self { bits, before, first_place: usize::from(bits == 0) }
    }

    /// Links with as many ends, whose sides lie alike among them, share one.
    #[inline(always)]
    pub(super) fn among(&self, ends: u64) -> &'static Renumbering {
        const PLACES: usize = 2 * (MOST_ENDS + 1);
        static ALL: [OnceLock<Box<Renumbering>>; (MOST_ENDS / 2 + 1) * PLACES * PLACES] =
            [const { OnceLock::new() }; _];
        let among = |bits: u64| (ends & bits).count_ones() as usize;
        let place = |[before, with_own]: [u64; 2]| among(before) + among(with_own);
        let first = among(u64::MAX) / 2 * PLACES + self.first_place + place(self.before[0]);
        ALL[first * PLACES + place(self.before[1])]
            .get_or_init(|| Renumbering::new(Link { ends, sides: self.bits }).into())
    }
}

impl Renumbering {
    #[inline(always)]
    pub(super) fn of(link: Link) -> &'static Self {
        Sides::new(link.sides).among(link.ends)
    }

    #[cold]
    fn new(link: Link) -> Self {
        let (ends, after) = (link.ends.count_ones() as usize, link.ends ^ link.sides);
        let unit = pairings((after.count_ones() as usize).saturating_sub(4)) as u64;
        let mut new = Self {
            depth: (ends.saturating_sub(MOST_TABLED) / 2) as u32,
            is_idle: link.is_idle(),
            len: count(link.ends),
            table: &[0; TABLE],
            blocks: &[],
            block_len: pairings(ends.saturating_sub(2)) as u32,
            past: count(after) as u32,
            reciprocal: (1 << POINT) / unit + 1,
        };
        let (mates, mut table) = (bits(link.ends).skip(1), Vec::new());
        if new.is_idle {
            table.extend((0..new.past as u16).take_while(|_| new.depth == 0));
        } else if ends > MOST_TABLED {
            new.blocks = Vec::from_iter(mates.map(|mate| Block::new(link, mate))).leak();
        } else if ends > MOST_SPELLED {
            for block in mates.map(|mate| Block::new(link, mate)) {
                table.extend(
                    block.rest.table[..new.block_len as usize]
                        .iter()
                        .map(|&rest| new.lift(&block, rest.into()) as u16),
                );
            }
        } else {
            table.extend((0..count(link.ends)).map(|own| {
                let joined = link.join(pairs(link.ends, own));
                joined.map_or(new.past as u16, |pairs| number(&pairs) as u16)
            }));
        }
        if !table.is_empty() {
            table.resize(TABLE, 0);
            new.table = table.leak().first_chunk().expect("it is that long");
        }
        new
    }

    /// The map, if it is one table.
    #[inline(always)]
    pub(super) fn table(&self) -> Option<impl Fn(u32) -> u32 + Copy> {
        let table = self.table;
        (self.depth == 0).then_some(move |pairing: u32| {
            u32::from(table[pairing as usize % TABLE]) % REACH as u32
        })
    }

    /// Gives `visitor` the quickest form of the map.
    #[inline(always)]
    pub(super) fn lend(&self, visitor: impl Visitor) {
        if let Some(table) = self.table() {
            return visitor.visit(table);
        }
        match self.depth {
            _ if self.is_idle => visitor.visit(|pairing| pairing),
            1 => visitor.visit(
                #[inline(always)]
                move |pairing| self.descend(pairing, [945]),
            ),
            2 => visitor.visit(
                #[inline(always)]
                move |pairing| self.descend(pairing, [10_395, 945]),
            ),
            3 => visitor.visit(
                #[inline(always)]
                move |pairing| self.descend(pairing, [135_135, 10_395, 945]),
            ),
            _ => visitor.visit(|pairing| self.apply(pairing)),
        }
    }

    pub(super) fn apply(&self, pairing: u32) -> u32 {
        if self.depth == 0 {
            return self.table[pairing as usize].into();
        } else if self.is_idle {
            return pairing;
        }
        let block = &self.blocks[(pairing / self.block_len) as usize];
        self.lift(block, block.rest.apply(pairing % self.block_len))
    }

    /// The same with no loop, and with divisors that the compiler knows.
    #[inline(always)]
    fn descend<const DEPTH: usize>(&self, mut pairing: u32, block_lens: [u32; DEPTH]) -> u32 {
        let (mut path, mut own) = ([None; DEPTH], self);
        for (passed, len) in path.iter_mut().zip(block_lens) {
            let block = &own.blocks[(pairing / len) as usize];
            (*passed, own, pairing) = (Some((own, block)), &block.rest, pairing % len);
        }
        let mut after = u32::from(own.table[pairing as usize % TABLE]);
        for (own, block) in path.into_iter().rev().flatten() {
            after = own.lift(block, after);
        }
        after
    }

    #[inline(always)]
    fn lift(&self, block: &Block, rest: u32) -> u32 {
        let digit = ((u64::from(rest) * self.reciprocal) >> POINT) as usize;
        (rest + block.offsets[digit % 32]).min(self.past)
    }

    /// Adds the count of every pairing, times `weight`, to the sum of what it becomes. The
    /// sum past the last takes the loops.
    pub(super) fn add_all<W: Copy + Into<u64>>(&self, counts: &[W], weight: u64, sums: &mut [u64]) {
        let add = |sum: &mut u64, count: W| *sum = sum.wrapping_add(count.into() * weight);
        if self.depth > 0 && self.is_idle {
            sums.iter_mut().zip(counts).for_each(|(sum, &count)| add(sum, count));
        }
        let each = self.table.iter().zip(if self.depth == 0 { counts } else { &[] });
        match sums.first_chunk_mut::<REACH>() {
            Some(sums) if weight == 1 => each.for_each(|(&after, &count)| {
                let sum = &mut sums[usize::from(after) % REACH];
                *sum = sum.wrapping_add(count.into());
            }),
            _ => each.for_each(|(&after, &count)| add(&mut sums[usize::from(after)], count)),
        }
        for (block, counts) in self.blocks.iter().zip(counts.chunks(self.block_len as usize)) {
            if !block.is_even {
                for (pairing, &count) in (0..).zip(counts) {
                    add(&mut sums[self.lift(block, block.rest.apply(pairing)) as usize], count);
                }
            } else if block.offsets[0] < self.past {
                // The block's own loops land on the first sum of the next block.
                let sums = &mut sums[block.offsets[0] as usize..];
                let kept = sums[block.rest.past as usize];
                block.rest.add_all(counts, weight, sums);
                sums[block.rest.past as usize] = kept;
            }
        }
    }
}

/// A loop over pairings, to be compiled once for each form of a [`Renumbering`].
pub(super) trait Visitor {
    fn visit(self, renumber: impl Fn(u32) -> u32 + Copy);
}

impl Block {
    fn new(Link { ends, sides }: Link, mate: u64) -> Self {
        let (first, after) = (highest(ends), ends ^ sides);
        let (pair, front, past) = (first | mate, highest(after), count(after) as u32);
        let rest = |sides: u64| *Renumbering::of(Link { ends: ends ^ pair, sides });
        let even = |rest, offset: u32| Self { rest, offsets: [offset; 32], is_even: true };
        if pair == sides {
            // Every pairing of the block has a loop, so any link will do for the rest.
            return even(rest(bits(ends ^ pair).take(2).sum()), past);
        } else if pair & sides != 0 {
            // The link runs on to the fragment's far end.
            return even(rest(sides ^ pair), 0);
        }
        let (rest, others) = (rest(sides), after ^ pair);
        let mut block = even(rest, (rank(after ^ first, mate) * count(others)) as u32);
        let past_digit = others.count_ones() as usize - 1;
        if front != first {
            // A new end comes before the first, so its pair has the top digit.
            let unit = count(others) / past_digit;
            for (digit, other) in bits(others ^ front).enumerate() {
                let top = rank(after ^ front, other) * count(others);
                let second = rank(after ^ front ^ other ^ first, mate) * unit;
                block.offsets[digit] = (top + second - digit * unit) as u32;
            }
            block.is_even = false;
        }
        block.offsets[past_digit..].fill(past);
        block
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks each form of a renumbering on some pairings.
    struct Check(Link, Vec<u32>);

    impl Visitor for Check {
        fn visit(self, renumber: impl Fn(u32) -> u32 + Copy) {
            let Self(link @ Link { ends, sides }, numbers) = self;
            for number in numbers {
                let (touched, mut wanted): (Vec<u64>, Vec<u64>) =
                    pairs(ends, number as usize).iter().partition(|&pair| pair & sides != 0);
                let (joined, after) =
                    (touched.iter().fold(sides, |ends, pair| ends ^ pair), renumber(number));
                assert_eq!(after, Renumbering::of(link).apply(number));
                assert_eq!(joined == 0, after as usize == count(ends ^ sides), "{link:?} {number}");
                if joined != 0 {
                    wanted.push(joined);
                    wanted.sort_unstable_by(|one, other| other.cmp(one));
                    assert_eq!(pairs(ends ^ sides, after as usize), wanted, "{link:?} {number}");
                }
            }
        }
    }

    /// Every link among so many ends, which have two places between them for a side that is none.
    fn links(len: usize) -> impl Iterator<Item = Link> {
        let ends = (0..len).map(|end| 4 << (3 * end)).sum();
        let sides =
            (0..3 * len + 2).flat_map(|one| (0..one).map(move |other| 1 << one | 1 << other));
        sides
            .map(move |sides| Link { ends, sides })
            .filter(|link| !link.is_idle() && count(link.ends ^ link.sides) <= pairings(MOST_ENDS))
    }

    #[test]
    fn every_link_joins_the_right_fragments() {
        for ends in (0..=MOST_ENDS).step_by(2) {
            for (link, turn) in links(ends).zip(1_u64..) {
                let spread = |index: u64| {
                    ((turn * 12 + index) * 2_654_435_761 % pairings(ends) as u64) as u32
                };
                Renumbering::of(link).lend(Check(link, (0..12).map(spread).collect()));
            }
        }
    }

    #[test]
    fn a_whole_row_is_added_as_its_pairings_would_be() {
        for (ends, stride) in [(8, 1), (12, 5), (14, 61)] {
            let counts = Vec::from_iter(1..=pairings(ends) as u32);
            for link in links(ends).step_by(stride) {
                let (renumbering, past) = (Renumbering::of(link), count(link.ends ^ link.sides));
                let (mut found, mut wanted) = (vec![7; past + 1], vec![7; past + 1]);
                renumbering.add_all(&counts, 2, &mut found);
                for &count in &counts {
                    wanted[renumbering.apply(count - 1) as usize] += 2 * u64::from(count);
                }
                assert!(found[..past] == wanted[..past], "{link:?}");
            }
        }
    }
}
