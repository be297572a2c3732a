//! How a search reports its progress and is told to stop.

use crate::error::Error;

/// Follows a search, and may stop it. Its methods are called often, from any thread.
pub trait Watcher: Sync {
    /// Hears how far the search has come.
    fn progress(&self, _progress: Progress) {}

    /// Whether to give up. Once this is true the search soon ends with [`Error::Stopped`].
    fn should_stop(&self) -> bool {
        false
    }
}

impl dyn Watcher + '_ {
    /// Fails if the search should stop, so that `?` unwinds it.
    pub(crate) fn carry_on(&self) -> Result<(), Stopped> {
        if self.should_stop() { Err(Stopped) } else { Ok(()) }
    }
}

/// The [`Watcher`] that hears nothing and never stops a search.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watcher for Unwatched {}

/// Lets a watcher stop a part of a search, whose progress is not that of the whole.
pub(crate) struct Unheard<'a>(pub(crate) &'a dyn Watcher);

impl Watcher for Unheard<'_> {
    fn should_stop(&self) -> bool {
        self.0.should_stop()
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
