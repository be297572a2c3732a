//! `puzzle`: a grid of clues with one solution.

use std::sync::Arc;

use destrier::report::{self, Format};
use destrier::{Puzzle, Sampler, Setter};
use pyo3::prelude::*;

use crate::error::guarded;
use crate::keywords::Keywords;
use crate::report::Report;
use crate::route::Route;
use crate::search::Search;
use crate::{memory, sample};

const FORMATS: [Format; 3] = [Format::Grid, Format::Json, Format::Svg];

#[derive(IntoPyObject)]
pub(crate) struct Set {
    _report: Report,
    _is_drawn: bool,
    solution: Option<Route>,
    seed: u64,
    is_uniform: bool,
    is_minimal: bool,
    reason: Option<String>,
}

#[pyfunction]
pub(crate) fn puzzle(keywords: Keywords) -> PyResult<Set> {
    guarded(|| {
        let (question, seed) = (keywords.question()?, sample::seed_or_new(&keywords)?);
        let setter = Setter::new(seed);
        let setter = if keywords.is_true("minimal")? { setter.minimal() } else { setter };
        let search = Search::new(&keywords, sample::needs(&question))?;
        let asked = search.cache;
        search.run(keywords.py(), move |watch| {
            let set = |cache: Option<u64>| setter.puzzle(&question, &memory::Capped(watch, cache));
            // With too little memory to draw a solution uniformly, a seed could give another puzzle.
            let sampler = Sampler::new(seed);
            let shared = memory::Capped(watch, Some(memory::SHARE));
            let fits = || sampler.sample(&question, 1, &shared).map(|_| true);
            let puzzle = memory::share(asked, watch, fits, set)?;
            Ok(puzzle.map_or_else(|| none(seed, question.why_none()), some))
        })
    })
}

fn some(puzzle: Puzzle) -> Set {
    let board = &Arc::new(puzzle.question().board().clone());
    Set {
        _is_drawn: true,
        solution: Some(Route::on(board, puzzle.solution().clone())),
        seed: puzzle.seed(),
        is_uniform: puzzle.is_uniform(),
        is_minimal: puzzle.is_minimal(),
        reason: None,
        _report: Report::of(&FORMATS, move |out, format| report::puzzle(out, format, &puzzle)),
    }
}

fn none(seed: u64, reason: String) -> Set {
    let text = format!("no such tour: {reason}\n");
    Set {
        _report: Report::of(&[Format::Text], move |out, _| out.write_all(text.as_bytes())),
        _is_drawn: false,
        solution: None,
        seed,
        is_uniform: false,
        is_minimal: false,
        reason: Some(reason),
    }
}
