//! A path under way, as the backtracking engines take it, and the moves that it may make.

use std::cmp;

use crate::graph::{Bitboard, Layout, Mapping, Vertex};

/// The paths that visit just `vertices`, from one of them to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FixedEnds {
    pub(crate) vertices: Bitboard,
    pub(crate) from: Vertex,
    pub(crate) to: Vertex,
}

impl FixedEnds {
    pub(crate) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    /// The vertices other than the ends.
    pub(crate) fn between(self) -> Bitboard {
        self.vertices.without(self.from).without(self.to)
    }

    /// What is left of the paths after each move of one end: the one that has fewer.
    pub(crate) fn branches(self, layout: &Layout) -> impl Iterator<Item = Self> + use<> {
        let [one, other] =
            [self, self.reversed()].map(|span| (span, span.position().moves(layout)));
        let (span, moves) = cmp::min_by_key(one, other, |(_, moves)| moves.len());
        let vertices = span.vertices.without(span.from);
        moves.into_iter().map(move |from| Self { vertices, from, ..span })
    }

    pub(crate) fn position(self) -> Position {
        Position { at: self.from, unvisited: self.vertices.without(self.from), ends: self.to.bit() }
    }
}

/// A path under way, which must visit all of `unvisited` and stop on one of `ends`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub(crate) at: Vertex,
    pub(crate) unvisited: Bitboard,
    pub(crate) ends: Bitboard,
}

impl Position {
    pub(crate) fn after(self, step: Vertex) -> Self {
        Self { at: step, unvisited: self.unvisited.without(step), ..self }
    }

    /// The same on a whole board that may have used links. One that is passed over leaves no end,
    /// unless it is from the start: the tour may still close by that.
    #[inline]
    pub(crate) fn heeding_links(self, layout: &Layout, step: Vertex) -> Self {
        let next = self.after(step);
        let passed = layout.used(self.at) & next.unvisited;
        if passed.is_empty() {
            return next;
        }
        let may_close =
            self.unvisited == layout.vertices().without(self.at) && !passed.has_several();
        Self { ends: if may_close { self.ends & passed } else { Bitboard::EMPTY }, ..next }
    }

    pub(crate) fn image(self, mapping: &Mapping) -> Self {
        let [unvisited, ends] = [self.unvisited, self.ends].map(|set| mapping.set(set));
        Self { at: mapping.vertex(self.at), unvisited, ends }
    }

    /// Whether the path is whole.
    pub(crate) fn is_finished(self) -> bool {
        self.unvisited.is_empty() && self.ends.contains(self.at)
    }

    /// The ends that are still open. Where every move changes colour, they must have the right
    /// one, and there are none if the colours left cannot alternate.
    pub(crate) fn live_ends(self, layout: &Layout) -> Bitboard {
        let (open, left) = (self.ends & self.unvisited, self.unvisited.len());
        match layout.alike(self.at) {
            Some(alike) if (self.unvisited & alike).len() != left / 2 => Bitboard::EMPTY,
            Some(alike) if left.is_multiple_of(2) => open & alike,
            Some(alike) => open & !alike,
            None => open,
        }
    }

    /// The same paths, by their [`Self::live_ends`].
    pub(crate) fn spans(self, layout: &Layout) -> impl Iterator<Item = FixedEnds> + use<> {
        let (vertices, from) = (self.unvisited | self.at.bit(), self.at);
        self.live_ends(layout).into_iter().map(move |to| FixedEnds { vertices, from, to })
    }

    /// The moves that the walk's pruning rules allow. They lose no path:
    ///
    /// - *Cut off.* A square with no unvisited neighbour can only be the very next and last.
    /// - *Weak square.* One with a single unvisited neighbour has no way both in and out later,
    ///   so it is entered now or it is the end.
    /// - *Last end.* The only square left that may be the end is not entered early.
    pub(crate) fn moves(self, layout: &Layout) -> Bitboard {
        let (near, ends) = (layout.moves(self.at) & self.unvisited, self.live_ends(layout));
        if !self.unvisited.has_several() {
            return near & ends;
        }
        let neighboured = layout.neighboured(self.unvisited);
        if !(self.unvisited & !neighboured.once).is_empty() {
            return Bitboard::EMPTY;
        }
        let weak = self.unvisited & !neighboured.twice;
        let leaves_an_end = |&step: &Vertex| {
            let (weak, ends) = (weak.without(step), ends.without(step));
            !ends.is_empty() && !weak.has_several() && (weak & !ends).is_empty()
        };
        near.into_iter().filter(leaves_an_end).collect()
    }
}
