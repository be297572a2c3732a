//! What a job found, for people and for programs.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::Remark;
use crate::board::{Board, Route};
use crate::check::Verdict;
use crate::count::{By, Counts, Forecast};
use crate::puzzle::{Puzzle, Tip};
use crate::question::Question;
use crate::report::{self, Format, Source, html};
use crate::solve::hint::Hints;
use crate::warnsdorff::comparison::Comparison;

/// How far a question was settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is answered. A count of zero is an answer.
    Answered,
    /// The answer is no.
    No,
    /// The search ran to its end, and left something open.
    Unsettled,
    /// The search was stopped, so this is only a part of the answer.
    Stopped,
}

/// The answer to any command.
pub struct Answer {
    outcome: Outcome,
    body: Body,
    afterword: Vec<(Remark, String)>,
}

pub(super) enum Body {
    Counts(Counts, By),
    Range(Vec<Counts>, By),
    /// With the bytes that the search takes besides.
    Forecast(Forecast, Question, u64),
    /// With whether it is the only tour that fits its clues, if that is known.
    Route(report::Answer, Option<bool>),
    Hints(Hints),
    /// With the formats whose paths were kept.
    Comparison(Vec<Comparison>, Vec<Format>),
    Tip(Tip),
    /// One or more.
    Puzzles(Vec<Puzzle>),
    Verdict(Verdict),
    /// The tours of a question were handed over one by one, if it has any, or went to a shard.
    Elsewhere {
        question: Question,
        seed: Option<u64>,
    },
}

impl Answer {
    pub(super) fn new(outcome: Outcome, body: Body) -> Self {
        Self { outcome, body, afterword: Vec::new() }
    }

    pub(super) fn followed_by(mut self, remark: Remark, lines: Vec<String>) -> Self {
        self.afterword.extend(lines.into_iter().map(|line| (remark, line)));
        self
    }

    /// How far the question was settled.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// What is to be said once it has been written.
    pub fn afterword(&self) -> &[(Remark, String)] {
        &self.afterword
    }

    /// The board that it shows, unless it is of several.
    pub fn board(&self) -> Option<&Board> {
        match &self.body {
            Body::Counts(counts, _) => Some(counts.question().board()),
            Body::Range(..) => None,
            Body::Forecast(_, question, _) | Body::Elsewhere { question, .. } => {
                Some(question.board())
            }
            Body::Route(answer, _) => Some(answer.question.board()),
            Body::Hints(hints) => Some(hints.played.board()),
            Body::Comparison(all, _) => all[0].scores().map(|_| all[0].board()),
            Body::Tip(tip) => Some(tip.question.board()),
            Body::Puzzles(all) => Some(all[0].question.board()),
            Body::Verdict(verdict) => Some(verdict.board()),
        }
    }

    /// The route that was found, a puzzle's solution, or a checked path as far as it is legal.
    pub fn route(&self) -> Option<Route> {
        match &self.body {
            Body::Route(answer, _) => answer.route.clone(),
            Body::Puzzles(all) => Some(all[0].solution.clone()),
            Body::Verdict(verdict) => Route::new(verdict.board(), verdict.path().to_vec()).ok(),
            _ => None,
        }
    }

    /// An answer for each of its puzzles.
    pub fn puzzles(&self) -> Vec<Self> {
        let Body::Puzzles(all) = &self.body else { return Vec::new() };
        all.iter()
            .map(|own| Self::new(Outcome::Answered, Body::Puzzles(vec![own.clone()])))
            .collect()
    }

    /// The formats in which it has something to show, the usual one first.
    pub fn formats(&self) -> Vec<Format> {
        let all = match &self.body {
            Body::Range(all, _) if all.is_empty() => &[],
            Body::Counts(..) => report::COUNT_FORMATS,
            Body::Range(..) => report::RANGE_FORMATS,
            Body::Forecast(..) => &[Format::Table],
            Body::Route(answer, _) if answer.route.is_none() => &[Format::Json],
            Body::Route(..) => report::ROUTE_FORMATS,
            Body::Hints(_) | Body::Tip(_) => report::HINT_FORMATS,
            Body::Comparison(..) => report::COMPARISON_FORMATS,
            Body::Puzzles(_) => report::PUZZLE_FORMATS,
            Body::Verdict(_) => report::VERDICT_FORMATS,
            Body::Elsewhere { .. } => &[],
        };
        let has = |&format: &Format| match (&self.body, format) {
            (Body::Range(all, by), Format::Svg | Format::Bfile) => {
                *by == By::Board && !all[0].question().board().is_graph()
            }
            (Body::Comparison(all, _), _) if !format.suits(all[0].board()) => false,
            _ if self.board().is_some_and(|board| !format.suits(board)) => false,
            (Body::Counts(counts, by), _) => {
                report::require_room(format, counts.question(), *by).is_ok()
            }
            (Body::Comparison(all, _), Format::Json) if all[0].scores().is_none() => true,
            (Body::Comparison(_, shown), Format::Json | Format::Html) => shown.contains(&format),
            (_, Format::Html) => self.board().is_some_and(|b| html::require_size(b).is_ok()),
            _ => true,
        };
        all.iter().copied().filter(has).collect()
    }

    /// Writes it in one of its formats.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match &self.body {
            Body::Counts(counts, by) => report::counts(out, format, counts, *by),
            Body::Range(all, by) => report::range_by(out, format, all, *by),
            Body::Forecast(forecast, question, besides) => {
                report::forecast(out, forecast, question, *besides)
            }
            Body::Route(answer, _) => report::answer(out, format, answer),
            Body::Hints(hints) => report::hints(out, format, hints),
            Body::Comparison(all, _) => report::comparisons(out, format, all),
            Body::Tip(tip) => report::tip(out, format, tip),
            Body::Puzzles(all) => report::puzzles(out, format, all),
            Body::Verdict(verdict) => {
                report::verdict_header(out, format)?;
                report::verdict(out, format, verdict, None, None)
            }
            Body::Elsewhere { .. } => Ok(()),
        }
    }

    /// Writes it after another: a grid below a blank line, and a route's rows without their header.
    pub fn write_further(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match &self.body {
            Body::Route(answer, _) => report::further_answer(out, format, answer),
            _ => self.write(out, format),
        }
    }

    /// What a program would ask of it, by name. Counts are strings, since they have any size.
    pub fn facts(&self) -> Value {
        match &self.body {
            Body::Counts(counts, _) => {
                let tours = counts.tours();
                let [total, open, closed, cycles] =
                    [Some(tours.total()), tours.open(), tours.closed(), counts.cycles()]
                        .map(|count| count.map(ToString::to_string));
                json!({
                    "totals": { "total": total, "open": open, "closed": closed, "cycles": cycles },
                    "reason": (tours.total().bits() == 0).then(|| counts.question().why_none()),
                })
            }
            Body::Forecast(forecast, _, besides) => json!({ "forecast": {
                "engine": forecast.engine.to_string(),
                "passes": forecast.passes,
                "tasks": forecast.tasks,
                "memory": forecast.memory.map(|bytes| bytes + besides),
                "disk": forecast.disk,
                "seconds": forecast.states.map(|_| forecast.seconds),
            }}),
            Body::Route(answer, is_only) => route_facts(answer, *is_only),
            Body::Hints(hints) => hint_facts(hints),
            Body::Tip(tip) => json!({
                "can_finish": tip.can_finish,
                "moves": Vec::from_iter(tip.clue.map(|(_, own)| tip.question.board().name(own).to_string())),
                "step": tip.clue.map(|(step, _)| step),
                "summary": tip.reason,
            }),
            Body::Puzzles(all) => json!({
                "seed": all[0].seed,
                "is_uniform": all.iter().all(|own| own.is_uniform),
                "is_minimal": all.iter().all(|own| own.is_minimal),
                "difficulty": all[0].difficulty.to_string(),
            }),
            Body::Verdict(verdict) => json!({
                "passes": verdict.passes(),
                "is_tour": verdict.is_tour(),
                "notes": verdict.notes(),
                "can_finish": verdict.review().and_then(|review| review.can_finish),
                "wrong": report::wrong_squares(verdict),
            }),
            Body::Elsewhere { question, seed } => json!({
                "seed": seed,
                "is_uniform": false,
                "is_minimal": false,
                "reason": (self.outcome == Outcome::No).then(|| question.why_none()),
            }),
            Body::Range(..) | Body::Comparison(..) => json!({}),
        }
    }
}

fn route_facts(answer: &report::Answer, is_only: Option<bool>) -> Value {
    let (source, reason) = match &answer.source {
        Source::Rule => ("rule", answer.route.as_ref().and_then(super::solve::where_stuck)),
        Source::Repair => ("repair", None),
        Source::Clues => ("clues", None),
        Source::Longest(reason) => ("longest", Some(reason.describe(answer.question.board()))),
    };
    json!({ "source": answer.route.as_ref().map(|_| source), "reason": reason, "is_only": is_only })
}

fn hint_facts(hints: &Hints) -> Value {
    let name = |square| hints.played.board().name(square).to_string();
    let good = hints.moves().filter(|&(_, can_finish)| can_finish == Some(true));
    json!({
        "can_finish": hints.can_finish,
        "moves": Vec::from_iter(good.map(|(square, _)| name(square))),
        "fatal": hints.fatal.map(|(index, _)| name(hints.played.squares()[index])),
        "instead": hints.fatal.and_then(|(_, instead)| instead).map(name),
        "summary": report::hints_summary(hints),
    })
}
