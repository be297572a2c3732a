//! The folds of a count, whose parts are its tasks.

use itertools::Itertools;
use num_bigint::BigUint;

use super::counts::Counts;
use super::forecast::{Engine, Forecast};
use super::jobs::{Jobs, Starts};
use super::rows::{By, Rows};
use crate::board::{Link, Square};
use crate::engine::sweep::{Cut, Fold, Job, Means, Modulus, Need, Part, Pass, Sums, Usage};
use crate::run::error::Error;

/// A board with more squares than this has too many starts or links to take a fold for each.
const MOST_UNTRACED: usize = 256;

/// The seconds in which the first layers are made, where an estimate matters.
const PROBE: f64 = 0.2;

/// The folds that answer one question.
pub(super) struct Folds {
    pub(super) jobs: Jobs,
    /// One for each job that is not read from the trace of another, and so for each of a checkpoint's.
    pub(super) folds: Vec<Fold>,
    /// The parts of each fold in turn, after its index.
    pub(super) tasks: Vec<(usize, Part)>,
    /// The fold of each job, and which of its tours are the job's.
    readings: Vec<(usize, Reading)>,
    /// The memory of the rows and the plans.
    held: usize,
}

#[derive(Clone, Copy)]
enum Reading {
    All,
    Using(Link),
    Avoiding(Link),
}

impl Folds {
    /// The quickest folds, of which some may be traced.
    pub(super) fn new(rows: &Rows, means: Means) -> Result<Self, Error> {
        let held = rows.held()?;
        let traced = |jobs: Jobs| -> Result<Self, Error> {
            let (narrowings, mut folds, mut readings) = (jobs.narrowings(), Vec::new(), Vec::new());
            for (index, job) in jobs.jobs.iter().enumerate() {
                means.watcher.carry_on()?;
                if let Some((whole, link)) = narrowings[index] {
                    readings.push((
                        narrowings[..whole].iter().filter(|own| own.is_none()).count(),
                        Reading::Using(link),
                    ));
                    continue;
                }
                let used =
                    narrowings.iter().flatten().filter(|own| own.0 == index).map(|own| own.1);
                let links = used.chain(job.classes.iter().map(|class| [class[0]; 2])).collect_vec();
                let (fold, reading) = match links[..] {
                    [] => quickest(job, means)?,
                    _ => (Fold::new(job, means)?.traced(links.into_iter()), Reading::All),
                };
                readings.push((folds.len(), reading));
                folds.push(fold);
            }
            Ok(Self { readings, ..Self::of(jobs, folds, held) })
        };
        let jobs = Jobs::new(rows, Starts::Together)?;
        let has_starts = rows.by == By::Start || rows.question.has_chosen_starts();
        let others = has_starts.then(|| Jobs::new(rows, Starts::All)).transpose()?;
        let others = others.filter(|others| others.jobs != jobs.jobs).map(traced).transpose()?;
        let usual = traced(jobs)?;
        Ok(others.filter(|others| others.seconds() <= usual.seconds()).unwrap_or(usual))
    }

    /// Folds that each have only a total, so that each class of starts or links takes its own.
    pub(super) fn untraced(rows: &Rows, means: Means) -> Option<Self> {
        Self::of_totals(rows, |jobs| jobs.iter().map(|job| Fold::new(job, means).ok()).collect())
    }

    /// The same along given cuts, if those are sound.
    pub(super) fn along(rows: &Rows, cuts: Vec<Cut>) -> Option<Self> {
        Self::of_totals(rows, |jobs| {
            let each = (jobs.len() == cuts.len()).then(|| jobs.iter().zip(cuts))?;
            each.map(|(job, cut)| Fold::along(job, cut)).collect()
        })
    }

    fn of_totals(rows: &Rows, fold: impl FnOnce(&[Job]) -> Option<Vec<Fold>>) -> Option<Self> {
        let is_small = rows.question.board().square_count() <= MOST_UNTRACED && rows.by != By::Ends;
        let each = [Starts::Together, Starts::Apart].into_iter().filter(|_| is_small);
        let mut each = each.filter_map(|starts| Jobs::new(rows, starts).ok());
        let jobs = each.find(|jobs| jobs.jobs.iter().all(|job| job.classes.is_empty()))?;
        let folds = fold(&jobs.jobs)?;
        Some(Self::of(jobs, folds, rows.held().ok()?))
    }

    /// The folds of jobs that have heads, besides which so many bytes are `held`.
    pub(super) fn of_heads(jobs: Jobs, held: usize, means: Means) -> Result<Self, Error> {
        let folds = jobs.jobs.iter().map(|job| Fold::new(job, means)).try_collect()?;
        Ok(Self::of(jobs, folds, held))
    }

    /// Each fold is one task, and the whole of one job.
    fn of(jobs: Jobs, folds: Vec<Fold>, held: usize) -> Self {
        let tasks = (0..folds.len()).map(|fold| (fold, Part::default())).collect();
        let readings = (0..folds.len()).map(|fold| (fold, Reading::All)).collect();
        Self { jobs, folds, tasks, readings, held }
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
        let seconds = Vec::from_iter(self.folds.iter().map(Fold::seconds));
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

    pub(super) fn is_traced(&self) -> bool {
        self.folds.iter().any(Fold::is_traced)
    }

    pub(super) fn cuts(&self) -> impl Iterator<Item = &Cut> {
        self.folds.iter().map(|fold| &fold.cut)
    }

    pub(super) fn all_tasks(&self) -> Vec<usize> {
        (0..self.tasks.len()).collect()
    }

    /// What some tasks take in so much memory, in full or modulo a number. They are in order.
    pub(super) fn forecast(
        &self,
        tasks: &[usize],
        is_modular: bool,
        means: Means,
    ) -> Result<Forecast, Error> {
        self.probe(means)?;
        let bytes = means.less(self.held).bytes as f64;
        let forecast = |(fold, share): (&Fold, f64)| {
            let estimate = fold.estimate(share, is_modular);
            // Where memory is short, layers go to disk, or some steps are taken again.
            let (again, disk) = match (estimate.bytes > bytes, means.has_scratch) {
                (false, _) => (1.0, 0.0),
                (true, false) => (1.0 + (estimate.need.memory / bytes).min(1.0), 0.0),
                (true, true) => (1.0, estimate.bytes - bytes / 2.0),
            };
            Forecast {
                passes: 1,
                states: Some(two_figures(again * estimate.states)),
                memory: Some(estimate.peak(bytes) as u64 + self.held as u64),
                disk: disk as u64,
                seconds: again * estimate.seconds,
                ..Forecast::unknown(Engine::Sweep)
            }
        };
        Ok(self.shares(tasks).map(forecast).fold(Forecast::unknown(Engine::Sweep), Forecast::plus))
    }

    /// Each fold that has some of these tasks, with their share of its parts.
    fn shares(&self, tasks: &[usize]) -> impl Iterator<Item = (&Fold, f64)> {
        let wholes = self.wholes();
        self.by_fold(tasks).map(move |own| {
            let (index, parts) = (self.tasks[own[0]].0, own.iter().map(|&task| self.tasks[task].1));
            let fold = &self.folds[index];
            (fold, parts.map(|part| fold.share(part)).sum::<f64>() / wholes[index])
        })
    }

    fn by_fold<'a>(&self, tasks: &'a [usize]) -> impl Iterator<Item = &'a [usize]> {
        tasks.chunk_by(|&one, &next| self.tasks[one].0 == self.tasks[next].0)
    }

    /// About the seconds of all the tasks if memory were plenty, which are the same on any machine.
    pub(super) fn seconds(&self) -> f64 {
        self.folds.iter().map(Fold::seconds).sum()
    }

    fn probe(&self, means: Means) -> Result<(), Error> {
        let seconds = |fold: &Fold| PROBE * fold.seconds() / self.seconds();
        self.folds.iter().try_for_each(|fold| fold.probe(seconds(fold), means.less(self.held)))
    }

    pub(super) fn need(&self, is_modular: bool) -> Need {
        let needs = self.folds.iter().map(|fold| fold.estimate(1.0, is_modular).need);
        needs.fold(Need::default(), |all, own| all.with(own, f64::max))
    }

    /// Whether they should fit. The formula alone may say yes, but never no.
    pub(super) fn fits(&self, is_modular: bool, means: Means) -> Result<bool, Error> {
        let fits = || self.need(is_modular).is_met_by(means.less(self.held));
        Ok(fits() || self.probe(means).map(|()| fits())?)
    }

    /// The error for means that do not meet a need, or proved too small.
    pub(super) fn refusal(&self, need: Need, means: Means) -> Error {
        need.refusal(self.jobs.rows.question.board(), means.less(self.held))
    }

    /// Gives `take` the number of each of some tasks, which are in order.
    pub(super) fn run(
        &self,
        tasks: &[usize],
        means: Means,
        pass: Pass,
        take: &mut dyn FnMut(usize, BigUint) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.in_turn(tasks, means, pass, |fold, own, means| {
            let parts = Vec::from_iter(own.iter().map(|&task| self.tasks[task].1));
            fold.run(&parts, means, pass, &mut |index, number| take(own[index], number))
        })
    }

    /// Does all the work, with no record of it.
    pub(super) fn count(&self, means: Means, pass: Pass) -> Result<Counts, Error> {
        let mut found = Vec::new();
        self.in_turn(&self.all_tasks(), means, pass, |fold, _, means| {
            fold.count(means, pass).map(|usage| found.push(usage))
        })?;
        Ok(self.read(&found, pass.modulus))
    }

    /// Gives `run` each fold with those of some tasks that are its own, and its share of the progress.
    pub(super) fn in_turn(
        &self,
        tasks: &[usize],
        means: Means,
        pass: Pass,
        mut run: impl FnMut(&Fold, &[usize], Means) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let seconds = self
            .shares(tasks)
            .map(|(fold, share)| fold.estimate(share, false).seconds)
            .collect_vec();
        let (whole, mut done) = (seconds.iter().sum::<f64>().max(1e-9), 0.0);
        for (own, seconds) in self.by_fold(tasks).zip(seconds) {
            let watcher = &means.watcher.part(done / whole..(done + seconds) / whole);
            match run(
                &self.folds[self.tasks[own[0]].0],
                own,
                Means { watcher, ..means.less(self.held) },
            ) {
                Err(Error::Memory { .. }) => {
                    return Err(self.refusal(self.need(pass.modulus.is_some()), means));
                }
                outcome => outcome?,
            }
            done += seconds;
        }
        Ok(())
    }

    /// The answer, from the number of each task in turn.
    pub(super) fn counts<'a>(&self, numbers: impl Iterator<Item = &'a BigUint>) -> Counts {
        let numbers = self.tasks.iter().map(|&(fold, _)| fold).zip(numbers).into_group_map();
        let total = |(index, fold): (usize, &Fold)| fold.total(numbers[&index].iter().copied());
        self.read(&self.folds.iter().enumerate().map(total).collect_vec(), None)
    }

    fn read(&self, found: &[Usage], modulus: Option<Modulus>) -> Counts {
        let sums = |(job, &(fold, reading)): (&Job, &(usize, Reading))| {
            let usage = &found[fold];
            let ending = |class: &Vec<Square>| usage.through([class[0]; 2]);
            Sums {
                total: match reading {
                    Reading::All => usage.total.clone(),
                    Reading::Using(link) => usage.through(link),
                    Reading::Avoiding(link) => {
                        Modulus::difference(modulus, &usage.total, &usage.through(link))
                    }
                },
                by_class: job.classes.iter().map(ending).collect(),
            }
        };
        self.jobs
            .counts(&self.jobs.jobs.iter().zip(&self.readings).map(sums).collect_vec(), modulus)
    }
}

/// One marked link can spoil every symmetry, so a trace of the board without it may be the quicker.
fn quickest(job: &Job, means: Means) -> Result<(Fold, Reading), Error> {
    let marks = job.board.used().map(|link| (link, Reading::Using(link)));
    let marks = marks.chain(job.board.avoided().map(|link| (link, Reading::Avoiding(link))));
    let (own, whole) =
        (Fold::new(job, means)?, || Job::new(&job.board.unmarked(), job.ends.clone()));
    let traced = |(link, reading)| {
        Some((Fold::new(&whole(), means).ok()?.traced([link].into_iter()), reading))
    };
    let traced = marks.exactly_one().ok().and_then(traced);
    Ok(traced.filter(|(fold, _)| fold.seconds() < own.seconds()).unwrap_or((own, Reading::All)))
}

/// More figures would pass for a count.
fn two_figures(number: f64) -> u64 {
    let unit = 10_u64.pow((number as u64).max(10).ilog10() - 1);
    number as u64 / unit * unit
}
