//! Hints: can a game still be finished, by which moves, and if not, where was it lost?
//!
//! Each move is one [`solve`], and the fatal one is found by halving.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::rule::Rule;
use super::tour::solve;
use crate::board::{Board, Route, Square};
use crate::count::{By, Counter};
use crate::engine::clues::ClueSearch;
use crate::question::{Clues, Question};
use crate::run::error::{Error, invalid};
use crate::run::watch::{Stopped, Watcher};

/// With more squares left than this, counting the tours would keep a player waiting.
const MOST_COUNTED: usize = 32;

/// So would more moves than this between them, but for the flat knight in 64 squares.
const MOST_LINKS_COUNTED: usize = 66;

/// With clues, so would more nodes than this for a move.
const MOST_NODES_COUNTED: u64 = 20_000;

/// The polls of the search for the move that lost a game, where nobody asked for it.
const BLAME_POLLS: u64 = 2000;

/// A game, and what each legal move leaves possible. What is not known is `None`.
#[derive(Clone, Debug)]
pub struct Hints {
    /// The squares visited so far.
    pub played: Route,
    /// Whether a tour is still possible, or is already complete.
    pub can_finish: Option<bool>,
    /// The played square that lost the game, counted from 0, and one that would have worked there.
    /// A game that was lost from its start has no such square.
    pub fatal: Option<(usize, Option<Square>)>,
    moves: Vec<Move>,
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) clues: Option<Clues>,
}

#[derive(Clone, Copy, Debug)]
struct Move {
    square: Square,
    can_finish: Option<bool>,
    tours: Option<u64>,
}

impl Hints {
    /// The legal moves in reading order, each with whether some tour goes on that way.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (Square, Option<bool>)> + '_ {
        self.moves.iter().map(|next| (next.square, next.can_finish))
    }

    /// How many tours go on by a legal move. They are counted only near the end of a game.
    pub fn tours_by(&self, square: Square) -> Option<u64> {
        self.moves.iter().find(|next| next.square == square)?.tours
    }

    /// Whether every move was judged before the watcher stopped the search.
    pub fn is_whole(&self) -> bool {
        self.moves.iter().all(|next| next.can_finish.is_some())
    }
}

/// The hints for a question that has played moves, on a board of any size. What the watcher stops
/// is left unknown.
///
/// ```
/// use destrier::{Board, Question, Unwatched};
///
/// let board = Board::new(12, 12)?;
/// let played = ["c1", "b3", "d4", "c2", "e3"].map(|name| board.square(name).unwrap());
/// let hints = destrier::hint(&Question::new(board).with_played(played)?, &Unwatched)?;
/// assert!(matches!(hints.fatal, Some((2, Some(_)))));
/// # Ok::<(), destrier::Error>(())
/// ```
pub fn hint(question: &Question, watcher: &dyn Watcher) -> Result<Hints, Error> {
    let played = question.played().ok_or_else(|| invalid!("no square is given"))?;
    Game { question, played: played.squares(), watcher }.hints(played)
}

/// The place of the square that lost a game, and a tour that goes another way there, if a short
/// search finds those.
pub(crate) fn fatal_move(
    lost: &Question,
    watcher: &dyn Watcher,
) -> Result<Option<(usize, Route)>, Stopped> {
    let played = lost.played().map_or(&[][..], Route::squares);
    let blamed = watcher.within(BLAME_POLLS, |watcher| {
        Game { question: lost, played, watcher }.blame().map_err(|_| Stopped)
    })?;
    Ok(blamed.and_then(|(index, rescue)| Some((index, rescue?))))
}

struct Game<'a> {
    question: &'a Question,
    played: &'a [Square],
    watcher: &'a dyn Watcher,
}

/// An answer, or nothing if the search was stopped.
fn unless_stopped<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    if matches!(outcome, Err(Error::Stopped)) { Ok(None) } else { outcome.map(Some) }
}

impl Game<'_> {
    fn hints(&self, played: &Route) -> Result<Hints, Error> {
        let board = self.question.board();
        let near = board.neighbours(self.played[self.played.len() - 1]);
        let mut squares: Vec<Square> = near.filter(|next| !self.played.contains(next)).collect();
        squares.sort_unstable();
        let moves = squares.into_par_iter().with_max_len(1).map(|square| self.weigh(square));
        let mut moves = moves.collect::<Result<Vec<Move>, Error>>()?;
        unless_stopped(self.count(&mut moves))?;
        let any = |can_finish: Option<bool>| moves.iter().any(|next| next.can_finish == can_finish);
        let is_won = any(Some(true)) || self.question.is_answered_by(self.played);
        let can_finish = (is_won || !any(None)).then_some(is_won);
        let fatal = if can_finish == Some(false) { unless_stopped(self.blame())? } else { None };
        let fatal = fatal.map(|(index, rescue)| (index, rescue.map(|tour| tour.squares()[index])));
        Ok(Hints {
            played: played.clone(),
            moves,
            can_finish,
            fatal,
            clues: self.question.clues().cloned(),
        })
    }

    /// The same question, with other squares played.
    fn after(&self, played: &[Square]) -> Result<Question, Error> {
        self.question.with_any_opening().with_played(played.to_vec())
    }

    fn tour_after(&self, played: &[Square]) -> Result<Option<Route>, Error> {
        Ok(solve(&self.after(played)?, &Rule::new(), self.watcher)?.tour().cloned())
    }

    fn weigh(&self, square: Square) -> Result<Move, Error> {
        let played = [self.played, &[square]].concat();
        let can_finish = unless_stopped(self.tour_after(&played))?.map(|tour| tour.is_some());
        Ok(Move { square, can_finish, tours: (can_finish == Some(false)).then_some(0) })
    }

    fn is_counted(&self) -> bool {
        let (board, left) = (self.question.board(), self.question.unvisited(self.played[0]));
        let links =
            || left.iter().flat_map(|square| board.neighbours_in(&left, square)).count() / 2;
        left.len() <= MOST_COUNTED
            && !board.has_marks()
            && (board.is_flat_knight() && board.area() <= Board::MAX_EXHAUSTIVE
                || links() <= MOST_LINKS_COUNTED)
    }

    /// Counts the tours of the moves that have any, on a board of just the squares that are left.
    fn count(&self, moves: &mut [Move]) -> Result<(), Error> {
        let mut alive =
            Vec::from_iter(moves.iter_mut().filter(|next| next.can_finish == Some(true)));
        if self.question.clues().is_some() {
            return alive.into_iter().try_for_each(|next| self.count_by_clues(next));
        } else if alive.is_empty() || !self.is_counted() {
            return Ok(());
        }
        let rest = Question::new(self.question.board().clone().with_holes(self.played.to_vec())?);
        let rest = rest.with_starts(alive.iter().map(|next| next.square))?;
        let rest = self.question.end().into_iter().try_fold(rest, Question::with_end)?;
        let counts = Counter::new().by(By::Ends).count(&rest, self.watcher)?;
        for next in &mut alive {
            let by_ends = counts.by_ends().expect("the count is by its ends");
            let own = by_ends.filter(|&(start, end, _)| {
                start == next.square && self.question.admits(self.played[0], end)
            });
            next.tours = own.map(|(_, _, tours)| tours).sum::<BigUint>().try_into().ok();
        }
        Ok(())
    }

    fn count_by_clues(&self, next: &mut Move) -> Result<(), Error> {
        let (question, mut tours) = (self.after(&[self.played, &[next.square]].concat())?, 0);
        let is_all =
            ClueSearch::new(&question)
                .each_ends(MOST_NODES_COUNTED, self.watcher, |_, _| tours += 1)?;
        next.tours = is_all.then_some(tours);
        Ok(())
    }

    /// Finds where a lost game was lost, by halving: once it is, it stays so. It gives a tour that goes
    /// another way there.
    fn blame(&self) -> Result<(usize, Option<Route>), Error> {
        let (mut alive, mut lost, mut rescue) = (0, self.played.len(), None);
        while alive + 1 < lost {
            let middle = alive.midpoint(lost);
            match self.tour_after(&self.played[..middle])? {
                Some(tour) => (alive, rescue) = (middle, Some(tour)),
                None => lost = middle,
            }
        }
        Ok((alive, rescue))
    }
}
