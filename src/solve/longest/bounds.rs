//! What is known of a longest path, and the counts that limit its length.

use crate::board::Route;
use crate::graph::{Bitboard, Layout, Vertex};

/// The longest path found, and the most squares that one could have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Longest {
    pub(crate) route: Route,
    pub(crate) at_most: usize,
}

impl Longest {
    pub(crate) fn new(route: Route) -> Self {
        Self { at_most: route.board().square_count(), route }
    }

    /// The squares of the longest path found.
    pub(crate) fn found(&self) -> usize {
        self.route.squares().len()
    }

    pub(super) fn is_proven(&self) -> bool {
        self.found() == self.at_most
    }

    /// Takes a path that is longer than the longest found.
    pub(crate) fn offer(&mut self, route: Route) {
        if route.squares().len() > self.found() {
            self.route = route;
        }
    }
}

/// The squares that a path may still visit, counted in the ways that limit its length.
pub(super) struct Census {
    pub(super) squares: usize,
    /// Those with the colour of the square that it stands on, if every move changes colour.
    pub(super) alike: Option<usize>,
    /// Those that are not on the outer lines of a knight's board four wide.
    pub(super) inner: usize,
    pub(super) is_from_inner: bool,
}

impl Census {
    /// No path makes more moves than this:
    ///
    /// - *Colours.* Moves alternate colours, so the scarcer one limits them.
    /// - *Outer lines.* No move joins two outer squares, so the inner ones limit them.
    pub(super) fn most_moves(&self) -> usize {
        let by_colour = |alike: usize| (2 * alike + 1).min(2 * (self.squares - alike));
        self.alike
            .map_or(self.squares, by_colour)
            .min(2 * self.inner + usize::from(self.is_from_inner))
    }
}

/// *Shares.* A path gives each square at most two links, and its start one. So it has no more moves
/// than the most links that can be shared out in that way among `squares` and `at`. Those `alike`
/// have the colour of `at`.
pub(super) fn most_links(layout: &Layout, at: Vertex, squares: Bitboard, alike: Bitboard) -> usize {
    let (own, others) = (squares & alike, squares & !alike);
    let linked = [Bitboard::EMPTY; Bitboard::CAPACITY];
    let mut sharing = Sharing { layout, linked, others, roomy: others, unseen: others };
    let roots = [at].into_iter().chain(own).chain(own);
    roots.filter(|&root| sharing.add_link(root)).count()
}

struct Sharing<'a> {
    layout: &'a Layout,
    linked: [Bitboard; Bitboard::CAPACITY],
    /// The squares of the other colour, and those of them that have fewer than two links.
    others: Bitboard,
    roomy: Bitboard,
    /// Those that no search has tried since the links last changed.
    unseen: Bitboard,
}

impl Sharing<'_> {
    fn add_link(&mut self, root: Vertex) -> bool {
        let is_added = self.find_partner(root);
        if is_added {
            self.unseen = self.others;
        }
        is_added
    }

    /// Links `vertex` to a square that has room, or to one whose partner can move elsewhere.
    fn find_partner(&mut self, vertex: Vertex) -> bool {
        let unlinked = self.layout.moves(vertex) & self.others & !self.linked[vertex.index()];
        if let Some(partner) = (unlinked & self.roomy).first() {
            self.toggle(vertex, partner);
            if self.linked[partner.index()].has_several() {
                self.roomy = self.roomy.without(partner);
            }
            return true;
        }
        let untried = unlinked & self.unseen;
        self.unseen &= !untried;
        for partner in untried {
            if let Some(rival) =
                self.linked[partner.index()].into_iter().find(|&c| self.find_partner(c))
            {
                self.toggle(rival, partner);
                self.toggle(vertex, partner);
                return true;
            }
        }
        false
    }

    fn toggle(&mut self, one: Vertex, other: Vertex) {
        self.linked[one.index()] ^= other.bit();
        self.linked[other.index()] ^= one.bit();
    }
}
