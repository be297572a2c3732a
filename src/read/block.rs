//! Some lines that may be one tour or one grid, and the places where they may fall into several.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::token::{Gap, Key, Token};

/// A line that is no prose.
#[derive(Clone, Debug)]
pub(super) struct Line {
    /// Its bytes, less any caption and remark.
    pub(super) bytes: Range<u32>,
    /// Its place among the sheet's tokens, which have no signs. A border has none.
    pub(super) tokens: Range<u32>,
    pub(super) wording: Wording,
    /// The empty lines above it.
    pub(super) blanks: u32,
    pub(super) follows_prose: bool,
}

/// The words that a line had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wording {
    None,
    /// Only labels, as the steps around it have.
    Labels,
    /// Words of its own, so it may be prose after all.
    Caption,
}

/// Some lines of a sheet, one after another. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(super) text: &'a str,
    pub(super) lines: &'a [Line],
    pub(super) sheet_tokens: &'a [Token],
}

/// Where one tour may end and another begin, from the surest sign of that to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub(crate) enum Cut {
    Prose,
    Caption,
    /// Between lines that are written in different ways.
    Style,
    /// At empty lines, or else at borders. If those come between all rows, where there are more.
    Blank,
    /// Around lines as short as a count or a size.
    Width,
    /// Where the steps begin again.
    Restart,
    Line,
}

#[derive(PartialEq, Eq)]
enum Style {
    Names,
    Punctuated,
    Bare,
}

/// Whether these squares have names. One name among many numbers is a mark or a slip.
pub(super) fn are_named(tokens: &[Token]) -> bool {
    match tokens.iter().filter(|token| token.is_name()).take(4).count() {
        few @ 0..4 => 4 * few >= tokens.len().max(1),
        _ => true,
    }
}

impl<'a> Block<'a> {
    pub(super) fn tokens(self) -> &'a [Token] {
        let (first, last) = (&self.lines[0], &self.lines[self.lines.len() - 1]);
        &self.sheet_tokens[first.tokens.start as usize..last.tokens.end as usize]
    }

    pub(super) fn text_of(self, line: &Line) -> &'a str {
        &self.text[line.bytes.start as usize..line.bytes.end as usize]
    }

    /// Each line that has tokens, as a block.
    fn written_lines(self) -> impl Iterator<Item = Self> {
        let blocks = self.lines.chunks(1).map(move |lines| Self { lines, ..self });
        blocks.filter(|line| line.len() > 0)
    }

    /// Its first byte.
    pub(crate) fn at(self) -> usize {
        self.line_starts().next().unwrap_or(self.lines[0].bytes.start as usize)
    }

    /// The first byte of each line's first token.
    pub(crate) fn line_starts(self) -> impl Iterator<Item = usize> {
        self.written_lines().map(|line| line.tokens()[0].at as usize)
    }

    /// The number of its tokens.
    pub(crate) fn len(self) -> usize {
        self.tokens().len()
    }

    /// The number of tokens on its first line.
    pub(crate) fn width(self) -> usize {
        self.written_lines().next().map_or(0, Self::len)
    }

    pub(crate) fn numbers(self) -> impl Iterator<Item = u32> + Clone {
        self.tokens().iter().filter_map(Token::number)
    }

    /// How often it has the number 1, as each grid does once.
    pub(crate) fn ones(self) -> usize {
        self.numbers().filter(|&number| number == 1).count()
    }

    /// Whether most of its tokens are different numbers, unlike pairs or an empty board.
    pub(crate) fn is_varied(self) -> bool {
        2 * self.numbers().sorted_unstable().dedup().count() >= self.len()
    }

    pub(crate) fn is_named(self) -> bool {
        are_named(self.tokens())
    }

    /// Whether it has nothing but numbers, and the delimiters that a spreadsheet adds.
    pub(crate) fn is_bare(self) -> bool {
        let words = |line| self.text_of(line).split([' ', '\t', ',', ';', '"']);
        self.lines.iter().flat_map(words).all(|word| word.is_empty() || word.parse::<f64>().is_ok())
    }

    /// Whether `other` opens with all that this has.
    pub(crate) fn opens(self, other: Self) -> bool {
        self.tokens().iter().zip(other.tokens()).all(|(own, other)| own.item == other.item)
    }

    /// Whether their first lines are written in the same way.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self.style() == other.style()
    }

    fn style(self) -> Option<(Wording, Style)> {
        let line = self.written_lines().next()?;
        let marks = Gap::COMMA | Gap::ARROW;
        let style = match line.tokens() {
            all if all.iter().any(Token::is_name) => Style::Names,
            // The gap before a line is partly the line above's, so it is the last resort.
            [one] if one.follows(marks) && !one.follows(Gap::BRACKET) => Style::Punctuated,
            // A row's other cells may be marks.
            [_] if self.text_of(&line.lines[0]).matches(',').count() > 1 => Style::Punctuated,
            [_, rest @ ..] if rest.iter().any(|t| t.follows(marks | Gap::BRACKET)) => {
                Style::Punctuated
            }
            _ => Style::Bare,
        };
        Some((line.lines[0].wording, style))
    }

    /// The block in pieces. A line without tokens is never a piece by itself: it may be a row that
    /// a path did not reach.
    pub(crate) fn pieces(self, cut: Cut) -> Vec<Self> {
        let part = |lines: Range<usize>| Self { lines: &self.lines[lines], ..self };
        let written = Vec::from_iter(self.lines.iter().positions(|line| !line.tokens.is_empty()));
        let between = |two: &[usize]| &self.lines[two[0] + 1..=two[1]];
        let has_blanks = self.lines[1..].iter().any(|line| line.blanks > 0);
        let gap = |two: &[usize]| match has_blanks {
            true => between(two).iter().map(|line| line.blanks as usize).sum(),
            false => between(two).len() - 1,
        };
        let (least, most) = written.windows(2).map(gap).minmax().into_option().unwrap_or_default();
        let step = |block: Self| block.tokens().iter().find(|t| t.key == Some(Key::Step))?.number();
        let (first_step, grids) = (step(self), self.ones().max(1));
        // Two numbers among many spaces are a row with blanks.
        let spaces = |own: Self| own.text_of(&own.lines[0]).matches(' ').count();
        let is_short = |own: Self| own.len() == 1 || own.len() == 2 && spaces(own) < 4;
        let is_first = |&(index, two): &(usize, &[usize])| {
            let [above, line] = [two[0], two[1]].map(|line| part(line..line + 1));
            match cut {
                Cut::Prose => between(two).iter().any(|line| line.follows_prose),
                Cut::Caption => line.lines[0].wording == Wording::Caption,
                Cut::Style => !above.is_like(line),
                Cut::Blank => gap(two) > least || least == most && least > 0,
                Cut::Width => (is_short(above) || is_short(line)) && above.len() != line.len(),
                Cut::Restart if first_step.is_some() => step(line) == first_step,
                // Grids in a stack have a 1 each, and one height.
                Cut::Restart => written.len() % grids == 0 && index % (written.len() / grids) == 0,
                Cut::Line => true,
            }
        };
        let start = |(_, two): (usize, &[usize])| {
            (two[0] + 1..=two[1])
                .max_by_key(|&index| (self.lines[index].follows_prose, self.lines[index].blanks))
        };
        let starts = (1..).zip(written.windows(2)).filter(is_first).filter_map(start);
        chain!([0], starts, [self.lines.len()])
            .tuple_windows()
            .map(|(start, end)| part(start..end))
            .collect()
    }
}
