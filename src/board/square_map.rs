//! A value for each square of a board of any size.

use std::ops::{Index, IndexMut};

use super::{Board, Square};

/// A table indexed by the squares of one rectangle.
pub(crate) struct SquareMap<T> {
    cols: usize,
    values: Vec<T>,
}

impl<T: Clone> SquareMap<T> {
    pub(crate) fn new(board: &Board, value: T) -> Self {
        Self { cols: board.cols().into(), values: vec![value; board.area()] }
    }
}

impl<T> Index<Square> for SquareMap<T> {
    type Output = T;

    fn index(&self, square: Square) -> &T {
        &self.values[usize::from(square.row()) * self.cols + usize::from(square.col())]
    }
}

impl<T> IndexMut<Square> for SquareMap<T> {
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.values[usize::from(square.row()) * self.cols + usize::from(square.col())]
    }
}
