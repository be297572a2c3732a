//! The weights of a layer's states.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::sweep::census::Profiles;
use crate::engine::sweep::pairings::Transfer;
use crate::engine::sweep::profile::Profile;
use crate::engine::sweep::ring::Plain;
use crate::engine::sweep::schedule::Stage;
use crate::engine::sweep::slices::Slices;
use crate::engine::sweep::step::{Room, Step};
use crate::graph::lanes::{Kernel, Lanes, Sieve};
use crate::run::watch::{Stopped, Watcher};

/// No weight is above two to this power. A square has fewer than 2^12 ways, so sums fit in a word.
const BITS: u32 = 52;

/// How many profiles a thread takes at once.
const CHUNK: usize = 256;

pub(super) struct Weights {
    profiles: Profiles,
    /// Where each profile's weights begin, and then where the last one's end.
    firsts: Vec<usize>,
    weights: Vec<[u64; 1]>,
    /// The bits that were rounded off the sums.
    pub(super) shift: u32,
}

impl Weights {
    /// The last layer.
    pub(super) fn one(finished: Profile) -> Self {
        Self { profiles: Profiles::one(finished), firsts: vec![0, 1], weights: vec![[1]], shift: 0 }
    }

    /// The memory of a stage's layer.
    pub(super) fn bytes(stage: &Stage) -> f64 {
        stage.states * size_of::<u64>() as f64 + stage.profiles.bytes() as f64
    }

    /// The layer of a stage, from the one after it.
    pub(super) fn before(
        stage: &Stage,
        next: &Self,
        watcher: &dyn Watcher,
    ) -> Result<Self, Stopped> {
        let (step, here, lanes) = (&*stage.step, stage.profiles.list(), Lanes::default());
        let mut firsts = vec![0; here.len() + 1];
        (0..here.len()).for_each(|index| firsts[index + 1] = firsts[index] + here[index].states());
        let mut weights = vec![[0]; firsts[here.len()]];
        let (mut rest, mut fills) = (&mut weights[..], Vec::new());
        for (links, Range { start, end }) in chunks(step, here) {
            let (here, firsts) = (&here[start..end], &firsts[start..=end]);
            let sums = rest.split_off_mut(..firsts[here.len()] - firsts[0]).unwrap_or_default();
            fills.push(Fill { step, links, here, firsts, next, sums });
        }
        let fills = fills.into_par_iter().with_min_len(4);
        let peaks = fills.map(|fill| watcher.carry_on().map(|()| lanes.run(fill)));
        let peak = peaks.try_reduce(|| 0, |one, other| Ok(one | other))?;
        let shift = (u64::BITS - peak.leading_zeros()).saturating_sub(BITS);
        if shift > 0 {
            let spare = (1 << shift) - 1;
            weights.iter_mut().for_each(|[weight]| *weight = (*weight + spare) >> shift);
        }
        Ok(Self { profiles: stage.profiles.clone(), firsts, weights, shift })
    }

    /// The weights of a profile's pairings, if the layer has it.
    pub(super) fn of(&self, profile: Profile) -> Option<&[u64]> {
        let index = self.profiles.list().binary_search(&profile).ok()?;
        Some(self.weights[self.firsts[index]..self.firsts[index + 1]].as_flattened())
    }

    pub(super) fn untouched(&self) -> u64 {
        self.of(Profile::UNTOUCHED).map_or(0, |weights| weights[0])
    }
}

/// Runs of a layer's profiles, in order, with the links that the square has in each.
fn chunks(step: &Step, here: &[Profile]) -> impl Iterator<Item = (usize, Range<usize>)> {
    (0..3).flat_map(move |links| {
        let Range { start, end } = step.part(here, links);
        (start..end).step_by(CHUNK).map(move |first| (links, first..end.min(first + CHUNK)))
    })
}

/// Adds up the weights of one run of profiles, and gives every bit that some sum has.
struct Fill<'a> {
    step: &'a Step,
    links: usize,
    here: &'a [Profile],
    firsts: &'a [usize],
    next: &'a Weights,
    sums: &'a mut [[u64; 1]],
}

impl Kernel for Fill<'_> {
    type Output = u64;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> u64 {
        let Self { step, links, here, firsts, next, sums } = self;
        let (mut rests, mut room, mut pending) = (Vec::new(), Room::default(), Vec::new());
        step.rests(here.iter().copied(), &mut rests);
        let numbers =
            &mut Slices { source: &next.weights, target: sums, vectors: 1, ring: Plain::default() };
        for &way in &step.ways[links] {
            for edge in step.edges(&rests, way, next.profiles.padded(), &mut room) {
                let (before, after) = (edge.before as usize, edge.after as usize);
                let link = Step::link(links, rests[before], way);
                let (source, target) = (next.firsts[after], firsts[before] - firsts[0]);
                Transfer { link, is_forward: false, source, target }.run(numbers, &mut pending);
            }
        }
        sums.iter().fold(0, |bits, [sum]| bits | sum)
    }
}
