//! Setting a puzzle: from a whole tour, drop each clue that the others make needless.

use super::{Puzzle, quick};
use crate::board::{Route, Square};
use crate::engine::clues::Search;
use crate::question::{Clues, Question};
use crate::run::dice::Dice;
use crate::run::error::Error;
use crate::run::watch::{Progress, Stopped, Watcher};
use crate::sample::Sampler;
use crate::solve::solve;
use crate::warnsdorff::{Rule, TieBreak};

/// The series of a seed's draws that is the setter's own. A sampler's count up from 0.
const SERIES: u64 = u64::MAX;

/// Sets puzzles on boards of up to 256 squares. A seed gives the same one on any machine.
///
/// ```
/// use destrier::{Board, Lister, Question, Setter, Unwatched};
///
/// let question = Question::new(Board::new(6, 6)?);
/// let puzzle = Setter::new(7).puzzle(&question, &Unwatched)?.expect("6x6 has tours");
/// let solutions: Vec<_> = Lister::new().tours(puzzle.question())?.collect();
/// assert_eq!(solutions, [puzzle.solution().clone()]);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setter {
    seed: u64,
    sampler: Sampler,
    is_minimal: bool,
}

impl Setter {
    /// The setter of this seed's puzzles. It keeps a clue whose need is not quickly settled.
    pub fn new(seed: u64) -> Self {
        Self { seed, sampler: Sampler::new(seed), is_minimal: false }
    }

    /// Goes on until no clue can be dropped, however long that takes.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self { is_minimal: true, ..self }
    }

    /// Caps the memory for drawing the solution, as [`Sampler::with_cache_size`] does.
    #[must_use]
    pub fn with_cache_size(self, bytes: u64) -> Self {
        Self { sampler: self.sampler.with_cache_size(bytes), ..self }
    }

    /// A puzzle whose solution answers `question`, unless no tour does.
    ///
    /// The puzzle keeps the question's kind and its clues. Its starts, moves and end only choose the
    /// solution, which is the only one even without them.
    pub fn puzzle(
        &self,
        question: &Question,
        watcher: &dyn Watcher,
    ) -> Result<Option<Puzzle>, Error> {
        Clues::require_size(question.board())?;
        let mut dice = Dice::series(self.seed, SERIES);
        let drawn = self.sampler.sample(question, 1, &watcher.silent());
        let (solution, is_uniform) = match drawn {
            Err(Error::OutOfReach(_)) => (self.any_tour(question, &mut dice, watcher)?, false),
            tours => (tours?.pop(), true),
        };
        let Some(solution) = solution else { return Ok(None) };
        let rules = Question::new(question.board().clone()).with_kind(question.kind());
        let is_given =
            |&(step, _): &Clue| question.clues().is_some_and(|c| c.square_of(step).is_some());
        let (kept, doubtful) = (1..).zip(solution.squares().iter().copied()).partition(is_given);
        let mut draft = Draft { tours: Search::new(&rules), solution: &solution, kept, doubtful };
        dice.shuffle(&mut draft.doubtful);
        draft.thin(quick(question), watcher)?;
        if self.is_minimal {
            draft.thin(u64::MAX, watcher)?;
        }
        let is_minimal = draft.doubtful.is_empty();
        let question = rules.with_clues([draft.kept, draft.doubtful].concat())?;
        Ok(Some(Puzzle { question, solution, seed: self.seed, is_uniform, is_minimal }))
    }

    /// The rule's tour, with random ties and from a random start, or else that of a search.
    fn any_tour(
        &self,
        question: &Question,
        dice: &mut Dice,
        watcher: &dyn Watcher,
    ) -> Result<Option<Route>, Error> {
        let rule = Rule::new().with_tie_break(TieBreak::Random(self.seed));
        let mut starts: Vec<Square> = question.starts().collect();
        dice.shuffle(&mut starts);
        let mut routes = starts.iter().map(|&s| rule.follow(question.board(), question.prefix(s)));
        match routes.find(|route| route.is_tour() && question.is_answered_by(route.squares())) {
            None => Ok(solve(question, &rule, watcher)?.tour().cloned()),
            tour => Ok(tour),
        }
    }
}

type Clue = (usize, Square);

/// Clues that together leave only the solution.
struct Draft<'a> {
    /// All that the board and the kind allow.
    tours: Search,
    solution: &'a Route,
    /// Those that stay. A clue that is needed is still needed once others have gone.
    kept: Vec<Clue>,
    doubtful: Vec<Clue>,
}

impl Draft<'_> {
    /// Keeps or drops each doubtful clue that so many `nodes` settle.
    fn thin(&mut self, nodes: u64, watcher: &dyn Watcher) -> Result<(), Stopped> {
        let count = self.doubtful.len();
        for done in 1..=count {
            let clue = self.doubtful.remove(0);
            let others = self.kept.iter().chain(&self.doubtful).copied();
            // A tour that fits this clue too is the solution, so only the others need a search.
            let rivals = self.tours.clone().fitting(others).missing(clue);
            let haul = rivals.some(1, Some(self.solution), nodes, watcher)?;
            if !haul.tours.is_empty() || self.kept.len() + self.doubtful.len() == 0 {
                self.kept.push(clue);
            } else if !haul.is_all {
                self.doubtful.push(clue);
            }
            watcher.progress(Progress::new(done as f64 / count as f64, 0));
        }
        Ok(())
    }
}
