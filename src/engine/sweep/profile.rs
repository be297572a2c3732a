//! How many links each square of the frontier has.

use crate::graph::order::sweep::WIDEST;

/// The links that each square of the frontier has so far: a digit of two bits for each, which is
/// 0, 1 or 2. The square to be finished next has the top digit, and the hub, if any, the lowest.
/// So a sorted list stays sorted when the same links are added to each of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Profile(pub(super) u64);

/// The low bit of every digit.
pub(super) const ONES: u64 = u64::MAX / 3;

/// One link of the hub.
pub(super) const HUB: u64 = 1;

impl Profile {
    pub(super) const MOST_DIGITS: usize = WIDEST;

    /// No square has a link.
    pub(super) const UNTOUCHED: Self = Self(0);

    /// Sorts after every profile.
    pub(super) const PAST_ALL: Self = Self(u64::MAX);

    /// A bit for each square with one link: each loose end.
    #[inline(always)]
    pub(super) fn ends(self) -> u64 {
        self.0 & ONES
    }

    /// The ways to pair up its ends.
    #[inline(always)]
    pub(super) fn states(self) -> usize {
        super::pairings::count(self.ends())
    }

    /// The profile with one more link at each digit of `links`. No digit can carry.
    #[inline(always)]
    pub(super) fn with(self, links: u64) -> Self {
        Self(self.0 + links)
    }

    /// The profile with a new digit of 0 above the bits `below`.
    #[inline(always)]
    pub(super) fn with_gap(self, below: u64) -> Self {
        Self(self.0 & below | (self.0 & !below) << 2)
    }

    /// The least profile that such a gap makes into this one, or a later one.
    pub(super) fn without_gap(self, below: u64) -> Self {
        let (above, is_gap) = (self.0 >> 2 & !below, self.0 & (3 * (below + 1)) == 0);
        Self(if is_gap { above | self.0 & below } else { above + below + 1 })
    }
}
