//! How far along a cached search is.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The parts into which each task is divided.
const PARTS: f64 = 1e9;

pub(super) struct Pace {
    tasks: Vec<AtomicU64>,
    done: AtomicU64,
    earlier: usize,
}

impl Pace {
    pub(super) fn new(tasks: usize, earlier: usize) -> Self {
        Self {
            tasks: (0..tasks).map(|_| AtomicU64::new(0)).collect(),
            done: AtomicU64::new(0),
            earlier,
        }
    }

    /// Hears that this share of a task is done.
    pub(super) fn advance(&self, task: usize, share: f64) {
        let parts = (share * PARTS) as u64;
        let more = parts.saturating_sub(self.tasks[task].fetch_max(parts, Relaxed));
        self.done.fetch_add(more, Relaxed);
    }

    pub(super) fn share(&self) -> f64 {
        (self.earlier as f64 + self.done.load(Relaxed) as f64 / PARTS)
            / (self.earlier + self.tasks.len()).max(1) as f64
    }
}
