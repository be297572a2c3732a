//! The innermost loops: adding one array of counts to another, through a table.

use super::ring::Ring;
use crate::graph::lanes::Picks;

/// The counts of a source and of a target, each of which is `vectors` arrays of `L` words.
pub(super) struct Slices<'a, R: Ring, const L: usize> {
    pub(super) source: &'a [[R::Word; L]],
    pub(super) target: &'a mut [[R::Word; L]],
    pub(super) vectors: usize,
    pub(super) ring: R,
}

impl<R: Ring, const L: usize> Slices<'_, R, L> {
    /// The same from these counts on.
    #[inline(always)]
    pub(super) fn from(&mut self, source: usize, target: usize) -> Slices<'_, R, L> {
        let vectors = self.vectors;
        Slices {
            source: &self.source[source * vectors..],
            target: &mut self.target[target * vectors..],
            vectors,
            ring: self.ring,
        }
    }

    /// Adds so many counts, each to the one in the same place.
    #[inline(always)]
    pub(super) fn add_all(self, len: usize) {
        for (sum, &term) in self.target.iter_mut().zip(&self.source[..len * self.vectors]) {
            *sum = each(*sum, term, |sum, term| self.ring.plus(sum, term));
        }
    }

    /// Adds the counts that `picks` names to those of the target in turn, but for its `skipped`.
    /// It is quicker to add the first count to those, as `picks` says to, and take it off again.
    #[inline(always)]
    pub(super) fn gather(mut self, picks: &Picks, skipped: &Picks) {
        if self.vectors == 1 {
            let ring = self.ring;
            picks.gather(self.source, self.target, |sum, term| {
                each(sum, term, |a, b| ring.plus(a, b))
            });
        } else {
            for (to, from) in picks.places().enumerate() {
                self.combine(from, to, R::plus);
            }
        }
        for to in skipped.places() {
            self.combine(0, to, R::minus);
        }
    }

    /// The reverse of [`Self::gather`]: the places are those of the target.
    #[inline(always)]
    pub(super) fn scatter(mut self, picks: &Picks, skipped: &Picks) {
        for (from, to) in picks.places().enumerate() {
            self.combine(from, to, R::plus);
        }
        for from in skipped.places() {
            self.combine(from, 0, R::minus);
        }
    }

    #[inline(always)]
    fn combine(&mut self, from: usize, to: usize, how: impl Fn(R, R::Word, R::Word) -> R::Word) {
        let terms = &self.source[from * self.vectors..][..self.vectors];
        for (sum, &term) in self.target[to * self.vectors..][..self.vectors].iter_mut().zip(terms) {
            *sum = each(*sum, term, |sum, term| how(self.ring, sum, term));
        }
    }
}

#[inline(always)]
fn each<W: Copy, const L: usize>(sum: [W; L], term: [W; L], how: impl Fn(W, W) -> W) -> [W; L] {
    std::array::from_fn(|word| how(sum[word], term[word]))
}
