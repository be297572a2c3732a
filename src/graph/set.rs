//! Sets as the bits of a few machine words.

use std::array;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub};

use super::vertex::Vertex;

/// Something that is numbered from 0.
pub(crate) trait Numbered: Copy + Eq {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Numbered for Vertex {
    #[inline]
    fn at(index: usize) -> Self {
        Self::new(index)
    }

    #[inline]
    fn index(self) -> usize {
        Self::index(self)
    }
}

/// A set of `T`s that are numbered below `64 * W`. It iterates in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Set<T, const W: usize>([u64; W], PhantomData<T>);

/// Some vertices of a [`Layout`](super::Layout).
pub(crate) type Bitboard = Set<Vertex, 1>;

impl Vertex {
    /// The set of this vertex alone.
    #[inline]
    pub(crate) fn bit(self) -> Bitboard {
        Set::of(self)
    }

    /// The vertices with lower numbers.
    #[inline]
    pub(crate) fn before(self) -> Bitboard {
        Bitboard::from_word(self.bit().word() - 1)
    }
}

impl Bitboard {
    #[inline]
    pub(crate) const fn from_word(word: u64) -> Self {
        Self([word], PhantomData)
    }

    #[inline]
    pub(crate) const fn word(self) -> u64 {
        self.0[0]
    }
}

impl<T: Numbered, const W: usize> Set<T, W> {
    pub(crate) const CAPACITY: usize = 64 * W;
    pub(crate) const EMPTY: Self = Self([0; W], PhantomData);

    #[inline]
    fn from_words(word: impl FnMut(usize) -> u64) -> Self {
        Self(array::from_fn(word), PhantomData)
    }

    #[inline]
    pub(crate) fn of(member: T) -> Self {
        let index = member.index();
        debug_assert!(index < Self::CAPACITY);
        Self::from_words(|word| u64::from(W == 1 || index / 64 == word) << (index % 64))
    }

    /// The first `count` that there can be.
    pub(crate) fn first_few(count: usize) -> Self {
        (0..count).map(T::at).collect()
    }

    /// The same set in more words, or in fewer if they hold it.
    pub(crate) fn resized<const V: usize>(self) -> Set<T, V> {
        Set::from_words(|word| self.0.get(word).copied().unwrap_or(0))
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub(crate) fn contains(self, member: T) -> bool {
        self.meets(Self::of(member))
    }

    #[inline]
    pub(crate) fn insert(&mut self, member: T) {
        self.0[member.index() / 64 % W] |= 1 << (member.index() % 64);
    }

    #[inline]
    pub(crate) fn remove(&mut self, member: T) {
        self.0[member.index() / 64 % W] &= !(1 << (member.index() % 64));
    }

    #[inline]
    pub(crate) fn without(self, member: T) -> Self {
        self - Self::of(member)
    }

    #[inline]
    pub(crate) fn first(self) -> Option<T> {
        self.into_iter().next()
    }

    /// All but the first member. Taking one away borrows from the lowest bit, and so clears it.
    #[inline]
    pub(crate) fn rest(self) -> Self {
        let mut borrows = true;
        Self::from_words(|word| {
            let less;
            (less, borrows) = self.0[word].overflowing_sub(borrows.into());
            self.0[word] & less
        })
    }

    #[inline]
    pub(crate) fn has_several(self) -> bool {
        !self.rest().is_empty()
    }

    /// Each member's successor. That of the last that the words can hold is lost.
    #[inline]
    pub(crate) fn later(self) -> Self {
        let carry = |word: usize| word.checked_sub(1).map_or(0, |below| self.0[below] >> 63);
        Self::from_words(|word| self.0[word] << 1 | carry(word))
    }

    /// Each member's predecessor, where it has one.
    #[inline]
    pub(crate) fn earlier(self) -> Self {
        let carry = |word: usize| self.0.get(word + 1).map_or(0, |above| above << 63);
        Self::from_words(|word| self.0[word] >> 1 | carry(word))
    }
}

/// The members of a [`Set`] that are still to come.
#[derive(Clone)]
pub(crate) struct Members<T, const W: usize>(Set<T, W>);

impl<T: Numbered, const W: usize> Iterator for Members<T, W> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let (place, word) = self.0.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let lowest = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(T::at(64 * place + lowest))
    }
}

impl<T: Numbered, const W: usize> IntoIterator for Set<T, W> {
    type Item = T;
    type IntoIter = Members<T, W>;

    #[inline]
    fn into_iter(self) -> Members<T, W> {
        Members(self)
    }
}

impl<T: Numbered, const W: usize> FromIterator<T> for Set<T, W> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().map(Self::of).fold(Self::EMPTY, Self::bitor)
    }
}

impl<T: Numbered, const W: usize> Default for Set<T, W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// An array would hash its length too.
impl Hash for Bitboard {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.word());
    }
}

impl<T: Numbered, const W: usize> Debug for Set<T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.into_iter().map(T::index)).finish()
    }
}

impl<T: Numbered, const W: usize> Not for Set<T, W> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from_words(|word| !self.0[word])
    }
}

impl<T: Numbered, const W: usize> Sub for Set<T, W> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_words(|word| self.0[word] & !other.0[word])
    }
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assign:ident $assign_method:ident) => {
        impl<T: Numbered, const W: usize> $operator for Set<T, W> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_words(|word| self.0[word].$method(other.0[word]))
            }
        }

        impl<T: Numbered, const W: usize> $assign for Set<T, W> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_taken_off_and_moved_across_words() {
        let set =
            |members: &[usize]| Set::<_, 4>::from_iter(members.iter().map(|&m| Vertex::new(m)));
        assert_eq!(set(&[130, 131, 200]).rest(), set(&[131, 200]));
        assert!(set(&[63, 192]).has_several() && !set(&[192]).has_several());
        assert_eq!(set(&[63, 255]).later(), set(&[64]));
        assert_eq!(set(&[0, 128]).earlier(), set(&[127]));
    }
}
