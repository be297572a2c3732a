//! Joining two halves: the pairs of pairings, one from each, that make a single loop.
//!
//! The first end's mate below joins two ends above, which leaves the same question with two ends
//! fewer. Taking every mate at every level answers it for all the pairings below at once, in about
//! k²/4 additions for each pairing of k ends, where trying every pair would take one for each other
//! pairing.

use std::sync::OnceLock;

use super::Halt;
use super::renumber::{Renumbering, Visitor, pairings};
use super::row::{Adder, Entry, Row, Term};
use crate::engine::sweep::pairings::Link;
use crate::run::watch::Watcher;

/// With up to this many ends, the completions of all the pairings stay in the cache.
const MOST_COMPLETED: usize = 12;

/// A count from each of several rows, which are added as one.
type Vector = [u64; LANES];
const LANES: usize = 4;

/// Joins rows: it finds the completions, by an upper row, of each pairing that a lower row has.
pub(super) struct Joiner<'a, 'p, G> {
    adder: &'a mut Adder<'p>,
    watcher: &'a dyn Watcher,
    /// By their pairs of ends.
    batches: [Batch; MOST_COMPLETED / 2 + 1],
    /// Room to work in.
    above: Vec<Entry>,
    below: Vec<Entry>,
    spare: Vec<Vector>,
    gain: G,
}

/// What is kept of the completions.
pub(super) trait Gain: Default {
    /// Lists the pairings that occur in a lower row, each with the word that [`Self::add`] wants.
    fn list(&mut self, row: Row, weight: u64, entries: &mut Vec<Entry>) -> Result<(), Halt>;

    /// Takes some of those words, each with its pairing's completions.
    fn add(&mut self, found: impl Iterator<Item = (u64, u64)>) -> Result<(), Halt>;
}

/// The sum of their products with the counts.
impl Gain for u128 {
    #[inline(always)]
    fn list(&mut self, row: Row, weight: u64, entries: &mut Vec<Entry>) -> Result<(), Halt> {
        row.list(weight, entries);
        require_small_sum(entries)
    }

    #[inline(always)]
    fn add(&mut self, found: impl Iterator<Item = (u64, u64)>) -> Result<(), Halt> {
        let products = found.map(|(count, own)| u128::from(count) * u128::from(own));
        self.checked_add(products.sum()).map(|sum| *self = sum).ok_or(Halt::Overflow)
    }
}

/// Those of each count of each lower row in turn.
impl Gain for Vec<u64> {
    #[inline(always)]
    fn list(&mut self, row: Row, _: u64, entries: &mut Vec<Entry>) -> Result<(), Halt> {
        let mut places = self.len() as u64..;
        self.resize(self.len() + row.head.len, 0);
        row.list_all(entries);
        entries.retain_mut(|(_, word)| std::mem::replace(word, places.next().unwrap_or(0)) != 0);
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, found: impl Iterator<Item = (u64, u64)>) -> Result<(), Halt> {
        found.for_each(|(place, own)| self[place as usize] = own);
        Ok(())
    }
}

/// No completion is more than the sum of the counts above, so no answer is more than its product
/// with the sum of those below.
#[inline(always)]
fn require_small_sum(entries: &[Entry]) -> Result<(), Halt> {
    let sum: u128 = entries.iter().map(|&(_, count)| u128::from(count)).sum();
    u64::try_from(sum).map(drop).map_err(|_| Halt::Overflow)
}

/// Pairs of rows with as many ends, which wait to be joined together.
#[derive(Default)]
struct Batch {
    /// For each pairing, its count in each upper row.
    above: Vec<Vector>,
    below: [Vec<Entry>; LANES],
    len: usize,
}

impl<'a, 'p, G: Gain> Joiner<'a, 'p, G> {
    pub(super) fn new(adder: &'a mut Adder<'p>, watcher: &'a dyn Watcher) -> Self {
        let (batches, above, below, spare, gain) = Default::default();
        Self { adder, watcher, batches, above, below, spare, gain }
    }

    /// `places` says which end of `upper` each end of `lower` is, counting from the lowest.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        upper: Row,
        lower: Row,
        places: &mut [u8],
        weight: u64,
    ) -> Result<(), Halt> {
        let (ends, mut below) = (places.len(), std::mem::take(&mut self.below));
        self.adder.require_room(upper.head.len + lower.head.len, 0)?;
        upper.list(1, &mut self.above);
        require_small_sum(&self.above)?;
        self.gain.list(lower, weight, &mut below)?;
        reorder(&mut below, places);
        if is_worth_completing(ends, &below) {
            self.enqueue(ends, &below)?;
        } else {
            below.sort_unstable_by_key(|&(pairing, _)| pairing);
            self.split(ends, upper, &below)?;
        }
        self.below = below;
        Ok(())
    }

    /// Takes the first end's mates below one at a time, and only those that occur.
    #[inline(always)]
    fn split(&mut self, ends: usize, upper: Row, below: &[Entry]) -> Result<(), Halt> {
        // By their pairs of ends: what is left of the upper row.
        let mut rows = vec![(upper.head, Vec::new()); ends / 2 + 1];
        let mut pending = Vec::from_iter(blocks(ends, below));
        while let Some((left, mate, below)) = pending.pop() {
            self.watcher.carry_on()?;
            let (fewer, more) = rows.split_at_mut(left / 2);
            let ((head, words), source) = (&mut fewer[left / 2 - 1], &more[0]);
            let row = if left == ends {
                upper
            } else {
                Row { head: source.0, pairings: pairings(left), words: &source.1 }
            };
            let term = Term { row, link: Some(first_to(mate, left)), weight: 1 };
            words.clear();
            let Some(made) = self.adder.add(&[term], pairings(left - 2), words)? else { continue };
            *head = made;
            if is_worth_completing(left - 2, below) {
                Row { head: made, pairings: pairings(left - 2), words }.list(1, &mut self.above);
                self.enqueue(left - 2, below)?;
            } else {
                pending.extend(blocks(left - 2, below));
            }
        }
        Ok(())
    }

    /// The pairings `below` share all their digits but those of the last so many ends.
    #[inline(always)]
    fn enqueue(&mut self, ends: usize, below: &[Entry]) -> Result<(), Halt> {
        let (batch, pairings) = (&mut self.batches[ends / 2], pairings(ends));
        batch.above.resize(pairings, [0; LANES]);
        for &(pairing, count) in &self.above {
            batch.above[pairing as usize][batch.len % LANES] = count;
        }
        let first = below[0].0 - below[0].0 % pairings as u32;
        batch.below[batch.len]
            .extend(below.iter().map(|&(pairing, count)| (pairing - first, count)));
        batch.len += 1;
        if batch.len < LANES { Ok(()) } else { batch.join(ends, &mut self.spare, &mut self.gain) }
    }

    /// What the rows gave that were added since the last call.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Result<G, Halt> {
        for (pairs, batch) in self.batches.iter_mut().enumerate() {
            if batch.len > 0 {
                batch.join(2 * pairs, &mut self.spare, &mut self.gain)?;
            }
        }
        Ok(std::mem::take(&mut self.gain))
    }
}

impl Batch {
    #[inline(always)]
    fn join(
        &mut self,
        ends: usize,
        spare: &mut Vec<Vector>,
        gain: &mut impl Gain,
    ) -> Result<(), Halt> {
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
        for (lane, below) in self.below.iter_mut().enumerate() {
            let completions = |pairing: u32| from[usize::from(places[pairing as usize])][lane];
            gain.add(below.drain(..).map(|(pairing, word)| (word, completions(pairing))))?;
        }
        self.above.clear();
        self.len = 0;
        Ok(())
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
        let (all, left) = (0..pairings(ends), ends - 2);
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
    use itertools::Itertools;

    use super::*;
    use crate::engine::sweep::fold::renumber::bits;
    use crate::engine::sweep::fold::renumber::tests::pairs;
    use crate::engine::sweep::fold::row::{Form, Head};
    use crate::engine::sweep::pager::Pager;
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
        let mut adder = Adder::new(&pager);
        for (ends, len) in (2..=20).step_by(2).cartesian_product([1, 6, 150]) {
            let (mut joiner, mut wanted) = (Joiner::<u128>::new(&mut adder, &Unwatched), 0);
            let shift = usize::BITS - (pairings(ends) - 1).leading_zeros();
            for weight in 1..=5 {
                let mut places = Vec::from_iter(0..ends as u8);
                (1..ends).for_each(|end| places.swap(end, roll(end + 1)));
                let [upper, lower] = [(); 2].map(|()| {
                    let entries =
                        (0..len).map(|_| (roll(pairings(ends)), 1 + roll(1 << 25) as u64));
                    entries.unique_by(|&(pairing, _)| pairing).collect_vec()
                });
                let moved =
                    |pair: u64| bits(pair).map(|end| 1 << places[end.ilog2() as usize]).sum();
                let above = upper
                    .iter()
                    .map(|&(own, count)| (pairs((1 << ends) - 1, own), count))
                    .collect_vec();
                for &(pairing, count) in &lower {
                    let below =
                        pairs((1 << ends) - 1, pairing).into_iter().map(moved).collect_vec();
                    let loops = above.iter().filter(|(above, _)| is_one_loop(above, &below));
                    wanted +=
                        loops.map(|&(_, other)| u128::from(weight * count * other)).sum::<u128>();
                }
                let words = [upper, lower].map(|row| {
                    row.iter().map(|&(own, count)| count << shift | own as u64).collect_vec()
                });
                let [upper, lower] = words.each_ref().map(|words| Row {
                    head: Head { form: Form::Sparse64, len: words.len() },
                    pairings: pairings(ends),
                    words,
                });
                joiner.add(upper, lower, &mut places, weight).unwrap();
            }
            assert_eq!(joiner.take().unwrap(), wanted, "{ends} ends");
        }
    }
}
