//! The counts of one profile's pairings, and how such rows are added up.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::Halt;
use super::renumber::{Renumbering, Visitor};
use crate::engine::sweep::pager::Pager;

/// Sums of at most this many pairings always have an array.
const MOST_ARRAYED: usize = 135_135;

/// So many entries stay in the cache until they are added up.
const MOST_LISTED: usize = 1024;

/// Where the terms have a count for at least one pairing in so many, it pays to look at every sum.
const SCANNED: usize = 3;

/// A pairing's number, and its count.
pub(super) type Entry = (u32, u64);

/// A row is kept in whichever of these forms is the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A count for every pairing.
    Dense16,
    Dense32,
    Dense64,
    /// A word for each pairing that occurs, in any order: its count, and below that its number.
    Sparse32,
    Sparse64,
}

/// How to read a row's words.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub(super) form: Form,
    /// Its counts.
    pub(super) len: usize,
}

impl Head {
    /// For a row in which `len` pairings occur, if any do. `peak` has the bits of all their counts.
    #[inline(always)]
    fn smallest(pairings: usize, len: usize, peak: u64) -> Option<Self> {
        let bits = peak.checked_ilog2()? + 1;
        let form = match bits {
            ..=16 => Form::Dense16,
            17..=32 => Form::Dense32,
            _ => Form::Dense64,
        };
        let dense = Self { form, len: pairings };
        let sparse = match bits + index_bits(pairings) {
            ..=32 => Self { form: Form::Sparse32, len },
            33..=64 => Self { form: Form::Sparse64, len },
            _ => dense,
        };
        Some(if sparse.words() <= dense.words() { sparse } else { dense })
    }

    /// In one word, with the place of the row's first word.
    #[inline(always)]
    pub(super) fn pack(self, start: usize) -> u64 {
        (self.len as u64) << 32 | (start as u64) << 3 | self.form as u64
    }

    #[inline(always)]
    pub(super) fn unpack(word: u64) -> (Self, usize) {
        use Form::*;
        let form = [Dense16, Dense32, Dense64, Sparse32, Sparse64][(word as usize % 8).min(4)];
        (Self { form, len: (word >> 32) as usize }, word as u32 as usize >> 3)
    }

    #[inline(always)]
    pub(super) fn words(self) -> usize {
        (self.len * [2, 4, 8, 4, 8][self.form as usize]).div_ceil(8)
    }
}

/// The bits of a pairing's number.
#[inline(always)]
fn index_bits(pairings: usize) -> u32 {
    usize::BITS - (pairings - 1).leading_zeros()
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) head: Head,
    /// The pairings that its profile has.
    pub(super) pairings: usize,
    /// They begin with its own.
    pub(super) words: &'a [u64],
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn items<W: Pod>(self) -> &'a [W] {
        &cast_slice(self.words)[..self.head.len]
    }

    /// Lists the pairings that occur, in place of what `entries` had.
    #[inline(always)]
    pub(super) fn list(self, weight: u64, entries: &mut Vec<Entry>) {
        entries.clear();
        Term { row: self, link: None, weight }.append_to(entries);
        if self.head.len == self.pairings {
            drop_zeros(entries);
        }
    }

    /// The same with an entry for each of its counts, though that be zero.
    #[inline(always)]
    pub(super) fn list_all(self, entries: &mut Vec<Entry>) {
        entries.clear();
        Term { row: self, link: None, weight: 1 }.append_to(entries);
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
    /// None if no link is made.
    pub(super) link: Option<&'static Renumbering>,
    pub(super) weight: u64,
}

impl Term<'_> {
    /// Some counts may be zero.
    fn append_to(&self, entries: &mut Vec<Entry>) {
        let appending = Appending { row: self.row, weight: self.weight, entries };
        match self.link {
            Some(link) => link.lend(appending),
            None => appending.visit(|pairing| pairing),
        }
    }

    #[inline(always)]
    fn add_dense<W: Pod + Into<u64>>(self, sums: &mut [u64]) {
        let counts: &[W] = self.row.items();
        match self.link {
            Some(link) => link.add_all(counts, self.weight, sums),
            None => sums
                .iter_mut()
                .zip(counts)
                .for_each(|(sum, &count)| *sum += count.into() * self.weight),
        }
    }
}

struct Appending<'a> {
    row: Row<'a>,
    weight: u64,
    entries: &'a mut Vec<Entry>,
}

impl Visitor for Appending<'_> {
    #[inline(always)]
    fn visit(self, renumber: impl Fn(u32) -> u32 + Copy) {
        match self.row.head.form {
            Form::Dense16 => self.dense::<u16>(renumber),
            Form::Dense32 => self.dense::<u32>(renumber),
            Form::Dense64 => self.dense::<u64>(renumber),
            Form::Sparse32 => self.sparse::<u32>(renumber),
            Form::Sparse64 => self.sparse::<u64>(renumber),
        }
    }
}

impl Appending<'_> {
    #[inline(always)]
    fn dense<W: Pod + Into<u64>>(self, renumber: impl Fn(u32) -> u32) {
        let Self { row, weight, entries } = self;
        let counts = row.items::<W>().iter().enumerate();
        entries.extend(
            counts.map(move |(pairing, &count)| (renumber(pairing as u32), count.into() * weight)),
        );
    }

    #[inline(always)]
    fn sparse<W: Pod + Into<u64>>(self, renumber: impl Fn(u32) -> u32) {
        let Self { row, weight, entries } = self;
        let (words, bits) =
            (row.items::<W>().iter().map(|&word| word.into()), index_bits(row.pairings));
        entries.extend(words.map(move |word: u64| {
            (renumber(word as u32 & ((1 << bits) - 1)), (word >> bits) * weight)
        }));
    }
}

/// Room in which rows are added up.
pub(super) struct Adder<'a> {
    pager: &'a Pager<'a>,
    /// The bytes that the pager has set aside for it.
    room: usize,
    /// A sum for each pairing, and one for the loops. Between rows they are all zero.
    sums: Vec<u64>,
    entries: Vec<Entry>,
    /// The completions of one row: by pairing, or if those are too many, as a sorted list.
    spread: Vec<u64>,
    sorted: Vec<Entry>,
    /// Every bit that is set in some count that it made.
    pub(super) peak: u64,
}

impl<'a> Adder<'a> {
    pub(super) fn new(pager: &'a Pager<'a>) -> Self {
        let (room, sums, entries, spread, sorted, peak) = Default::default();
        Self { pager, room, sums, entries, spread, sorted, peak }
    }

    /// Answers for the memory of lists of so many entries, and of so many sums.
    #[inline(always)]
    pub(super) fn require_room(&mut self, entries: usize, sums: usize) -> Result<(), Halt> {
        // The entries are then written as a row.
        let bytes = 24 * entries + 8 * (sums.max(self.sums.len()) + self.spread.len());
        if bytes > self.room {
            self.pager.set_aside(bytes + bytes / 4 - self.room)?;
            self.room = bytes + bytes / 4;
        }
        Ok(())
    }

    /// Appends the sum of some terms to `words`, as a row of so many pairings, unless it is empty.
    /// No sum may pass 64 bits.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        terms: &[Term],
        pairings: usize,
        words: &mut Vec<u64>,
    ) -> Result<Option<Head>, Halt> {
        let counts: usize = terms.iter().map(|term| term.row.head.len).sum();
        let is_sorted = is_too_thin(counts, pairings);
        self.require_room(
            counts.min(pairings) + MOST_LISTED,
            if is_sorted { 0 } else { pairings },
        )?;
        if !is_sorted && self.sums.len() <= pairings {
            self.sums = vec![0; pairings + 1];
        }
        let Self { sums, entries, peak, .. } = self;
        entries.clear();
        if SCANNED * counts >= pairings {
            let sums = &mut sums[..=pairings];
            for term in terms {
                match term.row.head.form {
                    Form::Dense16 => term.add_dense::<u16>(sums),
                    Form::Dense32 => term.add_dense::<u32>(sums),
                    _ => term.append_to(entries),
                }
                if entries.len() > MOST_LISTED {
                    scatter(entries, sums);
                    entries.clear();
                }
            }
            scatter(entries, sums);
            let sums = &mut sums[..pairings];
            let Some(head) = measure(sums.iter().copied(), pairings, peak)? else {
                return Ok(None);
            };
            match head.form {
                Form::Dense16 => drain(sums, grow(words, head), |sum| sum as u16),
                Form::Dense32 => drain(sums, grow(words, head), |sum| sum as u32),
                _ => {
                    write(
                        head,
                        sums.iter().enumerate().map(|(pairing, &sum)| (pairing as u32, sum)),
                        pairings,
                        words,
                    );
                    sums.fill(0);
                }
            }
            words.pop();
            return Ok(Some(head));
        }
        terms.iter().for_each(|term| term.append_to(entries));
        if is_sorted {
            entries.retain(|&(pairing, _)| (pairing as usize) < pairings);
            entries.sort_unstable_by_key(|&(pairing, _)| pairing);
            entries.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
        } else {
            // The first entry of a pairing takes its whole sum, which leaves the others with none.
            let sums = &mut sums[..=pairings];
            scatter(entries, sums);
            // Most rows like this are narrow and sparse, so it is written as that on the way.
            let (start, bits, mut len, mut own) = (words.len(), index_bits(pairings), 0, 0);
            let row = grow::<u32>(words, Head { form: Form::Sparse32, len: entries.len() });
            for (pairing, count) in entries.iter_mut() {
                *count = std::mem::take(&mut sums[*pairing as usize]);
                row[len] = (*count << bits) as u32 | *pairing;
                (len, own) = (len + usize::from(*count != 0), own | *count);
            }
            if let head @ Some(Head { form: Form::Sparse32, .. }) =
                Head::smallest(pairings, len, own)
            {
                *peak |= own;
                words.truncate(start + len.div_ceil(2));
                return Ok(head);
            }
            words.truncate(start);
        }
        let Some(head) = measure(entries.iter().map(|&(_, count)| count), pairings, peak)? else {
            return Ok(None);
        };
        write(head, entries.iter().copied(), pairings, words);
        words.pop();
        Ok(Some(head))
    }

    /// Makes ready to [carry back](Self::carry_back) the `completions` of a row's counts.
    #[inline(always)]
    pub(super) fn spread(&mut self, row: Row, completions: &[u64]) -> Result<(), Halt> {
        let is_sorted = is_too_thin(row.head.len, row.pairings);
        let more = if is_sorted { 0 } else { (row.pairings + 1).saturating_sub(self.spread.len()) };
        self.require_room(2 * row.head.len, self.sums.len() + more)?;
        if more > 0 {
            self.spread = vec![0; row.pairings + 1];
        }
        let Self { entries, spread, sorted, .. } = self;
        sorted.clear();
        row.list_all(entries);
        let each = entries.iter().zip(completions).map(|(&(pairing, _), &own)| (pairing, own));
        if is_sorted {
            sorted.extend(each);
            sorted.sort_unstable_by_key(|&(pairing, _)| pairing);
        } else {
            // What other rows left here is read only for counts of zero, where it does no harm.
            each.for_each(|(pairing, own)| spread[pairing as usize] = own);
            spread[row.pairings] = 0;
        }
        Ok(())
    }

    /// Adds those to the `completions` of one of its terms, and gives the tours through that term.
    #[inline(always)]
    pub(super) fn carry_back(&mut self, term: Term, completions: &mut [u64]) -> u64 {
        #[inline(always)]
        fn carry(from: &[Entry], weight: u64, sums: &mut [u64], of: impl Fn(u32) -> u64) -> u64 {
            from.iter().zip(sums).fold(0, |tours, (&(pairing, count), sum)| {
                let own = of(pairing);
                *sum = sum.wrapping_add(own.wrapping_mul(weight));
                tours.wrapping_add(own.wrapping_mul(count))
            })
        }
        let Self { entries, spread, sorted, .. } = self;
        entries.clear();
        term.append_to(entries);
        if sorted.is_empty() {
            return carry(entries, term.weight, completions, |pairing| spread[pairing as usize]);
        }
        carry(entries, term.weight, completions, |pairing| {
            let place = sorted.binary_search_by_key(&pairing, |&(own, _)| own);
            place.map_or(0, |place| sorted[place].1)
        })
    }
}

/// Whether so many counts are better sorted than spread over an array of all the pairings.
#[inline(always)]
fn is_too_thin(counts: usize, pairings: usize) -> bool {
    pairings > MOST_ARRAYED && counts < pairings / 256
}

/// Adds entries to their sums, and clears the last sum, which is that of the loops.
#[inline(always)]
fn scatter(entries: &[Entry], sums: &mut [u64]) {
    for &(pairing, count) in entries {
        sums[pairing as usize] = sums[pairing as usize].wrapping_add(count);
    }
    sums[sums.len() - 1] = 0;
}

/// The head of a row with these counts, unless all are zero. Their bits are set in `all`.
#[inline(always)]
fn measure(
    counts: impl Iterator<Item = u64>,
    pairings: usize,
    all: &mut u64,
) -> Result<Option<Head>, Halt> {
    let (len, peak) =
        counts.fold((0, 0), |(len, peak), count| (len + usize::from(count != 0), peak | count));
    *all |= peak;
    match Head::smallest(pairings, len, peak) {
        Some(Head { form: Form::Dense64, .. }) if pairings > MOST_ARRAYED => Err(Halt::Overflow),
        head => Ok(head),
    }
}

/// Appends zeros for a row, and one word more for a loop or a count of zero to be written to.
#[inline(always)]
fn grow<W: Pod>(words: &mut Vec<u64>, head: Head) -> &mut [W] {
    let start = words.len();
    words.resize(start + head.words() + 1, 0);
    cast_slice_mut(&mut words[start..])
}

#[inline(always)]
fn drain<W>(sums: &mut [u64], row: &mut [W], narrow: impl Fn(u64) -> W) {
    row.iter_mut().zip(sums).for_each(|(count, sum)| *count = narrow(std::mem::take(sum)));
}

/// No pairing has two counts that are not zero.
#[inline(always)]
fn write(head: Head, entries: impl Iterator<Item = Entry>, pairings: usize, words: &mut Vec<u64>) {
    let bits = index_bits(pairings);
    macro_rules! each {
        (dense $word:ty) => {{
            let row: &mut [$word] = &mut grow(words, head)[..=pairings];
            entries.for_each(|(pairing, count)| row[pairing as usize] |= count as $word);
        }};
        (sparse $word:ty) => {{
            let (row, mut len): (&mut [$word], _) = (grow(words, head), 0);
            for (pairing, count) in entries {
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
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::sweep::fold::renumber::pairings;
    use crate::engine::sweep::pairings::Link;
    use crate::run::watch::Unwatched;

    #[test]
    fn each_count_takes_back_the_completions_of_the_pairing_that_it_led_to() {
        let pager = Pager::new(1 << 30, 1 << 20, None, &Unwatched);
        let (mut adder, mut made) = (Adder::new(&pager), Vec::new());
        // The last sum is too large for an array.
        for ends in [6, 12, 18] {
            let (all, after) = (pairings(ends), pairings(ends - 2));
            let link = Renumbering::of(Link { ends: (1 << ends) - 1, sides: 0b11 });
            let own = Vec::from_iter((0..all as u32).step_by(1 + all / 500));
            let words =
                Vec::from_iter(own.iter().map(|&own| 7 << index_bits(all) | u64::from(own)));
            let head = Head { form: Form::Sparse64, len: words.len() };
            let row = Row { head, pairings: all, words: &words };
            let (term, mut sum) = (Term { row, link: Some(link), weight: 2 }, Vec::new());
            let head = adder.add(&[term], after, &mut sum).unwrap().unwrap();
            let sum = Row { head, pairings: after, words: &sum };
            sum.list_all(&mut made);
            let of =
                |pairing: u32| if (pairing as usize) < after { 1 + u64::from(pairing) } else { 0 };
            adder.spread(sum, &Vec::from_iter(made.iter().map(|&(own, _)| of(own)))).unwrap();
            let mut found = vec![0; own.len()];
            let tours = adder.carry_back(term, &mut found);
            let wanted = Vec::from_iter(own.iter().map(|&own| 2 * of(link.apply(own))));
            assert!(wanted.contains(&0), "some close a loop");
            assert_eq!((tours, found), (7 * wanted.iter().sum::<u64>(), wanted));
        }
    }
}
