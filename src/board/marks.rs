//! Links that every tour takes, and links that none does. A closed tour takes its closing move.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Board, Square};
use crate::run::error::{Error, invalid};

/// A move in either direction.
pub type Link = [Square; 2];

/// Each link stands both ways round.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Marks {
    used: BTreeSet<Link>,
    avoided: BTreeSet<Link>,
}

impl Board {
    /// This board for the tours that take each of these links. Like holes, they are part of the
    /// board, so its symmetries are those that keep them.
    ///
    /// ```
    /// use destrier::{Board, Counter, Question, Unwatched};
    ///
    /// let board = Board::new(5, 6)?;
    /// let link = ["c3", "e4"].map(|name| board.square(name).unwrap());
    /// let count = |board| Counter::new().count(&Question::new(board), &Unwatched);
    /// let with = count(board.clone().with_used([link])?)?;
    /// let without = count(board.with_avoided([link])?)?;
    /// assert_eq!(with.tours().total() + without.tours().total(), 37568_u32.into());
    /// # Ok::<(), destrier::Error>(())
    /// ```
    pub fn with_used(self, links: impl IntoIterator<Item = Link>) -> Result<Self, Error> {
        let links = self.require_links(links, |link| self.avoids(link))?;
        Ok(self.marked(links, []))
    }

    /// This board for the tours that take none of these links, which are then no moves.
    pub fn with_avoided(self, links: impl IntoIterator<Item = Link>) -> Result<Self, Error> {
        let links = self.require_links(links, |link| self.uses(link))?;
        Ok(self.marked([], links))
    }

    fn require_links(
        &self,
        links: impl IntoIterator<Item = Link>,
        is_contrary: impl Fn(Link) -> bool,
    ) -> Result<Vec<Link>, Error> {
        let require = |link @ [one, other]: Link| {
            let (one, other) = (self.require(one)?, self.require(other)?);
            if is_contrary(link) {
                Err(invalid!("{} cannot be both used and avoided", self.link_name(link)))
            } else if self.is_move(one, other) || self.avoids(link) {
                Ok(link)
            } else {
                Err(invalid!("{} is {}", self.link_name(link), self.no_move(link)))
            }
        };
        links.into_iter().map(require).collect()
    }

    /// This board with more marks, which are not checked.
    pub(crate) fn marked(
        mut self,
        used: impl IntoIterator<Item = Link>,
        avoided: impl IntoIterator<Item = Link>,
    ) -> Self {
        let both = |[one, other]: Link| [[one, other], [other, one]];
        let mut marks = self.marks.take().map_or_else(Marks::default, |own| Marks::clone(&own));
        marks.used.extend(used.into_iter().flat_map(both));
        marks.avoided.extend(avoided.into_iter().flat_map(both));
        self.marks = (marks != Marks::default()).then(|| marks.into());
        self
    }

    /// This board with every move free again.
    pub(crate) fn unmarked(&self) -> Self {
        let mut board = self.clone();
        board.marks = None;
        board
    }

    pub(crate) fn has_marks(&self) -> bool {
        self.marks.is_some()
    }

    /// The links that every tour takes, in order, each from its first square.
    pub fn used(&self) -> impl Iterator<Item = Link> + '_ {
        self.each_once(self.marks.iter().flat_map(|marks| &marks.used))
    }

    /// The same of those that no tour takes.
    pub fn avoided(&self) -> impl Iterator<Item = Link> + '_ {
        self.each_once(self.marks.iter().flat_map(|marks| &marks.avoided))
    }

    /// The same of all that a tour may take.
    pub fn links(&self) -> impl Iterator<Item = Link> + '_ {
        self.squares().flat_map(|one| {
            let later = self.neighbours(one).filter(move |&other| other > one).sorted();
            later.map(move |other| [one, other])
        })
    }

    /// A link goes with a square that has become a hole.
    fn each_once<'a>(
        &'a self,
        links: impl Iterator<Item = &'a Link> + 'a,
    ) -> impl Iterator<Item = Link> + 'a {
        links
            .copied()
            .filter(|&[one, other]| one < other && self.contains(one) && self.contains(other))
    }

    #[inline]
    pub(crate) fn uses(&self, link: Link) -> bool {
        self.marks.as_ref().is_some_and(|marks| marks.used.contains(&link))
    }

    #[inline]
    pub(crate) fn avoids(&self, link: Link) -> bool {
        self.marks.as_ref().is_some_and(|marks| marks.avoided.contains(&link))
    }

    /// The other ends of a square's used links.
    pub(crate) fn used_from(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let own = [square, Square::new(0, 0)]..=[square, Square::new(u16::MAX, u16::MAX)];
        let links = self.marks.iter().flat_map(move |marks| marks.used.range(own.clone()));
        links.map(|&[_, other]| other).filter(|&other| self.contains(other))
    }

    /// The same of its avoided ones.
    pub(crate) fn avoided_from(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let own = [square, Square::new(0, 0)]..=[square, Square::new(u16::MAX, u16::MAX)];
        let links = self.marks.iter().flat_map(move |marks| marks.avoided.range(own.clone()));
        links.map(|&[_, other]| other).filter(|&other| self.contains(other))
    }

    /// Whether a tour between these squares would close by a link that is avoided.
    #[inline]
    pub(crate) fn bars_ends(&self, start: Square, end: Square) -> bool {
        self.avoids([start, end]) && self.square_count() > 2
    }

    /// The used links of a path's first so many squares that it has not taken, each from there.
    pub(crate) fn passed_over(&self, path: &[Square], len: usize) -> Vec<Link> {
        let untaken = |(place, &square): (usize, &Square)| {
            let beside = &path[place.saturating_sub(1)..path.len().min(place + 2)];
            self.used_from(square).filter(|own| !beside.contains(own)).map(move |own| [square, own])
        };
        let len = if self.has_marks() { len } else { 0 };
        path[..len].iter().enumerate().flat_map(untaken).collect()
    }

    /// A link that a tour should take and does not, or that it closes by and should not.
    pub(crate) fn breach(&self, tour: &[Square]) -> Option<Link> {
        let (start, end) = (tour[0], tour[tour.len() - 1]);
        let mut untaken = self.passed_over(tour, tour.len()).into_iter();
        let untaken = untaken.find(|&link| link != [start, end] && link != [end, start]);
        untaken.or(self.bars_ends(start, end).then_some([end, start]))
    }

    /// *Full.* A square with two used links takes no other. This board with those avoided has the
    /// same paths through every used link, and a sweep sees sooner which ways lead nowhere.
    pub(crate) fn tightened(&self) -> Self {
        let full = self.used().flatten().filter(|&own| self.used_from(own).nth(1).is_some());
        let links = full.flat_map(|own| self.neighbours(own).map(move |other| [own, other]));
        self.clone().marked([], links.filter(|&link| !self.uses(link)))
    }
}
