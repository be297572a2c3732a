//! `destrier puzzle`: a grid of clues with one solution.

use anyhow::Result;
use clap::Command;
use destrier::report::PUZZLE_FORMATS;

use super::Exit;
use super::call::Call;
use super::console::Gauge;
use super::flags::{self, switch};

const EXAMPLES: &str = "\
--start, --played and --end choose the solution. The puzzle keeps only --kind and --clues.

Examples:
  destrier puzzle                                A 6x6 puzzle
  destrier puzzle -b 8 --kind closed -o 8x8.svg  One to print
  destrier puzzle -b 8 --seed 7 --minimal | destrier solve --clues -";

pub(super) fn command() -> Command {
    let minimal = switch("minimal", "Go on until no clue can be dropped, however long that takes");
    Command::new("puzzle")
        .about("Make a grid of clues that has exactly one solution")
        .args(flags::board().chain(flags::tours()))
        .args(flags::under("The puzzle", [flags::new_seed(), minimal]))
        .args(flags::output(PUZZLE_FORMATS))
        .args(flags::search())
        .after_help(EXAMPLES)
}

pub(super) fn run(call: &Call) -> Result<Exit> {
    let target = call.target(PUZZLE_FORMATS)?;
    call.answer(&call.request()?.puzzle()?, Gauge::Spinner("searching"), &[target])
}
