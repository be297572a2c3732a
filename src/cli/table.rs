//! How counts are printed, by `count` and by `merge`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use destrier::report::{self, Format};
use destrier::{By, Counts, Question};

use super::formats::{self, OutputFlags};
use super::output::{self, Target};

#[derive(Args)]
#[command(next_help_heading = "The output", mut_args(formats::to_several(report::COUNT_FORMATS)))]
pub(super) struct TableFlags {
    /// What each row counts [default: start, or board for a range and --distinct]
    #[arg(long, value_name = "ROWS", value_enum)]
    by: Option<ByFlag>,
    #[command(flatten)]
    pub(super) output: OutputFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ByFlag {
    /// The tours from each start
    Start,
    /// The tours between each start and end that have any
    Ends,
    /// All the tours, in one row
    Board,
}

impl TableFlags {
    /// The rows that a flag asks for.
    pub(super) fn asked(&self) -> Option<By> {
        self.by.map(|by| match by {
            ByFlag::Start => By::Start,
            ByFlag::Ends => By::Ends,
            ByFlag::Board => By::Board,
        })
    }

    /// How finely the tours must be counted for these targets: as `usual`, unless a flag asks for
    /// other rows or a picture needs each start. Rows that a target cannot hold are refused.
    pub(super) fn needed(&self, targets: &[Target], question: &Question, usual: By) -> Result<By> {
        let has_picture = targets.iter().any(|target| target.format == Format::Svg);
        let by = self.asked().unwrap_or(if has_picture { By::Start } else { usual });
        targets.iter().try_for_each(|target| report::require_room(target.format, question, by))?;
        Ok(by)
    }

    pub(super) fn write(&self, targets: &[Target], counts: &Counts) -> Result<()> {
        let by = self.asked().unwrap_or(rows_of(counts).min(By::Start));
        output::write_all(targets, |format, out| report::counts(out, format, counts, by))
    }
}

/// The finest rows that these counts have.
pub(super) fn rows_of(counts: &Counts) -> By {
    match (counts.by_ends().is_some(), counts.by_start().next().is_some()) {
        (true, _) => By::Ends,
        (_, true) => By::Start,
        _ => By::Board,
    }
}
