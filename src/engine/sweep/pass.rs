//! The sums: a layer from the one after it, or from the one before, and where the two meet.
//!
//! Going backward, a state's count is the ways to finish the board from it. Going forward, it is
//! the ways to reach it.

use bytemuck::{cast_slice, cast_slice_mut};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::Means;
use super::census::Profiles;
use super::fill::{Direction, Fill};
use super::layer::{Layer, Piece, Shape, Timetable};
use super::number::{Format, Peaks};
use super::pager::Pager;
use super::profile::Profile;
use super::schedule::Stage;
use super::step::Step;
use crate::run::error::Error;

/// What the sums of one count share.
pub(super) struct Pass<'a> {
    pub(super) pager: &'a Pager<'a>,
    pub(super) means: Means<'a>,
    /// The format that counts start in.
    pub(super) least: Format,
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

impl Pass<'_> {
    /// The layer in which this profile, which has no ends, counts 1.
    pub(super) fn one(&self, profile: Profile) -> Result<Layer, Error> {
        Layer::one(self.pager, profile, self.least)
    }

    /// The layer of a stage, from the one after it.
    pub(super) fn backward(&self, stage: &Stage, next: Layer) -> Result<Layer, Error> {
        let Stage { step, profiles: here, .. } = stage;
        let next = self.with_room(next, gain(step, false))?;
        let shape = Shape::new(here, next.shape.format, true, self.pager);
        let made = shape.spans().map(|span| step.least_rest(span).0).collect();
        let last_read = next.shape.spans().map(|[_, last]| last.0).collect();
        self.sum(stage, Direction::Backward, next, shape, Timetable { made, last_read })
    }

    /// The layer after a stage, which has the profiles `next`, from its own. It leaves
    /// out the states in which both ends of the path are chosen.
    pub(super) fn forward(
        &self,
        stage: &Stage,
        here: Layer,
        next: &Profiles,
    ) -> Result<Layer, Error> {
        let step = &stage.step;
        let here = self.with_room(here, gain(step, true))?;
        let shape = Shape::new(next, here.shape.format, false, self.pager);
        // Links only add to a profile, so this goes from the last to the first.
        let made = shape.spans().map(|[_, last]| !last.0).collect();
        let last_read = here.shape.spans().map(|span| !step.least_rest(span).0).collect();
        self.sum(stage, Direction::Forward, here, shape, Timetable { made, last_read })
    }

    fn sum(
        &self,
        stage: &Stage,
        direction: Direction,
        source: Layer,
        shape: Shape,
        times: Timetable,
    ) -> Result<Layer, Error> {
        let (step, share) =
            (&*stage.step, stage.work(self.means.width) / shape.pieces().count() as f64);
        source.derive(self.pager, shape, times, |source, shape, piece, counts| {
            (self.tick)(share)?;
            counts.fill(0);
            let piece = piece.profiles.clone();
            Fill { step, direction, source, shape, piece }.add_to(
                counts,
                self.pager,
                self.means.lanes,
            )?;
            Ok(match shape.format {
                // A residue never outgrows its word.
                Format::Residue(_) => Vec::new(),
                format => format.run(self.means.lanes, Peaks(counts)),
            })
        })
    }

    /// The paths that end on the square of `step`: each way to reach a state, times each way to
    /// finish from it by a link to the hub. `next` must have [room](Self::with_room) for the step.
    pub(super) fn meet(&self, step: &Step, here: &Layer, next: &Layer) -> Result<BigUint, Error> {
        let (shape, format) = (&*here.shape, next.shape.format);
        let meet = |piece: &Piece| {
            (self.tick)(0.0)?;
            let (first, states) = (piece.profiles.start, piece.bytes / shape.format.bytes());
            let mut words = vec![0_u64; (states * format.bytes()).div_ceil(8)];
            let (direction, piece) = (Direction::BackwardByHub, piece.profiles.clone());
            let fill = Fill { step, direction, source: next, shape, piece };
            fill.add_to(cast_slice_mut(&mut words), self.pager, self.means.lanes)?;
            here.with_counts(self.pager, (first, states), |reached| {
                self.means.radix().dot((shape.format, reached), (format, cast_slice(&words)))
            })
        };
        Vec::from_iter(shape.pieces()).into_par_iter().map(meet).sum()
    }

    /// The same counts, in words that can gain so many bits.
    pub(super) fn with_room(&self, layer: Layer, bits: u32) -> Result<Layer, Error> {
        let old = layer.shape.format;
        let Some(format) = self.means.radix().room(old, &layer.peaks, bits) else {
            return Ok(layer);
        };
        let shape = Shape::new(&layer.shape.profiles, format, layer.shape.has_full_hub, self.pager);
        let made = shape.spans().map(|[first, _]| first.0).collect();
        let last_read = layer.shape.spans().map(|[_, last]| last.0).collect();
        layer.derive(
            self.pager,
            shape,
            Timetable { made, last_read },
            |source, _, piece, counts| {
                (self.tick)(0.0)?;
                let mut rest = &mut *counts;
                for (first, states) in source.shape.runs(piece.profiles.clone()) {
                    let Some(new) = rest.split_off_mut(..states * format.bytes()) else { break };
                    source.with_counts(self.pager, (first, states), |counts| {
                        self.means.radix().carry((old, counts), (format, new));
                    })?;
                }
                Ok(format.run(self.means.lanes, Peaks(counts)))
            },
        )
    }

    /// The count of the untouched profile: the cycles of the squares that are left.
    pub(super) fn untouched(&self, layer: &Layer) -> Result<BigUint, Error> {
        if layer.shape.profiles.list().first() != Some(&Profile::UNTOUCHED) {
            return Ok(BigUint::ZERO);
        }
        layer.with_counts(self.pager, (0, 1), |count| {
            self.means.radix().value(layer.shape.format.words(count, &mut Vec::new()))
        })
    }
}
