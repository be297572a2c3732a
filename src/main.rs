//! The `destrier` command.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    let exit = cli::run().unwrap_or_else(|error| cli::Exit::report(&error));
    cli::die_if_expected();
    exit.into()
}
