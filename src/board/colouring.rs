//! Two colours that every move changes, where a board has such.

use super::{Board, Square, SquareSet};
use crate::run::watch::{Stopped, Unwatched, Watcher};

/// A square's side in a [`Colouring`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Even,
    Odd,
}

impl Colour {
    /// The colour on a chessboard whose top left square is even.
    const fn chequered(square: Square) -> Self {
        Self::Even.after(square.row() as usize + square.col() as usize)
    }

    pub(crate) const fn other(self) -> Self {
        match self {
            Self::Even => Self::Odd,
            Self::Odd => Self::Even,
        }
    }

    /// The colour on which the piece stands `moves` moves later.
    pub(crate) const fn after(self, moves: usize) -> Self {
        if moves.is_multiple_of(2) { self } else { self.other() }
    }
}

/// A colour for each square of a board, such that every move changes it. The king has none, and
/// nor has the knight round an odd side. The camel's is not the chessboard's.
#[derive(Clone, Debug)]
pub(crate) struct Colouring {
    /// The squares whose colour is not that of the chessboard, if there are any.
    exceptions: Option<SquareSet>,
}

impl Colouring {
    pub(crate) fn of(board: &Board) -> Option<Self> {
        Self::watched(board, &Unwatched).unwrap_or(None)
    }

    /// The same, unless the watcher stops it.
    pub(crate) fn watched(board: &Board, watcher: &dyn Watcher) -> Result<Option<Self>, Stopped> {
        let is_odd_seam = |is_joined: bool, side: u16| is_joined && !side.is_multiple_of(2);
        let is_chequered = !board.is_graph()
            && board.piece().leaps().all(|(short, long)| (short + long) % 2 == 1)
            && !is_odd_seam(board.wrap().joins_rows(), board.rows())
            && !is_odd_seam(board.wrap().joins_cols(), board.cols());
        if is_chequered {
            Ok(Some(Self { exceptions: None }))
        } else {
            Self::spread(board, watcher)
        }
    }

    /// Colours each part of the board outwards from its first square.
    fn spread(board: &Board, watcher: &dyn Watcher) -> Result<Option<Self>, Stopped> {
        let mut colouring = Self { exceptions: Some(SquareSet::empty(board.rows(), board.cols())) };
        let (mut unreached, mut fresh, mut done) = (board.square_set(), Vec::new(), 0);
        for first in board.squares() {
            fresh.extend(unreached.remove(first).then_some(first));
            while let Some(square) = fresh.pop() {
                watcher.poll(done)?;
                done += 1;
                let wanted = colouring.colour(square).other();
                for next in board.neighbours(square) {
                    let is_new = unreached.remove(next);
                    fresh.extend(is_new.then_some(next));
                    if colouring.colour(next) != wanted {
                        match &mut colouring.exceptions {
                            Some(exceptions) if is_new => exceptions.insert(next),
                            // It was coloured before, so this move closes an odd loop.
                            _ => return Ok(None),
                        }
                    }
                }
            }
        }
        Ok(Some(colouring))
    }

    #[inline]
    pub(crate) fn colour(&self, square: Square) -> Colour {
        let is_exception = self.exceptions.as_ref().is_some_and(|set| set.contains(square));
        Colour::chequered(square).after(is_exception.into())
    }

    /// Whether the colours let just so many `moves` lead from one square to another.
    #[inline]
    pub(crate) fn allows(&self, from: Square, moves: usize, to: Square) -> bool {
        self.colour(from).after(moves) == self.colour(to)
    }

    #[inline]
    pub(crate) fn are_alike(&self, one: Square, other: Square) -> bool {
        self.colour(one) == self.colour(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colouring_exists_just_where_no_loop_is_odd_and_every_move_changes_it() {
        for (text, has_one) in [
            ("6x6", true),
            ("6x6 wrap=both", true),
            ("6x5 wrap=cols", false),
            ("6x6 piece=camel", true),
            ("6x6 piece=king", false),
            ("1x6 piece=king", true),
            ("1x5 c1 piece=wazir wrap=cols", true),
        ] {
            let board: Board = text.parse().unwrap();
            let colouring = Colouring::of(&board);
            assert_eq!(colouring.is_some(), has_one, "{text}");
            for (colouring, square) in colouring.iter().cycle().zip(board.squares()) {
                let other = colouring.colour(square).other();
                assert!(board.neighbours(square).all(|next| colouring.colour(next) == other));
            }
        }
    }
}
