//! `destrier merge`: add up the shards of a count.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use destrier::{By, Counter, Counts};

use super::Exit;
use super::resources::{Needs, SearchFlags};
use super::table::{TableFlags, rows_of};
use super::watch::{Job, Watch};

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
    #[command(flatten)]
    search: SearchFlags,
}

impl Merge {
    pub(super) fn run(self) -> Result<Exit> {
        let targets = self
            .table
            .output
            .targets(destrier::report::COUNT_FORMATS, self.files.iter().map(PathBuf::as_path))?;
        let mut counts = destrier::merge(&self.files)?;
        let needed = self.table.needed(&targets, counts.question(), By::Board)?;
        if needed > rows_of(&counts) {
            counts = count_again(&counts, needed, &self.search)?;
        }
        self.table.write(&targets, &counts)?;
        Ok(Exit::Answered)
    }
}

/// The same counts, divided more finely.
fn count_again(merged: &Counts, by: By, search: &SearchFlags) -> Result<Counts> {
    let rows = if by == By::Ends { "ends" } else { "start" };
    search.note(format_args!(
        "these shards do not hold the tours by {rows}, so those are counted now"
    ));
    let counter = Counter::new().by(by);
    let memory = search.start(Needs::COUNT)?;
    Ok(Watch::new(search, Job::Work)
        .with_memory(memory)
        .over(|watch| counter.refine(merged, watch))?)
}
