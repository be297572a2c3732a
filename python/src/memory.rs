//! Memory among the searches of several threads.
//!
//! Left to itself, each search would let its tables grow to most of what is free. So only one at a
//! time has the [`Turn`] to do so. The others get a small share, or if that is too little, wait.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{process, thread};

use destrier::{Error, Progress, Watcher};

/// The memory of a search that has not the turn.
const SHARE: u64 = 256 << 20;

/// The id of the process in which a search has the turn, so that a forked child finds it free.
static HOLDER: AtomicU32 = AtomicU32::new(NOBODY);
const NOBODY: u32 = 0;

struct Turn;

impl Turn {
    fn take() -> Option<Self> {
        let here = process::id();
        if HOLDER.swap(here, SeqCst) == here { None } else { Some(Self) }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        HOLDER.store(NOBODY, SeqCst);
    }
}

/// Tries for the turn when its search first asks for memory.
struct Sharing<'a> {
    watcher: &'a dyn Watcher,
    deadline: Option<Instant>,
    turn: OnceLock<Option<Turn>>,
}

impl Watcher for Sharing<'_> {
    fn progress(&self, progress: Progress) {
        self.watcher.progress(progress);
    }

    fn should_stop(&self) -> bool {
        self.watcher.should_stop() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn memory(&self) -> Option<u64> {
        self.turn.get_or_init(Turn::take).is_none().then_some(SHARE)
    }
}

/// Runs `search`, and again with the turn if its share was too little, all within one time limit.
pub(crate) fn share<T>(
    watcher: &dyn Watcher,
    time_limit: Duration,
    mut search: impl FnMut(&dyn Watcher) -> Result<T, Error>,
) -> Result<T, Error> {
    let deadline = Instant::now().checked_add(time_limit);
    let sharing = Sharing { watcher, deadline, turn: OnceLock::new() };
    match search(&sharing) {
        Err(Error::Memory { .. }) => {}
        outcome => return outcome,
    }
    while !sharing.should_stop() {
        if let Some(turn) = Turn::take() {
            return search(&Sharing { turn: Some(turn).into(), ..sharing });
        }
        thread::sleep(Duration::from_millis(10));
    }
    Err(Error::Stopped)
}
