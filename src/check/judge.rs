//! What is known of the tours to be checked, and what is asked of them.

use super::Verdict;
use super::blocks::Findings;
use crate::board::{Board, Piece, Square, Wrap};
use crate::question::Kind;
use crate::read::{
    Caption, Extract, Form, Lines, List, Note, Pairs, Problem, Setting, Sheet, extracts,
};
use crate::run::error::Error;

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
    pub(super) hole: Option<String>,
}

impl Judge {
    /// A judge of knight's tours, who knows nothing of them yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Judges on this board, with its own holes, piece and wrap.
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
    /// stands for empty cells, and for the ends of short rows.
    #[must_use]
    pub fn with_hole_char(self, mark: &str) -> Self {
        Self { hole: Some(mark.to_owned()), ..self }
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

    /// Judges a text that should hold one tour.
    pub fn check(&self, text: &str) -> Result<Verdict, Error> {
        self.check_line(text, 1)
    }

    /// Judges the one tour on the line of a stream that has this `number`.
    pub fn check_line(&self, text: &str, number: u64) -> Result<Verdict, Error> {
        match <[_; 1]>::try_from(self.check_from(text, number)) {
            Ok([outcome]) => outcome,
            Err(all) => {
                Err(Problem::new(format!("there are {} tours here", all.len())).in_text(text))
            }
        }
    }

    /// Judges each tour of a text, in order. There is always at least one outcome.
    pub fn check_all(&self, text: &str) -> Vec<Result<Verdict, Error>> {
        self.check_from(text, 1)
    }

    fn check_from(&self, text: &str, line: u64) -> Vec<Result<Verdict, Error>> {
        match Caption::take(text) {
            Ok(None) => self.check_uncaptioned(text, line),
            Ok(Some((caption, rest))) => {
                self.clone().captioned(caption).check_uncaptioned(&rest, line)
            }
            Err(problem) => vec![Err(problem.in_text(text))],
        }
    }

    /// This judge, told by a caption whatever it has not been told already.
    pub(super) fn captioned(mut self, caption: Caption) -> Self {
        let own = self.board.as_ref();
        let piece = own.map(Board::piece).filter(|&piece| piece != Piece::KNIGHT);
        let wrap = own.map(Board::wrap).filter(|&wrap| wrap != Wrap::None);
        let piece = piece.or(self.piece).unwrap_or(caption.piece);
        let wrap = wrap.or(self.wrap).unwrap_or(caption.wrap);
        self.board = self.board.map(|board| board.with_piece(piece).with_wrap(wrap));
        self.kind = self.kind.or(Some(caption.kind));
        self.with_piece(piece).with_wrap(wrap)
    }

    fn check_uncaptioned(&self, text: &str, line: u64) -> Vec<Result<Verdict, Error>> {
        let (extracts, mut findings) = (extracts(text), Findings::default());
        if extracts.is_empty() {
            findings = self.read(text);
        }
        for extract in extracts {
            findings.outcomes.extend(self.read_extract(extract));
        }
        let (mut lines, is_alone) = (Lines::from(text, line), findings.outcomes.len() == 1);
        let mut titles = titles(&mut lines, findings.titles);
        let finish = |(at, outcome): (usize, Result<Verdict, Problem>)| match outcome {
            Ok(mut verdict) => {
                verdict.notes.splice(..0, titles.take());
                verdict.unmet =
                    self.unmet(&verdict.board, &verdict.path).filter(|_| verdict.is_tour());
                verdict.said = verdict.notes.iter().map(Note::to_string).collect();
                Ok(Verdict { line: lines.number(at), ..verdict })
            }
            Err(problem) if problem.at.is_none() && !is_alone => Err(lines.place(problem.at(at))),
            Err(problem) => Err(lines.place(problem)),
        };
        findings.outcomes.into_iter().map(finish).collect()
    }

    fn read(&self, text: &str) -> Findings {
        match Sheet::new(text) {
            Ok(sheet) => self.find(&sheet),
            Err(problem) => Findings { outcomes: vec![(0, Err(problem))], titles: Vec::new() },
        }
    }

    /// Places in an extract mean nothing to its writer, so all are that of the value it came from.
    fn read_extract(&self, extract: Extract) -> Vec<(usize, Result<Verdict, Problem>)> {
        let Extract { at, board, text } = extract;
        let findings = text.and_then(|text| match board.filter(|_| self.board.is_none()) {
            Some(board) => Ok(self.clone().with_board(self.completed(board)?).read(&text)),
            None => Ok(self.read(&text)),
        });
        let outcomes = findings.map_or_else(|problem| vec![(at, Err(problem))], |f| f.outcomes);
        outcomes.into_iter().map(|(_, outcome)| (at, outcome.map_err(|p| p.at(at)))).collect()
    }

    /// The board that was given, or else one of this size.
    pub(super) fn board(&self, [rows, cols]: [u16; 2]) -> Result<Board, Problem> {
        match &self.board {
            Some(board) => Ok(board.clone()),
            None => {
                self.completed(Board::new(rows, cols).map_err(|e| Problem::new(e.to_string()))?)
            }
        }
    }

    /// A board from the text, with the piece, the wrap and the holes that were given.
    pub(super) fn completed(&self, board: Board) -> Result<Board, Problem> {
        let board = self.piece.into_iter().fold(board, Board::with_piece);
        let board = self.wrap.into_iter().fold(board, Board::with_wrap);
        let size @ [rows, cols] = [board.rows(), board.cols()];
        let holes = self.holes.squares(size).collect::<Result<Vec<Square>, String>>();
        let holes = holes.map_err(|hole| format!("{hole} is off the {rows}x{cols} grid"));
        holes
            .and_then(|holes| board.with_holes(holes).map_err(|refusal| refusal.to_string()))
            .map_err(|message| Problem::new(message).decided_by(Setting::Holes))
    }

    /// What is asked of a tour with the ends of `path`, and not done.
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
            is_missed
                .then(|| format!("{verb} on {}", Vec::from_iter(wanted().map(name)).join(" or ")))
        };
        let kind = match self.kind.unwrap_or_default() {
            Kind::Open if board.closes(start, end) => Some("be open".to_owned()),
            Kind::Closed if !board.closes(start, end) => Some("be closed".to_owned()),
            _ => None,
        };
        let unmet = [missed("start", &self.starts, start), missed("end", &self.end, end), kind];
        unmet.into_iter().flatten().reduce(|all, next| format!("{all} and {next}"))
    }
}

/// One note for all the lines that were skipped, given a byte of each.
pub(super) fn titles(lines: &mut Lines, mut titles: Vec<usize>) -> Option<Note> {
    const MOST_NAMED: usize = 5;
    titles.sort_unstable();
    let mut numbers: Vec<u64> = titles.into_iter().map(|at| lines.number(at)).collect();
    numbers.dedup();
    let mut named: Vec<String> = numbers.iter().take(MOST_NAMED).map(u64::to_string).collect();
    let last = match numbers.len() - named.len() {
        0 => named.pop()?,
        more => format!("{more} more"),
    };
    Some(Note::new(match named.is_empty() {
        true => format!("line {last} was taken for a title"),
        false => format!("lines {} and {last} were taken for titles", named.join(", ")),
    }))
}
