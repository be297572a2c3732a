//! The rows of an answer as a list of numbers, which can be taken modulo anything and put together again.
//!
//! Checkpoints hold these lists, so their order is part of `docs/checkpoint-format.md`.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::counts::{Counts, Tours};
use crate::board::{Colouring, Square};
use crate::engine::plan::Plan;
use crate::engine::sweep::{Means, Moduli, Modulus, require_few_squares};
use crate::graph::order::sweep::log_tours;
use crate::question::{Kind, Question};
use crate::run::error::Error;

/// About the bytes that a job, its order and its steps take for each square.
const SQUARE_BYTES: usize = 256;

/// What each row of a count is for. Finer ones can take longer.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum By {
    /// All the tours, in one row
    Board,
    /// The tours from each start
    #[default]
    Start,
    /// The tours between each start and end that have any
    Ends,
    /// The tours that take each link
    Move,
    /// The distinct tours that have each kind of symmetry
    Symmetry,
}

impl By {
    /// Whether a count with these rows has those too.
    pub(crate) fn serves(self, other: Self) -> bool {
        other == self || other == Self::Board || (self, other) == (Self::Ends, Self::Start)
    }

    /// The most rows of a question's table that have any tours.
    pub(crate) fn most_rows(self, question: &Question) -> usize {
        let (board, starts) = (question.board(), question.starts().count());
        let most_moves = || board.squares().map(|own| board.neighbours(own).count()).max();
        let ends = || match question.kind() {
            _ if self == Self::Start || question.end().is_some() => 1,
            Kind::Closed if board.is_graph() => most_moves().unwrap_or(0),
            Kind::Closed => board.steps().len(),
            _ if Colouring::of(board).is_some() => board.square_count().div_ceil(2),
            _ => board.square_count(),
        };
        match self {
            Self::Board | Self::Symmetry => 1,
            Self::Move => board.links().count(),
            Self::Start | Self::Ends => starts.saturating_mul(ends()),
        }
    }
}

/// The rows of the answer to a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rows {
    pub(super) question: Question,
    pub(super) by: By,
}

impl Rows {
    pub(super) fn new(question: &Question, by: By) -> Self {
        Self { question: question.clone(), by }
    }

    /// The memory of so many rows, whose counts have about this natural logarithm. A row is held as
    /// numbers twice, and then as text.
    pub(super) fn bytes(rows: usize, log_count: f64) -> usize {
        (rows as f64 * (400.0 + 4.0 * log_count)) as usize
    }

    /// The memory that they and the plans of their sweeps take, unless no sweep takes the board.
    pub(super) fn held(&self) -> Result<usize, Error> {
        let board = self.question.board();
        require_few_squares(board)?;
        let rows = self.by.most_rows(&self.question);
        // Each link has jobs of its own, which list the squares.
        let jobs =
            if self.by == By::Move { rows * board.square_count() * size_of::<Square>() } else { 0 };
        Ok(self.held_for(rows)?.saturating_add(jobs))
    }

    /// The same if there are so many rows.
    pub(super) fn held_for(&self, rows: usize) -> Result<usize, Error> {
        let board = self.question.board();
        require_few_squares(board)?;
        Ok(Self::bytes(rows, log_tours(self.moves()))
            .saturating_add(board.square_count() * SQUARE_BYTES))
    }

    /// About the bits of their numbers, or some more.
    pub(super) fn likely_bits(&self) -> f64 {
        log_tours(self.moves()) / std::f64::consts::LN_2
    }

    /// How many each square has.
    fn moves(&self) -> impl Iterator<Item = usize> {
        let board = self.question.board();
        board.squares().map(|square| board.neighbours(square).count())
    }

    /// Whether one number stands for all, since every start has as many of the tours.
    fn is_pivoted(&self) -> bool {
        self.by <= By::Start && Plan::can_pivot(&self.question)
    }

    /// How many numbers they have.
    pub(super) fn len(&self) -> usize {
        let (question, starts) = (&self.question, self.question.starts().count());
        let kinds = if question.kind() == Kind::All { 2 } else { 1 };
        match self.by {
            _ if self.is_pivoted() => 1,
            By::Board | By::Symmetry => kinds,
            By::Move => kinds + question.board().links().count(),
            By::Start => kinds * starts,
            By::Ends => starts * question.end().map_or(question.board().square_count(), |_| 1),
        }
    }

    /// Enough for any of their numbers, and the same on any machine.
    ///
    /// A tour between two ends gives each other square a next of its own. By Bregman's theorem,
    /// the ways to do that are at most the product of the d-th roots of d!, for squares of d moves.
    pub(super) fn moduli(&self, means: Means) -> Result<Moduli, Error> {
        /// Each root is rounded up to a whole number of so many parts of a bit.
        const PARTS: u32 = 64;
        let parts =
            self.moves().filter(|&moves| moves > 1).counts().into_iter().map(|(moves, squares)| {
                let factorial: BigUint = (1..=moves).product();
                squares as u64 * factorial.pow(PARTS).bits().div_ceil(moves as u64)
            });
        let ends = 2 * u64::from(self.question.board().square_count().ilog2() + 1);
        let bits = parts.sum::<u64>().div_ceil(PARTS.into()) + ends;
        let too_long = || Error::memory("counting so long a board", None);
        Moduli::new(means.residues.unwrap_or(Moduli::BITS), bits).ok_or_else(too_long)
    }

    pub(super) fn residues(&self, counts: &Counts, modulus: Modulus) -> Vec<u64> {
        self.numbers(counts).iter().map(|number| modulus.reduce(number)).collect()
    }

    fn numbers(&self, counts: &Counts) -> Vec<BigUint> {
        let kinds =
            |tours: &Tours| [tours.open().cloned(), tours.closed().cloned()].into_iter().flatten();
        match self.by {
            _ if self.is_pivoted() => vec![counts.tours().total() / self.question.starts().count()],
            By::Board | By::Symmetry => kinds(counts.tours()).collect(),
            By::Move => kinds(counts.tours())
                .chain(counts.by_move().map(|(_, tours)| tours.clone()))
                .collect(),
            By::Start => counts.by_start().flat_map(|(_, tours)| kinds(tours)).collect(),
            By::Ends => {
                let found = counts.by_ends().into_iter().flatten();
                let mut found: BTreeMap<_, _> =
                    found.map(|(start, end, n)| ((start, end), n)).collect();
                self.ends().map(|ends| found.remove(&ends).cloned().unwrap_or_default()).collect()
            }
        }
    }

    /// The reverse of [`Self::numbers`].
    pub(super) fn counts(&self, numbers: Vec<BigUint>) -> Counts {
        let question = &self.question;
        // Where one kind is asked for, the other is dropped.
        let both = |kinds: &[BigUint]| [kinds[0].clone(), kinds[kinds.len() - 1].clone()];
        match self.by {
            By::Board if self.is_pivoted() => {
                Counts::from_totals(question, both(&[&numbers[0] * question.starts().count()]))
            }
            By::Board | By::Symmetry => Counts::from_totals(question, both(&numbers)),
            By::Move => {
                let (totals, moves) =
                    numbers.split_at(if question.kind() == Kind::All { 2 } else { 1 });
                let mut moves = moves.iter().cloned();
                Counts::from_totals(question, both(totals))
                    .with_moves(|_| moves.next().unwrap_or_default())
            }
            By::Start if self.is_pivoted() => Counts::from_starts(question, |_| both(&numbers)),
            By::Start => {
                let kinds = numbers.chunks(numbers.len() / question.starts().count());
                let rows: BTreeMap<Square, &[BigUint]> = question.starts().zip(kinds).collect();
                Counts::from_starts(question, |start| both(rows[&start]))
            }
            By::Ends => Counts::from_ends(question, self.ends().zip(numbers).collect()),
        }
    }

    fn ends(&self) -> impl Iterator<Item = (Square, Square)> {
        let question = &self.question;
        let ends =
            || question.board().squares().filter(|&s| question.end().is_none_or(|end| end == s));
        question.starts().flat_map(move |start| ends().map(move |end| (start, end)))
    }
}
