//! Lines above and below a tour that have no words to give them away: a count, a size, a flag.

use super::{Fit, Reading, Written};
use crate::read::error::line_around;
use crate::read::token::{Gap, Item, Token};
use crate::read::{Block, Note};

const MOST_ABOVE: usize = 3;
const MOST_BELOW: usize = 3;

/// A block less some of its first and last lines.
pub(super) struct Trimmed<'a> {
    pub(super) above: Vec<&'a [Token]>,
    pub(super) body: Block<'a>,
    pub(super) below: Vec<&'a [Token]>,
}

impl<'a> Trimmed<'a> {
    /// Every way to trim `block` that keeps most of it, beginning with the whole.
    pub(super) fn all(block: Block<'a>) -> impl Iterator<Item = Self> {
        let top: Vec<&[Token]> = block.lines().take(MOST_ABOVE).collect();
        let bottom: Vec<&[Token]> = block.lines().rev().take(MOST_BELOW).collect();
        let counts = (0..=MOST_ABOVE).flat_map(|above| (0..=MOST_BELOW).map(move |b| (above, b)));
        counts.filter_map(move |(above, below)| {
            let (above, below) = (top.get(..above)?.to_vec(), bottom.get(..below)?.to_vec());
            let [first, last] =
                [&above, &below].map(|side| side.iter().map(|l| l.len()).sum::<usize>());
            let is_small = 2 * (first + last) < block.len();
            is_small.then(|| Self {
                above,
                body: block.of(&block.tokens[first..block.len() - last]),
                below,
            })
        })
    }

    fn margins(&self) -> impl Iterator<Item = &'a [Token]> {
        self.above.iter().chain(&self.below).copied()
    }

    /// Whether the lines trimmed can be margins of a list. One that is written as the list's own
    /// lines are is not, or a wrong step at either end would go unseen, unless it gives the size.
    pub(super) fn frames_list(&self) -> bool {
        let body = self.body;
        let is_margin = |line: &[Token], inner: Option<&[Token]>| {
            let has_words = line.iter().any(|t| matches!(t.item, Item::Word | Item::Letter(_)));
            let is_other = body.of(line).is_named() != body.is_named();
            let is_unlike = inner.is_some_and(|inner| !self.is_bare(inner));
            self.is_worded(line)
                || is_other && (has_words || line.len() == 1)
                || self.is_bare(line) && line.len() <= 4 && (is_unlike || states_size(line, body))
        };
        let first = || body.lines().next();
        let is_short =
            |line: &[Token]| line.len() <= 2 && first().is_some_and(|f| line.len() < f.len());
        let is_start = |line: &[Token]| {
            let is_same = line.iter().zip(body.tokens).all(|(own, other)| own.item == other.item);
            is_same && !body.tokens[0].gap.has(Gap::COMMA.or(Gap::ARROW))
        };
        let is_continued = |line: &[Token]| {
            line[0].gap.has(Gap::COMMA.or(Gap::ARROW)) && !line[0].gap.has(Gap::BRACKET)
        };
        // Two long lines of numbers are the beginning of a grid.
        self.margins().filter(|line| line.len() > 2 && self.is_bare(line)).count() < 2
            && self.above.iter().all(|line| {
                is_margin(line, first()) || is_short(line) && (self.is_bare(line) || is_start(line))
            })
            && self.below.iter().all(|l| is_margin(l, body.lines().next_back()) && !is_continued(l))
    }

    /// Whether a line had words, as the tour's own lines did not.
    fn is_worded(&self, line: &[Token]) -> bool {
        let has_caption = |line: &[Token]| line[0].gap.has(Gap::CAPTION);
        has_caption(line) && !self.body.lines().take(2).all(has_caption)
    }

    /// Whether a line has nothing but numbers and blanks.
    fn is_bare(&self, line: &[Token]) -> bool {
        let is_bare =
            |symbol: char| symbol.is_ascii_digit() || symbol.is_whitespace() || symbol == '.';
        line_around(self.body.text, line[0].at as usize).chars().all(is_bare)
    }

    /// How well the lines trimmed fit as margins of a grid, if they can be at all. A line that
    /// goes on with the grid's numbers is a row, however short.
    pub(super) fn frames_grid(&self) -> Option<Fit> {
        if self.margins().next().is_none() {
            return Some(Fit::Natural);
        }
        let widths = || self.body.lines().map(<[Token]>::len);
        let (width, is_even) = (widths().max()?, widths().min() == widths().max());
        let last = self.body.tokens.iter().filter_map(Token::number).max()? as usize;
        let fit = |line: &[Token]| {
            let is_worded = self.is_worded(line) || line.iter().any(Token::is_name);
            let goes_on = line.iter().filter_map(Token::number).any(|number| {
                let is_count = is_even && line.len() == 1 && number as usize == self.body.len();
                (last + 1..=last + line.len() + 1).contains(&(number as usize)) && !is_count
            });
            match line.len().abs_diff(width) {
                _ if goes_on && !is_worded => None,
                0 => is_worded.then_some(Fit::Remote),
                1 if line.len() > 2 => Some(Fit::Remote),
                _ => Some(Fit::Natural),
            }
        };
        self.margins().try_fold(Fit::Natural, |worst, line| Some(worst.max(fit(line)?)))
    }

    /// Notes the lines that were trimmed, but for a count or a size that is right.
    pub(super) fn account_for(&self, reading: &mut Reading) {
        reading.titles = self.margins().map(|line| line[0].at as usize).collect();
        let Some(first) = self.above.first() else { return };
        let numbers: Vec<usize> =
            first.iter().filter_map(Token::number).map(|n| n as usize).collect();
        match (&reading.written, &numbers[..]) {
            (Written::List { list, .. } | Written::Indices(list), &[count])
                if 2 * count >= list.len() =>
            {
                if count != list.len() && count + 1 != list.len() {
                    let note =
                        format!("the first line says {count}, but {} squares follow", list.len());
                    reading.notes.push(Note::new(note));
                }
            }
            (Written::Grid(grid), &[rows, cols] | &[rows @ cols])
                if grid.size.map(usize::from) == [rows, cols] => {}
            _ => return,
        }
        reading.titles.remove(0);
    }
}

/// Whether a line gives the number of a list's squares or moves, or above it the board's sides.
fn states_size(line: &[Token], list: Block) -> bool {
    let has_one_a_line = list.lines().take(2).all(|line| line.len() == 1);
    let is_above = (line[0].at as usize) < list.at();
    let (indices, pairs) = (list.len(), list.len() / 2);
    match Vec::from_iter(line.iter().filter_map(Token::number).map(|n| n as usize))[..] {
        _ if list.len() <= 8 => false,
        [count] if has_one_a_line => is_above && count == indices,
        [count] => [indices, pairs].iter().any(|squares| (squares - 1..=*squares).contains(&count)),
        [rows, cols] => is_above && [indices, pairs].contains(&(rows * cols)),
        _ => false,
    }
}
