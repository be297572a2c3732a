//! Memory among the searches of several threads.
//!
//! Left to itself, each search would let its caches grow to most of what is free. So only one at a
//! time has the [`Turn`] to do so. The others get a small share, or if that is too little, wait.

use std::process;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use bytesize::MIB;
use destrier::{Error, Watcher};

/// The cache of a search that has not the turn.
pub(crate) const SHARE: u64 = 256 * MIB;

/// The id of the process in which a search has the turn, so that a forked child finds it free.
static HOLDER: AtomicU32 = AtomicU32::new(NOBODY);
const NOBODY: u32 = 0;

struct Turn;

impl Turn {
    fn take() -> Option<Self> {
        let here = process::id();
        if HOLDER.swap(here, SeqCst) == here { None } else { Some(Self) }
    }

    fn wait(watcher: &dyn Watcher) -> Result<Self, Error> {
        while !watcher.should_stop() {
            match Self::take() {
                Some(turn) => return Ok(turn),
                None => thread::sleep(Duration::from_millis(10)),
            }
        }
        Err(Error::Stopped)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        HOLDER.store(NOBODY, SeqCst);
    }
}

/// Runs `search` with a cap on its cache: the one that was `asked` for, or none if it has the turn,
/// or [`SHARE`] if it `fits` in that.
pub(crate) fn share<T>(
    asked: Option<u64>,
    watcher: &dyn Watcher,
    fits: impl FnOnce() -> Result<bool, Error>,
    search: impl Fn(Option<u64>) -> Result<T, Error>,
) -> Result<T, Error> {
    if asked.is_some() {
        return search(asked);
    }
    if let Some(_turn) = Turn::take() {
        return search(None);
    }
    match fits().and_then(|fits| fits.then(|| search(Some(SHARE))).transpose()) {
        Ok(Some(answer)) => Ok(answer),
        Ok(None) | Err(Error::Memory { .. }) => {
            let _turn = Turn::wait(watcher)?;
            search(None)
        }
        Err(error) => Err(error),
    }
}

/// The bytes that a search needs besides any cache.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub(crate) once: u64,
    pub(crate) per_thread: u64,
}

impl Needs {
    /// Those of a search whose memory is all but wholly its cache.
    pub(crate) const LITTLE: Self = Self { once: 4 * MIB, per_thread: MIB };

    pub(crate) fn bytes(self, threads: usize) -> u64 {
        self.once + threads as u64 * self.per_thread
    }
}

/// A watcher with a cap on the cache.
pub(crate) struct Capped<'a>(pub(crate) &'a dyn Watcher, pub(crate) Option<u64>);

impl Watcher for Capped<'_> {
    fn progress(&self, progress: destrier::Progress) {
        self.0.progress(progress);
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }

    fn memory(&self) -> Option<u64> {
        self.1
    }
}
