//! A square, its colour, and the knight's steps from it.

/// A square, by its row and column counted from 0 at the top left.
///
/// Squares sort in reading order. A square's chess name depends on the height of the board, so
/// it comes from [`Board::name`](crate::Board::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    row: u16,
    col: u16,
}

impl Square {
    /// The square in this row and column, both counted from 0.
    pub const fn new(row: u16, col: u16) -> Self {
        Self { row, col }
    }

    /// The row, from 0 at the top.
    pub const fn row(self) -> u16 {
        self.row
    }

    /// The column, from 0 at the left.
    pub const fn col(self) -> u16 {
        self.col
    }

    /// Whether one knight's move leads from here to `other`.
    pub const fn is_move_from(self, other: Self) -> bool {
        self.row.abs_diff(other.row) as u32 * self.col.abs_diff(other.col) as u32 == 2
    }

    pub(crate) const fn colour(self) -> Colour {
        if (self.row ^ self.col) & 1 == 0 { Colour::Even } else { Colour::Odd }
    }

    /// Where `step` leads. Past the top or left edge it wraps to a square that no board has.
    pub(crate) const fn after(self, step: Step) -> Self {
        Self::new(self.row.wrapping_add_signed(step.down), self.col.wrapping_add_signed(step.right))
    }
}

/// A square's colour, by the parity of row plus column. Every knight's move changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    /// The colour of the top left square.
    Even,
    Odd,
}

impl Colour {
    pub(crate) const fn other(self) -> Self {
        match self {
            Self::Even => Self::Odd,
            Self::Odd => Self::Even,
        }
    }

    /// The colour on which a knight stands `moves` moves later.
    pub(crate) const fn after(self, moves: usize) -> Self {
        if moves.is_multiple_of(2) { self } else { self.other() }
    }
}

/// One of the knight's eight moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) down: i16,
    pub(crate) right: i16,
}

/// The knight's moves, in the order of the digits that name them in a move order:
///
/// ```text
/// . 2 . 3 .
/// 1 . . . 4
/// . . N . .
/// 5 . . . 8
/// . 6 . 7 .
/// ```
pub(crate) const KNIGHT_STEPS: [Step; 8] = [
    Step { down: -1, right: -2 },
    Step { down: -2, right: -1 },
    Step { down: -2, right: 1 },
    Step { down: -1, right: 2 },
    Step { down: 1, right: -2 },
    Step { down: 2, right: -1 },
    Step { down: 2, right: 1 },
    Step { down: 1, right: 2 },
];
