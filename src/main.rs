//! The `destrier` command.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = cli::Cli::from_arguments().run();
    outcome.unwrap_or_else(|error| cli::Exit::report(&error)).into()
}
