//! About how large the layers of a fold will be, which only making them can tell for sure.
//!
//! A full layer has all the states that its frontier allows. At first it has far fewer, and it fills
//! up as more links are decided. How soon is a fit to the layers of some thirty boards, and for the
//! knight that is mostly right to within a half.

use std::collections::BTreeMap;
use std::f64::consts::{LN_2, TAU};
use std::ops::Range;

use itertools::iproduct;

use super::frontier::End;
use super::radix::Radix;
use super::repeats::{WIRE_BYTES, WORTH};
use crate::board::{Colour, Colouring, Wrap};
use crate::graph::order::sweep::{freedom, log_tours, peak};
use crate::graph::{Graph, Vertex};

/// Counts of up to about so many bits lie in their rows.
const NARROW_BITS: f64 = 56.0;

/// The largest count has about this share of the bits that [`log_tours`] gives, and so many more
/// for each end that is free.
const TRUE_BITS: f64 = 0.875;
const END_BITS: f64 = 3.3;

/// Up to so many bytes of wires are kept.
const KEPT_BYTES: f64 = 3e9;

/// How the rows of a layer fill up, or its states. Half of them occur once the *reach* of the steps
/// so far is `power` times their logarithm.
struct Filling {
    /// The reach before the first step, and what each free end, square and link adds to it.
    least: f64,
    end: f64,
    square: f64,
    link: f64,
    power: f64,
    /// What a full layer has, for each one that [`Sizer::profiles`] gives.
    full: f64,
}

const FILLINGS: [Filling; 2] = [
    Filling { least: -0.02, end: 0.92, square: -0.333, link: 0.191, power: 0.457, full: 0.85 },
    Filling { least: -0.43, end: 1.12, square: -0.407, link: 0.253, power: 0.6, full: 1.35 },
];

/// Where moves never cross, few pairings occur. Their logarithm is a fit: this much, so much for each
/// free end, and this share of the logarithm of them all.
const UNCROSSED: [f64; 3] = [1.1, 0.7, 0.7];

/// Of the even colour and the odd.
const SIGNS: [f64; 2] = [1.0, -1.0];

/// About what a layer holds.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) rows: f64,
    pub(super) states: f64,
    /// Those of its largest count.
    pub(super) bits: f64,
    /// Whether its rows and its wires are those of an earlier layer.
    pub(super) is_repeat: bool,
    /// Whether nearly all its rows occur.
    is_full: bool,
}

impl Size {
    pub(super) fn new(rows: f64, states: f64) -> Self {
        Self { rows, states, bits: 0.0, is_repeat: false, is_full: false }
    }

    /// Its step made the `last` layer so many steps ago, and comes so many times more.
    pub(super) fn note_turn(&mut self, last: Self, period: usize, later: usize) {
        self.is_repeat =
            (last.is_repeat || last.is_full && later >= WORTH) && self.wires(period) <= KEPT_BYTES;
    }

    /// The bytes of the wires of so many layers like it.
    pub(super) fn wires(self, layers: usize) -> f64 {
        self.states * (layers * WIRE_BYTES) as f64
    }

    /// The same with other numbers of rows and states.
    pub(super) fn resized(self, [rows, states]: [f64; 2]) -> Self {
        Self { rows, states, ..self }
    }

    /// The same with residues for its counts.
    pub(super) fn reduced(self) -> Self {
        Self { bits: self.bits.min(NARROW_BITS + 1.0), ..self }
    }

    /// Those of the numbers beside its rows, if it has such.
    fn limbs(self) -> Option<f64> {
        let limbs = Radix::new(0, None, false).limbs(self.bits as u32 + 7);
        (self.is_repeat || self.bits > NARROW_BITS).then_some(limbs as f64)
    }

    pub(super) fn bytes(self) -> f64 {
        let narrow = (self.bits / 6.0 - 1.0).clamp(3.0, 8.0);
        16.0 * self.rows + self.limbs().map_or(narrow, |limbs| 0.5 + 8.0 * limbs) * self.states
    }

    /// About the nanoseconds that making it takes.
    pub(super) fn work(self) -> f64 {
        let rows = if self.is_repeat { 0.0 } else { 100.0 * self.rows + 4.5 * self.states };
        2000.0 + self.limbs().map_or(rows, |limbs| 2.5 * rows + (2.0 + limbs) * self.states)
    }

    /// The same of multiplying its counts by their completions, in a half that has this `last` layer.
    pub(super) fn products(self, last: Self) -> f64 {
        let [own, last] = [self, last].map(|size| size.limbs().unwrap_or(0.0));
        0.4 * own * (2.0 * last - own).max(0.0) * self.states
    }
}

/// Follows the steps of a half.
pub(super) struct Sizer<'a> {
    graph: &'a Graph,
    ends: &'a [End],
    /// None unless every move changes colour.
    colouring: Option<Colouring>,
    /// Whether no two moves cross.
    is_plane: bool,
    frontier: BTreeMap<Vertex, Member>,
    /// The links that the finished squares have given the even colour, less those of the odd.
    surplus: f64,
    /// For each colour: the links that the hub may give it, besides that of an anchor, and how
    /// many squares have been offered one.
    hub: [usize; 2],
    takers: [usize; 2],
    /// The hub's links, of which an anchor's is the last if that is still to come.
    hub_links: Range<usize>,
    /// The natural logarithm of about the ways to finish the squares so far.
    log_ways: f64,
    /// What the steps so far have added to the reach of each [`Filling`].
    reach: [f64; 2],
}

/// A square of the frontier.
#[derive(Clone, Copy)]
struct Member {
    /// How many links it was offered, and how many are still to come.
    behind: usize,
    ahead: usize,
    may_end: bool,
    side: usize,
}

impl<'a> Sizer<'a> {
    /// Boards that are counted on the way may have their ends on any colours.
    pub(super) fn new(graph: &'a Graph, ends: &'a [End], has_heads: bool) -> Self {
        let anchor = graph.vertices().zip(ends).find(|(_, end)| **end == End::Always);
        let board = graph.board();
        let mut new = Self {
            graph,
            ends,
            colouring: Colouring::of(board),
            is_plane: !board.is_graph()
                && board.piece().leaps().all(|(down, across)| down + across == 1)
                && board.wrap() != Wrap::Both,
            frontier: BTreeMap::new(),
            surplus: 0.0,
            hub: [2; 2],
            takers: [0; 2],
            hub_links: 0..if ends.is_empty() { 0 } else { 2 - usize::from(anchor.is_some()) },
            log_ways: 0.0,
            reach: [0.0; 2],
        };
        if new.colouring.is_some() && !has_heads {
            let odd: usize = graph.vertices().map(|own| new.side(own)).sum();
            let sizes = [graph.len() - odd, odd];
            new.hub = [0, 1].map(|side| (1 + sizes[side]).saturating_sub(sizes[1 - side]));
            if let Some(side) = anchor.map(|(own, _)| new.side(own)) {
                new.hub[side] = new.hub[side].saturating_sub(1);
            }
        }
        new
    }

    fn side(&self, vertex: Vertex) -> usize {
        let colour = self.colouring.as_ref().map(|own| own.colour(self.graph.square(vertex)));
        usize::from(colour == Some(Colour::Odd))
    }

    fn member(&mut self, vertex: Vertex) -> &mut Member {
        let (end, side) = (self.ends.get(vertex.index()), self.side(vertex));
        let ahead = self.graph.neighbours(vertex).len() + usize::from(end == Some(&End::Always));
        let may_end = end == Some(&End::Maybe);
        self.frontier.entry(vertex).or_insert(Member { behind: 0, ahead, may_end, side })
    }

    /// The graph has its squares in the order in which they are finished.
    pub(super) fn finish(&mut self, vertex: Vertex) {
        let later = self.graph.neighbours(vertex).filter(|&near| near > vertex);
        self.log_ways += log_tours([self.graph.neighbours(vertex).len()].into_iter());
        later.chain([vertex]).for_each(|near| self.offer([vertex, near], false));
        self.frontier.remove(&vertex);
        self.surplus -= 2.0 * SIGNS[self.side(vertex)];
        // A corridor takes nothing from the room that it leads to.
        self.reach = [0, 1].map(|kind| (self.reach[kind] + FILLINGS[kind].square).max(0.0));
    }

    /// A link that is shared stays ahead, for the other half.
    pub(super) fn offer(&mut self, [one, other]: [Vertex; 2], is_shared: bool) {
        let (side, end) = (self.side(one), self.ends.get(one.index()));
        if one != other {
            self.reach = [0, 1].map(|kind| self.reach[kind] + FILLINGS[kind].link);
            for own in [one, other] {
                let own = self.member(own);
                (own.behind, own.ahead) = (own.behind + 1, own.ahead - usize::from(!is_shared));
            }
        } else if end == Some(&End::Always) {
            let own = self.member(one);
            (own.behind, own.ahead) = (own.behind + 1, own.ahead - 1);
            (self.hub_links, self.surplus) = (1..2, self.surplus + SIGNS[side]);
        } else if end == Some(&End::Maybe) {
            let own = self.member(one);
            (own.behind, own.may_end) = (own.behind + 1, is_shared);
            self.takers[side] += 1;
        }
    }

    /// About the sum, over the profiles that the frontier allows, of `z` to the power of their ends.
    ///
    /// A square may lack links only if the hub can make them up, so the profiles are a polynomial in
    /// what they lack. Their colours must balance, for which the normal distribution gives the chance.
    fn profiles(&self, z: f64) -> f64 {
        let (mut by_lack, mut mean, mut variance) = ([1.0, 0.0, 0.0], 0.0, 0.1);
        for &Member { behind, ahead, may_end, side } in self.frontier.values() {
            let ways = |links: usize, lack: usize| match links {
                _ if links > behind || 2_usize.saturating_sub(links + ahead) != lack => 0.0,
                1 => z,
                _ => 1.0,
            };
            let [fed, short] = [0, 1].map(|lack| [0, 1, 2].map(|links| ways(links, lack)));
            let [all, lacking] = [fed, short].map(|own| own.iter().sum::<f64>());
            let lacking = if may_end { lacking } else { 0.0 };
            let [none, one, two] = by_lack;
            by_lack = [none * all, one * all + none * lacking, two * all + one * lacking];
            let links = if all > 0.0 { (fed[1] + 2.0 * fed[2]) / all } else { 1.0 };
            mean += SIGNS[side] * links;
            variance += if all > 0.0 { (fed[1] + 4.0 * fed[2]) / all - links * links } else { 0.0 };
        }
        let Range { start, end } = self.hub_links;
        let [evens, odds] = [0, 1].map(|side| 0..=self.hub[side].min(self.takers[side]));
        let each = iproduct!(evens, odds).filter(|(even, odd)| start + even + odd <= end);
        let profiles = |(even, odd): (usize, usize)| {
            let gap = mean - self.surplus - even as f64 + odd as f64;
            let balanced = (-gap * gap / 2.0 / variance).exp() / (TAU * variance).sqrt();
            let links = start + even + odd;
            by_lack[..=end - links].iter().sum::<f64>()
                * if self.colouring.is_some() { balanced } else { 0.5 }
                * if links == 1 { z } else { 1.0 }
        };
        each.map(profiles).sum()
    }

    pub(super) fn size(&self) -> Size {
        let mut freedoms = [0; 3];
        let kinds = self.frontier.values().filter_map(|own| freedom(own.behind, own.ahead));
        kinds.for_each(|kind| freedoms[kind] += 1);
        let (z, ends) = (peak(freedoms), self.hub_links.len() as f64);
        let mut all = [self.profiles(1.0), self.profiles(z) * (-z * z / 2.0).exp()];
        if self.is_plane {
            let [least, end, power] = UNCROSSED;
            all[1] = all[1].min((least + end * ends).exp() * all[1].powf(power));
        }
        // So many do not occur yet for each that does.
        let missing = |kind: usize| {
            let Filling { least, end, power, .. } = FILLINGS[kind];
            (power * all[kind].max(1.0).ln() - least - end * ends - self.reach[kind]).exp()
        };
        let [rows, states] =
            [0, 1].map(|kind| (FILLINGS[kind].full * all[kind] / (1.0 + missing(kind))).max(1.0));
        let bits = TRUE_BITS * self.log_ways / LN_2 + END_BITS * (ends - 1.0);
        Size { bits, is_full: missing(0) < 0.05, ..Size::new(rows, states) }
    }
}
