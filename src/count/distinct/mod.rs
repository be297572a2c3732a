//! Counts of tours up to symmetry, by the symmetry that each has.
//!
//! Every tour is kept by the identity, so for that the count is a plain one. A tour that more
//! symmetries keep is settled by half of it or less: by a cycle of the [`folded`] board, and those
//! have a [`tally`] of their own. Taking off the tours that a larger subgroup of the [`group`] keeps
//! leaves those that have just this symmetry, and their classes are all of one size.

mod folded;
mod group;
mod tally;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::counts::{Counts, Symmetry};
use super::rows::{By, Rows};
use crate::board::{Route, class};
use crate::graph::{Graph, Vertex};
use crate::list::Lister;
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Watcher;
use folded::{Folded, Keeping};
use group::{Element, Family, Group};

/// The open and the closed classes that have each symmetry.
type Census = BTreeMap<Symmetry, [BigUint; 2]>;

/// The plain counts from which the classes follow: that of the whole question, or else those of its
/// open tours and of the board's cycles, as far as each is needed.
pub(super) fn plain_rows(question: &Question) -> Result<Vec<Rows>, Error> {
    let (board, kind) = (question.board(), question.kind());
    // What is out of reach is refused before the long part.
    board.symmetries()?;
    if is_listed(question) || has_both_ends(question) && kind != Kind::Open {
        Lister::require_reach(question)?;
    }
    if is_listed(question) {
        return Ok(Vec::new());
    } else if is_whole(question) {
        return Ok(vec![Rows::new(question, By::Board)]);
    }
    let open = Rows::new(&question.clone().with_kind(Kind::Open), By::Ends);
    let cycles = Rows::new(&Question::new(board.clone()).with_kind(Kind::Closed), By::Board);
    let needs_cycles = kind != Kind::Open && !has_both_ends(question);
    Ok((kind != Kind::Closed)
        .then_some(open)
        .into_iter()
        .chain(needs_cycles.then_some(cycles))
        .collect())
}

/// The classes of a question's tours, from the counts of its [`plain_rows`].
pub(super) fn count(
    question: &Question,
    plain: &[Counts],
    watcher: &dyn Watcher,
) -> Result<Counts, Error> {
    let graph = Graph::new(question.board(), question.board().squares());
    let mut sorter = Sorter { watcher, group: Group::new(&graph)?, graph, census: Census::new() };
    if is_listed(question) {
        sorter.list(question, watcher)?;
        return Ok(Counts::from_classes(question, sorter.census));
    }
    let families = &sorter.group.families(watcher)?;
    match question.kind() {
        Kind::Closed => {}
        _ if is_whole(question) => {
            let [open, _] = plain[0].tours().both();
            sorter.open(families, open / 2_u8, |_| true)?;
        }
        _ => sorter.open_between(families, &plain[0])?,
    }
    match question.kind() {
        Kind::Open => {}
        _ if has_both_ends(question) => {
            sorter.list(&question.clone().with_kind(Kind::Closed), &watcher.part(0.0..0.95))?;
        }
        // Every cycle can start on any square, or end on it.
        _ => {
            sorter.closed(families, plain[plain.len() - 1].cycles().cloned().unwrap_or_default())?
        }
    }
    Ok(Counts::from_classes(question, sorter.census))
}

fn is_listed(question: &Question) -> bool {
    question.played().is_some()
        || question.clues().is_some()
        || question.board().square_count() <= 2
}

/// Whether the classes follow from the totals of the question itself.
pub(super) fn is_whole(question: &Question) -> bool {
    !question.has_chosen_starts() && question.end().is_none()
}

fn has_both_ends(question: &Question) -> bool {
    question.has_chosen_starts() && question.end().is_some()
}

/// Sorts the tours of a board into a census.
struct Sorter<'a> {
    watcher: &'a dyn Watcher,
    graph: Graph,
    group: Group,
    census: Census,
}

impl Sorter<'_> {
    /// Takes the classes one by one.
    fn list(&mut self, question: &Question, watcher: &dyn Watcher) -> Result<(), Error> {
        let mut found: BTreeMap<(Vec<Element>, bool), u64> = BTreeMap::new();
        Lister::new().distinct().list(question, watcher, |tour| {
            *found.entry((self.keepers(tour), tour.is_closed())).or_default() += 1;
            ControlFlow::Continue(())
        })?;
        for ((keepers, is_closed), classes) in found {
            self.add(&keepers, is_closed, classes.into());
        }
        Ok(())
    }

    /// The symmetries that map a tour onto itself, read either way and, if it is closed, from anywhere.
    fn keepers(&self, route: &Route) -> Vec<Element> {
        let tour = Vec::from_iter(route.squares().iter().map(|&own| self.graph.vertex(own)));
        let keeps = |&element: &Element| {
            let images = std::slice::from_ref(self.group.images(element));
            let mut alike = class(&tour, route.is_closed(), images, |start| start == tour[0]);
            alike.any(|image| (0..tour.len()).map(image).eq(tour.iter().copied()))
        };
        self.group.elements().filter(keeps).collect()
    }

    /// A class has a tour that is asked for if its ends are an image of such a tour's ends.
    fn open_between(&mut self, families: &[Family], counts: &Counts) -> Result<(), Error> {
        let sorted = |[one, other]: [Vertex; 2]| [one.min(other), one.max(other)];
        let mut between = BTreeMap::new();
        for (start, end, paths) in counts.by_ends().expect("the count is by its ends") {
            let ends = [start, end].map(|square| self.graph.vertex(square));
            let images = self
                .group
                .elements()
                .map(|own| sorted(ends.map(|end| self.group.images(own)[end])));
            between.extend(images.map(|ends| (ends, paths)));
        }
        self.open(families, between.values().copied().sum(), |ends| {
            between.contains_key(&sorted(ends))
        })
    }

    /// Sorts the open `paths`, taken one way, whose ends pass a test.
    fn open(
        &mut self,
        families: &[Family],
        paths: BigUint,
        are_ends: impl Fn([Vertex; 2]) -> bool,
    ) -> Result<(), Error> {
        self.sort(families, false, paths, |sorter, family| {
            let (graph, board) = (&sorter.graph, sorter.graph.board());
            let are_ends = |ends: [Vertex; 2]| {
                let link @ [one, other] = ends.map(|end| graph.square(end));
                !board.is_move(one, other) && !board.avoids(link) && are_ends(ends)
            };
            sorter.tally(family, (family.order() == 2).then_some(Keeping::MirroredPaths(&are_ends)))
        })
    }

    fn closed(&mut self, families: &[Family], cycles: BigUint) -> Result<(), Error> {
        self.sort(families, true, cycles, |sorter, family| {
            let is_cyclic = family.generators.len() == 1;
            let turned = sorter.tally(family, is_cyclic.then_some(Keeping::TurnedCycles))?;
            let may_mirror = !is_cyclic || family.order() == 2;
            Ok(turned + sorter.tally(family, may_mirror.then_some(Keeping::MirroredCycles))?)
        })
    }

    fn tally(&self, family: &Family, keeping: Option<Keeping>) -> Result<BigUint, Error> {
        let fold = |keeping| Folded::new(&self.graph, &self.group, &family.members[0], keeping);
        let folded = keeping.map(fold).transpose()?.flatten();
        folded.map_or(Ok(BigUint::ZERO), |folded| tally::cycles(&folded, self.watcher))
    }

    /// Sorts `all` the tours of one kind, given how many are `kept` by a family's first subgroup.
    fn sort(
        &mut self,
        families: &[Family],
        is_closed: bool,
        all: BigUint,
        kept: impl Fn(&Self, &Family) -> Result<BigUint, Error>,
    ) -> Result<(), Error> {
        let (mut exact, order) = (Vec::<BigUint>::new(), self.group.elements().len());
        for family in families.iter().filter(|_| all.bits() > 0) {
            let kept = if family.order() == 1 { all.clone() } else { kept(self, family)? };
            let larger =
                families.iter().zip(&exact).map(|(own, tours)| tours * own.holding(family));
            let own = kept - larger.sum::<BigUint>();
            let weighted = &own * family.members.len() * family.order();
            assert!(&weighted % order == BigUint::ZERO, "a number of classes is whole");
            self.add(&family.members[0], is_closed, weighted / order);
            exact.push(own);
        }
        Ok(())
    }

    fn add(&mut self, keepers: &[Element], is_closed: bool, classes: BigUint) {
        if classes.bits() > 0 {
            let symmetry = Symmetry { order: keepers.len(), name: self.name(keepers) };
            self.census.entry(symmetry).or_default()[usize::from(is_closed)] += classes;
        }
    }

    /// By what they do to the rectangle, or else by their shape as a group.
    fn name(&self, keepers: &[Element]) -> &'static str {
        let (graph, group) = (&self.graph, &self.group);
        let name = |&own: &Element| {
            graph.board().turn_name(|at| graph.square(group.images(own)[graph.vertex(at)]))
        };
        let reflections = keepers[1..].iter().filter(|&&own| group.product(own, own) == keepers[0]);
        match keepers[1..].iter().map(name).sorted().dedup().collect::<Option<Vec<_>>>().as_deref()
        {
            Some([]) => "none",
            Some([only]) => only,
            Some(["half turn", "quarter turn"]) => "quarter turn",
            Some(["diagonal mirror", "half turn"]) => "both diagonal mirrors",
            Some([_, _, _]) => "both mirrors",
            Some(_) => "all mirrors",
            None if reflections.count() > 1 => "dihedral",
            None => "cyclic",
        }
    }
}
