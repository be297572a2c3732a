//! The tours of a text. It is read as one, and cut up only where that explains it better.

use itertools::Itertools;
use strum::VariantArray;

use super::judge::Judge;
use super::trial::Trial;
use super::verdict::{Fault, Verdict};
use crate::read::{
    Block, Caption, Cut, Form, JsonTour, LineCounter, Problem, Purpose, Sheet, plain,
};
use crate::run::error::{Error, invalid};

/// The pieces of a text may cost this many times its tokens to try, and a little more. Then it is
/// judged as it has been cut so far, so that no text takes long.
const PASSES: usize = 4;
const SPARE_TOKENS: usize = 1 << 22;
/// What a piece that is no tour costs beyond its tokens, since it is read in every way.
const TOKENS_PER_FAILURE: usize = 128;
/// The squares of a piece's board that cost as much as a token.
const SQUARES_PER_TOKEN: usize = 64;
/// A cut is given up if so many of its first pieces are nothing like tours.
const MOST_IN_VAIN: usize = 1000;

/// What was made of a tour, with its first byte.
type Placed<T> = (usize, Result<T, Problem>);
/// The tours of a text, and a byte of each line that was skipped.
type Findings = (Vec<Placed<Verdict>>, Vec<usize>);

impl Judge {
    /// Judges a text that should hold one tour.
    pub fn check(&self, text: &str) -> Result<Verdict, Error> {
        self.check_line(text, 1)
    }

    /// Judges the one tour on the line of a stream that has this `number`.
    pub fn check_line(&self, text: &str, number: u64) -> Result<Verdict, Error> {
        let outcomes = self.check_from(text, number).into_iter().exactly_one();
        outcomes.unwrap_or_else(|all| {
            Err(invalid!("line {number}: there are {} tours here", all.len()))
        })
    }

    /// Judges each tour of a text, in order. There is always at least one outcome.
    pub fn check_all(&self, text: &str) -> Vec<Result<Verdict, Error>> {
        self.check_from(text, 1)
    }

    fn check_from(&self, text: &str, first_line: u64) -> Vec<Result<Verdict, Error>> {
        if let Some(graph) = self.board.as_ref().filter(|board| board.is_graph()) {
            return self.check_graph(graph, text, first_line);
        }
        let text = &plain(text);
        let (outcomes, titles) = self.findings(text).unwrap_or_else(only);
        let is_alone = outcomes.len() == 1 && first_line == 1;
        let mut lines = LineCounter::new(text, first_line);
        let mut titles = lines.titles(titles);
        let finish = |(at, outcome): Placed<Verdict>| match outcome {
            Ok(mut verdict) => {
                verdict.notes.splice(..0, titles.take());
                let fatal = is_alone.then(|| self.blame(&verdict)).flatten();
                Ok(Verdict { line: lines.number(at), fatal, ..verdict })
            }
            Err(problem) if problem.at.is_none() && !is_alone => Err(lines.place(problem.at(at))),
            Err(problem) => Err(lines.place(problem)),
        };
        outcomes.into_iter().map(finish).collect()
    }

    fn findings(&self, text: &str) -> Result<Findings, Problem> {
        self.bad_hole.clone().map_or(Ok(()), Err)?;
        let Some((mut caption, text)) = Caption::take(text)? else { return self.in_json(text) };
        if let Some(board) = &self.board {
            (caption.piece, caption.wrap) = (board.piece(), board.wrap());
        }
        self.captioned(caption).in_json(&text)
    }

    /// Places in a tour from JSON mean nothing to its writer, so all are that of its value.
    fn in_json(&self, text: &str) -> Result<Findings, Problem> {
        let tours = JsonTour::all(text);
        if tours.is_empty() {
            return self.in_text(text);
        }
        let outcomes = |JsonTour { at, board, text }| {
            let findings = text.and_then(|text| match board.filter(|_| self.board.is_none()) {
                Some(board) => self.clone().with_board(self.completed(board)?).in_text(&text),
                None => self.in_text(&text),
            });
            let outcomes = findings.unwrap_or_else(only).0.into_iter();
            outcomes.map(move |(_, outcome)| (at, outcome.map_err(|problem| problem.at(at))))
        };
        Ok((tours.into_iter().flat_map(outcomes).collect(), Vec::new()))
    }

    fn in_text(&self, text: &str) -> Result<Findings, Problem> {
        let mut sheet = Sheet::new(text)?;
        let body = sheet.tours()?;
        let mut splitter = Splitter { judge: self, budget: PASSES * body.len() + SPARE_TOKENS };
        let parts = splitter.parts(body, Cut::VARIANTS);
        let (asides, parts): (Vec<Part>, Vec<Part>) = parts.into_iter().partition(|p| p.is_aside);
        let mut titles = sheet.titles.clone();
        titles.extend(asides.iter().flat_map(|part| part.block.line_starts()));
        let trials = parts.into_iter().map(|part| (part.block.at(), part.trial));
        let mut trials = trials.coalesce(merge).collect_vec();
        match &mut trials[..] {
            [(_, Ok(one))]
                if one.is_tour()
                    && one.verdict.board.area() == 1
                    && self.board.is_none()
                    && text.trim().len() > 2 =>
            {
                return Err(Problem::new("there is no tour here, only one square").at(0));
            }
            [(_, one)] if !one.as_ref().is_ok_and(Trial::is_tour) => {
                if let Some(lead) = sheet.lead_in()
                    && let Some(trial) = self.choose(sheet.tours()?).ok().filter(Trial::is_tour)
                {
                    *one = Ok(trial);
                    titles.remove(sheet.titles.partition_point(|&at| at <= lead) - 1);
                }
            }
            _ => {}
        }
        let graded = |trial: Trial| self.graded(trial.verdict);
        Ok((trials.into_iter().map(|(at, trial)| (at, trial.map(graded))).collect(), titles))
    }
}

fn only(problem: Problem) -> Findings {
    (vec![(0, Err(problem))], Vec::new())
}

/// Makes one of a list and a grid that have the same legal path. Only a grid shows holes.
#[expect(clippy::result_large_err, reason = "the signature is that of `coalesce`")]
fn merge(
    one: Placed<Trial>,
    next: Placed<Trial>,
) -> Result<Placed<Trial>, (Placed<Trial>, Placed<Trial>)> {
    let key = |Trial { verdict, .. }: &Trial| {
        let is_legal = matches!(verdict.fault, None | Some(Fault::Unfinished));
        is_legal.then(|| (verdict.board.rows(), verdict.board.cols(), verdict.path.clone()))
    };
    match (one, next) {
        ((at, Ok(one)), (_, Ok(next)))
            if one.form != next.form && key(&one).is_some() && key(&one) == key(&next) =>
        {
            let (grid, list) = if one.form == Form::Grid { (one, next) } else { (next, one) };
            Ok((at, Ok(grid.noting(list.verdict.notes).noting(["the list and the grid agree"]))))
        }
        apart => Err(apart),
    }
}

/// A block, and its best reading.
struct Part<'a> {
    block: Block<'a>,
    trial: Result<Trial, Problem>,
    /// Whether it only stands beside the tours, as a count or an empty board does.
    is_aside: bool,
}

struct Splitter<'a> {
    judge: &'a Judge,
    /// The tokens that may still be tried.
    budget: usize,
}

impl Splitter<'_> {
    /// The block whole, or as the first of `cuts` that explains it better leaves it.
    fn parts<'a>(&mut self, block: Block<'a>, cuts: &[Cut]) -> Vec<Part<'a>> {
        let whole = Part { block, trial: self.judge.choose(block), is_aside: false };
        let area = whole.trial.as_ref().map_or(0, |trial| trial.verdict.board.area());
        let area = self.judge.board.as_ref().map_or(area, |board| board.area());
        let failure = if whole.is_tour() { 0 } else { TOKENS_PER_FAILURE };
        self.budget = self.budget.saturating_sub(area / SQUARES_PER_TOKEN + failure);
        if whole.is_tour() || whole.trial.as_ref().is_err_and(|problem| problem.is_ambiguity) {
            return vec![whole];
        }
        let is_sound = whole.is(Trial::is_sound);
        let abreast = if is_sound { None } else { self.abreast(block) };
        let better = abreast.or_else(|| {
            (0..cuts.len()).filter(|&index| cuts[index] < Cut::Restart || !is_sound).find_map(
                |index| {
                    let parts = self.cut(block, cuts[index], &cuts[index + 1..])?;
                    whole.gives_way_to(&parts, cuts[index]).then_some(parts)
                },
            )
        });
        better.unwrap_or_else(|| vec![whole])
    }

    /// Grids of one size that stand side by side.
    fn abreast<'a>(&self, block: Block<'a>) -> Option<Vec<Part<'a>>> {
        let count = block.ones();
        if count < 2 || block.is_named() || self.judge.form.is_some_and(|form| form != Form::Grid) {
            return None;
        }
        let grid = block.grids(Purpose::Tour, self.judge.hole).next()?.ok()?.tidied(None, None);
        let part = |grid| Part { block, trial: self.judge.follow_grid(&grid), is_aside: false };
        let parts = grid.strips(count)?.map(part).take_while(Part::is_convincing).collect_vec();
        // Strips of a stack of grids keep about half of its moves.
        (parts.len() == count && parts.iter().any(|part| part.is(Trial::is_sound))).then_some(parts)
    }

    fn cut<'a>(&mut self, block: Block<'a>, cut: Cut, finer: &[Cut]) -> Option<Vec<Part<'a>>> {
        let pieces = (self.budget > 0).then(|| block.pieces(cut)).filter(|all| all.len() > 1)?;
        let (mut parts, mut is_promising) = (Vec::new(), false);
        for piece in pieces {
            self.budget = self.budget.checked_sub(piece.len())?;
            let own = self.parts(piece, finer);
            is_promising |= own.iter().any(Part::is_convincing);
            parts.extend(own);
            (is_promising || parts.len() <= MOST_IN_VAIN).then_some(())?;
        }
        let main =
            parts.iter().filter(|part| part.is_convincing()).max_by_key(|part| part.reach())?;
        let are_aside = Vec::from_iter(parts.iter().map(|part| part.stands_beside(main, cut)));
        parts.iter_mut().zip(are_aside).for_each(|(part, is_aside)| part.is_aside |= is_aside);
        Some(parts)
    }
}

impl Part<'_> {
    fn is(&self, test: impl Fn(&Trial) -> bool) -> bool {
        self.trial.as_ref().is_ok_and(test)
    }

    fn is_tour(&self) -> bool {
        self.is(Trial::is_tour)
    }

    /// A lone `1` is a tour of one square, and shows nothing.
    fn is_convincing(&self) -> bool {
        self.is(|trial| trial.steps > 3 && trial.is_convincing())
    }

    fn reach(&self) -> isize {
        self.trial.as_ref().map_or(0, |trial| trial.reach)
    }

    /// Whether it is no attempt at a tour, next to the `main` one. A scrap that is written as the
    /// tour's own lines are is no title, or a step too many would go unseen.
    fn stands_beside(&self, main: &Self, cut: Cut) -> bool {
        let (block, tour) = (self.block, main.block);
        let Some(trial) = main.trial.as_ref().ok().filter(|_| !self.is_convincing()) else {
            return false;
        };
        let (is_above, is_grid) = (block.at() < tour.at(), trial.form == Form::Grid);
        let is_small = 2 * block.len() < tour.len() || block.len() < tour.len().min(8);
        let is_scrap =
            is_small && (block.len() <= 2 || !block.is_named() && block.line_starts().count() <= 3);
        let is_narrow = block.is_bare() && block.width() < tour.width();
        // A line that goes on with a grid's numbers is a row, however short.
        let is_next =
            |number: u32| (1..=3).contains(&(number as usize).saturating_sub(trial.steps));
        let goes_on = is_grid && block.numbers().any(is_next);
        let is_count = trial.form == Form::List && block.numbers().eq([trial.steps as u32]);
        let is_unlike = !block.is_like(tour) && cut <= Cut::Style
            || is_narrow && (is_above || is_grid || is_count);
        let is_start = is_above && block.opens(tour) && block.len() < tour.width();
        let is_apart = cut == Cut::Prose || is_unlike && !goes_on || is_start;
        // The problem is often printed before its solution.
        let is_problem = || match &self.trial {
            Ok(own) if own.form != Form::Grid => false,
            Ok(own) if own.steps < 4 => own.verdict.board.area() == trial.verdict.board.area(),
            Ok(own) if matches!(own.verdict.fault, Some(Fault::Gaps(_))) => true,
            _ => !block.is_named() && !block.is_varied(),
        };
        is_scrap && is_apart || is_above && cut <= Cut::Width && is_problem()
    }

    /// Whether `parts` explain the block better than it is explained whole.
    fn gives_way_to(&self, parts: &[Self], cut: Cut) -> bool {
        let mains = || parts.iter().filter(|part| !part.is_aside);
        let has_tour = mains().any(|part| part.is_convincing() && part.is_tour());
        // A line of a wrapped list is convincing too, but it covers little of its board.
        let is_whole = |trial: &Trial| 2 * trial.steps > trial.verdict.board.square_count();
        let has_attempt = cut <= Cut::Style
            || mains().count() == 1
            || mains().any(|part| part.is_convincing() && part.is(is_whole));
        let reach: isize = mains().map(|part| part.reach().max(0)).sum();
        match &self.trial {
            Err(_) => has_tour || has_attempt && cut != Cut::Line,
            Ok(whole) => {
                has_attempt && 4 * reach > 5 * whole.reach + 8
                    || has_tour && cut <= Cut::Style
                    || mains().count() == 1 && (has_tour || reach >= whole.reach)
            }
        }
    }
}
