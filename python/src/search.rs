//! Running a search on its own threads, while the caller's waits without the GIL.
//!
//! Only the caller's thread touches Python. It wakes now and then to hear of Ctrl-C and to call
//! `progress`.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, thread};

use bytesize::{ByteSize, MIB};
use destrier::{Error, Progress, Watcher};
use pyo3::prelude::*;

use crate::error::{ensure, exception, guarded};
use crate::keywords::Keywords;
use crate::memory::Needs;
use crate::pool::Pool;

/// How long the caller's thread sleeps at a time.
pub(crate) const TICK: Duration = Duration::from_millis(100);

/// How long it waits for a search that was told to stop. On millions of squares one step can take
/// longer, and the search is then left to end by itself.
const GRACE: Duration = Duration::from_millis(400);

const MOST_THREADS: usize = 1024;

/// How a search may run: threads, memory, time and progress.
pub(crate) struct Search {
    pub(crate) threads: usize,
    /// The bytes that `memory` leaves for a cache.
    pub(crate) cache: Option<u64>,
    time_limit: Option<Duration>,
    progress: Option<Py<PyAny>>,
}

impl Search {
    /// Unless `threads` says otherwise, it has only the threads that `memory` has room for.
    pub(crate) fn new(keywords: &Keywords, needs: Needs) -> PyResult<Self> {
        let memory = keywords.read("memory", read_size)?;
        let has_room = |&threads: &usize| memory.is_none_or(|bytes| bytes >= needs.bytes(threads));
        let threads = match keywords.get("threads")? {
            None | Some(0) => (2..=usual_threads()).rfind(has_room).unwrap_or(1),
            Some(threads) => threads,
        };
        let least = needs.bytes(threads);
        let lack = format!("memory: this needs at least {}M", least.div_ceil(MIB));
        ensure(has_room(&threads), &lack)?;
        Ok(Self {
            threads,
            cache: memory.map(|bytes| bytes - least),
            time_limit: keywords.read("time_limit", read_duration)?,
            progress: keywords.get("progress")?,
        })
    }

    /// A watch whose time begins now.
    pub(crate) fn watch(&self) -> Watch {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Watch { deadline, is_halted: AtomicBool::new(false), share: AtomicU64::new(0) }
    }

    /// Runs `work` to its end. If a signal's handler or `progress` raises, that stops it.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Watch) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (pool, watch) = (Pool::borrow(py, self.threads)?, Arc::new(self.watch()));
        let ((sender, mut receiver), own) = (mpsc::channel(), Arc::clone(&watch));
        pool.rayon().spawn(move || _ = sender.send(guarded(|| work(&own).map_err(exception))));
        let (mut outcome, mut attended) = (wait(py, &mut receiver, TICK), Ok(()));
        while outcome.is_none() && attended.is_ok() && !watch.should_stop() {
            attended = self.attend(py, watch.share());
            outcome = attended.is_ok().then(|| wait(py, &mut receiver, TICK)).flatten();
        }
        watch.halt();
        let outcome = outcome.or_else(|| wait(py, &mut receiver, GRACE));
        match outcome {
            Some(_) => pool.give_back(py),
            None => pool.abandon(),
        }
        let answer = attended.and(outcome.unwrap_or_else(|| Err(exception(Error::Stopped))))?;
        self.attend(py, 1.0).map(|()| answer)
    }

    /// Runs the handlers of any signals, and tells `progress` the share that is done.
    pub(crate) fn attend(&self, py: Python<'_>, share: f64) -> PyResult<()> {
        py.check_signals()?;
        self.progress.iter().try_for_each(|progress| progress.call1(py, (share,)).map(drop))
    }
}

fn wait<T: Send>(py: Python<'_>, receiver: &mut mpsc::Receiver<T>, time: Duration) -> Option<T> {
    py.detach(move || receiver.recv_timeout(time).ok())
}

/// What the caller's thread and those of its search tell each other.
pub(crate) struct Watch {
    deadline: Option<Instant>,
    is_halted: AtomicBool,
    /// The bits of a float. Those that are not negative sort as their bits do.
    share: AtomicU64,
}

impl Watch {
    pub(crate) fn halt(&self) {
        self.is_halted.store(true, Relaxed);
    }

    pub(crate) fn share(&self) -> f64 {
        f64::from_bits(self.share.load(Relaxed))
    }

    /// Fails if the search was to stop, for those that then give a part of their answer.
    pub(crate) fn carry_on(&self) -> Result<(), Error> {
        if self.should_stop() { Err(Error::Stopped) } else { Ok(()) }
    }
}

impl Watcher for Watch {
    fn progress(&self, progress: Progress) {
        if progress.share() > 0.0 {
            self.share.fetch_max(progress.share().to_bits(), Relaxed);
        }
    }

    fn should_stop(&self) -> bool {
        self.is_halted.load(Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

/// As in any program that uses rayon, a variable that is no number above zero is passed over.
fn usual_threads() -> usize {
    let asked = env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    let threads = asked.or_else(|| thread::available_parallelism().ok());
    threads.map_or(1, NonZero::get).min(MOST_THREADS)
}

fn read_size(text: &str) -> Result<u64, &'static str> {
    let is_bare_prefix = text.ends_with(['k', 'm', 'g', 't', 'K', 'M', 'G', 'T']);
    let size = format!("{text}{}", if is_bare_prefix { "iB" } else { "" }).parse::<ByteSize>();
    size.map(|size| size.0).or(Err("give a number of bytes, or a size like '500M' or '2G'"))
}

fn read_duration(text: &str) -> Result<Duration, &'static str> {
    let time = match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => {
            Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => humantime::parse_duration(&text.to_ascii_lowercase()).ok().filter(|t| !t.is_zero()),
    };
    time.ok_or("give seconds above zero, or a time like '30s', '5m' or '2h', or None")
}
