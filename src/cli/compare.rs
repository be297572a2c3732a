//! `destrier compare`: Warnsdorff's rule beside the truth.

use anyhow::{Context, Result};
use bytesize::MIB;
use clap::Args;
use destrier::{Board, Comparer, Comparison, Question};

use super::exit::say;
use super::formats::{self, OutputFlags};
use super::options::{self, BoardFlags};
use super::output;
use super::resources::{Needs, SearchFlags};
use super::rule::RuleFlags;
use super::watch::{Job, Watch};
use super::{Exit, signals};
use destrier::report::{self};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier compare                           Where can the rule fail on 6x6?
  destrier compare --order 15678432          The same with another move order
  destrier compare -b 8 -o 8x8.csv -o 8x8.svg";

#[derive(Args)]
pub(super) struct Compare {
    #[command(flatten)]
    board: BoardFlags,
    /// Only from these squares
    #[arg(short, long, value_name = "SQUARES")]
    start: Option<String>,
    #[command(flatten)]
    rule: RuleFlags,
    #[command(flatten)]
    output: OutputFlags<formats::Comparisons>,
    #[command(flatten)]
    search: SearchFlags,
}

impl Compare {
    pub(super) fn run(self) -> Result<Exit> {
        let mut question = Question::new(self.board.board()?);
        if let Some(text) = &self.start {
            question = options::with_starts(question, text).context("--start")?;
        }
        let targets = self.output.targets(self.board.inputs())?;
        let mut comparer = Comparer::new(self.rule.rule());
        if let Some(bytes) =
            self.search.start(Needs { once: 2 * MIB, per_thread: Needs::FINDER })?
        {
            comparer = comparer.with_cache_size(bytes);
        }
        let (board, watch) = (question.board(), Watch::new(&self.search, Job::Work));
        let comparisons = watch.over(|watch| comparer.compare(board, question.starts(), watch))?;
        signals::carry_on()?;
        output::write_all(&targets, |format, out| {
            report::comparisons(out, format, board, &comparisons)
        })?;
        let gaps: Vec<String> = comparisons.iter().flat_map(|c| gaps(board, c)).collect();
        gaps.iter().for_each(say);
        Ok(if gaps.is_empty() { Exit::Answered } else { Exit::report_stop() })
    }
}

/// What the time limit left unknown.
fn gaps(board: &Board, comparison: &Comparison) -> impl Iterator<Item = String> {
    let (start, longest) = (board.name(comparison.start()), comparison.longest());
    let found = longest.route().squares().len().max(comparison.greedy().squares().len());
    let bounds =
        format!("{start}: the longest path has from {found} to {} squares", longest.at_most());
    let ties =
        comparison.ties().is_none().then(|| format!("{start}: the ties were not all followed"));
    (!longest.is_proven()).then_some(bounds).into_iter().chain(ties)
}
