//! Every way to finish a prefix: the walk with a free end, and the path kept.
//!
//! The search goes a level at a time and keeps every row. A row makes one move, the lowest that it
//! has not tried, and knows the row above that it came from. So a tour is read off backwards.

use crate::board::Colour;
use crate::engine::position::Position;
use crate::engine::walk::{BATCH, Halves, Leaps, Stepped};
use crate::graph::lanes::{GROUP, Kernel, Sieve, Word};
use crate::graph::{Layout, Symmetry, Vertex};

/// The most squares left to one task.
pub(super) const LONGEST_TAIL: usize = 30;

/// The vertices that finish a tour, and then padding, which is the same in all of a position's tails.
#[derive(Clone, Copy, Default)]
pub(super) struct Tail([u8; 32]);

impl Tail {
    pub(super) fn vertices(&self) -> impl Iterator<Item = Vertex> + '_ {
        self.0.iter().map(|&index| Vertex::new(index.into()))
    }

    pub(super) fn vertex(&self, place: usize) -> Vertex {
        Vertex::new(self.0[place].into())
    }

    fn set(&mut self, place: usize, vertex: Vertex) {
        self.0[place] = vertex.index() as u8;
    }

    pub(super) fn reflect(&mut self, symmetry: &Symmetry) {
        (0..self.0.len()).for_each(|place| self.set(place, symmetry.vertex(self.vertex(place))));
    }

    /// Tails sort by this as their tours do.
    pub(super) fn rank(&self) -> [u128; 2] {
        bytemuck::cast::<[u8; 32], [u128; 2]>(self.0).map(u128::from_be)
    }
}

/// Finds the tails, in order, without the vector lanes.
pub(super) fn one_by_one(layout: &Layout, from: Position) -> Vec<Tail> {
    fn extend(layout: &Layout, at: Position, place: usize, tail: &mut Tail, all: &mut Vec<Tail>) {
        all.extend(at.is_finished().then_some(*tail));
        for step in at.moves(layout) {
            tail.set(place, step);
            extend(layout, at.heeding_links(layout, step), place + 1, tail, all);
        }
    }
    let mut tails = Vec::new();
    extend(layout, from, 0, &mut Tail::default(), &mut tails);
    tails
}

/// The rows that have as many squares left, by columns. The first three are as in the walk.
#[derive(Clone)]
pub(super) struct Level<W> {
    untried: Vec<W>,
    ahead: Vec<W>,
    beyond: Vec<W>,
    parent: Vec<W>,
    len: usize,
}

impl<W: Word> Level<W> {
    const EMPTY: Self =
        Self { untried: vec![], ahead: vec![], beyond: vec![], parent: vec![], len: 0 };

    /// The free ends of the columns, with room for a batch and its padding.
    #[inline(always)]
    fn spare(&mut self) -> [&mut [W]; 4] {
        let Self { untried, ahead, beyond, parent, len } = self;
        if untried.len() < *len + BATCH + GROUP {
            for column in [&mut *untried, ahead, beyond, parent] {
                column.resize(*len + *len / 2 + 2 * BATCH, W::ZERO);
            }
        }
        [&mut untried[*len..], &mut ahead[*len..], &mut beyond[*len..], &mut parent[*len..]]
    }
}

/// The moves after `step`, by the rules of [`Position::moves`].
#[inline(always)]
fn moves_after<W: Word>(leaps: Leaps, [step, left_ahead, beyond, _]: [W; 4], ends: W) -> W {
    let cut_off = beyond & !leaps.once(left_ahead);
    let weak = beyond & !leaps.twice(left_ahead);
    // A weak square that cannot be the end must be entered now. So must one of any two.
    let (urgent, ends) = (weak & !ends, beyond & ends);
    let wanted = urgent.or_else(weak.only_if(weak.rest().any())).or_else(beyond);
    let last_end = ends.only_if(!ends.rest().any());
    // Two urgent squares, or three weak ones, are one too many.
    let dead = cut_off | urgent.rest() | weak.rest().rest();
    (wanted & leaps.once(step) & !last_end).only_if(!dead.any())
}

/// Finds the tails, in order, of a position with two to [`LONGEST_TAIL`] squares left.
pub(super) struct Tails<'a, W> {
    pub(super) layout: &'a Layout,
    pub(super) halves: &'a Halves,
    pub(super) position: Position,
    /// Room to work in, kept from task to task.
    pub(super) levels: &'a mut Vec<Level<W>>,
}

impl<W: Word> Kernel for Tails<'_, W> {
    type Output = Vec<Tail>;

    #[inline(always)]
    fn run(mut self, sieve: impl Sieve) -> Vec<Tail> {
        let first = self.halves.colour(self.position.at).other();
        let last_depth = self.plant(first);
        let ends = self.position.live_ends(self.layout);
        let ends: [W; 2] = [1, 0].map(|odd| self.halves.half(ends, first.after(odd)));
        let mut out = Stepped::ZERO;
        for depth in 0..last_depth {
            let [level, below, ..] = &mut self.levels[depth..] else { break };
            let (leaps, ends) = (self.halves.leaps(first.after(depth)), ends[depth % 2]);
            let mut taken = 0..0;
            while taken.end < level.len {
                taken = taken.end..level.len.min(taken.end + BATCH);
                level.spare()[0][..GROUP].fill(W::ZERO);
                let rows = [&level.untried[..], &level.ahead, &level.beyond, &level.parent];
                let [again, children] = out.step(
                    rows,
                    taken.clone(),
                    #[inline(always)]
                    |place, row| [moves_after(leaps, row, ends), W::from(place as u32)],
                );
                level.len += sieve.sift(again, level.spare());
                below.len += sieve.sift(children, below.spare());
            }
        }
        let mut tails = self.read_back(first, last_depth);
        tails.sort_unstable_by_key(Tail::rank);
        tails
    }
}

impl<W: Word> Tails<'_, W> {
    /// Leaves the position alone in the levels. Returns the depth at which two squares are left,
    /// where every row that the pruning allows is a tour.
    fn plant(&mut self, first: Colour) -> usize {
        self.levels.resize(LONGEST_TAIL, Level::EMPTY);
        self.levels.iter_mut().for_each(|level| level.len = 0);
        let moves = self.position.moves(self.layout);
        let [untried, ahead, beyond, _] = self.levels[0].spare();
        untried[0] = self.halves.half(moves, first);
        ahead[0] = self.halves.half(self.position.unvisited, first);
        beyond[0] = self.halves.half(self.position.unvisited, first.other());
        self.levels[0].len = usize::from(!moves.is_empty());
        self.position.unvisited.len() - 2
    }

    #[inline(always)]
    fn read_back(&self, first: Colour, last_depth: usize) -> Vec<Tail> {
        let last = &self.levels[last_depth];
        let mut tails = vec![Tail::default(); last.len];
        for (tail, &end) in tails.iter_mut().zip(&last.beyond) {
            tail.set(last_depth + 1, self.halves.vertex(end, first.after(last_depth + 1)));
        }
        let mut rows: Vec<u32> = (0..last.len as u32).collect();
        for (depth, level) in self.levels[..=last_depth].iter().enumerate().rev() {
            for (tail, row) in tails.iter_mut().zip(&mut rows) {
                tail.set(
                    depth,
                    self.halves.vertex(level.untried[*row as usize], first.after(depth)),
                );
                *row = level.parent[*row as usize].into() as u32;
            }
        }
        tails
    }
}
