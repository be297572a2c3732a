//! Making a cover: greedy paths first, then a trail for each link that is still missing.

use std::collections::BTreeSet;

use super::cover::Cover;
use super::trail::{Outcome, Quest, Scout, Turn, gains_and_losses};
use crate::board::{Colour, Colouring, Square};
use crate::engine::course::{Course, Graph, HEAD, Node, TAIL, TERMINALS};
use crate::engine::meter::Meter;
use crate::run::dice::Dice;
use crate::run::watch::Stopped;

/// How many needy squares are looked at, on each side along the curve, to find a near one.
const LOOKS: usize = 8;

/// Links `first`, a path from a start, and then follows Warnsdorff's rule, with random ties, from
/// each square that is still bare. Without a first path, the start and the end are drawn too.
pub(super) fn lay_paths(course: &Course, first: &[Node], dice: &mut Dice) -> Cover {
    let (graph, mut cover) = (course.graph, Cover::new(course.len()));
    let mut is_bare = vec![true; course.len()];
    let mut draw =
        |terminal| course.gates(terminal).nth(dice.below(course.gates(terminal).len().max(1)));
    let (start, end) = if first.is_empty() { (draw(HEAD), draw(TAIL)) } else { (None, None) };
    let mut last = HEAD;
    for &node in first.iter().chain(&start) {
        cover.link(last, node);
        (last, is_bare[node]) = (node, false);
    }
    if let Some(end) = end.filter(|&end| is_bare[end]) {
        cover.link(TAIL, end);
        is_bare[end] = false;
    }
    for mut at in [last].into_iter().chain(graph.squares()) {
        is_bare[at] = false;
        while cover.lack(at) > 0 {
            let exits = |node: Node| graph.moves(node).filter(|&next| is_bare[next]).count();
            let moves = graph.moves(at).filter(|&next| is_bare[next]);
            let Some(next) = moves.min_by_key(|&next| (exits(next), dice.below(64))) else { break };
            cover.link(at, next);
            (at, is_bare[next]) = (next, false);
        }
    }
    cover
}

/// Why a cover was left incomplete.
pub(super) enum Failure {
    /// No trail leads from some needy node to another. The difference from any whole cover would
    /// hold such a trail, so there is none.
    NoCover,
    /// The search gave up on this node.
    GaveUp(Node),
}

/// Gives every node its missing links. Each search heads straight for a needy square nearby, so
/// it costs about the length of its trail, and not the area around it.
pub(super) fn complete(
    course: &Course,
    cover: &mut Cover,
    colouring: Option<&Colouring>,
    scout: &mut Scout,
    dice: &mut Dice,
    meter: &mut Meter,
) -> Result<Option<Failure>, Stopped> {
    let graph = course.graph;
    let mut roots: Vec<Node> = graph.squares().filter(|&node| cover.lack(node) > 0).collect();
    let mut needy = Needy { graph, colouring, places: BTreeSet::new() };
    needy.places = roots.iter().map(|&node| needy.place(node)).collect();
    // In reading order, each trail would push a growing shortage ahead of it.
    dice.shuffle(&mut roots);
    for root in roots.into_iter().chain(TERMINALS) {
        while cover.lack(root) > 0 {
            let target = needy.take_near(root, cover);
            let goal = graph.square(target.unwrap_or(root));
            let mut quest = Beeline { graph, cover, root, goal };
            let trail = match scout.search(course, cover, &mut quest, usize::MAX, meter)? {
                Outcome::Found(trail) => trail,
                Outcome::Nothing => return Ok(Some(Failure::NoCover)),
                Outcome::GaveUp => return Ok(Some(Failure::GaveUp(root))),
            };
            let [gains, losses] = gains_and_losses(&trail);
            losses.into_iter().for_each(|[one, other]| cover.unlink(one, other));
            gains.into_iter().for_each(|[one, other]| cover.link(one, other));
            needy.places.extend(target.map(|target| needy.place(target)));
        }
    }
    Ok(None)
}

/// The squares that lack a link, by colour and then along a curve that keeps near squares near.
struct Needy<'a> {
    graph: &'a Graph,
    colouring: Option<&'a Colouring>,
    places: BTreeSet<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// None on a board without colours.
    is_odd: Option<bool>,
    curve: u32,
    node: Node,
}

impl Needy<'_> {
    fn place(&self, node: Node) -> Place {
        let square = self.graph.square(node);
        // Morton's curve: the bits of the row and the column, interleaved.
        let spread =
            |line: u16| (0..16).map(|bit| (u32::from(line) >> bit & 1) << (2 * bit)).sum::<u32>();
        let is_odd = self.colouring.map(|colouring| colouring.colour(square) == Colour::Odd);
        Place { is_odd, curve: spread(square.row()) << 1 | spread(square.col()), node }
    }

    /// Takes out a needy square near `root`, of the colour that a trail from there ends on.
    fn take_near(&mut self, root: Node, cover: &Cover) -> Option<Node> {
        let own = self.place(root);
        let from = Place { is_odd: own.is_odd.map(|is_odd| !is_odd), ..own };
        loop {
            let (before, after) = (self.places.range(..from).rev(), self.places.range(from..));
            let near = before.take(LOOKS).chain(after.take(LOOKS));
            let far =
                |node: Node| squared_distance(self.graph.square(node), self.graph.square(root));
            let near = near.filter(|place| place.is_odd == from.is_odd && place.node != root);
            let nearest = *near.min_by_key(|place| far(place.node))?;
            self.places.remove(&nearest);
            if cover.lack(nearest.node) > 0 {
                return Some(nearest.node);
            }
        }
    }
}

fn squared_distance(one: Square, other: Square) -> u32 {
    let gaps = [one.row().abs_diff(other.row()), one.col().abs_diff(other.col())];
    gaps.into_iter().map(|gap| u32::from(gap).pow(2)).sum()
}

/// A trail from one needy node to any other, sought in the direction of `goal`.
struct Beeline<'a> {
    graph: &'a Graph,
    cover: &'a Cover,
    root: Node,
    goal: Square,
}

impl Quest for Beeline<'_> {
    fn root(&self) -> (Node, Turn) {
        (self.root, Turn::Gain)
    }

    fn is_goal(&self, node: Node, turn: Turn) -> bool {
        turn == Turn::Lose && self.cover.lack(node) > usize::from(node == self.root)
    }

    /// An end is moved only if nothing else will do.
    fn rank(&mut self, node: Node, _: u32) -> u32 {
        if node.is_terminal() {
            u32::MAX
        } else {
            squared_distance(self.graph.square(node), self.goal)
        }
    }
}
