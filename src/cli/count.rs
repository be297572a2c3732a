//! `destrier count`, the main job, and `merge`, which adds up its shards.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, Command, value_parser};
use destrier::report::{COUNT_FORMATS, RANGE_FORMATS};
use destrier::{By, Engine};
use strum::VariantArray;

use super::Exit;
use super::call::{Call, formats};
use super::console::Gauge;
use super::flags::{self, choice, option, switch};

const EXAMPLES: &str = "\
Examples:
  destrier count                                 Every 6x6 tour, by start
  destrier count -b 5x6 --holes a5,e4 -f csv     A board with holes, as CSV
  destrier count -b 5x5..100 -o 5xN.xlsx         A row for each length, from one pass
  destrier count --kind closed --distinct        Closed tours, up to symmetry
  destrier count -b 8 --dry-run                  What the whole chessboard would take
  destrier count -b 8 --kind closed --checkpoint 8x8.ckpt
                                                 A long count that can be resumed";

const MERGE_EXAMPLES: &str = "\
Examples:
  destrier count -b 6x7 --shard 1/2 --checkpoint one.ckpt
  destrier count -b 6x7 --shard 2/2 --checkpoint two.ckpt
  destrier merge one.ckpt two.ckpt -o counts.csv";

pub(super) fn count_command() -> Command {
    let engine = "How to search; all give the same counts [default: auto]";
    let forecast = "Print the engine, work, memory and disk that the count would take, and stop";
    let scratch = "Let a sweep keep here what does not fit in memory; with --checkpoint, it saves \
                   long passes here";
    let checkpoint = "Record finished work here; the same command again resumes from it";
    let shard = "Do only share I of N, for `merge` to add up";
    let own = [
        choice(option("engine", "ENGINE", engine), Engine::VARIANTS),
        switch("dry-run", forecast),
        option("scratch", "DIR", scratch),
        option("checkpoint", "FILE", checkpoint),
        option("shard", "I/N", shard).conflicts_with("output"),
    ];
    Command::new("count")
        .about("Count the tours from each start (the default)")
        .args(flags::board_or_graph().chain(flags::tours()).chain([flags::distinct(), by()]))
        .args(flags::outputs(RANGE_FORMATS))
        .args(flags::search().chain(flags::under("Long counts", own)))
        .after_help(EXAMPLES)
}

pub(super) fn count(call: &Call) -> Result<Exit> {
    let targets = call.targets(RANGE_FORMATS)?;
    let job = call.request()?.count(&formats(&targets))?;
    if call.is_on("dry-run") {
        let printed = Vec::from_iter(targets.into_iter().filter(|target| target.is_stdout()));
        return call.answer(&job, Gauge::Spinner("planning"), &printed);
    }
    call.answer(&job, Gauge::Tours { limit: None }, &targets)
}

pub(super) fn merge_command() -> Command {
    let files = Arg::new("files").value_name("FILE").value_parser(value_parser!(PathBuf));
    Command::new("merge")
        .about("Add up the shards of a count")
        .args([files.required(true).num_args(1..).help("The checkpoint of every shard"), by()])
        .args(flags::outputs(COUNT_FORMATS))
        .args(flags::search())
        .after_help(MERGE_EXAMPLES)
}

pub(super) fn merge(call: &Call) -> Result<Exit> {
    let targets = call.targets(COUNT_FORMATS)?;
    let files = Vec::from_iter(call.values("files").map(PathBuf::from));
    call.answer(&call.request()?.merge(&files, &formats(&targets))?, Gauge::Share, &targets)
}

fn by() -> Arg {
    let help = "What each row counts [default: start, or board for a range and --distinct]";
    choice(option("by", "ROWS", help), By::VARIANTS).help_heading(flags::OUTPUT)
}
