//! A cycle under construction: fragments of path, and the links that they force.

use super::mirror::Mirror;
use crate::engine::position::FixedEnds;
use crate::graph::{Bitboard, Cell, Layout};

/// A move that a path uses, in either direction.
pub(crate) type Link = [Cell; 2];

/// Fragments that must be joined into one cycle. Squares with both their links are forgotten, so
/// different histories meet in one state.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct State {
    /// The far end of each open square's fragment. A bare square is its own mate.
    mates: [Cell; Bitboard::CAPACITY],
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) bare: u64,
    pub(super) ends: u64,
    /// Which ends are mates, as a number below 2^[`Key::PAIRING_BITS`].
    pub(super) pairing: u64,
}

impl Key {
    pub(super) const PAIRING_BITS: u32 = 48;
    /// 28 ends can pair up in 27 × 25 × … × 1 ways, which is below 2^48.
    const MOST_ENDS: usize = 28;
}

impl State {
    pub(super) const EMPTY: Self =
        Self { mates: Self::UNMATED, bare: Bitboard::EMPTY, ends: Bitboard::EMPTY };

    const UNMATED: [Cell; Bitboard::CAPACITY] = {
        let (mut mates, mut index) = ([Cell::new(0); Bitboard::CAPACITY], 0);
        while index < mates.len() {
            mates[index] = Cell::new(index);
            index += 1;
        }
        mates
    };

    /// A path between two different squares is a cycle through a made-up link between them.
    pub(super) fn new(span: FixedEnds) -> Self {
        let mut state = Self { bare: span.cells, ..Self::EMPTY };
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
    pub(super) fn mate(&self, cell: Cell) -> Cell {
        self.mates[cell.index()]
    }

    /// The squares that `cell` can link to without closing a cycle early.
    #[inline(always)]
    pub(super) fn options(&self, layout: &Layout, cell: Cell) -> Bitboard {
        (layout.moves(cell) & self.open()).without(self.mate(cell))
    }

    /// Links two open squares that are not mates.
    #[inline(always)]
    pub(super) fn link(&mut self, [one, other]: Link) {
        let (far, other_far) = (self.mate(one), self.mate(other));
        self.ends ^= one.bit() | other.bit();
        self.bare &= !(one.bit() | other.bit());
        self.mates[far.index()] = other_far;
        self.mates[other_far.index()] = far;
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
            for cell in forced {
                if let Some(outcome) = self.force(layout, cell, &mut made) {
                    return outcome;
                }
            }
        }
    }

    /// Gives `cell` every neighbour that it has left, and says if that ends the matter.
    #[inline(always)]
    fn force(
        &mut self,
        layout: &Layout,
        cell: Cell,
        made: &mut impl FnMut(Link),
    ) -> Option<Outcome> {
        let mut near = layout.moves(cell) & self.open();
        while self.open().contains(cell) {
            let Some(other) = near.first() else { return Some(Outcome::Dead) };
            made([cell, other]);
            if other == self.mate(cell) {
                let is_last = self.open() == cell.bit() | other.bit();
                return Some(if is_last { Outcome::Cycle } else { Outcome::Dead });
            }
            self.link([cell, other]);
            near = near.rest();
        }
        None
    }

    /// Each way to give `cell` the links that it lacks, as the squares to link it to. No two ways
    /// share a cycle.
    #[inline(always)]
    pub(super) fn choices(&self, layout: &Layout, cell: Cell) -> Choices<'_> {
        let (firsts, needs_two) = (self.options(layout, cell), self.bare.contains(cell));
        Choices { state: self, needs_two, firsts, first: Bitboard::EMPTY, seconds: Bitboard::EMPTY }
    }

    /// Takes one of the [`Self::choices`].
    #[inline(always)]
    pub(super) fn link_all(&mut self, cell: Cell, partners: Bitboard) {
        for partner in partners {
            self.link([cell, partner]);
        }
    }

    #[inline(always)]
    pub(super) fn reflect(&mut self, mirror: &Mirror) {
        let mates = std::mem::replace(&mut self.mates, Self::UNMATED);
        for end in self.ends {
            self.mates[mirror.cell(end).index()] = mirror.cell(mates[end.index()]);
        }
        (self.bare, self.ends) = (mirror.set(self.bare), mirror.set(self.ends));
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
        Some(Key { bare: self.bare.0, ends: self.ends.0, pairing })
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
