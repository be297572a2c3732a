//! What a reading leaves unsaid: the board's width, the order of a pair, and where numbers begin.

use std::iter::once;

use super::Judge;
use super::trial::{Numbered, Trial, links};
use crate::board::{Board, Square};
use crate::read::{Form, Grid, List, Mark, Note, Numbers, Pairs, Problem, Reading, Written};

/// The first steps, which alone choose the widths that are worth following to the end.
const SAMPLE: usize = 64;
/// The most widths that are followed.
const MOST_WIDTHS: usize = 3;

impl Judge {
    /// A reading on each board, and with each order of its pairs, that the text leaves open.
    pub(super) fn trials<'a>(
        &'a self,
        reading: &'a Reading,
    ) -> Box<dyn Iterator<Item = Result<Trial, Problem>> + 'a> {
        match &reading.written {
            Written::Grid(grid) => Box::new(once(self.follow_grid(grid))),
            Written::List { list, is_settled } => {
                Box::new(self.bases(list).flat_map(move |based| {
                    let note = match (list.from_zero, based.from_zero) {
                        (true, _) => Some("a 0 shows that rows and columns count from 0"),
                        (_, true) => Some("rows and columns are taken to count from 0"),
                        _ => None,
                    };
                    self.orders(list, *is_settled).into_iter().map(move |pairs| {
                        Ok(self
                            .follow_pairs(&based, &reading.numbers, pairs)?
                            .noting(note.map(Note::new)))
                    })
                }))
            }
            Written::Indices(list) => Box::new(self.bases(list).flat_map(move |list| {
                let last = list.indices().max().unwrap_or(0);
                let sizes = self.sizes([list.len(), last + 1], (0..).zip(list.indices()));
                sizes.into_iter().map(move |size| {
                    let first = u8::from(!list.from_zero);
                    let note = format!("the numbers are squares, from {first} in reading order");
                    let trial = self.follow_list(&list, &reading.numbers, size, Form::Indices)?;
                    Ok(trial.noting([Note::new(note)]))
                })
            })),
            Written::Flat(marks) => {
                Box::new(self.flat_sizes(marks).into_iter().map(|size @ [rows, cols]| {
                    let note = Note::new(format!(
                        "the numbers were read as a {rows}x{cols} grid of steps"
                    ));
                    Ok(self.follow_grid(&Grid { size, marks: marks.clone() })?.noting([note]))
                }))
            }
        }
    }

    /// Numbers without a 0 count from 1, unless holes may hide where the 0 would be.
    fn bases(&self, list: &List) -> impl Iterator<Item = List> {
        let has_holes = self.board.as_ref().map_or(!self.holes.is_empty(), Board::has_holes);
        let is_open =
            has_holes && !list.from_zero && (list.has_pairs() || list.indices().next().is_some());
        once(list.from_zero).chain(is_open.then_some(true)).map(|from_zero| {
            let mut list = list.clone();
            list.from_zero = from_zero;
            list
        })
    }

    /// On a board made to fit them, pairs in any order are the same path turned over.
    fn orders(&self, list: &List, is_settled: bool) -> Vec<Pairs> {
        let is_shaped = self.board.is_some() || !self.holes.is_empty() || self.wrap.is_some();
        match self.pairs {
            _ if is_settled || !list.has_pairs() => vec![list.pairs],
            Some(pairs) => vec![pairs],
            None => {
                let others =
                    Pairs::ALL.into_iter().filter(|&pairs| is_shaped && pairs != list.pairs);
                once(list.pairs).chain(others).collect()
            }
        }
    }

    fn follow_pairs(&self, list: &List, numbers: &Numbers, pairs: Pairs) -> Result<Trial, Problem> {
        let list = list.clone().with_pairs(pairs);
        let ([rows, cols], [hole_rows, hole_cols]) = (list.extent(), self.holes.extent());
        let size = [rows.max(hole_rows), cols.max(hole_cols)];
        let is_assumed = pairs != Pairs::RowCol && self.pairs.is_none();
        Ok((self.follow_list(&list, numbers, size, Form::List)?)
            .noting(is_assumed.then(|| Note::new(pairs.note()))))
    }

    fn flat_sizes(&self, marks: &[Mark]) -> Vec<[u16; 2]> {
        let steps =
            marks.iter().enumerate().filter_map(|(index, mark)| Some((mark.number()?, index)));
        let mut early: Vec<(u32, usize)> =
            steps.filter(|step| (1..=SAMPLE).contains(&(step.0 as usize))).collect();
        early.sort_unstable();
        let mut sizes = self.sizes([marks.len(); 2], early.into_iter());
        sizes.retain(|&[rows, cols]| usize::from(rows) * usize::from(cols) == marks.len());
        sizes
    }

    /// The size that was given, or else those on which most of the first steps are moves: of the
    /// rectangles with one of these `areas`, and the square that holds the second.
    fn sizes(&self, areas: [usize; 2], steps: impl Iterator<Item = (u32, usize)>) -> Vec<[u16; 2]> {
        if let Some(board) = &self.board {
            return vec![[board.rows(), board.cols()]];
        }
        let (sample, most) = (Vec::from_iter(steps.take(SAMPLE)), usize::from(Board::MAX_SIDE));
        // An area far above the number of squares written comes from a slip.
        let likely = areas.into_iter().filter(|&area| area <= 4 * areas[0] + SAMPLE);
        let mut sizes: Vec<[usize; 2]> = Vec::new();
        for area in likely {
            let widths = (1..=area.min(most)).rev().filter(|&cols| area.is_multiple_of(cols));
            sizes.extend(
                widths.map(|cols| [area / cols, cols]).chain([[(area - 1).isqrt() + 1; 2]]),
            );
        }
        let moves = |size @ [_, cols]: [u16; 2]| {
            let square = |index: usize| Square::at_place(index.min(usize::from(cols) * most), cols);
            let steps: Vec<Numbered> =
                sample.iter().map(|&(n, index)| (n, square(index))).collect();
            self.board(size).map_or(0, |board| links(&board, &steps)[0])
        };
        let mut scored: Vec<(usize, [u16; 2])> = Vec::new();
        for size in
            sizes.into_iter().filter(|size| size[0] <= most).map(|size| size.map(|s| s as u16))
        {
            if scored.iter().all(|&(_, known)| known != size) {
                scored.push((moves(size), size));
            }
        }
        let best = scored.iter().map(|&(moves, _)| moves).max();
        let sizes = scored.into_iter().filter(|&(moves, _)| Some(moves) == best);
        sizes.map(|(_, size)| size).take(MOST_WIDTHS).collect()
    }
}
