//! Warnsdorff's rule beside the truth, from each start.

mod large;
mod small;
mod spares;
mod trials;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::board::{Board, Route, Square};
use crate::engine::course::Graph;
use crate::graph::Layout;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::memory;
use crate::run::watch::{Progress, Watcher};
use crate::solve::longest::small::Longest;
use crate::warnsdorff::{BoardScore, Comparison, Rule, Score, Study, Ties, Trials};

/// What the searches learn about one start, whatever the rule.
struct Truth {
    longest: Longest,
    ties: Option<Ties>,
    is_cut_short: bool,
}

/// Compares a [`Rule`] with the longest paths, on the current rayon pool.
///
/// ```
/// use destrier::{Board, Comparer, Rule, Unwatched};
///
/// let board = Board::new(4, 4)?;
/// let corner = &Comparer::new(Rule::new()).compare(&board, board.squares(), &Unwatched)?[0];
/// assert_eq!(corner.greedy().squares().len(), 12);
/// assert_eq!(corner.longest().route().squares().len(), 15);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Comparer {
    rule: Rule,
    cache_size: Option<u64>,
    /// How many, and their seed.
    trials: Option<(u32, u64)>,
    keeps_paths: bool,
}

impl Comparer {
    /// A comparer of this rule.
    pub fn new(rule: Rule) -> Self {
        Self { rule, ..Self::default() }
    }

    /// Caps the knight's cache of ties at this many bytes. A small one is only slower. For other
    /// pieces and for wraps it has a fixed size, of about 100 MB a thread.
    #[must_use]
    pub fn with_cache_size(self, bytes: u64) -> Self {
        Self { cache_size: Some(bytes), ..self }
    }

    /// Also runs the plain rule so many times from each start, with each tie a fair draw.
    #[must_use]
    pub fn with_trials(self, runs: u32, seed: u64) -> Self {
        Self { trials: Some((runs, seed)), ..self }
    }

    /// Makes [`Self::by_start`] keep the paths of every start, however large the board.
    #[must_use]
    pub fn with_paths(self) -> Self {
        Self { keeps_paths: true, ..self }
    }

    /// A comparison for each of `starts`, in reading order. If the watcher stops it, each says
    /// what it lacks, and on a board of more than 64 squares those not begun are left out.
    pub fn compare(
        &self,
        board: &Board,
        starts: impl IntoIterator<Item = Square>,
        watcher: &dyn Watcher,
    ) -> Result<Vec<Comparison>, Error> {
        let question = Question::new(board.clone()).with_starts(starts)?;
        Ok(Run::new(self, std::slice::from_ref(&question), watcher)?
            .each(&question, true, |all| all))
    }

    /// The figures of [`Self::compare`] for each of a question's starts, and their sum. Its other
    /// filters play no part, but clues are refused.
    pub fn by_start(&self, question: &Question, watcher: &dyn Watcher) -> Result<Study, Error> {
        let (run, worst) =
            (Run::new(self, std::slice::from_ref(question), watcher)?, Mutex::new(None));
        let keeps_paths = self.keeps_paths || question.board().require_exhaustive().is_ok();
        let keep = |comparison: Comparison| {
            let score = comparison.score.clone();
            if keeps_paths {
                return (score, Some(comparison));
            }
            let badness = |c: &Comparison| (c.score.at_least - c.score.rule, Reverse(c.start()));
            let mut worst = worst.lock().unwrap_or_else(PoisonError::into_inner);
            *worst = worst.take().into_iter().chain([comparison]).max_by_key(badness);
            (score, None)
        };
        let (scores, paths): (Vec<Score>, Vec<Option<Comparison>>) =
            run.each(question, true, keep).into_iter().unzip();
        let worst = worst.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (boards, paths) =
            (vec![self.sum(question, &scores)], paths.into_iter().flatten().chain(worst).collect());
        Ok(Study {
            rule: self.rule,
            has_trials: self.trials.is_some(),
            boards,
            starts: Some(scores),
            paths,
        })
    }

    /// Only the sums, for each question. It does not follow the ties.
    pub fn by_board(&self, questions: &[Question], watcher: &dyn Watcher) -> Result<Study, Error> {
        let run = Run::new(self, questions, watcher)?;
        let sum =
            |question: &Question| self.sum(question, &run.each(question, false, |all| all.score));
        let boards = questions.iter().map(sum).collect();
        Ok(Study {
            rule: self.rule,
            has_trials: self.trials.is_some(),
            boards,
            starts: None,
            paths: Vec::new(),
        })
    }

    fn sum(&self, question: &Question, scores: &[Score]) -> BoardScore {
        BoardScore::new(question.board(), start_count(question), scores, self.trials.is_some())
    }
}

fn start_count(question: &Question) -> usize {
    if question.has_chosen_starts() {
        question.starts().count()
    } else {
        question.board().square_count()
    }
}

/// One call of a [`Comparer`], and its progress.
struct Run<'a> {
    comparer: &'a Comparer,
    watcher: &'a dyn Watcher,
    /// The work is the squares of each board, times its starts.
    work: f64,
    /// The share done, of [`Self::WHOLE`].
    done: AtomicU64,
}

impl<'a> Run<'a> {
    const WHOLE: f64 = (1_u64 << 60) as f64;

    fn new(
        comparer: &'a Comparer,
        questions: &[Question],
        watcher: &'a dyn Watcher,
    ) -> Result<Self, Error> {
        for question in questions {
            comparer.rule.check(question.board())?;
            question.refuse_clues("a comparison with the rule")?;
        }
        let work =
            questions.iter().map(|q| start_count(q) as f64 * q.board().square_count() as f64).sum();
        Ok(Self { comparer, watcher, work, done: AtomicU64::new(0) })
    }

    fn advance(&self, work: f64) {
        let share = (work / self.work * Self::WHOLE).ceil() as u64;
        self.watcher.progress(Progress::new(
            (self.done.fetch_add(share, Relaxed) + share) as f64 / Self::WHOLE,
            0,
        ));
    }

    /// What `keep` takes of the comparison of each start.
    fn each<T: Send>(
        &self,
        question: &Question,
        follows_ties: bool,
        keep: impl Fn(Comparison) -> T + Sync,
    ) -> Vec<T> {
        let (Self { comparer, watcher, .. }, board) = (self, question.board());
        let layout = Layout::new(board).ok();
        if layout.is_none() && watcher.should_stop() {
            return Vec::new();
        }
        let starts: Vec<Square> = question.starts().collect();
        // Each start's work is one search, and each of its trials.
        let unit = board.square_count() as f64
            / (1.0 + comparer.trials.map_or(0.0, |(runs, _)| runs.into()));
        let cache_size = follows_ties
            .then(|| memory::cache_size(comparer.cache_size) / rayon::current_num_threads());
        let on_share = |share: f64| self.advance(share * unit * starts.len() as f64);
        let small = layout
            .as_ref()
            .map(|layout| small::Truths::new(layout, question, cache_size, *watcher, &on_share));
        let large = large::Paths::new(board, starts.len(), *watcher);
        let graph = comparer.trials.map(|_| Graph::new(board, &board.square_set()));
        let compare = |&start: &Square| {
            if small.is_none() && watcher.should_stop() {
                return None;
            }
            let greedy = comparer.rule.follow(board, vec![start]);
            let truth = small.as_ref().map(|truths| truths.of(start)).unwrap_or_else(|| {
                let longest = large.longest(&greedy);
                self.advance(unit);
                Truth { longest, ties: None, is_cut_short: false }
            });
            Some(keep(self.comparison(greedy, truth, graph.as_ref(), unit)))
        };
        starts.par_iter().with_max_len(16).filter_map(compare).collect()
    }

    /// Runs any trials, each of which is a `unit` of work, and puts everything together.
    fn comparison(
        &self,
        greedy: Route,
        truth: Truth,
        graph: Option<&Graph>,
        unit: f64,
    ) -> Comparison {
        let (Truth { mut longest, ties, is_cut_short }, start) = (truth, greedy.start());
        longest.offer(greedy.clone());
        let on_runs = |runs: u32| self.advance(unit * f64::from(runs));
        let trials = self.comparer.trials.zip(graph).map(|(plan, graph)| {
            if longest.at_most() == graph.square_count() {
                return trials::run(graph, start, plan, self.watcher, &on_runs);
            }
            on_runs(plan.0);
            Ok(Trials { runs: plan.0.into(), tours: 0 })
        });
        let score = Score {
            start,
            rule: greedy.squares().len(),
            at_least: longest.route().squares().len(),
            at_most: longest.at_most(),
            ties,
            trials: trials.and_then(Result::ok),
            is_cut_short: is_cut_short || trials.is_some_and(|trials| trials.is_err()),
        };
        Comparison { score, greedy, longest }
    }
}
