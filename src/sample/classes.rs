//! From tours that are all as likely, to classes that are: those of distinct tours.

use crate::board::Square;
use crate::graph::{Cell, Layout, Symmetry};
use crate::question::{Kind, Question};
use crate::run::dice::Dice;
use crate::run::error::Error;

pub(super) struct Classes {
    question: Question,
    layout: Layout,
    symmetries: Vec<Symmetry>,
    /// No class has fewer tours that answer the question.
    fewest: usize,
}

impl Classes {
    pub(super) fn new(question: &Question) -> Result<Self, Error> {
        let layout = Layout::new(question.board())?;
        let is_free = question.played().is_none() && question.end().is_none();
        let fewest = match question.kind() {
            Kind::Closed if is_free => 2 * question.starts().count(),
            _ if is_free && !question.has_chosen_starts() => question.board().square_count().min(2),
            _ => 1,
        };
        Ok(Self { question: question.clone(), symmetries: Symmetry::all(&layout), layout, fewest })
    }

    /// The least tour of this one's class, or none. A large class comes more often, so it is kept
    /// as much more seldom.
    pub(super) fn thin(&self, tour: &[Square], dice: &mut Dice) -> Option<Vec<Square>> {
        let members = self.members(tour);
        let least = members.first().filter(|_| dice.below(members.len()) < self.fewest)?;
        Some(least.iter().map(|&cell| self.layout.square(cell)).collect())
    }

    /// The tours of a class that answer the question, in order.
    fn members(&self, tour: &[Square]) -> Vec<Vec<Cell>> {
        let (question, layout, len) = (&self.question, &self.layout, tour.len());
        let turns = if question.closes(tour[0], tour[len - 1]) { len } else { 1 };
        let (starts, mut members) = (layout.set(question.starts()), Vec::new());
        let played = question.played().map_or(&[][..], |played| played.squares());
        let answers = |image: &[Cell]| {
            starts.contains(image[0])
                && question.admits(layout.square(image[0]), layout.square(image[len - 1]))
                && played.iter().zip(image).all(|(&square, &cell)| layout.square(cell) == square)
        };
        let cells: Vec<Cell> = tour.iter().map(|&square| layout.cell(square)).collect();
        for symmetry in &self.symmetries {
            let mut image: Vec<Cell> = cells.iter().map(|&cell| symmetry.cell(cell)).collect();
            for _ in 0..2 {
                image.reverse();
                let twice = image.repeat(2);
                let turned = twice.windows(len).take(turns).filter(|image| answers(image));
                members.extend(turned.map(<[Cell]>::to_vec));
            }
        }
        members.sort_unstable();
        members.dedup();
        members
    }
}
