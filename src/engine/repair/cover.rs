//! A cover of a course: loops through all its nodes. Every tour is one.
//!
//! Finding a cover is a matching problem, so it is quick, and its failure is a proof.

use crate::engine::course::{HEAD, NONE, Node, TAIL};

/// Up to two links for each node. The terminals always have their made-up link.
pub(crate) struct Cover(Vec<[Node; 2]>);

impl Cover {
    pub(super) fn new(nodes: usize) -> Self {
        let mut cover = Self(vec![[NONE; 2]; nodes]);
        cover.link(HEAD, TAIL);
        cover
    }

    /// The cover with these links, beside the made-up one.
    pub(crate) fn of(nodes: usize, links: impl IntoIterator<Item = [Node; 2]>) -> Self {
        let mut cover = Self::new(nodes);
        links.into_iter().for_each(|[one, other]| cover.link(one, other));
        cover
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// How many more links `node` needs.
    pub(super) fn lack(&self, node: Node) -> usize {
        self.0[node].iter().filter(|&&to| to == NONE).count()
    }

    pub(crate) fn has_link(&self, one: Node, other: Node) -> bool {
        self.0[one].contains(&other)
    }

    /// The nodes whose link to `node` may be given up: not by the made-up link.
    pub(super) fn partners(&self, node: Node) -> impl Iterator<Item = Node> + use<> {
        let is_real = move |to: &Node| *to != NONE && !(to.is_terminal() && node.is_terminal());
        self.0[node].into_iter().filter(is_real)
    }

    /// The nodes of a whole loop in order, from `first`.
    pub(super) fn follow(&self, first: Node) -> impl Iterator<Item = Node> + '_ {
        let onward = move |&(behind, here): &(Node, Node)| {
            let [one, other] = self.0[here];
            Some((here, if one == behind { other } else { one })).filter(|&(_, next)| next != first)
        };
        std::iter::successors(Some((self.0[first][0], first)), onward).map(|(_, here)| here)
    }

    /// The squares from the head to the tail.
    pub(crate) fn path(&self) -> impl Iterator<Item = Node> + '_ {
        self.follow(HEAD).filter(|node| !node.is_terminal())
    }

    pub(super) fn link(&mut self, one: Node, other: Node) {
        self.replace(one, NONE, other);
        self.replace(other, NONE, one);
    }

    pub(super) fn unlink(&mut self, one: Node, other: Node) {
        self.replace(one, other, NONE);
        self.replace(other, one, NONE);
    }

    fn replace(&mut self, node: Node, old: Node, new: Node) {
        let links = &mut self.0[node];
        debug_assert!(links.contains(&old));
        links[usize::from(links[0] != old)] = new;
    }
}
