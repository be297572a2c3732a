//! `destrier sample`: uniformly random tours.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;

use anyhow::Result;
use bytesize::MIB;
use clap::Args;
use destrier::Sampler;
use destrier::report::Listing;

use super::Exit;
use super::formats::{self, OutputFlags};
use super::list::Tours;
use super::options::{BoardFlags, TourFlags};
use super::resources::{Needs, SearchFlags};
use super::watch::Job;

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier sample -b 8 -f grid                   One tour of the chessboard, any as likely
  destrier sample -b 8 --kind closed -n 1000     A thousand closed ones, one a line
  destrier sample -b 3x200 --seed 7              The same tour on every run";

const ADVICE: &str = "A smaller -n takes less, and `solve` finds one tour quickly.";

#[derive(Args)]
#[command(mut_args(formats::to_one(Listing::FORMATS)))]
pub(super) struct Sample {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    tours: TourFlags,
    /// How many tours to draw; one may come twice
    #[arg(short, long, visible_alias = "limit", value_name = "N", default_value = "1")]
    number: NonZeroU64,
    /// The seed of the draws [default: a new one, named on stderr]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw from the tours that `list --distinct` gives
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Sample {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.tours.question(self.board.board()?)?;
        let target = self.output.target(Listing::FORMATS, self.board.inputs())?;
        // The tours of a small board may have to be listed.
        let per_thread = if question.board().require_exhaustive().is_ok() { 64 * MIB } else { MIB };
        let cache = self.search.start(Needs { once: 48 * MIB, per_thread })?;
        let sampler = Sampler::new(seed_or_new(self.seed, &self.search));
        let sampler = if self.distinct { sampler.distinct() } else { sampler };
        let (number, job) = (self.number.get(), Job::Tours { limit: None, advice: ADVICE });
        let tours = Tours { question: &question, target: &target, search: &self.search, cache };
        tours.write(job, None, |watch, each| sampler.sample_each(&question, number, watch, each))
    }
}

/// The seed that was given, or else a new one, which is named so that the run can be repeated.
pub(super) fn seed_or_new(seed: Option<u64>, search: &SearchFlags) -> u64 {
    seed.unwrap_or_else(|| {
        // The system seeds this hasher. Half of its bits make a number that is easy to copy.
        let seed = RandomState::new().hash_one(()) >> u32::BITS;
        search.note(format_args!("--seed {seed} draws the same again"));
        seed
    })
}
