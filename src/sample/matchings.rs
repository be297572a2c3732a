//! A random tour as two random matchings: its odd moves and its even ones.
//!
//! A path, with a hub before its first square and another after its last, is one pair of perfect
//! matchings. So two are drawn, and kept if they make a single path. They are drawn in step, since
//! most pairs soon share a link, and can be dropped there.

use super::method::{Room, Setup};
use super::table::{FIRST, HUBS, LAST, OWN, State, Table};
use super::wanted::Wanted;
use crate::board::{Board, Square, SquareMap};
use crate::run::dice::Dice;
use crate::run::error::Error;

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
    squares: Vec<Square>,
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
    /// It is ready only once it has made a tour, so that drawing cannot go on for ever.
    pub(super) fn new(wanted: &Wanted, room: Room) -> Result<Setup<Self>, Error> {
        let board = &wanted.board;
        let ordered = (board.square_count() <= MOST_SQUARES).then(|| order(wanted)).flatten();
        let Some((squares, ways)) = ordered else { return Ok(Setup::TooHard) };
        let taken = if squares.len().is_multiple_of(2) { [HUBS, 0] } else { [FIRST, LAST] };
        let Some(table) = Table::new(ways, taken, room)? else { return Ok(Setup::TooHard) };
        let [Some(odd), Some(even)] = taken.map(|hubs| table.root(hubs)) else {
            return Ok(Setup::NoTour);
        };
        let matchings = Self { squares, table, roots: [odd, even], odds: 1.0 };
        Ok(match matchings.measure(wanted) {
            Some(odds) => Setup::Ready(Self { odds, ..matchings }),
            None => Setup::TooHard,
        })
    }

    /// Draws many pairs side by side, and replaces those that fail with copies of the others. The
    /// shares that survive each square multiply to about the chance of a tour.
    fn measure(&self, wanted: &Wanted) -> Option<f64> {
        let (mut pairs, dice, mut odds) = (vec![self.blank(); PILOTS], &mut Dice::new(0), 1.0);
        for place in 0..=self.squares.len() {
            pairs.retain_mut(|pair| match place < self.squares.len() {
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
        Pair { states: self.roots, mates: vec![[NO_MATE; 2]; self.squares.len()], first: 0 }
    }

    /// The first path that some pairs make, if any does.
    pub(super) fn attempt(&self, dice: &mut Dice) -> Option<Vec<Square>> {
        let mut pair = self.blank();
        (0..self.odds.min(TRIALS) as u32).find_map(|_| {
            pair.states = self.roots;
            let is_whole = (0..self.squares.len()).all(|at| self.advance(&mut pair, at, dice));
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
        let (mut path, mut place) = (Vec::with_capacity(self.squares.len()), pair.first);
        while let Some(&square) = self.squares.get(place) {
            place = pair.mates[place][path.len() % 2].into();
            path.push(square);
        }
        Some(path).filter(|path| path.len() == self.squares.len())
    }
}

/// The squares by rows or by columns, whichever keeps linked ones nearer, with the ways of each.
/// None if they are too far apart for the bits of a key.
fn order(wanted: &Wanted) -> Option<(Vec<Square>, Vec<u64>)> {
    let board = &wanted.board;
    let orders = [false, true].into_iter().filter_map(|is_by_cols| {
        let squares = by_lines(board, is_by_cols);
        let mut places = SquareMap::new(board, 0_u32);
        squares.iter().zip(0..).for_each(|(&square, place)| places[square] = place);
        let ways = |&square: &Square| {
            let hub = |ends: &[Square], hub: u64| if ends.contains(&square) { hub } else { 0 };
            let hubs = hub(&wanted.firsts, FIRST) | hub(&wanted.lasts, LAST);
            let mut gaps =
                board.neighbours(square).filter_map(|n| places[n].checked_sub(places[square]));
            gaps.try_fold(hubs, |ways, gap| Some(ways | 1_u64.checked_shl(OWN.ilog2() + gap)?))
        };
        let ways: Vec<u64> = squares.iter().map(ways).collect::<Option<_>>()?;
        Some((squares, ways))
    });
    orders.min_by_key(|(_, ways)| ways.iter().map(|way| (way | OWN).ilog2()).sum::<u32>())
}

/// Lines that make a ring are taken from both ends inwards.
fn by_lines(board: &Board, is_by_cols: bool) -> Vec<Square> {
    let (side, is_ring) = match is_by_cols {
        true => (board.cols(), board.wrap().joins_cols()),
        false => (board.rows(), board.wrap().joins_rows()),
    };
    let mut squares: Vec<Square> = board.squares().collect();
    squares.sort_by_key(|square| {
        let line = if is_by_cols { square.col() } else { square.row() };
        if is_ring { (2 * line).min(2 * (side - line) - 1) } else { line }
    });
    squares
}
