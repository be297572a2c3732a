//! Counting the neighbours of every vertex at once.

use std::sync::Arc;

use super::{Bitboard, Vertex};
use crate::board::Piece;

/// The vertices that have at least one, two and three neighbours in some set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Neighboured {
    pub(crate) once: Bitboard,
    pub(crate) twice: Bitboard,
    pub(crate) thrice: Bitboard,
}

#[derive(Clone, Debug)]
pub(super) enum NeighbourCounter {
    /// The eight ways of one slanting leap: the four steep ones, and the four flat ones.
    Shifts([Shift; 2]),
    /// For each byte of a set, what each of its values adds.
    Tables(Arc<[[Neighboured; 256]]>),
}

/// Four moves, as a shift sideways and then one up or down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift {
    room_left: u64,
    room_right: u64,
    sideways: u32,
    upright: u32,
}

impl NeighbourCounter {
    /// Shifts are quicker, and are taken if they give every vertex just its `moves`.
    pub(super) fn new(
        piece: Piece,
        width: Option<u16>,
        vertices: Bitboard,
        moves: &[Bitboard; Bitboard::CAPACITY],
    ) -> Self {
        let slanting = piece.leaps().find(|&(short, long)| 0 < short && short < long);
        let shifts = slanting.zip(width).map(|((short, long), width)| {
            Self::Shifts([Shift::new(long, short, width), Shift::new(short, long, width)])
        });
        let is_faithful = |shifts: &Self| {
            vertices
                .into_iter()
                .all(|vertex| shifts.count(vertex.bit()).once & vertices == moves[vertex])
        };
        shifts.filter(is_faithful).unwrap_or_else(|| {
            Self::Tables(moves.chunks(u8::BITS as usize).map(Self::table).collect())
        })
    }

    fn table(moves: &[Bitboard]) -> [Neighboured; 256] {
        let mut table = [Neighboured::default(); 256];
        for byte in 1..table.len() {
            let once = moves[byte.trailing_zeros() as usize];
            // The byte without its lowest bit came earlier.
            table[byte] = table[byte & (byte - 1)].plus(Neighboured { once, ..table[0] });
        }
        table
    }

    #[inline(always)]
    pub(super) fn count(&self, set: Bitboard) -> Neighboured {
        match self {
            Self::Shifts([steep, flat]) => steep.count(set).plus(flat.count(set)),
            Self::Tables(tables) => Self::look_up(tables, set),
        }
    }

    /// Kept out of line, so that the knight's inner loops stay small.
    #[inline(never)]
    fn look_up(tables: &[[Neighboured; 256]], set: Bitboard) -> Neighboured {
        let parts = tables.iter().zip(set.word().to_le_bytes());
        parts.fold(Neighboured::default(), |sum, (table, byte)| sum.plus(table[usize::from(byte)]))
    }
}

impl Shift {
    const NONE: Self = Self { room_left: 0, room_right: 0, sideways: 0, upright: 0 };

    fn new(rows: u16, cols: u16, width: u16) -> Self {
        let upright = u32::from(rows) * u32::from(width);
        if cols >= width || upright >= u64::BITS {
            return Self::NONE;
        }
        let columns = |wanted: std::ops::Range<u16>| {
            let is_wanted = |place: &usize| wanted.contains(&(*place as u16 % width));
            (0..Bitboard::CAPACITY).filter(is_wanted).map(Vertex::new).collect::<Bitboard>().word()
        };
        let (room_left, room_right) = (columns(cols..width), columns(0..width - cols));
        Self { room_left, room_right, sideways: cols.into(), upright }
    }

    #[inline(always)]
    fn count(self, set: Bitboard) -> Neighboured {
        let left = (set.word() & self.room_left).wrapping_shr(self.sideways);
        let right = (set.word() & self.room_right).wrapping_shl(self.sideways);
        let shifted = |shift: fn(u64, u32) -> u64| Neighboured {
            once: Bitboard::from_word(shift(left | right, self.upright)),
            twice: Bitboard::from_word(shift(left & right, self.upright)),
            thrice: Bitboard::EMPTY,
        };
        shifted(u64::wrapping_shl).plus(shifted(u64::wrapping_shr))
    }
}

impl Neighboured {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let mixed = (self.twice & other.once) | (self.once & other.twice);
        Self {
            once: self.once | other.once,
            twice: self.twice | other.twice | (self.once & other.once),
            thrice: self.thrice | other.thrice | mixed,
        }
    }
}
