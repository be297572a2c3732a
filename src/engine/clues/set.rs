//! Sets of steps, and of squares, in as few words as a board needs.

use std::array;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The words that hold a set on any board with clues.
pub(super) const WIDEST: usize = 4;

/// A square, by its place in reading order among the board's squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot(u8);

/// A place in a tour, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step(u8);

/// Something that is numbered from 0 to 255.
pub(super) trait Numbered: Copy + Eq {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Numbered for Spot {
    fn at(index: usize) -> Self {
        Self(index as u8)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

impl Numbered for Step {
    fn at(index: usize) -> Self {
        Self(index as u8)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

/// A set of `T`s that are numbered below `64 * W`. It iterates in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Set<T, const W: usize>([u64; W], PhantomData<T>);

impl<T: Numbered, const W: usize> Set<T, W> {
    pub(super) const EMPTY: Self = Self([0; W], PhantomData);

    #[inline]
    fn from_words(word: impl FnMut(usize) -> u64) -> Self {
        Self(array::from_fn(word), PhantomData)
    }

    #[inline]
    pub(super) fn of(member: T) -> Self {
        let index = member.index();
        Self::from_words(|word| u64::from(index / 64 == word) << (index % 64))
    }

    /// The first `count` that there can be.
    pub(super) fn first_few(count: usize) -> Self {
        (0..count).map(T::at).collect()
    }

    /// The same set in more words, or in fewer if they hold it.
    pub(super) fn resized<const V: usize>(self) -> Set<T, V> {
        Set::from_words(|word| self.0.get(word).copied().unwrap_or(0))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(super) fn contains(self, member: T) -> bool {
        self.meets(Self::of(member))
    }

    #[inline]
    pub(super) fn first(mut self) -> Option<T> {
        self.next()
    }

    #[inline]
    pub(super) fn has_several(mut self) -> bool {
        self.next();
        !self.is_empty()
    }

    /// Each member's successor. That of the last that the words can hold is lost.
    #[inline]
    pub(super) fn later(self) -> Self {
        let carry = |word: usize| word.checked_sub(1).map_or(0, |below| self.0[below] >> 63);
        Self::from_words(|word| self.0[word] << 1 | carry(word))
    }

    /// Each member's predecessor, where it has one.
    #[inline]
    pub(super) fn earlier(self) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |above| above << 63);
        Self::from_words(|word| self.0[word] >> 1 | carry(word))
    }
}

impl<T: Numbered, const W: usize> Iterator for Set<T, W> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let (place, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let lowest = word.trailing_zeros() as usize;
        // Taking one away borrows from the lowest bit, and so clears it.
        *word &= *word - 1;
        Some(T::at(64 * place + lowest))
    }
}

impl<T: Numbered, const W: usize> FromIterator<T> for Set<T, W> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().map(Self::of).fold(Self::EMPTY, Self::bitor)
    }
}

impl<T: Numbered, const W: usize> BitAnd for Set<T, W> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & other.0[word])
    }
}

impl<T: Numbered, const W: usize> BitOr for Set<T, W> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] | other.0[word])
    }
}

impl<T: Numbered, const W: usize> BitOrAssign for Set<T, W> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<T: Numbered, const W: usize> Sub for Set<T, W> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & !other.0[word])
    }
}
