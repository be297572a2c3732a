//! Orders that finish a board line by line: by its rows, or by its columns. A graph has
//! neither, and takes an order that was searched for.
//!
//! Each search takes the way that is cheaper by its own measure. Seeds and the tour that
//! `solve` finds rest on these choices.

use itertools::Itertools;

use super::search::{crossing, lengthwise};
use crate::board::{Board, Square};
use crate::graph::{Graph, Layout, Vertex};

/// A square's row, or its column.
type Line = fn(Square) -> u16;

/// From each edge of a layout to the opposite one. An order that goes by the long lines has too wide
/// a frontier, and is left out unless the sides are near equal.
pub(crate) fn crossings(layout: &Layout) -> Vec<Vec<Vertex>> {
    if let Some(mut order) = crossing(layout.graph()) {
        order.retain(|&own| layout.vertices().contains(own));
        return vec![order.clone(), order.into_iter().rev().collect()];
    }
    let all = || layout.vertices().into_iter();
    let count = |line: Line| all().map(|v| line(layout.square(v))).unique().count();
    let longest = count(Square::row).min(count(Square::col)) + 2;
    let ways: [[Line; 2]; 2] = [[Square::row, Square::col], [Square::col, Square::row]];
    let narrow = ways.into_iter().filter(|&[_, along]| count(along) <= longest);
    let orders = narrow.map(|[line, _]| all().sorted_by_key(|&v| line(layout.square(v))));
    orders.flat_map(|order| [order.clone().collect(), order.rev().collect()]).collect()
}

/// The graph of a board, numbered so that linked vertices are near, and never more than `longest`
/// apart. Lines that make a ring are taken from both ends inwards.
pub(crate) fn with_short_links(board: &Board, longest: usize) -> Option<Graph> {
    let costed = |graph: Graph| {
        let reach = |own: Vertex| graph.neighbours(own).fold(own, Ord::max).index() - own.index();
        let cost = graph.vertices().map(|v| Some(reach(v)).filter(|&reach| reach <= longest));
        Some((cost.sum::<Option<usize>>()?, graph))
    };
    let by = |line: Line, side: u16, is_ring: bool| {
        let turn = |line: u16| if is_ring { (2 * line).min(2 * (side - line) - 1) } else { line };
        costed(Graph::new(board, board.squares().sorted_by_key(|&s| turn(line(s)))))
    };
    let whole = board.is_graph().then(|| Graph::new(board, board.squares()));
    let along = whole.and_then(|whole| {
        costed(Graph::new(board, lengthwise(&whole).into_iter().map(|own| whole.square(own))))
    });
    let rows = by(Square::row, board.rows(), board.wrap().joins_rows());
    let cols = by(Square::col, board.cols(), board.wrap().joins_cols());
    rows.into_iter().chain(cols).chain(along).min_by_key(|&(cost, _)| cost).map(|(_, graph)| graph)
}
