//! One task of a pass: the counts of some adjacent profiles.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::layer::{Layer, Shape};
use super::number::Sums;
use super::pager::Pager;
use super::pairings::{Link, Transfer};
use super::profile::HUB;
use super::ring::Ring;
use super::slices::Slices;
use super::step::{Room, Step};
use crate::graph::lanes::{Kernel, Lanes, Sieve, prefetch};
use crate::run::error::Error;

/// The first so many bytes of a source are asked for, this many additions ahead.
const MOST_PREFETCHED: usize = 1024;
const AHEAD: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Backward,
    /// Only by the ways that make the square an end of the path.
    BackwardByHub,
    Forward,
}

/// All that `step` brings from `source` to a `piece` of a `shape`.
pub(super) struct Fill<'a> {
    pub(super) step: &'a Step,
    pub(super) direction: Direction,
    pub(super) source: &'a Layer,
    pub(super) shape: &'a Shape,
    pub(super) piece: Range<usize>,
}

/// A link, with the places of the profiles whose counts it takes and adds to.
#[derive(Clone, Copy)]
pub(super) struct Addition {
    link: Link,
    from: u32,
    to: u32,
}

impl Fill<'_> {
    /// Adds it to the piece's `counts`, which have the source's format.
    pub(super) fn add_to(
        &self,
        counts: &mut [u8],
        pager: &Pager,
        lanes: Lanes,
    ) -> Result<(), Error> {
        let additions = lanes.run(self);
        self.source.shape.format.run(lanes, Adding { fill: self, additions, pager, counts })
    }
}

impl Kernel for &Fill<'_> {
    type Output = [Vec<Addition>; Link::KINDS];

    /// Every addition to the piece, by the kind of its link.
    #[inline(always)]
    fn run(self, _: impl Sieve) -> Self::Output {
        let &Fill { step, direction, source, shape, ref piece } = self;
        let is_forward = direction == Direction::Forward;
        let (own, other) = (&shape.profiles, &source.shape.profiles);
        let (here, next) = if is_forward { (other.list(), own) } else { (own.list(), other) };
        let mut additions = std::array::from_fn(|_| Vec::with_capacity(piece.len()));
        let (mut rests, mut known, mut room) = (Vec::new(), 0..0, Room::default());
        for links in 0..3 {
            let part = step.part(here, links);
            for &way in &step.ways[links] {
                let befores = match direction {
                    Direction::BackwardByHub if way & HUB == 0 => continue,
                    Direction::Forward => {
                        step.sources(here, part.clone(), way, &own.list()[piece.clone()])
                    }
                    _ => part.start.max(piece.start)..part.end.min(piece.end),
                };
                if befores.is_empty() {
                    continue;
                } else if befores != known {
                    step.rests(here[befores.clone()].iter().copied(), &mut rests);
                    known = befores;
                }
                for edge in step.edges(&rests, way, next.padded(), &mut room) {
                    let (rest, before) =
                        (rests[edge.before as usize], known.start as u32 + edge.before);
                    let (from, to) =
                        if is_forward { (before, edge.after) } else { (edge.after, before) };
                    let link = Step::link(links, rest, way);
                    if !(is_forward && rest.with(way).is_full_at(HUB)) {
                        Vec::push(&mut additions[link.kind()], Addition { link, from, to });
                    }
                }
            }
        }
        additions
    }
}

struct Adding<'a> {
    fill: &'a Fill<'a>,
    additions: [Vec<Addition>; Link::KINDS],
    pager: &'a Pager<'a>,
    counts: &'a mut [u8],
}

impl Sums for Adding<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<R: Ring, const L: usize>(self, ring: R, vectors: usize) -> Result<(), Error> {
        let &Fill { direction, source, shape, ref piece, .. } = self.fill;
        let (is_forward, places) = (direction == Direction::Forward, &source.shape.places[..]);
        let counts = cast_slice_mut::<u8, R::Word>(self.counts).as_chunks_mut::<L>().0;
        let (first_count, mut pending) = (shape.places[piece.start].1, Vec::new());
        let place = |addition: &Addition| places[addition.from as usize];
        let runs = self
            .additions
            .iter()
            .flat_map(|of_kind| of_kind.chunk_by(|a, b| place(a).0 == place(b).0));
        let mut open = None;
        for run in runs {
            let block = place(&run[0]).0;
            open.take_if(|(own, _)| *own != block);
            let (_, buffer) = match &open {
                Some(open) => open,
                None => open.insert((block, source.block(self.pager, block)?)),
            };
            let terms = cast_slice::<u8, R::Word>(buffer.bytes()).as_chunks::<L>().0;
            for (index, addition) in run.iter().enumerate() {
                // A gather reads its source in no order, so the processor cannot see it coming.
                if let Some(soon) = run.get(index + AHEAD).filter(|_| source.is_large()) {
                    let bytes = size_of::<[R::Word; L]>() * vectors;
                    let wanted = (soon.link.states_after() * bytes).min(MOST_PREFETCHED);
                    let ahead = &buffer.bytes()[place(soon).1 as usize * bytes..];
                    ahead.iter().take(wanted).step_by(64).for_each(prefetch);
                }
                let (link, source) = (addition.link, place(addition).1 as usize);
                let target = (shape.places[addition.to as usize].1 - first_count) as usize;
                Transfer { link, is_forward, source, target }.run(
                    &mut Slices { source: terms, target: counts, vectors, ring },
                    &mut pending,
                );
            }
        }
        Ok(())
    }
}
