//! The sums: a layer from the one after it, or from the one before, and where the two meet.
//!
//! Going backward, a state's count is the ways to finish the board from it. Going forward, it is
//! the ways to reach it.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::census::Profiles;
use super::layer::{Layer, Piece, Shape, Timetable};
use super::number::{Peaks, Radix, Sums, Word};
use super::pairings::{Link, Transfer};
use super::pool::Pool;
use super::profile::{HUB, Profile};
use super::schedule::Stage;
use super::slices::Slices;
use super::step::{Room, Step};
use crate::error::Error;
use crate::lanes::{Lanes, prefetch};

/// The first so many bytes of a source are asked for, this many additions ahead.
const MOST_PREFETCHED: usize = 1024;
const AHEAD: usize = 2;

/// What the sums of one count share.
pub(super) struct Pass<'a> {
    pub(super) pool: &'a Pool,
    pub(super) lanes: Lanes,
    pub(super) radix: Radix,
    /// Hears that so much more work is done, and may stop the count.
    pub(super) tick: &'a (dyn Fn(f64) -> Result<(), Error> + Sync),
}

/// The bits that a count can gain in one step.
pub(super) fn gain(step: &Step, is_forward: bool) -> u32 {
    let ways = step.ways.iter().map(Vec::len);
    // Forward, a link can bring one pairing for each end to the same.
    let terms = if is_forward {
        ways.sum::<usize>() * Profile::MOST_DIGITS
    } else {
        ways.max().unwrap_or(0)
    };
    terms.next_power_of_two().ilog2()
}

impl<'a> Pass<'a> {
    /// The layer of a stage, from the one after it.
    pub(super) fn backward(&self, stage: &Stage, next: Layer<'a>) -> Result<Layer<'a>, Error> {
        let Stage { step, profiles: here, .. } = stage;
        let next = self.with_room(next, gain(step, false))?;
        let shape = Shape::new(here, next.shape.format, true);
        let made = shape.spans().map(|span| step.least_rest(span).0).collect();
        let last_read = next.shape.spans().map(|[_, last]| last.0).collect();
        self.sum(stage, Direction::Backward, next, shape, Timetable { made, last_read })
    }

    /// The layer after a stage, which has the profiles `next`, from its own. It leaves
    /// out the states in which both ends of the path are chosen.
    pub(super) fn forward(
        &self,
        stage: &Stage,
        here: Layer<'a>,
        next: &Profiles,
    ) -> Result<Layer<'a>, Error> {
        let step = &stage.step;
        let here = self.with_room(here, gain(step, true))?;
        let shape = Shape::new(next, here.shape.format, false);
        // Links only add to a profile, so this goes from the last to the first.
        let made = shape.spans().map(|[_, last]| !last.0).collect();
        let last_read = here.shape.spans().map(|span| !step.least_rest(span).0).collect();
        self.sum(stage, Direction::Forward, here, shape, Timetable { made, last_read })
    }

    fn sum(
        &self,
        stage: &Stage,
        direction: Direction,
        source: Layer<'a>,
        shape: Shape,
        times: Timetable,
    ) -> Result<Layer<'a>, Error> {
        let (step, share) = (&*stage.step, stage.work / shape.pieces().count() as f64);
        source.derive(self.pool, shape, times, |source, shape, piece, counts| {
            (self.tick)(share)?;
            counts.fill(0);
            let piece = piece.profiles.clone();
            shape.format.run(self.lanes, Fill { step, direction, source, shape, piece, counts });
            Ok(shape.format.run(self.lanes, Peaks(counts)))
        })
    }

    /// The paths that end on the square of `step`: each way to reach a state, times each way to
    /// finish from it by a link to the hub. `next` must have [room](Self::with_room) for the step.
    pub(super) fn meet(&self, step: &Step, here: &Layer, next: &Layer) -> Result<BigUint, Error> {
        let (shape, format) = (&*here.shape, next.shape.format);
        let meet = |piece: &Piece| {
            (self.tick)(0.0)?;
            let mut words =
                vec![0_u64; (piece.bytes / shape.format.bytes() * format.bytes()).div_ceil(8)];
            let reached = &here.counts(piece.profiles.start)[..piece.bytes];
            let (direction, piece) = (Direction::BackwardByHub, piece.profiles.clone());
            let counts = cast_slice_mut(&mut words);
            format.run(self.lanes, Fill { step, direction, source: next, shape, piece, counts });
            Ok(self.radix.dot((shape.format, reached), (format, cast_slice(&words))))
        };
        Vec::from_iter(shape.pieces()).into_par_iter().map(meet).sum()
    }

    /// The same counts, in words that can gain so many bits.
    pub(super) fn with_room(&self, layer: Layer<'a>, bits: u32) -> Result<Layer<'a>, Error> {
        let old = layer.shape.format;
        let Some(format) = self.radix.room(old, &layer.peaks, bits) else { return Ok(layer) };
        let shape = Shape::new(&layer.shape.profiles, format, layer.shape.has_full_hub);
        let made = shape.spans().map(|[first, _]| first.0).collect();
        let last_read = layer.shape.spans().map(|[_, last]| last.0).collect();
        layer.derive(self.pool, shape, Timetable { made, last_read }, |source, _, piece, counts| {
            (self.tick)(0.0)?;
            let mut rest = &mut *counts;
            for (first, states) in source.shape.runs(piece.profiles.clone()) {
                let Some(new) = rest.split_off_mut(..states * format.bytes()) else { break };
                self.radix
                    .carry((old, &source.counts(first)[..states * old.bytes()]), (format, new));
            }
            Ok(format.run(self.lanes, Peaks(counts)))
        })
    }

    /// The count of the untouched profile: the cycles of the squares that are left.
    pub(super) fn untouched(&self, layer: &Layer) -> BigUint {
        if layer.shape.profiles.list().first() != Some(&Profile::UNTOUCHED) {
            return BigUint::ZERO;
        }
        let format = layer.shape.format;
        self.radix.value(format.words(&layer.counts(0)[..format.bytes()], &mut Vec::new()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Backward,
    /// Only by the ways that make the square an end of the path.
    BackwardByHub,
    Forward,
}

/// Adds to the `counts` of a `piece` of a `shape` all that `step` brings them from `source`.
struct Fill<'a, 'pool> {
    step: &'a Step,
    direction: Direction,
    source: &'a Layer<'pool>,
    shape: &'a Shape,
    piece: Range<usize>,
    counts: &'a mut [u8],
}

/// A link, with the places of the profiles whose counts it takes and adds to.
#[derive(Clone, Copy)]
struct Addition {
    link: Link,
    from: u32,
    to: u32,
}

impl Fill<'_, '_> {
    /// Every addition to the piece, by the kind of its link.
    #[inline(always)]
    fn additions(&self) -> [Vec<Addition>; Link::KINDS] {
        let &Self { step, direction, source, shape, ref piece, .. } = self;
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
                    step.rests(&here[befores.clone()], &mut rests);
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

impl Sums for Fill<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Word, const L: usize>(self, vectors: usize) {
        let (additions, is_forward) = (self.additions(), self.direction == Direction::Forward);
        let Self { source, shape, piece, counts, .. } = self;
        let counts = cast_slice_mut::<u8, W>(counts).as_chunks_mut::<L>().0;
        let (first_count, mut pending) = (shape.places[piece.start].1, Vec::new());
        let (mut block, mut terms) = (u32::MAX, &[][..]);
        for additions in &additions {
            for (index, &Addition { link, from, to }) in additions.iter().enumerate() {
                // A gather reads its source in no order, so the processor cannot see it coming.
                if let Some(soon) = additions.get(index + AHEAD).filter(|_| source.is_large()) {
                    let bytes = soon.link.states_after() * size_of::<[W; L]>() * vectors;
                    let counts = source.counts(soon.from as usize);
                    counts.iter().take(bytes.min(MOST_PREFETCHED)).step_by(64).for_each(prefetch);
                }
                let (own_block, first_term) = source.shape.places[from as usize];
                if own_block != block {
                    (block, terms) = (
                        own_block,
                        cast_slice::<u8, W>(source.block(own_block)).as_chunks::<L>().0,
                    );
                }
                let target = (shape.places[to as usize].1 - first_count) as usize;
                Transfer { link, is_forward, source: first_term as usize, target }
                    .run(&mut Slices { source: terms, target: counts, vectors }, &mut pending);
            }
        }
    }
}
