//! A question as paths between two sets of squares, and such a path as a tour.

use crate::board::{Board, Colour, Colouring, Link, Square};
use crate::question::{Kind, Question};
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// Each look for a reason takes time in line with the area. So many squares are looked at.
const MOST_LOOKS: usize = 1 << 17;

/// The attempts that show whether enough paths are tours as asked.
const PILOTS: [u64; 2] = [16, 1024];

/// Paths through every square of a board. Each tour that is asked for comes from just one of them,
/// and all with the same chance.
pub(super) struct Wanted {
    pub(super) question: Question,
    /// The question's board, less the played squares that the piece has left. Of its used links
    /// it has those that a path must take, and not those by which it might close instead.
    pub(super) board: Board,
    /// Where a path may begin, and where it may end, in reading order.
    pub(super) firsts: Vec<Square>,
    pub(super) lasts: Vec<Square>,
    starts: Vec<Square>,
    turn: Turn,
    /// Whether a closed path is begun anew on any square, since none closes by a used link.
    respins: bool,
}

/// How one path stands for several tours.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    None,
    /// Its ends differ in colour, and it may be walked from either.
    Reverse,
    /// It is a cycle, which may be begun at any start.
    Rotate,
}

impl Wanted {
    /// None if a simple reason bars every tour. A square must be left to visit.
    pub(super) fn new(question: &Question, watcher: &dyn Watcher) -> Result<Option<Self>, Error> {
        let (whole, starts) = (question.board(), Vec::from_iter(question.starts()));
        let prefix = question.prefix(starts[0]);
        let board = whole.clone().with_holes(prefix[..prefix.len() - 1].iter().copied())?;
        let is_free = question.played().is_none() && question.end().is_none();
        let is_cycle = is_free && question.kind() == Kind::Closed;
        let mut firsts =
            unbarred(question, &starts[..if is_cycle { 1 } else { starts.len() }], watcher);
        let (mut lasts, mut turn) = (Vec::from_iter(board.squares()), Turn::None);
        if firsts.is_empty() {
            return Ok(None);
        } else if is_cycle {
            firsts = Vec::from_iter(board.squares().min_by_key(|&s| board.neighbours(s).count()));
            lasts.retain(|&last| board.closes(firsts[0], last));
            turn = Turn::Rotate;
        } else if let [start] = firsts[..] {
            firsts = vec![question.played().map_or(start, |played| played.end())];
            lasts.retain(|&last| last != firsts[0] && question.admits(start, last));
        } else if let Some(end) = question.end() {
            firsts.retain(|&start| start != end && question.admits(start, end));
            lasts = vec![end];
        }
        let is_loose = is_free && !question.has_chosen_starts();
        let may_close = |&[one, other]: &Link| {
            let closes = |first: Square, last: Square| match is_cycle {
                true => firsts == [first],
                false => {
                    prefix.len() == 1
                        && firsts.binary_search(&first).is_ok()
                        && question.admits(first, last)
                }
            };
            closes(one, other) || closes(other, one)
        };
        let used = board.used().count();
        let respins =
            is_loose && question.kind() == Kind::All && (1..board.square_count()).contains(&used);
        let taken = Vec::from_iter(board.used().filter(|link| respins || !may_close(link)));
        let board = board.unmarked().marked(taken, board.avoided());
        let mut wanted =
            Self { respins, question: question.clone(), board, firsts, lasts, starts, turn };
        if let Some(colouring) = Colouring::of(&wanted.board) {
            wanted.heed_colours(&colouring);
        }
        Ok(Some(wanted).filter(|wanted| !wanted.firsts.is_empty() && !wanted.lasts.is_empty()))
    }

    /// A path alternates colours, so it begins on one that has half of the squares, rounded up.
    fn heed_colours(&mut self, colouring: &Colouring) {
        let (board, len) = (&self.board, self.board.square_count());
        let is_loose = self.firsts.len() > 1 && self.lasts.len() > 1;
        if len.is_multiple_of(2) && is_loose && !self.question.has_chosen_starts() {
            self.firsts.retain(|&first| colouring.colour(first) == Colour::Even);
            self.turn = Turn::Reverse;
        }
        for colour in [Colour::Even, Colour::Odd] {
            let has = |colour: Colour| move |square: &Square| colouring.colour(*square) == colour;
            let last = colour.after(len - 1);
            if board.squares().filter(has(colour)).count() != len.div_ceil(2)
                || !self.firsts.iter().any(has(colour))
                || !self.lasts.iter().any(has(last))
            {
                self.firsts.retain(has(colour.other()));
                self.lasts.retain(has(last.other()));
            }
        }
    }

    /// Whether a path from one of the firsts to one of the lasts is of the kind asked for.
    pub(super) fn admits(&self, first: Square, last: Square) -> bool {
        let start = self.question.played().map_or(first, |played| played.start());
        self.question.admits(start, last)
    }

    /// Whether the first attempts of some method give a tour.
    pub(super) fn keeps_some(
        &self,
        attempt: impl Fn(&mut [Dice]) -> Result<Vec<Option<Vec<Square>>>, Error>,
    ) -> Result<bool, Error> {
        for pilots in PILOTS {
            let mut dice = Vec::from_iter((0..pilots).map(|number| Dice::series(0, number)));
            let mut paths = attempt(&mut dice)?.into_iter().zip(&mut dice);
            if paths.any(|(path, dice)| path.and_then(|path| self.tour(path, dice)).is_some()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The tour of a path, if that answers the question.
    pub(super) fn tour(&self, mut path: Vec<Square>, dice: &mut Dice) -> Option<Vec<Square>> {
        if !self.board.passed_over(&path, path.len()).is_empty() {
            return None;
        } else if self.respins {
            // A cycle has a path for each link that is not used, and must stand for all its tours.
            let place = dice.below(path.len());
            match self.board.closes(path[0], path[path.len() - 1]) {
                true => path.rotate_left(place),
                false if place < self.board.used().count() => return None,
                false => {}
            }
        }
        if let Some((_, left)) = self.question.played().and_then(|p| p.squares().split_last()) {
            path.splice(..0, left.iter().copied());
        } else if self.turn == Turn::Reverse && dice.below(2) == 1 {
            path.reverse();
        } else if self.turn == Turn::Rotate {
            let start = self.starts[dice.below(self.starts.len())];
            let place = path.iter().position(|&square| square == start)?;
            path.rotate_left(place);
        }
        let (start, end) = (path[0], path[path.len() - 1]);
        let is_start = self.starts.binary_search(&start).is_ok();
        let is_heeded = self.question.board().breach(&path).is_none();
        (is_start && is_heeded && self.question.admits(start, end)).then_some(path)
    }
}

/// The refusal of a method that cannot take the question in any memory. Another may.
pub(super) fn out_of_reach(board: &Board) -> Error {
    let (rows, cols) = (board.rows(), board.cols());
    let is_long = rows.max(cols) > 2 * rows.min(cols) && !board.is_graph();
    Error::OutOfReach(format!(
        "uniformly random tours of {} are out of reach: the {} is too {}; \
         `solve` finds one tour, though not a uniformly random one",
        board.title(),
        if board.is_graph() { "graph" } else { "board" },
        if is_long { "long for its width" } else { "large" }
    ))
}

/// The refusal of a method that more memory would let go on. It runs in `needed` bytes, if known.
pub(super) fn lack_of_memory(needed: Option<usize>) -> Error {
    Error::memory("drawing uniform tours", needed.map(|bytes| bytes as u64))
}

/// Refuses tables that have outgrown their `bytes`, and may grow further.
pub(super) fn require_memory(held: usize, bytes: usize) -> Result<(), Error> {
    if held <= bytes { Ok(()) } else { Err(lack_of_memory(None)) }
}

/// The starts that no simple reason is known to bar.
fn unbarred(question: &Question, starts: &[Square], watcher: &dyn Watcher) -> Vec<Square> {
    if starts.len() * question.board().area() <= MOST_LOOKS {
        return Vec::from_iter(starts.iter().copied().filter(|&s| question.reason(s).is_none()));
    }
    if question.is_barred(watcher) { Vec::new() } else { starts.to_vec() }
}
