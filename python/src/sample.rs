//! `sample`: uniformly random tours.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use bytesize::MIB;
use destrier::report::{Format, Listing};
use destrier::{Question, Sampler};
use pyo3::prelude::*;

use crate::error::guarded;
use crate::keywords::Keywords;
use crate::memory::{self, Needs};
use crate::report::render;
use crate::route::Route;
use crate::search::Search;

const FORMATS: [Format; 4] = [Format::Text, Format::Grid, Format::Csv, Format::Jsonl];

#[derive(IntoPyObject)]
pub(crate) struct Sampled {
    tours: Vec<Route>,
    seed: u64,
    reason: Option<String>,
}

#[pyfunction]
pub(crate) fn sample(keywords: Keywords) -> PyResult<Sampled> {
    guarded(|| {
        let (question, seed) = (keywords.question()?, seed_or_new(&keywords)?);
        let (count, sampler) = (keywords.get("n")?.unwrap_or(1), Sampler::new(seed));
        let sampler = if keywords.is_true("distinct")? { sampler.distinct() } else { sampler };
        let search = Search::new(&keywords, needs(&question))?;
        let asked = search.cache;
        search.run(keywords.py(), move |watch| {
            let draw = |cache: Option<u64>| {
                sampler.sample(&question, count, &memory::Capped(watch, cache))
            };
            let tours = memory::share(asked, watch, || Ok(true), draw)?;
            let reason = tours.is_empty().then(|| question.why_none());
            let board = &Arc::new(question.board().clone());
            let tours = tours.into_iter().map(|tour| Route::on(board, tour)).collect();
            Ok(Sampled { tours, seed, reason })
        })
    })
}

/// What drawing a tour takes besides its tables. Those of a small board may have to be listed.
pub(crate) fn needs(question: &Question) -> Needs {
    let is_small = question.board().require_exhaustive().is_ok();
    Needs { once: 48 * MIB, per_thread: if is_small { 64 * MIB } else { MIB } }
}

pub(crate) fn seed_or_new(keywords: &Keywords) -> PyResult<u64> {
    // A forked child inherits the hasher's keys, and must not draw what its siblings do.
    let here_and_now = (std::process::id(), std::time::SystemTime::now());
    // Half of the bits make a number that is easy to copy.
    Ok(keywords.get("seed")?.unwrap_or(RandomState::new().hash_one(here_and_now) >> u32::BITS))
}

/// Tours of one board, as the command line lists them.
#[pyfunction]
pub(crate) fn render_tours(py: Python<'_>, tours: Vec<Py<Route>>, name: &str) -> PyResult<String> {
    render(py, &FORMATS, name, |out, format| {
        let Some(first) = tours.first() else { return Ok(()) };
        let mut listing = Listing::new(&first.get().board, format);
        for tour in &tours {
            listing.push(&tour.get().route);
            out.write_all(listing.take())?;
        }
        Ok(())
    })
}
