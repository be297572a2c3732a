//! The symmetries of a graph, which has no sides to turn.
//!
//! Each vertex gets a shade from those of its neighbours, round after round, until no shade splits.
//! A symmetry keeps the shades. Singling out one vertex after another makes them all differ, and a
//! symmetry is another choice of vertices that ends in the same shades.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::symmetry::{Images, classes};
use super::{Board, Square, SquareMap};

/// A graph that needs more vertices singled out than this has too many symmetries to be of use.
const DEEPEST: usize = 64;

type Shades = SquareMap<u64>;

/// Some symmetries that were found in about so many `steps`, and whether they make all the others.
pub(super) fn generators(board: &Board, steps: u64) -> (Vec<Images>, bool) {
    let (mut search, mut found) = (Search { board, steps, chain: Vec::new() }, Vec::new());
    let is_whole = search.run(&mut found).is_some();
    (found, is_whole)
}

/// Its methods give nothing once the steps are spent.
struct Search<'a> {
    board: &'a Board,
    steps: u64,
    /// The shades at first, and after each choice.
    chain: Vec<Shades>,
}

impl Search<'_> {
    fn run(&mut self, found: &mut Vec<Images>) -> Option<()> {
        let (board, mut chosen) = (self.board, Vec::new());
        let mut shades = self.refined(SquareMap::new(board, 0))?;
        loop {
            let counts = board.squares().map(|own| shades[own]).counts();
            self.chain.push(shades.clone());
            let Some(square) = board.squares().find(|&own| counts[&shades[own]] > 1) else { break };
            chosen.push(Some(square).filter(|_| chosen.len() < DEEPEST)?);
            shades = self.singled_out(&shades, square)?;
        }
        // Those found at a greater depth keep the earlier choices, so they make orbits here too.
        for (depth, &square) in chosen.iter().enumerate().rev() {
            let shades = self.chain[depth].clone();
            let mut tried = FxHashSet::from_iter([square]);
            for image in board.squares().filter(|&own| shades[own] == shades[square]) {
                if tried.insert(image) {
                    found.extend(self.complete(&chosen, depth, &shades, image)?);
                    tried =
                        classes(board, found, tried.into_iter()).into_iter().flatten().collect();
                }
            }
        }
        Some(())
    }

    /// A symmetry that takes the choice at `depth` to `image`, where the earlier ones have led to
    /// these shades.
    fn complete(
        &mut self,
        chosen: &[Square],
        depth: usize,
        shades: &Shades,
        image: Square,
    ) -> Option<Option<Images>> {
        let (board, shades) = (self.board, self.singled_out(shades, image)?);
        let own = &self.chain[depth + 1];
        let all = |shades: &Shades| board.squares().map(|own| shades[own]).sorted().collect_vec();
        if all(own) != all(&shades) {
            return Some(None);
        }
        let Some(shade) = chosen.get(depth + 1).map(|&next| own[next]) else {
            let squares = FxHashMap::from_iter(board.squares().map(|own| (shades[own], own)));
            let image = |square: Square| squares[&own[square]];
            return Some(board.is_kept_by(image).then(|| board.images(image)));
        };
        for image in board.squares().filter(|&own| shades[own] == shade) {
            if let Some(found) = self.complete(chosen, depth + 1, &shades, image)? {
                return Some(Some(found));
            }
        }
        Some(None)
    }

    fn singled_out(&mut self, shades: &Shades, square: Square) -> Option<Shades> {
        let mut shades = shades.clone();
        shades[square] = mixed(0, shades[square]);
        self.refined(shades)
    }

    fn refined(&mut self, mut shades: Shades) -> Option<Shades> {
        let (board, mut count) = (self.board, 0);
        loop {
            let (mut next, mut steps) = (shades.clone(), 0);
            for own in board.squares() {
                let near = board.neighbours(own).map(|other| (1, other));
                let used = board.used_from(own).map(|other| (2, other));
                let avoided = board.avoided_from(own).map(|other| (3, other));
                next[own] = mixed(4, shades[own]);
                for (kind, other) in near.chain(used).chain(avoided) {
                    next[own] = next[own].wrapping_add(mixed(kind, shades[other]));
                    steps += 1;
                }
            }
            self.steps = self.steps.checked_sub(steps + 4 * board.square_count() as u64)?;
            let different = FxHashSet::from_iter(board.squares().map(|own| next[own])).len();
            if different <= count {
                return Some(shades);
            }
            (shades, count) = (next, different);
        }
    }
}

/// Sums of these seldom agree by chance. Where they do, the search only takes longer.
fn mixed(kind: u8, shade: u64) -> u64 {
    let once = FxBuildHasher.hash_one((kind, shade));
    FxBuildHasher.hash_one(once ^ once >> 29)
}
