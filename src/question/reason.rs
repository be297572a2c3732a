//! Why there is no tour.
//!
//! The *simple* reasons need no search. One look for them takes time in line with the board's area.

use std::collections::VecDeque;

use super::{Kind, Question};
use crate::board::{Board, Colour, Colouring, Square, SquareSet};
use crate::run::watch::{Stopped, Unwatched, Watcher};

/// The most squares that the looks from several starts may take between them.
const MOST_LOOKED_AT: usize = 1 << 20;

/// The same for the words on an answer that is already known.
const MOST_EXPLAINED: usize = 1 << 16;

/// A proof, short enough for one line, that there is no such tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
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
    /// Schwenk's theorem (1991): this rectangle has no closed tour.
    Schwenk,
    /// The moves cannot be shared out so that every square has a way in and a way out.
    NoCover,
    /// Forced moves close a loop, or join the start to the end, before every square is visited.
    ShortCircuit,
    /// Some patches of the board can be covered only if the tour ends in them, and it has too few
    /// ends to spare.
    Pockets,
    /// More than two of the links that are used meet on this square.
    Overused(Square),
    /// A search ruled out every possibility.
    Exhausted,
}

impl Reason {
    /// The reason as a clause, such as `b2 cannot be reached`.
    pub fn describe(self, board: &Board) -> String {
        let name = |square: Square| board.name(square);
        let clause = match self {
            Self::Colours => {
                "every move changes colour, and the squares of the two colours do not pair up"
            }
            Self::EndColour => "every move changes colour, and the end asked for has the wrong one",
            Self::OddCycle => {
                "every move changes colour, so a closed tour needs an even number of squares"
            }
            Self::NoEnd => "no square is left on which such a tour could end",
            Self::EndPlayed(end) => &format!("the end, {}, is already visited", name(end)),
            Self::Unreachable(square) => &format!("{} cannot be reached", name(square)),
            Self::DeadEnd(square) => &format!(
                "{} is a dead end, and the kind, the end or its colour bars a tour from ending there",
                name(square)
            ),
            Self::DeadEnds(one, other) => &format!(
                "{} and {} are both dead ends, and the tour has at most one end to spare",
                name(one),
                name(other)
            ),
            Self::FourWide => {
                "on a board four wide, the outer lines lead only to the inner ones, \
                 so a tour must start and end on an outer line and cannot close"
            }
            Self::CutOff(square) => &format!(
                "{} can be entered only by the next move, and could not be left",
                name(square)
            ),
            Self::Schwenk => &format!("by Schwenk's theorem, {} has no closed tour", board.title()),
            Self::NoCover => "there are too few moves to give every square a way in and out",
            Self::ShortCircuit => "forced moves finish the path before it covers the board",
            Self::Pockets => {
                "some patches can be covered only by ending in them, \
                 and the tour has too few ends to spare"
            }
            Self::Overused(square) => {
                &format!("more than two links to use meet on {}", name(square))
            }
            Self::Exhausted => "an exhaustive search found none",
        };
        match self {
            // A name may have any word in it.
            Self::Colours | Self::OddCycle | Self::NoEnd | Self::NoCover if board.is_graph() => {
                clause.replace("squares", "vertices").replace("square", "vertex")
            }
            _ => clause.to_owned(),
        }
    }

    /// One reason for this case and for those before it.
    pub(crate) fn beside(self, earlier: Option<Self>) -> Self {
        if earlier.is_none_or(|earlier| earlier == self) { self } else { Self::Exhausted }
    }
}

impl Question {
    /// A simple reason why none of these tours starts on `start`, one of [`Self::starts`].
    /// Without one there may still be no tour. It takes time in line with the board's area.
    pub fn reason(&self, start: Square) -> Option<Reason> {
        self.watched_reason(start, &Unwatched).unwrap_or(None)
    }

    /// The same, unless the watcher stops the look.
    pub(crate) fn watched_reason(
        &self,
        start: Square,
        watcher: &dyn Watcher,
    ) -> Result<Option<Reason>, Stopped> {
        if !self.board.contains(start) || self.played().is_some_and(|path| path.start() != start) {
            return Ok(None);
        }
        let at = self.played().map_or(start, |played| played.end());
        let unvisited = self.unvisited(start);
        let is_overused = |&own: &Square| self.board.used_from(own).nth(2).is_some();
        if let Some(square) = self.board.used().flatten().find(is_overused) {
            return Ok(Some(Reason::Overused(square)));
        } else if unvisited.len() == 0 {
            return Ok((!self.admits(start, at)).then_some(Reason::NoEnd));
        } else if let Some(end) = self.end.filter(|&end| !unvisited.contains(end)) {
            return Ok(Some(Reason::EndPlayed(end)));
        }
        let colouring = Colouring::watched(&self.board, watcher)?;
        let rest = Rest { question: self, start, at, left: unvisited.len(), unvisited, colouring };
        if let Some(reason) = rest.colours().or_else(|| rest.no_end()) {
            return Ok(Some(reason));
        } else if let Some(reason) = rest.unreachable(watcher)?.or_else(|| rest.four_wide()) {
            return Ok(Some(reason));
        }
        Ok(rest.dead_ends(watcher)?.or_else(|| rest.cut_off()).or_else(|| rest.schwenk()))
    }

    /// Whether a simple reason is found to bar every start, before the watcher stops the looks.
    pub(crate) fn is_barred(&self, watcher: &dyn Watcher) -> bool {
        use Reason::{Colours, EndColour, OddCycle, Overused, Unreachable};
        let reason = |start: Square| self.watched_reason(start, watcher).unwrap_or(None);
        if self.starts().nth((MOST_LOOKED_AT / self.board.area()).max(1)).is_none() {
            return self.starts().all(|start| reason(start).is_some());
        }
        // One start of each colour stands for the others, so only reasons that hold for those
        // count.
        let Ok(colouring) = Colouring::watched(&self.board, watcher) else { return false };
        let colour = |start: Square| colouring.as_ref().map(|colouring| colouring.colour(start));
        let mut starts = self.starts().filter(|&start| Some(start) != self.end);
        let first = starts.next();
        let other = starts.find(|&start| Some(colour(start)) != first.map(colour));
        first.into_iter().chain(other).all(|start| {
            matches!(
                reason(start),
                Some(Colours | EndColour | OddCycle | Overused(_) | Unreachable(_))
            )
        })
    }

    /// A sentence for each simple reason why some `barren` starts have no tour, such as
    /// `no such tour from a3 c3: b2 cannot be reached`. Of very many, only the first are looked at.
    pub fn explain(&self, barren: impl IntoIterator<Item = Square>) -> Vec<String> {
        let (board, mut barren) = (&self.board, barren.into_iter());
        let mut groups: Vec<(Reason, Vec<Square>)> = Vec::new();
        for (start, reason) in self.looks(&mut barren).flatten() {
            match groups.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, starts)) => starts.push(start),
                None => groups.push((reason, vec![start])),
            }
        }
        let are_all_seen = barren.next().is_none();
        let sentence = |(reason, starts): (Reason, Vec<Square>)| {
            let from = match starts.len() {
                all if all == board.square_count() => "any start".to_owned(),
                _ if are_all_seen => board.some_names(&starts),
                _ => format!("{}, for one", board.name(starts[0])),
            };
            format!("no such tour from {from}: {}", reason.describe(board))
        };
        groups.into_iter().map(sentence).collect()
    }

    /// The same for all the starts, once a search has found no tour. There is always a sentence.
    pub fn explain_none(&self) -> Vec<String> {
        if self.looks(self.starts()).all(|look| look.is_some()) {
            self.explain(self.starts())
        } else {
            vec![format!("no such tour: {}", Reason::Exhausted.describe(&self.board))]
        }
    }

    /// The same as one clause.
    pub fn why_none(&self) -> String {
        let (board, mut starts) = (&self.board, self.starts());
        let looks: Option<Vec<_>> = self.looks(&mut starts).collect();
        let Some([(start, reason), others @ ..]) = looks.as_deref() else {
            return Reason::Exhausted.describe(board);
        };
        match starts.next().is_none() && others.iter().all(|(_, other)| other == reason) {
            true => reason.describe(board),
            false => format!("from {}, for one: {}", board.name(*start), reason.describe(board)),
        }
    }

    /// The first of `starts`, each with its simple reason if it has one.
    fn looks(
        &self,
        starts: impl Iterator<Item = Square>,
    ) -> impl Iterator<Item = Option<(Square, Reason)>> {
        let first = starts.take(1 + MOST_EXPLAINED / self.board.square_count());
        first.map(|start| Some((start, self.reason(start)?)))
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

    fn colours(&self) -> Option<Reason> {
        let (question, colouring) = (self.question, self.colouring.as_ref()?);
        let alike = self.unvisited.iter().filter(|&s| colouring.are_alike(s, self.at));
        if question.kind == Kind::Closed && !question.board.square_count().is_multiple_of(2) {
            Some(Reason::OddCycle)
        } else if alike.count() != self.left / 2 {
            Some(Reason::Colours)
        } else if question.end.is_some_and(|end| !self.has_last_colour(end)) {
            Some(Reason::EndColour)
        } else {
            None
        }
    }

    fn no_end(&self) -> Option<Reason> {
        (!self.unvisited.iter().any(|square| self.may_end_on(square))).then_some(Reason::NoEnd)
    }

    fn unreachable(&self, watcher: &dyn Watcher) -> Result<Option<Reason>, Stopped> {
        let (mut unreached, mut frontier) = (self.unvisited.clone(), VecDeque::from([self.at]));
        for round in 0.. {
            let Some(square) = frontier.pop_front() else { break };
            watcher.poll(round)?;
            let reached = self.question.board.neighbours(square);
            frontier.extend(reached.filter(|&next| unreached.remove(next)));
        }
        Ok(unreached.iter().next().map(Reason::Unreachable))
    }

    /// A square with one way in has no way out, so it is the last. On a closed tour even
    /// the start needs both.
    fn dead_ends(&self, watcher: &dyn Watcher) -> Result<Option<Reason>, Stopped> {
        let (board, mut first) = (&self.question.board, None);
        if self.question.kind == Kind::Closed && board.neighbours(self.start).nth(1).is_none() {
            return Ok(Some(Reason::DeadEnd(self.start)));
        }
        for (round, square) in self.unvisited.iter().enumerate() {
            watcher.poll(round)?;
            let ways = board.neighbours_in(&self.unvisited, square).take(2).count();
            let is_dead_end = ways == 0 || ways == 1 && !board.is_move(self.at, square);
            if is_dead_end && let Some(first) = first.replace(square) {
                return Ok(Some(Reason::DeadEnds(first, square)));
            }
        }
        Ok(first.filter(|&only| !self.may_end_on(only)).map(Reason::DeadEnd))
    }

    /// A square whose one way in is from the piece's own can be last only if it is the one left.
    fn cut_off(&self) -> Option<Reason> {
        let near = |square: Square| self.question.board.neighbours_in(&self.unvisited, square);
        let cut_off = near(self.at).find(|&square| near(square).next().is_none());
        cut_off.filter(|_| self.left > 1).map(Reason::CutOff)
    }

    fn schwenk(&self) -> Option<Reason> {
        let board = &self.question.board;
        let (short, long) = (board.rows().min(board.cols()), board.rows().max(board.cols()));
        let has_no_cycle = board.is_flat_knight()
            && !board.has_holes()
            && matches!((short, long), (1 | 2 | 4, _) | (3, 4 | 6 | 8));
        (has_no_cycle && self.question.kind == Kind::Closed).then_some(Reason::Schwenk)
    }

    fn four_wide(&self) -> Option<Reason> {
        let board = &self.question.board;
        let barred = (board.rows() == 4 && self.outer_lines_bar(Square::row))
            || (board.cols() == 4 && self.outer_lines_bar(Square::col));
        (board.is_flat_knight() && barred).then_some(Reason::FourWide)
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
