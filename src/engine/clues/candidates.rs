//! The steps and the links that each square may still have, and the rules that narrow them.
//!
//! | rule | why it loses no tour |
//! |---|---|
//! | *way through* | A square has step s only if one of its links leads to s − 1 and another to s + 1. |
//! | *idle link* | A link that serves no such pair is on no tour. |
//! | *last links* | A square has two links, or one and an end. With no more left, they are sure, and each way through it must use them. |
//! | *taken step* | A step is on one square only, so a square's only step is no other's. |
//! | *lone step* | Every step is on some square, so on the only one that can have it. |
//! | *open ends* | The ends of an open tour are no move apart. |

use std::ops::Index;
use std::sync::Arc;

use crate::graph::{Numbered, Set, Vertex};
use crate::question::Kind;

/// The words that hold a set on any board with clues.
const WIDEST: usize = 16;

/// A place in a tour, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step(u16);

impl Numbered for Step {
    fn at(index: usize) -> Self {
        Self(index as u16)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

/// One of a square's moves, by its place among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Arm(u8);

impl Numbered for Arm {
    fn at(index: usize) -> Self {
        Self(index as u8)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

pub(super) type Arms = Set<Arm, 1>;

/// What one square may still be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options<const W: usize> {
    pub(super) steps: Set<Step, W>,
    /// The moves to the squares that may come next to it in a tour.
    pub(super) links: Arms,
    /// Those of them that must.
    pub(super) sure: Arms,
}

/// The options of every square. Once each has a single step, they are a tour.
#[derive(Clone, Debug)]
pub(super) struct Candidates<const W: usize = WIDEST> {
    options: Vec<Options<W>>,
    /// For each square, where each of its moves leads, and the move back.
    arms: Arc<[Vec<(Vertex, Arm)>]>,
    /// What each square was before each change, so that a search can go back. It is kept from the first
    /// guess on.
    history: Option<Vec<(Vertex, Options<W>)>>,
    kind: Kind,
    first: Set<Step, W>,
    last: Set<Step, W>,
    /// The squares that the rules have not seen since they or their neighbours changed.
    unsettled: Set<Vertex, W>,
}

/// Something that holds for some tours and not for the others.
#[derive(Clone, Copy, Debug)]
pub(super) enum Guess {
    Step(Vertex, Step),
    Link(Vertex, Arm),
}

/// No tour is left, as this square showed.
pub(super) struct Conflict(pub(super) Vertex);

/// The steps that a square can have if it is entered by some link, and if it is left by it.
#[derive(Clone, Copy)]
struct Way<const W: usize> {
    entered: Set<Step, W>,
    left: Set<Step, W>,
}

impl<const W: usize> Way<W> {
    const NONE: Self = Self { entered: Set::EMPTY, left: Set::EMPTY };

    /// The steps for which one of the two leads in, and the other out.
    #[inline]
    fn with(self, other: Self) -> Set<Step, W> {
        self.entered & other.left | self.left & other.entered
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        Self { entered: self.entered | other.entered, left: self.left | other.left }
    }
}

impl<const W: usize> Candidates<W> {
    /// Every step for every square, given the `moves` from each, which are 64 at most.
    pub(super) fn new(moves: &[Vec<Vertex>], kind: Kind) -> Self {
        let (count, steps) = (moves.len(), Set::first_few(moves.len()));
        let arms = |(vertex, near): (Vertex, &Vec<Vertex>)| {
            let back =
                |next: Vertex| moves[next.index()].iter().take_while(|&&own| own != vertex).count();
            near.iter().map(|&next| (next, Arm::at(back(next)))).collect()
        };
        let options = |near: &Vec<Vertex>| Options {
            steps,
            links: Set::first_few(near.len()),
            sure: Set::EMPTY,
        };
        let [first, last] = [0, count - 1].map(|index| Set::of(Step::at(index)));
        let (options, arms) = (
            moves.iter().map(options).collect(),
            Vertex::all(count).zip(moves).map(arms).collect(),
        );
        Self { options, arms, history: None, kind, first, last, unsettled: Set::first_few(count) }
    }

    /// The same in so many words, which must be enough, and with no history.
    pub(super) fn resized<const V: usize>(&self) -> Candidates<V> {
        let resized = |&Options { steps, links, sure }: &Options<W>| Options {
            steps: steps.resized(),
            links,
            sure,
        };
        Candidates {
            options: self.options.iter().map(resized).collect(),
            arms: self.arms.clone(),
            history: None,
            kind: self.kind,
            first: self.first.resized(),
            last: self.last.resized(),
            unsettled: self.unsettled.resized(),
        }
    }

    pub(super) fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> + Clone + use<W> {
        (0..self.options.len()).map(Vertex::new)
    }

    /// Where one of a square's moves leads.
    #[inline]
    pub(super) fn neighbour(&self, vertex: Vertex, arm: Arm) -> Vertex {
        self.arms[vertex.index()][arm.index()].0
    }

    /// A point to [`Self::rewind`] to, if the candidates are settled.
    pub(super) fn now(&mut self) -> usize {
        self.history.get_or_insert_default().len()
    }

    pub(super) fn rewind(&mut self, then: usize) {
        let changes = self.history.get_or_insert_default().drain(then..);
        changes.rev().for_each(|(vertex, old)| self.options[vertex] = old);
        self.unsettled = Set::EMPTY;
    }

    pub(super) fn assume(&mut self, guess: Guess) {
        match guess {
            Guess::Step(vertex, step) => self.keep(vertex, Set::of(step)),
            Guess::Link(vertex, arm) => self.secure(vertex, arm),
        }
    }

    pub(super) fn deny(&mut self, guess: Guess) {
        match guess {
            Guess::Step(vertex, step) => self.keep(vertex, self[vertex].steps.without(step)),
            Guess::Link(vertex, arm) => self.cut(vertex, arm),
        }
    }

    /// Applies the rules until none changes anything.
    pub(super) fn settle(&mut self) -> Result<(), Conflict> {
        while !self.unsettled.is_empty() {
            for vertex in self.unsettled {
                self.pass_through(vertex)?;
            }
            self.share_out_steps()?;
        }
        Ok(())
    }

    #[inline]
    fn change(&mut self, vertex: Vertex) -> &mut Options<W> {
        self.history.iter_mut().for_each(|history| history.push((vertex, self.options[vertex])));
        self.unsettled.insert(vertex);
        &mut self.options[vertex]
    }

    #[inline]
    fn keep(&mut self, vertex: Vertex, steps: Set<Step, W>) {
        let Options { steps: old, links, .. } = self[vertex];
        if old & steps != old {
            self.change(vertex).steps = old & steps;
            links.into_iter().for_each(|arm| self.unsettled.insert(self.neighbour(vertex, arm)));
        }
    }

    fn secure(&mut self, vertex: Vertex, arm: Arm) {
        let (other, back) = self.arms[vertex.index()][arm.index()];
        self.change(vertex).sure.insert(arm);
        self.change(other).sure.insert(back);
    }

    fn cut(&mut self, vertex: Vertex, arm: Arm) {
        let (other, back) = self.arms[vertex.index()][arm.index()];
        self.change(vertex).links.remove(arm);
        self.change(other).links.remove(back);
    }

    /// The way between a square and one of its neighbours. On a closed tour the first
    /// step follows the last.
    #[inline]
    fn way(&self, vertex: Vertex, arm: Arm) -> Way<W> {
        let (steps, theirs) = (self[vertex].steps, self[self.neighbour(vertex, arm)].steps);
        let (mut entered, mut left) = (theirs.later(), theirs.earlier());
        if self.kind == Kind::Closed {
            entered |= if theirs.meets(self.last) { self.first } else { Set::EMPTY };
            left |= if theirs.meets(self.first) { self.last } else { Set::EMPTY };
        }
        Way { entered: entered & steps, left: left & steps }
    }

    /// Being an end is as good as a link: to the outside, where a path comes from and goes.
    #[inline]
    fn way_outside(&self, steps: Set<Step, W>) -> Way<W> {
        match self.kind {
            Kind::Closed => Way::NONE,
            _ => Way { entered: steps & self.first, left: steps & self.last },
        }
    }

    /// The rules *way through*, *idle link* and *last links*, for one square.
    #[inline]
    fn pass_through(&mut self, vertex: Vertex) -> Result<(), Conflict> {
        let Options { steps, links, sure, .. } = self[vertex];
        let (outside, mut idle) = (self.way_outside(steps), Arms::EMPTY);
        let mut sure_ways = sure.into_iter().map(|arm| self.way(vertex, arm));
        let fitting = match (sure_ways.next(), sure_ways.next(), sure_ways.next()) {
            (None, ..) => {
                // Only the tour of a single square comes from outside and goes there at once.
                let (mut fitting, mut others) = (outside.with(outside), outside);
                for arm in links {
                    let way = self.way(vertex, arm);
                    if (way.entered | way.left).is_empty() {
                        idle |= Set::of(arm);
                    }
                    (fitting, others) = (fitting | way.with(others), others.or(way));
                }
                fitting
            }
            (Some(one), None, _) => {
                (links - sure).into_iter().fold(one.with(outside), |fitting, arm| {
                    let through = one.with(self.way(vertex, arm));
                    if through.is_empty() {
                        idle |= Set::of(arm);
                    }
                    fitting | through
                })
            }
            (Some(one), Some(other), None) => {
                idle = links - sure;
                one.with(other)
            }
            _ => Set::EMPTY,
        };
        if fitting.is_empty() {
            return Err(Conflict(vertex));
        }
        idle.into_iter().for_each(|arm| self.cut(vertex, arm));
        self.keep(vertex, fitting);
        self.unsettled.remove(vertex);
        let Way { entered, left } = self.way_outside(fitting);
        if (links - idle).len() + usize::from(!(entered | left).is_empty()) <= 2 {
            (links - idle - sure).into_iter().for_each(|arm| self.secure(vertex, arm));
        }
        Ok(())
    }

    /// The rules *taken step*, *lone step* and *open ends*.
    fn share_out_steps(&mut self) -> Result<(), Conflict> {
        let (mut once, mut twice, mut taken) = (Set::EMPTY, Set::EMPTY, Set::EMPTY);
        let mut undecided: Set<Vertex, W> = Set::EMPTY;
        for vertex in self.vertices() {
            let steps = self[vertex].steps;
            if steps.has_several() {
                undecided.insert(vertex);
                (once, twice) = (once | steps, twice | once & steps);
            } else if steps.meets(taken) {
                return Err(Conflict(vertex));
            } else {
                taken |= steps;
                self.keep_ends_apart(vertex);
            }
        }
        for vertex in undecided {
            let free = self[vertex].steps - taken;
            match free - twice {
                lone if lone.has_several() => return Err(Conflict(vertex)),
                lone => self.keep(vertex, if lone.is_empty() { free } else { lone }),
            }
        }
        match undecided.first() {
            Some(vertex) if (once | taken).len() < self.options.len() => Err(Conflict(vertex)),
            _ => Ok(()),
        }
    }

    #[inline]
    fn keep_ends_apart(&mut self, decided: Vertex) {
        let ends = self.first | self.last;
        if self.kind == Kind::Open && self[decided].steps.meets(ends) && self.options.len() > 2 {
            for arm in (0..self.arms[decided.index()].len()).map(Arm::at) {
                let near = self.neighbour(decided, arm);
                self.keep(near, self[near].steps - ends);
            }
        }
    }
}

impl<const W: usize> Index<Vertex> for Candidates<W> {
    type Output = Options<W>;

    fn index(&self, vertex: Vertex) -> &Options<W> {
        &self.options[vertex]
    }
}
