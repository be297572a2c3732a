//! `solve` and `hint`, and the options of Warnsdorff's rule.

use std::time::Duration;

use bytesize::MIB;

use super::answer::Body;
use super::job::Needs;
use super::{About, Answer, Job, Outcome, Remark, Request, require};
use crate::board::{Board, Route, Square};
use crate::puzzle::{is_only_solution, tip};
use crate::question::{Kind, Question, Reason};
use crate::read::List;
use crate::report::{self, Format, Source, html};
use crate::run::error::{Error, invalid};
use crate::run::watch::Watcher;
use crate::solve::hint::hint;
use crate::solve::longest::longest_path;
use crate::solve::rule::{Rule, TieBreak};
use crate::solve::tour::{Solution, solve};

/// The time limit of a search for one tour, unless an option gives another.
const PATIENCE: Duration = Duration::from_secs(60);

impl Request {
    /// Finds one tour from any of the starts, or the reason why there is none.
    pub fn solve(self, formats: &[Format]) -> Result<Job, Error> {
        let question = self.question()?;
        self.solving(question, formats)
    }

    /// The same, but with `start` left for [`Job::for_each_start`] or [`Job::for_line`] to read.
    pub fn solve_each(self, formats: &[Format]) -> Result<Job, Error> {
        let question = match self.start {
            Some(_) => self.question_from_anywhere()?.0,
            None => self.question()?,
        };
        self.solving(question, formats)
    }

    fn solving(mut self, question: Question, formats: &[Format]) -> Result<Job, Error> {
        let is_free = self.end.is_none()
            && question.kind() == Kind::All
            && self.clues.is_none()
            && question.board().used().next().is_none();
        let refusal = "--rule-only cannot be used with --end, --kind, --use or --clues";
        require(is_free || !self.rule_only, refusal)?;
        let rule = self.rule(question.board(), "--tie-break random")?;
        if formats.contains(&Format::Html) {
            html::require_size(question.board()).map_err(|error| invalid!("{error}"))?;
        }
        self.time_limit.get_or_insert(PATIENCE);
        let needs = Needs { once: Needs::to_solve(question.board()), per_thread: 1 << 16 };
        Ok(Job::new(self, vec![question], needs, move |job, watcher, _| {
            let (request, question) = (&job.request, job.question());
            let (route, source) = match request.rule_only {
                true => (Some(bare_rule(request, question, &rule, watcher)?), Source::Rule),
                false => find(request, question, &rule, watcher)?,
            };
            let is_only = match (&route, &source) {
                (Some(tour), Source::Clues) => is_only(request, question, tour, watcher)?,
                _ => None,
            };
            let is_none = matches!(source, Source::Longest(_));
            let answer = report::Answer { question: question.clone(), rule, route, source };
            let outcome = if is_none { Outcome::No } else { Outcome::Answered };
            Ok(Answer::new(outcome, Body::Route(answer, is_only)))
        }))
    }

    /// Says whether the played moves can be finished, and by which move. With only clues, it says
    /// which square comes next.
    pub fn hint(mut self, formats: &[Format]) -> Result<Job, Error> {
        let question = self.question()?;
        let lacks_summary = formats.iter().any(|to| matches!(to, Format::Csv | Format::Tsv));
        self.time_limit.get_or_insert(PATIENCE);
        let needs = Needs { once: 4 * MIB, per_thread: Needs::to_solve(question.board()) };
        Ok(Job::new(self, vec![question], needs, move |job, watcher, _| {
            if job.question().played().is_none() && job.question().clues().is_some() {
                let tip = tip(job.question(), watcher)?;
                return Ok(Answer::new(
                    if tip.can_finish { Outcome::Answered } else { Outcome::No },
                    Body::Tip(tip),
                ));
            }
            let hints = hint(job.question(), watcher)?;
            if lacks_summary {
                job.request.note(report::hints_summary(&hints));
            }
            let outcome = match hints.can_finish {
                _ if !hints.is_whole() => Outcome::Stopped,
                Some(true) => Outcome::Answered,
                _ => Outcome::No,
            };
            Ok(Answer::new(outcome, Body::Hints(hints)))
        }))
    }

    /// The rule, unless its order does not suit the piece. `seeded` are the options that use a seed.
    pub(super) fn rule(&self, board: &Board, seeded: &str) -> Result<Rule, Error> {
        let tie_break = self.tie_break.unwrap_or_default();
        if self.seed.is_some() && tie_break != TieBreak::Random && self.trials.is_none() {
            self.note(format!("--seed does nothing without {seeded}"));
        }
        let rule = self.order.unwrap_or_default().with_tie_break(tie_break);
        rule.check(board).about(if self.order.is_some() { "--order" } else { "--tie-break" })?;
        Ok(rule.with_seed(self.seed.unwrap_or(0)))
    }
}

impl Job {
    /// A job for each square of `start`, if that was given. One bad square spoils no other.
    pub fn for_each_start(&self) -> Result<Vec<Result<Self, Error>>, Error> {
        let (request, board) = (&self.request, self.question().board());
        let Some(text) = &request.start else { return Ok(vec![Ok(self.clone())]) };
        let starts = request.squares(text, Some(board)).about("--start")?;
        request.name_pairs("--start", starts.clone(), board);
        let size @ [rows, cols] = [board.rows(), board.cols()];
        let off = |name: String| invalid!("{name} is off the {rows}x{cols} board");
        let job = |start: Result<Square, String>| self.starting_on(start.map_err(off)?);
        Ok(starts.squares(size).map(|start| job(start).about("--start")).collect())
    }

    /// The job for the start that is on one line of a stream.
    pub fn for_line(&self, line: &str, number: u64) -> Result<Self, Error> {
        let (request, board) = (&self.request, self.question().board());
        let start = request.pairs().read_square_on_line(line, number, board)?;
        request.name_pairs("the start", List::read_path(line, Some(board))?, board);
        self.starting_on(start)
    }

    fn starting_on(&self, start: Square) -> Result<Self, Error> {
        let mut job = self.clone();
        job.questions = vec![self.question().clone().with_starts([start])?];
        Ok(job)
    }
}

/// A tour, or else the longest path if that can be proven.
fn find(
    request: &Request,
    question: &Question,
    rule: &Rule,
    watcher: &dyn Watcher,
) -> Result<(Option<Route>, Source), Error> {
    let has_clues = question.clues().is_some();
    Ok(match solve(question, rule, watcher)? {
        Solution::Greedy(tour) | Solution::Repaired(tour) if has_clues => {
            (Some(tour), Source::Clues)
        }
        Solution::Greedy(tour) => (Some(tour), Source::Rule),
        Solution::Repaired(tour) => {
            let start = question.board().name(tour.start());
            request.note(format!(
                "Warnsdorff's rule gives no such tour from {start}, so its route was repaired"
            ));
            (Some(tour), Source::Repair)
        }
        Solution::Impossible(reason) => {
            say_none(request, question, reason);
            let path = if has_clues || question.board().has_marks() {
                None
            } else {
                longest(request, question, watcher)?
            };
            (path, Source::Longest(reason))
        }
    })
}

fn say_none(request: &Request, question: &Question, reason: Reason) {
    let scope = match (question.clues(), question.played()) {
        (Some(_), _) => format!("{} fits the clues", from_where(request, question)),
        (None, Some(_)) => " after these moves".to_owned(),
        (None, None) => from_where(request, question),
    };
    let why = reason.describe(question.board());
    request.say(Remark::Finding, format!("no such tour{scope}: {why}"));
}

/// ` from a1`, if a start was chosen. Clues alone choose none.
fn from_where(request: &Request, question: &Question) -> String {
    let is_marked = question.has_chosen_starts() && question.clues().is_none();
    let start = question.board().name(question.first_start());
    if request.start.is_some() || is_marked { format!(" from {start}") } else { String::new() }
}

fn longest(
    request: &Request,
    question: &Question,
    watcher: &dyn Watcher,
) -> Result<Option<Route>, Error> {
    let (longest, at_most) = match longest_path(question, watcher) {
        Err(Error::OutOfReach(_)) => return Ok(None),
        longest => longest?,
    };
    let (found, all) = (longest.squares().len(), question.board().square_count());
    request.note(match at_most {
        most if most > found => {
            format!("gave up on the longest path: it has from {found} to {most} squares")
        }
        _ if found == all => {
            "the longest path is a tour, but not of the end or kind asked for".to_owned()
        }
        _ => format!("the longest path has {found} of the {all} {}", question.board().noun()),
    });
    Ok((found == at_most).then_some(longest))
}

/// Whether no other tour fits the clues, if a short search settles that.
fn is_only(
    request: &Request,
    question: &Question,
    tour: &Route,
    watcher: &dyn Watcher,
) -> Result<Option<bool>, Error> {
    let is_only = match is_only_solution(question, tour, watcher) {
        Err(Error::Stopped) => None,
        is_only => is_only?,
    };
    let from = from_where(request, question);
    request.note(match is_only {
        Some(true) => format!("this is the only solution{from}"),
        Some(false) => format!("there are other solutions{from}; `count` says how many"),
        None => format!("a short search did not settle whether there are other solutions{from}"),
    });
    Ok(is_only)
}

/// The rule's own route. If no start is chosen, it is from one that has a tour.
fn bare_rule(
    request: &Request,
    question: &Question,
    rule: &Rule,
    watcher: &dyn Watcher,
) -> Result<Route, Error> {
    let mut start = question.first_start();
    if !question.has_chosen_starts() {
        start = solve(question, rule, watcher)?.tour().map_or(start, Route::start);
    }
    let route = rule.route(question.board(), &question.prefix(start), watcher)?;
    where_stuck(&route).into_iter().for_each(|line| request.note(line));
    Ok(route)
}

pub(super) fn where_stuck(route: &Route) -> Option<String> {
    let board = route.board();
    let (end, reached, all) =
        (board.name(route.end()), route.squares().len(), board.square_count());
    (reached < all)
        .then(|| format!("the rule stops on {end}, after {reached} of {all} {}", board.noun()))
}
