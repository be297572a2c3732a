//! `destrier puzzle`: a grid of clues with one solution.

use anyhow::{Result, bail};
use clap::Args;

use super::Exit;

pub(super) const EXAMPLES: &str = "";

#[derive(Args)]
pub(super) struct Puzzle {}

impl Puzzle {
    pub(super) fn run(self) -> Result<Exit> {
        bail!("puzzle is not built yet")
    }
}
