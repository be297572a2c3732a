//! The walk's inner loop: backtracking without a branch, on a batch of positions at a time.

use super::halves::{Halves, Leaps};
use crate::board::Colour;
use crate::graph::Layout;
use crate::lanes::{GROUP, Kernel, Sieve, Word};
use crate::search::position::Position;
use crate::search::tally::Found;
use crate::watch::{Stopped, Watcher};

/// The positions stepped at once.
const BATCH: usize = 256;

/// With five squares left, each move that the pruning allows leads to exactly one path. The
/// rules leave a choice only where two squares share three neighbours, and no two squares do.
pub(super) const SETTLED: usize = 5;

/// Batches between two looks at the watcher.
const POLL: u32 = 1 << 12;

/// Positions that have as many squares left, by columns.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Level<W> {
    /// The moves still to try: never none.
    untried: [W; 2 * BATCH + GROUP],
    /// The unvisited squares of the colour that the knight moves to.
    ahead: [W; 2 * BATCH + GROUP],
    /// The unvisited squares of the colour that it stands on.
    beyond: [W; 2 * BATCH + GROUP],
    len: usize,
}

impl<W: Word> Level<W> {
    pub(super) const EMPTY: Self = {
        let column = [W::ZERO; 2 * BATCH + GROUP];
        Self { untried: column, ahead: column, beyond: column, len: 0 }
    };

    #[inline(always)]
    fn push(&mut self, sieve: impl Sieve, rows: [&[W]; 3]) {
        let Self { untried, ahead, beyond, len } = self;
        *len += sieve.sift(rows, [&mut untried[*len..], &mut ahead[*len..], &mut beyond[*len..]]);
    }
}

/// A batch after its step: a column for each part of the positions stepped and of their children.
#[repr(C, align(64))]
struct Stepped<W> {
    untried: [W; BATCH],
    ahead: [W; BATCH],
    beyond: [W; BATCH],
    left_ahead: [W; BATCH],
    moves: [W; BATCH],
}

/// The moves after `step`, by the rules of [`Position::moves`]. Only squares of the next colour
/// lose a neighbour, and only those beside `step`, so a weak one is always within reach.
#[inline(always)]
fn moves_after<W: Word>(leaps: Leaps, step: W, left_ahead: W, beyond: W, end: W) -> W {
    let usable = leaps.once(left_ahead);
    let weak = beyond & !(leaps.twice(left_ahead) | (usable & end));
    let moves = weak.or_else(leaps.once(step) & beyond) & usable & !end;
    moves.only_if(!weak.rest().any())
}

/// Counts the paths of a position that has one end and more than [`SETTLED`] squares left.
pub(super) struct Walk<'a, W> {
    pub(super) layout: &'a Layout,
    pub(super) halves: &'a Halves,
    pub(super) position: Position,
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
        let first = self.halves.colour(self.position.at).other();
        let depths = self.plant(first);
        let ends: [W; 2] = [1, 0].map(|odd| self.halves.half(self.position.ends, first.after(odd)));
        let zeros = [W::ZERO; BATCH];
        let mut out = Stepped {
            untried: zeros,
            ahead: zeros,
            beyond: zeros,
            left_ahead: zeros,
            moves: zeros,
        };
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
            let rows = out.step(level, self.halves.leaps(first.after(depth)), ends[depth % 2]);
            level.push(sieve, [&out.untried[..rows], &out.ahead, &out.beyond]);
            if depth + 1 < depths {
                depth += 1;
                self.levels[depth].push(sieve, [&out.moves[..rows], &out.beyond, &out.left_ahead]);
            } else {
                let paths = |moves: &W| u32::from(moves.any()) + u32::from(moves.rest().any());
                found.paths += u128::from(out.moves[..rows].iter().map(paths).sum::<u32>());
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
    /// Leaves the position alone in the levels, and says how many it needs.
    fn plant(&mut self, first: Colour) -> usize {
        let depths = self.position.unvisited.len() - SETTLED;
        self.levels.resize(depths.max(self.levels.len()), Level::EMPTY);
        self.levels.iter_mut().for_each(|level| level.len = 0);
        let root = &mut self.levels[0];
        root.untried[0] = self.halves.half(self.position.moves(self.layout), first);
        root.ahead[0] = self.halves.half(self.position.unvisited, first);
        root.beyond[0] = self.halves.half(self.position.unvisited, first.other());
        root.len = usize::from(root.untried[0].any());
        depths
    }
}

impl<W: Word> Stepped<W> {
    /// Takes a batch off `level` and makes one move in each position. Returns the rows filled,
    /// which are padded with dead ones to whole groups.
    #[inline(always)]
    fn step(&mut self, level: &mut Level<W>, leaps: Leaps, end: W) -> usize {
        let taken = level.len.min(BATCH);
        let rows = taken.next_multiple_of(GROUP).min(BATCH);
        level.untried[level.len..][..GROUP].fill(W::ZERO);
        level.len -= taken;
        let untried = &level.untried[level.len..][..rows];
        let ahead = &level.ahead[level.len..][..rows];
        let beyond = &level.beyond[level.len..][..rows];
        for row in 0..rows {
            let step = untried[row] ^ untried[row].rest();
            self.untried[row] = untried[row].rest();
            self.ahead[row] = ahead[row];
            self.beyond[row] = beyond[row];
            self.left_ahead[row] = ahead[row] ^ step;
            self.moves[row] = moves_after(leaps, step, ahead[row] ^ step, beyond[row], end);
        }
        self.moves[taken..rows].fill(W::ZERO);
        rows
    }
}
