//! The one name for a vertex.

use std::ops::{Index, IndexMut};

/// A vertex of a [`Graph`](super::Graph). They are numbered from 0, and index a `Vec`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Vertex(pub(super) u32);

/// How far the number of one vertex is from that of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offset(u32);

impl Vertex {
    #[inline]
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The first `count` vertices.
    pub(crate) fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..count as u32).map(Self)
    }

    #[inline]
    pub(crate) fn offset_to(self, other: Self) -> Offset {
        Offset(other.0.wrapping_sub(self.0))
    }

    /// The vertices at these offsets from it.
    #[inline]
    pub(crate) fn plus(self, offsets: &[Offset]) -> impl ExactSizeIterator<Item = Self> + Clone {
        offsets.iter().map(move |offset| Self(self.0.wrapping_add(offset.0)))
    }
}

impl<T> Index<Vertex> for Vec<T> {
    type Output = T;

    #[inline]
    fn index(&self, vertex: Vertex) -> &T {
        &self[vertex.index()]
    }
}

impl<T> IndexMut<Vertex> for Vec<T> {
    #[inline]
    fn index_mut(&mut self, vertex: Vertex) -> &mut T {
        &mut self[vertex.index()]
    }
}

/// A table for the vertices of a layout. The remainder spares a bounds check.
impl<T> Index<Vertex> for [T; 64] {
    type Output = T;

    #[inline]
    fn index(&self, vertex: Vertex) -> &T {
        debug_assert!(vertex.index() < 64);
        &self[vertex.index() % 64]
    }
}

impl<T> IndexMut<Vertex> for [T; 64] {
    #[inline]
    fn index_mut(&mut self, vertex: Vertex) -> &mut T {
        debug_assert!(vertex.index() < 64);
        &mut self[vertex.index() % 64]
    }
}
