//! A board folded by some symmetries, so that the tours that they keep become cycles of a small graph.
//!
//! The squares that the symmetries take into each other become one *node*. They keep a tour in one
//! of two ways. They may only *turn* a cycle some way round. Or they may *mirror* a path or a cycle
//! about its *pivots*, each of which is a square that stays in place or a move that is only
//! reversed. What lies between two pivots passes each node once.

use itertools::Itertools;

use super::group::{Element, Group};
use crate::board::Board;
use crate::graph::order::sweep::Order;
use crate::graph::{Graph, Vertex};
use crate::run::error::Error;

/// Nodes are numbered as vertices are.
pub(super) type Node = Vertex;

/// One of the symmetries, by its place among them. The identity is 0.
pub(super) type Twist = u16;

/// The most symmetries that a board is folded by.
pub(super) const MOST_TWISTS: usize = 2048;

/// A move and its images, which leads from a node's first square to some image of another's. Two
/// nodes may have several.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) from: Node,
    /// None for a pivot, which leads to an image of the same square. The end of a path is a pivot
    /// with no twist.
    pub(super) to: Option<Node>,
    pub(super) twist: Twist,
    pub(super) is_used: bool,
}

/// Which tours are to be kept, and how.
#[derive(Clone, Copy)]
pub(super) enum Keeping<'a> {
    TurnedCycles,
    MirroredCycles,
    /// Those whose ends pass a test.
    MirroredPaths(&'a dyn Fn([Vertex; 2]) -> bool),
}

pub(super) struct Folded {
    pub(super) twists: Twists,
    /// For each node, the mirror that leaves its first square in place, if one does.
    pub(super) mirrors: Vec<Option<Twist>>,
    /// Node by node, in an order that leaves few half done.
    pub(super) links: Vec<Link>,
    pub(super) is_mirrored: bool,
    /// The laps of the nodes after which one loop of the whole board must come back. Any fewer would
    /// leave several loops.
    pub(super) laps: usize,
}

/// The products of some symmetries.
pub(super) struct Twists {
    products: Vec<Vec<Twist>>,
    pub(super) inverses: Vec<Twist>,
    /// How many times each must be done to bring every square back.
    pub(super) periods: Vec<usize>,
}

impl Twists {
    fn new(group: &Group, members: &[Element]) -> Self {
        let place = |own: Element| members.partition_point(|&other| other < own) as Twist;
        let row = |&one: &Element| {
            members.iter().map(|&other| place(group.product(one, other))).collect_vec()
        };
        let products = members.iter().map(row).collect_vec();
        let powers = |row: &Vec<Twist>| {
            let powers = std::iter::successors(Some(0), |&own| {
                Some(row[usize::from(own)]).filter(|&next| next != 0)
            });
            powers.fold((0, 0), |(_, period), last| (last, period + 1))
        };
        let (inverses, periods) = products.iter().map(powers).unzip();
        Self { products, inverses, periods }
    }

    #[inline]
    pub(super) fn product(&self, one: Twist, other: Twist) -> Twist {
        self.products[usize::from(one)][usize::from(other)]
    }

    pub(super) fn len(&self) -> usize {
        self.products.len()
    }
}

impl Folded {
    /// A graph of more than two vertices, folded by a subgroup, unless that plainly keeps no tour so.
    pub(super) fn new(
        graph: &Graph,
        group: &Group,
        members: &[Element],
        keeping: Keeping,
    ) -> Result<Option<Self>, Error> {
        let image = |twist: usize, own: Vertex| group.images(members[twist])[own];
        let (mut places, mut firsts) = (vec![None; graph.len()], Vec::new());
        for first in graph.vertices() {
            if places[first].is_none() {
                (0..members.len()).rev().for_each(|twist| {
                    places[image(twist, first)] = Some((Node::new(firsts.len()), twist as Twist));
                });
                firsts.push(first);
            }
        }
        let keepers = |from: Vertex, to: Vertex| {
            (1..members.len()).filter(move |&twist| image(twist, from) == to)
        };
        let Ok(mirrors) =
            firsts.iter().map(|&own| keepers(own, own).at_most_one()).try_collect::<_, Vec<_>, _>()
        else {
            return Ok(None);
        };
        if members.len() > MOST_TWISTS || firsts.len() > Board::MAX_VERTICES {
            return Err(Error::OutOfReach(
                "the board is too large to find its symmetric tours".into(),
            ));
        }
        let (twists, is_mirrored) =
            (Twists::new(group, members), !matches!(keeping, Keeping::TurnedCycles));
        let mut links = Vec::new();
        for (from, &first) in Vertex::all(firsts.len()).zip(&firsts) {
            let own = mirrors[from];
            for next in graph.neighbours(first) {
                let ((to, twist), is_used) =
                    (places[next].expect("each vertex has a node"), graph.uses(first, next));
                let turned = keepers(first, next).find(|&twist| image(twist, next) == first);
                // A link comes from each of its nodes, and twice from a square that stays in place.
                let is_again = own.is_some_and(|own| image(own, next) < next)
                    || to < from
                    || to == from
                        && turned.is_none()
                        && twist > twists.inverses[usize::from(twist)];
                let is_possible = own.is_none_or(|own| image(own, next) != next)
                    && match turned {
                        Some(_) => is_mirrored,
                        None => to != from || firsts.len() == 1 && !is_mirrored,
                    };
                if is_used && !is_possible {
                    return Ok(None);
                } else if is_possible && !is_again {
                    let twist = turned.map_or(twist, |own| own as Twist);
                    links.push(Link { from, to: turned.is_none().then_some(to), twist, is_used });
                }
            }
            if matches!(keeping, Keeping::MirroredPaths(are_ends) if own.is_none() && are_ends([first, image(1, first)]))
            {
                links.push(Link { from, to: None, twist: 0, is_used: false });
            }
        }
        let fixed = mirrors.iter().flatten().count();
        let pivots =
            fixed + links.iter().filter(|link| link.to.is_none() && link.twist != 0).count();
        let (is_possible, laps) = match keeping {
            Keeping::TurnedCycles => (fixed == 0, members.len()),
            Keeping::MirroredCycles => (fixed <= 2 && pivots >= 2, members.len() / 2),
            Keeping::MirroredPaths(_) => (fixed <= 1 && pivots >= 1, 2),
        };
        let mirrors = mirrors.into_iter().map(|own| own.map(|own| own as Twist)).collect();
        Ok(is_possible.then(|| Self { twists, mirrors, links, is_mirrored, laps }.ordered()))
    }

    fn ordered(mut self) -> Self {
        let links =
            self.links.iter().filter_map(|link| Some((link.from.index(), link.to?.index())));
        let plain =
            Board::of_graph("", 0..self.mirrors.len(), links).expect("the nodes are few enough");
        let (order, mut turns) =
            (Order::best(&Graph::new(&plain, plain.squares()), None), vec![0; self.mirrors.len()]);
        order.vertices.iter().zip(0..).for_each(|(own, turn)| turns[own.index()] = turn);
        self.links.sort_by_key(|link| {
            let [one, other] = [link.from, link.to.unwrap_or(link.from)].map(|node| turns[node]);
            (one.min(other), one.max(other))
        });
        self
    }
}
