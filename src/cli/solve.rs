//! `destrier solve` and `hint`: one route, and whether a position still has one.

use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use clap::Command;
use destrier::read::input::Blocks;
use destrier::report::{HINT_FORMATS, ROUTE_FORMATS};
use destrier::request::Job;

use super::call::Call;
use super::console::Gauge;
use super::flags::{self, switch};
use super::{Exit, signals, threads};

const EXAMPLES: &str = "\
Each square of --start gets its own answer. `--start -` reads them from stdin, one a line.

Examples:
  destrier solve -b 8 -s e4                      A tour of the chessboard, as a grid
  destrier solve -b 50 --kind closed -o 50.svg   A picture of a closed tour
  destrier solve -b 5 -s c5 --rule-only          Where Warnsdorff's rule gets stuck
  destrier solve --clues puzzle.txt              Fill in a grid that has a few numbers
  echo '1 1' | destrier solve -s - -f arrows";

const HINT_EXAMPLES: &str = "\
Examples:
  destrier hint --played 'a1 b3 c5'                    Which moves keep a 6x6 tour alive?
  destrier hint -b 8 --played 'e4 g5 h7' --kind closed
  destrier hint --clues puzzle.txt                     The next square of a puzzle, and why";

const SEARCHING: Gauge = Gauge::Spinner("searching");

type Jobs<'a> = Box<dyn Iterator<Item = Result<Job>> + 'a>;

pub(super) fn solve_command() -> Command {
    let rule_only = switch("rule-only", "Show the bare rule's route, even where it gets stuck");
    Command::new("solve")
        .about("Find one tour, or say why there is none")
        .args(flags::board_or_graph().chain(flags::tours()).chain(flags::rule()))
        .arg(rule_only.help_heading("Warnsdorff's rule"))
        .args(flags::output(ROUTE_FORMATS))
        .args(flags::search())
        .after_help(EXAMPLES)
}

pub(super) fn solve(call: &Call) -> Result<Exit> {
    let target = call.target(ROUTE_FORMATS)?;
    let (whole, format) = (call.request()?.solve_each(&[target.format])?, target.format);
    threads::start(&whole)?;
    let mut jobs: Jobs = match call.value("start") {
        Some(start) if start == "-" => Box::new(from_stdin(&whole)?),
        _ => Box::new(whole.for_each_start()?.into_iter().map(|job| Ok(job?))),
    };
    if format.is_picture() {
        let some: Vec<Result<Job>> = jobs.take(2).collect();
        ensure!(some.len() < 2, "a picture shows one route: give one start");
        jobs = Box::new(some.into_iter());
    }
    let (mut output, mut exit, mut is_first) = (target.open()?, None, true);
    for job in jobs {
        let run = |job: Job| Ok(call.console.watch(&job, SEARCHING, |watcher| job.run(watcher))?);
        let answer = job.and_then(run);
        signals::carry_on()?;
        let Ok(answer) = answer.inspect_err(|error| exit = exit.max(Some(Exit::report(error))))
        else {
            continue;
        };
        if answer.formats().contains(&format) {
            match std::mem::take(&mut is_first) {
                true => answer.write(&mut output, format)?,
                false => answer.write_further(&mut output, format)?,
            }
            // Someone may be typing the starts.
            output.flush()?;
        }
        exit = exit.max(Some(call.console.conclude(&answer)));
    }
    signals::carry_on()?;
    if exit <= Some(Exit::No) {
        output.commit()?;
    }
    exit.context("--start: no square is given")
}

/// A job for each line that is not blank. They end at the first failure to read.
fn from_stdin(whole: &Job) -> Result<impl Iterator<Item = Result<Job>>> {
    let (mut number, mut has_failed) = (0, false);
    let mut job = move |line: &str| {
        number += 1;
        (!line.trim().is_empty()).then(|| whole.for_line(line, number).context("stdin"))
    };
    let blocks = Blocks::new(io::stdin()).context("stdin")?;
    let blocks =
        blocks.take_while(move |block| !std::mem::replace(&mut has_failed, block.is_err()));
    Ok(blocks.flat_map(move |block| match block {
        Ok(block) => block.lines().filter_map(&mut job).collect(),
        Err(error) => vec![Err(error).context("stdin")],
    }))
}

pub(super) fn hint_command() -> Command {
    let played = flags::played()
        .required_unless_present("clues")
        .help("The squares visited so far, in order");
    Command::new("hint")
        .about("Say whether a position can still be finished, and by which move")
        .args(flags::board_or_graph().chain([played, flags::end(), flags::kind(), flags::clues()]))
        .args(flags::links())
        .args(flags::output(HINT_FORMATS))
        .args(flags::search())
        .after_help(HINT_EXAMPLES)
}

pub(super) fn hint(call: &Call) -> Result<Exit> {
    let target = call.target(HINT_FORMATS)?;
    call.answer(&call.request()?.hint(&[target.format])?, SEARCHING, &[target])
}
