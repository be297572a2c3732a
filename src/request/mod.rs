//! Options as people give them, made into a [`Job`]. The command line, Python and `play` only spell them.
//!
//! ```
//! use destrier::Unwatched;
//! use destrier::report::Format;
//! use destrier::request::Request;
//!
//! let mut request = Request::default();
//! request.set("board", "5x6")?.set("kind", "closed")?.set("by", "board")?;
//! let mut csv = Vec::new();
//! request.count(&[Format::Csv])?.run(&Unwatched)?.write(&mut csv, Format::Csv)?;
//! assert_eq!(csv, b"board,closed,cycles\n5x6,480,8\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each command takes the formats that the answer is wanted in, and refuses before the search what
//! could not be written. Messages spell options as the flags of the command line.

// `question` reads the options that all commands share, and each command has a file for its own.
mod answer;
mod check;
mod compare;
mod count;
mod job;
mod question;
mod solve;
mod tours;

pub use answer::{Answer, Outcome};
pub use job::Job;

use std::ffi::OsStr;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use itertools::Itertools;
use strum::{EnumMessage, VariantArray};

use crate::board::{Piece, Wrap};
use crate::count::checkpoint::Shard;
use crate::count::{By, Engine};
use crate::puzzle::Difficulty;
use crate::question::Kind;
use crate::read::{Form, Pairs};
use crate::run::error::{Error, invalid};
use crate::solve::rule::{Rule, TieBreak};

/// The weight of something that is said beside an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// It may help, or explain a wait.
    Note,
    /// Something was assumed, or is less safe than usual.
    Warning,
    /// It is a part of the answer, such as the reason why there is no tour.
    Finding,
}

type Listener = dyn Fn(Remark, &str) + Send + Sync;

/// The options of one command. Squares stay as text until the board is known.
#[derive(Clone, Default)]
pub struct Request {
    board: Option<String>,
    holes: Option<String>,
    map: Option<Text>,
    graph: Option<Text>,
    hole_char: Option<String>,
    piece: Option<Piece>,
    wrap: Option<Wrap>,
    pairs: Option<Pairs>,

    start: Option<String>,
    played: Option<String>,
    end: Option<String>,
    kind: Option<Kind>,
    used: Option<String>,
    avoided: Option<String>,
    clues: Option<Text>,
    distinct: bool,

    by: Option<By>,
    engine: Option<Engine>,
    dry_run: bool,
    scratch: Option<PathBuf>,
    checkpoint: Option<PathBuf>,
    shard: Option<Shard>,

    limit: Option<u64>,
    seed: Option<u64>,
    minimal: bool,
    difficulty: Option<Difficulty>,
    show_ends: bool,

    order: Option<Rule>,
    tie_break: Option<TieBreak>,
    rule_only: bool,
    trials: Option<u32>,

    form: Option<Form>,
    first_step: Option<u32>,

    threads: usize,
    memory: Option<u64>,
    time_limit: Option<Duration>,

    /// The bytes of the front end itself, if `memory` is to hold them too.
    program: u64,
    listener: Option<Arc<Listener>>,
}

/// What a file holds, and what to call it in a message.
#[derive(Clone)]
struct Text {
    name: String,
    text: Arc<str>,
}

const MOST_THREADS: usize = 1024;

impl Request {
    /// The request of a front end that takes `program` bytes itself, and hears remarks.
    pub fn new(program: u64, listener: impl Fn(Remark, &str) + Send + Sync + 'static) -> Self {
        Self { program, listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// Sets the option that has the name of this flag. One without a value takes `true` or `false`,
    /// and `map`, `graph` and `clues` take their text.
    pub fn set(&mut self, option: &str, value: impl AsRef<OsStr>) -> Result<&mut Self, Error> {
        let flag = format!("--{option}");
        self.set_named(option, &flag, value.as_ref()).about(&flag).map(|()| self)
    }

    /// Sets `map`, `graph` or `clues` to the text of a file, which messages call `name`.
    pub fn set_file(&mut self, option: &str, name: &str, text: &str) -> Result<&mut Self, Error> {
        self.set_named(option, name, text.as_ref()).map(|()| self)
    }

    fn set_named(&mut self, option: &str, name: &str, value: &OsStr) -> Result<(), Error> {
        let text = &*value.to_string_lossy();
        let file = || Text { name: name.to_owned(), text: text.into() };
        let truth = || text.parse().map_err(|_| invalid!("give true or false"));
        match option {
            "board" => self.board = Some(text.into()),
            "holes" => self.holes = Some(text.into()),
            "map" => self.map = Some(file()),
            "graph" => self.graph = Some(file()),
            "hole-char" => self.hole_char = Some(text.into()),
            "piece" => self.piece = Some(text.parse()?),
            "wrap" => self.wrap = Some(word(text)?),
            "pairs" => self.pairs = Some(word(text)?),
            "start" => self.start = Some(text.into()),
            "played" => self.played = Some(text.into()),
            "end" => self.end = Some(text.into()),
            "kind" => self.kind = Some(word(text)?),
            "use" => self.used = Some(text.into()),
            "avoid" => self.avoided = Some(text.into()),
            "clues" => self.clues = Some(file()),
            "distinct" => self.distinct = truth()?,
            "by" => self.by = Some(word(text)?),
            "engine" => self.engine = Some(word(text)?),
            "dry-run" => self.dry_run = truth()?,
            "scratch" => self.scratch = Some(value.into()),
            "checkpoint" => self.checkpoint = Some(value.into()),
            "shard" => self.shard = Some(text.parse()?),
            "limit" | "number" => self.limit = Some(number(text, 1..=u64::MAX)?),
            "seed" => self.seed = Some(number(text, 0..=u64::MAX)?),
            "minimal" => self.minimal = truth()?,
            "difficulty" => self.difficulty = Some(word(text)?),
            "show-ends" => self.show_ends = truth()?,
            "order" => self.order = Some(move_order(text)?),
            "tie-break" => self.tie_break = Some(word(text)?),
            "rule-only" => self.rule_only = truth()?,
            "trials" => self.trials = Some(number(text, 1..=u32::MAX)?),
            "as" => self.form = Some(word(text)?),
            "first-step" => self.first_step = Some(number(text, 0..=1)?),
            "threads" => self.threads = number(text, 0..=MOST_THREADS)?,
            "memory" => self.memory = Some(size(text)?),
            "time-limit" => self.time_limit = Some(time(text)?),
            _ => return Err(invalid!("there is no such option")),
        }
        Ok(())
    }

    fn say(&self, remark: Remark, line: impl Display) {
        self.listener.iter().for_each(|listener| listener(remark, &line.to_string()));
    }

    fn note(&self, line: impl Display) {
        self.say(Remark::Note, line);
    }
}

/// Puts the option or the file that is at fault before a message.
trait About {
    fn about(self, source: &str) -> Self;
}

impl<T> About for Result<T, Error> {
    fn about(self, source: &str) -> Self {
        self.map_err(|error| invalid!("{source}: {error}"))
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(invalid!("{otherwise}")) }
}

fn word<T: FromStr + VariantArray + EnumMessage>(text: &str) -> Result<T, Error> {
    let words = || T::VARIANTS.iter().flat_map(T::get_serializations).join("', '");
    text.parse().map_err(|_| invalid!("'{text}' is none of '{}'", words()))
}

fn number<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, Error> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| invalid!("give a whole number from {} to {}", range.start(), range.end()))
}

fn move_order(text: &str) -> Result<Rule, Error> {
    let digits = text.bytes().filter(|byte| !b", ".contains(byte));
    Rule::new().with_move_order(&digits.map(|byte| byte.wrapping_sub(b'0')).collect_vec())
}

/// A bare prefix is a power of 1024, as it is for `ulimit` and Slurm.
fn size(text: &str) -> Result<u64, Error> {
    let is_bare_prefix = text.ends_with(['k', 'm', 'g', 't', 'K', 'M', 'G', 'T']);
    let size = format!("{text}{}", if is_bare_prefix { "iB" } else { "" }).parse::<ByteSize>();
    size.map(|size| size.0).map_err(|_| invalid!("write a size like 500M or 2G"))
}

/// A bare number is seconds, and letter case says nothing.
fn time(text: &str) -> Result<Duration, Error> {
    let text = text.to_lowercase();
    let time = match text.parse::<f64>() {
        _ if text == "none" => Some(Duration::MAX),
        Ok(seconds) if seconds > 0.0 => {
            Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => humantime::parse_duration(&text).ok().filter(|time| !time.is_zero()),
    };
    time.ok_or_else(|| invalid!("write a time above zero, like 30s, 5m or 2h, or none"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_either_case() {
        let seconds = |text: &str| time(text).unwrap().as_secs();
        assert_eq!(["30S", "2H", "1H 30MIN", "30M", "90"].map(seconds), [30, 7200, 5400, 1800, 90]);
        assert!(["0", "0s", "-1", "nan", "soon", ""].iter().all(|text| time(text).is_err()));
    }
}
