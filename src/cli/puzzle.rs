//! `destrier puzzle`: a grid of clues with one solution.

use anyhow::Result;
use clap::{ArgAction, Command};
use destrier::Difficulty;
use destrier::report::PUZZLE_FORMATS;
use strum::VariantArray;

use super::Exit;
use super::call::Call;
use super::console::Gauge;
use super::flags::{self, choice, option, switch};

const EXAMPLES: &str = "\
--start, --played and --end choose the solution. The puzzle keeps only --kind and --clues.

Examples:
  destrier puzzle                                A 6x6 puzzle
  destrier puzzle -b 8 --kind closed -o 8x8.svg  One to print
  destrier puzzle -n 10 --difficulty easy -o sheet.html
                                                 A worksheet, with its key
  destrier puzzle -b 8 --seed 7 --minimal | destrier solve --clues -";

pub(super) fn command() -> Command {
    let minimal = switch("minimal", "Go on until no clue can be dropped, however long that takes");
    let own = [
        option("number", "N", "How many to set [default: 1]").short('n'),
        choice(
            option("difficulty", "GRADE", "The reasoning that it needs [default: any]"),
            Difficulty::VARIANTS,
        ),
        switch("show-ends", "Keep the first and the last number"),
        flags::new_seed(),
        minimal,
    ];
    let files =
        "Write to this file instead, in the format of its extension; may be given several times";
    Command::new("puzzle")
        .about("Make a grid of clues that has exactly one solution")
        .args(flags::board().chain(flags::tours()))
        .args(flags::under("The puzzle", own))
        .args(flags::output(PUZZLE_FORMATS))
        .mut_arg("output", |flag| flag.action(ArgAction::Append).help(files))
        .args(flags::search())
        .after_help(EXAMPLES)
}

pub(super) fn run(call: &Call) -> Result<Exit> {
    let targets = call.files_or_stdout(PUZZLE_FORMATS)?;
    call.answer(&call.request()?.puzzle()?, Gauge::Spinner("searching"), &targets)
}
