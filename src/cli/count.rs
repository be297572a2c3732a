//! `destrier count`: the main job.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use bytesize::MIB;
use clap::{Args, ValueEnum};
use destrier::report::{self, Grouped};
use destrier::{
    BigUint, By, Checkpoint, Counter, Counts, Engine, Error, Forecast, Question, Shard,
};
use indicatif::{HumanBytes, HumanDuration};

use super::options::{BoardFlags, TourFlags};
use super::output::{self, Target};
use super::resources::{Needs, SearchFlags};
use super::table::TableFlags;
use super::watch::{Job, Watch};
use super::{Exit, obstacles};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier count                                 Every 6x6 tour, by start
  destrier count -b 5x6 --holes a5,e4 -f csv     A board with holes, as CSV
  destrier count -b 5x5..100 -o 5xN.csv          A row for each length, from one pass
  destrier count -b 8 --dry-run                  What the whole chessboard would take
  destrier count -b 8 --kind closed --checkpoint 8x8.ckpt
                                                 A long count that can be resumed";

const ADVICE: &str = "\
--engine sweep --dry-run says how much memory the quickest engine needs.
--kind closed is far quicker. `list --limit 10` shows some tours, `solve` one.
--checkpoint FILE makes it safe to stop. --shard I/N spreads it over machines.";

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
    /// How to search; all give the same counts
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineFlag,
    /// Print the engine, passes, work and memory that the count would take, and stop
    #[arg(long)]
    dry_run: bool,
    /// Record finished work here; the same command again resumes from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do only share I of N, for `merge` to add up
    #[arg(long, value_name = "I/N", value_parser = read_shard, requires = "checkpoint", conflicts_with = "output")]
    shard: Option<Shard>,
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
        let targets =
            self.table.output.targets(self.board.inputs().chain(self.checkpoint.as_deref()))?;
        ensure!(
            !is_range || self.table.asked().is_none_or(|by| by == By::Board),
            "a range has one row for each board: leave out --by"
        );
        ensure!(
            !is_range || self.checkpoint.is_none(),
            "--checkpoint takes one board, not a range"
        );
        let counter =
            self.counter()?.by(if is_range { By::Board } else { self.table.needed(&targets) });
        if self.dry_run {
            let forecast = Watch::new(&self.search, Job::Plan)
                .over(|watch| counter.forecast(&questions, watch))?;
            print_forecast(forecast)?;
        } else if is_range {
            let all = self.watch().over(|watch| counter.count_each(&questions, watch))?;
            output::write_all(&targets, |format, out| report::range(out, format, &all))?;
        } else {
            self.count(&questions[0], &counter, &targets)?;
        }
        Ok(Exit::Answered)
    }

    fn count(&self, question: &Question, counter: &Counter, targets: &[Target]) -> Result<()> {
        let counts = match &self.checkpoint {
            None => Some(self.watch().over(|watch| counter.count_exact(question, watch))?),
            Some(path) => self.resume(path, question, counter)?,
        };
        let Some(counts) = counts.filter(|_| self.shard.is_none()) else { return Ok(()) };
        self.table.write(targets, &counts)?;
        let barren = match counts.tours().total().bits() {
            0 => question.starts().collect(),
            _ => counts
                .by_start()
                .filter_map(|(s, tours)| (tours.total().bits() == 0).then_some(s))
                .collect(),
        };
        obstacles::note(&self.search, question, barren);
        Ok(())
    }

    fn watch(&self) -> Watch {
        Watch::new(&self.search, Job::Tours { limit: None, advice: ADVICE })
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
            self.checkpoint.is_none() || matches!(engine, Engine::Auto | Engine::Join),
            "--checkpoint uses the join engine: leave out --engine"
        );
        let mut counter = Counter::new().with_engine(if self.checkpoint.is_some() {
            Engine::Join
        } else {
            engine
        });
        let plan = if self.checkpoint.is_some() { 40 * MIB } else { 4 * MIB };
        if let Some(bytes) = self.search.start(Needs { once: plan, per_thread: MIB })? {
            counter = counter.with_cache_size(bytes);
        }
        Ok(counter)
    }

    fn resume(
        &self,
        path: &Path,
        question: &Question,
        counter: &Counter,
    ) -> Result<Option<Counts<BigUint>>> {
        let checkpoint =
            Checkpoint::open(path, question, self.shard.unwrap_or(Shard::WHOLE), counter)?;
        let (done, tasks, file) = (checkpoint.finished_tasks(), checkpoint.tasks(), path.display());
        if done > 0 {
            let [done, tasks] = [done, tasks].map(|count| Grouped(count as u64));
            self.search.note(format_args!("resuming {file}: {done} of {tasks} tasks are done"));
        }
        let outcome = self.watch().over(|watch| checkpoint.run_exact(watch));
        match (&outcome, self.shard) {
            (Ok(_), None) => {}
            (Ok(_), Some(shard)) => {
                self.search.note(format_args!("shard {shard} is complete in {file}"))
            }
            (Err(_), _) => self
                .search
                .note(format_args!("finished work is in {file}; the same command resumes")),
        }
        Ok(outcome?)
    }
}

fn print_forecast(forecast: Forecast) -> io::Result<()> {
    /// What `--memory` must leave besides, with a few threads.
    const PROGRAM: u64 = 20 * MIB;
    let Forecast { engine, passes, states, memory, seconds, .. } = forecast;
    let time = HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e15)));
    let time = format!("{} {time} on one thread", if seconds < 1.0 { "under" } else { "about" });
    let engine = match engine {
        Engine::Auto => "none: the answer needs no search".to_owned(),
        _ => format!("{engine:?}").to_lowercase(),
    };
    let lines = [
        ("engine", Some(engine)),
        ("passes", (passes > 0).then(|| passes.to_string())),
        ("work", states.map(|states| format!("{} states, {time}", Grouped(states)))),
        ("memory", memory.map(|bytes| HumanBytes(bytes + PROGRAM).to_string())),
    ];
    let mut known = lines.into_iter().filter_map(|(name, value)| Some((name, value?)));
    known.try_for_each(|(name, value)| writeln!(io::stdout(), "{name:<7} {value}"))
}

fn read_shard(text: &str) -> Result<Shard, Error> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    numbers.ok_or(Error::BadShard).and_then(|(number, of)| Shard::new(number, of))
}
