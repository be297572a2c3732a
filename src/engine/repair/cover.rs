//! A cover of a course: loops through all its vertices. Every tour is one.
//!
//! Finding a cover is a matching problem, so it is quick, and its failure is a proof.

use crate::engine::course::{HEAD, NONE, TAIL, is_terminal};
use crate::graph::Vertex;

/// Up to two links for each vertex. The terminals always have their made-up link.
pub(crate) struct Cover(Vec<[Vertex; 2]>);

impl Cover {
    pub(super) fn new(vertices: usize) -> Self {
        let mut cover = Self(vec![[NONE; 2]; vertices]);
        cover.link(HEAD, TAIL);
        cover
    }

    /// The cover with these links, beside the made-up one.
    pub(crate) fn of(vertices: usize, links: impl IntoIterator<Item = [Vertex; 2]>) -> Self {
        let mut cover = Self::new(vertices);
        links.into_iter().for_each(|[one, other]| cover.link(one, other));
        cover
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// How many more links `vertex` needs.
    pub(super) fn lack(&self, vertex: Vertex) -> usize {
        self.0[vertex].iter().filter(|&&to| to == NONE).count()
    }

    pub(crate) fn has_link(&self, one: Vertex, other: Vertex) -> bool {
        self.0[one].contains(&other)
    }

    /// The vertices whose link to `vertex` may be given up: not by the made-up link.
    pub(super) fn partners(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> + use<> {
        let is_real = move |to: &Vertex| *to != NONE && !(is_terminal(*to) && is_terminal(vertex));
        self.0[vertex].into_iter().filter(is_real)
    }

    /// The vertices of a whole loop in order, from `first`.
    pub(super) fn follow(&self, first: Vertex) -> impl Iterator<Item = Vertex> + '_ {
        let onward = move |&(behind, here): &(Vertex, Vertex)| {
            let [one, other] = self.0[here];
            Some((here, if one == behind { other } else { one })).filter(|&(_, next)| next != first)
        };
        std::iter::successors(Some((self.0[first][0], first)), onward).map(|(_, here)| here)
    }

    /// The squares from the head to the tail.
    pub(crate) fn path(&self) -> impl Iterator<Item = Vertex> + '_ {
        self.follow(HEAD).filter(|&vertex| !is_terminal(vertex))
    }

    pub(super) fn link(&mut self, one: Vertex, other: Vertex) {
        self.replace(one, NONE, other);
        self.replace(other, NONE, one);
    }

    pub(super) fn unlink(&mut self, one: Vertex, other: Vertex) {
        self.replace(one, other, NONE);
        self.replace(other, one, NONE);
    }

    fn replace(&mut self, vertex: Vertex, old: Vertex, new: Vertex) {
        let links = &mut self.0[vertex];
        debug_assert!(links.contains(&old));
        links[usize::from(links[0] != old)] = new;
    }
}
