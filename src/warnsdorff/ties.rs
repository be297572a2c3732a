//! What the plain rule can do from one start, over all the ways to break its ties: a [`Forest`]
//! sums the tree of its paths, and [`Orders`] counts the move orders that lead down it to a tour.

use rustc_hash::FxHashMap;

use crate::board::{Board, Route, Step};
use crate::graph::{Bitboard, Layout, Vertex};
use crate::run::watch::{Stopped, Watcher};
use crate::solve::rule::MOST_ORDERED;

/// The most ties that are followed from one start, for any piece but the flat knight, whose trees
/// are all within reach. They fill a table of 50 MB.
const MOST_TIES: usize = 900_000;

/// All the paths of the plain rule from one start, over every way to break its ties.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ties {
    /// How many there are.
    pub paths: u64,
    /// How many of them are tours.
    pub tours: u64,
    /// The chance of a tour, if each tie is a fair draw.
    pub chance: f64,
    /// One of the shortest.
    pub worst: Route,
    /// One of the longest.
    pub best: Route,
    /// How many move orders give a tour. A piece of more than eight moves has no orders.
    pub orders: Option<u32>,
}

impl Ties {
    /// Follows the ties from `start` with a cache of so many bytes, unless they are out of reach.
    pub(super) fn follow(
        layout: &Layout,
        start: Vertex,
        orders: Option<&Orders>,
        cache_size: usize,
        watcher: &dyn Watcher,
    ) -> Result<Option<Self>, Stopped> {
        watcher.carry_on()?;
        let standing = Standing { at: start, unvisited: layout.vertices().without(start) };
        // A table may be under half full, and holds its old self too while it grows.
        let most_known = (cache_size / size_of::<(Standing, Tree)>() / 4).max(1);
        let most_known = layout.board().is_flat_knight().then_some(most_known);
        let mut forest = Forest { layout, watcher, known: FxHashMap::default(), most_known };
        let mut sum = || {
            let Tree { paths, tours, chance, .. } = forest.tree(standing)?;
            let worst = layout.route(forest.path(standing, |tree| tree.worst)?);
            let best = layout.route(forest.path(standing, |tree| u8::MAX - tree.best)?);
            // No order puts a move after itself, so that set has them all.
            let count = |orders: &Orders| orders.succeeding(standing, &orders.preferring[0][0]);
            let orders = orders.map(|orders| if tours == 0 { 0 } else { count(orders) });
            Ok(Self { paths, tours, chance, worst, best, orders })
        };
        match sum() {
            Ok(ties) => Ok(Some(ties)),
            Err(Halt::OutOfReach) => Ok(None),
            Err(Halt::Stopped) => Err(Stopped),
        }
    }
}

/// The paths on from one standing. Lengths are in moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tree {
    paths: u64,
    tours: u64,
    chance: f64,
    worst: u8,
    best: u8,
}

/// The piece's square, and those unvisited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Standing {
    at: Vertex,
    unvisited: Bitboard,
}

impl Standing {
    fn after(self, step: Vertex) -> Self {
        Self { at: step, unvisited: self.unvisited.without(step) }
    }

    /// Follows the rule to its next tie, and gives the moves tied there: none if it stopped.
    fn advance(&mut self, layout: &Layout) -> Bitboard {
        loop {
            match self.allowed(layout) {
                tied if tied.has_several() => return tied,
                only => match only.first() {
                    Some(step) => *self = self.after(step),
                    None => return only,
                },
            }
        }
    }

    fn allowed(self, layout: &Layout) -> Bitboard {
        let (mut fewest, mut tied) = (usize::MAX, Bitboard::EMPTY);
        for next in layout.moves(self.at) & self.unvisited {
            let exits = (layout.moves(next) & self.unvisited).len();
            if exits < fewest {
                (fewest, tied) = (exits, next.bit());
            } else if exits == fewest {
                tied |= next.bit();
            }
        }
        tied
    }
}

/// Why a tree was not summed.
enum Halt {
    Stopped,
    /// It has too many ties, or more paths than 64 bits can count.
    OutOfReach,
}

/// Sums trees of ties. Many ways of breaking them meet again, so trees are cached by standing.
struct Forest<'a> {
    layout: &'a Layout,
    watcher: &'a dyn Watcher,
    known: FxHashMap<Standing, Tree>,
    /// When the cache is emptied. If it never is, the search gives up at [`MOST_TIES`] instead.
    most_known: Option<usize>,
}

impl Forest<'_> {
    fn tree(&mut self, from: Standing) -> Result<Tree, Halt> {
        let mut standing = from;
        let tied = standing.advance(self.layout);
        let tree = if tied.is_empty() {
            let tours = u8::from(standing.unvisited.is_empty());
            Tree { paths: 1, tours: tours.into(), chance: tours.into(), worst: 0, best: 0 }
        } else if let Some(&tree) = self.known.get(&standing) {
            tree
        } else {
            self.branch(standing, tied)?
        };
        let moves = (from.unvisited.len() - standing.unvisited.len()) as u8;
        Ok(Tree { worst: tree.worst + moves, best: tree.best + moves, ..tree })
    }

    fn branch(&mut self, standing: Standing, tied: Bitboard) -> Result<Tree, Halt> {
        let mut sum = Tree { paths: 0, tours: 0, chance: 0.0, worst: u8::MAX, best: 0 };
        for step in tied {
            let tree = self.tree(standing.after(step))?;
            sum = Tree {
                paths: sum.paths.checked_add(tree.paths).ok_or(Halt::OutOfReach)?,
                // The tours are among the paths, so they fit too.
                tours: sum.tours + tree.tours,
                chance: sum.chance + tree.chance,
                worst: sum.worst.min(tree.worst + 1),
                best: sum.best.max(tree.best + 1),
            };
        }
        sum.chance /= tied.len() as f64;
        match self.most_known {
            Some(most) if self.known.len() == most => self.known.clear(),
            None if self.known.len() == MOST_TIES => return Err(Halt::OutOfReach),
            _ => {}
        }
        if self.known.len().is_multiple_of(1 << 12) {
            self.watcher.carry_on().map_err(|Stopped| Halt::Stopped)?;
        }
        self.known.insert(standing, sum);
        Ok(sum)
    }

    /// The path, with its start, that always takes the first move whose tree has the least `cost`.
    fn path(&mut self, mut standing: Standing, cost: fn(Tree) -> u8) -> Result<Vec<Vertex>, Halt> {
        let mut path = vec![standing.at];
        loop {
            let moves = standing.allowed(self.layout).into_iter();
            let costs = moves.map(|step| Ok((cost(self.tree(standing.after(step))?), step)));
            let Some(&(_, step)) = costs.collect::<Result<Vec<_>, Halt>>()?.iter().min() else {
                return Ok(path);
            };
            path.push(step);
            standing = standing.after(step);
        }
    }
}

/// A set of move orders, a bit for each by its number.
type OrderSet = Vec<u64>;

/// How many orders the piece's moves have, if it has any and they are not too many to try.
pub(crate) fn order_count(board: &Board) -> Option<u32> {
    let moves = board.steps().len();
    (1..=MOST_ORDERED).contains(&moves).then(|| (1..=moves as u32).product())
}

pub(super) struct Orders<'a> {
    layout: &'a Layout,
    steps: Vec<Step>,
    /// For each two moves, the orders that do not put the first after the second.
    preferring: Vec<Vec<OrderSet>>,
}

impl<'a> Orders<'a> {
    /// The orders of the piece's moves, unless it has too many.
    pub(super) fn new(layout: &'a Layout) -> Option<Self> {
        let (steps, count) = (layout.board().steps(), order_count(layout.board())?);
        let moves = steps.len();
        // An order's number, in the factorial base, picks each move's rank among those still free.
        let ranks = |mut number: usize| {
            let mut ranks: [u8; MOST_ORDERED] = std::array::from_fn(|rank| rank as u8);
            for last in (1..moves).rev() {
                ranks.swap(last, number % (last + 1));
                number /= last + 1;
            }
            ranks
        };
        let orders: Vec<[u8; MOST_ORDERED]> = (0..count as usize).map(ranks).collect();
        let preferring = |first: usize, second: usize| {
            let push = |word: u64, ranks: &[u8; MOST_ORDERED]| {
                word << 1 | u64::from(ranks[first] <= ranks[second])
            };
            orders
                .chunks(u64::BITS as usize)
                .map(|orders| orders.iter().rev().fold(0, push))
                .collect()
        };
        let preferring =
            (0..moves).map(|first| (0..moves).map(|second| preferring(first, second)).collect());
        Some(Self { layout, steps, preferring: preferring.collect() })
    }

    /// Walks the tree of ties with the orders still on each path, and stops where there are none.
    /// Round a seam two moves may lead to one square. The orders of each are then followed apart.
    fn succeeding(&self, mut standing: Standing, orders: &OrderSet) -> u32 {
        let (layout, tied) = (self.layout, standing.advance(self.layout));
        if standing.unvisited.is_empty() {
            return orders.iter().map(|word| word.count_ones()).sum();
        }
        let leads_to =
            |&step: &Step| layout.find(layout.board().after(layout.square(standing.at), step));
        let moves = self.steps.iter().map(leads_to).enumerate();
        let moves: Vec<(usize, Vertex)> = moves
            .filter_map(|(digit, to)| Some((digit, to.filter(|&to| tied.contains(to))?)))
            .collect();
        let succeeding = |&(digit, to): &(usize, Vertex)| {
            let mut choosing = orders.clone();
            for &(rival, _) in moves.iter().filter(|&&(rival, _)| rival != digit) {
                choosing.iter_mut().zip(&self.preferring[digit][rival]).for_each(|(a, b)| *a &= b);
            }
            if choosing.iter().any(|&word| word != 0) {
                self.succeeding(standing.after(to), &choosing)
            } else {
                0
            }
        };
        moves.iter().map(succeeding).sum()
    }
}
