//! The folds of a count, whose parts are its tasks.

use itertools::Itertools;

use super::counts::Counts;
use super::forecast::{Engine, Forecast};
use super::jobs::{Jobs, Starts};
use super::rows::{By, Rows};
use crate::engine::sweep::fold::{Cut, Estimate, Fold, Halt, Part};
use crate::engine::sweep::{Ends, Job, Means, Need, Schedule, Scratch, Sums};
use crate::run::error::Error;

/// A refusal advises so many times the least memory, since the forecast of that may be low.
const AMPLE: f64 = 2.0;

/// The folds that answer one question.
pub(super) struct Folds {
    pub(super) jobs: Jobs,
    /// One for each job.
    pub(super) folds: Vec<Fold>,
    /// The parts of each fold in turn, after its index.
    pub(super) tasks: Vec<(usize, Part)>,
}

impl Folds {
    /// None unless every job of the rows can be folded, along the `cuts` if those are given. Each
    /// is one task.
    pub(super) fn new(rows: &Rows, cuts: Option<Vec<Cut>>) -> Option<Self> {
        if rows.by == By::Ends || rows.question.board().square_count() > Fold::MOST_VERTICES {
            return None;
        }
        // A fold has only a total, so each class of starts takes its own.
        let each = [Starts::Together, Starts::Apart].into_iter();
        let mut each = each.filter_map(|starts| Jobs::new(rows, starts).ok());
        let jobs = each.find(|jobs| jobs.jobs.iter().all(|job| job.classes.is_empty()))?;
        let folds: Vec<Fold> = match cuts {
            None => jobs.jobs.iter().map(Fold::new).collect::<Option<_>>()?,
            Some(cuts) if cuts.len() != jobs.jobs.len() => return None,
            Some(cuts) => jobs
                .jobs
                .iter()
                .zip(cuts)
                .map(|(job, cut)| Fold::along(job, cut))
                .collect::<Option<_>>()?,
        };
        let tasks = (0..folds.len()).map(|fold| (fold, Part::default())).collect();
        Some(Self { jobs, folds, tasks })
    }

    /// The same with at least so many tasks in each fold, as far as its seam allows.
    pub(super) fn split(self, least: impl Fn(usize) -> usize) -> Self {
        let parts = |(index, fold): (usize, &Fold)| {
            fold.parts(least(index)).into_iter().map(move |part| (index, part))
        };
        Self { tasks: self.folds.iter().enumerate().flat_map(parts).collect(), ..self }
    }

    /// The shard of each task. Each gets a run of about equal work, since neighbours share steps.
    pub(super) fn owners(&self, shards: u32) -> Vec<u32> {
        let seconds = Vec::from_iter(self.folds.iter().map(|fold| fold.estimate(1.0).seconds));
        let wholes = self.wholes();
        let works = self.tasks.iter().map(|&(fold, part)| {
            // Whole numbers, so that no machine's last digit can move a task to another shard.
            let work = self.folds[fold].share(part) / wholes[fold]
                * 2_f64.powf(seconds[fold].log2().round());
            (work * 2_f64.powi(40)) as u128 + 1
        });
        let (whole, mut done) = (works.clone().sum::<u128>(), 0);
        let owner = |work: u128| {
            done += work;
            ((done - work.div_ceil(2)) * u128::from(shards) / whole) as u32 + 1
        };
        works.map(owner).collect()
    }

    /// For each fold, the shares of all its tasks.
    fn wholes(&self) -> Vec<f64> {
        let mut wholes = vec![0.0; self.folds.len()];
        self.tasks.iter().for_each(|&(fold, part)| wholes[fold] += self.folds[fold].share(part));
        wholes
    }

    pub(super) fn cuts(&self) -> impl Iterator<Item = &Cut> {
        self.folds.iter().map(|fold| &fold.cut)
    }

    pub(super) fn all_tasks(&self) -> Vec<usize> {
        (0..self.tasks.len()).collect()
    }

    /// What some tasks take in so much memory. They are in order.
    pub(super) fn forecast(&self, tasks: &[usize], means: Means) -> Forecast {
        let (wholes, bytes) = (self.wholes(), means.bytes as f64);
        let forecast = |own: &[usize]| {
            let index = self.tasks[own[0]].0;
            let share: f64 =
                own.iter().map(|&task| self.folds[index].share(self.tasks[task].1)).sum();
            let estimate = self.folds[index].estimate(share / wholes[index]);
            // Where memory is short, layers go to disk, or some steps are taken again for each part.
            let (again, disk) = match (estimate.bytes > bytes, means.has_scratch) {
                (false, _) => (1.0, 0.0),
                (true, false) => (1.0 + (estimate.least_bytes / bytes).min(1.0), 0.0),
                (true, true) => (1.0, estimate.bytes - bytes / 2.0),
            };
            Forecast {
                passes: 1,
                states: Some(two_figures(again * estimate.states)),
                memory: Some(estimate.bytes.min(bytes) as u64),
                disk: disk as u64,
                seconds: again * estimate.seconds,
                is_rough: true,
                ..Forecast::unknown(Engine::Sweep)
            }
        };
        self.by_fold(tasks).map(forecast).fold(Forecast::unknown(Engine::Sweep), Forecast::plus)
    }

    fn by_fold<'a>(&self, tasks: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        tasks.chunk_by(|&one, &next| self.tasks[one].0 == self.tasks[next].0)
    }

    /// About the seconds of all the tasks if memory were plenty, which are the same on any machine.
    pub(super) fn least_seconds(&self) -> f64 {
        self.folds.iter().map(|fold| fold.estimate(1.0).seconds).sum()
    }

    /// About the seconds of one sweep right across the board for each job, found without a census.
    pub(super) fn unfolded_seconds(&self) -> f64 {
        // The square root is for the profiles, which are most of the work on a narrow board.
        let seconds = |job: &Job| {
            let billions = Schedule::forecast(job).map_or(f64::INFINITY, f64::exp) / 1e9;
            let (each, root) = match job.ends {
                None => (0.4, 0.5),
                Some(Ends { anchor: Some(_), .. }) => (2.0, 1.0),
                Some(_) => (5.0, 2.0),
            };
            each * billions + root * billions.sqrt()
        };
        // Every start can share one sweep, which is made forward and backward.
        let all = self.jobs.jobs.iter().map(seconds);
        all.k_largest_by(
            if self.jobs.rows.by == By::Move { self.folds.len() } else { 3 },
            f64::total_cmp,
        )
        .sum()
    }

    fn need(&self) -> Need {
        let need = |fold: &Fold| {
            let Estimate { bytes, least_bytes, streamed_bytes, .. } = fold.estimate(1.0);
            Need { memory: least_bytes, streamed: streamed_bytes, disk: bytes }
        };
        self.folds.iter().map(need).fold(Need::default(), Need::max)
    }

    pub(super) fn fits(&self, means: Means) -> bool {
        let Need { memory, streamed, .. } = self.need();
        means.folds == Some(true)
            || means.bytes as f64 >= if means.has_scratch { streamed } else { memory }
    }

    /// The error for means that proved too small, or that do not [fit](Self::fits).
    pub(super) fn refusal(&self, means: Means) -> Error {
        let (Need { memory, streamed, disk }, bytes) = (self.need(), means.bytes as f64);
        let streamed = if means.has_scratch { streamed.max(bytes) } else { streamed };
        let need = Need { memory: AMPLE * memory.max(bytes), streamed: AMPLE * streamed, disk };
        need.refusal(self.jobs.rows.question.board(), means)
    }

    /// Gives `take` the number of each of some tasks, which are in order.
    pub(super) fn run(
        &self,
        tasks: &[usize],
        means: Means,
        scratch: Option<&Scratch>,
        take: &mut dyn FnMut(usize, u128) -> Result<(), Error>,
    ) -> Result<(), Halt> {
        let seconds = |tasks| self.forecast(tasks, Means { bytes: usize::MAX, ..means }).seconds;
        let (whole, mut done) = (seconds(tasks), 0.0);
        for own in self.by_fold(tasks) {
            let share = seconds(own) / whole;
            let watcher = &means.watcher.part(done..done + share);
            let parts = Vec::from_iter(own.iter().map(|&task| self.tasks[task].1));
            let fold = &self.folds[self.tasks[own[0]].0];
            fold.run(&parts, Means { watcher, ..means }, scratch, &mut |index, number| {
                take(own[index], number)
            })?;
            done += share;
        }
        Ok(())
    }

    /// The answer, from the number of each task in turn.
    pub(super) fn counts(&self, numbers: impl Iterator<Item = u128>) -> Counts {
        let numbers = self.tasks.iter().map(|&(fold, _)| fold).zip(numbers).into_group_map();
        let sums = self
            .folds
            .iter()
            .enumerate()
            .map(|(index, fold)| Sums { total: fold.total(&numbers[&index]), ..Sums::default() });
        self.jobs.counts(&Vec::from_iter(sums), None)
    }
}

/// More figures would pass for a census.
fn two_figures(number: f64) -> u64 {
    let unit = 10_u64.pow((number as u64).max(10).ilog10() - 1);
    number as u64 / unit * unit
}
