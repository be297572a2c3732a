//! Joining two halves: the pairs of pairings, one from each, that make a single loop.
//!
//! The first end's mate below joins two ends above, which leaves the same question with two ends
//! fewer. Taking every mate at every level answers it for all the pairings below at once, in about
//! k²/4 additions for each pairing of k ends, where trying every pair would take one for each other
//! pairing.

use std::sync::OnceLock;

use itertools::Itertools;

use super::adder::Adder;
use super::pager::Room;
use super::pairings::{Link, pairings};
use super::radix::Radix;
use super::renumber::{Renumbering, Visitor};
use super::row::{Entry, Row, Term, Words};
use crate::graph::lanes::Sieve;
use crate::run::error::Error;

/// With up to this many ends, the completions of all the pairings stay in the cache.
const MOST_COMPLETED: usize = 12;

/// A count from each of several rows, which are added as one.
type Vector = [u64; LANES];
const LANES: usize = 4;

/// Joins rows: it finds the completions, by an upper row, of each pairing that a lower row has.
pub(super) struct Joiner<'a, 'p, S> {
    sieve: S,
    adder: &'a mut Adder<'p>,
    /// By their pairs of ends.
    batches: &'a mut [Batch; MOST_COMPLETED / 2 + 1],
    above: &'a mut Vec<Entry>,
    spare: &'a mut Vec<Vector>,
    found: Found<'a>,
    room: &'a mut Room,
}

/// What a joiner works in. It is kept for the next, since fresh pages are dear.
#[derive(Default)]
pub(super) struct Bench {
    batches: [Batch; MOST_COMPLETED / 2 + 1],
    above: Vec<Entry>,
    spare: Vec<Vector>,
    words: Vec<u64>,
    /// For its rows. Whoever asks for the completions answers for those.
    room: Room,
}

/// The completions of each count of each lower row in turn.
struct Found<'a> {
    words: &'a mut Vec<u64>,
    limbs: usize,
    radix: Radix,
}

/// What the counts of an upper row stand for: so many times as much, from this limb on.
#[derive(Clone, Copy, Default)]
struct Scale {
    limb: usize,
    factor: u64,
}

/// Pairs of rows with as many ends, which wait to be joined together.
#[derive(Default)]
struct Batch {
    /// For each pairing, its count in each upper row.
    above: Vec<Vector>,
    scales: [Scale; LANES],
    /// The pairings of each lower row, with their places in what is found.
    below: [Vec<Entry>; LANES],
    len: usize,
}

impl<'a, 'p, S: Sieve> Joiner<'a, 'p, S> {
    /// Any completion must fit in so many limbs.
    pub(super) fn new(
        adder: &'a mut Adder<'p>,
        bench: &'a mut Bench,
        radix: Radix,
        limbs: usize,
        sieve: S,
    ) -> Self {
        let Bench { batches, above, spare, words, room } = bench;
        // The last one may have been cut short.
        batches
            .iter_mut()
            .filter(|batch| batch.len > 0)
            .for_each(|batch| *batch = Batch::default());
        words.clear();
        Self { adder, sieve, batches, above, spare, room, found: Found { words, limbs, radix } }
    }

    /// Completes all the entries of a lower row, which are spent by that, `weight` times over.
    /// `places` says which end of `upper` each of their ends is, counting from the lowest. If that
    /// row is bare, it has `numbers` of so many limbs.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        (upper, numbers): (Row, Option<(&[u64], usize)>),
        below: &mut Vec<Entry>,
        places: &mut [u8],
        weight: u64,
    ) -> Result<(), Error> {
        let (ends, Found { words, limbs, .. }) = (places.len(), &mut self.found);
        self.room.require(48 * upper.head.len + 24 * below.len(), self.adder.pager)?;
        let (first, len, mut kept) = (words.len() / *limbs, below.len(), 0);
        words.resize((first + len) * *limbs, 0);
        // Each entry is kept or overwritten, so that no branch can be mispredicted.
        for index in 0..len {
            let (pairing, count) = below[index];
            below[kept] = (pairing, (first + index) as u64);
            kept += usize::from(count != 0);
        }
        below.truncate(kept);
        reorder(below, places);
        if !is_worth_completing(ends, below) {
            below.sort_unstable_by_key(|&(pairing, _)| pairing);
        }
        upper.list(self.above);
        // No completion is more than the sum of the counts above.
        let sum: u128 = self.above.iter().map(|&(_, count)| u128::from(count)).sum();
        if numbers.is_none() && sum <= u64::MAX.into() {
            return self.complete(ends, upper, below, Scale { limb: 0, factor: weight });
        }
        // The join is linear, so each half of each word can take its turn.
        let whole = self.above.clone();
        for (limb, shift) in (0..numbers.map_or(1, |(_, limbs)| limbs)).cartesian_product([0, 32]) {
            let half = |(place, &(pairing, count)): (usize, &Entry)| {
                let word = numbers.map_or(count, |(own, limbs)| own[place * limbs + limb]);
                (pairing, word >> shift & u64::from(u32::MAX))
            };
            self.above.clear();
            self.above.extend(whole.iter().enumerate().map(half));
            let (head, words) = Row::pack(self.above, upper.pairings);
            if head.len > 0 {
                let scale = Scale { limb, factor: weight << shift };
                self.complete(ends, Row { head, words: &words, ..upper }, below, scale)?;
            }
        }
        Ok(())
    }

    /// The upper row is listed already. Where few pairings occur below, it takes the first end's
    /// mates there one at a time, and only those that occur.
    #[inline(always)]
    fn complete(
        &mut self,
        ends: usize,
        upper: Row,
        below: &[Entry],
        scale: Scale,
    ) -> Result<(), Error> {
        if is_worth_completing(ends, below) {
            self.enqueue(ends, below, scale);
            return Ok(());
        }
        // By their pairs of ends: what is left of the upper row.
        let mut rows = vec![(upper.head, Words::default()); ends / 2 + 1];
        let mut pending = Vec::from_iter(blocks(ends, below));
        while let Some((left, mate, below)) = pending.pop() {
            self.adder.pager.watcher.carry_on()?;
            let (fewer, more) = rows.split_at_mut(left / 2);
            let ((head, words), source) = (&mut fewer[left / 2 - 1], &more[0]);
            let row = if left == ends {
                upper
            } else {
                Row { head: source.0, pairings: pairings(left), first: 0, words: source.1.all() }
            };
            let term = Term { row, link: first_to(mate, left), weight: 1 };
            let Some(made) =
                self.adder.add([term].into_iter(), pairings(left - 2), words, self.sieve)?
            else {
                continue;
            };
            *head = made;
            if is_worth_completing(left - 2, below) {
                Row { head: made, pairings: pairings(left - 2), first: 0, words: words.all() }
                    .list(self.above);
                self.enqueue(left - 2, below, scale);
            } else {
                pending.extend(blocks(left - 2, below));
            }
        }
        Ok(())
    }

    /// The pairings `below` share all their digits but those of the last so many ends.
    #[inline(always)]
    fn enqueue(&mut self, ends: usize, below: &[Entry], scale: Scale) {
        let (batch, pairings) = (&mut self.batches[ends / 2], pairings(ends));
        batch.above.resize(pairings, [0; LANES]);
        for &(pairing, count) in self.above.iter() {
            batch.above[pairing as usize][batch.len % LANES] = count;
        }
        let first = below[0].0 - below[0].0 % pairings as u32;
        batch.below[batch.len]
            .extend(below.iter().map(|&(pairing, count)| (pairing - first, count)));
        batch.scales[batch.len] = scale;
        batch.len += 1;
        if batch.len == LANES {
            batch.join(ends, self.spare, &mut self.found);
        }
    }

    /// The completions of each count of each lower row in turn.
    #[inline(always)]
    pub(super) fn finish(mut self) -> &'a [u64] {
        for (pairs, batch) in self.batches.iter_mut().enumerate() {
            if batch.len > 0 {
                batch.join(2 * pairs, self.spare, &mut self.found);
            }
        }
        self.found.words
    }
}

impl Batch {
    #[inline(always)]
    fn join(&mut self, ends: usize, spare: &mut Vec<Vector>, found: &mut Found) {
        let all = self.above.len();
        spare.resize(spare.len().max(all), [0; LANES]);
        let (mut from, mut to) = (&mut self.above[..], &mut spare[..all]);
        for left in (2..=ends / 2).rev() {
            match left {
                2 => complete::<2>(from, to),
                3 => complete::<4>(from, to),
                4 => complete::<6>(from, to),
                5 => complete::<8>(from, to),
                _ => complete::<10>(from, to),
            }
            std::mem::swap(&mut from, &mut to);
        }
        let places = &Level::of(ends).places[..];
        let Found { words, limbs, radix } = found;
        for (lane, (below, Scale { limb, factor })) in
            self.below.iter_mut().zip(self.scales).enumerate()
        {
            for (pairing, place) in below.drain(..) {
                let own = u128::from(from[usize::from(places[pairing as usize])][lane]);
                let number = &mut words[place as usize * *limbs..][..*limbs];
                radix.add(number, limb, own * u128::from(factor));
            }
        }
        self.above.clear();
        self.len = 0;
    }
}

/// Turns each question into one of `LEFT` ends for each mate of its first. For each pairing, the
/// counts of all the questions lie side by side.
#[inline(always)]
fn complete<const LEFT: usize>(from: &[Vector], to: &mut [Vector]) {
    let sources = Level::of(LEFT + 2).sources.as_chunks::<LEFT>().0;
    let questions = from.len() / sources.len();
    for (sums, sources) in to.chunks_exact_mut(questions).zip(sources) {
        for (question, sum) in sums.iter_mut().enumerate() {
            let mut own = [0; LANES];
            for &source in sources {
                let counts = from[usize::from(source) * questions + question];
                (0..LANES).for_each(|lane| own[lane] += counts[lane]);
            }
            *sum = own;
        }
    }
}

/// The tables for some number of ends.
struct Level {
    /// For each pairing of two ends fewer, and each mate of the first end, the pairings that lead there.
    sources: Vec<u16>,
    /// Where each pairing's completions lie in the end: at its number with the digits reversed.
    places: Vec<u16>,
}

impl Level {
    #[inline(always)]
    fn of(ends: usize) -> &'static Self {
        static ALL: [OnceLock<Level>; MOST_COMPLETED / 2 + 1] = [const { OnceLock::new() }; _];
        ALL[ends / 2].get_or_init(|| Self::new(ends))
    }

    #[cold]
    fn new(ends: usize) -> Self {
        let (all, left) = (0..pairings(ends), ends.saturating_sub(2));
        let (mut sources, mut found) = (vec![0; all.len() * left], vec![0; all.len()]);
        for mate in (0..=left).filter(|_| left > 0) {
            let link = first_to(mate, ends);
            for source in all.clone() {
                let sum = link.apply(source as u32) as usize * (ends - 1) + mate;
                if let Some(found) = found.get_mut(sum) {
                    sources[sum * left + *found] = source as u16;
                    *found += 1;
                }
            }
        }
        let reverse = |(rest, place), base| (rest / base, place * base + rest % base);
        let place = |pairing: usize| (3..ends).step_by(2).fold((pairing, 0), reverse).1 as u16;
        Self { sources, places: all.map(place).collect() }
    }
}

/// Whether so many of the pairings occur below that it pays to complete them all.
#[inline(always)]
fn is_worth_completing(ends: usize, below: &[Entry]) -> bool {
    ends <= MOST_COMPLETED && pairings(ends) <= 128 * below.len()
}

/// Some sorted pairings, by the mate of the first of their last so many ends.
fn blocks(ends: usize, below: &[Entry]) -> impl Iterator<Item = (usize, usize, &[Entry])> {
    let len = pairings(ends - 2) as u32;
    let blocks = below.chunk_by(move |one, next| one.0 / len == next.0 / len);
    blocks.map(move |block| (ends, (block[0].0 / len) as usize % (ends - 1), block))
}

/// The link between the first of so many ends and one of the others.
#[inline(always)]
fn first_to(mate: usize, ends: usize) -> &'static Renumbering {
    Renumbering::of(Link { ends: (1 << ends) - 1, sides: 1 << (ends - 1) | 1 << (ends - 2 - mate) })
}

/// Renumbers some pairings as they would be if each end lay at its place. Moving one end is a link
/// to a square that is none, so this sorts `places` by insertion.
fn reorder(entries: &mut [Entry], places: &mut [u8]) {
    struct Move<'a>(&'a mut [Entry]);
    impl Visitor for Move<'_> {
        #[inline(always)]
        fn visit(self, renumber: impl Fn(u32) -> u32 + Copy) {
            for (pairing, _) in self.0 {
                *pairing = renumber(*pairing);
            }
        }
    }
    // The ends have the odd bits, which leaves a gap below each.
    let ends = 0xaaaa_aaaa_aaaa_aaaa & ((1 << (2 * places.len())) - 1);
    for from in 1..places.len() {
        let to = places[..from].partition_point(|&place| place < places[from]);
        if to < from {
            places[to..=from].rotate_right(1);
            Renumbering::of(Link { ends, sides: 2 << (2 * from) | 1 << (2 * to) })
                .lend(Move(entries));
        }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::engine::sweep::pager::Pager;
    use crate::engine::sweep::pairings::{bits, pairs};
    use crate::graph::lanes::Portable;
    use crate::run::watch::Unwatched;

    fn is_one_loop(above: &[u64], below: &[u64]) -> bool {
        let mate =
            |pairs: &[u64], end: u64| pairs.iter().find(|&pair| pair & end != 0).unwrap() ^ end;
        let round = std::iter::successors(Some(1), |&end| Some(mate(below, mate(above, end))));
        round.skip(1).position(|end| end == 1) == Some(above.len() - 1)
    }

    #[test]
    fn it_agrees_with_trying_every_pair_of_pairings() {
        let mut seed = 1_u64;
        let mut roll = |sides: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % sides
        };
        let pager = Pager::new(1 << 30, 1 << 20, None, &Unwatched);
        let (mut adder, radix) = (Adder::new(&pager), Radix::new(8, None, false));
        let mut bench = Bench::default();
        for (ends, len) in (2..=20).step_by(2).cartesian_product([1, 6, 150]) {
            let (mut joiner, mut wanted) =
                (Joiner::new(&mut adder, &mut bench, radix, 4, Portable), Vec::new());
            for weight in 0..=4 {
                let mut places = Vec::from_iter(0..ends as u8);
                (1..ends).for_each(|end| places.swap(end, roll(end + 1)));
                let [upper, mut lower] = [(); 2].map(|()| {
                    let entries =
                        (0..len).map(|_| (roll(pairings(ends)) as u32, 1 + roll(1 << 25) as u64));
                    entries.unique_by(|&(pairing, _)| pairing).collect_vec()
                });
                // Every other row has two limbs, which all but fill their words, or are mostly zero.
                let limbs = |count: u64| {
                    if weight == 1 { [!count, count << 30] } else { [count % 2, (count & 2) << 32] }
                };
                let numbers = upper.iter().flat_map(|&(_, count)| limbs(count)).collect_vec();
                let numbers = Some((&numbers[..], 2)).filter(|_| weight % 2 == 1);
                let above = upper.iter().enumerate().map(|(place, &(own, count))| {
                    let count = numbers
                        .map_or(count.into(), |(all, _)| radix.value(&all[2 * place..][..2]));
                    (pairs((1 << ends) - 1, own as usize), count)
                });
                let (above, moved) = (above.collect_vec(), |pair: u64| {
                    bits(pair).map(|end| 1 << places[end.ilog2() as usize]).sum()
                });
                for &(pairing, _) in &lower {
                    let below = pairs((1 << ends) - 1, pairing as usize)
                        .into_iter()
                        .map(moved)
                        .collect_vec();
                    let loops = above.iter().filter(|(above, _)| is_one_loop(above, &below));
                    wanted.push(loops.map(|(_, count)| count * weight).sum::<BigUint>());
                }
                let (head, words) = &Row::pack(&upper, pairings(ends));
                let upper = Row { head: *head, pairings: pairings(ends), first: 0, words };
                joiner.add((upper, numbers), &mut lower, &mut places, weight).unwrap();
            }
            assert!(
                joiner.finish().chunks(4).map(|own| radix.value(own)).eq(wanted),
                "{ends} ends"
            );
        }
    }
}
