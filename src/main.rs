//! The `destrier` command.

mod cli;
mod notation;
mod report;
mod verdict;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let outcome = cli::Cli::parse().run();
    outcome.unwrap_or_else(|error| cli::Exit::report(&error)).into()
}
