//! The folds of a count, made to fit its means: counted in full, or else a round for each residue.

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::counts::Counts;
use super::folds::Folds;
use super::forecast::Forecast;
use super::jobs::{Jobs, Nest, Starts};
use super::rows::{By, Rows};
use crate::engine::sweep::{Fold, Job, Means, Moduli, Modulus, Pass, Scratch, Sums};
use crate::question::Question;
use crate::run::error::Error;

/// A nest that should take fewer seconds than this is not compared with its boards one by one.
const QUICK: f64 = 0.1;

/// The folds that answer one question, or several whose boards they pass on the way.
pub(super) struct Sweeps {
    /// A trace may be followed by a fold for each start or link, which take less memory.
    plans: Vec<Folds>,
    /// The questions, if there are several.
    nest: Vec<Jobs>,
    way: Way,
    /// The ways that are left to try, the next one last.
    others: Vec<Way>,
}

/// One of the plans, and how it is run.
#[derive(Clone, Default)]
struct Way {
    plan: usize,
    /// None if one round counts in full. Otherwise there is a round for each.
    moduli: Option<Moduli>,
    needs_disk: bool,
}

impl Sweeps {
    /// The quickest that fit.
    pub(super) fn new(rows: &Rows, means: Means) -> Result<Self, Error> {
        let (board, left) = (rows.question.board(), means.less(rows.held()?));
        if left.bytes == 0 && rows.by > By::Start {
            // Even the jobs may not fit. None is larger than this one.
            let largest =
                Fold::new(&Job::paths(board), left)?.traced(board.squares().map(|own| [own; 2]));
            return Err(largest.estimate(1.0, false).need.refusal(board, left));
        }
        let folds = Folds::new(rows, means)?;
        let need = folds.need(false);
        let is_tight = folds.is_traced() && need.memory + need.disk > left.bytes as f64;
        let untraced = is_tight.then(|| Folds::untraced(rows, means)).flatten();
        Self::fitted([folds].into_iter().chain(untraced).collect(), Vec::new(), means)
    }

    /// One set of sweeps for the totals of all the questions, if their boards allow it, and it is
    /// quicker than one for each.
    pub(super) fn nested(questions: &[Question], means: Means) -> Result<Option<Self>, Error> {
        let [_, .., last] = questions else { return Ok(None) };
        let held = Rows::new(last, By::Board).held_for(questions.len())?;
        let Some(nest) = Nest::new(questions, means.watcher)? else { return Ok(None) };
        let folds = Folds::of_heads(nest.jobs, held, means)?;
        let (sweeps, mut singly) = (Self::fitted(vec![folds], nest.questions, means)?, 0.0);
        for question in questions.iter().rev() {
            if sweeps.seconds() < singly + QUICK {
                return Ok(Some(sweeps));
            }
            singly += Folds::new(&Rows::new(question, By::Board), means)?.seconds();
        }
        Ok(None)
    }

    /// Tries each plan in full, and then as residues, if those are smaller. A disk is the last
    /// resort, and takes the smallest layers first.
    fn fitted(plans: Vec<Folds>, nest: Vec<Jobs>, means: Means) -> Result<Self, Error> {
        let (mut others, rows) = (Vec::new(), &plans[0].jobs.rows);
        for (needs_disk, is_second, plan) in iproduct!([false, true], [false, true], 0..plans.len())
        {
            let (is_modular, folds) = (needs_disk != is_second, &plans[plan]);
            let is_smaller = || folds.need(true).disk < 0.8 * folds.need(false).disk;
            let is_allowed =
                if means.residues.is_some() { is_modular } else { !is_modular || is_smaller() };
            if is_allowed && (means.has_scratch || !needs_disk) {
                others.push((plan, is_modular, needs_disk));
            }
        }
        let moduli = others.iter().any(|way| way.1).then(|| rows.moduli(means)).transpose()?;
        let way = |(plan, is_modular, needs_disk): (usize, bool, bool)| Way {
            plan,
            moduli: moduli.clone().filter(|_| is_modular),
            needs_disk,
        };
        let need = others.iter().map(|&(plan, is_modular, _)| plans[plan].need(is_modular));
        let need = need.reduce(|one, other| one.with(other, f64::min)).unwrap_or_default();
        let mut new = Self {
            others: others.into_iter().rev().map(way).collect(),
            plans,
            nest,
            way: Way::default(),
        };
        if new.take_next_way(means)? { Ok(new) } else { Err(new.plans[0].refusal(need, means)) }
    }

    /// Whether another way should fit.
    fn take_next_way(&mut self, means: Means) -> Result<bool, Error> {
        while let Some(way) = self.others.pop() {
            let means = Means { has_scratch: way.needs_disk, ..means };
            if self.plans[way.plan].fits(way.moduli.is_some(), means)? {
                // The disk is used when it is there, so no way is worth taking again.
                self.others.retain(|own| (own.plan, &own.moduli) != (way.plan, &way.moduli));
                self.way = way;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// About the least seconds that the sweeps of some rows take, found without planning them. None
    /// if the board is too wide.
    pub(super) fn rough_seconds(rows: &Rows) -> Option<f64> {
        rows.held().ok()?;
        let jobs = Jobs::new(rows, Starts::Together).ok()?.jobs;
        Some(jobs.len() as f64 * (5e-4 + 3e-10 * jobs.last()?.log_states().ok()?.exp()))
    }

    fn folds(&self) -> &Folds {
        &self.plans[self.way.plan]
    }

    pub(super) fn rounds(&self) -> usize {
        self.way.moduli.as_ref().map_or(1, |moduli| moduli.list().len())
    }

    /// About the seconds that it takes, by the formula alone.
    pub(super) fn seconds(&self) -> f64 {
        self.rounds() as f64 * self.folds().seconds()
    }

    /// The forecast of one round.
    pub(super) fn round_forecast(&self, means: Means) -> Result<Forecast, Error> {
        self.folds().forecast(&self.folds().all_tasks(), self.way.moduli.is_some(), means)
    }

    /// Gives `take` the counts of each question in turn, as soon as they are known.
    pub(super) fn run(
        mut self,
        means: Means,
        scratch: Option<&Scratch>,
        take: &mut dyn FnMut(Counts),
    ) -> Result<(), Error> {
        let (pass, mut taken) = (Pass { scratch, ..Pass::default() }, 0);
        loop {
            let mut found = 0;
            let outcome = self.all_rounds(means, pass, &mut |counts| {
                found += 1;
                if found > taken {
                    taken = found;
                    take(counts);
                }
            });
            // The estimate may have been too low.
            if !matches!(outcome, Err(Error::Memory { .. })) || !self.take_next_way(means)? {
                return outcome;
            }
        }
    }

    fn all_rounds(
        &self,
        means: Means,
        pass: Pass,
        take: &mut dyn FnMut(Counts),
    ) -> Result<(), Error> {
        let Some(moduli) = &self.way.moduli else { return self.round(means, pass, take) };
        let share = 1.0 / self.rounds() as f64;
        let round = |(done, &modulus): (usize, &Modulus)| {
            let watcher = &means.watcher.part(done as f64 * share..(done + 1) as f64 * share);
            self.residues(modulus, Means { watcher, ..means }, pass)
        };
        let residues: Vec<_> = moduli.list().iter().enumerate().map(round).try_collect()?;
        let mut numbers = moduli.join(&residues)?.into_iter();
        self.rows().for_each(|rows| take(rows.counts(numbers.by_ref().take(rows.len()).collect())));
        Ok(())
    }

    /// The numbers of the rows of each question in turn, modulo `modulus`.
    pub(super) fn residues(
        &self,
        modulus: Modulus,
        means: Means,
        pass: Pass,
    ) -> Result<Vec<u64>, Error> {
        let mut all = Vec::new();
        self.round(means, Pass { modulus: Some(modulus), ..pass }, &mut |counts| all.push(counts))?;
        Ok(self
            .rows()
            .zip(&all)
            .flat_map(|(rows, counts)| rows.residues(counts, modulus))
            .collect())
    }

    fn rows(&self) -> impl Iterator<Item = &Rows> {
        self.nest
            .iter()
            .chain(self.nest.is_empty().then_some(&self.folds().jobs))
            .map(|jobs| &jobs.rows)
    }

    /// Runs each fold once. The last one passes the boards of a nest from the shortest up.
    fn round(&self, means: Means, pass: Pass, take: &mut dyn FnMut(Counts)) -> Result<(), Error> {
        let (folds, mut sums) = (self.folds(), vec![Vec::new(); self.nest.len()]);
        if self.nest.is_empty() {
            return folds.count(means, pass).map(take);
        }
        folds.in_turn(&folds.all_tasks(), means, pass, |fold, _, means| {
            let mut each = sums.iter_mut().zip(&self.nest);
            fold.count_heads(means, pass, &mut |total: BigUint| {
                let Some((sums, jobs)) = each.next() else { return };
                sums.push(Sums { total, by_class: Vec::new() });
                if sums.len() == folds.folds.len() {
                    take(jobs.counts(&std::mem::take(sums), pass.modulus));
                }
            })
        })
    }
}
