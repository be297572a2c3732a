//! One tour from each class under symmetry, reversal and, if closed, choice of start.

use crate::graph::{Bitboard, Cell, Layout, Symmetry};
use crate::question::{Kind, Question};

/// Tells the least member of each class, among those that answer a question.
pub(super) struct Classes {
    layout: Layout,
    question: Question,
    symmetries: Vec<Symmetry>,
    starts: Bitboard,
    /// How many squares every tour begins with.
    played: usize,
}

impl Classes {
    pub(super) fn new(layout: &Layout, question: &Question) -> Self {
        let (symmetries, starts) = (Symmetry::all(layout), layout.set(question.starts()));
        let played = question.played().map_or(0, |played| played.squares().len());
        Self { layout: layout.clone(), question: question.clone(), symmetries, starts, played }
    }

    /// Whether every tour from `start` has a lesser image, so that it need not be searched.
    pub(super) fn rules_out(&self, start: Cell) -> bool {
        let lesser = self.starts & start.before();
        let has_lesser_image = match self.question.kind() {
            Kind::Closed => !lesser.is_empty(),
            _ => self.symmetries.iter().any(|symmetry| lesser.contains(symmetry.cell(start))),
        };
        has_lesser_image && self.question.end().is_none()
    }

    /// Whether `tour`, which answers the question, is the least of its class that does.
    pub(super) fn is_least(&self, tour: &[Cell]) -> bool {
        let (len, square) = (tour.len(), |cell: Cell| self.layout.square(cell));
        let is_closed = self.question.closes(square(tour[0]), square(tour[len - 1]));
        let is_beaten = |symmetry: &Symmetry, first: usize, stride: usize| {
            let image = |place: usize| symmetry.cell(tour[(first + place * stride) % len]);
            let Some(differs_at) = (0..len).find(|&place| image(place) != tour[place]) else {
                return false;
            };
            image(differs_at) < tour[differs_at]
                && differs_at >= self.played
                && self.starts.contains(image(0))
                && self.question.admits(square(image(0)), square(image(len - 1)))
        };
        // A stride of one less than the length reads the tour backwards.
        !self.symmetries.iter().any(|symmetry| match is_closed {
            true => (0..len)
                .filter(|&first| symmetry.cell(tour[first]) <= tour[0])
                .any(|first| is_beaten(symmetry, first, 1) || is_beaten(symmetry, first, len - 1)),
            false => is_beaten(symmetry, 0, 1) || is_beaten(symmetry, len - 1, len - 1),
        })
    }
}
