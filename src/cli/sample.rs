//! `destrier sample`: uniformly random tours.

use anyhow::{Result, bail};
use clap::Args;

use super::Exit;

pub(super) const EXAMPLES: &str = "";

#[derive(Args)]
pub(super) struct Sample {}

impl Sample {
    pub(super) fn run(self) -> Result<Exit> {
        bail!("sample is not built yet")
    }
}
