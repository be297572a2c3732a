//! `destrier list` and `sample`: tours that are written as they come.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use anyhow::Result;
use clap::Command;
use destrier::report::{self, Listing, MOST_PICTURED, TOUR_FORMATS};
use destrier::request::{Answer, Job, Outcome};
use destrier::{Route, Watcher};

use super::call::Call;
use super::console::Gauge;
use super::flags::{self, option};
use super::output::{Output, Target};
use super::signals::Alarm;
use super::{Exit, threads};

const EXAMPLES: &str = "\
Examples:
  destrier list -o tours.txt                     Every 6x6 tour, one a line (717 MB)
  destrier list --kind closed --distinct         One of each closed tour, up to symmetry
  destrier list -b 8 -s e4 --limit 3 -f grid     Three tours of the chessboard";

const SAMPLE_EXAMPLES: &str = "\
Examples:
  destrier sample -b 8 -f grid                   One tour of the chessboard, any as likely
  destrier sample -b 8 --kind closed -n 1000     A thousand closed ones, one a line
  destrier sample -n 6 -o six.svg                Six side by side
  destrier sample -b 3x200 --seed 7              The same tour on every run";

fn command(name: &'static str) -> Command {
    Command::new(name)
        .args(flags::board_or_graph().chain(flags::tours()).chain([flags::distinct()]))
        .args(flags::output(TOUR_FORMATS))
        .args(flags::search())
}

pub(super) fn list_command() -> Command {
    command("list")
        .about("List the tours, in order")
        .arg(option("limit", "N", "Stop after this many tours").help_heading(flags::TOURS))
        .after_help(EXAMPLES)
}

pub(super) fn list(call: &Call) -> Result<Exit> {
    let target = call.target(TOUR_FORMATS)?;
    let limit = call.value("limit").and_then(|limit| limit.to_str()?.parse().ok());
    write(call, &call.request()?.list()?, Gauge::Tours { limit }, &target)
}

pub(super) fn sample_command() -> Command {
    let number = option("number", "N", "How many tours to draw; one may come twice [default: 1]");
    let own = [number.short('n').visible_alias("limit"), flags::new_seed()];
    command("sample")
        .about("Draw uniformly random tours")
        .args(flags::under(flags::TOURS, own))
        .after_help(SAMPLE_EXAMPLES)
}

pub(super) fn sample(call: &Call) -> Result<Exit> {
    let target = call.target(TOUR_FORMATS)?;
    write(call, &call.request()?.sample()?, Gauge::Tours { limit: None }, &target)
}

fn write(call: &Call, job: &Job, gauge: Gauge, target: &Target) -> Result<Exit> {
    threads::start(job)?;
    let alarm = Alarm::after(job.time_limit());
    let mut output = target.open()?;
    let answer = call.console.watch(job, gauge, |watcher| match target.format.is_picture() {
        true => draw(job, watcher, target, &mut output),
        false => stream(call, job, watcher, target, &mut output),
    })?;
    drop(alarm);
    if answer.outcome() == Outcome::Answered {
        output.commit()?;
    }
    Ok(call.console.conclude(&answer))
}

fn draw(job: &Job, watcher: &dyn Watcher, target: &Target, output: &mut Output) -> Result<Answer> {
    let mut tours = Vec::new();
    let answer = job.stream(watcher, &mut |tour: &Route| {
        tours.push(tour.clone());
        if tours.len() > MOST_PICTURED { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    report::gallery(output, target.format, &tours)?;
    Ok(answer)
}

fn stream(
    call: &Call,
    job: &Job,
    watcher: &dyn Watcher,
    target: &Target,
    output: &mut Output,
) -> Result<Answer> {
    let shares_terminal = target.is_stdout() && io::stdout().is_terminal();
    let mut drain = |listing: &mut Listing| {
        let mut write = || output.write_all(listing.take()).and_then(|()| output.flush());
        if shares_terminal { call.console.suspend(write) } else { write() }
    };
    let mut listing = Listing::new(job.question().board(), target.format);
    let (mut count, mut written): (u64, io::Result<()>) = (0, Ok(()));
    let answer = job.stream(watcher, &mut |tour: &Route| {
        listing.push(tour);
        count += 1;
        // The first tours go out at once, for someone waiting at the end of a pipe.
        if listing.is_full() || count.is_power_of_two() {
            written = drain(&mut listing);
        }
        if written.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    written?;
    if answer.is_ok() || count > 0 {
        drain(&mut listing)?;
    }
    Ok(answer?)
}
