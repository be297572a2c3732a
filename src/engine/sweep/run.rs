//! Carrying out a schedule.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::bookmark::Place;
use super::layer::{Layer, Shape};
use super::number::Format;
use super::pager::Pager;
use super::pass::{Pass, gain};
use super::profile::Profile;
use super::{Bookmarks, Means, Modulus, Schedule, Scratch, Sums};
use crate::run::error::Error;
use crate::run::memory;

/// One crossing of the board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Crossing<'a> {
    /// None to count in full.
    pub(crate) modulus: Option<Modulus>,
    pub(crate) scratch: Option<&'a Scratch>,
    /// Only residues are saved.
    pub(crate) bookmarks: Option<&'a Bookmarks<'a>>,
}

impl Schedule {
    /// Counts, on the current rayon pool. `report` hears what share of the work is done, and
    /// `passed` the sum of each tail as the pass comes to it.
    pub(crate) fn run(
        &self,
        means: Means,
        Crossing { modulus, scratch, bookmarks }: Crossing,
        report: &(dyn Fn(f64) + Sync),
        passed: &mut dyn FnMut(usize, &BigUint),
    ) -> Result<Sums, Error> {
        let (cost, done) = (self.cost_or_refusal(means)?, AtomicU64::new(0));
        let tick = &|work: f64| {
            report(
                (done.fetch_add(work as u64, Relaxed) + work as u64) as f64 / cost.work.max(1.0),
            );
            Ok(means.watcher.carry_on()?)
        };
        memory::give_back(self.list_bytes);
        let pager = &Pager::new(cost.room, means.block(), scratch, means.watcher);
        let least = modulus.map_or(Format::U16, Format::Residue);
        let pass = Pass { pager, means, least, tick };
        let mut sums = Sums::zero(self.marks.len(), self.cuts.len());
        let saving = bookmarks.zip(modulus).map(|(saves, modulus)| (saves, self.key(modulus)));
        let shape =
            |stage: usize| Some(Shape::new(&self.stages.get(stage)?.profiles, least, true, pager));
        let saved =
            saving.and_then(|(saves, key)| saves.resume(key, sums.all().count(), shape, pager));
        let (left, mut layer) = match saved {
            Some((place, layer)) => {
                sums.all().zip(place.sums).for_each(|(sum, saved)| *sum = saved.into());
                (place.stage, layer)
            }
            None => (self.stages.len(), pass.one(self.finished())?),
        };
        let (mut meetings, mut forward) = (cost.meetings.iter().peekable(), Forward::default());
        let tails: BTreeSet<(usize, usize)> = self.cuts.iter().copied().zip(0..).collect();
        for (index, stage) in self.stages.iter().enumerate().rev() {
            let meeting = meetings.next_if(|meeting| meeting.at == index);
            forward.wanted.extend(meeting.iter().flat_map(|meeting| &meeting.keeps));
            if index >= left {
                tick(stage.work(means.width))?;
                continue;
            } else if let Some(meeting) = meeting {
                layer = pass.with_room(layer, gain(&stage.step, false))?;
                let reached = forward.reach(self, &pass, index)?;
                sums.by_class[meeting.class] = pass.meet(&stage.step, &reached, &layer)?;
            }
            layer = pass.backward(stage, layer)?;
            sums.total = pass.untouched(&layer)?;
            for &(_, tail) in tails.range((index, 0)..(index + 1, 0)) {
                sums.by_tail[tail] = sums.total.clone();
                passed(tail, &sums.total);
            }
            if let Some(((saves, key), modulus)) = saving.zip(modulus) {
                let place = || Place {
                    stage: index,
                    sums: sums.all().map(|n| modulus.reduce(n)).collect(),
                };
                saves.offer(key, place, &layer, pager, index == 0)?;
            }
        }
        Ok(sums)
    }

    /// Differs between passes whose layers differ.
    fn key(&self, modulus: Modulus) -> u64 {
        let stages = Vec::from_iter(self.stages.iter().map(|stage| (&stage.step, &stage.profiles)));
        FxBuildHasher.hash_one((env!("CARGO_PKG_VERSION"), modulus, stages, &self.marks))
    }
}

/// The forward layers that are kept for later meetings.
#[derive(Default)]
struct Forward {
    wanted: BTreeSet<usize>,
    /// With their stages, in order.
    kept: Vec<(usize, Layer)>,
}

impl Forward {
    /// The forward layer of a stage, from the last that was kept.
    fn reach(&mut self, schedule: &Schedule, pass: &Pass, at: usize) -> Result<Layer, Error> {
        let start = self.kept.pop_if(|(own, _)| *own == at).or_else(|| self.kept.last().cloned());
        let (from, mut layer) = match start {
            Some(start) => start,
            None => (0, pass.one(Profile::UNTOUCHED)?),
        };
        for (stages, next) in schedule.stages[from..=at].windows(2).zip(from + 1..) {
            layer = pass.forward(&stages[0], layer, &stages[1].profiles)?;
            if next < at && self.wanted.contains(&next) {
                self.kept.push((next, layer.clone()));
            }
        }
        Ok(layer)
    }
}

impl Sums {
    fn zero(classes: usize, tails: usize) -> Self {
        let [by_class, by_tail] = [classes, tails].map(|len| vec![BigUint::ZERO; len]);
        Self { total: BigUint::ZERO, by_class, by_tail }
    }

    fn all(&mut self) -> impl Iterator<Item = &mut BigUint> {
        [&mut self.total].into_iter().chain(&mut self.by_class).chain(&mut self.by_tail)
    }
}
