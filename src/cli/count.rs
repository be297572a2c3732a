//! `destrier count`: the main job.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use bytesize::MIB;
use clap::{Args, ValueEnum};
use destrier::report::{self, Format};
use destrier::{By, Checkpoint, Counter, Engine, Question};

use super::checkpoint::{CheckpointFlags, Recorded};
use super::options::{BoardFlags, TourFlags};
use super::output::{self, Target};
use super::resources::{Needs, SearchFlags};
use super::table::TableFlags;
use super::watch::{Job, Watch};
use super::{Exit, forecast, signals};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier count                                 Every 6x6 tour, by start
  destrier count -b 5x6 --holes a5,e4 -f csv     A board with holes, as CSV
  destrier count -b 5x5..100 -o 5xN.csv          A row for each length, from one pass
  destrier count --kind closed --distinct        Closed tours, up to symmetry
  destrier count -b 8 --dry-run                  What the whole chessboard would take
  destrier count -b 8 --kind closed --checkpoint 8x8.ckpt
                                                 A long count that can be resumed";

const ADVICE: &str = "\
--engine sweep --dry-run says what memory, or what disk, the quickest engine needs.
--kind closed is far quicker. `list --limit 10` shows some tours, `solve` one.
--checkpoint FILE makes it safe to stop. --shard I/N spreads it over machines.";

const ADVICE_WITH_CLUES: &str = "More clues leave fewer tours to count. `solve` finds one.";

#[derive(Args)]
pub(super) struct Count {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    tours: TourFlags,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    search: SearchFlags,
    /// Count one of each class under symmetry, reversal and, if closed, choice of start
    #[arg(long, help_heading = "The tours")]
    distinct: bool,
    /// How to search; all give the same counts
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineFlag,
    /// Print the engine, passes, work, memory and disk that the count would take, and stop
    #[arg(long)]
    dry_run: bool,
    /// Let a sweep keep here what does not fit in memory; with --checkpoint, it saves long passes here
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    #[command(flatten)]
    record: CheckpointFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum EngineFlag {
    /// Whichever should be the fastest
    Auto,
    /// Move by move, in little memory
    Walk,
    /// Link by link, with a cache: for few squares with many moves
    Join,
    /// With no pruning, to check the others
    Naive,
    /// Square by square, with a count for each state of the frontier: for any length
    Sweep,
}

impl Count {
    pub(super) fn run(self) -> Result<Exit> {
        let range = self.board.boards()?;
        let (is_range, boards) =
            (range.is_some(), range.map_or_else(|| self.board.board().map(|b| vec![b]), Ok)?);
        let questions = boards.into_iter().map(|board| self.tours.question(board));
        let questions = questions.collect::<Result<Vec<Question>>>()?;
        let targets = self.table.output.targets(
            report::COUNT_FORMATS,
            self.board.inputs().chain(self.record.checkpoint.as_deref()),
        )?;
        let by = self.rows(&questions[0], is_range, &targets)?;
        let counter = self.counter()?.by(by);
        let memory = self.search.start(self.needs())?;
        if self.dry_run {
            self.forecast(&questions, &counter, memory)?;
        } else if is_range {
            let mut all = Vec::new();
            signals::unhurried(self.scratch.is_some(), || {
                self.watch(&questions[0])
                    .with_memory(memory)
                    .over(|watch| counter.count_each(&questions, watch, |counts| all.push(counts)))
            })?;
            output::write_all(&targets, |format, out| report::range(out, format, &all))?;
        } else {
            self.count(&questions[0], &counter, &targets, memory)?;
        }
        Ok(Exit::Answered)
    }

    /// How finely the tours must be counted.
    fn rows(&self, question: &Question, is_range: bool, targets: &[Target]) -> Result<By> {
        let is_divided = self.table.asked().is_some_and(|by| by != By::Board);
        if is_range {
            ensure!(!is_divided, "a range has one row for each board: leave out --by");
            ensure!(self.record.checkpoint.is_none(), "--checkpoint takes one board, not a range");
        } else if self.distinct {
            ensure!(!is_divided, "distinct tours are counted for the whole board: leave out --by");
            ensure!(
                targets.iter().all(|target| target.format != Format::Svg),
                "distinct tours have no count for each start, so only a range of them has a picture"
            );
        }
        Ok(if is_range || self.distinct {
            By::Board
        } else {
            self.table.needed(targets, question, By::Start)?
        })
    }

    fn forecast(
        &self,
        questions: &[Question],
        counter: &Counter,
        memory: Option<u64>,
    ) -> Result<()> {
        let first = &questions[0];
        let found =
            Watch::new(&self.search, Job::Plan).with_memory(memory).over(|watch| {
                match self.recorded(first, counter) {
                    Some(recorded) => Checkpoint::forecast(
                        recorded.path,
                        first,
                        recorded.shard.unwrap_or(destrier::Shard::WHOLE),
                        counter,
                        watch,
                    ),
                    None => counter.forecast(questions, watch),
                }
            })?;
        let threads = rayon::current_num_threads() as u64;
        Ok(forecast::print(found, first, self.needs().bytes(threads))?)
    }

    fn count(
        &self,
        question: &Question,
        counter: &Counter,
        targets: &[Target],
        memory: Option<u64>,
    ) -> Result<()> {
        let counts = signals::unhurried(self.scratch.is_some(), || {
            match self.recorded(question, counter) {
                None => Ok(Some(
                    self.watch(question)
                        .with_memory(memory)
                        .over(|watch| counter.count(question, watch))?,
                )),
                Some(recorded) => {
                    recorded.run(&self.search, self.watch(question).with_memory(memory))
                }
            }
        })?;
        let Some(counts) = counts else { return Ok(()) };
        self.table.write(targets, &counts)?;
        let barren: Vec<_> = match counts.tours().total().bits() {
            0 => question.starts().collect(),
            _ => counts
                .by_start()
                .filter_map(|(s, tours)| (tours.total().bits() == 0).then_some(s))
                .collect(),
        };
        question.explain(barren).iter().for_each(|line| self.search.note(line));
        Ok(())
    }

    fn watch(&self, question: &Question) -> Watch {
        let advice = if question.clues().is_some() { ADVICE_WITH_CLUES } else { ADVICE };
        Watch::new(&self.search, Job::Tours { limit: None, advice })
    }

    fn counter(&self) -> Result<Counter> {
        let engine = match self.engine {
            EngineFlag::Auto => Engine::Auto,
            EngineFlag::Walk => Engine::Walk,
            EngineFlag::Join => Engine::Join,
            EngineFlag::Sweep => Engine::Sweep,
            EngineFlag::Naive => Engine::Naive,
        };
        ensure!(
            self.record.checkpoint.is_none() || !matches!(engine, Engine::Walk | Engine::Naive),
            "--checkpoint uses the join engine or the sweep: leave out --engine"
        );
        let mut counter = Counter::new().with_engine(engine);
        if self.distinct {
            counter = counter.distinct();
        }
        if let Some(folder) = &self.scratch {
            ensure!(
                matches!(engine, Engine::Auto | Engine::Sweep),
                "only the sweep uses --scratch: leave out --engine"
            );
            ensure!(
                folder.is_dir() || !folder.exists(),
                "--scratch {} is not a folder",
                folder.display()
            );
            counter = counter.with_scratch(folder);
        }
        Ok(counter)
    }

    fn needs(&self) -> Needs {
        let plan = if self.record.checkpoint.is_some() { 36 * MIB } else { 0 };
        Needs { once: Needs::COUNT.once + plan, ..Needs::COUNT }
    }

    fn recorded<'a>(
        &'a self,
        question: &'a Question,
        counter: &'a Counter,
    ) -> Option<Recorded<'a>> {
        let path = self.record.checkpoint.as_deref()?;
        Some(Recorded { path, shard: self.record.shard, question, counter })
    }
}
