//! The flags that say how a search may run: threads, memory, time and progress.

use std::fmt::Display;
use std::num::NonZero;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::{ByteSize, MIB};
use clap::{Args, ValueEnum};

use super::exit::say;

#[derive(Args)]
#[command(next_help_heading = "The search")]
pub(super) struct SearchFlags {
    /// Threads to use; 0 is every core
    #[arg(short = 'j', long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
    /// The most memory for the whole process, like 500M or 2G (GiB) [default: 3/4 of what is free]
    #[arg(long, value_name = "SIZE", value_parser = read_size)]
    memory: Option<ByteSize>,
    /// Give up after this long, like 30s or 2h [default: none, but 60s for solve and hint]
    #[arg(long, value_name = "TIME", value_parser = read_duration)]
    pub(super) time_limit: Option<Duration>,
    /// Show progress on stderr; off a terminal, `always` prints a line every few seconds
    #[arg(long, value_name = "WHEN", value_enum, default_value = "auto")]
    pub(super) progress: When,
    /// Print only answers and errors
    #[arg(short, long)]
    pub(super) quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

/// The bytes that a command needs besides its cache and the program itself.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) once: u64,
    pub(super) per_thread: u64,
}

impl Needs {
    const PROGRAM: u64 = 12 * MIB;
    /// What a search for one tour, or for the longest path, remembers at most.
    pub(super) const FINDER: u64 = 32 * MIB;
}

impl SearchFlags {
    /// Starts rayon's pool, and gives the bytes that `--memory` leaves for a cache. Unless `-j`
    /// says otherwise, it starts only the threads that the memory has room for.
    pub(super) fn start(&self, needs: Needs) -> Result<Option<u64>> {
        let once = Needs::PROGRAM + needs.once;
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get) as u64;
        let room = self.memory.map_or(u64::MAX, |memory| memory.0.saturating_sub(once));
        let threads = match self.threads {
            0 => cores().min(room / needs.per_thread.max(1)).max(1),
            threads => threads.into(),
        };
        let least = once + threads * needs.per_thread;
        ensure!(
            self.memory.is_none_or(|memory| memory.0 >= least),
            "--memory is too small to run in: this needs at least {}M",
            least.div_ceil(MIB)
        );
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize);
        pool.use_current_thread()
            .build_global()
            .context("cannot start the threads; try fewer with -j")?;
        Ok(self.memory.map(|memory| memory.0 - least))
    }

    /// Says something that is neither an answer nor an error.
    pub(super) fn note(&self, line: impl Display) {
        if !self.quiet {
            say(line);
        }
    }
}

fn read_size(text: &str) -> Result<ByteSize, &'static str> {
    let is_bare_prefix = text.ends_with(['k', 'm', 'g', 't', 'K', 'M', 'G', 'T']);
    let size = format!("{text}{}", if is_bare_prefix { "iB" } else { "" }).parse();
    size.or(Err("write a size like 500M or 2G"))
}

fn read_duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let duration = (text == "none").then_some(Duration::MAX).or_else(seconds);
    let duration = duration.or_else(|| humantime::parse_duration(text).ok());
    duration
        .filter(|time| !time.is_zero())
        .ok_or("write a time above zero, like 30s, 5m or 2h, or none")
}
