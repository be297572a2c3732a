//! The sweeps of a count, scheduled together so that their work is known from the start.

use super::jobs::{Jobs, Starts};
use super::{By, Counts, Engine, Forecast, lengths};
use crate::board::Board;
use crate::engine::sweep::{
    Crossing, Job, Means, Moduli, Modulus, Schedule, Scratch, Sums, Width, log_tours, refusal,
    require_few_squares,
};
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Progress;

/// A board with more squares than this has too many starts to take a sweep for each.
const MOST_PARTED: usize = 256;

/// The sweeps that answer one question, or several whose boards they pass on the way.
pub(super) struct Sweeps {
    questions: Vec<Jobs>,
    sweeps: Vec<Sweep>,
    /// None if one round of the sweeps counts in full. Otherwise there is a round for each.
    pub(super) moduli: Option<Moduli>,
    /// Whether every schedule has room to stay in memory. If not, each is made when its turn comes.
    keeps_schedules: bool,
    /// Of one round.
    round: Forecast,
    /// The bytes of the widest layer.
    pub(super) widest: f64,
}

struct Sweep {
    job: Job,
    seconds: f64,
    schedule: Option<Schedule>,
}

impl Sweeps {
    /// In full if that fits, and else in residues.
    pub(super) fn new(question: &Question, by: By, means: Means) -> Result<Self, Error> {
        require_rows(question, by, means)?;
        let is_free = question.played().is_none() && question.end().is_none() && by != By::Ends;
        let can_part = is_free
            && question.kind() != Kind::Closed
            && question.starts().nth(1).is_some()
            && question.board().square_count() <= MOST_PARTED;
        narrowing(means, |widths, means| {
            let with = |starts: Starts| Self::one(Jobs::new(question, by, starts)?, widths, means);
            // Parting the starts saves a few times the memory at most, and takes a sweep for each.
            let is_near = |needed: u64| needed / 8 < means.bytes as u64;
            let part = |outcome, starts: Starts| match outcome {
                Err(Error::Memory { needed: Some(needed), .. }) if can_part && is_near(needed) => {
                    with(starts)
                }
                _ => outcome,
            };
            [Starts::EarlyTogether, Starts::Apart].into_iter().fold(with(Starts::Together), part)
        })
    }

    /// One set of sweeps for the totals of all the questions, if their boards allow it.
    pub(super) fn nested(questions: &[Question], means: Means) -> Result<Option<Self>, Error> {
        narrowing(means, |widths, means| {
            let Some((nest, last)) = lengths::nest(questions, means)?.zip(questions.last()) else {
                return Ok(None);
            };
            require_room(last.board(), questions.len(), log_count(last.board()), means)?;
            Self::of(nest.jobs, nest.questions, widths, means).map(Some)
        })
    }

    /// The sweeps of one question, in the first of these widths that needs no disk, or in the last.
    pub(super) fn one(jobs: Jobs, widths: &[Width], means: Means) -> Result<Self, Error> {
        Self::of(jobs.jobs.clone(), vec![jobs], widths, means)
    }

    /// The last job is the largest, so it is the first to be scheduled, and to be run.
    fn of(
        jobs: Vec<Job>,
        questions: Vec<Jobs>,
        widths: &[Width],
        means: Means,
    ) -> Result<Self, Error> {
        means.watcher.progress(Progress::exact(0.0));
        let largest = &jobs[jobs.len() - 1];
        let first = Schedule::new(largest, Means { width: widths[widths.len() - 1], ..means })?;
        let means = Means { width: width_for(&first, widths, means), ..means };
        let (board, is_exact) = (largest.board.clone(), means.width == Width::Exact);
        // The first has its lists in its own memory. Unless it runs again, they go when it ends.
        let mut list_bytes =
            if is_exact || jobs.len() == 1 { 0 } else { first.list_bytes() as u64 };
        let (mut first, mut bits) = (Some(first), 0);
        let round = Forecast::unknown(Engine::Sweep);
        let (sweeps, moduli) = (Vec::new(), None);
        let mut all = Self { questions, sweeps, moduli, keeps_schedules: true, round, widest: 0.0 };
        for job in jobs.into_iter().rev() {
            let schedule = first.take().map_or_else(|| Schedule::new(&job, means), Ok)?;
            bits = if is_exact { 0 } else { bits.max(schedule.most_bits(means)?) };
            list_bytes += if all.sweeps.is_empty() { 0 } else { schedule.list_bytes() as u64 };
            all.push(job, schedule, list_bytes, means)?;
        }
        let kept = if all.keeps_schedules { list_bytes } else { 0 };
        all.round.memory = all.round.memory.map(|bytes| bytes + kept);
        let bits = all.questions.iter().map(|jobs| jobs.rows.most_bits(bits)).max().unwrap_or(0);
        all.moduli = Moduli::new(means.width, bits);
        if all.moduli.is_none() && !is_exact {
            // Narrow residues have too few moduli for counts of tens of thousands of bits.
            return Err(refusal(&board, (2.0 * means.bytes as f64).ln(), means));
        }
        Ok(all)
    }

    /// Adds a sweep to the round. Keeping every schedule so far would take `list_bytes`.
    fn push(
        &mut self,
        job: Job,
        schedule: Schedule,
        list_bytes: u64,
        means: Means,
    ) -> Result<(), Error> {
        let cost = schedule.cost(means)?;
        self.widest = self.widest.max(schedule.widest(means.width));
        self.round = self.round.plus(Forecast::of_pass(schedule.states(), &cost));
        self.sweeps.push(Sweep { job, seconds: cost.work / 1e9, schedule: Some(schedule) });
        self.keeps_schedules &=
            self.round.memory.unwrap_or(0) + 2 * list_bytes <= means.bytes as u64;
        if !self.keeps_schedules {
            self.sweeps[1..].iter_mut().for_each(|sweep| sweep.schedule = None);
        }
        Ok(())
    }

    pub(super) fn forecast(&self) -> Forecast {
        self.round.times(self.moduli.as_ref().map_or(1, |moduli| moduli.list().len()))
    }

    /// The counts of each question.
    pub(super) fn run(
        mut self,
        means: Means,
        scratch: Option<&Scratch>,
    ) -> Result<Vec<Counts>, Error> {
        means.watcher.progress(Progress::exact(0.0));
        let (crossing, tell) = (Crossing { scratch, ..Crossing::default() }, |share| {
            means.watcher.progress(Progress::exact(share))
        });
        let Some(moduli) = self.moduli.clone() else { return self.round(means, crossing, &tell) };
        let mut residues = Vec::new();
        for (done, &modulus) in moduli.list().iter().enumerate() {
            let report = |part: f64| tell((done as f64 + part) / moduli.list().len() as f64);
            residues.push(self.residues(modulus, means, crossing, &report)?);
        }
        let mut numbers = moduli.join(&residues)?.into_iter();
        let counts =
            |jobs: &Jobs| jobs.rows.counts(numbers.by_ref().take(jobs.rows.len()).collect());
        Ok(self.questions.iter().map(counts).collect())
    }

    /// The numbers of the rows of each question in turn, modulo `modulus`.
    pub(super) fn residues(
        &mut self,
        modulus: Modulus,
        means: Means,
        crossing: Crossing,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<u64>, Error> {
        let means = Means { width: modulus.width(), ..means };
        let all = self.round(means, Crossing { modulus: Some(modulus), ..crossing }, report)?;
        let numbers =
            self.questions.iter().zip(&all).flat_map(|(jobs, own)| jobs.rows.numbers(own));
        Ok(numbers.map(|number| modulus.reduce(&number)).collect())
    }

    /// Runs each sweep once. `report` hears what share of that is done.
    fn round(
        &mut self,
        means: Means,
        crossing: Crossing,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<Counts>, Error> {
        let (whole, mut done, mut sums) = (self.round.seconds.max(1e-9), 0.0, Vec::new());
        for index in 0..self.sweeps.len() {
            let own = self.sweeps[index].schedule.take();
            let others = self.sweeps.iter().flat_map(|sweep| &sweep.schedule);
            let bytes = means.bytes.saturating_sub(others.map(Schedule::list_bytes).sum());
            let (means, sweep) = (Means { bytes, ..means }, &mut self.sweeps[index]);
            let (schedule, seconds) =
                (own.map_or_else(|| Schedule::new(&sweep.job, means), Ok)?, sweep.seconds);
            sums.push(
                schedule.run(means, crossing, &|part| report((done + part * seconds) / whole))?,
            );
            sweep.schedule =
                (self.keeps_schedules && crossing.modulus.is_some()).then_some(schedule);
            done += seconds;
        }
        sums.reverse();
        let counts = |(index, jobs): (usize, &Jobs)| {
            let own = |sums: &Sums| match sums.by_tail.get(index) {
                Some(total) => Sums { total: total.clone(), ..Sums::default() },
                None => sums.clone(),
            };
            jobs.counts(&Vec::from_iter(sums.iter().map(own)), crossing.modulus)
        };
        Ok(self.questions.iter().enumerate().map(counts).collect())
    }
}

/// The first of `widths` in which a schedule needs no disk, or else the last.
fn width_for(schedule: &Schedule, widths: &[Width], means: Means) -> Width {
    let fits = |&width: &Width| schedule.cost(Means { width, has_scratch: false, ..means }).is_ok();
    let last = widths.len() - 1;
    widths[..last].iter().copied().find(fits).unwrap_or(widths[last])
}

/// What `plan` makes with counts in full, or if those do not fit in memory, with residues.
fn narrowing<T>(
    means: Means,
    plan: impl Fn(&[Width], Means) -> Result<T, Error>,
) -> Result<T, Error> {
    let has_scratch = means.has_scratch && means.width != Width::Exact;
    match plan(&[means.width], Means { has_scratch, ..means }) {
        Err(Error::Memory { .. }) => plan(&Width::RESIDUES, means),
        outcome => outcome,
    }
}

/// Refuses a question whose very squares or rows are too many.
pub(super) fn require_rows(question: &Question, by: By, means: Means) -> Result<(), Error> {
    let board = question.board();
    require_few_squares(board, means)?;
    let ends = match (question.end(), question.kind()) {
        (None, Kind::All | Kind::Open) if by == By::Ends => board.square_count() / 2,
        _ => 1,
    };
    let rows = if by == By::Board { 1 } else { question.starts().count() * ends };
    require_room(board, rows, log_count(board), means)
}

/// About the natural logarithm of a board's tours.
fn log_count(board: &Board) -> f64 {
    log_tours(board.squares().map(|square| board.neighbours(square).count()))
}

/// Refuses an answer whose rows, with counts of about this natural logarithm, would not fit.
pub(super) fn require_room(
    board: &Board,
    rows: usize,
    log_count: f64,
    means: Means,
) -> Result<(), Error> {
    // A row is held as numbers twice, and then as text.
    let bytes = rows as f64 * (400.0 + 4.0 * log_count);
    if bytes <= means.bytes as f64 { Ok(()) } else { Err(refusal(board, bytes.ln(), means)) }
}
