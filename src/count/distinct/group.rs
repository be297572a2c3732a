//! The symmetries of a board as a group, and those of its subgroups that can keep a tour.
//!
//! A symmetry that keeps a cycle turns it some way round, or reflects it. So those that keep one
//! cycle are the powers of one symmetry, or else what two reflections make together.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Graph, Vertex};
use crate::run::error::Error;
use crate::run::watch::{Stopped, Watcher};

/// A symmetry, by its place in its [`Group`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Element(u32);

const IDENTITY: Element = Element(0);

pub(super) struct Group {
    images: Vec<Vec<Vertex>>,
    /// A few vertices whose images tell the elements apart, and the element that has each.
    base: Vec<Vertex>,
    by_base: FxHashMap<Vec<Vertex>, Element>,
}

/// Subgroups that some symmetry carries into each other, so that they keep as many tours.
pub(super) struct Family {
    /// The elements of each, in order, and so with the identity first.
    pub(super) members: Vec<Vec<Element>>,
    /// One or two that make the first.
    pub(super) generators: Vec<Element>,
}

impl Family {
    pub(super) fn order(&self) -> usize {
        self.members[0].len()
    }

    /// How many of its subgroups hold the first of another family.
    pub(super) fn holding(&self, other: &Self) -> usize {
        self.members.iter().filter(|own| holds(own, &other.generators)).count()
    }
}

fn holds(subgroup: &[Element], elements: &[Element]) -> bool {
    elements.iter().all(|own| subgroup.binary_search(own).is_ok())
}

impl Group {
    pub(super) fn new(graph: &Graph) -> Result<Self, Error> {
        let images = graph.renumbered(graph.board().symmetries()?);
        let (mut base, mut still) = (Vec::new(), Vec::from_iter(&images[1..]));
        for vertex in graph.vertices() {
            base.extend(still.iter().any(|own| own[vertex] != vertex).then_some(vertex));
            still.retain(|own| own[vertex] == vertex);
        }
        let keys = images.iter().map(|own| base.iter().map(|&vertex| own[vertex]).collect());
        Ok(Self { by_base: keys.zip((0..).map(Element)).collect(), base, images })
    }

    pub(super) fn elements(&self) -> impl ExactSizeIterator<Item = Element> + Clone + use<> {
        (0..self.images.len() as u32).map(Element)
    }

    pub(super) fn images(&self, element: Element) -> &Vec<Vertex> {
        &self.images[element.0 as usize]
    }

    /// What `second` and then `first` do.
    pub(super) fn product(&self, first: Element, second: Element) -> Element {
        let image = |&vertex: &Vertex| self.images(first)[self.images(second)[vertex]];
        self.by_base[&Vec::from_iter(self.base.iter().map(image))]
    }

    /// All that some elements make together, in order.
    fn subgroup(&self, generators: &[Element]) -> Vec<Element> {
        let (mut all, mut fresh) = (FxHashSet::from_iter([IDENTITY]), vec![IDENTITY]);
        while let Some(own) = fresh.pop() {
            let made = generators.iter().map(|&generator| self.product(own, generator));
            fresh.extend(made.filter(|&made| all.insert(made)));
        }
        all.into_iter().sorted().collect()
    }

    /// The families that might keep a tour, from the largest subgroups down to the identity's.
    pub(super) fn families(&self, watcher: &dyn Watcher) -> Result<Vec<Family>, Stopped> {
        let is_reflection = |&own: &Element| own != IDENTITY && self.product(own, own) == IDENTITY;
        let fixed = |own: Element| {
            self.images(own)
                .iter()
                .enumerate()
                .filter(|(index, image)| image.index() == *index)
                .count()
        };
        // *Fixed vertices.* A turn of a cycle leaves none in place, and a reflection two at most.
        let may_keep =
            |own: &Element| *own == IDENTITY || fixed(*own) <= 2 * usize::from(is_reflection(own));
        let keepers = self.elements().filter(may_keep).collect_vec();
        let inverses = Vec::from_iter(self.images.iter().map(|images| {
            let source =
                |&vertex: &Vertex| images.iter().position(|&own| own == vertex).map(Vertex::new);
            self.by_base[&Vec::from_iter(self.base.iter().filter_map(source))]
        }));
        let (mut families, mut known) = (Vec::<Family>::new(), FxHashSet::default());
        let mut admit = |families: &mut Vec<Family>, generators: Vec<Element>| {
            let first = self.subgroup(&generators);
            if holds(&keepers, &first) && !known.contains(&first) {
                let mut members = vec![first];
                for (by, &back) in self.elements().zip(&inverses) {
                    let moved =
                        generators.iter().map(|&own| self.product(self.product(by, own), back));
                    let moved = moved.collect_vec();
                    if !members.iter().any(|own| holds(own, &moved)) {
                        members.push(self.subgroup(&moved));
                    }
                }
                known.extend(members.clone());
                families.push(Family { members, generators });
            }
            watcher.carry_on()
        };
        keepers.iter().try_for_each(|&own| admit(&mut families, vec![own]))?;
        let firsts = families.iter().map(|family| family.generators[0]).filter(is_reflection);
        for first in firsts.collect_vec() {
            let mut seconds = keepers.iter().copied().filter(is_reflection);
            seconds.try_for_each(|second| admit(&mut families, vec![first, second]))?;
        }
        families.sort_by_key(|family| std::cmp::Reverse(family.order()));
        Ok(families)
    }
}
