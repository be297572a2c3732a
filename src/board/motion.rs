//! The reflections, rotations and shifts that may map a board onto itself.

use super::{Board, Square, Step};

/// A reflection or rotation of a board's rectangle, and then a shift round its joined edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    flips_rows: bool,
    flips_cols: bool,
    transposes: bool,
    shift: Step,
}

impl Motion {
    pub(crate) const IDENTITY: Self = Self {
        flips_rows: false,
        flips_cols: false,
        transposes: false,
        shift: Step { down: 0, right: 0 },
    };

    /// Every motion that maps squares to squares and moves to moves, the identity first. On a thin
    /// board two of them may do the same. Each takes time in line with the area.
    pub(crate) fn symmetries(board: &Board) -> impl Iterator<Item = Self> + '_ {
        let shifted = move |turn: Self| {
            // A shift is settled by where it takes one square.
            let first = board.squares().next().map(|first| turn.apply(board, first));
            let shifts = board.squares().filter_map(move |to| Self::shift(board, first?, to));
            shifts.map(move |shift| Self { shift, ..turn })
        };
        Self::turns(board).flat_map(shifted).filter(|motion| motion.is_symmetry(board))
    }

    /// Whether any two symmetries surely make a third. They may not on a cylinder that can be
    /// transposed, where a shift between two transpositions goes the other way.
    pub(crate) fn are_a_group(board: &Board) -> bool {
        board.wrap().joins_rows() == board.wrap().joins_cols()
            || Self::symmetries(board).all(|motion| !motion.transposes)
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
        let (down, right) =
            (to.row() as i16 - from.row() as i16, to.col() as i16 - from.col() as i16);
        let wrap = board.wrap();
        ((down == 0 || wrap.joins_rows()) && (right == 0 || wrap.joins_cols()))
            .then_some(Step { down, right })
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
        board.after(if self.transposes { square.transposed() } else { square }, self.shift)
    }
}
