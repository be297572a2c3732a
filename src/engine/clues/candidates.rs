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

use std::ops::{Index, IndexMut};

use crate::graph::{Numbered, Set, Vertex};
use crate::question::Kind;

/// The words that hold a set on any board with clues.
const WIDEST: usize = 4;

/// A place in a tour, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step(u8);

impl Numbered for Step {
    fn at(index: usize) -> Self {
        Self(index as u8)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

/// What one square may still be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options<const W: usize> {
    pub(super) steps: Set<Step, W>,
    /// The squares that may come next to it in a tour.
    pub(super) links: Set<Vertex, W>,
    /// Those of them that must.
    pub(super) sure: Set<Vertex, W>,
    /// All that are a move away.
    moves: Set<Vertex, W>,
}

/// The options of every square. Once each has a single step, they are a tour.
#[derive(Clone, Debug)]
pub(super) struct Candidates<const W: usize = WIDEST> {
    options: Vec<Options<W>>,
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
    Link(Vertex, Vertex),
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
    /// Every step for every square, given the `moves` from each.
    pub(super) fn new(moves: Vec<Set<Vertex, W>>, kind: Kind) -> Self {
        let (count, steps) = (moves.len(), Set::first_few(moves.len()));
        let options = |moves| Options { steps, links: moves, sure: Set::EMPTY, moves };
        let [first, last] = [0, count - 1].map(|index| Set::of(Step::at(index)));
        let options = moves.into_iter().map(options).collect();
        Self { options, kind, first, last, unsettled: Set::first_few(count) }
    }

    /// The same in fewer words, which must be enough.
    pub(super) fn resized<const V: usize>(&self) -> Candidates<V> {
        let resized = |&Options { steps, links, sure, moves }: &Options<W>| Options {
            steps: steps.resized(),
            links: links.resized(),
            sure: sure.resized(),
            moves: moves.resized(),
        };
        Candidates {
            options: self.options.iter().map(resized).collect(),
            kind: self.kind,
            first: self.first.resized(),
            last: self.last.resized(),
            unsettled: self.unsettled.resized(),
        }
    }

    pub(super) fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> + Clone + use<W> {
        (0..self.options.len()).map(Vertex::new)
    }

    pub(super) fn assume(&mut self, guess: Guess) {
        match guess {
            Guess::Step(vertex, step) => self.keep(vertex, Set::of(step)),
            Guess::Link(one, other) => self.secure(one, other),
        }
    }

    pub(super) fn deny(&mut self, guess: Guess) {
        match guess {
            Guess::Step(vertex, step) => self.keep(vertex, self[vertex].steps.without(step)),
            Guess::Link(one, other) => self.cut(one, other),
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
    fn keep(&mut self, vertex: Vertex, steps: Set<Step, W>) {
        let Options { steps: old, links, .. } = self[vertex];
        if old & steps != old {
            self[vertex].steps = old & steps;
            self.unsettled |= links | Set::of(vertex);
        }
    }

    fn secure(&mut self, one: Vertex, other: Vertex) {
        self[one].sure |= Set::of(other);
        self[other].sure |= Set::of(one);
        self.unsettled |= Set::of(one) | Set::of(other);
    }

    fn cut(&mut self, one: Vertex, other: Vertex) {
        self[one].links = self[one].links.without(other);
        self[other].links = self[other].links.without(one);
        self.unsettled |= Set::of(one) | Set::of(other);
    }

    /// The way between a square with these `steps` and its neighbour. On a closed tour the first
    /// step follows the last.
    #[inline]
    fn way(&self, steps: Set<Step, W>, neighbour: Vertex) -> Way<W> {
        let theirs = self[neighbour].steps;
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
        let (outside, mut idle) = (self.way_outside(steps), Set::EMPTY);
        let mut sure_ways = sure.into_iter().map(|neighbour| self.way(steps, neighbour));
        let fitting = match (sure_ways.next(), sure_ways.next(), sure_ways.next()) {
            (None, ..) => {
                // Only the tour of a single square comes from outside and goes there at once.
                let (mut fitting, mut others) = (outside.with(outside), outside);
                for neighbour in links {
                    let way = self.way(steps, neighbour);
                    if (way.entered | way.left).is_empty() {
                        idle |= Set::of(neighbour);
                    }
                    (fitting, others) = (fitting | way.with(others), others.or(way));
                }
                fitting
            }
            (Some(one), None, _) => {
                (links - sure).into_iter().fold(one.with(outside), |fitting, neighbour| {
                    let through = one.with(self.way(steps, neighbour));
                    if through.is_empty() {
                        idle |= Set::of(neighbour);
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
        idle.into_iter().for_each(|neighbour| self.cut(vertex, neighbour));
        self.keep(vertex, fitting);
        self.unsettled = self.unsettled.without(vertex);
        let Way { entered, left } = self.way_outside(fitting);
        if (links - idle).len() + usize::from(!(entered | left).is_empty()) <= 2 {
            (links - idle - sure).into_iter().for_each(|neighbour| self.secure(vertex, neighbour));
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
                undecided |= Set::of(vertex);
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
            for near in self[decided].moves {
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

impl<const W: usize> IndexMut<Vertex> for Candidates<W> {
    fn index_mut(&mut self, vertex: Vertex) -> &mut Options<W> {
        &mut self.options[vertex]
    }
}
