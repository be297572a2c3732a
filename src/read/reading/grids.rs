//! A block as rows of step numbers, with or without labels and comment marks.

use std::iter::once_with;

use super::margins::Trimmed;
use super::{Fit, Reading, Readings, Written};
use crate::board::Board;
use crate::read::error::line_start;
use crate::read::layout::Layout;
use crate::read::token::{Gap, Item, Sign, Token, split};
use crate::read::{Block, Grid, Note};

/// Rows, and what was assumed in finding them.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    pub(super) rows: Vec<&'a [Token]>,
    /// Whether each is a line of the text, in which the places of its cells mean something.
    are_lines: bool,
    notes: Vec<Note>,
}

/// Parts a row into the token at one end, and the rest.
type Side = fn(&[Token]) -> Option<(&Token, &[Token])>;

pub(super) fn readings<'a>(block: Block<'a>, board: Option<&'a Board>) -> Readings<'a> {
    let framed = Trimmed::all(block).filter_map(|trimmed| Some((trimmed.frames_grid()?, trimmed)));
    Box::new(framed.flat_map(move |(fit, trimmed)| {
        let all = Rows::find(trimmed.body).into_iter().flat_map(|rows| rows.unlabelled(block.text));
        all.flat_map(move |rows| rows.read(block.text, board)).map(move |reading| {
            let mut reading = reading?;
            reading.fit = reading.fit.max(fit);
            trimmed.account_for(&mut reading);
            Ok(reading)
        })
    }))
}

impl<'a> Rows<'a> {
    /// Brackets set rows apart if they give rows of one length, and so do lines, or on a single
    /// line semicolons and slashes.
    pub(super) fn find(block: Block<'a>) -> Vec<Self> {
        let rows = |rows: Vec<&'a [Token]>, are_lines| Self { rows, are_lines, notes: Vec::new() };
        let even = |at: Gap| {
            let is_comment = block.tokens[0].is_sign() && block.line_count() == 1;
            let mut parts: Vec<&[Token]> = split(block.tokens, at).collect();
            parts.drain(..usize::from(is_comment && parts[0].len() == 1));
            let is_even = parts.iter().all(|row| row.len() == parts[0].len() && row.len() > 1);
            (parts.len() > 1 && is_even).then(|| rows(parts, false))
        };
        let lines = rows(block.lines().collect(), true);
        let on_one_line = || even(Gap::BREAK).filter(|_| lines.rows.len() == 1);
        let marked = even(Gap::BRACKET).or_else(on_one_line);
        let marked = marked.filter(|marked| marked.rows.len() != lines.rows.len());
        marked.into_iter().chain([lines]).collect()
    }

    /// The rows with and without each edge that could be no part of the grid. Labels count by
    /// one, but so may a row of a wazir's tour, so the moves must say which they are.
    fn unlabelled(self, text: &str) -> Vec<Self> {
        let mut all = vec![self.clone()];
        if let Some(uncommented) = self.uncommented() {
            all.insert(usize::from(self.opens_with_holes(text, &uncommented)), uncommented);
        }
        Self::without_labels(all)
    }

    /// Each of `all` without its labels, and then with them.
    pub(super) fn without_labels(mut all: Vec<Self>) -> Vec<Self> {
        // A row with its label can look like a footer, and a footer hides the labels above it.
        let sides = [Self::past_left, Self::short_of_right];
        let ends = [Self::below_header, Self::above_footer];
        for edge in ends.into_iter().flat_map(|end| [end].into_iter().chain(sides)) {
            all = all.into_iter().flat_map(|rows| edge(&rows).into_iter().chain([rows])).collect();
        }
        all
    }

    fn with(&self, rows: Vec<&'a [Token]>) -> Self {
        Self { rows, are_lines: self.are_lines, notes: self.notes.clone() }
    }

    /// The rows after a sign that opens them all, and before it if it closes them all too.
    fn uncommented(&self) -> Option<Self> {
        let sign = self.rows[0][0];
        let is_marked = |row: &&[Token]| row[0].item == sign.item;
        if !sign.is_sign()
            || sign.item == Item::Sign(Sign::Dots)
            || !self.rows.iter().all(is_marked)
        {
            return None;
        }
        let is_frame =
            self.rows.iter().all(|row| row.len() > 1 && row[row.len() - 1].item == sign.item);
        let rest = self.rows.iter().map(|row| &row[1..row.len() - usize::from(is_frame)]);
        let rest = rest.filter(|row| !row.is_empty());
        let mut rows = Some(self.with(rest.collect())).filter(|rest| rest.rows.len() > 1)?;
        rows.notes
            .push(Note::new("the mark before each row is taken for a comment mark or a frame"));
        Some(rows)
    }

    /// Whether such a sign is likelier a hole: others are like it, or it is padded as numbers are.
    fn opens_with_holes(&self, text: &str, rest: &Self) -> bool {
        let (sign, cells) = (self.rows[0][0], || rest.rows.iter().copied().flatten());
        let indent = sign.at as usize - line_start(text, sign.at as usize);
        let is_padded = cells().map(|cell| cell.text(text).len()).max() == Some(indent + 1);
        let is_bracketed = cells().any(|cell| cell.gap.has(Gap::BRACKET));
        cells().any(|cell| cell.item == sign.item)
            || sign.item == Item::Sign(Sign::Hashes) && is_padded && !is_bracketed
    }

    fn below_header(&self) -> Option<Self> {
        let (header, rest) = self.rows.split_first()?;
        let labels = header.iter().filter(|token| token.is_data());
        (rest.len() > 1 && are_labels(labels)).then(|| self.with(rest.to_vec()))
    }

    fn above_footer(&self) -> Option<Self> {
        let (footer, rest) = self.rows.split_last()?;
        (rest.len() > 1 && are_labels(footer.iter())).then(|| self.with(rest.to_vec()))
    }

    fn past_left(&self) -> Option<Self> {
        let mut rows = self.beside(<[Token]>::split_first)?;
        if self.rows[0][0].number() == Some(1) {
            rows.notes.push(Note::new("squares are named as in chess, with a1 at the bottom left"));
        }
        Some(rows)
    }

    fn short_of_right(&self) -> Option<Self> {
        self.beside(<[Token]>::split_last)
    }

    fn beside(&self, side: Side) -> Option<Self> {
        let (labels, mut rest): (Vec<&Token>, Vec<&[Token]>) =
            self.rows.iter().filter_map(|row| side(row)).unzip();
        rest.retain(|row| !row.is_empty());
        let is_wide = rest.iter().any(|row| row.len() > 1);
        (is_wide && are_labels(labels.into_iter())).then(|| self.with(rest))
    }

    /// The rows cell for cell, and then with blanks where their places in the text leave some.
    fn read(self, text: &'a str, board: Option<&Board>) -> Readings<'a> {
        let Self { rows, are_lines, notes } = self;
        // One line or one column of numbers is seldom a board as thin as that.
        let is_strip = (rows.len() == 1) != rows.iter().all(|row| row.len() == 1)
            && !rows.iter().copied().flatten().any(Token::is_sign);
        let is_expected = board.is_some_and(|board| board.rows().min(board.cols()) == 1);
        let fit = if is_strip && !is_expected { Fit::Remote } else { Fit::Natural };
        let even = Grid::from_rows(text, &rows).map(|grid| (grid, fit));
        let placed = once_with(move || {
            let layouts = if are_lines { Layout::all(text, &rows) } else { Vec::new() };
            layouts.into_iter().map(move |layout| Ok((layout.grid(text, &rows)?, layout.fit)))
        });
        Box::new([even].into_iter().chain(placed.flatten()).map(move |grid| {
            grid.map(|(grid, fit)| Reading::new(Written::Grid(grid), fit).noting(notes.clone()))
        }))
    }
}

fn are_labels<'a>(tokens: impl Iterator<Item = &'a Token> + Clone) -> bool {
    let count = tokens.clone().count() as u32;
    let values = tokens.map(|token| match token.item {
        Item::Letter(letter) => Some(letter.into()),
        _ => token.number(),
    });
    let counts_from = |first: u32| {
        let run = (first..first + count).map(Some);
        values.clone().eq(run.clone()) || values.clone().eq(run.rev())
    };
    count > 2 && (counts_from(0) || counts_from(1))
}
