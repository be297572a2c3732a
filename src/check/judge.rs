//! What is known of the tours to be checked, and what is asked of them.

use itertools::Itertools;

use super::verdict::Verdict;
use crate::board::{Board, Piece, Square, Wrap};
use crate::puzzle::review;
use crate::question::{Kind, Question};
use crate::read::{Caption, Cell, Form, List, Pairs, Problem};
use crate::run::watch::Unwatched;
use crate::solve::hint::fatal_move;

/// The largest board on which the move that lost a tour is sought.
const MOST_BLAMED: usize = 40_000;

/// Reads tours as people and programs write them, and judges them.
///
/// A text is read in every way that fits its shape, and the moves choose among the readings.
/// Unless a board is given, it is the one that the text names, or the grid's, or the smallest that
/// holds the list.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    pub(super) board: Option<Board>,
    pub(super) piece: Option<Piece>,
    pub(super) wrap: Option<Wrap>,
    pub(super) holes: List,
    pub(super) form: Option<Form>,
    pub(super) first_step: Option<u32>,
    pub(super) pairs: Option<Pairs>,
    pub(super) starts: Option<List>,
    pub(super) end: Option<List>,
    pub(super) kind: Option<Kind>,
    pub(super) puzzle: Option<Question>,
    pub(super) hole: Option<Cell>,
    /// Why the mark that was given for a hole cannot be one.
    pub(super) bad_hole: Option<Problem>,
}

impl Judge {
    /// A judge of knight's tours, who knows nothing of them yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Judges on this board, with its own holes, piece and wrap. No text can change them.
    #[must_use]
    pub fn with_board(self, board: Board) -> Self {
        Self { board: Some(board), ..self }
    }

    /// The piece, on a board that comes from the text.
    #[must_use]
    pub fn with_piece(self, piece: Piece) -> Self {
        Self { piece: Some(piece), ..self }
    }

    /// The joined edges of a board that comes from the text.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap: Some(wrap), ..self }
    }

    /// Holes for a board that comes from the text.
    #[must_use]
    pub fn with_holes(self, holes: List) -> Self {
        Self { holes, ..self }
    }

    /// Takes the cells of a grid that have this mark for holes: a character, `-1` or `null`. A blank
    /// stands for empty cells, and for the ends of short rows. It adds holes to a board that was
    /// given, unless that has some of its own.
    #[must_use]
    pub fn with_hole_char(self, mark: &str) -> Self {
        let hole = Cell::of_hole(mark);
        Self { hole: hole.clone().ok(), bad_hole: hole.err(), ..self }
    }

    /// Reads tours in this form only.
    #[must_use]
    pub fn with_form(self, form: Form) -> Self {
        Self { form: Some(form), ..self }
    }

    /// The number of a grid's first step. Smaller numbers are squares not reached.
    #[must_use]
    pub fn with_first_step(self, first_step: u32) -> Self {
        Self { first_step: Some(first_step), ..self }
    }

    /// Reads pairs in this order only, unless the text itself says which number is the row.
    #[must_use]
    pub fn with_pairs(self, pairs: Pairs) -> Self {
        Self { pairs: Some(pairs), ..self }
    }

    /// Passes only the tours that start on one of these squares.
    #[must_use]
    pub fn with_starts(self, starts: List) -> Self {
        Self { starts: Some(starts), ..self }
    }

    /// Passes only the tours that end on one of these squares.
    #[must_use]
    pub fn with_end(self, end: List) -> Self {
        Self { end: Some(end), ..self }
    }

    /// Passes only the tours of this kind.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Marks answers to a puzzle, on its board and of its kind. A tour passes only if it fits the
    /// clues, and a grid with empty squares gets a [`Verdict::review`].
    #[must_use]
    pub fn with_puzzle(self, puzzle: Question) -> Self {
        let judge = self.with_board(puzzle.board().clone()).with_kind(puzzle.kind());
        Self { puzzle: Some(puzzle), ..judge }
    }

    /// A verdict on the moves, with all that is asked besides.
    pub(super) fn graded(&self, verdict: Verdict) -> Verdict {
        let (board, shift) = (&verdict.board, verdict.first_step as usize);
        let clues = self.puzzle.as_ref().and_then(Question::clues).cloned();
        let mut missed = clues
            .iter()
            .flat_map(|own| own.iter())
            .filter(|&(step, own)| verdict.path.get(step - 1) != Some(&own));
        let clue = missed.next().map(|(step, own)| {
            format!("have the clue {} on {}", step + shift - 1, board.name(own))
        });
        drop(missed);
        let unmet =
            self.unmet(board, &verdict.path).into_iter().chain(clue).filter(|_| verdict.is_tour());
        let entries = || {
            Vec::from_iter(verdict.written.iter().map(|&(own, at)| (own as usize + 1 - shift, at)))
        };
        let puzzle = self
            .puzzle
            .as_ref()
            .filter(|_| (1..board.square_count()).contains(&verdict.written.len()));
        let review = puzzle.and_then(|puzzle| review(puzzle, &entries(), &Unwatched).ok());
        Verdict {
            unmet: unmet.reduce(|all, next| format!("{all} and {next}")),
            clues,
            review,
            ..verdict
        }
    }

    /// The move that lost the tour of a path that is stuck, and one that would have worked.
    pub(super) fn blame(&self, verdict: &Verdict) -> Option<(usize, Square)> {
        let is_sought =
            verdict.review.is_none() && verdict.board.area() <= MOST_BLAMED && verdict.is_stuck();
        let game = is_sought.then(|| {
            Question::new(verdict.board.clone()).with_kind(self.kind.unwrap_or_default())
        })?;
        let (index, rescue) =
            fatal_move(&game.with_played(verdict.path.clone()).ok()?, &Unwatched).ok()??;
        Some((index, rescue.squares()[index]))
    }

    /// This judge, told by a caption whatever it has not been told already.
    pub(super) fn captioned(&self, caption: Caption) -> Self {
        let own = self.board.as_ref();
        let piece = own.map(Board::piece).filter(|&piece| piece != Piece::KNIGHT);
        let wrap = own.map(Board::wrap).filter(|&wrap| wrap != Wrap::None);
        let piece = piece.or(self.piece).unwrap_or(caption.piece);
        let wrap = wrap.or(self.wrap).unwrap_or(caption.wrap);
        let board = own.map(|board| board.clone().with_piece(piece).with_wrap(wrap));
        let kind = self.kind.or(Some(caption.kind));
        Self { board, kind, ..self.clone() }.with_piece(piece).with_wrap(wrap)
    }

    /// The rows and columns of the board that was given.
    pub(super) fn size(&self) -> Option<[u16; 2]> {
        self.board.as_ref().map(|board| [board.rows(), board.cols()])
    }

    /// The board that was given, or else one of this size.
    pub(super) fn board(&self, [rows, cols]: [u16; 2]) -> Result<Board, Problem> {
        self.board.clone().map_or_else(|| self.completed(Board::new(rows, cols)?), Ok)
    }

    /// The same for a grid, which must fill it.
    pub(super) fn board_of_grid(&self, size: [usize; 2]) -> Result<Board, Problem> {
        let [rows, cols] = size;
        match self.size().filter(|given| given.map(usize::from) != size) {
            Some([own_rows, own_cols]) => Err(Problem::new(format!(
                "the grid is {rows}x{cols}, but the board is {own_rows}x{own_cols}"
            ))),
            None => self.board(size.map(|side| side.try_into().unwrap_or(u16::MAX))),
        }
    }

    /// A board from the text, with the piece, the wrap and the holes that were given.
    pub(super) fn completed(&self, board: Board) -> Result<Board, Problem> {
        let board = self.piece.into_iter().fold(board, Board::with_piece);
        let board = self.wrap.into_iter().fold(board, Board::with_wrap);
        let size @ [rows, cols] = [board.rows(), board.cols()];
        let off = |hole| Problem::new(format!("{hole} is off the {rows}x{cols} grid, in --holes"));
        let holes: Vec<Square> = self.holes.squares(size).try_collect().map_err(off)?;
        Ok(board.with_holes(holes)?)
    }

    /// What is asked of a tour, and not done. Unless the board has marks, its ends will do for `path`.
    pub(super) fn unmet(&self, board: &Board, path: &[Square]) -> Option<String> {
        let (&start, &end) = path.first().zip(path.last())?;
        let missed = |verb: &str, wanted: &Option<List>, square: Square| {
            let wanted =
                || wanted.iter().flat_map(|list| list.squares([board.rows(), board.cols()]));
            let name = |square: Result<Square, String>| {
                square.map_or_else(|text| text, |s| board.name(s).to_string())
            };
            let is_missed =
                wanted().next().is_some() && !wanted().any(|wanted| wanted == Ok(square));
            is_missed.then(|| format!("{verb} on {}", wanted().map(name).join(" or ")))
        };
        let kind = match self.kind.unwrap_or_default() {
            Kind::Open if board.closes(start, end) => Some("be open".to_owned()),
            Kind::Closed if !board.closes(start, end) => Some("be closed".to_owned()),
            _ => None,
        };
        let link = board.breach(path).map(|link| {
            format!(
                "{} {}",
                if board.uses(link) { "use" } else { "not close by" },
                board.link_name(link)
            )
        });
        let unmet =
            [missed("start", &self.starts, start), missed("end", &self.end, end), kind, link];
        unmet.into_iter().flatten().reduce(|all, next| format!("{all} and {next}"))
    }
}
