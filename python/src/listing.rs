//! `tours`: a search that goes on only while Python waits for it.
//!
//! It puts each tour on a [`Shelf`] as soon as it is found, and Python takes all that are there. A
//! batch of a fixed size would hold back a tour while the next took hours to find.

use std::mem;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use bytesize::MIB;
use destrier::{Board, Error, Lister, Progress, Question, Unwatched, Watcher, needs};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::{exception, guarded};
use crate::keywords::Keywords;
use crate::memory::Needs;
use crate::pool::Pool;
use crate::route::Route;
use crate::search::{Search, TICK, Watch};

/// The most tours on the shelf.
const CAPACITY: usize = 4096;

#[pyclass(module = "destrier._native")]
pub(crate) struct Listing {
    board: Arc<Board>,
    search: Search,
    /// The tours, until the first is asked for.
    unstarted: Option<(Lister, Question)>,
    running: Option<Running>,
}

#[pymethods]
impl Listing {
    #[new]
    fn new(keywords: Keywords) -> PyResult<Self> {
        guarded(|| {
            let question = keywords.question()?;
            let search =
                Search::new(&keywords, Needs { once: needs::FINDER, per_thread: 64 * MIB })?;
            let is_distinct = keywords.is_true("distinct")?;
            let lister = if is_distinct { Lister::new().distinct() } else { Lister::new() };
            lister.tours(&question, &Unwatched).map(drop).map_err(exception)?;
            let unstarted = Some((lister, question.clone()));
            Ok(Self { board: Arc::new(question.board().clone()), search, unstarted, running: None })
        })
    }

    /// The next tours, or none once they have ended.
    fn take(&mut self, py: Python<'_>) -> PyResult<Vec<Route>> {
        if let Some(tours) = self.unstarted.take() {
            self.running = Some(Running::start(py, &self.search, tours)?);
        }
        let Some(running) = &mut self.running else { return Ok(Vec::new()) };
        let tours = running.take(py, &self.search)?;
        Ok(tours.into_iter().map(|tour| Route::on(&self.board, tour)).collect())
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
    fn start(py: Python<'_>, search: &Search, tours: (Lister, Question)) -> PyResult<Self> {
        let pool = Pool::borrow(py, search.threads)?;
        let feed =
            Arc::new(Feed { watch: search.watch(), shelf: Mutex::default(), stir: Condvar::new() });
        let own = Arc::clone(&feed);
        pool.rayon().spawn(move || {
            let outcome = guarded(|| own.fill(&tours.0, &tours.1).map_err(exception));
            own.change(|shelf| shelf.outcome = Some(outcome));
        });
        Ok(Self { feed, pool, attended: Instant::now() })
    }

    fn take(&mut self, py: Python<'_>, search: &Search) -> PyResult<Vec<destrier::Route>> {
        if !self.pool.is_here() {
            return Err(PyRuntimeError::new_err("tours that were begun cannot go on after a fork"));
        }
        loop {
            if self.attended.elapsed() >= TICK {
                self.attended = Instant::now();
                search.attend(py, self.feed.watch.share())?;
            }
            match py.detach(|| self.feed.take()).transpose()? {
                Some(tours) if tours.is_empty() => return search.attend(py, 1.0).map(|()| tours),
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
struct Feed {
    watch: Watch,
    shelf: Mutex<Shelf>,
    /// Tells either side that the shelf has changed.
    stir: Condvar,
}

#[derive(Default)]
struct Shelf {
    tours: Vec<destrier::Route>,
    /// Whether Python waits for a tour.
    is_wanted: bool,
    /// How the search ended, once it has.
    outcome: Option<PyResult<()>>,
}

impl Feed {
    fn lock(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Shelf)) {
        change(&mut self.lock());
        self.stir.notify_all();
    }

    /// Holds up a thread of the search while `must_wait`, unless it is to stop.
    fn pause(&self, must_wait: impl Fn(&Shelf) -> bool) -> MutexGuard<'_, Shelf> {
        let waits = |shelf: &mut Shelf| must_wait(shelf) && !self.watch.should_stop();
        self.stir.wait_while(self.lock(), waits).unwrap_or_else(PoisonError::into_inner)
    }

    fn fill(&self, lister: &Lister, question: &Question) -> Result<(), Error> {
        for tour in lister.tours(question, self)? {
            let tour = tour?;
            let mut shelf = self.pause(|shelf| shelf.tours.len() >= CAPACITY);
            self.watch.carry_on()?;
            shelf.tours.push(tour);
            if shelf.tours.len() == 1 {
                self.stir.notify_all();
            }
        }
        Ok(())
    }

    /// The tours on the shelf, or how the search ended, or after a tick nothing.
    fn take(&self) -> Option<PyResult<Vec<destrier::Route>>> {
        let is_bare = |shelf: &mut Shelf| shelf.tours.is_empty() && shelf.outcome.is_none();
        let mut shelf = self.lock();
        if is_bare(&mut shelf) {
            shelf.is_wanted = true;
            self.stir.notify_all();
            let waited = self.stir.wait_timeout_while(shelf, TICK, is_bare);
            shelf = waited.unwrap_or_else(PoisonError::into_inner).0;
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
