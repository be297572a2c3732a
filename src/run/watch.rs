//! How a search reports its progress and is told to stop.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::error::Error;
use super::memory;

/// Follows a search, and may stop it. Its methods are called often, from any thread.
pub trait Watcher: Sync {
    /// Hears how far the search has come.
    fn progress(&self, _progress: Progress) {}

    /// Whether to give up. Once this is true the search soon ends with [`Error::Stopped`].
    fn should_stop(&self) -> bool {
        false
    }

    /// The most bytes that the search may keep in its tables, in place of three quarters of the
    /// free memory. With too few it is slower, or is refused.
    fn memory(&self) -> Option<u64> {
        None
    }
}

impl dyn Watcher + '_ {
    /// Fails if the search should stop, so that `?` unwinds it.
    pub(crate) fn carry_on(&self) -> Result<(), Stopped> {
        if self.should_stop() { Err(Stopped) } else { Ok(()) }
    }

    /// The same for a loop over a board's squares, at every 65,536th `round`. A smaller board
    /// never asks, so a budget of polls buys the same search there whatever its loops do.
    #[inline]
    pub(crate) fn poll(&self, round: usize) -> Result<(), Stopped> {
        if (round + 1).is_multiple_of(1 << 16) { self.carry_on() } else { Ok(()) }
    }

    /// The bytes that a search's tables may grow to.
    pub(crate) fn cache_size(&self) -> usize {
        memory::cache_size(self.memory())
    }

    /// The watcher of a part of the search, which is these `shares` of the whole.
    pub(crate) fn part(&self, shares: Range<f64>) -> Part<'_> {
        Part { whole: self, shares, is_over: &|| false }
    }

    /// The watcher of a part whose progress says nothing of the whole.
    pub(crate) fn silent(&self) -> Part<'_> {
        self.part(0.0..0.0)
    }

    /// The watcher of a silent part that also stops once it `is_over`.
    pub(crate) fn until<'a>(&'a self, is_over: &'a (dyn Fn() -> bool + Sync)) -> Part<'a> {
        Part { is_over, ..self.silent() }
    }

    /// Runs `search`, and gives nothing if it asks its watcher more than `polls` times.
    pub(crate) fn within<T>(
        &self,
        polls: u64,
        search: impl FnOnce(&dyn Watcher) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Stopped> {
        let asked = AtomicU64::new(0);
        let answer = search(&self.until(&|| asked.fetch_add(1, Relaxed) >= polls));
        answer.map(Some).or_else(|Stopped| self.carry_on().map(|()| None))
    }
}

/// The [`Watcher`] that hears nothing and never stops a search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watcher for Unwatched {}

/// The [`Watcher`] that only holds searches to a time and a memory.
///
/// ```
/// use destrier::{Board, Counter, Error, Limits, Question};
///
/// let limits = Limits::new().with_time(std::time::Duration::ZERO).with_memory(1 << 30);
/// let counts = Counter::new().count(&Question::new(Board::new(6, 6)?), &limits);
/// assert!(matches!(counts, Err(Error::Stopped)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    memory: Option<u64>,
}

impl Limits {
    /// No limit but the memory that is free.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops searches this long from now.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self }
    }

    /// Keeps the tables of a search within this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }
}

impl Watcher for Limits {
    fn should_stop(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn memory(&self) -> Option<u64> {
        self.memory
    }
}

/// Watches a part of a search on behalf of the watcher of the whole.
pub(crate) struct Part<'a> {
    whole: &'a dyn Watcher,
    shares: Range<f64>,
    is_over: &'a (dyn Fn() -> bool + Sync),
}

impl Watcher for Part<'_> {
    fn progress(&self, progress: Progress) {
        let Range { start, end } = self.shares;
        if start < end {
            let share = start + progress.share * (end - start);
            self.whole.progress(Progress { share, tours: 0, ..progress });
        }
    }

    fn should_stop(&self) -> bool {
        (self.is_over)() || self.whole.should_stop()
    }

    fn memory(&self) -> Option<u64> {
        self.whole.memory()
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    share: f64,
    tours: u64,
    is_exact: bool,
}

impl Progress {
    pub(crate) fn new(share: f64, tours: u64) -> Self {
        Self { share: share.clamp(0.0, 1.0), tours, is_exact: false }
    }

    /// That of a search that will know its whole work, once it has made its plan.
    pub(crate) const PLANNING: Self = Self { share: 0.0, tours: 0, is_exact: true };

    /// Whether the whole work was known from the start, so that the share is no guess.
    pub fn is_exact(self) -> bool {
        self.is_exact
    }

    /// The estimated share of the work that is done, from 0 to 1.
    pub fn share(self) -> f64 {
        self.share
    }

    /// The tours found so far, or `u64::MAX` if they are more. A sweep finds them all at its end.
    pub fn tours(self) -> u64 {
        self.tours
    }
}

/// [`Error::Stopped`] without the size of an [`Error`], for inner loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}
