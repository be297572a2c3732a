//! A value for each square of a board of any size.

use std::ops::{Index, IndexMut};

use super::{Board, Square};

/// A table indexed by the squares of one rectangle.
#[derive(Clone, Debug)]
pub(crate) struct SquareMap<T> {
    cols: u16,
    values: Vec<T>,
}

impl<T: Clone> SquareMap<T> {
    pub(crate) fn new(board: &Board, value: T) -> Self {
        Self { cols: board.cols(), values: vec![value; board.area()] }
    }
}

impl<T> Index<Square> for SquareMap<T> {
    type Output = T;

    fn index(&self, square: Square) -> &T {
        &self.values[square.place(self.cols)]
    }
}

impl<T> IndexMut<Square> for SquareMap<T> {
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.values[square.place(self.cols)]
    }
}
