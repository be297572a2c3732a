//! `destrier merge`: add up the shards of a count.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::Exit;
use super::table::TableFlags;
use destrier::By;

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier count -b 6x7 --shard 1/2 --checkpoint one.ckpt
  destrier count -b 6x7 --shard 2/2 --checkpoint two.ckpt
  destrier merge one.ckpt two.ckpt -o counts.csv";

#[derive(Args)]
pub(super) struct Merge {
    /// The checkpoint of every shard
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    table: TableFlags,
    /// Print only answers and errors
    #[arg(short, long)]
    quiet: bool,
}

impl Merge {
    pub(super) fn run(self) -> Result<Exit> {
        let targets = self.table.output.targets(self.files.iter().map(PathBuf::as_path))?;
        let counts = destrier::merge_exact(&self.files)?;
        ensure!(
            self.table.asked() != Some(By::Ends) || counts.by_ends().is_some(),
            "these shards count closed tours by start alone; for --by ends, give that flag to each shard"
        );
        self.table.write(&targets, &counts)?;
        Ok(Exit::Answered)
    }
}
