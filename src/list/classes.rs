//! The least tour of each [`class`], among those that answer a question.

use crate::board::{Square, class};
use crate::graph::{Graph, Vertex};
use crate::question::{Kind, Question};
use crate::run::error::Error;

/// The classes of a question's tours. The tours that it is given must answer the question.
pub(crate) struct Classes {
    pub(crate) graph: Graph,
    symmetries: Vec<Vec<Vertex>>,
    is_start: Vec<bool>,
    /// The vertex at each place, from 0, that the question fixes.
    given: Vec<(usize, Vertex)>,
    kind: Kind,
    /// No class has fewer tours that answer the question.
    pub(crate) least_size: usize,
}

impl Classes {
    /// `graph` is that of the question's whole board, in reading order.
    pub(crate) fn new(graph: Graph, question: &Question) -> Result<Self, Error> {
        let mut is_start = vec![false; graph.len()];
        question.starts().for_each(|start| is_start[graph.vertex(start)] = true);
        let given =
            Vec::from_iter(question.given_steps().map(|(step, at)| (step - 1, graph.vertex(at))));
        let symmetries = graph.renumbered(question.board().symmetries()?);
        // Each symmetry that keeps the question makes another of its tours out of any one.
        let keeps = |images: &&Vec<Vertex>| {
            given.iter().all(|&(_, own)| images[own] == own)
                && graph.vertices().all(|own| is_start[images[own]] == is_start[own])
        };
        let turns = if given.is_empty() && question.kind() == Kind::Closed {
            2 * question.starts().count()
        } else {
            1
        };
        let least_size = symmetries.iter().filter(keeps).count().max(turns);
        Ok(Self { symmetries, graph, is_start, given, kind: question.kind(), least_size })
    }

    pub(crate) fn vertices(&self, tour: &[Square]) -> Vec<Vertex> {
        tour.iter().map(|&square| self.graph.vertex(square)).collect()
    }

    /// Whether every tour from `start` has a lesser image, so that it need not be searched.
    pub(super) fn rules_out(&self, start: Vertex) -> bool {
        let is_lesser = |other: Vertex| other < start && self.is_start[other];
        self.given.is_empty()
            && match self.kind {
                Kind::Closed => self.graph.vertices().any(is_lesser),
                _ => self.symmetries.iter().any(|symmetry| is_lesser(symmetry[start])),
            }
    }

    pub(super) fn is_least(&self, tour: &[Vertex]) -> bool {
        let mut rivals = self.members(tour, |start| start <= tour[0]);
        !rivals.any(|image| (0..tour.len()).map(image).lt(tour.iter().copied()))
    }

    pub(crate) fn least(&self, tour: &[Vertex]) -> Vec<Vertex> {
        let mut least = tour.to_vec();
        for image in self.members(tour, |start| start <= tour[0]) {
            let image = (0..tour.len()).map(&image);
            if image.clone().lt(least.iter().copied()) {
                least = image.collect();
            }
        }
        least
    }

    /// How many tours of this one's class answer the question.
    pub(crate) fn size(&self, tour: &[Vertex]) -> usize {
        let images = if self.is_closed(tour) && self.given.is_empty() {
            // Each symmetry's cycle passes each start once, and is read from there either way.
            2 * self.symmetries.len() * self.is_start.iter().filter(|&&is| is).count()
        } else {
            self.members(tour, |_| true).count()
        };
        // Every member comes as often as the tour itself does.
        let alike = self.members(tour, |start| start == tour[0]);
        images / alike.filter(|image| (0..tour.len()).map(image).eq(tour.iter().copied())).count()
    }

    /// The images that answer the question. They are all of the tour's kind.
    #[inline]
    fn members(
        &self,
        tour: &[Vertex],
        may_start: impl Fn(Vertex) -> bool + Copy,
    ) -> impl Iterator<Item = impl Fn(usize) -> Vertex> {
        let may_start = move |start: Vertex| may_start(start) && self.is_start[start];
        class(tour, self.is_closed(tour), &self.symmetries, may_start)
            .filter(|image| self.given.iter().all(|&(place, vertex)| image(place) == vertex))
    }

    fn is_closed(&self, tour: &[Vertex]) -> bool {
        tour.len() > 2 && self.graph.neighbours(tour[0]).any(|near| near == tour[tour.len() - 1])
    }
}
