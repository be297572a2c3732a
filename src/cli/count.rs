//! `destrier count`: the main job.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bytesize::MIB;
use clap::{Args, ValueEnum};
use destrier::{
    BigUint, By, Checkpoint, Counter, Counts, Engine, Error, Obstacle, Question, Shard, Square,
};

use super::Exit;
use super::formats::{self, OutputFlags};
use super::options::{BoardFlags, TourFlags};
use super::output::{self, Target};
use super::resources::{Needs, SearchFlags};
use super::watch::{Job, Watch};
use destrier::report::{self, Grouped};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier count                                 Every 6x6 tour, by start
  destrier count -b 5x6 --holes a5,e4 -f csv     A board with holes, as CSV
  destrier count -b 8 --kind closed --checkpoint 8x8.ckpt
                                                 A long count that can be resumed";

const ADVICE: &str = "\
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
    /// Record finished work here; the same command again resumes from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Do only share I of N, for `merge` to add up
    #[arg(long, value_name = "I/N", value_parser = read_shard, requires = "checkpoint", conflicts_with = "output")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum EngineFlag {
    /// Whichever of walk and join should be faster
    Auto,
    /// Move by move, in little memory
    Walk,
    /// Link by link, with a cache: for large or narrow boards
    Join,
    /// With no pruning, to check the others
    Naive,
    /// Square by square, with a count for each state of the frontier: for any length
    Sweep,
}

impl Count {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.tours.question(self.board.board()?)?;
        let targets = self.table.targets(self.board.inputs().chain(self.checkpoint.as_deref()))?;
        let counter = self.counter()?;
        let watch = Watch::new(&self.search, Job::Tours { limit: None, advice: ADVICE });
        let counts = match &self.checkpoint {
            None => Some(watch.over(|watch| counter.count_exact(&question, watch))?),
            Some(path) => self.resume(path, &question, &counter, watch)?,
        };
        if let Some(counts) = counts.filter(|_| self.shard.is_none()) {
            self.table.write(&targets, &counts)?;
            note_obstacles(&self.search, &question);
        }
        Ok(Exit::Answered)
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
        let mut counter = Counter::new().with_engine(engine);
        let plan = if self.checkpoint.is_some() { 40 * MIB } else { 4 * MIB };
        if let Some(bytes) = self.search.start(Needs { once: plan, per_thread: MIB })? {
            counter = counter.with_cache_size(bytes);
        }
        Ok(counter.by(self.table.by()))
    }

    fn resume(
        &self,
        path: &Path,
        question: &Question,
        counter: &Counter,
        watch: Watch,
    ) -> Result<Option<Counts<BigUint>>> {
        let checkpoint =
            Checkpoint::open(path, question, self.shard.unwrap_or(Shard::WHOLE), counter)?;
        let (done, tasks, file) = (checkpoint.finished_tasks(), checkpoint.tasks(), path.display());
        if done > 0 {
            let [done, tasks] = [done, tasks].map(|count| Grouped(count as u64));
            self.search.note(format_args!("resuming {file}: {done} of {tasks} tasks are done"));
        }
        let outcome = watch.over(|watch| checkpoint.run_exact(watch));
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

fn read_shard(text: &str) -> Result<Shard, Error> {
    let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
    numbers.ok_or(Error::BadShard).and_then(|(number, of)| Shard::new(number, of))
}

/// One line for each simple reason why some starts have no tour.
pub(super) fn note_obstacles(search: &SearchFlags, question: &Question) {
    let mut barred: Vec<(Obstacle, Vec<Square>)> = Vec::new();
    for (start, obstacle) in question.starts().filter_map(|s| Some((s, question.obstacle(s)?))) {
        match barred.iter_mut().find(|(known, _)| *known == obstacle) {
            Some((_, starts)) => starts.push(start),
            None => barred.push((obstacle, vec![start])),
        }
    }
    let board = question.board();
    for (obstacle, starts) in barred {
        let is_all = starts.len() == board.square_count();
        let starts =
            if is_all { "any start".to_owned() } else { report::some_squares(board, &starts) };
        search.note(format_args!("no such tour from {starts}: {}", obstacle.describe(board)));
    }
}

/// How counts are printed, by `count` and by `merge`.
#[derive(Args)]
#[command(next_help_heading = "The output")]
pub(super) struct TableFlags {
    /// What each row counts
    #[arg(long, value_name = "ROWS", value_enum, default_value = "start")]
    by: ByFlag,
    #[command(flatten)]
    output: OutputFlags<formats::Counts>,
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
    pub(super) fn by(&self) -> By {
        match self.by {
            ByFlag::Start => By::Start,
            ByFlag::Ends => By::Ends,
            ByFlag::Board => By::Board,
        }
    }

    pub(super) fn targets<'a>(
        &self,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Vec<Target>> {
        self.output.targets(inputs)
    }

    pub(super) fn write(&self, targets: &[Target], counts: &Counts<BigUint>) -> Result<()> {
        output::write_all(targets, |format, out| report::counts(out, format, counts, self.by()))
    }
}
