//! Random tours where they are few: all are listed, and then picked from.

use std::ops::ControlFlow;

use super::method::{Room, Setup};
use crate::board::Square;
use crate::list::Lister;
use crate::question::Question;
use crate::run::dice::Dice;
use crate::run::error::Error;

/// The most tours that are listed.
pub(super) const MOST_TOURS: usize = 600_000;

/// The tours one after another, and the squares that each has.
pub(super) struct Listed {
    squares: Vec<Square>,
    len: usize,
}

impl Listed {
    pub(super) fn one(tour: Vec<Square>) -> Self {
        Self { len: tour.len(), squares: tour }
    }

    pub(super) fn new(
        lister: &Lister,
        question: &Question,
        room: Room,
    ) -> Result<Setup<Self>, Error> {
        let (len, mut squares) = (question.board().square_count(), Vec::new());
        let (mut tours, most) = (0, room.bytes / 2 / size_of::<Square>());
        let listed = lister.list(question, &room.watcher.silent(), |tour| {
            tours += 1;
            if squares.len() + len <= most {
                squares.extend(tour.squares());
            }
            if tours > MOST_TOURS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match listed {
            Err(Error::OutOfReach(_)) => Ok(Setup::TooHard),
            Err(error) => Err(error),
            Ok(0) => Ok(Setup::NoTour),
            Ok(_) if tours > MOST_TOURS => Ok(Setup::TooHard),
            Ok(_) if squares.len() < tours * len => Err(room.lack()),
            Ok(_) => Ok(Setup::Ready(Self { squares, len })),
        }
    }

    pub(super) fn pick(&self, dice: &mut Dice) -> Vec<Square> {
        self.squares[dice.below(self.squares.len() / self.len) * self.len..][..self.len].to_vec()
    }
}
