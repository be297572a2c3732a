//! `tours`: a search that goes on only while Python waits for it.
//!
//! It puts each tour on a [`Shelf`] as soon as it is found, and Python takes all that are there. A
//! batch of a fixed size would hold back a tour while the next took hours to find.

use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use destrier::request::{Job, Request};
use destrier::{Error, Progress, Watcher};
use parking_lot::{Condvar, Mutex, MutexGuard};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::call::{Call, Caller, TICK, Watch};
use crate::error::{exception, guarded};
use crate::pool::Pool;
use crate::route::Route;

/// The most tours on the shelf.
const CAPACITY: usize = 4096;

#[pyclass(module = "destrier._native")]
pub(crate) struct Listing {
    caller: Caller,
    /// The job and its threads, until the first tour is asked for.
    unstarted: Option<(Job, usize)>,
    running: Option<Running>,
}

#[pymethods]
impl Listing {
    #[new]
    fn new(py: Python<'_>, call: Call) -> PyResult<Self> {
        let (job, caller) = guarded(|| call.prepare(py, Request::list))?;
        let threads = job.threads(|_| true).map_err(exception)?;
        Ok(Self { caller, unstarted: Some((job, threads)), running: None })
    }

    /// The next tours, or none once they have ended.
    fn take(&mut self, py: Python<'_>) -> PyResult<Vec<Route>> {
        if let Some((job, threads)) = self.unstarted.take() {
            self.running = Some(Running::start(job, Pool::borrow(py, threads)?));
        }
        self.running.as_mut().map_or(Ok(Vec::new()), |running| running.take(py, &self.caller))
    }

    /// Ends the search, and waits for its threads.
    fn close(&mut self, py: Python<'_>) {
        let running = self.running.take();
        py.detach(|| drop(running));
    }
}

struct Running {
    feed: Arc<Feed>,
    pool: Pool,
    attended: Instant,
}

impl Running {
    fn start(job: Job, pool: Pool) -> Self {
        let feed = Arc::<Feed>::default();
        let own = Arc::clone(&feed);
        pool.rayon().spawn(move || {
            let outcome = guarded(|| own.fill(&job).map_err(exception));
            own.change(|shelf| shelf.outcome = Some(outcome));
        });
        Self { feed, pool, attended: Instant::now() }
    }

    fn take(&mut self, py: Python<'_>, caller: &Caller) -> PyResult<Vec<Route>> {
        if !self.pool.is_here() {
            return Err(PyRuntimeError::new_err("tours that were begun cannot go on after a fork"));
        }
        loop {
            if self.attended.elapsed() >= TICK {
                self.attended = Instant::now();
                caller.attend(py, self.feed.watch.share())?;
            }
            match py.detach(|| self.feed.take()).transpose()? {
                Some(tours) if tours.is_empty() => return caller.attend(py, 1.0).map(|()| tours),
                Some(tours) => return Ok(tours),
                None => {}
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.pool.is_here() {
            self.feed.change(|_| self.feed.watch.halt());
        }
    }
}

/// What the search and Python share.
#[derive(Default)]
struct Feed {
    watch: Watch,
    shelf: Mutex<Shelf>,
    /// Tells either side that the shelf has changed.
    stir: Condvar,
}

#[derive(Default)]
struct Shelf {
    tours: Vec<Route>,
    /// Whether Python waits for a tour.
    is_wanted: bool,
    /// How the search ended, once it has.
    outcome: Option<PyResult<()>>,
}

impl Feed {
    fn change(&self, change: impl FnOnce(&mut Shelf)) {
        change(&mut self.shelf.lock());
        self.stir.notify_all();
    }

    /// Holds up a thread of the search while `must_wait`, unless it is to stop.
    fn pause(&self, must_wait: impl Fn(&Shelf) -> bool) -> MutexGuard<'_, Shelf> {
        let waits = |shelf: &mut Shelf| must_wait(shelf) && !self.watch.should_stop();
        let mut shelf = self.shelf.lock();
        self.stir.wait_while(&mut shelf, waits);
        shelf
    }

    fn fill(&self, job: &Job) -> Result<(), Error> {
        let mut shelve = |tour: &destrier::Route| {
            let mut shelf = self.pause(|shelf| shelf.tours.len() >= CAPACITY);
            shelf.tours.push(Route(tour.clone()));
            if shelf.tours.len() == 1 {
                self.stir.notify_all();
            }
            if self.watch.should_stop() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        job.stream(self, &mut shelve).map(drop)
    }

    /// The tours on the shelf, or how the search ended, or after a tick nothing.
    fn take(&self) -> Option<PyResult<Vec<Route>>> {
        let is_bare = |shelf: &mut Shelf| shelf.tours.is_empty() && shelf.outcome.is_none();
        let mut shelf = self.shelf.lock();
        if is_bare(&mut shelf) {
            shelf.is_wanted = true;
            self.stir.notify_all();
            self.stir.wait_while_for(&mut shelf, is_bare, TICK);
        }
        if shelf.tours.is_empty() {
            let outcome = shelf.outcome.as_mut().map(|outcome| mem::replace(outcome, Ok(())));
            return outcome.map(|outcome| outcome.map(|()| Vec::new()));
        }
        shelf.is_wanted = false;
        self.stir.notify_all();
        Some(Ok(mem::take(&mut shelf.tours)))
    }
}

impl Watcher for Feed {
    fn progress(&self, progress: Progress) {
        self.watch.progress(progress);
    }

    fn should_stop(&self) -> bool {
        drop(self.pause(|shelf| !shelf.is_wanted));
        self.watch.should_stop()
    }
}
