//! Threads for one search at a time.
//!
//! Rayon's global pool would have no threads in a forked child, and a search that shared a pool
//! could not start or stop while another held its threads. So each search borrows a whole pool, and
//! the last one is kept for the next call.

use std::mem;
use std::process;
use std::thread::{self, JoinHandle};

use parking_lot::{Mutex, MutexGuard};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

static IDLE: Mutex<Option<Pool>> = Mutex::new(None);

/// Python forks with the GIL held, so a lock that needs the GIL is never held in the child.
fn idle(_: Python<'_>) -> MutexGuard<'static, Option<Pool>> {
    IDLE.lock()
}

pub(crate) struct Pool {
    /// None only while it is dropped.
    rayon: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    process: u32,
}

impl Pool {
    /// The idle pool if it has this many threads, or else a new one.
    pub(crate) fn borrow(py: Python<'_>, threads: usize) -> PyResult<Self> {
        let kept = idle(py).take().filter(|pool| pool.is_here() && pool.threads.len() == threads);
        kept.map_or_else(|| Self::new(threads), Ok)
    }

    fn new(count: usize) -> PyResult<Self> {
        let mut threads = Vec::new();
        let spawn = |worker: ThreadBuilder| {
            let builder = thread::Builder::new().name("destrier".to_owned());
            builder.spawn(|| worker.run()).map(|thread| threads.push(thread))
        };
        let rayon = ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build();
        let rayon = rayon.map_err(|error| {
            PyRuntimeError::new_err(format!("cannot start {count} threads: {error}"))
        })?;
        Ok(Self { rayon: Some(rayon), threads, process: process::id() })
    }

    /// Keeps it for the next search. Its own must have ended.
    pub(crate) fn give_back(self, py: Python<'_>) {
        *idle(py) = Some(self);
    }

    /// Whether its threads are in this process, and not in the one that this was forked from.
    pub(crate) fn is_here(&self) -> bool {
        self.process == process::id()
    }

    pub(crate) fn rayon(&self) -> &ThreadPool {
        self.rayon.as_ref().expect("a pool has its threads until it is dropped")
    }
}

impl Drop for Pool {
    /// Waits for the threads to finish their work and end.
    fn drop(&mut self) {
        let (rayon, threads) = (self.rayon.take(), mem::take(&mut self.threads));
        if self.is_here() {
            drop(rayon);
            threads.into_iter().for_each(|thread| _ = thread.join());
        } else {
            mem::forget((rayon, threads));
        }
    }
}

/// Ends the idle pool. Python warns of a fork in a process that has other threads.
#[pyfunction]
pub(crate) fn end_idle_threads(py: Python<'_>) {
    idle(py).take();
}
