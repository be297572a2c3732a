//! A search that is ready to run, and its threads, memory and time.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, thread};

use bytesize::{ByteSize, MIB};

use super::{Answer, MOST_THREADS, Request};
use crate::board::{Board, Route};
use crate::question::Question;
use crate::run::error::{Error, invalid};
use crate::run::memory;
use crate::run::watch::{Progress, Watcher};

/// Takes a tour, and says whether more are wanted.
pub(super) type Each<'a> = &'a mut dyn FnMut(&Route) -> ControlFlow<()>;

type Work = dyn Fn(&Job, &dyn Watcher, Each) -> Result<Answer, Error> + Send + Sync;

/// A request that has passed its checks. It runs on the current rayon pool.
#[derive(Clone)]
pub struct Job {
    pub(super) request: Arc<Request>,
    /// One for each board.
    pub(super) questions: Vec<Question>,
    needs: Needs,
    advice: Vec<&'static str>,
    work: Arc<Work>,
}

/// The bytes that a search takes besides its tables, which make do with what is left.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) once: u64,
    pub(super) per_thread: u64,
}

impl Needs {
    /// The bytes that a search for one tour, or for the longest path, remembers at most.
    pub(super) const FINDER: u64 = 32 * MIB;

    /// The bytes that following the rule on `board`, and repairing its route, take at most.
    pub(super) fn to_solve(board: &Board) -> u64 {
        let (area, squares) = (board.area() as u64, board.square_count() as u64);
        let (tables, repair, exact_search) =
            (4 * area, 56 * squares, (400 * squares).min(80 * MIB));
        Self::FINDER + tables + repair + exact_search
    }
}

impl Job {
    pub(super) fn new(
        request: Request,
        questions: Vec<Question>,
        needs: Needs,
        work: impl Fn(&Self, &dyn Watcher, Each) -> Result<Answer, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { request: request.into(), questions, needs, advice: Vec::new(), work: Arc::new(work) }
    }

    /// Keeps each tip that is paired with `true`.
    pub(super) fn advising<const N: usize>(self, tips: [(bool, &'static str); N]) -> Self {
        let advice = tips.into_iter().filter_map(|(applies, tip)| applies.then_some(tip));
        Self { advice: advice.collect(), ..self }
    }

    /// Its question, or the first of a range.
    pub fn question(&self) -> &Question {
        &self.questions[0]
    }

    /// What would help, if it turns out to take hours.
    pub fn advice(&self) -> &[&'static str] {
        &self.advice
    }

    /// How long it may run.
    pub fn time_limit(&self) -> Duration {
        self.request.time_limit.unwrap_or(Duration::MAX)
    }

    /// The threads to run it on: those asked for, or else as many as there are cores, and room for
    /// in the memory and by `has_room`.
    pub fn threads(&self, has_room: impl Fn(usize) -> bool) -> Result<usize, Error> {
        let fits = |threads| self.request.memory.is_none_or(|bytes| bytes >= self.bytes(threads));
        let threads = match self.request.threads {
            0 => (2..=self.most_threads()).rfind(|&n| fits(n) && has_room(n)).unwrap_or(1),
            threads => threads,
        };
        let least = self.bytes(threads).div_ceil(MIB);
        let refusal =
            || invalid!("--memory: that is too small to run in; this needs at least {least}M");
        fits(threads).then_some(threads).ok_or_else(refusal)
    }

    /// As in any program that uses rayon, a variable that is no number above zero is passed over.
    fn most_threads(&self) -> usize {
        let usual = || env::var("RAYON_NUM_THREADS").ok()?.parse().ok();
        let asked = NonZero::new(self.request.threads).or_else(usual);
        let threads = asked.or_else(|| thread::available_parallelism().ok());
        threads.map_or(1, NonZero::get).min(MOST_THREADS)
    }

    /// The bytes that it takes on so many threads, besides its tables.
    pub fn bytes(&self, threads: usize) -> u64 {
        self.request.program + self.needs.once + threads as u64 * self.needs.per_thread
    }

    /// The bytes that `memory` leaves for its tables, if that was given.
    pub fn memory(&self) -> Option<u64> {
        Some(self.request.memory?.saturating_sub(self.bytes(rayon::current_num_threads())))
    }

    /// Runs it, with a time limit that begins now.
    pub fn run(&self, watcher: &dyn Watcher) -> Result<Answer, Error> {
        self.stream(watcher, &mut |_| ControlFlow::Continue(()))
    }

    /// The same, with each tour of a list or a sample given to `each`.
    ///
    /// Too little memory is a refusal that names what is enough. It stays an [`Error::Memory`] only
    /// if the limit is the watcher's own, for a caller that could lend more.
    pub fn stream(
        &self,
        watcher: &dyn Watcher,
        each: &mut dyn FnMut(&Route) -> ControlFlow<()>,
    ) -> Result<Answer, Error> {
        let deadline = Instant::now().checked_add(self.time_limit());
        let limited = Limited { watcher, deadline, memory: self.memory() };
        match (self.work)(self, &limited, each) {
            Err(Error::Memory { task, needed, with_scratch })
                if limited.memory.is_some() || watcher.memory().is_none() =>
            {
                Err(Error::OutOfReach(self.lack(&task, needed, with_scratch)))
            }
            outcome => outcome,
        }
    }

    /// Says how much memory a task needs, and advises only what is free.
    fn lack(&self, task: &str, needed: Option<u64>, with_scratch: Option<[u64; 2]>) -> String {
        let is_free = |bytes: u64| memory::cache_size(Some(bytes)) as u64 >= bytes;
        let enough = |bytes: u64| (bytes + self.bytes(self.most_threads())).div_ceil(MIB);
        let lack = match needed {
            Some(bytes) if is_free(bytes) => {
                format!("more memory than it may use: --memory {}M is enough", enough(bytes))
            }
            Some(u64::MAX) => "more memory than any machine has".to_owned(),
            Some(bytes) => format!("about {} of memory, more than is free", ByteSize(bytes)),
            None if self.request.memory.is_some() => "more memory than --memory allows".to_owned(),
            None => "more memory than is free".to_owned(),
        };
        let otherwise = with_scratch.filter(|&[bytes, _]| is_free(bytes)).map(|[bytes, disk]| {
            let (memory, disk) = (enough(bytes), ByteSize(disk));
            format!("; with --scratch DIR it runs in --memory {memory}M, and about {disk} of disk")
        });
        format!("{task} needs {lack}{}", otherwise.unwrap_or_default())
    }
}

/// A front end's watcher, held to the limits of its request.
struct Limited<'a> {
    watcher: &'a dyn Watcher,
    deadline: Option<Instant>,
    memory: Option<u64>,
}

impl Watcher for Limited<'_> {
    fn progress(&self, progress: Progress) {
        self.watcher.progress(progress);
    }

    fn should_stop(&self) -> bool {
        self.watcher.should_stop() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn memory(&self) -> Option<u64> {
        self.memory.or_else(|| self.watcher.memory())
    }
}
