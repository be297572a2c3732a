//! `count` and `merge`.

use std::path::{Path, PathBuf};

use bytesize::MIB;

use super::answer::Body;
use super::job::Needs;
use super::{Answer, Job, Outcome, Remark, Request, require};
use crate::count::checkpoint::{self, Checkpoint, Shard};
use crate::count::{By, Counter, Counts, Engine};
use crate::question::{Kind, Question};
use crate::report::{self, Format, Grouped};
use crate::run::error::Error;
use crate::run::watch::Watcher;

impl Request {
    /// Counts the tours of a board, or of each board of a range.
    pub fn count(self, formats: &[Format]) -> Result<Job, Error> {
        let (questions, is_range) = self.questions()?;
        let by = self.rows(&questions[0], is_range, formats)?;
        let counter = self.counter()?.by(by);
        let tips = self.count_tips(&questions[0], is_range);
        let needs = needs(formats, &questions[0], by);
        let job = Job::new(self, questions, needs, move |job, watcher, _| {
            match &job.request.checkpoint {
                _ if job.request.dry_run => forecast(job, &counter, watcher),
                Some(path) => record(job, path, &counter, by, watcher),
                None if is_range => range(job, &counter, by, watcher),
                None => Ok(counted(counter.count(job.question(), watcher)?, by)),
            }
        });
        Ok(job.advising(tips))
    }

    /// Adds up the shards of a count. Rows that they do not hold are counted anew.
    pub fn merge(self, files: &[PathBuf], formats: &[Format]) -> Result<Job, Error> {
        let merged = checkpoint::merge(files)?;
        let held = match (merged.by_ends().is_some(), merged.by_start().next().is_some()) {
            _ if merged.by_move().next().is_some() => By::Move,
            (true, _) => By::Ends,
            (_, true) => By::Start,
            _ => By::Board,
        };
        let usual = match held {
            By::Board if !formats.contains(&Format::Svg) => held,
            By::Move => held,
            _ => By::Start,
        };
        let (by, question) = (self.by.unwrap_or(usual), merged.question().clone());
        formats.iter().try_for_each(|&format| report::require_room(format, &question, by))?;
        let needs = needs(formats, &question, by);
        Ok(Job::new(self, vec![question], needs, move |job, watcher, _| {
            let mut counts = merged.clone();
            if !held.serves(by) {
                job.request.note(format!(
                    "these shards do not hold the tours by {by}, so those are counted now"
                ));
                counts = Counter::new().by(by).refine(&merged, watcher)?;
            }
            Ok(Answer::new(Outcome::Answered, Body::Counts(counts, by)))
        }))
    }

    /// How finely the tours are to be counted.
    fn rows(&self, question: &Question, is_range: bool, formats: &[Format]) -> Result<By, Error> {
        let is_whole = self.by.is_none_or(|by| matches!(by, By::Board | By::Symmetry));
        if is_range {
            require(is_whole, "a range has one row for each board: leave out --by")?;
            let has_one_number = |format: &Format| matches!(format, Format::Bfile | Format::Svg);
            require(
                !formats.iter().any(has_one_number)
                    || self.by != Some(By::Symmetry) && !question.board().is_graph(),
                "a b-file or a plot has one number for each size of board: write csv",
            )?;
            require(self.checkpoint.is_none(), "--checkpoint takes one board, not a range")?;
            return Ok(self.by.unwrap_or(By::Board));
        } else if self.distinct {
            require(is_whole, "distinct tours are counted for the whole board: leave out --by")?;
            require(
                !formats.contains(&Format::Svg),
                "distinct tours have no count for each start, so only a range of them has a picture",
            )?;
        }
        let by = self.by.unwrap_or(if self.distinct { By::Board } else { By::Start });
        formats.iter().try_for_each(|&format| report::require_room(format, question, by))?;
        Ok(by)
    }

    fn counter(&self) -> Result<Counter, Error> {
        let engine = self.engine.unwrap_or_default();
        require(self.shard.is_none() || self.checkpoint.is_some(), "--shard needs --checkpoint")?;
        let counter = Counter::new().with_engine(engine);
        let counter = if self.distinct { counter.distinct() } else { counter };
        Ok(self.scratch.iter().fold(counter, Counter::with_scratch))
    }

    fn count_tips(&self, question: &Question, is_range: bool) -> [(bool, &'static str); 5] {
        let (has_clues, engine) = (question.clues().is_some(), self.engine.unwrap_or_default());
        let walks = matches!(engine, Engine::Walk | Engine::Naive);
        let is_distinct = self.distinct || self.by == Some(By::Symmetry);
        let has_classes_by_ends =
            is_distinct && (question.has_chosen_starts() || question.end().is_some());
        let may_record =
            !(is_range || has_clues || walks || has_classes_by_ends || self.checkpoint.is_some());
        [
            (has_clues, "More clues leave fewer tours to count."),
            (engine != Engine::Auto, "Without --engine, the quickest method is chosen."),
            (!has_clues && question.kind() == Kind::All, "--kind closed is far quicker."),
            (may_record, "--checkpoint FILE makes it safe to stop, and to share out with --shard."),
            (!is_range, "`solve` finds one tour."),
        ]
    }
}

fn needs(formats: &[Format], question: &Question, by: By) -> Needs {
    Needs { once: 4 * MIB + report::bytes_to_write(formats, question, by), per_thread: MIB }
}

/// The counts, followed by the simple reasons why some starts have none.
fn counted(counts: Counts, by: By) -> Answer {
    let question = counts.question();
    let barren = || counts.by_start().filter(|(_, tours)| tours.total().bits() == 0);
    let reasons = match counts.tours().total().bits() {
        0 => question.explain(question.starts()),
        _ => question.explain(barren().map(|(start, _)| start)),
    };
    Answer::new(Outcome::Answered, Body::Counts(counts, by)).followed_by(Remark::Note, reasons)
}

fn range(job: &Job, counter: &Counter, by: By, watcher: &dyn Watcher) -> Result<Answer, Error> {
    let mut rows = Vec::new();
    let outcome = match counter.count_each(&job.questions, watcher, |counts| rows.push(counts)) {
        Err(Error::Stopped) => Outcome::Stopped,
        ended => ended.map(|()| Outcome::Answered)?,
    };
    Ok(Answer::new(outcome, Body::Range(rows, by)))
}

fn forecast(job: &Job, counter: &Counter, watcher: &dyn Watcher) -> Result<Answer, Error> {
    let (question, shard) = (job.question(), job.request.shard.unwrap_or(Shard::WHOLE));
    let forecast = match &job.request.checkpoint {
        Some(path) => Checkpoint::forecast(path, question, shard, counter, watcher)?,
        None => counter.forecast(&job.questions, watcher)?,
    };
    let besides = job.bytes(rayon::current_num_threads());
    Ok(Answer::new(Outcome::Answered, Body::Forecast(forecast, question.clone(), besides)))
}

/// Counts under a checkpoint. A shard's answer is its file.
fn record(
    job: &Job,
    path: &Path,
    counter: &Counter,
    by: By,
    watcher: &dyn Watcher,
) -> Result<Answer, Error> {
    let (request, question, file) = (&job.request, job.question(), path.display());
    let shard = request.shard.unwrap_or(Shard::WHOLE);
    let checkpoint = Checkpoint::open(path, question, shard, counter, watcher)?;
    if !checkpoint.is_locked() {
        request.say(Remark::Warning, format!("{file} cannot be locked here, so a second run on it would repeat this one's work, and spoil its scratch files"));
    }
    if checkpoint.lacks_rows() {
        request.note(format!(
            "{file} has coarser rows, so these are counted after it, and not recorded"
        ));
    }
    if checkpoint.finished_tasks() > 0 {
        let [done, tasks] = [checkpoint.finished_tasks(), checkpoint.tasks()].map(Grouped);
        request.note(format!("resuming {file}: {done} of {tasks} tasks are done"));
    }
    let counts = checkpoint.run(watcher).inspect_err(|error| match error {
        Error::Inconsistent => {
            request.note(format!("count again with a new file in place of {file}"));
        }
        _ => request.note(format!("finished work is in {file}; the same command resumes")),
    })?;
    Ok(match counts.filter(|_| request.shard.is_none()) {
        Some(counts) => counted(counts, by),
        None => Answer::new(
            Outcome::Answered,
            Body::Elsewhere { question: question.clone(), seed: None },
        )
        .followed_by(Remark::Note, vec![format!("shard {shard} is complete in {file}")]),
    })
}
