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
use super::number::{Peaks, Radix, Slices, Sums, Word};
use super::pairings::Transfer;
use super::pool::Pool;
use super::profile::{HUB, Profile};
use super::schedule::Stage;
use super::step::Step;
use crate::error::Error;
use crate::lanes::Lanes;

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

impl Sums for Fill<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Word, const L: usize>(self, vectors: usize) {
        let Self { step, direction, source, shape, piece, counts } = self;
        let counts = cast_slice_mut::<u8, W>(counts).as_chunks_mut::<L>().0;
        let is_forward = direction == Direction::Forward;
        let (own, other) = (&shape.profiles, &source.shape.profiles);
        let (here, next) = if is_forward { (other.list(), own) } else { (own.list(), other) };
        let first_count = shape.places[piece.start].1;
        let (mut rests, mut edges, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        for links in 0..3 {
            let (part, mut known) = (step.part(here, links), 0..0);
            rests.clear();
            for &way in &step.ways[links] {
                let befores = match direction {
                    Direction::BackwardByHub if way & HUB == 0 => continue,
                    Direction::Forward => {
                        step.sources(here, part.clone(), way, &own.list()[piece.clone()])
                    }
                    _ => part.start.max(piece.start)..part.end.min(piece.end),
                };
                if befores != known {
                    rests.clear();
                    rests.extend(
                        here.get(befores.clone())
                            .unwrap_or_default()
                            .iter()
                            .map(|&own| step.rest(own)),
                    );
                    known = befores;
                }
                for edge in step.edges(&rests, way, next.padded(), &mut edges) {
                    let rest = rests[edge.before as usize];
                    if is_forward && rest.with(way).is_full_at(HUB) {
                        continue;
                    }
                    let (before, after) = (known.start + edge.before as usize, edge.after as usize);
                    let (from, to) = if is_forward { (before, after) } else { (after, before) };
                    let terms = cast_slice::<u8, W>(source.counts(from)).as_chunks::<L>().0;
                    let target = (shape.places[to].1 - first_count) as usize;
                    Transfer { link: Step::link(links, rest, way), is_forward, source: 0, target }
                        .run(&mut Slices::new(terms, counts, vectors), &mut pending);
                }
            }
        }
    }
}
