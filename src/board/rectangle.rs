//! The board: a rectangle less its holes, and the moves on it.

use std::sync::Arc;

use itertools::Itertools;

use super::marks::Marks;
use super::square::{Holes, MAX_SIDE, members};
use super::wiring::Wiring;
use super::{Piece, Square, SquareMap, SquareSet, Step, Wrap};
use crate::run::error::{Error, invalid};

/// A rectangle of squares, with the piece that tours it and the edges that are joined. Some
/// squares may be holes, which the piece jumps over but never lands on. Any graph can be a
/// board too: see [`Board::of_graph`].
///
/// It displays as its size, its holes, any piece but the knight, any wrap, and any links that are
/// used or avoided. It parses from the same words, or from one number for a square board. A graph
/// displays as its title, and with `{:#}` as a word that holds all of it, and parses.
///
/// ```
/// use destrier::{Board, Wrap};
///
/// let board: Board = "5x6 a5 e4".parse()?;
/// let board = board.with_piece("king".parse()?).with_wrap(Wrap::Cols);
/// assert_eq!(board.to_string(), "5x6 a5 e4 piece=0:1,1:1 wrap=cols");
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u16,
    cols: u16,
    piece: Piece,
    wrap: Wrap,
    holes: Arc<Holes>,
    square_count: usize,
    /// The piece's steps that lead to different squares, and to another than their own. Across a
    /// seam they are reduced to the shorter way round.
    leaps: Arc<[Step]>,
    /// A graph has this in place of any leaps.
    pub(super) wiring: Option<Arc<Wiring>>,
    pub(super) marks: Option<Arc<Marks>>,
}

impl Board {
    /// The most rows or columns that a board can have.
    pub const MAX_SIDE: u16 = MAX_SIDE;

    /// The most squares of a board that is searched by backtracking.
    pub(crate) const MAX_EXHAUSTIVE: usize = 64;

    /// A flat board for the knight, without holes.
    pub fn new(rows: u16, cols: u16) -> Result<Self, Error> {
        if [rows, cols].iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            return Err(invalid!(
                "a board's sides must be from 1 to {}, not {rows}x{cols}",
                Self::MAX_SIDE
            ));
        }
        Ok(Self::unlinked(rows, cols).linked())
    }

    pub(super) fn wired(wiring: Arc<Wiring>) -> Self {
        let row = Self::unlinked(1, wiring.len() as u16);
        Self { wiring: Some(wiring), ..row }
    }

    fn unlinked(rows: u16, cols: u16) -> Self {
        let square_count = usize::from(rows) * usize::from(cols);
        let (piece, wrap, holes, leaps, wiring, marks) = Default::default();
        Self { rows, cols, piece, wrap, holes, square_count, leaps, wiring, marks }
    }

    /// This board with more holes. At least one square must be left.
    pub fn with_holes(mut self, holes: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        let mut holes = holes.into_iter().peekable();
        if holes.peek().is_none() {
            return Ok(self);
        }
        let mut all = SquareSet::empty(self.rows, self.cols);
        for hole in self.holes().chain(holes) {
            if !self.encloses(hole) {
                return Err(invalid!("{} is off the board", self.name(hole)));
            }
            all.insert(hole);
        }
        (self.square_count, self.holes) = (self.area() - all.len(), Holes::new(all).into());
        if self.square_count == 0 {
            Err(invalid!("every square of the board is a hole"))
        } else {
            Ok(self)
        }
    }

    /// This board for another piece. If that changes anything, no link is used or avoided.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Self {
        if piece == self.piece || self.is_graph() { self } else { Self { piece, ..self }.linked() }
    }

    /// This board with these edges joined, in the same way.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        if wrap == self.wrap || self.is_graph() { self } else { Self { wrap, ..self }.linked() }
    }

    fn linked(self) -> Self {
        let steps = self.piece.steps().into_iter().map(|step| self.shortened(step));
        let leaps = steps.filter(|step| (step.down, step.right) != (0, 0)).unique().collect();
        Self { leaps, marks: None, ..self }
    }

    /// The step that does the same by the shorter way round: down or right, if both are as short.
    #[inline]
    fn shortened(&self, step: Step) -> Step {
        let shortest = |length: i16, side: u16, is_joined: bool| {
            let (side, back) = (side as i16, (side as i16 - 1) / 2);
            if is_joined { (length + back).rem_euclid(side) - back } else { length }
        };
        Step {
            down: shortest(step.down, self.rows, self.wrap.joins_rows()),
            right: shortest(step.right, self.cols, self.wrap.joins_cols()),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> u16 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> u16 {
        self.cols
    }

    /// The piece that makes the tours.
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// The edges that are joined.
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The number of squares that a tour visits: holes are not among them.
    pub fn square_count(&self) -> usize {
        self.square_count
    }

    /// Whether the piece may stand on `square`: it is inside the rectangle and no hole.
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        self.encloses(square) && !self.holes.contains(square.place(self.cols))
    }

    /// The squares that a tour visits, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Square> + '_ {
        members(self.holes.others(self.area()), self.cols)
    }

    /// The holes, in reading order.
    pub fn holes(&self) -> impl Iterator<Item = Square> + '_ {
        members(self.holes.words(), self.cols)
    }

    /// The squares that are a move from `square`, each once.
    #[inline]
    pub fn neighbours(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        self.leaps_from(square).filter(|&next| self.contains(next))
    }

    /// Whether one move leads from one square of the rectangle to another, be they holes or not.
    #[inline]
    pub fn is_move(&self, from: Square, to: Square) -> bool {
        let is_wired = |wiring: &Arc<Wiring>| wiring.near(from).binary_search(&to).is_ok();
        self.wiring.as_ref().map_or_else(|| self.offset(from, to).is_some(), is_wired)
            && !self.avoids([from, to])
    }

    /// The rows down and the columns right that a move goes, if there is one between these
    /// squares. Round joined edges it takes the shorter way, which may lead off the rectangle.
    #[inline]
    pub(crate) fn offset(&self, from: Square, to: Square) -> Option<(i16, i16)> {
        if !self.encloses(from) || !self.encloses(to) {
            return None;
        }
        let (down, right) = (to.row().wrapping_sub(from.row()), to.col().wrapping_sub(from.col()));
        let step = self.shortened(Step { down: down as i16, right: right as i16 });
        self.leaps.contains(&step).then_some((step.down, step.right))
    }

    /// Refuses a board that is too large to search by backtracking: one of more than 64 squares.
    pub fn require_exhaustive(&self) -> Result<(), Error> {
        let (squares, most) = (self.square_count, Self::MAX_EXHAUSTIVE);
        let refusal = || {
            format!(
                "{} has {squares} {} to visit, and this search takes at most {most}",
                self.title(),
                self.noun()
            )
        };
        if squares <= most { Ok(()) } else { Err(Error::OutOfReach(refusal())) }
    }

    /// The members of `set` that are a move from `square`, in the order of [`Self::steps`].
    #[inline]
    pub(crate) fn neighbours_in<'a>(
        &'a self,
        set: &'a SquareSet,
        square: Square,
    ) -> impl Iterator<Item = Square> + 'a {
        self.leaps_from(square).filter(|&next| set.contains(next))
    }

    #[inline]
    fn leaps_from(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        // From farther out no leap reaches a board, and a line's number could overflow.
        let is_near = square.row().max(square.col()) < 2 * Self::MAX_SIDE;
        let leaps = if is_near { &self.leaps[..] } else { &[] };
        let wired = self.wiring.as_ref().map_or(&[][..], |wiring| wiring.near(square));
        let all =
            leaps.iter().map(move |&step| self.after(square, step)).chain(wired.iter().copied());
        all.filter(move |&next| !self.avoids([square, next]))
    }

    /// The piece's moves, in the order of their digits. Round joined edges, two of them may lead
    /// to one square, and one back to its own. A graph has none.
    pub(crate) fn steps(&self) -> Vec<Step> {
        if self.is_graph() { Vec::new() } else { self.piece.steps() }
    }

    /// Where `step` leads from a square of the rectangle. Over an edge that is not joined, it is
    /// to a square that no board has.
    #[inline]
    pub(crate) fn after(&self, square: Square, step: Step) -> Square {
        let moved = |line: u16, length: i16, side: u16, is_joined: bool| {
            let line = line.wrapping_add_signed(length);
            if is_joined && line >= side {
                (line as i16).rem_euclid(side as i16) as u16
            } else {
                line
            }
        };
        Square::new(
            moved(square.row(), step.down, self.rows, self.wrap.joins_rows()),
            moved(square.col(), step.right, self.cols, self.wrap.joins_cols()),
        )
    }

    /// Whether the knight's own theorems, and the engine made for it, apply here.
    pub(crate) fn is_flat_knight(&self) -> bool {
        self.piece == Piece::KNIGHT
            && self.wrap == Wrap::None
            && !self.is_graph()
            && !self.has_marks()
    }

    /// Whether `square` is inside the rectangle, hole or not.
    #[inline]
    pub(crate) fn encloses(&self, square: Square) -> bool {
        square.row() < self.rows && square.col() < self.cols
    }

    /// Whether this is a flat knight's board four wide, and `square` is on one of the two outer
    /// lines. No move joins two such squares.
    pub(crate) fn is_on_outer_line(&self, square: Square) -> bool {
        let line = if self.rows == 4 { square.row() } else { square.col() };
        self.is_flat_knight() && (self.rows == 4 || self.cols == 4) && matches!(line, 0 | 3)
    }

    /// Passes a square on which the piece may stand, and says what is wrong with any other.
    pub(crate) fn require(&self, square: Square) -> Result<Square, Error> {
        match (self.contains(square), self.encloses(square)) {
            (true, _) => Ok(square),
            (false, true) => Err(invalid!("{} is a hole", self.name(square))),
            (false, false) => Err(invalid!("{} is off the board", self.name(square))),
        }
    }

    /// The size of the rectangle, holes included.
    pub(crate) fn area(&self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    pub(crate) fn has_holes(&self) -> bool {
        self.square_count < self.area()
    }

    /// The squares that a tour visits, as a set to strike them from.
    pub(crate) fn square_set(&self) -> SquareSet {
        SquareSet::of_words(self.rows, self.cols, self.holes.others(self.area()).collect())
    }
}

impl<T: Clone> SquareMap<T> {
    pub(crate) fn new(board: &Board, value: T) -> Self {
        Self { cols: board.cols, values: vec![value; board.area()] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_needs_a_square_and_sides_within_the_limit() {
        assert!(matches!(Board::new(0, 3), Err(Error::Invalid(_))));
        assert!(matches!(Board::new(3, 2001), Err(Error::Invalid(_))));
        let nothing = Board::new(1, 1).unwrap().with_holes([Square::new(0, 0)]);
        assert!(matches!(nothing, Err(Error::Invalid(_))));
    }

    #[test]
    fn a_board_has_the_same_squares_however_its_holes_were_made() {
        let whole = Board::new(20, 30).unwrap();
        for holes in [&[][..], &[(0, 0)], &[(19, 29)], &[(9, 3), (9, 3), (14, 0)]] {
            let holes = holes.iter().map(|&(row, col)| Square::new(row, col)).collect_vec();
            let board = whole.clone().with_holes(holes.clone()).unwrap();
            let add = |board: Board, &hole: &Square| board.with_holes([hole]).unwrap();
            assert_eq!(holes.iter().rfold(whole.clone(), add), board);
            let left = whole.squares().filter(|square| !holes.contains(square)).collect_vec();
            assert!(board.holes().eq(holes.into_iter().dedup()));
            assert_eq!((&board.squares().collect_vec(), board.square_count()), (&left, left.len()));
            assert_eq!(board.square_set().iter().collect_vec(), left);
            assert_eq!(whole.squares().filter(|&s| board.contains(s)).collect_vec(), left);
        }
    }

    #[test]
    fn a_square_far_outside_the_rectangle_has_no_neighbours() {
        let board = Board::new(6, 6).unwrap();
        for square in [Square::new(65535, 0), Square::new(0, 65534)] {
            assert_eq!(board.neighbours(square).count(), 0);
            assert!(board.squares().all(|other| !board.is_move(square, other)));
        }
    }

    #[test]
    fn a_move_across_a_seam_takes_the_shorter_way() {
        let board: Board = "5x5 wrap=cols".parse().unwrap();
        assert_eq!(board.offset(Square::new(0, 4), Square::new(1, 1)), Some((1, 2)));
        assert_eq!(board.offset(Square::new(4, 0), Square::new(0, 2)), None);
    }
}
