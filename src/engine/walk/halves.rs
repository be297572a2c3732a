//! The flat knight's board as two half-boards, one for each colour.
//!
//! A move always changes colour, so one step looks at only half of the squares. Rows are padded
//! to an odd width with at least two spare columns. Then a square's colour is the parity of its
//! index, the rest of the index is its bit, and no shift needs a mask:
//!
//! ```text
//!  0 . 1 . 2 . | 3 . 4        . 0 . 1 . 2 | . 3 .
//!  . 5 . 6 . 7 | . 8 .        4 . 5 . 6 . | 7 . 8
//!  9 . ...                    . 9 ...
//! ```
//!
//! Half of 6×6 fits in 32 bits, which doubles the positions in a vector.

use crate::board::Colour;
use crate::graph::lanes::Word;
use crate::graph::{Bitboard, Layout, Mapping, Vertex};

/// Where each vertex lies in its half-board.
pub(crate) struct Halves {
    width: u32,
    bits: [u8; Bitboard::CAPACITY],
    /// The vertex at each bit of each half.
    vertices: [Mapping; 2],
    colours: [Bitboard; 2],
}

impl Halves {
    /// The halves of the flat knight's board, if its rectangle has at most 64 places.
    pub(crate) fn new(layout: &Layout) -> Option<Self> {
        let board = Some(layout.board()).filter(|board| board.is_flat_knight());
        let board = board.filter(|board| board.area() <= Bitboard::CAPACITY)?;
        let (rows, cols) = (board.rows(), board.cols());
        let mut halves = Self {
            width: u32::from((rows.max(cols) + 2) | 1),
            bits: [0; Bitboard::CAPACITY],
            vertices: [Mapping::IDENTITY; 2],
            colours: [Bitboard::EMPTY; 2],
        };
        for vertex in layout.vertices() {
            // The short side gives the rows, since each row costs padding.
            let (row, col) = (layout.square(vertex).row(), layout.square(vertex).col());
            let (row, col) = if rows <= cols { (row, col) } else { (col, row) };
            let index = usize::from(row) * halves.width as usize + usize::from(col);
            halves.bits[vertex] = (index / 2) as u8;
            halves.vertices[index % 2].insert(Vertex::new(index / 2), vertex);
            halves.colours[index % 2] |= vertex.bit();
        }
        Some(halves)
    }

    pub(crate) fn colour(&self, vertex: Vertex) -> Colour {
        if self.colours[Colour::Even as usize].contains(vertex) {
            Colour::Even
        } else {
            Colour::Odd
        }
    }

    /// Whether 32 bits hold a half-board, and the two bits that a sideways shift adds.
    pub(crate) fn fit_in_32_bits(&self) -> bool {
        self.width + 1 < 32 && self.bits.iter().all(|&bit| bit + 2 < 32)
    }

    /// The vertices of `set` that have this colour.
    pub(crate) fn half<W: Word>(&self, set: Bitboard, colour: Colour) -> W {
        let vertices = (set & self.colours[colour as usize]).into_iter();
        vertices.fold(W::ZERO, |half, vertex| half | W::bit(self.bits[vertex].into()))
    }

    /// The vertex of this colour that has the lowest bit of `half`.
    #[inline(always)]
    pub(crate) fn vertex<W: Word>(&self, half: W, colour: Colour) -> Vertex {
        let bit = half.into().trailing_zeros() as usize % Bitboard::CAPACITY;
        self.vertices[colour as usize].vertex(Vertex::new(bit))
    }

    /// The moves from squares of this colour.
    #[inline(always)]
    pub(crate) fn leaps(&self, from: Colour) -> Leaps {
        // Only a board of one row is wide enough to reach the cap, and 63 clears its half-board.
        let (width, odd) = (self.width, from as u32);
        Leaps {
            tall: [width - 1 + odd, width + 1 - odd].map(|shift| shift.min(63)),
            flat: [(width - 3) / 2 + odd, (width + 3) / 2 - odd],
        }
    }
}

/// The knight's moves from one half-board to the other, as shifts down and up the board.
#[derive(Clone, Copy)]
pub(crate) struct Leaps {
    tall: [u32; 2],
    flat: [u32; 2],
}

impl Leaps {
    /// The bits of the other half-board with a neighbour in `set`.
    #[inline(always)]
    pub(crate) fn once<W: Word>(self, set: W) -> W {
        let [a, b, c, d] = self.shifted(set | set << 1, set | set << 2);
        a | b | c | d
    }

    /// The bits of the other half-board with two neighbours or more in `set`.
    #[inline(always)]
    pub(crate) fn twice<W: Word>(self, set: W) -> W {
        let [a, b, c, d] = self.shifted(set | set << 1, set | set << 2);
        let [e, f, g, h] = self.shifted(set & set << 1, set & set << 2);
        e | f | g | h | (a & b) | (c & d) | ((a | b) & (c | d))
    }

    #[inline(always)]
    fn shifted<W: Word>(self, tall: W, flat: W) -> [W; 4] {
        [tall << self.tall[0], tall >> self.tall[1], flat << self.flat[0], flat >> self.flat[1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    fn counts_neighbours<W: Word>(layout: &Layout, halves: &Halves, set: Bitboard) {
        for vertex in layout.vertices() {
            let colour = halves.colour(vertex);
            let bit: W = halves.half(vertex.bit(), colour);
            let (leaps, others) = (halves.leaps(colour.other()), halves.half(set, colour.other()));
            let counted = [leaps.once::<W>(others), leaps.twice(others)].map(|s| (s & bit).any());
            let neighbours = (layout.moves(vertex) & set).len();
            assert_eq!(counted, [neighbours >= 1, neighbours >= 2], "{}", layout.board());
            assert_eq!(halves.vertex(bit, colour), vertex);
        }
    }

    #[test]
    fn shifts_count_neighbours_on_every_rectangle() {
        let sizes = (1..=64).flat_map(|rows| (1..=64 / rows).map(move |cols| (rows, cols)));
        for (rows, cols) in sizes {
            let layout = Layout::new(&Board::new(rows, cols).unwrap()).unwrap();
            let halves = Halves::new(&layout).unwrap();
            for pattern in [u64::MAX, 0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9] {
                let set = layout.vertices() & Bitboard::from_word(pattern);
                counts_neighbours::<u64>(&layout, &halves, set);
                if halves.fit_in_32_bits() {
                    counts_neighbours::<u32>(&layout, &halves, set);
                }
            }
        }
    }
}
