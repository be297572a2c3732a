//! A stretch of a sheet that may be one tour, and the places where it may fall into several.

use std::collections::HashSet;

use super::token::{Gap, Key, Token, split};

/// Some whole lines of a sheet, with at least one token.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(super) text: &'a str,
    pub(super) tokens: &'a [Token],
}

/// Where one tour may end and another begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cut {
    Title,
    /// Between lines of names, of numbers with punctuation, and of bare numbers.
    Style,
    Blank,
    /// Where the steps begin again.
    Restart,
    Line,
}

impl Cut {
    /// From the surest sign of a new tour to the weakest.
    pub(crate) const ALL: [Self; 5] =
        [Self::Title, Self::Style, Self::Blank, Self::Restart, Self::Line];
}

#[derive(PartialEq, Eq)]
enum Style {
    Names,
    Punctuated,
    Bare,
}

impl Style {
    fn of(line: &[Token]) -> Self {
        // The gap before a line is partly the line above's, so it counts only for want of others.
        let (gaps, marks) = match line {
            [_] => (line, Gap::COMMA.or(Gap::ARROW)),
            _ => (&line[1..], Gap::COMMA.or(Gap::ARROW).or(Gap::BRACKET)),
        };
        if line.iter().any(Token::is_name) {
            Self::Names
        } else if gaps.iter().any(|token| token.gap.has(marks)) {
            Self::Punctuated
        } else {
            Self::Bare
        }
    }
}

impl<'a> Block<'a> {
    /// Its first byte.
    pub(crate) fn at(self) -> usize {
        self.tokens[0].at as usize
    }

    /// The number of its tokens.
    pub(crate) fn len(self) -> usize {
        self.tokens.len()
    }

    pub(crate) fn line_count(self) -> usize {
        self.lines().count()
    }

    /// How often it has the number 1, as each grid does once.
    pub(crate) fn firsts(self) -> usize {
        self.tokens.iter().filter(|token| token.number() == Some(1)).count()
    }

    /// The first byte of each line's first token.
    pub(crate) fn line_starts(self) -> impl Iterator<Item = usize> {
        self.lines().map(|line| line[0].at as usize)
    }

    /// Whether it is one long line of different numbers, which could be read in several ways.
    pub(crate) fn is_shapeless(self) -> bool {
        let is_numbers = self.tokens.iter().all(|token| token.number().is_some());
        self.len() > 8 && is_numbers && self.line_count() == 1 && !self.is_monotonous()
    }

    /// Whether its squares have names. One name among many numbers is a mark or a slip.
    pub(crate) fn is_named(self) -> bool {
        match self.tokens.iter().filter(|token| token.is_name()).take(4).count() {
            few @ 0..4 => 4 * few >= self.len(),
            _ => true,
        }
    }

    /// Whether fewer than half of its tokens are different numbers, as on an empty board.
    pub(crate) fn is_monotonous(self) -> bool {
        let numbers: HashSet<u32> = self.tokens.iter().filter_map(Token::number).collect();
        !self.is_named() && 2 * numbers.len() < self.len()
    }

    pub(super) fn lines(self) -> impl DoubleEndedIterator<Item = &'a [Token]> + Clone {
        split(self.tokens, Gap::LINE)
    }

    pub(super) fn of(self, tokens: &'a [Token]) -> Self {
        Self { tokens, ..self }
    }

    pub(crate) fn parts(self, cut: Cut) -> Vec<Self> {
        match cut {
            Cut::Title => self.cut_before(|line| line[0].gap.has(Gap::TITLE)),
            Cut::Blank => self.cut_before(|line| line[0].gap.has(Gap::BLANK)),
            Cut::Line => self.cut_before(|_| true),
            Cut::Restart => self.restarts(),
            Cut::Style => {
                let mut above = None;
                self.cut_before(|line| above.replace(Style::of(line)) != above)
            }
        }
    }

    /// A table begins again with its first step. Grids in a stack have a 1 each, and one height.
    fn restarts(self) -> Vec<Self> {
        let step = |line: &[Token]| line.iter().find(|t| t.key == Some(Key::Step))?.number();
        if let Some(first) = step(self.tokens) {
            return self.cut_before(|line| step(line) == Some(first));
        }
        let grids = self.firsts();
        let (lines, mut seen) = (self.line_count(), 0..);
        if grids < 2 || !lines.is_multiple_of(grids) {
            return vec![self];
        }
        self.cut_before(|_| seen.next().is_some_and(|row: usize| row.is_multiple_of(lines / grids)))
    }

    fn cut_before(self, mut is_first: impl FnMut(&[Token]) -> bool) -> Vec<Self> {
        let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
        for line in self.lines() {
            if is_first(line) && end > 0 {
                parts.push(self.of(&self.tokens[std::mem::replace(&mut start, end)..end]));
            }
            end += line.len();
        }
        parts.push(self.of(&self.tokens[start..]));
        parts
    }
}
