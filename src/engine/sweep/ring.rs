//! How words are added: as they are, or modulo a number.

use std::marker::PhantomData;
use std::ops::BitOr;

use bytemuck::Pod;
use num_traits::{WrappingAdd, WrappingSub};

pub(super) trait Word:
    Pod + Ord + WrappingAdd + WrappingSub + BitOr<Output = Self> + Into<u64>
{
}

impl<W: Pod + Ord + WrappingAdd + WrappingSub + BitOr<Output = W> + Into<u64>> Word for W {}

/// Words with a sum and a difference.
pub(super) trait Ring: Copy {
    type Word: Word;

    fn plus(self, sum: Self::Word, term: Self::Word) -> Self::Word;
    fn minus(self, sum: Self::Word, term: Self::Word) -> Self::Word;
}

/// Exact counts. They wrap only while a term that will be taken off again is in them.
#[derive(Clone, Copy, Default)]
pub(super) struct Plain<W>(PhantomData<W>);

impl<W: Word> Ring for Plain<W> {
    type Word = W;

    #[inline(always)]
    fn plus(self, sum: W, term: W) -> W {
        sum.wrapping_add(&term)
    }

    #[inline(always)]
    fn minus(self, sum: W, term: W) -> W {
        sum.wrapping_sub(&term)
    }
}

/// Residues modulo this number, which may fill its word.
#[derive(Clone, Copy)]
pub(super) struct Modulo<W>(pub(super) W);

impl<W: Word> Ring for Modulo<W> {
    type Word = W;

    /// Taking off what the term lacks of the modulus cannot overflow, as adding it could.
    #[inline(always)]
    fn plus(self, sum: W, term: W) -> W {
        self.minus(sum, self.0.wrapping_sub(&term))
    }

    #[inline(always)]
    fn minus(self, sum: W, term: W) -> W {
        let borrowed = std::hint::select_unpredictable(sum < term, self.0, W::zeroed());
        sum.wrapping_sub(&term).wrapping_add(&borrowed)
    }
}
