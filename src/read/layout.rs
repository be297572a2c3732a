//! Where the cells of a grid are, when some are blank: between delimiters, or in aligned columns.

use std::ops::Range;

use super::columns::{DELIMITERS, fields};
use super::error::{line_ends, line_start};
use super::token::{Gap, Token};
use super::{Fit, Grid, Problem};
use crate::board::Board;

/// The row of each line, and the column of each of its tokens.
pub(super) struct Layout {
    rows: Vec<usize>,
    cols: Vec<Vec<usize>>,
    pub(super) fit: Fit,
}

impl Layout {
    /// The layouts of these lines that leave a cell blank.
    pub(super) fn all(text: &str, lines: &[&[Token]]) -> Vec<Self> {
        // A word that was dropped from a row may have been a cell, and leaves no blank.
        let is_worded = |line: &&[Token]| {
            line[0].gap.has(Gap::CAPTION) && !line[0].gap.has(Gap::COLON.or(Gap::BRACKET))
        };
        if !(2..=usize::from(Board::MAX_SIDE)).contains(&lines.len()) || lines.iter().any(is_worded)
        {
            return Vec::new();
        }
        let (close, apart) = (Vec::from_iter(0..lines.len()), spread(&line_numbers(text, lines)));
        let delimited = DELIMITERS.into_iter().find_map(|mark| delimited(text, lines, mark));
        let mut all = Vec::new();
        for (cols, fit) in delimited.into_iter().chain(aligned(text, lines)) {
            all.push(Self { rows: close.clone(), cols: cols.clone(), fit });
            // A whole row of blanks is an empty line.
            if apart != close {
                all.push(Self { rows: apart.clone(), cols, fit: fit.max(Fit::Possible) });
            }
        }
        let cells: usize = lines.iter().map(|line| line.len()).sum();
        all.retain(|layout| layout.size().iter().product::<usize>() > cells);
        all
    }

    fn size(&self) -> [usize; 2] {
        let width = self.cols.iter().filter_map(|cols| cols.last()).max();
        [self.rows.last(), width].map(|last| last.map_or(0, |last| last + 1))
    }

    pub(super) fn grid(&self, text: &str, lines: &[&[Token]]) -> Result<Grid, Problem> {
        let [height, width] = self.size();
        let size = Grid::sides(lines[0][0], [height, width])?;
        let mut cells = vec![None; height * width];
        for ((line, row), cols) in lines.iter().zip(&self.rows).zip(&self.cols) {
            line.iter().zip(cols).for_each(|(token, col)| cells[row * width + col] = Some(token));
        }
        Ok(Grid { size, marks: Grid::marks(text, cells.iter().copied())? })
    }
}

type Columns = (Vec<Vec<usize>>, Fit);

fn line_numbers(text: &str, lines: &[&[Token]]) -> Vec<usize> {
    let mut number = 0;
    let next = |two: &[&[Token]]| {
        number += line_ends(&text.as_bytes()[two[0][0].at as usize..two[1][0].at as usize]);
        number
    };
    [0].into_iter().chain(lines.windows(2).map(next)).collect()
}

/// Numbers ascending places from 0, with the closest two a step apart, so leaving out the empty.
fn spread(places: &[usize]) -> Vec<usize> {
    let gaps = || places.windows(2).map(|two| two[1] - two[0]);
    let (pitch, mut index) = (gaps().min().unwrap_or(1).max(1), 0);
    let next = |gap: usize| {
        index += (gap + (pitch - 1) / 2) / pitch;
        index
    };
    [0].into_iter().chain(gaps().map(next)).collect()
}

/// Columns by the delimiters before each token, if one comes between every two.
fn delimited(text: &str, lines: &[&[Token]], delimiter: char) -> Option<Columns> {
    let (mut cols, mut totals) = (Vec::new(), Vec::new());
    for line in lines {
        let mut fields = fields(text, line, delimiter);
        totals.extend(fields.pop());
        cols.push(Some(fields).filter(|fields| fields.is_sorted_by(|one, next| one < next))?);
    }
    let first = cols.iter().map(|fields| fields[0]).min()?;
    cols.iter_mut().flatten().for_each(|field| *field -= first);
    // A row with fewer delimiters has more likely lost a cell than left its last one blank.
    let fit = if totals.iter().min() == totals.iter().max() { Fit::Natural } else { Fit::Remote };
    totals.iter().any(|&total| total > 0).then_some((cols, fit))
}

/// Columns by the blanks that run from top to bottom, if they part every two tokens: first as
/// they come, then with an empty column in each wide gap.
fn aligned(text: &str, lines: &[&[Token]]) -> Vec<Columns> {
    let spans: Vec<Vec<Range<usize>>> = lines.iter().map(|line| spans(text, line)).collect();
    let mut is_inked = vec![false; spans.iter().flatten().map(|s| s.end + 1).max().unwrap_or(0)];
    spans.iter().flatten().for_each(|span| is_inked[span.clone()].fill(true));
    let ends: Vec<usize> =
        (1..is_inked.len()).filter(|&at| is_inked[at - 1] && !is_inked[at]).collect();
    let col = |span: &Range<usize>| ends.partition_point(|&end| end < span.end);
    let close: Vec<Vec<usize>> = spans.iter().map(|line| line.iter().map(col).collect()).collect();
    if !close.iter().all(|cols| cols.is_sorted_by(|one, next| one < next)) {
        return Vec::new();
    }
    let places = spread(&ends);
    let apart: Vec<Vec<usize>> =
        close.iter().map(|cols| cols.iter().map(|&col| places[col]).collect()).collect();
    let apart = (apart != close).then_some((apart, Fit::Possible));
    [(close, Fit::Natural)].into_iter().chain(apart).collect()
}

/// Where each token of a line shows on a screen, which has tab stops and hides colour codes.
fn spans(text: &str, line: &[Token]) -> Vec<Range<usize>> {
    const TAB: usize = 8;
    let (mut from, mut column, mut is_code) = (line_start(text, line[0].at as usize), 0, false);
    let span = |token: &Token| {
        for symbol in
            text[std::mem::replace(&mut from, token.at as usize)..token.at as usize].chars()
        {
            match symbol {
                '\x1b' => is_code = true,
                _ if is_code => is_code = symbol != 'm',
                '\t' => column += TAB - column % TAB,
                _ => column += 1,
            }
        }
        column..column + token.text(text).chars().count().max(1)
    };
    line.iter().map(span).collect()
}
