//! The walk's inner loop: backtracking without a branch, on a batch of positions at a time.
//!
//! The path grows from both of its ends. After every other move they stand on one colour, and the
//! one with fewer moves goes on. So the positions of a level all move to the same colour.

use super::halves::{Halves, Leaps};
use crate::board::Colour;
use crate::engine::position::FixedEnds;
use crate::engine::tally::Found;
use crate::graph::Layout;
use crate::graph::lanes::{GROUP, Kernel, Sieve, Word};
use crate::run::watch::{Stopped, Watcher};

/// The positions stepped at once.
const BATCH: usize = 256;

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

/// A batch after its step: a column for each part of the positions stepped and of their children.
#[repr(C, align(64))]
struct Stepped<W> {
    untried: [W; BATCH],
    ahead: [W; BATCH],
    beyond: [W; BATCH],
    waiting: [W; BATCH],
    left_ahead: [W; BATCH],
    moves: [W; BATCH],
    other_moves: [W; BATCH],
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
    step: W,
    left_ahead: W,
    beyond: W,
    waiting: W,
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
            found.nodes += level.len.min(BATCH) as u64;
            let (colour, leaps) = (first.after(depth), self.halves.leaps(first.after(depth)));
            let rows = match colour == self.halves.colour(self.span.to) {
                true => out.step::<true>(level, leaps),
                false => out.step::<false>(level, leaps),
            };
            level.push(sieve, [&out.untried[..rows], &out.ahead, &out.beyond, &out.waiting]);
            if depth + 1 < depths {
                depth += 1;
                let children = [&out.moves[..rows], &out.beyond, &out.left_ahead, &out.other_moves];
                self.levels[depth].push(sieve, children);
            } else {
                let paths: u32 = out.moves[..rows].iter().map(|moves| moves.len()).sum();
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

impl<W: Word> Stepped<W> {
    const ZERO: Self = {
        let zeros = [W::ZERO; BATCH];
        let [untried, ahead, beyond, waiting, left_ahead, moves, other_moves] = [zeros; 7];
        Self { untried, ahead, beyond, waiting, left_ahead, moves, other_moves }
    };

    /// Takes a batch off `level` and makes one move in each position, after which its ends are
    /// `ALIKE` in colour or not. Returns the rows filled, padded with dead ones to whole groups.
    #[inline(always)]
    fn step<const ALIKE: bool>(&mut self, level: &mut Level<W>, leaps: Leaps) -> usize {
        let taken = level.len.min(BATCH);
        let rows = taken.next_multiple_of(GROUP).min(BATCH);
        level.untried[level.len..][..GROUP].fill(W::ZERO);
        level.len -= taken;
        let untried = &level.untried[level.len..][..rows];
        let ahead = &level.ahead[level.len..][..rows];
        let beyond = &level.beyond[level.len..][..rows];
        let waiting = &level.waiting[level.len..][..rows];
        for row in 0..rows {
            let step = untried[row] ^ untried[row].rest();
            self.untried[row] = untried[row].rest();
            self.ahead[row] = ahead[row];
            self.beyond[row] = beyond[row];
            self.waiting[row] = waiting[row];
            self.left_ahead[row] = ahead[row] ^ step;
            [self.moves[row], self.other_moves[row]] =
                moves_after::<W, ALIKE>(leaps, step, ahead[row] ^ step, beyond[row], waiting[row]);
        }
        rows
    }
}
