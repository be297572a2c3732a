//! The folds of a count, whose parts are its tasks.

use itertools::Itertools;

use super::counts::Counts;
use super::forecast::{Engine, Forecast};
use super::jobs::{Jobs, Starts};
use super::rows::{By, Rows};
use crate::board::{Link, Square};
use crate::engine::sweep::fold::{Cut, Estimate, Fold, Halt, Part, Usage};
use crate::engine::sweep::{Ends, Job, Means, Need, Schedule, Scratch, Sums};
use crate::run::error::Error;

/// A refusal advises so many times the least memory, since the forecast of that may be low.
const AMPLE: f64 = 2.0;

/// The folds that answer one question.
pub(super) struct Folds {
    pub(super) jobs: Jobs,
    /// One for each job that is not read from the trace of another, and so for each of a checkpoint's.
    pub(super) folds: Vec<Fold>,
    /// The parts of each fold in turn, after its index.
    pub(super) tasks: Vec<(usize, Part)>,
    /// The fold of each job, and which of its tours are the job's.
    readings: Vec<(usize, Reading)>,
}

#[derive(Clone, Copy)]
enum Reading {
    All,
    Using(Link),
    Avoiding(Link),
}

impl Folds {
    /// The quickest folds for a count that is not recorded, of which some may be traced.
    pub(super) fn new(rows: &Rows) -> Option<Self> {
        let traced = |jobs: Jobs| {
            let narrowings = jobs.narrowings();
            let own = Vec::from_iter(narrowings.iter().positions(Option::is_none));
            let fold = |&index: &usize| {
                let job = &jobs.jobs[index];
                let is_read = narrowings.iter().flatten().any(|&(whole, _)| whole == index);
                match is_read || !job.classes.is_empty() {
                    true => Some((Fold::new(job)?.traced()?, Reading::All)),
                    false => quickest(job),
                }
            };
            let (folds, readings): (_, Vec<_>) = own.iter().map(fold).collect::<Option<_>>()?;
            let place = |job: usize| own.partition_point(|&index| index < job);
            let reading = |job: usize| match narrowings[job] {
                Some((whole, link)) => (place(whole), Reading::Using(link)),
                None => (place(job), readings[place(job)]),
            };
            Some(Self::of(jobs, folds, (0..narrowings.len()).map(reading).collect()))
        };
        let all = [Starts::All, Starts::Together].into_iter();
        let all = all.filter_map(|starts| jobs(rows, starts)).dedup_by(|a, b| a.jobs == b.jobs);
        let seconds =
            |one: &Self, other: &Self| one.least_seconds().total_cmp(&other.least_seconds());
        all.filter_map(traced).min_by(seconds)
    }

    /// Folds whose parts can be recorded, along the `cuts` if those are given. Each has only a
    /// total, so each class of starts or links takes its own.
    pub(super) fn untraced(rows: &Rows, cuts: Option<Vec<Cut>>) -> Option<Self> {
        let each = [Starts::Together, Starts::Apart].into_iter().filter(|_| rows.by != By::Ends);
        let mut each = each.filter_map(|starts| jobs(rows, starts));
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
        let readings = (0..folds.len()).map(|fold| (fold, Reading::All)).collect();
        Some(Self::of(jobs, folds, readings))
    }

    /// Each fold is one task.
    fn of(jobs: Jobs, folds: Vec<Fold>, readings: Vec<(usize, Reading)>) -> Self {
        let tasks = (0..folds.len()).map(|fold| (fold, Part::default())).collect();
        Self { jobs, folds, tasks, readings }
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
            // A job with classes is swept forward and backward.
            (each * billions + root * billions.sqrt())
                * if job.classes.is_empty() { 1.0 } else { 3.0 }
        };
        // Starts that have a fold each could share one such sweep.
        let most = if self.jobs.rows.by <= By::Start { 3 } else { usize::MAX };
        self.jobs.jobs.iter().map(seconds).sorted_by(f64::total_cmp).rev().take(most).sum()
    }

    fn need(&self) -> Need {
        let Rows { question, by } = &self.jobs.rows;
        let rows = Rows::bytes(by.most_rows(question), (u64::MAX as f64).ln()) as f64;
        let need = |fold: &Fold| {
            let Estimate { bytes, least_bytes, streamed_bytes, .. } = fold.estimate(1.0);
            Need { memory: rows + least_bytes, streamed: rows + streamed_bytes, disk: bytes }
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
        self.in_turn(tasks, means, |fold, own, means| {
            let parts = Vec::from_iter(own.iter().map(|&task| self.tasks[task].1));
            fold.run(&parts, means, scratch, &mut |index, number| take(own[index], number))
        })
    }

    /// Does all the work, with no record of it.
    pub(super) fn count(&self, means: Means, scratch: Option<&Scratch>) -> Result<Counts, Halt> {
        let mut found = Vec::new();
        self.in_turn(&self.all_tasks(), means, |fold, _, means| {
            fold.count(means, scratch).map(|usage| found.push(usage))
        })?;
        Ok(self.read(&found))
    }

    /// Gives `run` each fold with those of some tasks that are its own, and its share of the progress.
    fn in_turn(
        &self,
        tasks: &[usize],
        means: Means,
        mut run: impl FnMut(&Fold, &[usize], Means) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let seconds = |tasks| self.forecast(tasks, Means { bytes: usize::MAX, ..means }).seconds;
        let (whole, mut done) = (seconds(tasks), 0.0);
        for own in self.by_fold(tasks) {
            let share = seconds(own) / whole;
            let watcher = &means.watcher.part(done..done + share);
            run(&self.folds[self.tasks[own[0]].0], own, Means { watcher, ..means })?;
            done += share;
        }
        Ok(())
    }

    /// The answer, from the number of each task in turn.
    pub(super) fn counts(&self, numbers: impl Iterator<Item = u128>) -> Counts {
        let numbers = self.tasks.iter().map(|&(fold, _)| fold).zip(numbers).into_group_map();
        let found = self.folds.iter().enumerate().map(|(index, fold)| fold.total(&numbers[&index]));
        self.read(&found.collect_vec())
    }

    fn read(&self, found: &[Usage]) -> Counts {
        let sums = |(job, &(fold, reading)): (&Job, &(usize, Reading))| {
            let usage = &found[fold];
            let ending = |class: &Vec<Square>| usage.through([class[0]; 2]);
            Sums {
                total: match reading {
                    Reading::All => usage.total.clone(),
                    Reading::Using(link) => usage.through(link),
                    Reading::Avoiding(link) => &usage.total - usage.through(link),
                },
                by_class: job.classes.iter().map(ending).collect(),
                ..Sums::default()
            }
        };
        self.jobs.counts(&self.jobs.jobs.iter().zip(&self.readings).map(sums).collect_vec(), None)
    }
}

/// One marked link can spoil every symmetry, so a trace of the board without it may be the quicker.
fn quickest(job: &Job) -> Option<(Fold, Reading)> {
    let marks = job.board.used().map(Reading::Using);
    let mark = marks.chain(job.board.avoided().map(Reading::Avoiding)).exactly_one().ok();
    let whole = || Fold::new(&Job::new(&job.board.unmarked(), job.ends.clone()))?.traced();
    let traced = mark.and_then(|mark| Some((whole()?, mark)));
    let all = Fold::new(job).map(|fold| (fold, Reading::All)).into_iter().chain(traced);
    all.min_by(|one, other| one.0.estimate(1.0).seconds.total_cmp(&other.0.estimate(1.0).seconds))
}

fn jobs(rows: &Rows, starts: Starts) -> Option<Jobs> {
    let is_small = rows.question.board().square_count() <= Fold::MOST_VERTICES;
    is_small.then(|| Jobs::new(rows, starts).ok())?
}

/// More figures would pass for a census.
fn two_figures(number: f64) -> u64 {
    let unit = 10_u64.pow((number as u64).max(10).ilog10() - 1);
    number as u64 / unit * unit
}
