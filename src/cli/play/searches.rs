//! What the page can ask the library. engine.js describes the answers.

use std::time::Duration;

use anyhow::Result;
use destrier::report::html::place;
use destrier::{Clue, Counter, Error, Limits, Question, Route, Rule, Solution, Square, Watcher};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::setup::{after, places};
use crate::cli::signals;

/// The time for the hints that follow a click at once.
const AT_ONCE: Duration = Duration::from_millis(150);

/// Stops a search when its time is up, or nobody wants its answer any more.
pub(super) struct Deadline<'a> {
    pub(super) limits: Limits,
    pub(super) is_called_off: &'a (dyn Fn() -> bool + Sync),
}

impl Watcher for Deadline<'_> {
    fn should_stop(&self) -> bool {
        (self.is_called_off)() || self.limits.should_stop() || signals::received().is_some()
    }

    fn memory(&self) -> Option<u64> {
        self.limits.memory()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Topic {
    /// The hints that can be had at once.
    Quick,
    Hints,
    /// The hints, with the counts that they leave out.
    Tours,
    Finish,
    Rule,
    /// Whether the entries of a puzzle can be finished.
    Review,
    /// The same, and if they can, the next square.
    Tip,
}

impl Topic {
    pub(super) fn time(self, limit: Duration) -> Duration {
        if self == Self::Quick { limit.min(AT_ONCE) } else { limit }
    }

    pub(super) fn answer(
        self,
        game: &Question,
        entries: &[Clue],
        deadline: &Deadline,
    ) -> Result<Value> {
        let path = |route: &Route| json!({ "path": places(game.board(), route.squares()) });
        match self {
            Self::Quick | Self::Hints => Ok(Outlook::new(game, deadline)?.json(game)),
            Self::Tours => Ok(Outlook::new(game, deadline)?.counted(game, deadline).json(game)),
            Self::Review | Self::Tip => match marking(game, entries, self == Self::Tip, deadline) {
                Err(Error::Stopped) => Ok(json!({ "wrong": [] })),
                marking => Ok(marking?),
            },
            Self::Rule => {
                let played =
                    game.played().ok_or_else(|| Error::Invalid("no square is given".into()))?;
                Ok(path(&Rule::new().route(game.board(), played.squares(), deadline)?))
            }
            Self::Finish => match destrier::solve(game, &Rule::new(), deadline) {
                Ok(Solution::Greedy(tour) | Solution::Repaired(tour)) => Ok(path(&tour)),
                Ok(Solution::Impossible(reason)) => {
                    let why = format!("There is no such tour: {}.", reason.describe(game.board()));
                    Ok(json!({ "why": why, "isLost": true }))
                }
                Err(Error::Stopped) => {
                    Ok(json!({ "why": "Time ran out. Whether a tour is left is unknown." }))
                }
                Err(error) => Err(error.into()),
            },
        }
    }
}

/// The `Marking` of engine.js.
fn marking(
    puzzle: &Question,
    entries: &[Clue],
    wants_tip: bool,
    deadline: &Deadline,
) -> Result<Value, Error> {
    let (review, place) =
        (destrier::review(puzzle, entries, deadline)?, |own| place(puzzle.board(), own));
    let wrong = Vec::from_iter(review.wrong.iter().map(|&(_, own)| place(own)));
    let mut marking = json!({ "canFinish": review.can_finish, "wrong": wrong });
    if wants_tip && review.can_finish == Some(true) {
        let clues = puzzle
            .clues()
            .into_iter()
            .flat_map(|clues| clues.iter())
            .chain(entries.iter().copied());
        let tip = destrier::tip(&puzzle.clone().with_clues(clues)?, deadline)?;
        marking["tip"] =
            json!({ "clue": tip.clue.map(|(step, own)| (step, place(own))), "reason": tip.reason });
    }
    Ok(marking)
}

/// What each legal move leaves possible, or before the first, each start.
struct Outlook {
    choices: Vec<Choice>,
    can_finish: Option<bool>,
    fatal: Option<(usize, Option<Square>)>,
}

/// What is not known is `None`.
struct Choice {
    square: Square,
    can_finish: Option<bool>,
    tours: Option<String>,
}

impl Outlook {
    fn new(game: &Question, deadline: &Deadline) -> Result<Self, Error> {
        if game.played().is_none() {
            return Self::of_starts(game, deadline);
        }
        let hints = destrier::hint(game, deadline)?;
        let choices = hints.moves().map(|(square, can_finish)| Choice {
            square,
            can_finish,
            tours: hints.tours_by(square).map(|tours| tours.to_string()),
        });
        Ok(Self { choices: choices.collect(), can_finish: hints.can_finish, fatal: hints.fatal })
    }

    fn of_starts(game: &Question, deadline: &Deadline) -> Result<Self, Error> {
        let weigh = |square: Square| {
            let solved = game
                .clone()
                .with_starts([square])
                .and_then(|question| destrier::solve(&question, &Rule::new(), deadline));
            let can_finish = match solved {
                Err(Error::Stopped) => None,
                Err(Error::Invalid(_)) => Some(false),
                solved => Some(solved?.tour().is_some()),
            };
            Ok(Choice { square, can_finish, tours: None })
        };
        let starts = Vec::from_iter(game.starts()).into_par_iter().with_max_len(1);
        let choices = starts.map(weigh).collect::<Result<Vec<Choice>, Error>>()?;
        let any = |answer: Option<bool>| choices.iter().any(|start| start.can_finish == answer);
        let can_finish = (any(Some(true)) || !any(None)).then(|| any(Some(true)));
        Ok(Self { choices, can_finish, fatal: None })
    }

    /// Fills in the counts that are missing, until one is beyond the time or the memory.
    fn counted(mut self, game: &Question, deadline: &Deadline) -> Self {
        let played = game.played().map_or(&[][..], Route::squares);
        let count = |square: Square| {
            Counter::new().count(&after(game, [played, &[square]].concat())?, deadline)
        };
        let is_wanted = |next: &&mut Choice| next.can_finish == Some(true) && next.tours.is_none();
        for choice in self.choices.iter_mut().filter(is_wanted) {
            let Ok(counts) = count(choice.square) else { break };
            choice.tours = Some(counts.tours().total().to_string());
        }
        self
    }

    fn json(&self, game: &Question) -> Value {
        let place = |square: Square| place(game.board(), square);
        let prospect = match self.can_finish {
            Some(true) if self.choices.is_empty() => "finished",
            Some(true) => "alive",
            Some(false) => "lost",
            None => "unknown",
        };
        let fatal = self
            .fatal
            .map(|(index, instead)| json!({ "index": index, "instead": instead.map(place) }));
        let moves = self.choices.iter().map(|next| {
            json!({ "square": place(next.square), "canFinish": next.can_finish, "tours": next.tours })
        });
        let why =
            (self.can_finish == Some(false) && game.played().is_none()).then(|| game.why_none());
        json!({ "prospect": prospect, "moves": Vec::from_iter(moves), "fatal": fatal, "why": why })
    }
}
