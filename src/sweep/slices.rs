//! The innermost loops: adding one array of counts to another, through a table.

use super::number::Word;
use crate::lanes::Picks;

/// The counts of a source and of a target, each of which is `vectors` arrays of `L` words.
pub(super) struct Slices<'a, W, const L: usize> {
    pub(super) source: &'a [[W; L]],
    pub(super) target: &'a mut [[W; L]],
    pub(super) vectors: usize,
}

impl<W: Word, const L: usize> Slices<'_, W, L> {
    /// The same from these counts on.
    #[inline(always)]
    pub(super) fn from(&mut self, source: usize, target: usize) -> Slices<'_, W, L> {
        let vectors = self.vectors;
        Slices {
            source: &self.source[source * vectors..],
            target: &mut self.target[target * vectors..],
            vectors,
        }
    }

    /// Adds so many counts, each to the one in the same place.
    #[inline(always)]
    pub(super) fn add_all(self, len: usize) {
        for (sum, &term) in self.target.iter_mut().zip(&self.source[..len * self.vectors]) {
            *sum = plus(*sum, term);
        }
    }

    /// Adds the counts that `picks` names to those of the target in turn, but for its `skipped`.
    /// It is quicker to add the first count to those, as `picks` says to, and take it off again.
    #[inline(always)]
    pub(super) fn gather(mut self, picks: &Picks, skipped: &Picks) {
        if self.vectors == 1 {
            picks.gather(self.source, self.target, plus);
        } else {
            for (to, from) in picks.places().enumerate() {
                self.combine(from, to, plus);
            }
        }
        for to in skipped.places() {
            self.combine(0, to, minus);
        }
    }

    /// The reverse of [`Self::gather`]: the places are those of the target.
    #[inline(always)]
    pub(super) fn scatter(mut self, picks: &Picks, skipped: &Picks) {
        for (from, to) in picks.places().enumerate() {
            self.combine(from, to, plus);
        }
        for from in skipped.places() {
            self.combine(from, 0, minus);
        }
    }

    #[inline(always)]
    fn combine(&mut self, from: usize, to: usize, how: impl Fn([W; L], [W; L]) -> [W; L]) {
        let terms = &self.source[from * self.vectors..][..self.vectors];
        for (sum, &term) in self.target[to * self.vectors..][..self.vectors].iter_mut().zip(terms) {
            *sum = how(*sum, term);
        }
    }
}

#[inline(always)]
fn plus<W: Word, const L: usize>(sum: [W; L], term: [W; L]) -> [W; L] {
    std::array::from_fn(|word| sum[word].wrapping_add(&term[word]))
}

#[inline(always)]
fn minus<W: Word, const L: usize>(sum: [W; L], term: [W; L]) -> [W; L] {
    std::array::from_fn(|word| sum[word].wrapping_sub(&term[word]))
}
