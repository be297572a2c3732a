//! One call: its keywords as a request, and its job on threads of its own.
//!
//! Only the caller's thread touches Python. It waits without the GIL, and wakes now and then to
//! hear of Ctrl-C, to pass on warnings, and to call `progress`.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use destrier::read::input;
use destrier::request::{Answer, Job, Outcome, Remark, Request};
use destrier::{Error, Progress, Watcher};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::error::{exception, guarded};
use crate::memory;
use crate::pool::Pool;
use crate::report::Report;
use crate::route::{Route, is_drawn};

/// How long the caller's thread sleeps at a time.
pub(crate) const TICK: Duration = Duration::from_millis(100);

/// The package's `Call`.
#[derive(FromPyObject)]
pub(crate) struct Call {
    options: Vec<(String, String)>,
    paths: Vec<(String, PathBuf)>,
    tour: String,
    files: Vec<PathBuf>,
    formats: Vec<String>,
    progress: Option<Py<PyAny>>,
    warn: Py<PyAny>,
}

/// The caller's side of a search.
pub(crate) struct Caller {
    progress: Option<Py<PyAny>>,
    warn: Py<PyAny>,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Call {
    /// What `make` makes of its request, and the caller, who has heard any warnings.
    pub(crate) fn prepare<T: Send>(
        &self,
        py: Python<'_>,
        make: impl FnOnce(Request) -> Result<T, Error> + Send,
    ) -> PyResult<(T, Caller)> {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let heard = Arc::clone(&warnings);
        let mut request = Request::new(0, move |remark, line| {
            if remark == Remark::Warning {
                heard.lock().push(line.to_owned());
            }
        });
        for (option, value) in &self.options {
            request.set(option, value).map_err(exception)?;
        }
        for (option, path) in &self.paths {
            request.set(option, path).map_err(exception)?;
        }
        let made = py.detach(|| make(request)).map_err(exception)?;
        let progress = self.progress.as_ref().map(|progress| progress.clone_ref(py));
        let caller = Caller { progress, warn: self.warn.clone_ref(py), warnings };
        caller.pass_on_warnings(py).map(|()| (made, caller))
    }
}

/// An answer, as the package takes it.
#[derive(IntoPyObject)]
pub(crate) struct Reply {
    report: Report,
    is_drawn: bool,
    /// In JSON.
    facts: String,
    route: Option<Route>,
    tours: Vec<Route>,
    puzzles: Vec<Reply>,
}

impl Reply {
    fn of(answer: Answer) -> Self {
        Self {
            is_drawn: answer.board().is_none_or(is_drawn),
            facts: answer.facts().to_string(),
            route: answer.route().map(Route),
            tours: Vec::new(),
            puzzles: Vec::new(),
            report: Report::of(answer),
        }
    }
}

#[pyfunction]
pub(crate) fn ask(py: Python<'_>, command: &str, call: Call) -> PyResult<Reply> {
    guarded(|| {
        let (answer, tours) = if command == "check" {
            (call.prepare(py, |request| request.check(&call.tour))?.0, Vec::new())
        } else {
            let formats = Vec::from_iter(call.formats.iter().filter_map(|name| name.parse().ok()));
            let (job, caller) = call.prepare(py, |request| match command {
                "count" => request.count(&[]),
                "merge" => request.merge(&call.files, &[]),
                "sample" => request.sample(),
                "solve" => request.solve(&[]),
                "hint" => request.hint(&[]),
                "compare" => request.compare(&formats),
                "puzzle" | "worksheet" => request.puzzle(),
                _ => Err(Error::Invalid(format!("there is no command {command}"))),
            })?;
            caller.run(py, job)?
        };
        if answer.outcome() == Outcome::Unsettled && !answer.puzzles().is_empty() {
            answer
                .afterword()
                .iter()
                .try_for_each(|(_, line)| call.warn.call1(py, (line,)).map(drop))?;
        }
        Ok(py.detach(|| match command {
            "sample" => Reply {
                tours: tours.iter().cloned().map(Route).collect(),
                report: Report::listing(tours),
                ..Reply::of(answer)
            },
            "worksheet" => Reply {
                puzzles: answer.puzzles().into_iter().map(Reply::of).collect(),
                ..Reply::of(answer)
            },
            _ => Reply::of(answer),
        }))
    })
}

impl Caller {
    /// Runs a job to its end. If a signal's handler or `progress` raises, that stops it.
    fn run(&self, py: Python<'_>, job: Job) -> PyResult<(Answer, Vec<destrier::Route>)> {
        let pool = Pool::borrow(py, job.threads(|_| true).map_err(exception)?)?;
        let ((sender, mut receiver), watch) = (mpsc::channel(), Arc::<Watch>::default());
        let own = Arc::clone(&watch);
        pool.rayon().spawn(move || _ = sender.send(guarded(|| work(&job, &own))));
        let mut attended = Ok(());
        let outcome = loop {
            let receiver = &mut receiver;
            if let Ok(outcome) = py.detach(move || receiver.recv_timeout(TICK)) {
                break outcome;
            }
            attended = attended.and_then(|()| self.attend(py, watch.share()));
            if attended.is_err() {
                watch.halt();
            }
        };
        pool.give_back(py);
        let answer = attended.and(outcome)?;
        self.attend(py, 1.0).map(|()| answer)
    }

    /// Runs the handlers of any signals, and tells `progress` the share that is done.
    pub(crate) fn attend(&self, py: Python<'_>, share: f64) -> PyResult<()> {
        py.check_signals()?;
        self.pass_on_warnings(py)?;
        self.progress.iter().try_for_each(|progress| progress.call1(py, (share,)).map(drop))
    }

    fn pass_on_warnings(&self, py: Python<'_>) -> PyResult<()> {
        let warnings = std::mem::take(&mut *self.warnings.lock());
        warnings.into_iter().try_for_each(|line| self.warn.call1(py, (line,)).map(drop))
    }
}

fn work(job: &Job, watch: &Watch) -> PyResult<(Answer, Vec<destrier::Route>)> {
    let search = |watcher: &dyn Watcher| {
        let mut tours = Vec::new();
        let answer = job.stream(watcher, &mut |tour| {
            tours.push(tour.clone());
            ControlFlow::Continue(())
        })?;
        if answer.outcome() == Outcome::Stopped { Err(Error::Stopped) } else { Ok((answer, tours)) }
    };
    memory::share(watch, job.time_limit(), search).map_err(exception)
}

/// What the caller's thread and those of its search tell each other.
#[derive(Default)]
pub(crate) struct Watch {
    is_halted: AtomicBool,
    /// The bits of a float. Those that are not negative sort as their bits do.
    share: AtomicU64,
}

impl Watch {
    pub(crate) fn halt(&self) {
        self.is_halted.store(true, Relaxed);
    }

    pub(crate) fn share(&self) -> f64 {
        f64::from_bits(self.share.load(Relaxed))
    }
}

impl Watcher for Watch {
    fn progress(&self, progress: Progress) {
        if progress.share() > 0.0 {
            self.share.fetch_max(progress.share().to_bits(), Relaxed);
        }
    }

    fn should_stop(&self) -> bool {
        self.is_halted.load(Relaxed)
    }
}

/// The text of a file, in any encoding that the command line reads.
#[pyfunction]
pub(crate) fn read_file(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
    };
    guarded(|| py.detach(|| File::open(&path).and_then(input::read_text)).map_err(named))
}
