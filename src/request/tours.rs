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
use crate::puzzle::Setter;
use crate::question::{Kind, Question};
use crate::run::error::Error;
use crate::sample::Sampler;

/// What a thread holds of the tours that it lists ahead.
const LISTING: u64 = 64 * MIB;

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

    /// Sets a grid of clues that has exactly one solution.
    pub fn puzzle(self) -> Result<Job, Error> {
        let (question, seed) = (self.question()?, self.seed());
        require(!question.board().is_graph(), "a puzzle is a grid, which a graph has not")?;
        let setter = if self.minimal { Setter::new(seed).minimal() } else { Setter::new(seed) };
        let needs = Needs { per_thread: LISTING, ..needs_to_draw(&question) };
        Ok(Job::new(self, vec![question], needs, move |job, watcher, _| {
            let Some(puzzle) = setter.puzzle(job.question(), watcher)? else {
                return Ok(handed_over(job.question(), 0, Some(seed)));
            };
            let note = |line: &str| job.request.note(line);
            if !puzzle.is_uniform {
                note("`sample` cannot draw such tours, so the solution is not uniformly random");
            }
            if !puzzle.is_minimal {
                note("some clues may be needless; --minimal takes the time to find out");
            }
            Ok(Answer::new(Outcome::Answered, Body::Puzzle(puzzle)))
        }))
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
