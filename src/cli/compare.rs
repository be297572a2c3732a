//! `destrier compare`: Warnsdorff's rule beside the truth.

use anyhow::{Context, Result, ensure};
use bytesize::MIB;
use clap::{Args, ValueEnum};
use destrier::report::{self, Format};
use destrier::{Board, Comparer, Comparison, Piece, Question, Wrap, needs};

use super::exit::say;
use super::formats::{self, OutputFlags};
use super::options::BoardFlags;
use super::output::{self, Target};
use super::resources::{Needs, SearchFlags};
use super::rule::RuleFlags;
use super::watch::{Job, Watch};
use super::{Exit, signals};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier compare                           Where can the rule fail on 6x6?
  destrier compare --order 15678432          The same with another move order
  destrier compare -b 8 -o 8x8.csv -o 8x8.svg
  destrier compare -b 5..60 -s a1 --trials 1000 -o rates.svg";

/// The cache of ties for any piece but the flat knight, which `--memory` cannot shrink.
const FIXED_CACHE: u64 = 112 * MIB;

/// A start's figures, and its row.
const BYTES_PER_START: u64 = 1024;

#[derive(Args)]
#[command(mut_args(formats::to_several(report::COMPARISON_FORMATS)))]
pub(super) struct Compare {
    #[command(flatten)]
    board: BoardFlags,
    /// Only from these squares
    #[arg(short, long, value_name = "SQUARES")]
    start: Option<String>,
    #[command(flatten)]
    rule: RuleFlags,
    /// Also run the plain rule this many times from each start, with fair ties drawn from --seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    trials: Option<u32>,
    /// A row for each start, or for each board [default: start, but board for a range like -b 5..20]
    #[arg(long, value_name = "WHAT", value_enum, ignore_case = true, help_heading = "The output")]
    by: Option<By>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum By {
    Start,
    Board,
}

impl Compare {
    pub(super) fn run(self) -> Result<Exit> {
        let (questions, by) = self.questions()?;
        let targets = self.output.targets(report::COMPARISON_FORMATS, self.board.inputs())?;
        let (comparer, memory) = self.comparer(&questions, by, &targets)?;
        let all =
            Watch::new(&self.search, Job::Work).with_memory(memory).over(|watch| match by {
                By::Start => comparer.by_start(&questions[0], watch).map(|only| vec![only]),
                By::Board => comparer.by_board(&questions, watch),
            })?;
        signals::carry_on()?;
        if all[0].scores().is_some_and(<[_]>::is_empty) {
            return Ok(Exit::report_stop());
        }
        let is_whole = all.iter().all(Comparison::is_whole);
        let targets = output::fit_for(&targets, is_whole);
        output::write_all(targets, |format, out| report::comparisons(out, format, &all))?;
        let unknowns: Vec<String> = all.iter().flat_map(report::unknowns).collect();
        unknowns.iter().for_each(say);
        Ok(match (is_whole, unknowns.is_empty()) {
            (true, true) => Exit::Answered,
            (false, _) => Exit::report_stop(),
            (true, false) => {
                say("gave up: no path was found that meets the bound");
                Exit::GaveUp
            }
        })
    }

    /// A question for each board, and what the rows are.
    fn questions(&self) -> Result<(Vec<Question>, By)> {
        let (boards, by) = match self.board.boards()? {
            Some(boards) => {
                ensure!(
                    self.by != Some(By::Start),
                    "--by start needs one board, and --board gives a range"
                );
                (boards, By::Board)
            }
            None => (vec![self.board.board()?], self.by.unwrap_or(By::Start)),
        };
        let question = |board: Board| self.board.question(board, self.start.as_deref());
        Ok((boards.into_iter().map(question).collect::<Result<_>>()?, by))
    }

    /// Checks that the flags suit each other, and starts the threads.
    fn comparer(
        &self,
        questions: &[Question],
        by: By,
        targets: &[Target],
    ) -> Result<(Comparer, Option<u64>)> {
        let largest = questions.iter().max_by_key(|question| question.board().square_count());
        let largest = largest.context("--board: the range is empty")?;
        let (board, starts) = (largest.board(), largest.starts().count() as u64);
        let mut comparer = Comparer::new(self.rule.rule(board)?);
        match self.trials {
            Some(runs) => comparer = comparer.with_trials(runs),
            None => self.rule.note_idle_seed(&self.search, "--tie-break random or --trials"),
        }
        let has = |format: Format| targets.iter().any(|target| target.format == format);
        if has(Format::Html) {
            ensure!(by == By::Start, "a page shows the starts of one board: use -f svg for a plot");
        }
        if has(Format::Xlsx) {
            let rows = if by == By::Start { destrier::By::Start } else { destrier::By::Board };
            report::require_room(Format::Xlsx, largest, rows)?;
        }
        let mut once = 2 * MIB + BYTES_PER_START * starts;
        if by == By::Start && (has(Format::Json) || has(Format::Html)) {
            once += 32 * starts * board.square_count() as u64;
            for target in targets {
                comparer = comparer.for_format(target.format, largest)?;
            }
        }
        let is_flat_knight = board.piece() == Piece::KNIGHT && board.wrap() == Wrap::None;
        let per_thread = match board.require_exhaustive() {
            Ok(()) if is_flat_knight || by == By::Board => needs::FINDER,
            Ok(()) => FIXED_CACHE,
            Err(_) => needs::to_solve(board),
        };
        Ok((comparer, self.search.start(Needs { once, per_thread })?))
    }
}
