//! The counts of one profile's pairings, and the forms in which they are kept.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::numbers::bits;
use super::renumber::{Renumbering, Visitor};

/// A pairing's number, and its count.
pub(super) type Entry = (u32, u64);

/// A row with a count for fewer than one pairing in so many must never have to be dense.
const THIN: usize = 32;

/// A row is kept in whichever of these forms is the smallest. A *bare* row only says which pairings
/// occur: they count 1 each, and are in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A count for every pairing.
    Dense16,
    Dense32,
    Dense64,
    /// A word for each pairing that occurs, in any order: its count, which is never zero, and below
    /// that its number.
    Sparse32,
    Sparse64,
    /// A bare row that has every pairing, and needs no word.
    Full,
}

/// Every bit that is set in some count of some rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Peak {
    pub(super) counts: u64,
    /// The same of those in thin rows, shifted past the number of a pairing with two more ends.
    pub(super) packed: u64,
}

impl Peak {
    /// That of bare rows.
    pub(super) const ONE: Self = Self { counts: 1, packed: 0 };

    /// Notes a row in which `len` pairings occur, whose `counts` have these bits. It gives the row's
    /// head, unless that is empty.
    #[inline(always)]
    pub(super) fn head(&mut self, pairings: usize, len: usize, counts: u64) -> Option<Head> {
        let shift = if THIN * len < pairings { index_bits(pairings) + 5 } else { 0 };
        self.counts |= counts;
        self.packed |= counts.saturating_mul(1 << shift);
        let bits = counts.checked_ilog2()? + 1;
        let (dense, dense_bytes) = match bits {
            ..=16 => (Form::Dense16, 2),
            17..=32 => (Form::Dense32, 4),
            _ => (Form::Dense64, 8),
        };
        let packed = bits + index_bits(pairings);
        let (sparse, bytes) = if packed <= 32 { (Form::Sparse32, 4) } else { (Form::Sparse64, 8) };
        let is_dense = (packed > 64) | (dense_bytes * pairings <= bytes * len);
        Some(if is_dense {
            Head { form: dense, len: pairings }
        } else {
            Head { form: sparse, len }
        })
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self { counts: self.counts | other.counts, packed: self.packed | other.packed }
    }

    /// Whether the counts still fit in their rows once they have gained so many bits.
    pub(super) fn has_room(self, gain: u32) -> bool {
        (self.counts | self.packed).leading_zeros() >= gain
    }
}

/// How to read a row's words.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Head {
    pub(super) form: Form,
    /// Its counts.
    pub(super) len: usize,
}

impl Head {
    /// In one word, with the places of the row's first word and first count in their chunk.
    #[inline(always)]
    pub(super) fn pack(self, word: usize, count: usize) -> u64 {
        (self.len as u64) << 34 | (count as u64) << 18 | (word as u64) << 3 | self.form as u64
    }

    #[inline(always)]
    pub(super) fn unpack(own: u64) -> (Self, usize, u32) {
        use Form::*;
        let form = [Dense16, Dense32, Dense64, Sparse32, Sparse64, Full][(own as usize % 8).min(5)];
        (
            Self { form, len: (own >> 34) as usize },
            own as usize >> 3 & 0x7fff,
            (own >> 18) as u16 as u32,
        )
    }

    #[inline(always)]
    fn bytes(self) -> usize {
        self.len * [2, 4, 8, 4, 8, 0][self.form as usize]
    }

    #[inline(always)]
    pub(super) fn words(self) -> usize {
        self.bytes().div_ceil(8)
    }
}

/// The bits of a pairing's number.
#[inline(always)]
pub(super) fn index_bits(pairings: usize) -> u32 {
    bits(pairings as u64 - 1)
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) head: Head,
    /// The pairings that its profile has.
    pub(super) pairings: usize,
    /// The place of its first count in its chunk.
    pub(super) first: u32,
    /// They begin with its own.
    pub(super) words: &'a [u64],
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub(super) fn items<W: Pod>(self) -> &'a [W] {
        &cast_slice(self.words)[..self.head.len]
    }

    /// Lists the pairings that occur, in place of what `entries` had.
    #[inline(always)]
    pub(super) fn list(self, entries: &mut Vec<Entry>) {
        self.list_all(entries);
        if self.head.len == self.pairings {
            drop_zeros(entries);
        }
    }

    /// The same with an entry for each of its counts, though that be zero.
    pub(super) fn list_all(self, entries: &mut Vec<Entry>) {
        entries.clear();
        self.give(Appending { entries, weight: 1 });
    }

    /// Gives `sink` each count with its pairing.
    #[inline(always)]
    pub(super) fn give(self, sink: impl Sink) {
        Giving { row: self, sink }.visit(|pairing| pairing);
    }

    /// The place in its chunk of a pairing of this bare row, if that occurs.
    #[inline(always)]
    pub(super) fn place(self, pairing: u32) -> Option<usize> {
        let own = match self.head.form {
            _ if pairing as usize == self.pairings => return None,
            Form::Full => pairing as usize,
            _ => self.items().binary_search(&(1 << index_bits(self.pairings) | pairing)).ok()?,
        };
        Some(self.first as usize + own)
    }

    /// The head and the words of a sparse row that has these entries, whose counts must fit.
    pub(super) fn pack(entries: &[Entry], pairings: usize) -> (Head, Vec<u64>) {
        let word = |&(own, count): &Entry| count << index_bits(pairings) | u64::from(own);
        let words = Vec::from_iter(entries.iter().filter(|&&(_, count)| count != 0).map(word));
        (Head { form: Form::Sparse64, len: words.len() }, words)
    }

    /// Whether each pairing's count lies at its number.
    #[inline(always)]
    pub(super) fn is_dense(self) -> bool {
        !matches!(self.head.form, Form::Sparse32 | Form::Sparse64)
    }

    /// Those that it has of its words.
    pub(super) fn bytes(self) -> &'a [u8] {
        &cast_slice(self.words)[..self.head.bytes()]
    }
}

/// Each entry is kept or overwritten, so that no branch can be mispredicted.
#[inline(always)]
fn drop_zeros(entries: &mut Vec<Entry>) {
    let mut kept = 0;
    for index in 0..entries.len() {
        let entry = entries[index];
        entries[kept] = entry;
        kept += usize::from(entry.1 != 0);
    }
    entries.truncate(kept);
}

/// A row as it counts towards a sum.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub(super) row: Row<'a>,
    pub(super) link: &'static Renumbering,
    pub(super) weight: u64,
}

/// A loop over entries, to be compiled once for each form of a row and of a [`Renumbering`].
pub(super) trait Sink {
    fn take(self, entries: impl Iterator<Item = Entry>);
}

impl Term<'_> {
    /// Gives `sink` each count with the pairing that it leads to, but not weighed. Some may be zero.
    #[inline(always)]
    pub(super) fn give(self, sink: impl Sink) {
        #[inline(never)]
        fn give_any(Term { row, link, .. }: Term, sink: impl Sink) {
            link.lend(Giving { row, sink });
        }
        match (self.row.head.form, self.link.table()) {
            // This is most of them.
            (Form::Sparse32, Some(table)) => Giving { row: self.row, sink }.sparse::<u32>(table),
            _ => give_any(self, sink),
        }
    }

    pub(super) fn append_to(self, entries: &mut Vec<Entry>) {
        self.give(Appending { entries, weight: self.weight });
    }
}

struct Giving<'a, S> {
    row: Row<'a>,
    sink: S,
}

impl<S: Sink> Visitor for Giving<'_, S> {
    #[inline(always)]
    fn visit(self, renumber: impl Fn(u32) -> u32 + Copy) {
        match self.row.head.form {
            Form::Dense16 => self.dense::<u16>(renumber),
            Form::Dense32 => self.dense::<u32>(renumber),
            Form::Dense64 => self.dense::<u64>(renumber),
            Form::Sparse32 => self.sparse::<u32>(renumber),
            Form::Sparse64 => self.sparse::<u64>(renumber),
            Form::Full => {
                self.sink.take((0..self.row.pairings as u32).map(|own| (renumber(own), 1)))
            }
        }
    }
}

impl<S: Sink> Giving<'_, S> {
    #[inline(always)]
    fn dense<W: Pod + Into<u64>>(self, renumber: impl Fn(u32) -> u32) {
        let counts = self.row.items::<W>().iter().enumerate();
        self.sink
            .take(counts.map(move |(pairing, &count)| (renumber(pairing as u32), count.into())));
    }

    #[inline(always)]
    fn sparse<W: Pod + Into<u64>>(self, renumber: impl Fn(u32) -> u32) {
        let (words, bits) =
            (self.row.items::<W>().iter().map(|&word| word.into()), index_bits(self.row.pairings));
        self.sink.take(
            words.map(move |word: u64| (renumber(word as u32 & ((1 << bits) - 1)), word >> bits)),
        );
    }
}

struct Appending<'a> {
    entries: &'a mut Vec<Entry>,
    weight: u64,
}

impl Sink for Appending<'_> {
    #[inline(always)]
    fn take(self, entries: impl Iterator<Item = Entry>) {
        let weight = self.weight;
        self.entries.extend(entries.map(move |(pairing, count)| (pairing, count * weight)));
    }
}

/// The words of some rows, and room for the next one to be written in.
#[derive(Clone, Default)]
pub(super) struct Words {
    all: Vec<u64>,
    pub(super) len: usize,
}

impl Words {
    /// So many items after the rows, with anything in them.
    #[inline(always)]
    pub(super) fn room<W: Pod>(&mut self, items: usize) -> &mut [W] {
        let end = self.len + (items * size_of::<W>()).div_ceil(8);
        if self.all.len() < end {
            self.all.reserve_exact(end + end / 8 - self.all.len());
            self.all.resize(end + end / 8, 0);
        }
        &mut cast_slice_mut(&mut self.all[self.len..end])[..items]
    }

    pub(super) fn all(&self) -> &[u64] {
        &self.all
    }

    /// Writes a row there. No pairing has two entries that are not zero.
    pub(super) fn write(&mut self, head: Head, entries: &[Entry], pairings: usize) {
        let bits = index_bits(pairings);
        // There is one item more for a loop or a count of zero to be written to.
        macro_rules! each {
            (dense $word:ty) => {{
                let row: &mut [$word] = self.room(pairings + 1);
                row.fill(0);
                entries
                    .iter()
                    .for_each(|&(pairing, count)| row[pairing as usize] |= count as $word);
            }};
            (sparse $word:ty) => {{
                let (row, mut len): (&mut [$word], _) = (self.room(head.len + 1), 0);
                for &(pairing, count) in entries {
                    row[len] = (count << bits | u64::from(pairing)) as $word;
                    len += usize::from(count != 0);
                }
            }};
        }
        match head.form {
            Form::Dense16 => each!(dense u16),
            Form::Dense32 => each!(dense u32),
            Form::Dense64 => each!(dense u64),
            Form::Sparse32 => each!(sparse u32),
            Form::Sparse64 => each!(sparse u64),
            Form::Full => {}
        }
    }
}
