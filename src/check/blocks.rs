//! How many tours a text holds. It is read as one, and cut up only where that explains it better.

use super::trial::Trial;
use super::{Fault, Judge, Verdict};
use crate::read::{Block, Cut, Form, Grid, Note, Problem, Setting, Sheet, Written};

/// The squares that the boards of a block's parts may have, for each token and in any case. Parts
/// far smaller than their boards are no tours, and following them all would take too long.
const SQUARES_PER_TOKEN: usize = 256;
const SPARE_SQUARES: usize = 1 << 24;
/// The least that a part counts for.
const SQUARES_PER_PART: usize = 1 << 10;

/// A cut is given up if so many of its first parts are nothing like tours.
const MOST_IN_VAIN: usize = 1000;

/// All that was found in a text.
#[derive(Default)]
pub(super) struct Findings {
    /// Each with its first byte.
    pub(super) outcomes: Vec<(usize, Result<Verdict, Problem>)>,
    /// A byte of each line that was skipped.
    pub(super) titles: Vec<usize>,
}

/// A block, and its best reading.
struct Part<'a> {
    block: Block<'a>,
    trial: Result<Trial, Problem>,
    /// Whether it only stands beside the tours, as a count or an empty board does.
    is_aside: bool,
}

impl Judge {
    pub(super) fn find(&self, sheet: &Sheet) -> Findings {
        let mut findings = Findings { outcomes: Vec::new(), titles: sheet.titles.clone() };
        let mut parts = self.parts(sheet.body(), &Cut::ALL);
        if let ([part], Some(block)) = (&parts[..], sheet.with_lead())
            && !part.is_tour()
            && let led = self.part(block)
            && led.is_tour()
        {
            let lead = findings.titles.partition_point(|&title| title <= block.at());
            findings.titles.remove(lead - 1);
            parts = vec![led];
        }
        let mut form = None;
        for Part { block, trial, is_aside } in parts {
            match (trial, findings.outcomes.last_mut()) {
                _ if is_aside => findings.titles.extend(block.line_starts()),
                (Ok(trial), Some((_, Ok(last)))) if is_echo(last, form, &trial) => {
                    findings.titles.extend(trial.titles);
                    merge(last, trial.verdict);
                    form = None;
                }
                (trial, _) => {
                    form = trial.as_ref().ok().map(|trial| trial.form);
                    findings.titles.extend(trial.iter().flat_map(|trial| &trial.titles));
                    findings.outcomes.push((block.at(), trial.map(|trial| trial.verdict)));
                }
            }
        }
        findings
    }

    fn part<'a>(&self, block: Block<'a>) -> Part<'a> {
        Part { block, trial: self.choose(block), is_aside: false }
    }

    /// The block whole, or as the first of `cuts` that explains it better leaves it.
    fn parts<'a>(&self, block: Block<'a>, cuts: &[Cut]) -> Vec<Part<'a>> {
        let whole = self.part(block);
        if whole.is_tour() || whole.is_ambiguous() {
            return vec![whole];
        } else if let Some(grids) = (!whole.is_sound()).then(|| self.abreast(block)).flatten() {
            return grids;
        }
        let is_open = |&index: &usize| cuts[index] < Cut::Restart || !whole.is_sound();
        let better = (0..cuts.len()).filter(is_open).find_map(|index| {
            let parts = self.cut(block, cuts[index], &cuts[index + 1..])?;
            whole.gives_way_to(&parts, cuts[index]).then_some(parts)
        });
        better.unwrap_or_else(|| vec![whole])
    }

    /// Grids of one size that stand side by side.
    fn abreast<'a>(&self, block: Block<'a>) -> Option<Vec<Part<'a>>> {
        let is_allowed = self.form.is_none_or(|form| form == Form::Grid) && block.firsts() > 1;
        let reading = is_allowed.then(|| block.readings(None, Some(Form::Grid)).next())??;
        let Written::Grid(grid) = reading.ok()?.written else { return None };
        let part = |grid: Grid| Part { block, trial: self.follow_grid(&grid), is_aside: false };
        let parts: Vec<Part> = grid.strips(block.firsts())?.map(part).collect();
        // Strips of a stack of grids keep about half of its moves.
        (parts.iter().all(Part::is_convincing) && parts.iter().any(Part::is_sound)).then_some(parts)
    }

    fn cut<'a>(&self, block: Block<'a>, cut: Cut, finer: &[Cut]) -> Option<Vec<Part<'a>>> {
        let pieces = Some(block.parts(cut)).filter(|pieces| pieces.len() > 1)?;
        let (mut parts, mut room) = (Vec::new(), SQUARES_PER_TOKEN * block.len() + SPARE_SQUARES);
        let mut is_promising = false;
        for piece in pieces {
            for part in self.parts(piece, finer) {
                let area = part.trial.as_ref().map_or(0, |trial| trial.verdict.board().area());
                let area = area.max(self.board.as_ref().map_or(0, |board| board.area()));
                room = room.checked_sub(area.max(SQUARES_PER_PART))?;
                is_promising |= part.is_convincing();
                parts.push(part);
            }
            if !is_promising && parts.len() > MOST_IN_VAIN {
                return None;
            }
        }
        let main =
            parts.iter().filter(|part| part.is_convincing()).max_by_key(|part| part.reach())?;
        let main = (main.block.len(), main.block.is_named(), main.trial.as_ref().ok()?.form);
        parts.iter_mut().for_each(|part| part.is_aside |= part.stands_beside(main, cut));
        Some(parts)
    }
}

impl Part<'_> {
    fn is(&self, test: impl Fn(&Trial) -> bool) -> bool {
        self.trial.as_ref().is_ok_and(test)
    }

    fn is_tour(&self) -> bool {
        self.is(|trial| trial.verdict.is_tour())
    }

    fn is_ambiguous(&self) -> bool {
        let setting = self.trial.as_ref().err().and_then(|problem| problem.note.setting);
        matches!(setting, Some(Setting::EitherForm(..) | Setting::Size))
    }

    /// A lone `1` is a tour of one square, and shows nothing.
    fn is_convincing(&self) -> bool {
        self.is(|trial| trial.steps > 3 && trial.is_convincing())
    }

    /// Whether so many of its steps are moves that no parts could have many more.
    fn is_sound(&self) -> bool {
        self.is(|trial| 5 * trial.reach >= 4 * trial.steps as isize)
    }

    fn reach(&self) -> isize {
        self.trial.as_ref().map_or(0, |trial| trial.reach)
    }

    /// Whether it is no attempt at a tour, next to one of so many tokens, named or not, in a form.
    /// Only prose or a change of style sets a scrap apart: else it may be a step too many.
    fn stands_beside(&self, (length, is_named, form): (usize, bool, Form), cut: Cut) -> bool {
        let block = self.block;
        if self.is_convincing() || cut > Cut::Blank {
            return false;
        }
        let is_apart = cut < Cut::Blank || form == Form::Grid || is_named != block.is_named();
        let is_small = 2 * block.len() < length || block.len() < length.min(8);
        let is_scrap =
            is_small && (block.len() <= 2 || !block.is_named() && block.line_count() <= 2);
        // The problem is often printed before its solution.
        let is_problem = self.is(|trial| matches!(trial.verdict.fault, Some(Fault::Gaps(_))))
            || !self.is(|trial| trial.form != Form::Grid) && block.is_monotonous();
        is_apart && (is_scrap || is_problem)
    }

    /// Whether `parts` explain the block better than it is explained whole.
    fn gives_way_to(&self, parts: &[Self], cut: Cut) -> bool {
        let mains = || parts.iter().filter(|part| !part.is_aside);
        let has_tour = mains().any(|part| part.is_convincing() && part.is_tour());
        // A line of a wrapped list is convincing too, but it covers little of its board.
        let is_whole = |trial: &Trial| 2 * trial.steps > trial.verdict.board().square_count();
        let has_attempt =
            cut < Cut::Blank || mains().any(|part| part.is_convincing() && part.is(is_whole));
        let reach: isize = mains().map(|part| part.reach().max(0)).sum();
        match &self.trial {
            Err(_) => has_tour || has_attempt && cut != Cut::Line,
            Ok(whole) => {
                has_attempt && 4 * reach > 5 * whole.reach + 8
                    || has_tour && (cut < Cut::Blank || mains().count() == 1)
            }
        }
    }
}

/// Whether a trial is the path before it over again, in another form.
fn is_echo(last: &Verdict, form: Option<Form>, trial: &Trial) -> bool {
    let shape = |verdict: &Verdict| (verdict.board.rows(), verdict.board.cols());
    let is_legal = |verdict: &Verdict| matches!(verdict.fault, None | Some(Fault::Unfinished));
    form.is_some_and(|form| form != trial.form)
        && (shape(last), &last.path) == (shape(&trial.verdict), &trial.verdict.path)
        && is_legal(last)
        && is_legal(&trial.verdict)
}

/// Only a grid shows holes, so the verdict to keep is the one that knows of more.
fn merge(first: &mut Verdict, mut second: Verdict) {
    if second.board.square_count() < first.board.square_count() {
        std::mem::swap(first, &mut second);
    }
    first.notes.append(&mut second.notes);
    first.notes.push(Note::new("the list and the grid agree"));
}
