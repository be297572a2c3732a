//! `destrier hint`: can this position still be finished?

use std::path::PathBuf;

use anyhow::{Context, Result};
use bytesize::MIB;
use clap::Args;
use destrier::{Counter, Engine, Error, Question, Route, Rule, Square};
use rayon::prelude::*;

use super::options::{BoardFlags, EndingFlags};
use super::output::{self, Outputs};
use super::resources::{Needs, SearchFlags};
use super::watch::{Job, Watch};
use super::{Exit, signals};
use crate::report::{self, Format, Hints, Move, Prospect};

pub(super) const EXAMPLES: &str = "\
Examples:
  destrier hint --played 'a1 b3 c5'                    Which moves keep a 6x6 tour alive?
  destrier hint -b 8 --played 'e4 g5 h7' --kind closed";

const FORMATS: &[Format] = &[Format::Table, Format::Csv, Format::Json];

/// With more squares left than this, counting the tours would keep a player waiting.
const MOST_COUNTED: usize = 32;

#[derive(Args)]
pub(super) struct Hint {
    #[command(flatten)]
    board: BoardFlags,
    /// The squares visited so far, in order
    #[arg(long, value_name = "SQUARES", help_heading = "Which tours")]
    played: String,
    #[command(flatten)]
    ending: EndingFlags,
    /// The format of stdout, or of a file whose extension names none
    #[arg(short, long, default_value = "table", ignore_case = true, value_parser = output::one_of(FORMATS), help_heading = "The output")]
    format: Format,
    /// Write to this file instead
    #[arg(short, long, value_name = "FILE", help_heading = "The output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

impl Hint {
    pub(super) fn run(self) -> Result<Exit> {
        let question = self.ending.question(self.board.board()?, Some(&self.played))?;
        question.board().require_exhaustive()?;
        let outputs = Outputs {
            formats: FORMATS,
            format: self.format,
            inputs: self.board.inputs().collect(),
        };
        let target = outputs.one(self.output.as_deref())?;
        self.search.start(Needs { once: 4 * MIB, per_thread: Needs::FINDER })?;
        let played = question.played().context("--played: no square is given")?.squares();
        let watch = Watch::new(&self.search, Job::Hunt);
        let hints = watch.over(|watch| Game { question: &question, played, watch }.hints())?;
        signals::carry_on()?;
        if target.format == Format::Csv {
            self.search.note(hints.summary());
        }
        output::write_all(&[target], |format, out| report::hints(out, format, &hints))?;
        Ok(match hints.prospect {
            _ if hints.moves.iter().any(|next| next.can_finish.is_none()) => Exit::report_stop(),
            Prospect::Alive | Prospect::Finished => Exit::Answered,
            Prospect::Unknown => Exit::report_stop(),
            Prospect::Hopeless | Prospect::Fatal { .. } | Prospect::Lost => Exit::No,
        })
    }
}

struct Game<'a> {
    question: &'a Question,
    played: &'a [Square],
    watch: &'a Watch,
}

/// An answer, or nothing if the search was stopped.
fn unless_stopped<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    if matches!(outcome, Err(Error::Stopped)) { Ok(None) } else { outcome.map(Some) }
}

impl Game<'_> {
    fn hints(&self) -> Result<Hints, Error> {
        let board = self.question.board();
        let near = board.neighbours(self.played[self.played.len() - 1]);
        let mut squares: Vec<Square> = near.filter(|next| !self.played.contains(next)).collect();
        squares.sort_unstable();
        let moves = squares.into_par_iter().with_max_len(1).map(|square| self.weigh(square));
        let moves = moves.collect::<Result<Vec<Move>, Error>>()?;
        let any = |can_finish: Option<bool>| moves.iter().any(|next| next.can_finish == can_finish);
        let is_whole = self.played.len() == board.square_count();
        let prospect = if any(Some(true)) {
            Prospect::Alive
        } else if any(None) {
            Prospect::Unknown
        } else if is_whole && self.question.obstacle(self.played[0]).is_none() {
            Prospect::Finished
        } else {
            unless_stopped(self.blame())?.unwrap_or(Prospect::Lost)
        };
        Ok(Hints { board: board.clone(), played: self.played.to_vec(), moves, prospect })
    }

    /// The same question, with other squares played.
    fn after(&self, played: &[Square]) -> Result<Question, Error> {
        let question = Question::new(self.question.board().clone()).with_kind(self.question.kind());
        self.question
            .end()
            .into_iter()
            .try_fold(question.with_played(played.to_vec())?, Question::with_end)
    }

    fn tour_after(&self, played: &[Square]) -> Result<Option<Route>, Error> {
        Ok(destrier::solve(&self.after(played)?, &Rule::new(), self.watch)?.tour().cloned())
    }

    fn weigh(&self, square: Square) -> Result<Move, Error> {
        let played = [self.played, &[square]].concat();
        let can_finish = unless_stopped(self.tour_after(&played))?.map(|tour| tour.is_some());
        let is_counted = self.question.board().square_count() - self.played.len() <= MOST_COUNTED;
        let tours = match can_finish {
            Some(true) if is_counted => {
                let counts = Counter::new()
                    .with_engine(Engine::Walk)
                    .count(&self.after(&played)?, self.watch);
                unless_stopped(counts)?.map(|counts| counts.tours().total())
            }
            Some(false) => Some(0),
            _ => None,
        };
        Ok(Move { square, can_finish, tours })
    }

    /// Finds where a lost game was lost, by halving: once it is, it stays so.
    fn blame(&self) -> Result<Prospect, Error> {
        let (mut alive, mut lost, mut rescue) = (0, self.played.len(), None);
        while alive + 1 < lost {
            let middle = alive.midpoint(lost);
            match self.tour_after(&self.played[..middle])? {
                Some(tour) => (alive, rescue) = (middle, Some(tour.squares()[middle])),
                None => lost = middle,
            }
        }
        Ok(rescue.map_or(Prospect::Hopeless, |instead| Prospect::Fatal { index: alive, instead }))
    }
}
