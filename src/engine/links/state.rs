//! A cycle under construction: fragments of path, and the links that they force.

use crate::engine::position::FixedEnds;
use crate::graph::{Bitboard, Layout, Mapping, Vertex};

/// A move that a path uses, in either direction.
pub(crate) type Link = [Vertex; 2];

/// Fragments that must be joined into one cycle. Squares with both their links are forgotten, so
/// different histories meet in one state.
#[derive(Clone, Copy)]
pub(super) struct State {
    /// The far end of each open square's fragment. A bare square is its own mate.
    mates: Mapping,
    /// The squares with no link yet.
    bare: Bitboard,
    /// The squares with one.
    ends: Bitboard,
}

/// What is left once every forced link is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Dead,
    Cycle,
    Choice,
}

/// All that a [`State`]'s future depends on. Equal keys mean equal states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    bare: u64,
    ends: u64,
    /// Which ends are mates, as a number.
    pairing: u64,
}

impl Key {
    /// 28 ends can pair up in 27 × 25 × … × 1 ways, which is below 2^48.
    const MOST_ENDS: usize = 28;
}

impl State {
    /// A path between two different squares is a cycle through a made-up link between them.
    pub(super) fn new(span: FixedEnds) -> Self {
        let mut state =
            Self { mates: Mapping::IDENTITY, bare: span.vertices, ends: Bitboard::EMPTY };
        state.link([span.from, span.to]);
        state
    }

    /// The squares that still lack a link.
    #[inline(always)]
    pub(super) fn open(&self) -> Bitboard {
        self.bare | self.ends
    }

    #[inline(always)]
    pub(super) fn bare(&self) -> Bitboard {
        self.bare
    }

    #[inline(always)]
    pub(super) fn mate(&self, vertex: Vertex) -> Vertex {
        self.mates.vertex(vertex)
    }

    /// The squares that `vertex` can link to without closing a cycle early.
    #[inline(always)]
    pub(super) fn options(&self, layout: &Layout, vertex: Vertex) -> Bitboard {
        (layout.moves(vertex) & self.open()).without(self.mate(vertex))
    }

    /// Links two open squares that are not mates.
    #[inline(always)]
    pub(super) fn link(&mut self, [one, other]: Link) {
        let (far, other_far) = (self.mate(one), self.mate(other));
        self.ends ^= one.bit() | other.bit();
        self.bare &= !(one.bit() | other.bit());
        self.mates.insert(far, other_far);
        self.mates.insert(other_far, far);
    }

    /// Makes every forced link, and tells `made` of each. The rules lose no cycle:
    ///
    /// - *Starved.* A square with fewer open neighbours than it lacks links is dead.
    /// - *Forced.* One with just as many takes them all.
    /// - *Early cycle.* A fragment may close only when nothing else is open.
    #[inline(always)]
    pub(super) fn settle(&mut self, layout: &Layout, mut made: impl FnMut(Link)) -> Outcome {
        loop {
            let near = layout.neighboured(self.open());
            if !((self.bare & !near.twice) | (self.ends & !near.once)).is_empty() {
                return Outcome::Dead;
            }
            let forced = (self.bare & !near.thrice) | (self.ends & !near.twice);
            if forced.is_empty() {
                return Outcome::Choice;
            }
            for vertex in forced {
                if let Some(outcome) = self.force(layout, vertex, &mut made) {
                    return outcome;
                }
            }
        }
    }

    /// Gives `vertex` every neighbour that it has left, and says if that ends the matter.
    #[inline(always)]
    fn force(
        &mut self,
        layout: &Layout,
        vertex: Vertex,
        made: &mut impl FnMut(Link),
    ) -> Option<Outcome> {
        let mut near = layout.moves(vertex) & self.open();
        while self.open().contains(vertex) {
            let Some(other) = near.first() else { return Some(Outcome::Dead) };
            made([vertex, other]);
            if other == self.mate(vertex) {
                let is_last = self.open() == vertex.bit() | other.bit();
                return Some(if is_last { Outcome::Cycle } else { Outcome::Dead });
            }
            self.link([vertex, other]);
            near = near.rest();
        }
        None
    }

    /// Each way to give `vertex` the links that it lacks, as the squares to link it to. No two ways
    /// share a cycle.
    #[inline(always)]
    pub(super) fn choices(&self, layout: &Layout, vertex: Vertex) -> Choices<'_> {
        let (firsts, needs_two) = (self.options(layout, vertex), self.bare.contains(vertex));
        Choices { state: self, needs_two, firsts, first: Bitboard::EMPTY, seconds: Bitboard::EMPTY }
    }

    /// Takes one of the [`Self::choices`].
    #[inline(always)]
    pub(super) fn link_all(&mut self, vertex: Vertex, partners: Bitboard) {
        for partner in partners {
            self.link([vertex, partner]);
        }
    }

    /// The key, unless there are too many fragments for one.
    #[inline(always)]
    pub(super) fn key(&self) -> Option<Key> {
        let (mut unpaired, mut choices) = (self.ends, self.ends.len() as u64);
        if self.ends.len() > Key::MOST_ENDS {
            return None;
        }
        // In turn, the first end left says which of the others is its mate: a digit whose base is
        // their number.
        let mut pairing = 0;
        while let Some(end) = unpaired.first().filter(|_| choices > 2) {
            let mate = self.mate(end);
            unpaired = unpaired.rest().without(mate);
            pairing = pairing * (choices - 1) + (unpaired & mate.before()).len() as u64;
            choices -= 2;
        }
        Some(Key { bare: self.bare.word(), ends: self.ends.word(), pairing })
    }
}

pub(super) struct Choices<'a> {
    state: &'a State,
    needs_two: bool,
    firsts: Bitboard,
    first: Bitboard,
    /// What may still be paired with `first`.
    seconds: Bitboard,
}

impl Iterator for Choices<'_> {
    type Item = Bitboard;

    #[inline(always)]
    fn next(&mut self) -> Option<Bitboard> {
        loop {
            if let Some(second) = self.seconds.first() {
                self.seconds = self.seconds.rest();
                return Some(self.first | second.bit());
            }
            let first = self.firsts.first()?;
            (self.first, self.firsts) = (first.bit(), self.firsts.rest());
            if !self.needs_two {
                return Some(self.first);
            }
            self.seconds = self.firsts.without(self.state.mate(first));
        }
    }
}
