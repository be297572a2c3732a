//! The reflections, rotations and shifts that map a board onto itself, and the classes of tours
//! that they make.

use std::ops::Index;

use rustc_hash::FxHashSet;

use super::{Board, Square, Step};

/// A reflection or rotation of a board's rectangle, and then a shift round its joined edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Motion {
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
    /// Never up or to the left.
    shift: Step,
}

impl Motion {
    pub(crate) const IDENTITY: Self = Self {
        flips_rows: false,
        flips_cols: false,
        transposes: false,
        shift: Step { down: 0, right: 0 },
    };

    /// Every motion that maps squares to squares and moves to moves, the identity first, and all that
    /// those make together. On a thin board two of them may do the same. Each takes time in line
    /// with the area.
    pub(crate) fn symmetries(board: &Board) -> impl Iterator<Item = Self> + '_ {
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

    /// Some symmetries, which are few even on a large torus. Of a board without holes, all the
    /// others can be put together from these.
    pub(crate) fn some_symmetries(board: &Board) -> impl Iterator<Item = Self> + '_ {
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
        let image = |square: Square| self.apply(board, square);
        board.squares().all(|square| {
            board.contains(image(square))
                && board.neighbours(square).all(|next| board.is_move(image(square), image(next)))
        })
    }

    /// The image of a square of the rectangle.
    pub(crate) fn apply(self, board: &Board, square: Square) -> Square {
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
