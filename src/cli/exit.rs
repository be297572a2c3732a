//! How a run ends: its exit code, and what it says on stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;

use super::signals;

/// A run that answers several questions ends with the highest of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Answered = 0,
    No = 1,
    Failed = 2,
    GaveUp = 3,
    HungUp = 129,
    Interrupted = 130,
    Terminated = 143,
}

impl Exit {
    /// Says what went wrong, and gives the code for it.
    pub(crate) fn report(error: &anyhow::Error) -> Self {
        let is_closed_pipe = |cause: &io::Error| cause.kind() == ErrorKind::BrokenPipe;
        if error.downcast_ref().is_some_and(is_closed_pipe) {
            return Self::Answered;
        }
        if let Some(destrier::Error::Stopped) = error.downcast_ref() {
            return Self::report_stop();
        }
        let red = AnsiColor::Red.on_default().bold();
        say(format_args!("{red}error:{red:#} {error:#}"));
        Self::Failed
    }

    /// Says why a search was stopped.
    pub(super) fn report_stop() -> Self {
        let exit = signals::received().unwrap_or(Self::GaveUp);
        say(if exit == Self::GaveUp {
            "gave up at the time limit; --time-limit raises it"
        } else {
            "stopped"
        });
        exit
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Writes a line to stderr. If that is closed, there is nobody left to tell.
pub(super) fn say(line: impl Display) {
    anstream::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}
