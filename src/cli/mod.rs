//! The command line: one file for each command, and what they share.

mod addresses;
mod check;
mod checkpoint;
mod compare;
mod count;
mod drafts;
mod exit;
mod forecast;
mod formats;
mod generate;
mod hint;
mod list;
mod merge;
mod options;
mod output;
mod play;
mod puzzle;
mod resources;
mod rule;
mod sample;
mod signals;
mod solve;
mod table;
mod watch;

pub(crate) use exit::Exit;
pub(crate) use signals::die_if_expected;

use std::io::{self, Write};

use anyhow::Result;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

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

/// Exact answers about knight's tours.
///
/// With no command, it counts every open and closed tour from each start, and takes the flags of
/// `count`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP, override_usage = "destrier [COMMAND] [OPTIONS]", max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    count: count::Count,
}

#[derive(Subcommand)]
enum Command {
    /// Count the tours from each start (the default)
    #[command(after_help = count::EXAMPLES)]
    Count(count::Count),
    /// List the tours, in order
    #[command(after_help = list::EXAMPLES)]
    List(list::List),
    /// Draw uniformly random tours
    #[command(after_help = sample::EXAMPLES)]
    Sample(sample::Sample),
    /// Compare Warnsdorff's rule with the true longest paths
    #[command(after_help = compare::EXAMPLES)]
    Compare(compare::Compare),
    /// Find one tour, or say why there is none
    #[command(after_help = solve::EXAMPLES)]
    Solve(solve::Solve),
    /// Say whether a position can still be finished, and by which move
    #[command(after_help = hint::EXAMPLES)]
    Hint(hint::Hint),
    /// Say whether a list of squares or a numbered grid is a tour
    #[command(after_help = check::EXAMPLES)]
    Check(check::Check),
    /// Make a grid of clues that has exactly one solution
    #[command(after_help = puzzle::EXAMPLES)]
    Puzzle(puzzle::Puzzle),
    /// Play in the browser, with exact hints
    #[command(after_help = play::EXAMPLES)]
    Play(play::Play),
    /// Add up the shards of a count
    #[command(after_help = merge::EXAMPLES)]
    Merge(merge::Merge),
    /// Write shell completions or the man page
    #[command(after_help = generate::EXAMPLES)]
    Generate(generate::Generate),
}

/// Does what the process's arguments ask.
pub(crate) fn run() -> Result<Exit> {
    // `count` has a help of its own, so that of the program can lead with the commands.
    let matches = match Cli::command().mut_args(|flag| flag.hide(true)).try_get_matches() {
        Ok(matches) => matches,
        Err(message) => return print_usage(message),
    };
    heed_shared_flags(matches.subcommand().map_or(&matches, |(_, matches)| matches));
    signals::install()?;
    Cli::from_arg_matches(&matches)?.run()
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

/// Does what is the same for every command that has these flags.
fn heed_shared_flags(flags: &ArgMatches) {
    if matches!(flags.try_get_one("quiet"), Ok(Some(true))) {
        exit::mute_warnings();
    }
    for text in flags.try_get_raw("time_limit").into_iter().flatten().flatten() {
        resources::warn_of_months(&text.to_string_lossy());
    }
}

impl Cli {
    fn run(self) -> Result<Exit> {
        match self.command.unwrap_or(Command::Count(self.count)) {
            Command::Count(count) => count.run(),
            Command::List(list) => list.run(),
            Command::Sample(sample) => sample.run(),
            Command::Puzzle(puzzle) => puzzle.run(),
            Command::Compare(compare) => compare.run(),
            Command::Solve(solve) => solve.run(),
            Command::Hint(hint) => hint.run(),
            Command::Check(check) => check.run(),
            Command::Play(play) => play.run(),
            Command::Merge(merge) => merge.run(),
            Command::Generate(generate) => generate.run(),
        }
    }
}
