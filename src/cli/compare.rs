//! `destrier compare`: Warnsdorff's rule beside the truth.

use anyhow::Result;
use clap::Command;
use destrier::By;
use destrier::report::COMPARISON_FORMATS;

use super::Exit;
use super::call::{Call, formats};
use super::console::Gauge;
use super::flags::{self, choice, option};

const EXAMPLES: &str = "\
Examples:
  destrier compare                           Where can the rule fail on 6x6?
  destrier compare --order 15678432          The same with another move order
  destrier compare -b 8 -o 8x8.csv -o 8x8.svg
  destrier compare -b 5..60 -s a1 --trials 1000 -o rates.svg";

pub(super) fn command() -> Command {
    let trials = "Also run the plain rule this many times from each start, with fair ties drawn \
                  from --seed";
    let by = "What each row is for [default: start, but board for a range like -b 5..20]";
    Command::new("compare")
        .about("Compare Warnsdorff's rule with the true longest paths")
        .args(flags::board_or_graph().chain([flags::start()]).chain(flags::rule()))
        .arg(option("trials", "N", trials).help_heading("Warnsdorff's rule"))
        .arg(choice(option("by", "ROWS", by), &[By::Start, By::Board]).help_heading(flags::OUTPUT))
        .args(flags::outputs(COMPARISON_FORMATS))
        .args(flags::search())
        .after_help(EXAMPLES)
}

pub(super) fn run(call: &Call) -> Result<Exit> {
    let targets = call.targets(COMPARISON_FORMATS)?;
    call.answer(&call.request()?.compare(&formats(&targets))?, Gauge::Share, &targets)
}
