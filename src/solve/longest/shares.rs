//! *Shares.* A path gives each square at most two links, and its start one. So it has no more
//! moves than the most links that can be shared out in that way.

use crate::graph::{Bitboard, Layout, Vertex};

/// The most links among `squares` and `at`, where `alike` has the colour of `at`.
pub(crate) fn most_links(layout: &Layout, at: Vertex, squares: Bitboard, alike: Bitboard) -> usize {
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

    /// Links `cell` to a square that has room, or to one whose partner can move elsewhere.
    fn find_partner(&mut self, cell: Vertex) -> bool {
        let unlinked = self.layout.moves(cell) & self.others & !self.linked[cell.index()];
        if let Some(partner) = (unlinked & self.roomy).first() {
            self.toggle(cell, partner);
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
                self.toggle(cell, partner);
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
