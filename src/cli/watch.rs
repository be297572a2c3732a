//! Watching a search: the progress bar, the time limit, and the early warning of a long job.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use destrier::{Progress, Watcher};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::exit::say;
use super::resources::{SearchFlags, When};
use super::signals;
use destrier::report::Grouped;

const REDRAW: Duration = Duration::from_millis(100);
const PLAIN_LINE: Duration = Duration::from_secs(3);
/// By then a job's pace says whether it is long.
const WARN_AFTER: Duration = Duration::from_secs(3);
const LONG: Duration = Duration::from_secs(60 * 60);
/// The time limit of a search for one tour, unless a flag gives another.
const PATIENCE: Duration = Duration::from_secs(60);
const BAR_STEPS: u64 = 10_000;

/// What is being watched.
#[derive(Clone, Copy)]
pub(super) enum Job {
    /// Finding tours, perhaps only up to a limit. If that will take hours, the advice is given.
    Tours { limit: Option<u64>, advice: &'static str },
    /// Other work, of which the share done is known.
    Work,
    /// Looking for one tour, which may turn up at any time.
    Hunt,
    /// Finding out how much work there is.
    Plan,
}

pub(super) struct Watch {
    job: Job,
    began: Instant,
    time_limit: Duration,
    bar: ProgressBar,
    prints_lines: bool,
    is_quiet: bool,
    memory: Option<u64>,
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
        self.tours < u64::MAX && (self.tours > 0 || self.exact_since.is_none())
    }
}

impl Watch {
    pub(super) fn new(flags: &SearchFlags, job: Job) -> Self {
        let (is_terminal, is_hunt) =
            (io::stderr().is_terminal(), matches!(job, Job::Hunt | Job::Plan));
        let when = if flags.quiet { When::Never } else { flags.progress };
        let target = match when {
            When::Auto | When::Always if is_terminal => ProgressDrawTarget::stderr(),
            _ => ProgressDrawTarget::hidden(),
        };
        let template = if is_hunt { "{spinner} {msg}" } else { "{bar:24.cyan/blue} {wide_msg}" };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(Some(BAR_STEPS), target);
        let next_draw = if is_hunt { 10 * REDRAW } else { Duration::ZERO };
        let seen = Seen { next_draw, next_line: PLAIN_LINE, ..Seen::default() };
        Self {
            job,
            is_quiet: flags.quiet,
            began: Instant::now(),
            time_limit: flags.time_limit.unwrap_or(if matches!(job, Job::Hunt) {
                PATIENCE
            } else {
                Duration::MAX
            }),
            prints_lines: when == When::Always && bar.is_hidden() && !is_hunt,
            bar: bar.with_style(style.progress_chars("━╸─")),
            memory: None,
            seen: Mutex::new(seen),
        }
    }

    pub(super) fn with_memory(self, memory: Option<u64>) -> Self {
        Self { memory, ..self }
    }

    /// Runs `search`. The bar then stays on view, unless the search failed or was a hunt.
    pub(super) fn over<T, E>(self, search: impl FnOnce(&Self) -> Result<T, E>) -> Result<T, E> {
        let outcome = search(&self);
        if outcome.is_err() || matches!(self.job, Job::Hunt | Job::Plan) {
            self.bar.finish_and_clear();
            return outcome;
        }
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let message =
            format!("{} in {:.2} s", self.done(&seen), self.began.elapsed().as_secs_f64());
        self.bar.set_position((seen.share * BAR_STEPS as f64) as u64);
        self.bar.abandon_with_message(message.clone());
        if self.prints_lines {
            say(message);
        } else if !self.bar.is_hidden() {
            say("");
        }
        outcome
    }

    /// Hides the bar while `write` uses the terminal.
    pub(super) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    /// Says something that is neither an answer nor an error.
    pub(super) fn note(&self, line: impl Display) {
        if !self.is_quiet {
            self.suspend(|| say(line));
        }
    }

    fn done(&self, seen: &Seen) -> String {
        let percent = (seen.share * 1000.0).floor() / 10.0;
        match self.job {
            Job::Tours { .. } if seen.counts_tours() => {
                format!("{percent}%, {} tours", Grouped(seen.tours))
            }
            Job::Tours { .. } | Job::Work => format!("{percent}%"),
            Job::Hunt | Job::Plan => "searching".to_owned(),
        }
    }

    fn show(&self, seen: &mut Seen, elapsed: Duration) {
        seen.next_draw = elapsed + REDRAW;
        let worked = elapsed.saturating_sub(seen.exact_since.unwrap_or_default());
        let left = worked.as_secs_f64() * (1.0 - seen.share) / seen.share;
        let left = Duration::try_from_secs_f64(left).ok();
        let message = match (self.job, left) {
            (Job::Plan, _) => format!("planning for {}", HumanDuration(elapsed)),
            (Job::Hunt, _) => format!("searching for {}", HumanDuration(elapsed)),
            _ if seen.exact_since.is_some() && seen.share == 0.0 => "planning".to_owned(),
            _ if elapsed < 10 * REDRAW => self.done(seen),
            (_, Some(left)) if left.as_secs() < 1 << 32 => {
                format!("{}, {} left", self.done(seen), HumanDuration(left))
            }
            _ => format!("{}, no end in sight yet", self.done(seen)),
        };
        if self.prints_lines && elapsed >= seen.next_line {
            seen.next_line = elapsed + PLAIN_LINE;
            say(&message);
        }
        self.bar.set_message(message);
        self.bar.set_position((seen.share * BAR_STEPS as f64) as u64);
        if let Job::Tours { advice, .. } = self.job
            && !seen.has_warned
            && seen.exact_since.is_none()
            && elapsed >= WARN_AFTER
            && left.is_none_or(|left| left >= LONG)
        {
            seen.has_warned = true;
            self.note(format_args!("At this pace the job will take hours, or longer.\n{advice}"));
        }
    }
}

impl Watcher for Watch {
    fn memory(&self) -> Option<u64> {
        self.memory
    }

    fn progress(&self, progress: Progress) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.tours = seen.tours.max(progress.tours());
        seen.share = seen.share.max(progress.share());
        if !progress.is_exact() && progress.share() < 1.0 {
            seen.exact_since = None;
        } else if seen.share == 0.0 {
            seen.exact_since = Some(self.began.elapsed());
        }
        if let Job::Tours { limit: Some(limit), .. } = self.job {
            seen.share = seen.share.max(seen.tours as f64 / limit as f64);
        }
    }

    /// A search asks this all the time, even when it has no progress to report, so it also draws.
    fn should_stop(&self) -> bool {
        let elapsed = self.began.elapsed();
        if let Ok(mut seen) = self.seen.try_lock()
            && elapsed >= seen.next_draw
        {
            self.show(&mut seen, elapsed);
        }
        elapsed >= self.time_limit || signals::received().is_some()
    }
}
