//! The tree of every path that the plain rule allows.

use rustc_hash::FxHashMap;

use crate::graph::{Bitboard, Layout, Vertex};
use crate::run::watch::{Stopped, Watcher};

/// The most ties that are followed from one start, for any piece but the flat knight, whose trees
/// are all within reach. They fill a table of 50 MB.
const MOST_TIES: usize = 900_000;

/// The paths on from one standing. Lengths are in moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tree {
    pub(super) paths: u64,
    pub(super) tours: u64,
    pub(super) chance: f64,
    pub(super) worst: u8,
    pub(super) best: u8,
}

/// The piece's square, and those unvisited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Standing {
    pub(super) at: Vertex,
    pub(super) unvisited: Bitboard,
}

impl Standing {
    pub(super) fn after(self, step: Vertex) -> Self {
        Self { at: step, unvisited: self.unvisited.without(step) }
    }

    /// Follows the rule to its next tie, and gives the moves tied there: none if it stopped.
    pub(super) fn advance(&mut self, layout: &Layout) -> Bitboard {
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
pub(super) enum Halt {
    Stopped,
    /// It has too many ties, or more paths than 64 bits can count.
    OutOfReach,
}

/// Sums trees of ties. Many ways of breaking them meet again, so trees are cached by standing.
pub(super) struct Forest<'a> {
    layout: &'a Layout,
    watcher: &'a dyn Watcher,
    known: FxHashMap<Standing, Tree>,
    /// When the cache is emptied. If it never is, the search gives up at [`MOST_TIES`] instead.
    most_known: Option<usize>,
}

impl<'a> Forest<'a> {
    pub(super) fn new(layout: &'a Layout, cache_size: usize, watcher: &'a dyn Watcher) -> Self {
        // A table may be under half full, and holds its old self too while it grows.
        let most_known = (cache_size / size_of::<(Standing, Tree)>() / 4).max(1);
        let most_known = layout.board().is_flat_knight().then_some(most_known);
        Self { layout, watcher, known: FxHashMap::default(), most_known }
    }

    pub(super) fn tree(&mut self, from: Standing) -> Result<Tree, Halt> {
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
    pub(super) fn path(
        &mut self,
        mut standing: Standing,
        cost: fn(Tree) -> u8,
    ) -> Result<Vec<Vertex>, Halt> {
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
