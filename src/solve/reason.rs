//! Why there is no tour.

use std::fmt::Display;

use crate::board::{Board, Colour, Colouring, Square};
use crate::question::{Kind, Obstacle, Question};

/// A proof that there is no such tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// One that needs no search.
    Obstacle(Obstacle),
    /// Schwenk's theorem (1991): this rectangle has no closed tour.
    Schwenk,
    /// The moves cannot be shared out so that every square has a way in and a way out.
    NoCover,
    /// Forced moves close a loop, or join the start to the end, before every square is visited.
    ShortCircuit,
    /// A search ruled out every possibility.
    Exhausted,
    /// Some patches of the board can be covered only if the tour ends in them, and it has too few
    /// ends to spare.
    Pockets,
}

impl Reason {
    /// The reason as a clause, such as `b2 cannot be reached`.
    pub fn describe(self, board: &Board) -> impl Display + use<> {
        match self {
            Self::Obstacle(obstacle) => obstacle.describe(board).to_string(),
            Self::Schwenk => {
                format!(
                    "by Schwenk's theorem, {}x{} has no closed tour",
                    board.rows(),
                    board.cols()
                )
            }
            Self::NoCover => "there are too few moves to give every square a way in and out".into(),
            Self::ShortCircuit => "forced moves finish the path before it covers the board".into(),
            Self::Exhausted => "an exhaustive search found none".into(),
            Self::Pockets => "some patches can be covered only by ending in them, and the tour has too few ends to spare".into(),
        }
    }

    pub(super) fn at_once(question: &Question, start: Square) -> Option<Self> {
        let board = question.board();
        let (short, long) = (board.rows().min(board.cols()), board.rows().max(board.cols()));
        let is_schwenk = question.kind() == Kind::Closed
            && board.is_flat_knight()
            && !board.has_holes()
            && matches!((short, long), (1 | 2 | 4, _) | (3, 4 | 6 | 8));
        question.obstacle(start).map(Self::Obstacle).or(is_schwenk.then_some(Self::Schwenk))
    }

    /// A board in two parts has no tour from either. Starts that were not chosen are tried on the
    /// commoner colour, so if one has the wrong colour, all have.
    pub(super) fn holds_for_every_start(self, question: &Question) -> bool {
        matches!(self, Self::Obstacle(Obstacle::Unreachable(_)))
            || self == Self::Obstacle(Obstacle::Colours) && !question.has_chosen_starts()
    }

    /// The reason as seen from the other end of the tour.
    pub(super) fn reversed(self, board: &Board) -> Self {
        let Some(colouring) = Colouring::of(board) else { return self };
        let even =
            board.squares().filter(|&square| colouring.colour(square) == Colour::Even).count();
        let could_alternate = (2 * even).abs_diff(board.square_count()) <= 1;
        match self {
            Self::Obstacle(Obstacle::Colours) if could_alternate => {
                Self::Obstacle(Obstacle::EndColour)
            }
            _ => self,
        }
    }

    /// One reason for this case and for those before it.
    pub(super) fn beside(self, earlier: Option<Self>) -> Self {
        if earlier.is_none_or(|earlier| earlier == self) { self } else { Self::Exhausted }
    }
}
