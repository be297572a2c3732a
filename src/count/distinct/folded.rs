//! A board folded by one symmetry, so that the tours that it keeps become cycles of a small graph.
//!
//! The squares that the symmetry takes into each other become one *node*. It keeps a tour in one of
//! two ways. It may *turn* a cycle some way round. Or it may *mirror* a path or a cycle about its
//! *pivots*, each of which is a square that stays in place or a move that is only reversed.

use crate::graph::{Bitboard, Layout, Symmetry, Vertex};

/// Nodes are numbered as cells are, so that a bitboard holds a set of them.
pub(super) type Node = Vertex;

/// A move and its images. Two nodes may have several.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) nodes: [Node; 2],
    /// It leads from the one node's first square to this many turns past the other's.
    pub(super) twist: usize,
}

pub(super) struct Folded {
    pub(super) nodes: usize,
    pub(super) links: Vec<Link>,
    /// The turns that bring each square back. A cycle whose twists add up to a number that shares a
    /// factor with this unfolds into several loops. It is 1 for a mirror.
    pub(super) turns: usize,
    /// Two nodes that are linked in every cycle, which makes it half a tour from one to the other.
    pub(super) tied: Option<[Node; 2]>,
    /// How many cycles stand for each tour.
    pub(super) repeats: usize,
}

impl Folded {
    /// The cycles that a symmetry turns, unless it can turn none.
    pub(super) fn of_turned_cycles(layout: &Layout, symmetry: &Symmetry) -> Option<Self> {
        let orbits = Orbits::new(layout, symmetry);
        let (nodes, turns, first) = (orbits.all.len(), orbits.all[0].len(), orbits.all[0][0]);
        // *Colours.* One lap of the nodes leads to an image, and changes colour if they are odd.
        let keeps_colour = layout.alike(first).map(|alike| alike.contains(symmetry.vertex(first)));
        if orbits.all.iter().any(|orbit| orbit.len() != turns)
            || keeps_colour.is_some_and(|keeps| keeps != nodes.is_multiple_of(2))
        {
            return None;
        }
        // A node is linked to itself only if it is alone, and such a link comes from both its ends.
        let links = orbits.links().filter(|&Link { nodes: [one, other], twist }| {
            one < other || nodes == 1 && 2 * twist < turns
        });
        Some(Self { nodes, links: links.collect(), turns, tied: None, repeats: 1 })
    }

    /// The cycles that a symmetry mirrors, each of which has two pivots.
    pub(super) fn of_mirrored_cycles(layout: &Layout, symmetry: &Symmetry) -> Option<Self> {
        let orbits = Orbits::new(layout, symmetry);
        let (mut folded, fixed) = orbits.mirrored()?;
        let mut crossing = || orbits.add_end(&mut folded, |pair| is_move(layout, pair));
        let (tied, repeats) = match fixed[..] {
            // Either pivot may be taken for the first.
            [] => ([crossing(), crossing()], 2),
            [one] => ([one, crossing()], 1),
            [one, other] => ([one, other], 1),
            _ => return None,
        };
        Some(Self { tied: Some(tied), repeats, ..folded })
    }

    /// The open paths that a symmetry mirrors about their middles, and whose ends pass a test.
    pub(super) fn of_mirrored_paths(
        layout: &Layout,
        symmetry: &Symmetry,
        are_ends: impl Fn([Vertex; 2]) -> bool,
    ) -> Option<Self> {
        let orbits = Orbits::new(layout, symmetry);
        let (mut folded, fixed) = orbits.mirrored()?;
        let pivot = match fixed[..] {
            [] => orbits.add_end(&mut folded, |pair| is_move(layout, pair)),
            [one] => one,
            _ => return None,
        };
        let end = orbits.add_end(&mut folded, |pair| !is_move(layout, pair) && are_ends(pair));
        Some(Self { tied: Some([pivot, end]), ..folded })
    }
}

fn is_move(layout: &Layout, [one, other]: [Vertex; 2]) -> bool {
    layout.moves(one).contains(other)
}

/// The squares of each node, in the order in which the symmetry takes one to the next.
struct Orbits<'a> {
    layout: &'a Layout,
    all: Vec<Vec<Vertex>>,
    /// Each cell's node, and its place there.
    places: [(Node, usize); Bitboard::CAPACITY],
}

impl<'a> Orbits<'a> {
    fn new(layout: &'a Layout, symmetry: &Symmetry) -> Self {
        let (mut all, mut places) = (Vec::new(), [(Node::default(), 0); Bitboard::CAPACITY]);
        let mut left = layout.vertices();
        while let Some(first) = left.first() {
            let next = |&cell: &Vertex| Some(symmetry.vertex(cell)).filter(|&next| next != first);
            let orbit: Vec<Vertex> = std::iter::successors(Some(first), next).collect();
            for (place, &cell) in orbit.iter().enumerate() {
                (left, places[cell.index()]) = (left.without(cell), (Node::new(all.len()), place));
            }
            all.push(orbit);
        }
        Self { layout, all, places }
    }

    fn nodes(&self) -> impl Iterator<Item = (Node, &[Vertex])> {
        self.all.iter().enumerate().map(|(index, orbit)| (Node::new(index), &orbit[..]))
    }

    /// The moves from the first square of each node. So each link comes from both its nodes.
    fn links(&self) -> impl Iterator<Item = Link> {
        self.nodes().flat_map(move |(own, orbit)| {
            let places = self.layout.moves(orbit[0]).into_iter().map(|to| self.places[to.index()]);
            places.map(move |(other, twist)| Link { nodes: [own, other], twist })
        })
    }

    /// The folded board and its squares that stay in place, if the symmetry undoes itself.
    fn mirrored(&self) -> Option<(Folded, Vec<Node>)> {
        let fixed = self.nodes().filter(|(_, orbit)| orbit.len() == 1).map(|(node, _)| node);
        let fixed: Vec<Node> = fixed.collect();
        // A fixed square's moves to both squares of a node are one link, taken from that node.
        let links = self.links().filter(|&Link { nodes: [one, other], .. }| {
            !fixed.contains(&one) && (one < other || fixed.contains(&other))
        });
        let links = links.map(|link| Link { twist: 0, ..link }).collect();
        let folded = Folded { nodes: self.all.len(), links, turns: 1, tied: None, repeats: 1 };
        self.all.iter().all(|orbit| orbit.len() <= 2).then_some((folded, fixed))
    }

    /// Adds a node that is linked to each pair of squares on which half a tour may end.
    fn add_end(&self, folded: &mut Folded, may_end: impl Fn([Vertex; 2]) -> bool) -> Node {
        let end = Node::new(folded.nodes);
        folded.nodes += 1;
        let pairs = self.nodes().filter(|&(_, orbit)| orbit.try_into().is_ok_and(&may_end));
        folded.links.extend(pairs.map(|(node, _)| Link { nodes: [node, end], twist: 0 }));
        end
    }
}
