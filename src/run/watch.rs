//! How a search reports its progress and is told to stop.

use std::ops::Range;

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
    /// free memory. A cache that is too small is only slower.
    fn memory(&self) -> Option<u64> {
        None
    }
}

impl dyn Watcher + '_ {
    /// Fails if the search should stop, so that `?` unwinds it.
    pub(crate) fn carry_on(&self) -> Result<(), Stopped> {
        if self.should_stop() { Err(Stopped) } else { Ok(()) }
    }

    /// The bytes that a search's tables may grow to.
    pub(crate) fn cache_size(&self) -> usize {
        memory::cache_size(self.memory())
    }

    /// The watcher of a part of the search, which is these `shares` of the whole.
    pub(crate) fn part(&self, shares: Range<f64>) -> Part<'_> {
        Part { whole: self, shares }
    }

    /// The watcher of a part whose progress says nothing of the whole.
    pub(crate) fn silent(&self) -> Part<'_> {
        self.part(0.0..0.0)
    }
}

/// The [`Watcher`] that hears nothing and never stops a search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watcher for Unwatched {}

/// Watches a part of a search on behalf of the watcher of the whole.
pub(crate) struct Part<'a> {
    whole: &'a dyn Watcher,
    shares: Range<f64>,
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
        self.whole.should_stop()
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

    /// The progress of a search that knows its whole work, and finds no tour before its end.
    pub(crate) fn exact(share: f64) -> Self {
        Self { is_exact: true, ..Self::new(share, 0) }
    }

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
