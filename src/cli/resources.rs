//! The flags that say how a search may run: threads, memory, time and progress.

use std::fmt::Display;
use std::num::NonZero;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::{ByteSize, MIB};
use clap::{Args, ValueEnum};

use super::addresses;
use super::exit::{say, warn};

const MOST_THREADS: u16 = 1024;

#[derive(Args)]
#[command(next_help_heading = "The search")]
pub(super) struct SearchFlags {
    /// Threads to use; 0 is every core, or RAYON_NUM_THREADS
    #[arg(short = 'j', long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=i64::from(MOST_THREADS)))]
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
    /// What a count needs, without a checkpoint.
    pub(super) const COUNT: Self = Self { once: 4 * MIB, per_thread: MIB };
    /// A thread's stack, with its guards.
    const STACK: u64 = 2 * MIB + MIB / 8;

    pub(super) fn bytes(self, threads: u64) -> u64 {
        Self::PROGRAM + self.once + threads * self.per_thread
    }

    /// The addresses still to be taken, which is what `ulimit -v` counts.
    fn addresses(self, threads: u64) -> u64 {
        self.bytes(threads) + (threads - 1) * Self::STACK
    }
}

impl SearchFlags {
    /// Starts rayon's pool, and gives the bytes that `--memory` leaves for a cache. Unless `-j`
    /// says otherwise, it starts only the threads that the memory has room for.
    pub(super) fn start(&self, needs: Needs) -> Result<Option<u64>> {
        let is_within_flag = |threads| self.memory.is_none_or(|m| m.0 >= needs.bytes(threads));
        let is_granted = |threads| addresses::are_granted(needs.addresses(threads));
        let threads = match self.threads {
            0 => (2..=usual_threads()).rfind(|&n| is_within_flag(n) && is_granted(n)).unwrap_or(1),
            threads => threads.into(),
        };
        let least = needs.bytes(threads);
        ensure!(
            is_within_flag(threads),
            "--memory is too small to run in: this needs at least {}M",
            least.div_ceil(MIB)
        );
        ensure!(
            is_granted(threads),
            "there is too little memory: this needs {}M more than it has taken so far; {}",
            needs.addresses(threads).div_ceil(MIB),
            if threads > 1 {
                "raise ulimit -v, or try fewer threads with -j"
            } else {
                "raise ulimit -v"
            }
        );
        addresses::spare(needs.addresses(threads), threads - 1);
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

fn cores() -> u64 {
    std::thread::available_parallelism().map_or(1, NonZero::get) as u64
}

/// As in any program that uses rayon, a variable that is no number above zero is passed over.
fn usual_threads() -> u64 {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    asked.map_or_else(cores, NonZero::<u64>::get).min(MOST_THREADS.into())
}

fn read_size(text: &str) -> Result<ByteSize, &'static str> {
    let is_bare_prefix = text.ends_with(['k', 'm', 'g', 't', 'K', 'M', 'G', 'T']);
    let size = format!("{text}{}", if is_bare_prefix { "iB" } else { "" }).parse();
    size.or(Err("write a size like 500M or 2G"))
}

fn read_duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let duration = (text == "none").then_some(Duration::MAX).or_else(seconds);
    let duration = duration.or_else(|| humantime::parse_duration(&lower_but_months(text)).ok());
    duration
        .filter(|time| !time.is_zero())
        .ok_or("write a time above zero, like 30s, 5m or 2h, or none")
}

/// Each number and each word of a time.
fn terms(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().chunk_by(|one, next| one.is_ascii_alphabetic() == next.is_ascii_alphabetic())
}

/// A lone `M` means months. In every other unit, case says nothing.
fn lower_but_months(text: &str) -> String {
    let lower = |term: &[u8]| if term == b"M" { term.to_vec() } else { term.to_ascii_lowercase() };
    String::from_utf8_lossy(&Vec::from_iter(terms(text).flat_map(lower))).into_owned()
}

pub(super) fn warn_of_months(time_limit: &str) {
    if terms(time_limit).any(|term| term == b"M") {
        let minutes = time_limit.to_lowercase();
        warn(format_args!(
            "in --time-limit {time_limit}, M is months; for minutes, write {minutes}"
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_either_case_but_for_months() {
        let seconds = |text: &str| read_duration(text).unwrap().as_secs();
        assert_eq!(["30S", "2H", "1H 30MIN", "30m", "90"].map(seconds), [30, 7200, 5400, 1800, 90]);
        assert_eq!(seconds("1M"), seconds("1month"));
    }
}
