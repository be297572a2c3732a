//! The command line: one file for each command, and what they share.

mod call;
mod check;
mod compare;
mod console;
mod count;
mod drafts;
mod exit;
mod flags;
mod generate;
mod list;
mod output;
mod play;
mod puzzle;
mod signals;
mod solve;
mod threads;

pub(crate) use exit::Exit;
pub(crate) use signals::die_if_expected;

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use call::Call;

const DEFAULT: &str = "With no command, it counts every open and closed tour from each start, and \
takes the flags of `count`.";

const AFTER_HELP: &str = "\
A tour visits every square once, and its reverse is another tour. It is closed if it ends a \
move from its start, and open if it does not.

Exit codes: 0 answered, 1 the answer is no, 2 bad usage or input, 3 gave up at a limit.

Examples:
  destrier                          Count the 6x6 tours from each start
  destrier -b 5x6 -o counts.csv     The same on another board, saved as CSV too
  destrier solve -b 8 --start e4    Find one tour
  destrier play -b 8                Try it yourself, in the browser
  destrier help count               The flags of a command";

/// A command's flags, and what it does with them.
type Entry = (fn() -> Command, fn(&Call) -> Result<Exit>);

const COMMANDS: [Entry; 11] = [
    (count::count_command, count::count),
    (list::list_command, list::list),
    (list::sample_command, list::sample),
    (compare::command, compare::run),
    (solve::solve_command, solve::solve),
    (solve::hint_command, solve::hint),
    (check::command, check::run),
    (puzzle::command, puzzle::run),
    (play::command, play::run),
    (count::merge_command, count::merge),
    (generate::command, |call| generate::run(call, program())),
];

/// The whole command line. With no command, it takes the flags of `count`.
fn program() -> Command {
    let about = "Exact answers about knight's tours";
    Command::new("destrier")
        .version(env!("CARGO_PKG_VERSION"))
        .about(about)
        .long_about(format!("{about}.\n\n{DEFAULT}"))
        .args(count::count_command().get_arguments())
        .args_conflicts_with_subcommands(true)
        .subcommands(COMMANDS.map(|(command, _)| command()))
        .override_usage("destrier [COMMAND] [OPTIONS]")
        .after_help(AFTER_HELP)
        .max_term_width(100)
}

/// Does what the process's arguments ask.
pub(crate) fn run() -> Result<Exit> {
    // `count` has a help of its own, so that of the program can lead with the commands.
    let mut program = program().mut_args(|flag| flag.hide(true));
    let matches = match program.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(message) => return print_usage(message),
    };
    let (name, flags) = matches.subcommand().unwrap_or(("count", &matches));
    let mut commands = program.get_subcommands().zip(COMMANDS);
    let (_, (_, run)) = commands.find(|(own, _)| own.get_name() == name).expect("clap matched it");
    signals::install()?;
    run(&Call::new(flags))
}

/// Prints the help or the version that was asked for, or what is wrong with the arguments.
fn print_usage(mut message: clap::Error) -> Result<Exit> {
    if !message.use_stderr() {
        let printed = message.print().and_then(|()| io::stdout().flush());
        printed.map_err(|error| output::named("cannot write stdout", &error))?;
        return Ok(Exit::Answered);
    }
    // To clap, any bare word after a flag of `count` is a command out of place.
    if message.kind() == ErrorKind::ArgumentConflict
        && message.get(ContextKind::InvalidSubcommand).is_some()
    {
        let tip = "put a command before its flags, and join squares with commas: a1,b2";
        message.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    message.print().ok();
    Ok(Exit::Failed)
}
