//! `destrier puzzle`: a grid of clues with one solution.

use anyhow::Result;
use bytesize::MIB;
use clap::Args;
use destrier::Setter;
use destrier::report;

use super::formats::{self, OutputFlags};
use super::options::{BoardFlags, TourFlags};
use super::resources::{Needs, SearchFlags};
use super::sample::seed_or_new;
use super::watch::{Job, Watch};
use super::{Exit, output};

pub(super) const EXAMPLES: &str = "\
--start, --played and --end choose the solution. The puzzle keeps only --kind and --clues.

Examples:
  destrier puzzle                                A 6x6 puzzle
  destrier puzzle -b 8 --kind closed -o 8x8.svg  One to print
  destrier puzzle -b 8 --seed 7 --minimal | destrier solve --clues -";

#[derive(Args)]
#[command(mut_args(formats::to_one(report::PUZZLE_FORMATS)))]
pub(super) struct Puzzle {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    tours: TourFlags,
    /// The seed of the puzzle [default: a new one, named on stderr]
    #[arg(long, value_name = "N", help_heading = "The puzzle")]
    seed: Option<u64>,
    /// Go on until no clue can be dropped, however long that takes
    #[arg(long, help_heading = "The puzzle")]
    minimal: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Puzzle {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.tours.question(self.board.board()?)?;
        let target = self.output.target(report::PUZZLE_FORMATS, self.board.inputs())?;
        let cache = self.search.start(Needs { once: 48 * MIB, per_thread: 64 * MIB })?;
        let setter = Setter::new(seed_or_new(self.seed, &self.search));
        let setter = if self.minimal { setter.minimal() } else { setter };
        let watch = Watch::new(&self.search, Job::Plan).with_memory(cache);
        let Some(puzzle) = watch.over(|watch| setter.puzzle(&question, watch))? else {
            question.explain_none().iter().for_each(|line| self.search.note(line));
            return Ok(Exit::No);
        };
        if !puzzle.is_uniform() {
            self.search
                .note("`sample` cannot draw such tours, so the solution is not uniformly random");
        }
        if !puzzle.is_minimal() {
            self.search.note("some clues may be needless; --minimal takes the time to find out");
        }
        output::write_all(&[target], |format, out| report::puzzle(out, format, &puzzle))?;
        Ok(Exit::Answered)
    }
}
