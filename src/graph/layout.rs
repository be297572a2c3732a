//! Some squares of a board as bits: their cells, their links and their colours.

use super::neighbours::{NeighbourCounter, Neighboured};
use super::{Bitboard, Cell};
use crate::board::{Board, Colour, Route, Square};
use crate::run::error::Error;

/// At most 64 squares of a board, with a [`Cell`] for each, numbered in reading order.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    board: Board,
    cells: Bitboard,
    squares: [Square; Bitboard::CAPACITY],
    /// Each square with its cell, in reading order.
    sorted: Vec<(Square, Cell)>,
    moves: [Bitboard; Bitboard::CAPACITY],
    /// The cells of one colour, if every link joins two colours.
    even: Option<Bitboard>,
    width: Option<u16>,
    counter: NeighbourCounter,
}

impl Layout {
    /// The whole of a board that has at most 64 squares.
    pub(crate) fn new(board: &Board) -> Result<Self, Error> {
        board.require_exhaustive()?;
        Ok(Self::numbered(board, board.squares().collect(), |square| square))
    }

    /// Some different squares of a board, unless they are more than 64, and the links among them.
    pub(crate) fn of(board: &Board, squares: impl IntoIterator<Item = Square>) -> Option<Self> {
        let squares: Vec<Square> = squares.into_iter().take(Bitboard::CAPACITY + 1).collect();
        (squares.len() <= Bitboard::CAPACITY).then(|| Self::numbered(board, squares, |s| s))
    }

    /// The same squares, numbered down each column in turn.
    pub(crate) fn by_columns(&self) -> Self {
        let squares = self.sorted.iter().map(|&(square, _)| square).collect();
        Self::numbered(&self.board, squares, Square::transposed)
    }

    /// Numbers the squares in the reading order of their `turned` selves. If the box around them
    /// fits in the bits, a number is kept for each of its places, so that shifts can make moves.
    fn numbered(board: &Board, mut members: Vec<Square>, turned: fn(Square) -> Square) -> Self {
        members.sort_unstable_by_key(|&square| turned(square));
        let extent = |line: fn(Square) -> u16| {
            let lines = || members.iter().map(|&square| line(turned(square)));
            let first = lines().min().unwrap_or(0);
            (first, lines().max().unwrap_or(0) - first + 1)
        };
        let ((top, rows), (left, cols)) = (extent(Square::row), extent(Square::col));
        let width = (usize::from(rows) * usize::from(cols) <= Bitboard::CAPACITY).then_some(cols);
        let place =
            |square: Square| Square::new(square.row() - top, square.col() - left).place(cols);
        let number = |(index, &square): (usize, &Square)| {
            (square, Cell::new(if width.is_some() { place(turned(square)) } else { index }))
        };
        let mut sorted: Vec<(Square, Cell)> = members.iter().enumerate().map(number).collect();
        sorted.sort_unstable();
        let mut layout = Self {
            board: board.clone(),
            cells: sorted.iter().map(|&(_, cell)| cell).collect(),
            squares: [Square::new(0, 0); Bitboard::CAPACITY],
            sorted,
            moves: [Bitboard::EMPTY; Bitboard::CAPACITY],
            even: None,
            width,
            counter: NeighbourCounter::NONE,
        };
        for &(square, cell) in &layout.sorted {
            layout.squares[cell.index()] = square;
            layout.moves[cell.index()] =
                board.neighbours(square).filter_map(|next| layout.find(next)).collect();
        }
        layout.counter = NeighbourCounter::new(board.piece(), width, layout.cells, &layout.moves);
        layout.even = layout.two_colours();
        layout
    }

    /// Colours each part outwards from its first cell, which keeps its colour on the chessboard.
    fn two_colours(&self) -> Option<Bitboard> {
        let (mut colours, mut unreached) = ([Bitboard::EMPTY; 2], self.cells);
        while let Some(first) = unreached.first() {
            let square = self.square(first);
            let (mut fresh, mut side) = (first.bit(), usize::from(square.row() + square.col()) % 2);
            while !fresh.is_empty() {
                (colours[side], unreached) = (colours[side] | fresh, unreached & !fresh);
                (fresh, side) = (self.neighboured(fresh).once & unreached, 1 - side);
            }
        }
        let is_unlinked = |&set: &Bitboard| (self.neighboured(set).once & set).is_empty();
        colours.iter().all(is_unlinked).then_some(colours[0])
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// The cells that have a square.
    pub(crate) fn cells(&self) -> Bitboard {
        self.cells
    }

    /// How far a cell's number is from that of the one in the next line, if that is one distance.
    pub(crate) fn width(&self) -> Option<u16> {
        self.width
    }

    /// The cell of a square, if it is among these.
    pub(crate) fn find(&self, square: Square) -> Option<Cell> {
        let index = self.sorted.binary_search_by_key(&square, |&(square, _)| square).ok()?;
        Some(self.sorted[index].1)
    }

    /// The cell of one of these squares.
    pub(crate) fn cell(&self, square: Square) -> Cell {
        self.find(square).expect("the square is in the layout")
    }

    #[inline]
    pub(crate) fn square(&self, cell: Cell) -> Square {
        self.squares[cell.index()]
    }

    /// The route of a path that a search made.
    pub(crate) fn route(&self, path: impl IntoIterator<Item = Cell>) -> Route {
        Route::found(&self.board, path.into_iter().map(|cell| self.square(cell)).collect())
    }

    /// The cells of those `squares` that are among these.
    pub(crate) fn set(&self, squares: impl IntoIterator<Item = Square>) -> Bitboard {
        squares.into_iter().filter_map(|square| self.find(square)).collect()
    }

    /// The cells whose squares pass `test`.
    pub(crate) fn select(&self, test: impl Fn(Square) -> bool) -> Bitboard {
        self.cells.into_iter().filter(|&cell| test(self.square(cell))).collect()
    }

    /// The cells of this colour, if every link joins two colours.
    pub(crate) fn coloured(&self, colour: Colour) -> Option<Bitboard> {
        self.even.map(|even| if colour == Colour::Even { even } else { self.cells & !even })
    }

    /// The cells that have the colour of `cell`, if every link joins two colours.
    #[inline]
    pub(crate) fn alike(&self, cell: Cell) -> Option<Bitboard> {
        self.even.map(|even| if even.contains(cell) { even } else { self.cells & !even })
    }

    /// The cells a move from `cell`.
    #[inline]
    pub(crate) fn moves(&self, cell: Cell) -> Bitboard {
        self.moves[cell.index()]
    }

    /// The moves between cells of `set`, each taken one way.
    pub(crate) fn links(&self, set: Bitboard) -> usize {
        set.into_iter().map(|cell| (self.moves(cell) & set).len()).sum::<usize>() / 2
    }

    /// Counts every cell's neighbours in `set` at once. Bits that are no cells may be set in the
    /// answer.
    #[inline(always)]
    pub(crate) fn neighboured(&self, set: Bitboard) -> Neighboured {
        self.counter.count(set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_are_counted_on_every_rectangle_for_every_kind_of_piece() {
        let sizes = (1..=64).flat_map(|rows| (1..=64 / rows).map(move |cols| (rows, cols)));
        for (rows, cols) in sizes {
            for rest in ["", "piece=zebra", "piece=king", "wrap=cols"] {
                let layout =
                    Layout::new(&format!("{rows}x{cols} {rest}").parse().unwrap()).unwrap();
                for layout in [layout.by_columns(), layout] {
                    counts_neighbours(&layout);
                }
            }
        }
    }

    fn counts_neighbours(layout: &Layout) {
        for pattern in [u64::MAX, 0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9] {
            let set = layout.cells() & Bitboard(pattern);
            let Neighboured { once, twice, thrice } = layout.neighboured(set);
            for cell in layout.cells() {
                let counted = [once, twice, thrice].iter().filter(|s| s.contains(cell)).count();
                assert_eq!(counted, (layout.moves(cell) & set).len().min(3), "{}", layout.board());
            }
        }
    }
}
