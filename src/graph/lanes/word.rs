//! What one lane holds.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use num_traits::{ConstZero, WrappingSub};

/// A set of bits that fills one lane: `u32` or `u64`. Nothing here branches.
pub(crate) trait Word:
    bytemuck::Pod
    + ConstZero
    + WrappingSub
    + Eq
    + Send
    + Sync
    + From<u32>
    + Into<u64>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// All but the lowest bit.
    #[inline(always)]
    fn rest(self) -> Self {
        self & self.wrapping_sub(&Self::from(1))
    }

    /// How many bits are set.
    #[inline(always)]
    fn len(self) -> u32 {
        Into::<u64>::into(self).count_ones()
    }

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::from(1) << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
    }

    #[inline(always)]
    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::ZERO }
    }

    /// These bits, or if there are none, `other`.
    #[inline(always)]
    fn or_else(self, other: Self) -> Self {
        self | other.only_if(!self.any())
    }
}

impl Word for u32 {}
impl Word for u64 {}
