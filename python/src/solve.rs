//! `solve`: one route.

use std::sync::Arc;

use destrier::report::{self, Answer, Source};
use destrier::{Error, Kind, Question, Rule, Solution, needs};
use pyo3::prelude::*;

use crate::error::{ensure, guarded};
use crate::keywords::Keywords;
use crate::memory::Needs;
use crate::report::Report;
use crate::route::{self, Route};
use crate::search::{Search, Watch};

#[derive(Default, IntoPyObject)]
pub(crate) struct Solved {
    /// Only for clues, which its pictures set apart. Any other route writes itself.
    _with_clues: Option<Report>,
    route: Option<Route>,
    source: Option<&'static str>,
    reason: Option<String>,
    is_only: Option<bool>,
}

#[pyfunction]
pub(crate) fn solve(keywords: Keywords) -> PyResult<Solved> {
    guarded(|| {
        let question = keywords.question()?;
        let (rule, is_bare) = (keywords.rule(question.board())?, keywords.is_true("rule_only")?);
        ensure(
            !is_bare
                || question.end().is_none()
                    && question.kind() == Kind::All
                    && question.clues().is_none(),
            "rule_only= cannot be used with end=, kind= or clues=",
        )?;
        let needs = Needs { once: needs::to_solve(question.board()), per_thread: 1 << 16 };
        Search::new(&keywords, needs)?.run(keywords.py(), move |watch| match question.clues() {
            Some(_) => fill_in(&question, &rule, watch),
            None if is_bare => bare_rule(&question, &rule, watch),
            None => tour(&question, &rule, watch),
        })
    })
}

fn tour(question: &Question, rule: &Rule, watch: &Watch) -> Result<Solved, Error> {
    let board = &Arc::new(question.board().clone());
    let (route, source, reason) = match destrier::solve(question, rule, watch)? {
        Solution::Greedy(tour) => (Some(tour), "rule", None),
        Solution::Repaired(tour) => (Some(tour), "repair", None),
        Solution::Impossible(reason) => {
            (longest(question, watch)?, "longest", Some(reason.describe(board)))
        }
    };
    let source = route.is_some().then_some(source);
    Ok(Solved {
        route: route.map(|route| Route::on(board, route)),
        source,
        reason,
        ..Solved::default()
    })
}

fn fill_in(question: &Question, rule: &Rule, watch: &Watch) -> Result<Solved, Error> {
    let board = question.board().clone();
    let tour = match destrier::solve(question, rule, watch)? {
        Solution::Greedy(tour) | Solution::Repaired(tour) => tour,
        Solution::Impossible(reason) => {
            let reason = Some(reason.describe(&board));
            return Ok(Solved { reason, ..Solved::default() });
        }
    };
    let is_only = match destrier::is_only_solution(question, &tour, watch) {
        Err(Error::Stopped) => None,
        is_only => is_only?,
    };
    let route = Some(Route::on(&Arc::new(board.clone()), tour.clone()));
    let answer = Answer {
        question: question.clone(),
        rule: *rule,
        route: Some(tour),
        source: Source::Clues,
    };
    let report = Report::of(&route::FORMATS, move |out, to| report::answer(out, to, &answer));
    Ok(Solved { _with_clues: Some(report), route, source: Some("clues"), reason: None, is_only })
}

/// The longest path, if it can be proven.
fn longest(question: &Question, watch: &Watch) -> Result<Option<destrier::Route>, Error> {
    match destrier::longest_path(question, watch) {
        Err(Error::OutOfReach(_)) => Ok(None),
        longest => longest.map(|(path, most)| (path.squares().len() == most).then_some(path)),
    }
}

/// The rule's own route. If no start is given, it is from one that has a tour.
fn bare_rule(question: &Question, rule: &Rule, watch: &Watch) -> Result<Solved, Error> {
    let board = &Arc::new(question.board().clone());
    let mut start = question.starts().next();
    if !question.has_chosen_starts() {
        start = destrier::solve(question, rule, watch)?.tour().map(|tour| tour.start()).or(start);
    }
    let played = question.played().map_or(start.as_slice(), |played| played.squares());
    let route = rule.route(board, played, watch)?;
    let reason = (!route.is_tour()).then(|| {
        let (end, reached) = (board.name(route.end()), route.squares().len());
        format!("the rule stops on {end}, after {reached} of {} squares", board.square_count())
    });
    Ok(Solved {
        route: Some(Route::on(board, route)),
        source: Some("rule"),
        reason,
        ..Solved::default()
    })
}
