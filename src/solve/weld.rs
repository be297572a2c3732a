//! Welding the loops of a cover into one.

use super::cover::Cover;
use super::window;
use super::{Reason, Rest};
use crate::board::{Square, SquareMap};
use crate::graph::{Bitboard, Cell, Layout};
use crate::search::join::Finder;
use crate::watch::{Stopped, Watcher};

/// The branchings spent on one window.
const WINDOW_BUDGET: u64 = 1 << 10;

/// The path that the loops make once welded. If these will not weld, those of another cover may.
pub(super) fn into_path(cover: Cover, watcher: &dyn Watcher) -> Result<Rest, Stopped> {
    let mut welder = Welder::new(cover);
    for weld in [Welder::swap_near, Welder::search_near] {
        let mut before = usize::MAX;
        while welder.count > 1 && welder.count < before {
            before = welder.count;
            for square in welder.strays() {
                watcher.carry_on()?;
                weld(&mut welder, square, watcher)?;
            }
        }
    }
    let cover = &welder.cover;
    if welder.count > 1 {
        let is_proof = welder.has_short_circuit();
        return Ok(if is_proof { Rest::Impossible(Reason::ShortCircuit) } else { Rest::Undecided });
    }
    let mut backwards: Vec<Square> = cover.follow(cover.at, cover.end).collect();
    backwards.pop();
    backwards.reverse();
    Ok(Rest::Found(backwards))
}

/// One of the cover's first loops.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Loop(u32);

struct Welder<'a> {
    cover: Cover<'a>,
    first_loops: SquareMap<Option<Loop>>,
    /// For each loop, one that it was welded to, or itself; and for those, their squares.
    welded_to: Vec<Loop>,
    sizes: Vec<usize>,
    count: usize,
}

impl<'a> Welder<'a> {
    fn new(cover: Cover<'a>) -> Self {
        let (mut first_loops, mut sizes) =
            (SquareMap::new(cover.question().board(), None), Vec::new());
        for square in cover.squares.iter() {
            if first_loops[square].is_none() {
                let members = cover.follow(square, cover.links(square)[0]);
                let label = Some(Loop(sizes.len() as u32));
                sizes.push(members.map(|member| first_loops[member] = label).count());
            }
        }
        let welded_to = (0..sizes.len() as u32).map(Loop).collect();
        Self { cover, first_loops, welded_to, count: sizes.len(), sizes }
    }

    fn loop_of(&self, square: Square) -> Option<Loop> {
        let onward =
            |&Loop(index): &Loop| Some(self.welded_to[index as usize]).filter(|to| to.0 != index);
        std::iter::successors(self.first_loops[square], onward).last()
    }

    /// Notes that the loops of two squares are now one. The smaller joins the larger, which keeps
    /// `loop_of` short.
    fn unite(&mut self, one: Square, other: Square) {
        let mut loops = [one, other].map(|square| self.loop_of(square).map_or(0, |l| l.0 as usize));
        loops.sort_by_key(|&index| self.sizes[index]);
        let [smaller, larger] = loops;
        if smaller != larger {
            self.welded_to[smaller] = Loop(larger as u32);
            self.sizes[larger] += self.sizes[smaller];
            self.count -= 1;
        }
    }

    /// The squares outside the largest loop.
    fn strays(&self) -> Vec<Square> {
        let largest = (0..self.sizes.len() as u32).max_by_key(|&index| self.sizes[index as usize]);
        self.cover.squares.iter().filter(|&s| self.loop_of(s) != largest.map(Loop)).collect()
    }

    /// The neighbours of `square` that are on other loops.
    fn foreigners(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let own = self.loop_of(square);
        self.cover.neighbours(square).filter(move |&next| self.loop_of(next) != own)
    }

    /// Two loops that run side by side become one when two links cross over:
    ///
    /// ```text
    /// a — b      a   b
    ///        →   |   |
    /// c — d      c   d
    /// ```
    fn swap_near(&mut self, a: Square, _: &dyn Watcher) -> Result<(), Stopped> {
        let cover = &self.cover;
        let moves = |from: Square| {
            cover.links(from).into_iter().filter(move |&to| !cover.is_made_up(from, to))
        };
        let found = self.foreigners(a).find_map(|c| {
            moves(a).find_map(|b| {
                moves(c).find(|&d| cover.question().board().is_move(d, b)).map(|d| [b, c, d])
            })
        });
        if let Some([b, c, d]) = found {
            self.unite(a, c);
            self.cover.unlink(a, b);
            self.cover.unlink(c, d);
            self.cover.link(a, c);
            self.cover.link(b, d);
        }
        Ok(())
    }

    /// Where two loops meet, searches a window for new links: first to weld every loop in it,
    /// then those two alone.
    fn search_near(&mut self, square: Square, watcher: &dyn Watcher) -> Result<(), Stopped> {
        let Some(other) = self.foreigners(square).next() else { return Ok(()) };
        let Some(window) = window::centred(self.cover.question().board(), square) else {
            return Ok(());
        };
        let all =
            window.cells().into_iter().filter(|&c| self.cover.squares.contains(window.square(c)));
        let loops = [square, other].map(|square| self.loop_of(square));
        let two: Bitboard =
            all.clone().filter(|&c| loops.contains(&self.loop_of(window.square(c)))).collect();
        let all: Bitboard = all.collect();
        if !self.relink(&window, all, watcher)? && two != all {
            self.relink(&window, two, watcher)?;
        }
        Ok(())
    }

    /// Tries to replace the moves between `cells` with others that leave them on one loop.
    fn relink(
        &mut self,
        window: &Layout,
        cells: Bitboard,
        watcher: &dyn Watcher,
    ) -> Result<bool, Stopped> {
        let cover = &self.cover;
        let is_loose = |from: Square, to: Square| {
            let is_inside =
                |square: Square| window.find(square).is_some_and(|cell| cells.contains(cell));
            is_inside(from) && is_inside(to) && !cover.is_made_up(from, to)
        };
        let has_loose =
            |square: &Square| cover.links(*square).iter().any(|&to| is_loose(*square, to));
        let (mut open, mut ends) = (Bitboard::EMPTY, Bitboard::EMPTY);
        let (mut fragments, mut old): (Vec<[Cell; 2]>, Vec<[Square; 2]>) = Default::default();
        for cell in cells.into_iter().filter(|&cell| has_loose(&window.square(cell))) {
            let from = window.square(cell);
            open |= cell.bit();
            for to in cover.links(from) {
                if is_loose(from, to) {
                    old.extend((from < to).then_some([from, to]));
                } else if !ends.contains(cell) {
                    let mate =
                        cover.follow(from, to).find(has_loose).and_then(|far| window.find(far));
                    fragments.extend(mate.map(|mate| [cell, mate]));
                    ends |= mate.map_or(Bitboard::EMPTY, Cell::bit);
                }
            }
        }
        let mut finder = Finder::new(window);
        let Some(new) = finder.close(open, &fragments, WINDOW_BUDGET, watcher)? else {
            return Ok(false);
        };
        let before = self.count;
        old.iter().for_each(|&[one, other]| self.cover.unlink(one, other));
        for [one, other] in new.into_iter().map(|link| link.map(|cell| window.square(cell))) {
            self.cover.link(one, other);
            self.unite(one, other);
        }
        Ok(self.count < before)
    }

    /// Whether every link of some loop is forced, so that no tour can avoid it.
    fn has_short_circuit(&self) -> bool {
        let cover = &self.cover;
        let mut avoidable = vec![false; self.sizes.len()];
        for from in cover.squares.iter() {
            let is_forced = |to: Square| {
                let is_made_up = cover.is_made_up(from, to);
                let is_move = !is_made_up || cover.links(from) == [to, to];
                (!is_made_up || cover.question().end().is_some())
                    && (!is_move || cover.is_forced(from) || cover.is_forced(to))
            };
            if let Some(Loop(index)) = self.loop_of(from) {
                avoidable[index as usize] |= !cover.links(from).into_iter().all(is_forced);
            }
        }
        (0..).zip(&self.welded_to).any(|(index, to)| to.0 == index && !avoidable[index as usize])
    }
}
