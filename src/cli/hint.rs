//! `destrier hint`: can this position still be finished?

use anyhow::Result;
use bytesize::MIB;
use clap::Args;
use destrier::needs;
use destrier::report::{self, Format};

use super::formats::{self, OutputFlags};
use super::options::{BoardFlags, EndingFlags, clues_arg};
use super::output;
use super::resources::{Needs, SearchFlags};
use super::watch::{Job, Watch};
use super::{Exit, signals};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier hint --played 'a1 b3 c5'                    Which moves keep a 6x6 tour alive?
  destrier hint -b 8 --played 'e4 g5 h7' --kind closed";

#[derive(Args)]
#[command(arg = clues_arg())]
#[command(mut_args(formats::to_one(report::HINT_FORMATS)))]
pub(super) struct Hint {
    #[command(flatten)]
    board: BoardFlags,
    /// The squares visited so far, in order
    #[arg(long, value_name = "SQUARES", help_heading = "Which tours")]
    played: String,
    #[command(flatten)]
    ending: EndingFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Hint {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.ending.question(self.board.board()?, Some(&self.played))?;
        let target = self.output.target(report::HINT_FORMATS, self.board.inputs())?;
        self.search
            .start(Needs { once: 4 * MIB, per_thread: needs::to_solve(question.board()) })?;
        let watch = Watch::new(&self.search, Job::Hunt);
        let hints = watch.over(|watch| destrier::hint(&question, watch))?;
        signals::carry_on()?;
        if matches!(target.format, Format::Csv | Format::Tsv) {
            self.search.note(report::hints_summary(&hints));
        }
        let exit = match hints.can_finish() {
            _ if !hints.is_whole() => Exit::report_stop(),
            Some(true) => Exit::Answered,
            _ => Exit::No,
        };
        let write = |format, out: &mut dyn std::io::Write| report::hints(out, format, &hints);
        output::write_all(output::fit_for(&[target], exit <= Exit::No), write)?;
        Ok(exit)
    }
}
