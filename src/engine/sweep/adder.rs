//! Adding up rows: the sum of some terms, in the form that suits it.

use bytemuck::Pod;

use super::pager::{Pager, Room};
use super::piece::{Edge, Run};
use super::renumber::REACH;
use super::row::{Entry, Form, Head, Peak, Sink, Term, Words, index_bits};
use crate::board::ones;
use crate::graph::lanes::{GROUP, Sieve, Word};
use crate::run::error::Error;

/// Sums of at most this many pairings always have an array.
const MOST_ARRAYED: usize = 135_135;

/// Where there is more than one count for so many pairings, it pays to look at every sum.
const SCANNED: usize = 4;

/// Room in which rows are added up. No sum may pass 64 bits.
pub(super) struct Adder<'a> {
    pub(super) pager: &'a Pager<'a>,
    room: Room,
    /// A sum for each pairing, one for the loops, and some to spare. Between rows they are all zero.
    sums: Vec<u64>,
    /// The pairing of each count, and then its sum, unless an earlier count has taken that.
    seen: Vec<u32>,
    taken: Vec<u64>,
    /// A bit for each pairing, where the sums do not matter. Between rows they are all clear.
    marks: Vec<u64>,
    entries: Vec<Entry>,
    /// Of the rows that it made.
    pub(super) peak: Peak,
}

/// Whether so many counts are better sorted than spread over an array of all the pairings.
#[inline(always)]
pub(super) fn is_too_thin(counts: usize, pairings: usize) -> bool {
    pairings > MOST_ARRAYED && counts < pairings / 256
}

impl<'a> Adder<'a> {
    pub(super) fn new(pager: &'a Pager<'a>) -> Self {
        let (room, sums, seen, taken, marks, entries, peak) = Default::default();
        Self { pager, room, sums, seen, taken, marks, entries, peak }
    }

    /// Answers for the memory of lists of so many entries, and of so many sums.
    #[inline(always)]
    fn require_room(&mut self, entries: usize, sums: usize) -> Result<(), Error> {
        // The entries are then written as a row.
        self.room.require(24 * entries + 11 * sums.max(self.sums.len()), self.pager)
    }

    /// Writes the sum of some terms as a row of so many pairings, unless it is empty.
    #[inline(always)]
    pub(super) fn add<'t>(
        &mut self,
        terms: impl Iterator<Item = Term<'t>> + Clone,
        pairings: usize,
        words: &mut Words,
        sieve: impl Sieve,
    ) -> Result<Option<Head>, Error> {
        let is_large = self.sums.len() < pairings + REACH || pairings > MOST_ARRAYED;
        let counts = || terms.clone().map(|term| term.row.head.len).sum();
        if is_large && !self.has_array(counts(), pairings)? {
            self.list(terms, pairings);
            self.entries
                .dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
            return self.write(pairings, words);
        }
        let (Self { sums, seen, taken, entries, peak, .. }, mut len) = (&mut *self, 0);
        let (sums, most) = (&mut sums[..], if pairings < GROUP { 0 } else { pairings / SCANNED });
        for term @ Term { row, link, weight } in terms {
            // A dense term does not say which sums it has touched.
            len += if row.is_dense() { most + 1 } else { row.head.len };
            match row.head.form {
                Form::Dense16 => link.add_all::<u16>(row.items(), weight, sums),
                Form::Dense32 => link.add_all::<u32>(row.items(), weight, sums),
                Form::Dense64 => link.add_all::<u64>(row.items(), weight, sums),
                _ if len > most => term.give(Summing { sums, weight }),
                _ => term.give(Noting(Summing { sums, weight }, &mut seen[len - row.head.len..])),
            }
        }
        sums[pairings] = 0;
        if len > most {
            // Most rows are short, and for those the loops are unrolled.
            let all = pairings.next_multiple_of(GROUP);
            return Ok(match pairings {
                ..GROUP => drain(&mut sums[..GROUP], pairings, peak, words, sieve),
                105 => drain(&mut sums[..7 * GROUP], 105, peak, words, sieve),
                _ => drain(&mut sums[..all], pairings, peak, words, sieve),
            });
        }
        // No address here waits for a sum to be read, as it would if each pairing were noted once.
        taken[len..][..GROUP].fill(0);
        for (own, &pairing) in taken[..len].iter_mut().zip(&*seen) {
            *own = std::mem::take(&mut sums[pairing as usize]);
        }
        let (taken, bits) = (&mut taken[..len.next_multiple_of(GROUP)], index_bits(pairings));
        let ((len, own), seen) = (measure(taken.iter().copied()), seen.as_chunks::<GROUP>().0);
        let Some(head) = peak.head(pairings, len, own) else { return Ok(None) };
        if head.form == Form::Sparse32 {
            let word = |own, sum| (sum as u32) << bits | own;
            sift(taken, words.room(len + GROUP), sieve, |group| seen[group], word);
            return Ok(Some(head));
        }
        let all = seen.as_flattened().iter().copied().zip(taken.iter().copied());
        entries.clear();
        entries.extend(all.filter(|&(_, sum)| sum != 0));
        self.write(pairings, words)
    }

    /// The same for the bare row of the pairings that some edges lead to.
    #[inline(always)]
    pub(super) fn unite(
        &mut self,
        edges: &[Edge],
        runs: &[Run],
        pairings: usize,
        words: &mut Words,
    ) -> Result<Option<Head>, Error> {
        let (full, mut counts) = (Head { form: Form::Full, len: pairings }, 0);
        for edge in edges {
            let row = edge.row(runs);
            // A link that adds no ends leads to every pairing from some other.
            if row.head.form == Form::Full && row.pairings >= pairings {
                return Ok(Some(full));
            }
            counts += row.head.len;
        }
        self.require_room(counts.min(pairings), 0)?;
        if 64 * counts < pairings {
            // The counts only say what occurs, and may be too large to weigh.
            self.list(edges.iter().map(|edge| Term { weight: 1, ..edge.term(runs) }), pairings);
            self.entries.dedup_by_key(|&mut (pairing, _)| pairing);
            self.entries.iter_mut().for_each(|(_, count)| *count = 1);
        } else {
            let Self { marks, entries, .. } = self;
            marks.resize(marks.len().max(pairings / 64 + 1), 0);
            for edge in edges {
                edge.term(runs).give(Marking(marks));
            }
            marks[pairings / 64] &= !(1 << (pairings % 64));
            entries.clear();
            for (word, first) in marks[..=pairings / 64].iter_mut().zip((0..).step_by(64)) {
                entries.extend(ones(std::mem::take(word)).map(|bit| (first + bit as u32, 1)));
            }
        }
        if self.entries.len() == pairings {
            return Ok(Some(full));
        }
        let head = Head { form: Form::Sparse32, len: self.entries.len() };
        words.write(head, &self.entries, pairings);
        Ok(Some(head).filter(|head| head.len > 0))
    }

    /// Lists the counts of some terms in the order of their pairings.
    #[inline(never)]
    fn list<'t>(&mut self, terms: impl Iterator<Item = Term<'t>>, pairings: usize) {
        self.entries.clear();
        terms.for_each(|term| term.append_to(&mut self.entries));
        self.entries.retain(|&(pairing, count)| (pairing as usize) < pairings && count != 0);
        self.entries.sort_unstable_by_key(|&(pairing, _)| pairing);
    }

    /// Makes room for the sums of so many counts, unless those are too few for an array.
    #[inline(never)]
    fn has_array(&mut self, counts: usize, pairings: usize) -> Result<bool, Error> {
        if is_too_thin(counts, pairings) {
            return self.require_room(counts, 0).map(|()| false);
        }
        let len = pairings + REACH;
        self.require_room(counts.min(pairings) / SCANNED, len)?;
        if self.sums.len() < len {
            (self.sums, self.seen) = (vec![0; len], vec![0; len / SCANNED]);
            self.taken = vec![0; len / SCANNED];
        }
        Ok(true)
    }

    /// Writes the entries as a row, unless it is empty.
    fn write(&mut self, pairings: usize, words: &mut Words) -> Result<Option<Head>, Error> {
        let (len, own) = measure(self.entries.iter().map(|&(_, count)| count));
        let Some(head) = self.peak.head(pairings, len, own) else { return Ok(None) };
        self.require_room(head.words() / 3, 0)?;
        words.write(head, &self.entries, pairings);
        Ok(Some(head))
    }
}

struct Summing<'a> {
    sums: &'a mut [u64],
    weight: u64,
}

impl Sink for Summing<'_> {
    #[inline(always)]
    fn take(self, entries: impl Iterator<Item = Entry>) {
        assert!(self.sums.len() >= REACH);
        for (pairing, count) in entries {
            let sum = &mut self.sums[pairing as usize];
            // Only the sum of the loops can wrap, and that is thrown away.
            *sum = sum.wrapping_add(count * self.weight);
        }
    }
}

/// The same, with a note of each count's pairing.
struct Noting<'a>(Summing<'a>, &'a mut [u32]);

impl Sink for Noting<'_> {
    #[inline(always)]
    fn take(self, entries: impl Iterator<Item = Entry>) {
        self.0.take(entries.zip(self.1).map(|(entry, seen)| {
            *seen = entry.0;
            entry
        }));
    }
}

/// The setting of a bit for each pairing that has a count.
struct Marking<'a>(&'a mut [u64]);

impl Sink for Marking<'_> {
    #[inline(always)]
    fn take(self, entries: impl Iterator<Item = Entry>) {
        for (pairing, count) in entries {
            self.0[pairing as usize / 64] |= u64::from(count != 0) << (pairing % 64);
        }
    }
}

#[inline(always)]
fn drain(
    sums: &mut [u64],
    pairings: usize,
    peak: &mut Peak,
    words: &mut Words,
    sieve: impl Sieve,
) -> Option<Head> {
    let (len, own) = measure(sums.iter().copied());
    let (head, bits) = (peak.head(pairings, len, own)?, index_bits(pairings));
    let all = |group: usize| std::array::from_fn(|lane| (group * GROUP + lane) as u32);
    match head.form {
        Form::Dense16 => narrow(sums, words, |sum| sum as u16),
        Form::Dense32 => narrow(sums, words, |sum| sum as u32),
        Form::Sparse32 => {
            sift(sums, words.room(len + GROUP), sieve, all, |own, sum| (sum as u32) << bits | own)
        }
        Form::Sparse64 => {
            sift(sums, words.room(len + GROUP), sieve, all, |own, sum| sum << bits | u64::from(own))
        }
        Form::Dense64 | Form::Full => narrow(sums, words, |sum| sum),
    }
    Some(head)
}

/// How many counts are not zero, and every bit that they have.
#[inline(always)]
fn measure(counts: impl Iterator<Item = u64>) -> (usize, u64) {
    counts.fold((0, 0), |(len, own), count| (len + usize::from(count != 0), own | count))
}

#[inline(always)]
fn narrow<W: Pod>(sums: &mut [u64], words: &mut Words, word: impl Fn(u64) -> W) {
    let row = words.room(sums.len()).as_chunks_mut::<GROUP>().0;
    for (counts, sums) in row.iter_mut().zip(sums.as_chunks_mut::<GROUP>().0) {
        let own = std::mem::take(sums);
        (0..GROUP).for_each(|lane| counts[lane] = word(own[lane]));
    }
}

#[inline(always)]
fn sift<W: Word>(
    sums: &mut [u64],
    row: &mut [W],
    sieve: impl Sieve,
    pairings: impl Fn(usize) -> [u32; GROUP],
    word: impl Fn(u32, u64) -> W,
) {
    let mut len = 0;
    for (group, sums) in sums.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        let (own, pairings, mut words) = (std::mem::take(sums), pairings(group), [W::ZERO; GROUP]);
        for lane in 0..GROUP {
            words[lane] = word(pairings[lane], own[lane]).only_if(own[lane] != 0);
        }
        len += sieve.sift([&words], [&mut row[len..]]);
    }
}
