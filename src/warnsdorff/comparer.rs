//! The searches of a comparison, from each start.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::comparison::{Comparison, Routes, Score, start_count};
use super::ties::{Orders, Ties};
use crate::board::{Route, Square};
use crate::engine::greedy::Greedy;
use crate::graph::{Graph, Layout, Vertex};
use crate::question::Question;
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::{Progress, Stopped, Watcher};
use crate::solve::hint::fatal_move;
use crate::solve::longest::{self, LargeBoard, Longest};
use crate::solve::rule::Rule;

/// About how many squares of trials are walked between two questions to the watcher.
const BATCH_SQUARES: usize = 1 << 16;

/// So much of a start's first pass counts as soon as it begins, or a long one would show no pace.
const BEGUN: f64 = 0.125;

/// Compares a [`Rule`] with the longest paths, on the current rayon pool.
///
/// ```
/// use destrier::{Board, Comparer, Question, Rule, Unwatched};
///
/// let question = Question::new(Board::new(4, 4)?);
/// let comparison = Comparer::new(Rule::new()).by_start(&question, &Unwatched)?;
/// let corner = &comparison.scores().expect("a row for each start")[0];
/// assert_eq!((corner.rule_squares, corner.longest_squares()), (12, Some(15)));
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparer {
    rule: Rule,
    runs: Option<u32>,
    keeps_paths: bool,
    pub(crate) seeks_fatal_moves: bool,
}

impl Comparer {
    /// A comparer of this rule.
    pub fn new(rule: Rule) -> Self {
        Self { rule, ..Self::default() }
    }

    /// Also runs the plain rule so many times from each start, with each tie a fair draw from the
    /// rule's seed.
    #[must_use]
    pub fn with_trials(self, runs: u32) -> Self {
        Self { runs: Some(runs), ..self }
    }

    /// Makes [`Self::by_start`] keep the paths of every start. Past 64 squares it otherwise keeps
    /// only those of the start from which the rule falls the furthest short.
    #[must_use]
    pub fn with_paths(self) -> Self {
        Self { keeps_paths: true, ..self }
    }

    /// The figures of each of a question's starts, and their sum. Its other filters play no part,
    /// but clues are refused. If the watcher stops it, the comparison is not
    /// [whole](Comparison::is_whole).
    pub fn by_start(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
    ) -> Result<Comparison, Error> {
        Ok(Run::new(self, std::slice::from_ref(question), true, watcher)?.compare(question))
    }

    /// Only the sum, for each question. It does not follow the ties.
    pub fn by_board(
        &self,
        questions: &[Question],
        watcher: &dyn Watcher,
    ) -> Result<Vec<Comparison>, Error> {
        let run = Run::new(self, questions, false, watcher)?;
        Ok(questions
            .iter()
            .map(|question| run.compare(question))
            .update(|sum| sum.scores = None)
            .collect())
    }
}

/// What the searches learn about one start, whatever the rule.
struct Truth {
    longest: Longest,
    ties: Option<Ties>,
    was_stopped: bool,
}

/// One call of a [`Comparer`], and its progress.
struct Run<'a> {
    comparer: &'a Comparer,
    is_by_start: bool,
    watcher: &'a dyn Watcher,
    /// The work is counted in squares. Each start has one pass over its board for the rule and its
    /// ties, one for the longest path, and one for each trial.
    work: f64,
    done: Mutex<f64>,
}

impl<'a> Run<'a> {
    fn new(
        comparer: &'a Comparer,
        questions: &[Question],
        is_by_start: bool,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, Error> {
        let (passes, mut work) = (2.0 + f64::from(comparer.runs.unwrap_or(0)), 0.0);
        for question in questions {
            comparer.rule.check(question.board())?;
            question.require_plain("a comparison with the rule")?;
            work += passes * start_count(question) as f64 * question.board().square_count() as f64;
        }
        Ok(Self { comparer, is_by_start, watcher, work, done: Mutex::new(0.0) })
    }

    fn advance(&self, graph: &Graph, passes: f64) {
        let mut done = self.done.lock();
        *done += passes * graph.len() as f64;
        self.watcher.progress(Progress::new(*done / self.work, 0));
    }

    fn compare(&self, question: &Question) -> Comparison {
        let scores = self.scores(question).unwrap_or_default();
        Comparison::new(question, self.comparer.rule, self.comparer.runs, scores)
    }

    /// The scores of the starts that are reached. A small board's always are.
    fn scores(&self, question: &Question) -> Result<Vec<Score>, Stopped> {
        let (board, watcher) = (question.board(), self.watcher);
        let layout = Layout::new(board).ok();
        if layout.is_none() {
            watcher.carry_on()?;
        }
        let starts: Vec<Square> = question.starts().collect();
        let graph = Graph::watched(board, board.squares(), watcher)?;
        let follow = |start: Square| {
            self.advance(&graph, BEGUN);
            self.comparer.rule.follow(&graph, vec![start], watcher)
        };
        if let Some(layout) = &layout {
            let routes: Vec<Route> = starts.iter().copied().map(follow).try_collect()?;
            let cases = routes.into_par_iter().zip(self.truths(layout, &graph, &starts));
            return Ok(cases.map(|(route, truth)| self.score(&graph, route, truth)).collect());
        }
        let (large, worst) = (LargeBoard::new(board, starts.len(), watcher)?, Mutex::new(None));
        let score = |&start: &Square| {
            let route = watcher.carry_on().and_then(|()| follow(start)).ok()?;
            self.advance(&graph, 1.0 - BEGUN);
            let mut longest = Longest::new(route.clone());
            let was_stopped = large.narrow(&mut longest).is_err();
            self.advance(&graph, 1.0);
            let mut score = self.score(&graph, route, Truth { longest, ties: None, was_stopped });
            if !self.comparer.keeps_paths {
                let badness = (score.at_least - score.rule_squares, Reverse(start));
                let (own, mut worst) = (score.routes.take().zip(Some(badness)), worst.lock());
                *worst = worst.take().into_iter().chain(own).max_by_key(|&(_, badness)| badness);
            }
            Some(score)
        };
        let mut scores: Vec<Score> = starts.par_iter().with_max_len(16).filter_map(score).collect();
        if let Some((routes, (_, Reverse(start)))) = worst.into_inner() {
            let place = scores.partition_point(|score| score.start < start);
            scores[place].routes = Some(routes);
        }
        Ok(scores)
    }

    /// The truth about each start of a small board, searched once for each class of them.
    fn truths(&self, layout: &Layout, graph: &Graph, starts: &[Square]) -> Vec<Truth> {
        let (symmetries, watcher) = (layout.symmetries(), self.watcher);
        let least = |&start: &Square| {
            let start = layout.vertex(start);
            symmetries.iter().map(|symmetry| symmetry.vertex(start)).fold(start, Vertex::min)
        };
        let classes = Vec::from_iter(starts.iter().map(least).sorted().dedup_with_count());
        let orders = self.is_by_start.then(|| Orders::new(layout)).flatten();
        let cache_size =
            self.is_by_start.then(|| watcher.cache_size() / rayon::current_num_threads());
        // One hard proof must not leave the ties of other starts undone, so the ties come first.
        let follow = |&(members, start): &(usize, Vertex)| {
            let follow = |bytes| Ties::follow(layout, start, orders.as_ref(), bytes, watcher);
            let ties = cache_size.map_or(Ok(None), follow);
            self.advance(graph, (1.0 - BEGUN) * members as f64);
            ties
        };
        let ties: Vec<_> = classes.par_iter().with_max_len(1).map(follow).collect();
        let prove =
            |(&(members, start), ties): (&(usize, Vertex), Result<Option<Ties>, Stopped>)| {
                let (was_stopped, ties) = (ties.is_err(), ties.unwrap_or(None));
                let known =
                    ties.as_ref().map_or_else(|| layout.route([start]), |ties| ties.best.clone());
                let from = Question::new(layout.board().clone()).with_starts([known.start()]);
                let (from, mut longest) = (from.expect("it is on the board"), Longest::new(known));
                let was_stopped =
                    longest::narrow(layout, &from, &mut longest, watcher).is_err() || was_stopped;
                self.advance(graph, members as f64);
                (start, Truth { longest, ties, was_stopped })
            };
        let known: BTreeMap<Vertex, Truth> =
            classes.par_iter().zip(ties).with_max_len(1).map(prove).collect();
        let mirrored = |start: &Square| {
            let least = least(start);
            let back = symmetries.iter().find(|s| s.vertex(least) == layout.vertex(*start));
            let back = back.expect("symmetries have inverses");
            let image = |route: &Route| {
                layout.route(route.squares().iter().map(|&s| back.vertex(layout.vertex(s))))
            };
            let Truth { ref longest, ref ties, was_stopped } = known[&least];
            let ties =
                ties.as_ref().map(|t| Ties { worst: image(&t.worst), best: image(&t.best), ..*t });
            Truth {
                longest: Longest { route: image(&longest.route), ..*longest },
                ties,
                was_stopped,
            }
        };
        starts.iter().map(mirrored).collect()
    }

    /// Runs any trials, seeks any fatal move, and puts everything together.
    fn score(&self, graph: &Graph, rule: Route, truth: Truth) -> Score {
        let Truth { mut longest, ties, was_stopped } = truth;
        longest.offer(rule.clone());
        let [surely, perhaps] = [longest.found(), longest.at_most].map(|n| n == graph.len());
        let trials = self.comparer.runs.map(|runs| {
            if perhaps {
                return self.trials(graph, rule.start(), runs);
            }
            self.advance(graph, runs.into());
            Ok(0)
        });
        let is_sought = self.comparer.seeks_fatal_moves && surely && !rule.is_tour();
        let lost = is_sought
            .then(|| Question::new(rule.board().clone()).with_played(rule.squares().to_vec()));
        let fatal = lost.and_then(Result::ok).map(|lost| fatal_move(&lost, self.watcher));
        let was_stopped =
            was_stopped || trials == Some(Err(Stopped)) || fatal == Some(Err(Stopped));
        Score {
            start: rule.start(),
            rule_squares: rule.squares().len(),
            at_least: longest.found(),
            at_most: longest.at_most,
            has_tour: (surely == perhaps).then_some(surely),
            trials_succeeding: trials.and_then(Result::ok),
            ties: ties.map(Box::new),
            routes: Some(Box::new(Routes {
                rule,
                longest: longest.route,
                fatal: fatal.and_then(Result::ok),
            })),
            was_stopped,
        }
    }

    /// How many of `runs` are tours. Each has its own draws, so the threads change nothing.
    fn trials(&self, graph: &Graph, start: Square, runs: u32) -> Result<u64, Stopped> {
        let (greedy, batch) = (Greedy::new(graph), BATCH_SQUARES.div_ceil(graph.len()) as u32);
        let first = graph.vertex(start);
        let series = u64::from(start.row()) << 48 | u64::from(start.col()) << 32;
        let run_batch = |number: u32| {
            self.watcher.carry_on()?;
            let (numbers, mut tours) = ((number * batch..runs).take(batch as usize), 0);
            for run in numbers.clone() {
                let (mut dice, mut squares) =
                    (Dice::series(self.comparer.rule.seed, series | u64::from(run)), 1);
                let draw = |_: &Greedy, _, tied: &mut [Vertex]| tied[dice.below(tied.len())];
                greedy.clone().run(first, draw, |_| squares += 1, self.watcher)?;
                tours += u64::from(squares == graph.len());
            }
            self.advance(graph, numbers.len() as f64);
            Ok(tours)
        };
        (0..runs.div_ceil(batch)).into_par_iter().map(run_batch).try_reduce(|| 0, |a, b| Ok(a + b))
    }
}
