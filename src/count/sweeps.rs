//! The sweeps of a count, planned together so that their work and memory are known from the start.

use num_bigint::BigUint;

use super::counts::Counts;
use super::forecast::{Engine, Forecast};
use super::jobs::{Jobs, Nest, Starts};
use super::rows::{By, Rows};
use crate::board::Board;
use crate::engine::sweep::{
    Crossing, Job, Means, Moduli, Modulus, Need, Schedule, Scratch, Sums, Width,
    require_few_squares,
};
use crate::graph::order::sweep::log_tours;
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::run::watch::Progress;

/// A board with more squares than this has too many starts to take a sweep for each.
const MOST_PARTED: usize = 256;

/// Parting the starts saves a few times the memory at most, and a need may be put a few times too high.
const NEAR: u64 = 32;

/// The residues of a checkpoint are the widest that keep a layer within about this many bytes.
const MODEST: f64 = 256e6;

/// About the bytes that a job, its order and its stages take for each square.
const SQUARE_BYTES: usize = 256;

/// Whether a checkpoint records the count. Its tasks are residues of the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Record {
    None,
    /// In a new file, whose tasks may suit this machine.
    Whole,
    /// In a new file, whose tasks must depend on the rows alone, as those of every other shard do.
    Shard,
    /// In a file that has residues of this width.
    Begun(Width),
}

/// The sweeps that answer one question, or several whose boards they pass on the way.
pub(super) struct Sweeps {
    questions: Vec<Jobs>,
    /// The last is the largest. It is the first to be planned, and the last to be run.
    sweeps: Vec<Sweep>,
    /// None if one round of the sweeps counts in full. Otherwise there is a round for each.
    pub(super) moduli: Option<Moduli>,
    /// The forecast of one round.
    pub(super) round: Forecast,
    /// Whether every schedule has room to stay in memory. If not, each is made when its turn comes.
    keeps_schedules: bool,
    /// The memory that they were planned for, before the schedules took their part of it.
    bytes: usize,
    /// The width for which a census is taken.
    narrowest: Width,
}

struct Sweep {
    job: Job,
    seconds: f64,
    schedule: Option<Schedule>,
}

impl Sweeps {
    /// The quickest sweeps that fit. A refusal names the memory in which all the starts fit together.
    pub(super) fn new(rows: &Rows, record: Record, means: Means) -> Result<Self, Error> {
        let Rows { question, by } = rows;
        let means = less_rows(question.board(), by.most_rows(question), means)?;
        if means.bytes == 0 && *by == By::Ends {
            // Even the jobs may not fit. None is larger than this one, whose census is now refused.
            Schedule::new(
                &Job::paths(question.board()),
                Means { width: Width::NARROWEST, ..means },
            )?;
        }
        let can_part = record != Record::Shard
            && *by <= By::Start
            && question.played().is_none()
            && question.end().is_none()
            && question.kind() != Kind::Closed
            && question.starts().nth(1).is_some()
            && question.board().square_count() <= MOST_PARTED;
        let plan = |starts: Starts, only_widest: bool| {
            let jobs = Jobs::new(rows, starts)?;
            let mut widths = widths(&jobs.jobs, record, means)?;
            widths.truncate(if only_widest { 1 } else { widths.len() });
            let nest = Nest { jobs: jobs.jobs.clone(), questions: vec![jobs] };
            Self::of(nest, &widths, starts, record != Record::None && means.has_scratch, means)
        };
        let mut together = plan(Starts::Together, false);
        match &mut together {
            _ if !can_part => return together,
            Ok(own) if own.moduli.is_some() && record == Record::None => own.drop_schedules(),
            Err(Error::Memory { needed: Some(needed), .. })
                if *needed / NEAR < means.bytes as u64 => {}
            _ => return together,
        }
        let seconds = together.as_ref().map_or(f64::INFINITY, |own| own.forecast().seconds);
        // Parted starts can beat the residues of all together only if they are counted in full.
        match plan(Starts::Apart, together.is_ok()) {
            Ok(apart) if apart.forecast().seconds < seconds => Ok(apart),
            Ok(_) | Err(Error::Memory { .. }) => together,
            Err(error) => Err(error),
        }
    }

    /// One set of sweeps for the totals of all the questions, if their boards allow it.
    pub(super) fn nested(questions: &[Question], means: Means) -> Result<Option<Self>, Error> {
        let [_, .., last] = questions else { return Ok(None) };
        let means = less_rows(last.board(), questions.len(), means)?;
        let Some(nest) = Nest::new(questions, means.watcher)? else { return Ok(None) };
        let widths = widths(&nest.jobs, Record::None, means)?;
        Self::of(nest, &widths, Starts::Together, false, means).map(Some)
    }

    /// About the least seconds that the sweeps of some rows take, found without a census. None if
    /// the board is too wide.
    pub(super) fn rough_seconds(rows: &Rows) -> Option<f64> {
        require_few_squares(rows.question.board()).ok()?;
        let jobs = Jobs::new(rows, Starts::Together).ok()?.jobs;
        let log_states = Schedule::forecast(jobs.last()?).ok()?;
        Some(jobs.len() as f64 * (5e-4 + 3e-10 * log_states.exp()))
    }

    /// The sweeps in the first of `widths` that needs no disk, or else in the last. Each census
    /// serves for all the widths. `saves` says whether layers are saved as they go.
    fn of(
        nest: Nest,
        widths: &[Width],
        starts: Starts,
        saves: bool,
        means: Means,
    ) -> Result<Self, Error> {
        means.watcher.progress(Progress::exact(0.0));
        let (count, narrowest) = (nest.jobs.len(), widths[widths.len() - 1]);
        let board = nest.jobs[count - 1].board.clone();
        let mut all = Self {
            questions: nest.questions,
            sweeps: nest
                .jobs
                .into_iter()
                .map(|job| Sweep { job, seconds: 0.0, schedule: None })
                .collect(),
            moduli: None,
            round: Forecast::unknown(Engine::Sweep),
            keeps_schedules: true,
            bytes: means.bytes,
            narrowest,
        };
        let at = |width: Width| Means {
            width,
            has_scratch: means.has_scratch && width == narrowest,
            ..means
        };
        let mut rounds = Vec::from_iter(widths.iter().map(|&width| (width, all.round)));
        let (mut need, mut lists, mut bits) = (Need::default(), vec![0; count], vec![None; count]);
        for index in (0..count).rev() {
            let schedule = all.take_schedule(index, means)?;
            // A saved layer stays until the next one is whole.
            let saved = |width: Width| if saves { 2.0 * schedule.widest(width) } else { 0.0 };
            lists[index] = schedule.list_bytes();
            rounds.retain_mut(|(width, round)| {
                let Some(mut cost) = schedule.cost(at(*width)) else { return false };
                (cost.bytes, cost.disk) =
                    (cost.bytes - lists[index] as f64, cost.disk + saved(*width));
                *round = round.plus(Forecast::of_pass(schedule.states(), &cost));
                true
            });
            let Some(&(width, _)) = rounds.first() else {
                // The other jobs are looked at too, so that the refusal covers them all.
                need = need.max(schedule.need(at(narrowest)));
                if starts == Starts::Together { continue } else { break }
            };
            bits[index] = (width != Width::Exact).then(|| schedule.most_bits(means)).transpose()?;
            all.sweeps[index].seconds = schedule.least_work(width) / 1e9;
            all.keep(index, schedule);
        }
        let &(width, round) = rounds.first().ok_or_else(|| need.refusal(&board, means))?;
        let most_lists = lists.iter().copied().max().unwrap_or(0);
        let (layers, lists) = (round.memory.unwrap_or(0) as usize, lists.iter().sum::<usize>());
        all.keeps_schedules &= layers + lists <= means.bytes;
        let lists = if all.keeps_schedules { lists } else { most_lists };
        let memory = (layers + lists).min(means.bytes) + means.held;
        all.round = Forecast { memory: Some(memory as u64), ..round };
        if width != Width::Exact {
            // Narrow residues have too few moduli for counts of tens of thousands of bits.
            let too_long = || Error::memory("counting so long a board", None);
            all.moduli =
                Some(Moduli::new(width, all.most_bits(&bits, means)?).ok_or_else(too_long)?);
        }
        if !all.keeps_schedules && count > 1 {
            all.drop_schedules();
        }
        Ok(all)
    }

    /// No number of the rows has more bits than this. Some jobs' bits may be `known` already.
    fn most_bits(&mut self, known: &[Option<u64>], means: Means) -> Result<u64, Error> {
        let mut bits = known.iter().flatten().copied().max().unwrap_or(0);
        for index in (0..known.len()).filter(|&index| known[index].is_none()) {
            let schedule = self.take_schedule(index, means)?;
            bits = bits.max(schedule.most_bits(means)?);
            self.keep(index, schedule);
        }
        Ok(self.questions.iter().map(|jobs| jobs.rows.most_bits(bits)).max().unwrap_or(0))
    }

    /// The schedule of a sweep: as it was kept, or from a census, for which the others may have to go.
    fn take_schedule(&mut self, index: usize, means: Means) -> Result<Schedule, Error> {
        if let Some(schedule) = self.sweeps[index].schedule.take() {
            return Ok(schedule);
        }
        let (bytes, width) = (self.room(), self.narrowest);
        match Schedule::new(&self.sweeps[index].job, Means { bytes, width, ..means }) {
            Err(Error::Memory { .. }) if bytes < self.bytes => {
                self.keeps_schedules = false;
                self.drop_schedules();
                self.take_schedule(index, means)
            }
            schedule => schedule,
        }
    }

    fn keep(&mut self, index: usize, schedule: Schedule) {
        self.sweeps[index].schedule = self.keeps_schedules.then_some(schedule);
    }

    fn drop_schedules(&mut self) {
        self.sweeps.iter_mut().for_each(|sweep| sweep.schedule = None);
    }

    /// The memory that the kept schedules leave.
    fn room(&self) -> usize {
        let kept = self.sweeps.iter().flat_map(|sweep| &sweep.schedule);
        self.bytes.saturating_sub(kept.map(Schedule::list_bytes).sum())
    }

    /// The seconds of one round if memory were plenty, which are the same on any machine.
    pub(super) fn least_seconds(&self) -> f64 {
        self.sweeps.iter().map(|sweep| sweep.seconds).sum()
    }

    fn rounds(&self) -> usize {
        self.moduli.as_ref().map_or(1, |moduli| moduli.list().len())
    }

    pub(super) fn forecast(&self) -> Forecast {
        self.round.times(self.rounds())
    }

    /// Gives `take` the counts of each question in turn, as soon as they are known.
    pub(super) fn run(
        mut self,
        means: Means,
        scratch: Option<&Scratch>,
        take: &mut dyn FnMut(Counts),
    ) -> Result<(), Error> {
        let crossing = Crossing { scratch, ..Crossing::default() };
        let Some(moduli) = self.moduli.clone() else { return self.round(means, crossing, take) };
        let (mut residues, share) = (Vec::new(), 1.0 / self.rounds() as f64);
        for (done, &modulus) in moduli.list().iter().enumerate() {
            let watcher = &means.watcher.part(done as f64 * share..(done + 1) as f64 * share);
            residues.push(self.residues(modulus, Means { watcher, ..means }, crossing)?);
        }
        let mut numbers = moduli.join(&residues)?.into_iter();
        for Jobs { rows, .. } in &self.questions {
            take(rows.counts(numbers.by_ref().take(rows.len()).collect()));
        }
        Ok(())
    }

    /// The numbers of the rows of each question in turn, modulo `modulus`.
    pub(super) fn residues(
        &mut self,
        modulus: Modulus,
        means: Means,
        crossing: Crossing,
    ) -> Result<Vec<u64>, Error> {
        let (means, mut all) = (Means { width: modulus.width(), ..means }, Vec::new());
        self.round(means, Crossing { modulus: Some(modulus), ..crossing }, &mut |counts| {
            all.push(counts)
        })?;
        let each = self.questions.iter().zip(&all);
        Ok(each.flat_map(|(jobs, counts)| jobs.rows.residues(counts, modulus)).collect())
    }

    /// Runs each sweep once. The last one passes the boards of a nest from the shortest up.
    fn round(
        &mut self,
        means: Means,
        crossing: Crossing,
        take: &mut dyn FnMut(Counts),
    ) -> Result<(), Error> {
        means.watcher.progress(Progress::exact(0.0));
        let (whole, mut done, mut sums) = (self.least_seconds().max(1e-9), 0.0, Vec::<Sums>::new());
        for index in 0..self.sweeps.len() {
            let (schedule, seconds) =
                (self.take_schedule(index, means)?, self.sweeps[index].seconds);
            let report = |part: f64| {
                means.watcher.progress(Progress::exact((done + part * seconds) / whole))
            };
            let mut passed = |tail: usize, own: &BigUint| {
                if index + 1 == self.sweeps.len() {
                    let totals = sums.iter().map(|sums| &sums.by_tail[tail]).chain([own]);
                    let sums = totals.map(|total| Sums { total: total.clone(), ..Sums::default() });
                    take(self.questions[tail].counts(&Vec::from_iter(sums), crossing.modulus));
                }
            };
            let own = schedule.run(
                Means { bytes: self.room(), ..means },
                crossing,
                &report,
                &mut passed,
            )?;
            sums.push(own);
            done += seconds;
            if crossing.modulus.is_some() {
                self.keep(index, schedule);
            }
        }
        if let [only] = &self.questions[..] {
            take(only.counts(&sums, crossing.modulus));
        }
        Ok(())
    }
}

/// The widths that the counts of some jobs may have, from the quickest to the smallest.
fn widths(jobs: &[Job], record: Record, means: Means) -> Result<Vec<Width>, Error> {
    let modest = || Schedule::width_within(MODEST, &jobs[jobs.len() - 1]);
    Ok(match (record, means.width) {
        (Record::Begun(width), _) | (_, width @ Width::Residue(_)) => vec![width],
        (Record::None, _) => [Width::Exact].into_iter().chain(Width::RESIDUES).collect(),
        (Record::Shard, _) => vec![modest()?],
        (Record::Whole, _) => {
            let widest = modest()?;
            Width::RESIDUES.into_iter().skip_while(|&width| width != widest).collect()
        }
    })
}

/// What the squares of a board, and so many rows of its counts, leave for its sweeps.
fn less_rows<'a>(board: &Board, rows: usize, means: Means<'a>) -> Result<Means<'a>, Error> {
    require_few_squares(board)?;
    let log_count = log_tours(board.squares().map(|square| board.neighbours(square).count()));
    Ok(means.less(Rows::bytes(rows, log_count).saturating_add(board.square_count() * SQUARE_BYTES)))
}
