//! Making a cover: greedy paths first, then a trail for each link that is still missing.

use std::collections::BTreeSet;

use super::cover::Cover;
use super::trail::{Aim, Outcome, TrailFinder, gains_and_losses};
use crate::board::Colour;
use crate::engine::course::{Course, HEAD, TAIL, TERMINALS, in_graph, is_terminal};
use crate::engine::meter::Meter;
use crate::graph::Vertex;
use crate::graph::order::nearness::{along_curve, distance_from};
use crate::run::dice::Dice;
use crate::run::watch::{Stopped, Watcher};

/// How many needy squares are looked at, on each side along the curve, to find a near one.
const LOOKS: usize = 8;

/// Links `first`, a path from a start, and then follows Warnsdorff's rule, with random ties, from
/// each square that is still bare. Without a first path, the start and the end are drawn too.
pub(super) fn lay_paths(
    course: &Course,
    first: &[Vertex],
    dice: &mut Dice,
    watcher: &dyn Watcher,
) -> Result<Cover, Stopped> {
    let (mut cover, mut is_bare) = (Cover::new(course.len()), vec![true; course.len()]);
    let mut draw = |end| course.gates(end).nth(dice.below(course.gates(end).len().max(1)));
    let (start, end) = if first.is_empty() { (draw(HEAD), draw(TAIL)) } else { (None, None) };
    let mut last = HEAD;
    for &vertex in first.iter().chain(&start) {
        cover.link(last, vertex);
        (last, is_bare[vertex]) = (vertex, false);
    }
    if let Some(end) = end.filter(|&end| is_bare[end]) {
        cover.link(TAIL, end);
        is_bare[end] = false;
    }
    let mut laid = 0;
    for mut at in (last != HEAD).then_some(last).into_iter().chain(course.squares()) {
        is_bare[at] = false;
        while cover.lack(at) > 0 {
            let exits = |vertex: Vertex| course.moves(vertex).filter(|&next| is_bare[next]).count();
            let moves = course.moves(at).filter(|&next| is_bare[next]);
            let Some(next) = moves.min_by_key(|&next| (exits(next), dice.below(64))) else { break };
            cover.link(at, next);
            (at, is_bare[next]) = (next, false);
            watcher.poll(laid)?;
            laid += 1;
        }
    }
    Ok(cover)
}

/// Why a cover was left incomplete.
pub(super) enum Failure {
    /// No trail leads from some needy vertex to another. The difference from any whole cover would
    /// hold such a trail, so there is none.
    NoCover,
    /// The search gave up on this vertex.
    GaveUp(Vertex),
}

/// Gives every vertex its missing links. Each search heads straight for a needy square nearby, so
/// it costs about the length of its trail, and not the area around it.
pub(super) fn complete(
    course: &Course,
    cover: &mut Cover,
    finder: &mut TrailFinder,
    dice: &mut Dice,
    meter: &mut Meter,
) -> Result<Option<Failure>, Stopped> {
    let mut roots: Vec<Vertex> =
        course.squares().filter(|&vertex| cover.lack(vertex) > 0).collect();
    let mut needy = Needy { course, places: BTreeSet::new() };
    needy.places = roots.iter().map(|&vertex| needy.place(vertex)).collect();
    // In reading order, each trail would push a growing shortage ahead of it.
    dice.shuffle(&mut roots);
    for root in roots.into_iter().chain(TERMINALS) {
        while cover.lack(root) > 0 {
            let target = needy.take_near(root, cover);
            let distance = distance_from(course.graph, in_graph(target.unwrap_or(root)));
            // An end is moved only if nothing else will do.
            let rank = |at, _| if is_terminal(at) { u32::MAX } else { distance(in_graph(at)) };
            let mut aim = Aim { root, home: None, rank };
            let trail = match finder.search(course, cover, &mut aim, usize::MAX, meter)? {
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
    course: &'a Course<'a>,
    places: BTreeSet<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// None on a board without colours.
    is_odd: Option<bool>,
    curve: u32,
    vertex: Vertex,
}

impl Needy<'_> {
    fn place(&self, vertex: Vertex) -> Place {
        let is_odd = self.course.colour(vertex).map(|colour| colour == Colour::Odd);
        Place { is_odd, curve: along_curve(self.course.graph, in_graph(vertex)), vertex }
    }

    /// Takes out a needy square near `root`, of the colour that a trail from there ends on.
    fn take_near(&mut self, root: Vertex, cover: &Cover) -> Option<Vertex> {
        let (own, distance) = (self.place(root), distance_from(self.course.graph, in_graph(root)));
        let from = Place { is_odd: own.is_odd.map(|is_odd| !is_odd), ..own };
        loop {
            let (before, after) = (self.places.range(..from).rev(), self.places.range(from..));
            let near = before.take(LOOKS).chain(after.take(LOOKS));
            let near = near.filter(|place| place.is_odd == from.is_odd && place.vertex != root);
            let nearest = *near.min_by_key(|place| distance(in_graph(place.vertex)))?;
            self.places.remove(&nearest);
            if cover.lack(nearest.vertex) > 0 {
                return Some(nearest.vertex);
            }
        }
    }
}
