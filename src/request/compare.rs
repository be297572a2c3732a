//! `compare`.

use bytesize::MIB;

use super::answer::Body;
use super::job::Needs;
use super::{Answer, Job, Outcome, Remark, Request, require};
use crate::count::By;
use crate::question::Question;
use crate::report::{self, Format};
use crate::run::error::Error;
use crate::warnsdorff::comparer::Comparer;
use crate::warnsdorff::comparison::Comparison;

/// The cache of ties for any piece but the flat knight, which cannot shrink.
const FIXED_CACHE: u64 = 112 * MIB;

/// A start's figures, and its row.
const BYTES_PER_START: u64 = 1024;

/// A square of each of a start's paths, kept and written.
const BYTES_PER_STEP: u64 = 32;

impl Request {
    /// Sets Warnsdorff's rule beside the longest paths, from each start or on each board.
    pub fn compare(self, formats: &[Format]) -> Result<Job, Error> {
        let (questions, is_range) = self.questions()?;
        let by = self.by.unwrap_or(if is_range { By::Board } else { By::Start });
        require(by <= By::Start, "--by: a row is for a start or for a board")?;
        require(
            !is_range || by == By::Board,
            "a range has one row for each board: leave out --by",
        )?;
        let largest = &questions[questions.len() - 1];
        let rule = self.rule(largest.board(), "--tie-break random or --trials")?;
        let mut comparer = self.trials.into_iter().fold(Comparer::new(rule), Comparer::with_trials);
        for &format in formats {
            let refusal = "a page shows the starts of one board; the svg format has a plot";
            require(format != Format::Html || by == By::Start, refusal)?;
            if format == Format::Xlsx {
                report::require_room(format, largest, by)?;
            } else if by == By::Start {
                comparer = comparer.for_format(format, largest)?;
            }
        }
        let paths = [Format::Json, Format::Html].into_iter();
        let shown = Vec::from_iter(paths.filter(|to| by == By::Start && formats.contains(to)));
        let mut needs = needs(largest, by, !shown.is_empty());
        // Its rows have twice the columns of a count's.
        needs.once += 2 * report::bytes_to_write(formats, largest, by);
        let tips = [
            (self.start.is_none(), "--start SQUARES compares from fewer starts."),
            (self.trials.is_some(), "A smaller --trials takes less."),
        ];
        let job = Job::new(self, questions, needs, move |job, watcher, _| {
            let all = match by {
                By::Start => vec![comparer.by_start(job.question(), watcher)?],
                _ => comparer.by_board(&job.questions, watcher)?,
            };
            compared(all, &shown)
        });
        Ok(job.advising(tips))
    }
}

fn needs(question: &Question, by: By, has_paths: bool) -> Needs {
    let board = question.board();
    let paths = if has_paths { BYTES_PER_STEP * board.square_count() as u64 } else { 0 };
    let per_thread = match board.require_exhaustive() {
        Ok(()) if board.is_flat_knight() || by == By::Board => Needs::FINDER,
        Ok(()) => FIXED_CACHE,
        Err(_) => Needs::to_solve(board),
    };
    Needs {
        once: 2 * MIB + (BYTES_PER_START + paths) * question.starts().count() as u64,
        per_thread,
    }
}

/// The comparisons, followed by what they leave unknown.
fn compared(all: Vec<Comparison>, shown: &[Format]) -> Result<Answer, Error> {
    if all[0].scores().is_some_and(<[_]>::is_empty) {
        return Err(Error::Stopped);
    }
    let mut unknowns = Vec::from_iter(all.iter().flat_map(report::unknowns));
    let outcome = match (all.iter().all(Comparison::is_whole), unknowns.is_empty()) {
        (true, true) => Outcome::Answered,
        (false, _) => Outcome::Stopped,
        (true, false) => {
            unknowns.push("gave up: no path was found that meets the bound".to_owned());
            Outcome::Unsettled
        }
    };
    Ok(Answer::new(outcome, Body::Comparison(all, shown.to_vec()))
        .followed_by(Remark::Finding, unknowns))
}
