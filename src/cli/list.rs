//! `destrier list`: the tours themselves.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use anyhow::Result;
use bytesize::MIB;
use clap::Args;
use destrier::report::Listing;
use destrier::{Error, Lister, Question, Route, needs};

use super::Exit;
use super::formats::{self, OutputFlags};
use super::options::{BoardFlags, TourFlags};
use super::output::{Output, Target};
use super::resources::{Needs, SearchFlags};
use super::signals::Alarm;
use super::watch::{Job, Watch};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier list -o tours.txt                     Every 6x6 tour, one a line (717 MB)
  destrier list --kind closed --distinct         One of each closed tour, up to symmetry
  destrier list -b 8 -s e4 --limit 3 -f grid     Three tours of the chessboard";

const ADVICE: &str =
    "--limit N lists the first few, --kind closed has fewer, and `solve` finds one.";

#[derive(Args)]
#[command(mut_args(formats::to_one(Listing::FORMATS)))]
pub(super) struct List {
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    tours: TourFlags,
    /// Stop after this many tours
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Only the least of the tours that are alike under symmetry, reversal and, if closed,
    /// choice of start
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl List {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.tours.question(self.board.board()?)?;
        let target = self.output.target(Listing::FORMATS, self.board.inputs())?;
        self.search.start(Needs { once: needs::FINDER, per_thread: 64 * MIB })?;
        let lister = if self.distinct { Lister::new().distinct() } else { Lister::new() };
        let job = Job::Tours { limit: self.limit.map(NonZeroU64::get), advice: ADVICE };
        let tours =
            Tours { question: &question, target: &target, search: &self.search, cache: None };
        tours.write(job, self.limit, |watch, each| lister.list(&question, watch, each))
    }
}

/// Takes a tour, and says whether more are wanted.
type Each<'a> = &'a mut dyn FnMut(&Route) -> ControlFlow<()>;

/// Where the tours of a question go, one after another.
pub(super) struct Tours<'a> {
    pub(super) question: &'a Question,
    pub(super) target: &'a Target,
    pub(super) search: &'a SearchFlags,
    pub(super) cache: Option<u64>,
}

impl Tours<'_> {
    /// Writes the tours that `find` gives, up to a limit, or says why there are none.
    pub(super) fn write(
        &self,
        job: Job,
        limit: Option<NonZeroU64>,
        find: impl FnOnce(&Watch, Each) -> Result<u64, Error>,
    ) -> Result<Exit> {
        let Self { question, target, search, cache } = *self;
        let alarm = search.time_limit.map(Alarm::after);
        let mut output = target.open()?;
        let watch = Watch::new(search, job).with_memory(cache);
        let listed = watch.over(|watch| self.stream(&mut output, watch, limit, find))?;
        drop(alarm);
        if listed > 0 {
            output.commit()?;
            return Ok(Exit::Answered);
        }
        question.explain_none().iter().for_each(|line| search.note(line));
        Ok(Exit::No)
    }

    fn stream(
        &self,
        output: &mut Output,
        watch: &Watch,
        limit: Option<NonZeroU64>,
        find: impl FnOnce(&Watch, Each) -> Result<u64, Error>,
    ) -> Result<u64> {
        let Self { question, target, .. } = *self;
        let shares_terminal = target.is_stdout() && io::stdout().is_terminal();
        let mut drain = |listing: &mut Listing| {
            let mut write = || output.write_all(listing.take()).and_then(|()| output.flush());
            if shares_terminal { watch.suspend(write) } else { write() }
        };
        let mut listing = Listing::new(question.board(), target.format);
        let (mut count, mut written): (u64, io::Result<()>) = (0, Ok(()));
        let mut each = |tour: &Route| {
            listing.push(tour);
            count += 1;
            // The first tours go out at once, for someone waiting at the end of a pipe.
            if listing.is_full() || count.is_power_of_two() {
                written = drain(&mut listing);
            }
            let is_over = written.is_err() || NonZeroU64::new(count) == limit;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let listed = find(watch, &mut each);
        written?;
        if listed.is_ok() || count > 0 {
            drain(&mut listing)?;
        }
        Ok(listed?)
    }
}
