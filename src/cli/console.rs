//! What goes to stderr during a run: remarks, the progress bar, and the early warning of a long job.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::{Duration, Instant};

use destrier::report::Grouped;
use destrier::request::{Answer, Job, Outcome, Remark};
use destrier::{Progress, Watcher};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use parking_lot::Mutex;

use super::exit::say;
use super::{Exit, signals};

const REDRAW: Duration = Duration::from_millis(100);
const PLAIN_LINE: Duration = Duration::from_secs(3);
/// By then a job's pace says whether it is long.
const WARN_AFTER: Duration = Duration::from_secs(3);
const LONG: Duration = Duration::from_secs(60 * 60);
const BAR_STEPS: u64 = 10_000;

/// How a job's progress is shown.
#[derive(Clone, Copy)]
pub(super) enum Gauge {
    /// The share done and the tours found, perhaps only up to a limit.
    Tours { limit: Option<u64> },
    /// The share done.
    Share,
    /// The time spent on this, which may end at any moment.
    Spinner(&'static str),
}

#[derive(Clone, Default)]
pub(super) struct Console {
    is_quiet: bool,
    draws_bar: bool,
    prints_lines: bool,
    /// The bar on view, which must make way for any line.
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    pub(super) fn new(is_quiet: bool, progress: Option<&str>) -> Self {
        let progress = progress.filter(|&when| when != "never" && !is_quiet);
        let draws_bar = progress.is_some() && io::stderr().is_terminal();
        let prints_lines = progress == Some("always") && !draws_bar;
        Self { is_quiet, draws_bar, prints_lines, bar: Arc::default() }
    }

    pub(super) fn remark(&self, remark: Remark, line: &str) {
        if !self.is_quiet || remark == Remark::Finding {
            self.suspend(|| say(line));
        }
    }

    /// Hides the bar while `write` uses the terminal.
    pub(super) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        let bar = self.bar.lock().clone();
        match bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Says what follows an answer, and gives its exit code.
    pub(super) fn conclude(&self, answer: &Answer) -> Exit {
        answer.afterword().iter().for_each(|(remark, line)| self.remark(*remark, line));
        match answer.outcome() {
            Outcome::Answered => Exit::Answered,
            Outcome::No => Exit::No,
            Outcome::Unsettled => Exit::GaveUp,
            Outcome::Stopped => Exit::report_stop(),
        }
    }

    /// Runs `search` under a gauge. A bar then stays on view, unless the search failed.
    pub(super) fn watch<T, E>(
        &self,
        job: &Job,
        gauge: Gauge,
        search: impl FnOnce(&dyn Watcher) -> Result<T, E>,
    ) -> Result<T, E> {
        let (template, next_draw) = match gauge {
            Gauge::Spinner(_) => ("{spinner} {msg}", 10 * REDRAW),
            _ => ("{bar:24.cyan/blue} {wide_msg}", Duration::ZERO),
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let target =
            if self.draws_bar { ProgressDrawTarget::stderr } else { ProgressDrawTarget::hidden };
        let bar = ProgressBar::with_draw_target(Some(BAR_STEPS), target());
        let bar = bar.with_style(style.progress_chars("━╸─"));
        *self.bar.lock() = Some(bar.clone());
        let seen = Mutex::new(Seen { next_draw, next_line: PLAIN_LINE, ..Seen::default() });
        let watch = Watch { console: self, job, gauge, began: Instant::now(), bar, seen };
        let outcome = search(&watch);
        *self.bar.lock() = None;
        watch.finish(outcome.is_ok());
        outcome
    }
}

struct Watch<'a> {
    console: &'a Console,
    job: &'a Job,
    gauge: Gauge,
    began: Instant,
    bar: ProgressBar,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    share: f64,
    tours: u64,
    next_draw: Duration,
    next_line: Duration,
    has_warned: bool,
    /// When a search that knows its whole work ended its planning.
    exact_since: Option<Duration>,
}

impl Seen {
    /// A sweep finds its tours only at its end, and they may be too many to be told.
    fn counts_tours(&self) -> bool {
        (1..u64::MAX).contains(&self.tours)
    }
}

impl Watch<'_> {
    fn finish(&self, has_answer: bool) {
        let seen = self.seen.lock();
        if !has_answer || seen.share == 0.0 || matches!(self.gauge, Gauge::Spinner(_)) {
            return self.bar.finish_and_clear();
        }
        let message =
            format!("{} in {:.2} s", self.done(&seen), self.began.elapsed().as_secs_f64());
        self.bar.set_position((seen.share * BAR_STEPS as f64) as u64);
        self.bar.abandon_with_message(message.clone());
        if self.console.prints_lines {
            say(message);
        } else if !self.bar.is_hidden() {
            say("");
        }
    }

    fn done(&self, seen: &Seen) -> String {
        let percent = (seen.share * 1000.0).floor() / 10.0;
        match self.gauge {
            Gauge::Tours { .. } if seen.counts_tours() => {
                format!("{percent}%, {} tours", Grouped(seen.tours))
            }
            _ => format!("{percent}%"),
        }
    }

    fn show(&self, seen: &mut Seen, elapsed: Duration) {
        seen.next_draw = elapsed + REDRAW;
        if let Gauge::Spinner(doing) = self.gauge {
            return self.bar.set_message(format!("{doing} for {}", HumanDuration(elapsed)));
        }
        let worked = elapsed.saturating_sub(seen.exact_since.unwrap_or_default());
        let left = worked.as_secs_f64() * (1.0 - seen.share) / seen.share;
        let left = Duration::try_from_secs_f64(left).ok();
        let message = match left {
            _ if seen.exact_since.is_some() && seen.share == 0.0 => "planning".to_owned(),
            _ if elapsed < 10 * REDRAW => self.done(seen),
            Some(left) if left.as_secs() < 1 << 32 => {
                format!("{}, {} left", self.done(seen), HumanDuration(left))
            }
            _ => format!("{}, no end in sight yet", self.done(seen)),
        };
        if self.console.prints_lines && elapsed >= seen.next_line {
            seen.next_line = elapsed + PLAIN_LINE;
            say(&message);
        }
        self.bar.set_message(message);
        self.bar.set_position((seen.share * BAR_STEPS as f64) as u64);
        let is_long = seen.exact_since.is_none() && left.is_none_or(|left| left >= LONG);
        if is_long && elapsed >= WARN_AFTER && !std::mem::replace(&mut seen.has_warned, true) {
            let lines = [&["At this pace the job will take hours, or longer."], self.job.advice()];
            self.console.remark(Remark::Note, &lines.concat().join("\n"));
        }
    }
}

impl Watcher for Watch<'_> {
    fn progress(&self, progress: Progress) {
        let mut seen = self.seen.lock();
        seen.tours = seen.tours.max(progress.tours());
        seen.share = seen.share.max(progress.share());
        if !progress.is_exact() && progress.share() < 1.0 {
            seen.exact_since = None;
        } else if seen.share == 0.0 {
            seen.exact_since = Some(self.began.elapsed());
        }
        if let Gauge::Tours { limit: Some(limit) } = self.gauge {
            seen.share = seen.share.max(seen.tours as f64 / limit as f64);
        }
    }

    /// A search asks this all the time, even when it has no progress to report, so it also draws.
    fn should_stop(&self) -> bool {
        let elapsed = self.began.elapsed();
        if let Some(mut seen) = self.seen.try_lock()
            && elapsed >= seen.next_draw
        {
            self.show(&mut seen, elapsed);
        }
        signals::received().is_some()
    }
}
