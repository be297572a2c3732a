//! `list`, `sample` and `puzzle`.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::process;
use std::time::SystemTime;

use bytesize::MIB;

use super::answer::Body;
use super::job::Needs;
use super::{Answer, Job, Outcome, Remark, Request, require};
use crate::board::Route;
use crate::list::Lister;
use crate::puzzle::{Puzzle, Setter};
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::sample::Sampler;

/// What a thread holds of the tours that it lists ahead.
const LISTING: u64 = 64 * MIB;

const MOST_PUZZLES: u64 = 1000;

impl Request {
    /// Lists the tours in order, for [`Job::stream`].
    pub fn list(self) -> Result<Job, Error> {
        let question = self.question()?;
        Lister::require_reach(&question)?;
        let lister = if self.distinct { Lister::new().distinct() } else { Lister::new() };
        let tips = [
            (self.limit.is_none(), "--limit N lists the first few."),
            (question.kind() == Kind::All, "--kind closed has fewer."),
            (true, "`solve` finds one tour."),
        ];
        let needs = Needs { once: Needs::FINDER, per_thread: LISTING };
        let job = Job::new(self, vec![question], needs, move |job, watcher, each| {
            let mut left = job.request.limit.unwrap_or(u64::MAX);
            let listed = lister.list(job.question(), watcher, |tour: &Route| {
                each(tour)?;
                left -= 1;
                if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            Ok(handed_over(job.question(), listed, None))
        });
        Ok(job.advising(tips))
    }

    /// Draws uniformly random tours, for [`Job::stream`].
    pub fn sample(self) -> Result<Job, Error> {
        let (question, seed, number) = (self.question()?, self.seed(), self.limit.unwrap_or(1));
        let sampler = Sampler::new(seed);
        let sampler = if self.distinct { sampler.distinct() } else { sampler };
        let needs = needs_to_draw(&question);
        let job = Job::new(self, vec![question], needs, move |job, watcher, each| {
            let drawn = sampler.sample_each(job.question(), number, watcher, each)?;
            Ok(handed_over(job.question(), drawn, Some(seed)))
        });
        let quickly = "`solve` finds one tour quickly, though not a random one.";
        Ok(job.advising([(number > 1, "A smaller -n takes less."), (true, quickly)]))
    }

    /// Sets grids of clues that have exactly one solution. Each has the seed after the one before.
    pub fn puzzle(self) -> Result<Job, Error> {
        let (question, seed, number) = (self.question()?, self.seed(), self.limit.unwrap_or(1));
        require(!question.board().is_graph(), "a puzzle is a grid, which a graph has not")?;
        require(
            number <= MOST_PUZZLES,
            &format!("-n: at most {MOST_PUZZLES} puzzles are set at once"),
        )?;
        let needs = Needs { per_thread: LISTING, ..needs_to_draw(&question) };
        Ok(Job::new(self, vec![question], needs, move |job, watcher, _| {
            let (request, mut puzzles) = (&job.request, Vec::new());
            for index in 0..number {
                let part =
                    watcher.part(index as f64 / number as f64..(index + 1) as f64 / number as f64);
                match request.setter(seed.wrapping_add(index)).puzzle(job.question(), &part) {
                    Ok(Some(puzzle)) => puzzles.push(puzzle),
                    Ok(None) => return Ok(handed_over(job.question(), 0, Some(seed))),
                    Err(Error::Stopped) if index > 0 => break,
                    Err(error) => return Err(error),
                }
            }
            if puzzles.iter().any(|own| !own.is_uniform) {
                request.note(
                    "`sample` cannot draw such tours, so the solution is not uniformly random",
                );
            }
            if puzzles.iter().any(|own| own.was_stopped) {
                request.say(
                    Remark::Warning,
                    "the time ran out, so a puzzle has more clues than it needs",
                );
            } else if puzzles.iter().any(|own| !own.is_minimal) {
                request.note("some clues may be needless; --minimal takes the time to find out");
            }
            let is_graded =
                |own: &&Puzzle| request.difficulty.is_none_or(|grade| grade == own.difficulty);
            let set = puzzles.iter().filter(is_graded).count() as u64;
            let lack = (set < number)
                .then(|| format!("gave up: {set} of {number} puzzles were set as asked"));
            let outcome = if lack.is_some() { Outcome::Unsettled } else { Outcome::Answered };
            Ok(Answer::new(outcome, Body::Puzzles(puzzles))
                .followed_by(Remark::Finding, Vec::from_iter(lack)))
        }))
    }

    fn setter(&self, seed: u64) -> Setter {
        let setter = self.difficulty.into_iter().fold(Setter::new(seed), Setter::with_difficulty);
        let setter = if self.minimal { setter.minimal() } else { setter };
        if self.show_ends { setter.showing_ends() } else { setter }
    }

    /// The seed that was given, or else a new one, which is named so that the run can be repeated.
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            // The system seeds this hasher, but a forked child inherits its keys.
            let bits = RandomState::new().hash_one((process::id(), SystemTime::now()));
            // Half of them make a number that is easy to copy.
            let seed = bits >> u32::BITS;
            self.note(format!("--seed {seed} draws the same again"));
            seed
        })
    }
}

/// The tours of a small board may have to be listed.
fn needs_to_draw(question: &Question) -> Needs {
    let is_small = question.board().require_exhaustive().is_ok();
    Needs { once: 48 * MIB, per_thread: if is_small { LISTING } else { MIB } }
}

fn handed_over(question: &Question, tours: u64, seed: Option<u64>) -> Answer {
    let body = Body::Elsewhere { question: question.clone(), seed };
    match tours {
        0 => Answer::new(Outcome::No, body).followed_by(Remark::Note, question.explain_none()),
        _ => Answer::new(Outcome::Answered, body),
    }
}
