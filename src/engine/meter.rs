//! Work, counted in steps and not in seconds, so that no answer depends on the machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::run::watch::{Stopped, Watcher};

/// The steps between two questions to the watcher. A step is about one look at one link.
const STEPS_PER_POLL: u64 = 1 << 16;

/// Counts the steps of a search, and now and then asks its watcher whether to go on.
pub(crate) struct Meter<'a> {
    watcher: &'a dyn Watcher,
    steps: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(watcher: &'a dyn Watcher) -> Self {
        Self { watcher, steps: 0, next_poll: 0 }
    }

    /// The watcher, for work that counts for no steps.
    pub(crate) fn watcher(&self) -> &'a dyn Watcher {
        self.watcher
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    #[inline]
    pub(crate) fn add(&mut self, steps: usize) -> Result<(), Stopped> {
        self.steps += steps as u64;
        while self.steps >= self.next_poll {
            self.next_poll += STEPS_PER_POLL;
            self.watcher.carry_on()?;
        }
        Ok(())
    }
}

/// Runs `search`, and gives nothing if it asks its watcher more than `polls` times.
pub(crate) fn within<T>(
    polls: u64,
    watcher: &dyn Watcher,
    search: impl FnOnce(&dyn Watcher) -> Result<T, Stopped>,
) -> Result<Option<T>, Stopped> {
    match search(&Budget { watcher, polls, asked: AtomicU64::new(0) }) {
        Ok(answer) => Ok(Some(answer)),
        Err(Stopped) => watcher.carry_on().map(|()| None),
    }
}

/// Stops a search once it has asked so many times, or when another watcher does.
struct Budget<'a> {
    watcher: &'a dyn Watcher,
    polls: u64,
    asked: AtomicU64,
}

impl Watcher for Budget<'_> {
    fn should_stop(&self) -> bool {
        self.asked.fetch_add(1, Relaxed) >= self.polls || self.watcher.should_stop()
    }

    fn memory(&self) -> Option<u64> {
        self.watcher.memory()
    }
}
