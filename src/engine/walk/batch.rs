//! The walk's inner loop: backtracking without a branch, on a batch of positions at a time.
//!
//! The path grows from both of its ends. After every other move they stand on one colour, and the
//! one with fewer moves goes on. So the positions of a level all move to the same colour.

use std::ops::Range;

use super::halves::{Halves, Leaps};
use crate::board::Colour;
use crate::engine::position::FixedEnds;
use crate::engine::tally::Found;
use crate::graph::Layout;
use crate::graph::lanes::{GROUP, Kernel, Sieve, Word};
use crate::run::watch::{Stopped, Watcher};

/// The positions stepped at once.
pub(crate) const BATCH: usize = 256;

/// With four squares between the ends, each move that the pruning allows leads to exactly one path.
/// The rules leave a choice only where two squares share three neighbours, and no two squares do.
pub(super) const SETTLED: usize = 4;

/// Batches between two looks at the watcher.
const POLL: u32 = 1 << 12;

/// Positions that have as many squares left, by columns.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Level<W> {
    /// The moves still to try: never none.
    untried: [W; 2 * BATCH + GROUP],
    /// The squares between the ends that have the colour of those moves.
    ahead: [W; 2 * BATCH + GROUP],
    /// Those of the other colour.
    beyond: [W; 2 * BATCH + GROUP],
    /// The moves of the path's other end.
    waiting: [W; 2 * BATCH + GROUP],
    len: usize,
}

impl<W: Word> Level<W> {
    pub(super) const EMPTY: Self = {
        let column = [W::ZERO; 2 * BATCH + GROUP];
        Self { untried: column, ahead: column, beyond: column, waiting: column, len: 0 }
    };

    #[inline(always)]
    fn push(&mut self, sieve: impl Sieve, rows: [&[W]; 4]) {
        let Self { untried, ahead, beyond, waiting, len } = self;
        let spare =
            [&mut untried[*len..], &mut ahead[*len..], &mut beyond[*len..], &mut waiting[*len..]];
        *len += sieve.sift(rows, spare);
    }
}

/// The moves of the end that goes on after `step`, and those of the other, by the rules of
/// [`Position::moves`](crate::engine::position::Position::moves). Only squares of the next colour
/// lose a neighbour, so only they can have become weak. Both ends can enter them if they are
/// `ALIKE` in colour. One more rule holds, as either end might go on:
///
/// - *Stuck end.* An end with no move is never joined to the other, so the position is dead.
#[inline(always)]
fn moves_after<W: Word, const ALIKE: bool>(
    leaps: Leaps,
    [step, left_ahead, beyond, waiting]: [W; 4],
) -> [W; 2] {
    let (usable, weak) = (beyond & leaps.once(left_ahead), beyond & !leaps.twice(left_ahead));
    let near = leaps.once(step) & usable;
    if !ALIKE {
        let waiting = waiting & left_ahead;
        return [entering(near, weak).only_if(waiting.any()), waiting];
    }
    // A weak square that one end cannot take falls to the other.
    let waiting = waiting & usable;
    let (one, other) = (entering(near, weak & !waiting), entering(waiting, weak & !near));
    // A stuck end has the fewest moves, so it is the one chosen.
    if other.len() < one.len() { [other, one] } else { [one, other] }
}

/// Those of the `moves` that leave no `urgent` square behind.
#[inline(always)]
fn entering<W: Word>(moves: W, urgent: W) -> W {
    (moves & urgent.or_else(moves)).only_if(!urgent.rest().any())
}

/// Counts paths that have more than [`SETTLED`] squares between their ends.
pub(super) struct Walk<'a, W> {
    pub(super) layout: &'a Layout,
    pub(super) halves: &'a Halves,
    pub(super) span: FixedEnds,
    /// Room to work in, kept from task to task.
    pub(super) levels: &'a mut Vec<Level<W>>,
    pub(super) watcher: &'a dyn Watcher,
}

impl<W: Word> Kernel for Walk<'_, W> {
    type Output = Result<Found, Stopped>;

    /// Works the deepest level that has a whole batch, which bounds every level at two batches.
    /// Only the shallowest, which nothing will refill, is worked in part batches.
    #[inline(always)]
    fn run(mut self, sieve: impl Sieve) -> Result<Found, Stopped> {
        let first = self.halves.colour(self.span.from).other();
        let depths = self.plant(first);
        let mut out = Stepped::ZERO;
        let (mut found, mut batches) = (Found::default(), 0_u32);
        let (mut shallowest, mut depth) = (0, 0);
        while shallowest < depths {
            let level = &mut self.levels[depth];
            if level.len < BATCH && depth > shallowest {
                depth -= 1;
                continue;
            } else if level.len == 0 {
                (shallowest, depth) = (depth + 1, depth + 1);
                continue;
            }
            let taken = level.len.saturating_sub(BATCH)..level.len;
            level.untried[level.len..][..GROUP].fill(W::ZERO);
            level.len = taken.start;
            found.nodes += taken.len() as u64;
            let (colour, leaps) = (first.after(depth), self.halves.leaps(first.after(depth)));
            let rows = [&level.untried[..], &level.ahead, &level.beyond, &level.waiting];
            let [again, children] = match colour == self.halves.colour(self.span.to) {
                true => out.step(
                    rows,
                    taken,
                    #[inline(always)]
                    |_, row| moves_after::<W, true>(leaps, row),
                ),
                false => out.step(
                    rows,
                    taken,
                    #[inline(always)]
                    |_, row| moves_after::<W, false>(leaps, row),
                ),
            };
            level.push(sieve, again);
            if depth + 1 < depths {
                depth += 1;
                self.levels[depth].push(sieve, children);
            } else {
                let paths: u32 = children[0].iter().map(|moves| moves.len()).sum();
                found.paths += u128::from(paths);
            }
            batches = batches.wrapping_add(1);
            if batches.is_multiple_of(POLL) {
                self.watcher.carry_on()?;
            }
        }
        Ok(found)
    }
}

impl<W: Word> Walk<'_, W> {
    /// Leaves the span alone in the levels, and says how many it needs.
    fn plant(&mut self, first: Colour) -> usize {
        let Self { layout, halves, span, .. } = *self;
        let depths = span.between().len() - SETTLED;
        self.levels.resize(depths.max(self.levels.len()), Level::EMPTY);
        self.levels.iter_mut().for_each(|level| level.len = 0);
        let root = &mut self.levels[0];
        root.untried[0] = halves.half(span.position().moves(layout), first);
        root.ahead[0] = halves.half(span.between(), first);
        root.beyond[0] = halves.half(span.between(), first.other());
        root.waiting[0] = halves.half(layout.moves(span.to), halves.colour(span.to).other());
        root.len = usize::from(root.untried[0].any());
        depths
    }
}

/// A batch after its step: a column for each part of the rows stepped and of their children.
///
/// A row is its untried moves, the squares ahead and beyond, and one word more of the caller's own.
#[repr(C, align(64))]
pub(crate) struct Stepped<W> {
    untried: [W; BATCH],
    ahead: [W; BATCH],
    beyond: [W; BATCH],
    own: [W; BATCH],
    left_ahead: [W; BATCH],
    moves: [W; BATCH],
    childs_own: [W; BATCH],
}

impl<W: Word> Stepped<W> {
    pub(crate) const ZERO: Self = {
        let zeros = [W::ZERO; BATCH];
        let [untried, ahead, beyond, own, left_ahead, moves, childs_own] = [zeros; 7];
        Self { untried, ahead, beyond, own, left_ahead, moves, childs_own }
    };

    /// Makes the lowest move of each `taken` row, and gives the rows that are left and their
    /// children. They are padded to whole groups, so dead rows must follow those taken.
    ///
    /// `child` gets a row's place, its move, what is left ahead, what is beyond and its own word. It
    /// gives the child's moves and own word.
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        [untried, ahead, beyond, own]: [&[W]; 4],
        taken: Range<usize>,
        child: impl Fn(usize, [W; 4]) -> [W; 2],
    ) -> [[&[W]; 4]; 2] {
        let (first, rows) = (taken.start, taken.len().next_multiple_of(GROUP).min(BATCH));
        let (untried, ahead) = (&untried[first..][..rows], &ahead[first..][..rows]);
        let (beyond, own) = (&beyond[first..][..rows], &own[first..][..rows]);
        for row in 0..rows {
            let step = untried[row] ^ untried[row].rest();
            self.untried[row] = untried[row].rest();
            self.ahead[row] = ahead[row];
            self.beyond[row] = beyond[row];
            self.own[row] = own[row];
            self.left_ahead[row] = ahead[row] ^ step;
            [self.moves[row], self.childs_own[row]] =
                child(first + row, [step, ahead[row] ^ step, beyond[row], own[row]]);
        }
        [
            [&self.untried[..rows], &self.ahead, &self.beyond, &self.own],
            [&self.moves[..rows], &self.beyond, &self.left_ahead, &self.childs_own],
        ]
    }
}
