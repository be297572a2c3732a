//! Backtracking over the links of a net of any size.
//!
//! It branches on the vertex with the fewest choices for the conflicts that it has been in, and
//! starts again each turn. So it learns to begin where the trouble is.

use super::Finding;
use super::matching::Matching;
use super::net::{Conflict, Link, Net, Status};
use crate::engine::course::{Course, HEAD, TAIL};
use crate::engine::meter::Meter;
use crate::engine::repair::Cover;
use crate::graph::Vertex;
use crate::run::dice::Dice;
use crate::run::watch::Stopped;

/// How many of the places where a repair stuck count as a conflict each.
const SNAGS_WEIGHED: usize = 16;

pub(crate) struct Backtracker {
    pub(super) net: Net,
    /// Only a net without a rim has one.
    matching: Option<Matching>,
    /// For each vertex, one more than the conflicts that it has been in.
    weights: Vec<f32>,
    /// Whether any link was ever tried, and not forced.
    pub(super) has_guessed: bool,
}

impl Backtracker {
    /// The search of a whole course.
    pub(crate) fn whole(course: &Course) -> Self {
        let net = Net::whole(course);
        Self { matching: Some(Matching::new(&net)), ..Self::part(net) }
    }

    /// The search of a net that has a rim.
    pub(super) fn part(net: Net) -> Self {
        Self { weights: vec![1.0; net.len()], net, matching: None, has_guessed: false }
    }

    /// Leans to the links of a repair that stuck, and to branching where it did.
    pub(crate) fn learn_from(&mut self, cover: &Cover, snags: &[Vertex]) {
        let net = &self.net;
        let is_used = |link: Link| cover.has_link(net.ends(link)[0], net.ends(link)[1]);
        if let Some(matching) = &mut self.matching {
            matching.suggest(net, is_used);
        }
        snags.iter().take(SNAGS_WEIGHED).for_each(|&snag| self.weights[snag] += 1.0);
    }

    /// Searches for about `steps`. What it proves with no guess standing, it keeps.
    pub(crate) fn run(
        &mut self,
        steps: u64,
        dice: &mut Dice,
        meter: &mut Meter,
    ) -> Result<Finding, Stopped> {
        let deadline = meter.steps() + steps;
        // Each link taken on a guess, and how many were decided before it.
        let mut guesses: Vec<(Link, usize)> = Vec::new();
        let (mut outcome, mut last_guess) = (Ok(()), None);
        loop {
            let before = self.net.decided();
            outcome = outcome.and_then(|()| self.deduce());
            let matched = self.matching.as_mut().map_or(0, Matching::take_steps);
            meter.add(2 * matched + self.net.len() + 8 * (self.net.decided() - before))?;
            if let Err(Conflict(vertex)) = outcome {
                let blamed = last_guess.into_iter().flat_map(|link| self.net.ends(link));
                blamed.chain([vertex]).for_each(|vertex| self.weights[vertex] += 1.0);
                let Some((link, decided)) = guesses.pop() else { return Ok(Finding::Nothing) };
                self.net.rewind(decided);
                self.net.bar(link);
                (outcome, last_guess) = (Ok(()), Some(link));
            } else if meter.steps() > deadline {
                if let Some(&(_, decided)) = guesses.first() {
                    self.net.rewind(decided);
                }
                return Ok(Finding::Undecided);
            } else if let Some(link) = self.choose(dice) {
                guesses.push((link, self.net.decided()));
                (outcome, last_guess, self.has_guessed) = (self.net.take(link), Some(link), true);
            } else {
                let taken = self.net.links().filter(|&link| self.net.status(link) == Status::Taken);
                return Ok(Finding::Links(taken.map(|link| self.net.ends(link)).collect()));
            }
        }
    }

    /// Applies the rules until none has more to say.
    fn deduce(&mut self) -> Result<(), Conflict> {
        let net = &mut self.net;
        net.settle()?;
        let Some(matching) = &mut self.matching else { return Ok(()) };
        loop {
            matching.prune(net)?;
            let decided = net.decided();
            net.settle()?;
            prune_gates(net, HEAD, TAIL)?;
            net.settle()?;
            if net.need(HEAD) > 0 {
                prune_gates(net, TAIL, HEAD)?;
                net.settle()?;
            }
            if net.decided() == decided {
                return Ok(());
            }
        }
    }

    /// An open link of the vertex to branch on, unless every vertex has what it needs.
    fn choose(&self, dice: &mut Dice) -> Option<Link> {
        let net = &self.net;
        let first = dice.below(net.len());
        let vertices = Vertex::all(net.len()).skip(first).chain(Vertex::all(first));
        let score = |vertex: Vertex| (vertex, net.open(vertex) as f32 / self.weights[vertex]);
        let scores = vertices.filter(|&vertex| net.need(vertex) > 0).map(score);
        let (vertex, _) = scores.min_by(|one, other| one.1.total_cmp(&other.1))?;
        let is_unused =
            |link: Link| self.matching.as_ref().is_some_and(|matching| !matching.uses(link));
        let merit = |&(link, to): &(Link, Vertex)| (is_unused(link), net.open(to), dice.below(64));
        net.open_arms(vertex).min_by_key(merit).map(|(link, _)| link)
    }
}

/// *No way back.* If some squares are reached from the start only through one other, a path that
/// enters them cannot leave, so it ends among them. Squares that are not reached at all leave no
/// tour.
///
/// This applies to the path from the terminal `from`, and bars links of the terminal `to`.
fn prune_gates(net: &mut Net, from: Vertex, to: Vertex) -> Result<(), Conflict> {
    // A depth-first search numbers the vertices from 1, so that each subtree is a range of times.
    let (mut times, mut time) = (vec![0; net.len()], 1);
    times[from] = time;
    let (mut may_end, mut last_cut) = (0..=u32::MAX, to);
    // Each vertex on the way down, its next arm, and the earliest time that its subtree leads to.
    let mut way: Vec<(Vertex, usize, u32)> = vec![(from, 0, time)];
    while let Some((vertex, arm, earliest)) = way.last_mut() {
        if let Some(&(link, next)) = net.arms(*vertex).get(*arm) {
            *arm += 1;
            if next == to || net.status(link) == Status::Barred {
                continue;
            } else if times[next] == 0 {
                time += 1;
                times[next] = time;
                way.push((next, 0, time));
            } else {
                *earliest = times[next].min(*earliest);
            }
            continue;
        }
        let (vertex, earliest) = (*vertex, *earliest);
        way.pop();
        let Some((parent, _, parents_earliest)) = way.last_mut() else { break };
        *parents_earliest = earliest.min(*parents_earliest);
        // The subtree just left is reached only through its parent.
        if earliest >= times[*parent] {
            if times[vertex] > *may_end.start() {
                last_cut = vertex;
            }
            may_end = times[vertex].max(*may_end.start())..=time.min(*may_end.end());
        }
    }
    if let Some(unreached) =
        Vertex::all(net.len()).find(|&vertex| vertex != to && times[vertex] == 0)
    {
        return Err(Conflict(unreached));
    }
    let (kept, lost): (Vec<(Link, Vertex)>, Vec<_>) =
        net.live_arms(to).partition(|&(_, gate)| may_end.contains(&times[gate]));
    if kept.is_empty() || lost.iter().any(|&(link, _)| net.status(link) == Status::Taken) {
        return Err(Conflict(last_cut));
    }
    lost.into_iter().for_each(|(link, _)| net.bar(link));
    Ok(())
}
