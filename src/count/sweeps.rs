//! The sweeps of a count, scheduled together so that their work is known from the start.

use num_bigint::BigUint;

use super::jobs::{Jobs, Starts};
use super::{By, Counts, Engine, Forecast, lengths};
use crate::board::Board;
use crate::error::Error;
use crate::question::{Kind, Question};
use crate::sweep::{Job, Means, Schedule, Sums, log_tours, refusal, require_few_squares};
use crate::watch::Progress;

/// A board with more squares than this has too many starts to take a sweep for each.
const MOST_PARTED: usize = 256;

/// The sweeps that answer one question, or several whose boards they pass on the way.
pub(super) struct Sweeps {
    questions: Vec<Jobs>,
    sweeps: Vec<Sweep>,
    /// The memory of the schedules that are kept.
    list_bytes: usize,
    forecast: Forecast,
}

struct Sweep {
    job: Job,
    work: f64,
    /// None if it would take too much memory to keep, and must be made again.
    schedule: Option<Schedule>,
}

impl Sweeps {
    pub(super) fn new(question: &Question, by: By, means: Means) -> Result<Self, Error> {
        let board = question.board();
        require_few_squares(board, means)?;
        let ends = match (question.end(), question.kind()) {
            (None, Kind::All | Kind::Open) if by == By::Ends => board.square_count() / 2,
            _ => 1,
        };
        require_room(
            board,
            if by == By::Board { 1 } else { question.starts().count() * ends },
            log_count(board),
            means,
        )?;
        let with = |starts: Starts| {
            let jobs = Jobs::new(question, by, starts)?;
            Self::of(jobs.jobs.clone(), vec![jobs], means)
        };
        let is_free = question.played().is_none() && question.end().is_none() && by != By::Ends;
        let can_part =
            is_free && question.kind() != Kind::Closed && question.starts().nth(1).is_some();
        let mut outcome = with(Starts::Together);
        for starts in [Starts::EarlyTogether, Starts::Apart] {
            // Parting the starts saves a few times the memory at most, and takes a sweep for each.
            let is_near = |log10_bytes: f64| log10_bytes < (8.0 * means.bytes as f64).log10();
            match outcome {
                Err(Error::TooWide { log10_bytes, .. })
                    if can_part && is_near(log10_bytes) && board.square_count() <= MOST_PARTED =>
                {
                    outcome = with(starts);
                }
                _ => break,
            }
        }
        outcome
    }

    /// One set of sweeps for the totals of all the questions, if their boards allow it.
    pub(super) fn nested(questions: &[Question], means: Means) -> Result<Option<Self>, Error> {
        let Some((nest, last)) = lengths::nest(questions, means)?.zip(questions.last()) else {
            return Ok(None);
        };
        require_room(last.board(), questions.len(), log_count(last.board()), means)?;
        Self::of(nest.jobs, nest.questions, means).map(Some)
    }

    /// The last job is the largest, so it is the first to be scheduled, and to be run.
    fn of(jobs: Vec<Job>, questions: Vec<Jobs>, means: Means) -> Result<Self, Error> {
        means.watcher.progress(Progress::exact(0.0));
        let mut forecast = Forecast { passes: jobs.len(), ..Forecast::unknown(Engine::Sweep) };
        let (mut sweeps, mut list_bytes) = (Vec::<Sweep>::new(), 0);
        let (mut states, mut bytes) = (0.0, 0.0_f64);
        for job in jobs.into_iter().rev() {
            let schedule = Schedule::new(&job, means)?;
            (states, bytes) = (states + schedule.states(), bytes.max(schedule.bytes()));
            // The first to run has its lists in its own bytes, and they go when it ends.
            list_bytes += if sweeps.is_empty() { 0 } else { schedule.list_bytes() };
            sweeps.push(Sweep { job, work: schedule.work(), schedule: Some(schedule) });
            if bytes + 2.0 * list_bytes as f64 > means.bytes as f64 {
                sweeps[1..].iter_mut().for_each(|sweep| sweep.schedule = None);
                list_bytes = 0;
            }
        }
        forecast.seconds = sweeps.iter().map(|sweep| sweep.work).sum::<f64>() / 1e9;
        (forecast.states, forecast.memory) =
            (Some(states as u64), Some(bytes as u64 + list_bytes as u64));
        Ok(Self { questions, sweeps, list_bytes, forecast })
    }

    pub(super) fn forecast(&self) -> Forecast {
        self.forecast
    }

    /// The counts of each question.
    pub(super) fn run(self, means: Means) -> Result<Vec<Counts<BigUint>>, Error> {
        let means = Means { bytes: means.bytes.saturating_sub(self.list_bytes), ..means };
        means.watcher.progress(Progress::exact(0.0));
        let (whole, mut done, mut sums) = (self.forecast.seconds * 1e9, 0.0, Vec::new());
        for Sweep { job, work, schedule } in self.sweeps {
            let schedule = schedule.map_or_else(|| Schedule::new(&job, means), Ok)?;
            let report =
                |part: f64| means.watcher.progress(Progress::exact((done + part) / whole.max(1.0)));
            sums.push(schedule.run(means, &report)?);
            done += work;
        }
        sums.reverse();
        let counts = |(index, jobs): (usize, &Jobs)| {
            let own = |sums: &Sums| match sums.by_tail.get(index) {
                Some(total) => Sums { total: total.clone(), ..Sums::default() },
                None => sums.clone(),
            };
            jobs.counts(&Vec::from_iter(sums.iter().map(own)))
        };
        Ok(self.questions.iter().enumerate().map(counts).collect())
    }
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
