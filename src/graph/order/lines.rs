//! Orders that finish a board line by line: by its rows, or by its columns.
//!
//! Each search takes the way that is cheaper by its own measure. Shards, seeds and the tour that
//! `solve` finds rest on these choices.

use itertools::Itertools;

use crate::board::{Board, Piece, Square};
use crate::graph::{Bitboard, Graph, Layout, Mapping, Vertex};

/// A square's row, or its column.
type Line = fn(Square) -> u16;

/// A layout numbered afresh, in the order in which `join` finishes its lines. Its states then differ
/// only along the frontier.
pub(crate) struct Direction {
    pub(crate) layout: Layout,
    /// From the first layout to this one, and back.
    pub(crate) inward: Mapping,
    pub(crate) outward: Mapping,
}

impl Direction {
    /// By rows or by columns, whichever keeps the frontier through `vertices` smaller.
    pub(crate) fn new(outer: &Layout, vertices: Bitboard) -> Self {
        let along = |layout: Layout| {
            let pairs = outer.vertices().into_iter().map(|v| (v, layout.vertex(outer.square(v))));
            let outward = pairs.clone().map(|(outer, inner)| (inner, outer)).collect();
            Self { inward: pairs.collect(), outward, layout }
        };
        let [rows, columns] = [outer.clone(), outer.by_columns()].map(along);
        if columns.cost(vertices) < rows.cost(vertices) { columns } else { rows }
    }

    /// A guess at the number of states: it doubles with each square of the frontier.
    fn cost(&self, vertices: Bitboard) -> u128 {
        let (mut ahead, mut touched, mut cost) = (self.inward.set(vertices), Bitboard::EMPTY, 0);
        while let Some(vertex) = ahead.first() {
            (ahead, touched) = (ahead.rest(), touched | self.layout.moves(vertex));
            cost += 1 << (ahead & touched).len();
        }
        cost
    }

    /// Where two vertices of the first layout lie in this one, the later first.
    pub(crate) fn passing_order(&self, vertices: [Vertex; 2]) -> [Vertex; 2] {
        let [one, other] = vertices.map(|vertex| self.inward.vertex(vertex));
        [one.max(other), one.min(other)]
    }
}

/// The lines of a layout, with the even squares of each going out and the odd ones coming back. The
/// knight's frontier then grows more slowly than in reading order, which other pieces keep.
///
/// ```text
///  0  5  1  4  2  3
///  6 11  7 10  8  9
/// ```
pub(crate) struct Weave {
    /// Each vertex's line, or the vertex alone if it is taken in reading order.
    lines: [Bitboard; Bitboard::CAPACITY],
    outward: Bitboard,
}

impl Weave {
    pub(crate) fn new(layout: &Layout) -> Self {
        let is_knight = layout.board().piece() == Piece::KNIGHT;
        let width = layout.width().filter(|_| is_knight).map_or(1, usize::from);
        let all = || layout.vertices().into_iter();
        let line = |place: usize| all().filter(|v| v.index() / width == place / width).collect();
        let outward = all().filter(|vertex| (vertex.index() % width).is_multiple_of(2)).collect();
        Self { lines: std::array::from_fn(line), outward }
    }

    #[inline(always)]
    pub(crate) fn first(&self, open: Bitboard) -> Option<Vertex> {
        let line = self.lines[open.first()?] & open;
        (line & self.outward).first().or(line.last())
    }
}

/// From each edge of a layout to the opposite one. An order that goes by the long lines has too wide
/// a frontier, and is left out unless the sides are near equal.
pub(crate) fn crossings(layout: &Layout) -> Vec<Vec<Vertex>> {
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
    let by = |line: Line, side: u16, is_ring: bool| {
        let turn = |line: u16| if is_ring { (2 * line).min(2 * (side - line) - 1) } else { line };
        let graph = Graph::new(board, board.squares().sorted_by_key(|&s| turn(line(s))));
        let reach = |own: Vertex| graph.neighbours(own).fold(own, Ord::max).index() - own.index();
        let cost = graph.vertices().map(|v| Some(reach(v)).filter(|&reach| reach <= longest));
        Some((cost.sum::<Option<usize>>()?, graph))
    };
    let rows = by(Square::row, board.rows(), board.wrap().joins_rows());
    let cols = by(Square::col, board.cols(), board.wrap().joins_cols());
    rows.into_iter().chain(cols).min_by_key(|&(cost, _)| cost).map(|(_, graph)| graph)
}
