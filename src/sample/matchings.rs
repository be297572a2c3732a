//! A random tour as two random matchings: its odd moves and its even ones.
//!
//! A path, with a hub before its first square and another after its last, is one pair of perfect
//! matchings. So two are drawn, and kept if they make a single path. They are drawn in step, since
//! most pairs soon share a link, and can be dropped there. On 8×8 about one pair in 200,000 is kept.

use super::table::{FIRST, HUBS, LAST, OWN, State, Table};
use super::wanted::{Wanted, out_of_reach};
use crate::board::Square;
use crate::graph::order::lines;
use crate::graph::{Graph, Vertex};
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// On more squares than this, too few pairs make a path.
const MOST_SQUARES: usize = 256;

/// The most pairs that a tour may take, on average. That is about a minute.
const WORST_ODDS: f64 = 2e8;

/// The most pairs of one attempt.
const TRIALS: f64 = 4096.0;

/// The pairs that measure the odds.
const PILOTS: usize = 1024;

/// Mates that are no square's place.
const HUB: u16 = u16::MAX;
const NO_MATE: u16 = HUB - 1;

pub(super) struct Matchings {
    graph: Graph,
    table: Table,
    roots: [State; 2],
    /// About how many pairs are drawn for each tour.
    pub(super) odds: f64,
}

/// Two matchings, as far as they are drawn. The first has the path's first move.
#[derive(Clone)]
struct Pair {
    states: [State; 2],
    /// The place of each square's mate in each matching.
    mates: Vec<[u16; 2]>,
    first: usize,
}

impl Pair {
    /// Whether a square's fragment has closed, or reached both hubs, without some of the squares.
    /// Mates that are not drawn yet must be blank.
    fn is_cut_short(&self, place: usize) -> bool {
        let mut len = 1;
        for mut side in 0..2 {
            let mut next = self.mates[place][side];
            while let Some(mates) = self.mates.get(usize::from(next)) {
                if usize::from(next) == place {
                    return true;
                }
                side ^= 1;
                (next, len) = (mates[side], len + 1);
            }
            len = if next == HUB { len } else { self.mates.len() };
        }
        len < self.mates.len()
    }
}

impl Matchings {
    /// None if there is no tour. Unless it soon makes one it is out of reach, so that drawing cannot
    /// go on for ever.
    pub(super) fn new(wanted: &Wanted, watcher: &dyn Watcher) -> Result<Option<Self>, Error> {
        let (board, refusal) = (&wanted.board, || out_of_reach(&wanted.board));
        let graph = Some(board).filter(|board| board.square_count() <= MOST_SQUARES);
        let graph =
            graph.and_then(|board| lines::with_short_links(board, OWN.leading_zeros() as usize));
        let graph = graph.ok_or_else(refusal)?;
        let ways = |vertex: Vertex| {
            let is_in = |ends: &[Square]| u64::from(ends.contains(&graph.square(vertex)));
            let hubs = (is_in(&wanted.firsts) * FIRST) | (is_in(&wanted.lasts) * LAST);
            let later = graph.neighbours(vertex).filter(|&mate| mate > vertex);
            later.fold(hubs, |ways, mate| ways | OWN << (mate.index() - vertex.index()))
        };
        let taken = if graph.len().is_multiple_of(2) { [HUBS, 0] } else { [FIRST, LAST] };
        let table = Table::new(graph.vertices().map(ways).collect(), taken, watcher)?;
        let table = table.ok_or_else(refusal)?;
        let [Some(odd), Some(even)] = taken.map(|hubs| table.root(hubs)) else { return Ok(None) };
        let matchings = Self { graph, table, roots: [odd, even], odds: 1.0 };
        Ok(Some(Self { odds: matchings.measure(wanted).ok_or_else(refusal)?, ..matchings }))
    }

    /// Draws many pairs side by side, and replaces those that fail with copies of the others. The
    /// shares that survive each square multiply to about the chance of a tour.
    fn measure(&self, wanted: &Wanted) -> Option<f64> {
        let (mut pairs, dice, mut odds) = (vec![self.blank(); PILOTS], &mut Dice::new(0), 1.0);
        for place in 0..=self.graph.len() {
            pairs.retain_mut(|pair| match place < self.graph.len() {
                true => self.advance(pair, place, dice) && !pair.is_cut_short(place),
                false => self.path(pair).is_some_and(|p| wanted.admits(p[0], p[p.len() - 1])),
            });
            let survivors = pairs.len();
            odds *= PILOTS as f64 / survivors as f64;
            if odds > WORST_ODDS {
                return None;
            }
            (survivors..PILOTS).for_each(|_| pairs.push(pairs[dice.below(survivors)].clone()));
        }
        Some(odds)
    }

    fn blank(&self) -> Pair {
        Pair { states: self.roots, mates: vec![[NO_MATE; 2]; self.graph.len()], first: 0 }
    }

    /// The first path that some pairs make, if any does.
    pub(super) fn attempt(&self, dice: &mut Dice) -> Option<Vec<Square>> {
        let mut pair = self.blank();
        (0..self.odds.min(TRIALS) as u32).find_map(|_| {
            pair.states = self.roots;
            let is_whole = (0..self.graph.len()).all(|at| self.advance(&mut pair, at, dice));
            is_whole.then(|| self.path(&pair)).flatten()
        })
    }

    /// Gives a square the mates that it lacks, and says whether the pair can still be a path.
    #[inline(always)]
    fn advance(&self, pair: &mut Pair, place: usize, dice: &mut Dice) -> bool {
        for (side, state) in pair.states.iter_mut().enumerate() {
            if state.place() != place {
                continue;
            }
            let Some(way) = self.table.draw(state, dice) else { return false };
            if way & HUBS == 0 {
                let mate = place + (way / OWN).ilog2() as usize;
                (pair.mates[place][side], pair.mates[mate][side]) = (mate as u16, place as u16);
            } else {
                pair.mates[place][side] = HUB;
                pair.first = if way == FIRST { place } else { pair.first };
            }
        }
        pair.mates[place][0] != pair.mates[place][1]
    }

    /// The path from the first hub, unless loops take some of the squares.
    fn path(&self, pair: &Pair) -> Option<Vec<Square>> {
        let (mut path, mut place) = (Vec::with_capacity(self.graph.len()), pair.first);
        while let Some(mates) = pair.mates.get(place) {
            let next = mates[path.len() % 2].into();
            path.push(self.graph.square(Vertex::new(place)));
            place = next;
        }
        Some(path).filter(|path| path.len() == self.graph.len())
    }
}
