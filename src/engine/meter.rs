//! Work, counted in steps and not in seconds, so that no answer depends on the machine.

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
