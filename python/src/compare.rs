//! `compare`: Warnsdorff's rule beside the truth.

use bytesize::MIB;
use destrier::report::{self, Format};
use destrier::{By, Comparer, Piece, Question, Wrap, needs};
use pyo3::prelude::*;

use crate::error::{ensure, guarded};
use crate::keywords::Keywords;
use crate::memory::{self, Needs};
use crate::report::Report;
use crate::route::is_drawn;
use crate::search::Search;

const FORMATS: [Format; 3] = [Format::Table, Format::Csv, Format::Svg];

#[derive(IntoPyObject)]
pub(crate) struct Compared {
    _report: Report,
    _is_drawn: bool,
}

#[pyfunction]
pub(crate) fn compare(keywords: Keywords) -> PyResult<Compared> {
    guarded(|| {
        let (questions, is_range) = keywords.questions()?;
        let by = keywords.choice("by", &[("start", By::Start), ("board", By::Board)])?;
        let by = by.unwrap_or(if is_range { By::Board } else { By::Start });
        ensure(!is_range || by == By::Board, "a range has one row for each board: leave out by=")?;
        let largest = &questions[questions.len() - 1];
        let mut comparer = Comparer::new(keywords.rule(largest.board())?);
        if let Some(runs) = keywords.get("trials")? {
            comparer = comparer.with_trials(runs);
        }
        let search = Search::new(&keywords, needs(largest, by))?;
        let (asked, _is_drawn) = (search.cache, by == By::Board || is_drawn(largest.board()));
        let study = search.run(keywords.py(), move |watch| {
            let compare = |cache: Option<u64>| {
                let watch = &memory::Capped(watch, cache);
                match by {
                    By::Board => comparer.by_board(&questions, watch),
                    _ => comparer.by_start(&questions[0], watch).map(|only| vec![only]),
                }
            };
            let study = memory::share(asked, watch, || Ok(true), compare)?;
            watch.carry_on().map(|()| study)
        })?;
        Ok(Compared {
            _report: Report::of(&FORMATS, move |out, to| report::comparisons(out, to, &study)),
            _is_drawn,
        })
    })
}

fn needs(question: &Question, by: By) -> Needs {
    /// The cache of ties for any piece but the flat knight, which cannot shrink.
    const FIXED_CACHE: u64 = 112 * MIB;
    /// A start's figures, and its row.
    const BYTES_PER_START: u64 = 1024;
    let board = question.board();
    let is_flat_knight = board.piece() == Piece::KNIGHT && board.wrap() == Wrap::None;
    let per_thread = match board.require_exhaustive() {
        Ok(()) if is_flat_knight || by == By::Board => needs::FINDER,
        Ok(()) => FIXED_CACHE,
        Err(_) => needs::to_solve(board),
    };
    Needs { once: 2 * MIB + BYTES_PER_START * question.starts().count() as u64, per_thread }
}
