//! Which reading of a block its writer meant: the one that is a tour, or else the one that gets
//! farthest. A reading may leave open the board's width, the order of a pair, and where numbers
//! begin, and each of those is tried too.

use itertools::{Itertools, chain};
use strum::VariantArray;

use super::judge::Judge;
use super::trial::{Step, Trial, links};
use super::verdict::Fault;
use crate::board::{Board, Square};
use crate::read::{Block, Form, Grid, List, Listing, Pairs, Problem, Purpose};

/// With fewer squares than this, numbers can make a tour by chance.
const CHANCE: usize = 12;
/// The first steps, which alone choose the widths that are worth following to the end.
const SAMPLE: usize = 64;
/// The most widths that are followed.
const MOST_WIDTHS: usize = 3;

/// The best of the readings so far.
#[derive(Default)]
struct Choice {
    /// Of those that the text looks like.
    natural: Option<Trial>,
    /// Of those that only their moves speak for.
    other: Option<Trial>,
    /// A tour that differs from the `other` one.
    rival: Option<Trial>,
    problem: Option<Problem>,
}

impl Judge {
    pub(super) fn choose(&self, block: Block) -> Result<Trial, Problem> {
        let (mut choice, is_listed) = (Choice::default(), block.looks_listed());
        for is_list in [is_listed, !is_listed] {
            if choice.is_settled() {
                break;
            } else if is_list && self.form != Some(Form::Grid) {
                self.try_lists(block, &mut choice);
            } else if !is_list && self.form.map_or(!block.is_named(), |form| form == Form::Grid) {
                self.try_grids(block, &mut choice);
            }
        }
        choice.finish(block)
    }

    fn try_grids(&self, block: Block, choice: &mut Choice) {
        for grid in block.grids(Purpose::Tour, self.hole) {
            match grid.map(|grid| grid.tidied(self.size(), self.hole)) {
                Ok(grid) if grid.is_flat() => self.try_flat(&grid, choice),
                grid => choice.weigh(grid.and_then(|grid| self.follow_grid(&grid)), true),
            }
            if choice.is_settled() {
                return;
            }
        }
    }

    /// One line or one column of numbers is seldom a board as thin as that.
    fn try_flat(&self, grid: &Grid, choice: &mut Choice) {
        let is_thin = self.size().is_some_and(|size| size.contains(&1));
        let thin = self.follow_grid(grid);
        let has_marks = grid.cells().any(|cell| cell.step().is_none());
        if is_thin || has_marks || thin.as_ref().is_ok_and(Trial::is_tour) {
            choice.weigh(thin, true);
        }
        let steps = grid.cells().enumerate().filter_map(|(at, cell)| Some((cell.step()?, at)));
        let early = steps.filter(|step| (1..=SAMPLE as u32).contains(&step.0)).sorted();
        for size @ [rows, cols] in self.sizes([grid.cells().len(); 2], early) {
            let Some(grid) = grid.reshaped(size).filter(|grid| !grid.is_flat()) else { continue };
            let note = format!("the numbers were read as a {rows}x{cols} grid of steps");
            let trial = self.follow_grid(&grid).map(|trial| trial.noting([note]));
            choice.weigh(trial, self.form.is_some());
        }
    }

    fn try_lists(&self, block: Block, choice: &mut Choice) {
        for listing in block.listings(self.board.as_ref().map(Board::cols)) {
            match listing {
                Ok(listing) if self.form.is_some_and(|form| form != listing.form) => {}
                Ok(listing) => self.try_list(&listing, choice),
                Err(problem) => choice.weigh(Err(problem), true),
            }
        }
    }

    fn try_list(&self, listing: &Listing, choice: &mut Choice) {
        let (written, is_indices) = (&listing.list, listing.form == Form::Indices);
        let has_holes = self.board.as_ref().map_or(!self.holes.is_empty(), Board::has_holes);
        // Numbers without a 0 count from 1, unless holes may hide where the 0 would be.
        let may_hide_zero = has_holes && !written.from_zero && (is_indices || written.has_pairs());
        let bases = [written.from_zero].into_iter().chain(may_hide_zero.then_some(true));
        for (from_zero, pairs) in bases.cartesian_product(self.orders(listing)) {
            let mut list = written.clone().with_pairs(pairs);
            list.from_zero = from_zero;
            let origin = if pairs == Pairs::XY { "on a1" } else { "in reading order" };
            let base = match u8::from(!from_zero) {
                first if is_indices => format!("the numbers are squares, from {first} {origin}"),
                0 if written.from_zero => "a 0 shows that rows and columns count from 0".into(),
                0 => "rows and columns are taken to count from 0".into(),
                _ => String::new(),
            };
            let is_assumed = pairs != Pairs::RowCol && self.pairs.is_none();
            let form = listing.note.filter(|_| self.form.is_none()).map(String::from);
            let notes = chain!(form, is_assumed.then(|| pairs.note()), [base])
                .filter(|note| !note.is_empty());
            for size in self.sizes_of(&list, is_indices) {
                if choice.is_settled() || !is_indices && choice.other.iter().any(Trial::is_tour) {
                    return;
                }
                let trial = self.follow_list(&list, listing, size);
                let is_natural = listing.is_natural || self.form.is_some();
                choice.weigh(trial.map(|trial| trial.noting(notes.clone())), is_natural);
            }
        }
    }

    /// On a board made to fit them, pairs in any order are the same path turned over.
    fn orders(&self, listing: &Listing) -> Vec<Pairs> {
        let (own, has_pairs) = (listing.list.pairs, listing.list.has_pairs());
        let is_shaped = self.board.is_some()
            || !self.holes.is_empty()
            || self.wrap.is_some_and(|wrap| wrap != Default::default());
        let others =
            Pairs::VARIANTS.iter().copied().filter(|&pairs| is_shaped && has_pairs && pairs != own);
        match self.pairs {
            _ if listing.names_rows => vec![own],
            Some(pairs) => vec![pairs],
            None => [own].into_iter().chain(others).collect(),
        }
    }

    fn sizes_of(&self, list: &List, is_indices: bool) -> Vec<[u16; 2]> {
        if is_indices {
            let last = list.indices().max().unwrap_or(0);
            return self.sizes([list.len(), last + 1], (0..).zip(list.indices()));
        }
        let (own, holes) = (list.extent(), self.holes.extent());
        vec![[0, 1].map(|side| own[side].max(holes[side]))]
    }

    /// The size that was given, or else those on which most of the first steps are moves: of the
    /// rectangles with one of these `areas`, and the square that holds each.
    fn sizes(&self, areas: [usize; 2], steps: impl Iterator<Item = (u32, usize)>) -> Vec<[u16; 2]> {
        if let Some(size) = self.size() {
            return vec![size];
        }
        let (sample, most) = (Vec::from_iter(steps.take(SAMPLE)), usize::from(Board::MAX_SIDE));
        let shapes = |area: usize| {
            let widths = (1..=area.min(most)).rev().filter(move |&cols| area.is_multiple_of(cols));
            widths.map(move |cols| [area / cols, cols]).chain([[(area - 1).isqrt() + 1; 2]])
        };
        let moves = |&size: &[u16; 2]| {
            let square =
                |index: usize| Square::at_place(index.min(usize::from(size[1]) * most), size[1]);
            let steps: Vec<Step> = sample.iter().map(|&(n, index)| (n, square(index))).collect();
            self.board(size).map_or(0, |board| links(&board, &steps)[0])
        };
        // An area far above the number of squares written comes from a slip.
        let likely =
            areas.into_iter().filter(|&area| area <= 4 * areas[0] + SAMPLE).flat_map(shapes);
        let sizes = likely.filter(|size| size[0] <= most).map(|size| size.map(|side| side as u16));
        sizes.unique().max_set_by_key(moves).into_iter().take(MOST_WIDTHS).collect()
    }
}

impl Choice {
    /// Whether the text is a tour in the form that it looks like.
    fn is_settled(&self) -> bool {
        self.natural.as_ref().is_some_and(Trial::is_tour)
    }

    /// Keeps a trial that gets farther than those before it. If it is what the text looks like,
    /// even its faults are worth telling; else most of its steps must be moves.
    fn weigh(&mut self, trial: Result<Trial, Problem>, is_natural: bool) {
        let best = if is_natural { &mut self.natural } else { &mut self.other };
        match (trial, &best) {
            (Err(problem), _) if is_natural && self.problem.is_none() => {
                self.problem = Some(problem)
            }
            (Ok(trial), Some(tour)) if tour.is_tour() => {
                let is_rival = trial.is_tour() && trial.verdict.path != tour.verdict.path;
                self.rival = self.rival.take().or(is_rival.then_some(trial));
            }
            (Ok(trial), Some(best)) if !trial.is_tour() && best.reach >= trial.reach => {}
            (Ok(trial), _) if is_natural || trial.is_convincing() => *best = Some(trial),
            _ => {}
        }
    }

    fn finish(self, block: Block) -> Result<Trial, Problem> {
        const SHAPELESS: &str = "this could be a grid without its line ends, or a list of squares: \
                                 give the size with --board, and the form with --as";
        let refuse = |message: &str| Err(Problem::new(message).at(block.at()));
        let is_line = block.len() > 8 && block.numbers().count() == block.width();
        match (self.natural, self.other, self.rival) {
            (Some(tour), _, None) if tour.is_tour() => Ok(tour),
            (_, Some(one), Some(rival)) | (Some(one), _, Some(rival)) => {
                Err(ambiguity(&one, &rival).at(block.at()))
            }
            (Some(one), Some(other), _) if are_rivals(&one, &other) => {
                Err(ambiguity(&one, &other).at(block.at()))
            }
            (Some(natural), Some(other), _) => {
                // Rows of different numbers are a grid as they were drawn, however wrong.
                let is_drawn = natural.form == Form::Grid && 4 * natural.repeats < natural.steps;
                let is_better = other.reach > natural.reach && (other.is_sound() || !is_drawn);
                Ok(if other.is_tour() || is_better { other } else { natural })
            }
            (Some(trial), None, _) | (None, Some(trial), _) => Ok(trial),
            (None, None, _) if is_line && block.is_varied() => refuse(SHAPELESS),
            (None, None, _) => self.problem.map_or_else(|| refuse("there is no tour here"), Err),
        }
    }
}

/// Whether what looks like a faulty grid, and may well be one, is faultless as a list.
fn are_rivals(natural: &Trial, other: &Trial) -> bool {
    let is_full = natural.steps == natural.verdict.board.square_count() && natural.repeats == 0;
    let is_likely = natural.is_convincing() || is_full && natural.steps < CHANCE;
    let is_faultless = match other.verdict.fault {
        None => other.form != Form::Grid,
        Some(Fault::Unfinished) => other.form == Form::List && is_full,
        _ => false,
    };
    natural.form == Form::Grid && is_likely && is_faultless
}

fn ambiguity(one: &Trial, other: &Trial) -> Problem {
    let called = |trial: &Trial| {
        let size = format!("{}x{}", trial.verdict.board.rows(), trial.verdict.board.cols());
        match trial.form {
            Form::Grid => format!("a {size} grid of steps"),
            Form::List => "a list of pairs".to_owned(),
            Form::Indices => format!("a list of the numbers of squares on {size}"),
        }
    };
    let advice = match one.form == other.form {
        true => "give the size with --board".to_owned(),
        false => format!("say which with --as {} or --as {}", one.form, other.form),
    };
    Problem::ambiguity(format!("this could be {} or {}: {advice}", called(one), called(other)))
}
