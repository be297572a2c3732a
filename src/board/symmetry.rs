//! The symmetries that map a board onto itself, and the classes of squares and of tours that they
//! make. Those of a rectangle are its reflections, rotations and shifts.

use std::ops::Index;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Board, Square, SquareMap, Step, automorphisms};
use crate::run::error::Error;

/// A symmetry, as the image of each square.
pub(crate) type Images = SquareMap<Square>;

/// The steps of the search for a graph's symmetries, where they only save work, and where the answer
/// needs them all.
const FEW_STEPS: u64 = 10_000_000;
const MOST_STEPS: u64 = 1_000_000_000;

/// The most symmetries of a graph that are listed only to save work.
const MOST_HANDY: usize = 512;

/// The most symmetries that are ever listed, and the most squares in them.
const MOST_LISTED: usize = 1 << 16;
const MOST_IMAGES: usize = 1 << 25;

impl Board {
    /// Some symmetries, which are few even on a large torus. Mostly, all the others can be put
    /// together from these.
    pub(crate) fn some_symmetries(&self) -> Vec<Images> {
        match self.is_graph() {
            true => automorphisms::generators(self, FEW_STEPS).0,
            false => Motion::some_symmetries(self).map(|motion| motion.images(self)).collect(),
        }
    }

    /// Every different symmetry, the identity first, unless they are too many.
    pub(crate) fn symmetries(&self) -> Result<Vec<Images>, Error> {
        let (most, wrap) = (MOST_LISTED.min(MOST_IMAGES / self.area()), self.wrap());
        let shifts = |is_joined: bool, side: u16| if is_joined { side.into() } else { 1_usize };
        let all = if self.is_graph() {
            let (generators, is_whole) = automorphisms::generators(self, MOST_STEPS);
            Some(self.products(&generators, most)).filter(|all| is_whole && all.len() <= most)
        } else {
            let shifts =
                shifts(wrap.joins_rows(), self.rows()) * shifts(wrap.joins_cols(), self.cols());
            (4 * shifts <= most || self.square_count() <= MOST_HANDY)
                .then(|| self.handy_symmetries())
        };
        let refusal = || format!("{} has too many symmetries to sort tours by", self.title());
        all.ok_or_else(|| Error::OutOfReach(refusal()))
    }

    /// The same of a rectangle. Of a graph they may be only some.
    pub(crate) fn handy_symmetries(&self) -> Vec<Images> {
        match self.is_graph() {
            true => self.products(&self.some_symmetries(), MOST_HANDY),
            false => Motion::symmetries(self).map(|motion| motion.images(self)).unique().collect(),
        }
    }

    /// What some symmetries make together, the identity first. It stops soon after the `most`.
    fn products(&self, generators: &[Images], most: usize) -> Vec<Images> {
        let (mut all, mut next) = (vec![self.images(|own| own)], 0);
        let mut known = FxHashSet::from_iter(all.clone());
        while let Some(first) = all.get(next).filter(|_| all.len() <= most).cloned() {
            let made = generators.iter().map(|second| self.images(|own| second[first[own]]));
            all.extend(made.filter(|images| known.insert(images.clone())));
            next += 1;
        }
        all
    }

    pub(super) fn images(&self, image: impl Fn(Square) -> Square) -> Images {
        let mut images = SquareMap::new(self, Square::new(0, 0));
        self.squares().for_each(|square| images[square] = image(square));
        images
    }

    /// Whether a map takes squares to squares, moves to moves, and marks to the same marks.
    pub(super) fn is_kept_by(&self, image: impl Fn(Square) -> Square) -> bool {
        let keeps_moves = |own: Square| {
            self.contains(image(own))
                && self.neighbours(own).all(|next| self.is_move(image(own), image(next)))
        };
        self.squares().all(keeps_moves)
            && self.used().all(|link| self.uses(link.map(&image)))
            && self.avoided().all(|link| self.avoids(link.map(&image)))
    }

    /// What a symmetry does to the rectangle, if it only turns or reflects it.
    pub(crate) fn turn_name(&self, image: impl Fn(Square) -> Square) -> Option<&'static str> {
        let is_it = |turn: &Motion| self.squares().all(|own| turn.apply(self, own) == image(own));
        let turn = Motion::turns(self).filter(|_| !self.is_graph()).find(is_it)?;
        Some(match (turn.transposes, turn.flips_rows, turn.flips_cols) {
            (false, false, false) => "none",
            (false, true, true) => "half turn",
            (false, true, false) => "top-bottom mirror",
            (false, false, true) => "left-right mirror",
            (true, rows, cols) if rows == cols => "diagonal mirror",
            (true, ..) => "quarter turn",
        })
    }
}

/// The squares that some symmetries reach from each of `squares`, each such class once.
pub(crate) fn classes(
    board: &Board,
    symmetries: &[Images],
    squares: impl Iterator<Item = Square>,
) -> Vec<Vec<Square>> {
    let mut is_met = SquareMap::new(board, false);
    let mut is_new = |square: &Square| !std::mem::replace(&mut is_met[*square], true);
    let images = |own: Square| symmetries.iter().map(move |images| images[own]);
    let classes = squares.map(|square| orbit(square, images, &mut is_new));
    classes.filter(|class| !class.is_empty()).collect()
}

/// All that the `images` reach from `first`, and itself. `is_new` must pass each thing only once.
pub(crate) fn orbit<T: Copy, I: Iterator<Item = T>>(
    first: T,
    images: impl Fn(T) -> I,
    mut is_new: impl FnMut(&T) -> bool,
) -> Vec<T> {
    let (mut class, mut next) = (Vec::from_iter(Some(first).filter(&mut is_new)), 0);
    while let Some(&member) = class.get(next) {
        class.extend(images(member).filter(&mut is_new));
        next += 1;
    }
    class
}

/// A reflection or rotation of a board's rectangle, and then a shift round its joined edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Motion {
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
    /// Never up or to the left.
    shift: Step,
}

impl Motion {
    const IDENTITY: Self = Self {
        flips_rows: false,
        flips_cols: false,
        transposes: false,
        shift: Step { down: 0, right: 0 },
    };

    /// Every motion that maps squares to squares and moves to moves, the identity first, and all that
    /// those make together. On a thin board two of them may do the same. Each takes time in line
    /// with the area.
    fn symmetries(board: &Board) -> impl Iterator<Item = Self> + '_ {
        let shifted = move |turn: Self| {
            // A shift is settled by where it takes one square.
            let first = board.squares().next().map(|first| turn.apply(board, first));
            let shifts = board.squares().filter_map(move |to| Self::shift(board, first?, to));
            shifts.map(move |shift| Self { shift, ..turn })
        };
        let motions = Self::turns(board).flat_map(shifted);
        let mut all = Vec::from_iter(motions.filter(|motion| motion.is_symmetry(board)));
        // Between two transpositions, a cylinder's shift goes the other way, and so may be new.
        let is_cylinder = board.wrap().joins_rows() != board.wrap().joins_cols();
        if is_cylinder && all.iter().any(|motion| motion.transposes) {
            Self::compose(board, &mut all);
        }
        all.into_iter()
    }

    /// Adds every motion that some of these make, one after another, on a square board.
    fn compose(board: &Board, all: &mut Vec<Self>) {
        let (given, mut known) = (all.clone(), FxHashSet::from_iter(all.iter().copied()));
        let mut next = 0;
        while let Some(&first) = all.get(next) {
            let made = given.iter().map(|&second| first.then(board, second));
            all.extend(made.filter(|&motion| known.insert(motion)));
            next += 1;
        }
    }

    /// This motion and then another, on a square board.
    fn then(self, board: &Board, second: Self) -> Self {
        let mut flips = [second.flips_rows, second.flips_cols];
        flips.rotate_left(self.transposes.into());
        let turn = Self {
            flips_rows: self.flips_rows ^ flips[0],
            flips_cols: self.flips_cols ^ flips[1],
            transposes: self.transposes ^ second.transposes,
            ..Self::IDENTITY
        };
        let corner = Square::new(0, 0);
        let (from, to) =
            (turn.apply(board, corner), second.apply(board, self.apply(board, corner)));
        Self { shift: Self::round(board, from, to), ..turn }
    }

    /// The turns, and the shifts by one line.
    fn some_symmetries(board: &Board) -> impl Iterator<Item = Self> + '_ {
        let wrap = board.wrap();
        let shifts = [(wrap.joins_rows(), 1, 0), (wrap.joins_cols(), 0, 1)].into_iter();
        let shifts = shifts
            .filter(|&(is_joined, ..)| is_joined)
            .map(|(_, down, right)| Self { shift: Step { down, right }, ..Self::IDENTITY });
        Self::turns(board).chain(shifts).filter(|motion| motion.is_symmetry(board))
    }

    fn turns(board: &Board) -> impl Iterator<Item = Self> + use<> {
        let ways: u8 = if board.rows() == board.cols() { 8 } else { 4 };
        (0..ways).map(|way| Self {
            flips_rows: way & 1 != 0,
            flips_cols: way & 2 != 0,
            transposes: way & 4 != 0,
            ..Self::IDENTITY
        })
    }

    /// The shift from one square to another, if the joined edges allow it.
    fn shift(board: &Board, from: Square, to: Square) -> Option<Step> {
        let (shift, wrap) = (Self::round(board, from, to), board.wrap());
        ((shift.down == 0 || wrap.joins_rows()) && (shift.right == 0 || wrap.joins_cols()))
            .then_some(shift)
    }

    /// The step from one square to another, down and to the right, round the edges if need be.
    fn round(board: &Board, from: Square, to: Square) -> Step {
        let gap = |from: u16, to: u16, side: u16| ((side + to - from) % side) as i16;
        Step {
            down: gap(from.row(), to.row(), board.rows()),
            right: gap(from.col(), to.col(), board.cols()),
        }
    }

    fn is_symmetry(self, board: &Board) -> bool {
        board.is_kept_by(|square| self.apply(board, square))
    }

    fn images(self, board: &Board) -> Images {
        board.images(|square| self.apply(board, square))
    }

    /// The image of a square of the rectangle.
    fn apply(self, board: &Board, square: Square) -> Square {
        let flipped =
            |flips: bool, line: u16, side: u16| if flips { side - 1 - line } else { line };
        let square = Square::new(
            flipped(self.flips_rows, square.row(), board.rows()),
            flipped(self.flips_cols, square.col(), board.cols()),
        );
        let square = if self.transposes { square.transposed() } else { square };
        let shifted = |line: u16, length: i16, side: u16| (line + length as u16) % side;
        Square::new(
            shifted(square.row(), self.shift.down, board.rows()),
            shifted(square.col(), self.shift.right, board.cols()),
        )
    }
}

/// The class of a tour: its images under some `symmetries`, read either way and, if it is closed,
/// from any square. Each image gives its square at any place. Those that begin on a square that
/// fails `may_start` are left out, and a tour with a symmetry of its own has each image several times.
#[inline]
pub(crate) fn class<T: Copy, S: Index<T, Output = T>>(
    tour: &[T],
    is_closed: bool,
    symmetries: &[S],
    may_start: impl Fn(T) -> bool + Copy,
) -> impl Iterator<Item = impl Fn(usize) -> T> {
    let len = tour.len();
    symmetries.iter().flat_map(move |symmetry| {
        // An open tour is read forwards from its start, and backwards from its end.
        let firsts = (0..len).step_by(if is_closed { 1 } else { len.max(2) - 1 });
        firsts.filter(move |&first| may_start(symmetry[tour[first]])).flat_map(move |first| {
            let ways = usize::from(!is_closed && first > 0)..=usize::from(is_closed || first > 0);
            ways.map(move |backwards| {
                move |place: usize| {
                    let place = if backwards == 1 { first + len - place } else { first + place };
                    symmetry[tour[if place < len { place } else { place - len }]]
                }
            })
        })
    })
}
