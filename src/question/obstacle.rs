//! Simple reasons why there is no tour, found without a search on a board of any size.

use std::fmt::Display;

use super::{Kind, Question};
use crate::board::{Board, Colour, Colouring, Square, SquareSet};

/// A proof, short enough for one line, that no tour starts on some square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Obstacle {
    /// Moves alternate colours, and the squares left do not.
    Colours,
    /// Moves alternate colours, so the tour cannot stop on the end asked for.
    EndColour,
    /// A closed tour alternates colours all the way round, but the squares are odd in number.
    OddCycle,
    /// No square is left that would give the tour the end and the kind asked for.
    NoEnd,
    /// The end asked for is the start, or among the squares played.
    EndPlayed(Square),
    /// No path over unvisited squares leads to this one.
    Unreachable(Square),
    /// The piece could not leave this square, and cannot finish on it.
    DeadEnd(Square),
    /// The piece could leave neither of these squares, and only one can be the last.
    DeadEnds(Square, Square),
    /// On a board four squares wide, a tour must start and end on the two outer lines.
    FourWide,
    /// The only way into this square is the next move, and other squares would then be left.
    CutOff(Square),
}

impl Obstacle {
    /// The reason as a clause, such as `b2 cannot be reached`.
    pub fn describe(self, board: &Board) -> impl Display + use<> {
        match self {
            Self::Colours => {
                "every move changes colour, and the squares of the two colours do not pair up"
                    .to_owned()
            }
            Self::EndColour => {
                "every move changes colour, and the end asked for has the wrong one".to_owned()
            }
            Self::OddCycle => {
                "every move changes colour, so a closed tour needs an even number of squares"
                    .to_owned()
            }
            Self::NoEnd => "no square is left on which such a tour could end".to_owned(),
            Self::EndPlayed(end) => format!("the end, {}, is already visited", board.name(end)),
            Self::Unreachable(square) => format!("{} cannot be reached", board.name(square)),
            Self::DeadEnd(square) => {
                format!(
                    "{} is a dead end, and the kind, the end or its colour bars a tour from ending there",
                    board.name(square)
                )
            }
            Self::DeadEnds(one, other) => format!(
                "{} and {} are both dead ends, and the tour has at most one end to spare",
                board.name(one),
                board.name(other)
            ),
            Self::FourWide => "on a board four wide, the outer lines lead only to the inner ones, \
                               so a tour must start and end on an outer line and cannot close"
                .to_owned(),
            Self::CutOff(square) => format!(
                "{} can be entered only by the next move, and could not be left",
                board.name(square)
            ),
        }
    }
}

impl Question {
    /// A simple reason why none of these tours starts on `start`, one of [`Self::starts`].
    /// Without one there may still be no tour. It takes time in line with the board's area.
    pub fn obstacle(&self, start: Square) -> Option<Obstacle> {
        if !self.board.contains(start) || self.played().is_some_and(|path| path.start() != start) {
            return None;
        }
        let at = self.played().map_or(start, |played| played.end());
        let unvisited = self.unvisited(start);
        if unvisited.len() == 0 {
            return (!self.admits(start, at)).then_some(Obstacle::NoEnd);
        }
        if let Some(end) = self.end.filter(|&end| !unvisited.contains(end)) {
            return Some(Obstacle::EndPlayed(end));
        }
        let colouring = Colouring::of(&self.board);
        let rest = Rest { question: self, start, at, left: unvisited.len(), unvisited, colouring };
        rest.colours()
            .or_else(|| rest.no_end())
            .or_else(|| rest.unreachable())
            .or_else(|| rest.four_wide())
            .or_else(|| rest.dead_ends())
            .or_else(|| rest.cut_off())
    }
}

/// What is left of a tour: at least one square.
struct Rest<'a> {
    question: &'a Question,
    start: Square,
    at: Square,
    unvisited: SquareSet,
    left: usize,
    colouring: Option<Colouring>,
}

impl Rest<'_> {
    fn has_last_colour(&self, square: Square) -> bool {
        self.colouring.as_ref().is_none_or(|c| c.allows(self.at, self.left, square))
    }

    fn may_end_on(&self, square: Square) -> bool {
        self.has_last_colour(square) && self.question.admits(self.start, square)
    }

    fn colours(&self) -> Option<Obstacle> {
        let (question, colouring) = (self.question, self.colouring.as_ref()?);
        let alike = self.unvisited.iter().filter(|&s| colouring.are_alike(s, self.at));
        if question.kind == Kind::Closed && !question.board.square_count().is_multiple_of(2) {
            Some(Obstacle::OddCycle)
        } else if alike.count() != self.left / 2 {
            Some(Obstacle::Colours)
        } else if question.end.is_some_and(|end| !self.has_last_colour(end)) {
            Some(Obstacle::EndColour)
        } else {
            None
        }
    }

    fn no_end(&self) -> Option<Obstacle> {
        (!self.unvisited.iter().any(|square| self.may_end_on(square))).then_some(Obstacle::NoEnd)
    }

    fn unreachable(&self) -> Option<Obstacle> {
        let mut unreached = self.unvisited.clone();
        let mut frontier = std::collections::VecDeque::from([self.at]);
        while let Some(square) = frontier.pop_front() {
            let reached = self.question.board.neighbours(square);
            frontier.extend(reached.filter(|&next| unreached.remove(next)));
        }
        unreached.iter().next().map(Obstacle::Unreachable)
    }

    /// A square with one way in has no way out, so it is the last. On a closed tour even
    /// the start needs both.
    fn dead_ends(&self) -> Option<Obstacle> {
        let is_cul_de_sac = self.question.board.neighbours(self.start).nth(1).is_none();
        if is_cul_de_sac && self.question.kind == Kind::Closed {
            return Some(Obstacle::DeadEnd(self.start));
        }
        let mut dead_ends = self.unvisited.iter().filter(|&square| {
            let from_here = usize::from(self.question.board.is_move(self.at, square));
            self.question.board.neighbours_in(&self.unvisited, square).take(2).count() + from_here
                < 2
        });
        match (dead_ends.next()?, dead_ends.next()) {
            (one, Some(other)) => Some(Obstacle::DeadEnds(one, other)),
            (only, None) => (!self.may_end_on(only)).then_some(Obstacle::DeadEnd(only)),
        }
    }

    /// A square whose one way in is from the piece's own can be last only if it is the one left.
    fn cut_off(&self) -> Option<Obstacle> {
        let near = |square: Square| self.question.board.neighbours_in(&self.unvisited, square);
        let cut_off = near(self.at).find(|&square| near(square).next().is_none());
        cut_off.filter(|_| self.left > 1).map(Obstacle::CutOff)
    }

    fn four_wide(&self) -> Option<Obstacle> {
        let board = &self.question.board;
        let barred = (board.rows() == 4 && self.outer_lines_bar(Square::row))
            || (board.cols() == 4 && self.outer_lines_bar(Square::col));
        (board.is_flat_knight() && barred).then_some(Obstacle::FourWide)
    }

    /// Of four lines, the outer two lead only to the inner two. A path that strictly alternates
    /// between outer and inner meets outer squares of one colour only; to meet both it needs a
    /// step from inner to inner. It then has no more outer squares than inner ones, and as many
    /// only if both its ends are outer.
    fn outer_lines_bar(&self, line: fn(Square) -> u16) -> bool {
        let is_outer = |square: &Square| matches!(line(*square), 0 | 3);
        let outer = || self.unvisited.iter().chain([self.at]).filter(is_outer);
        let both_colours = [Colour::Even, Colour::Odd].iter().all(|&colour| {
            outer()
                .any(|square| self.colouring.as_ref().is_some_and(|c| c.colour(square) == colour))
        });
        let outer_ends = is_outer(&self.at)
            && self.unvisited.iter().filter(is_outer).any(|square| self.may_end_on(square));
        let (twice_outer, squares) = (2 * outer().count(), self.left + 1);
        both_colours && (twice_outer > squares || (twice_outer == squares && !outer_ends))
    }
}
