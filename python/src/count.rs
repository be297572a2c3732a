//! `count`: how many tours.

use std::path::PathBuf;

use destrier::report::{self, Format};
use destrier::{BigUint, By, Counter, Counts, Engine, Question};
use pyo3::prelude::*;

use crate::error::{ensure, guarded};
use crate::keywords::Keywords;
use crate::memory::{self, Needs};
use crate::report::{Count, Report};
use crate::route::is_drawn;
use crate::search::Search;

const ENGINES: [(&str, Engine); 5] = [
    ("auto", Engine::Auto),
    ("walk", Engine::Walk),
    ("join", Engine::Join),
    ("naive", Engine::Naive),
    ("sweep", Engine::Sweep),
];

const ROWS: [(&str, By); 3] = [("start", By::Start), ("ends", By::Ends), ("board", By::Board)];

const FORMATS: [Format; 3] = [Format::Table, Format::Csv, Format::Json];

#[derive(IntoPyObject)]
pub(crate) struct Counted {
    _report: Report,
    _is_drawn: bool,
    /// A range has none.
    _totals: Option<Totals>,
    reason: Option<String>,
}

#[derive(IntoPyObject)]
struct Totals {
    total: Count,
    open: Option<Count>,
    closed: Option<Count>,
    cycles: Option<Count>,
}

struct Capped<'a>(&'a dyn destrier::Watcher, Option<u64>);

impl destrier::Watcher for Capped<'_> {
    fn progress(&self, progress: destrier::Progress) {
        self.0.progress(progress);
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }

    fn memory(&self) -> Option<u64> {
        self.1
    }
}

#[pyfunction]
pub(crate) fn count(keywords: Keywords) -> PyResult<Counted> {
    guarded(|| {
        let (questions, is_range) = keywords.questions()?;
        let by = rows(&keywords, is_range)?;
        let counter = counter(&keywords)?.by(by);
        let search = Search::new(&keywords, Needs::LITTLE)?;
        let asked = search.cache;
        search.run(keywords.py(), move |watch| {
            // With too little memory for a sweep, a far slower engine might be picked.
            let fits = || {
                let forecast = counter.forecast(&questions, watch)?;
                Ok(forecast.memory.is_none_or(|bytes| bytes <= memory::SHARE))
            };
            memory::share(asked, watch, fits, |cache| {
                let watch = &Capped(watch, cache);
                Ok(match is_range {
                    true => {
                        let mut all = Vec::new();
                        counter.count_each(&questions, watch, |counts| all.push(counts))?;
                        of_range(all)
                    }
                    false => of_board(&questions[0], counter.count(&questions[0], watch)?, by),
                })
            })
        })
    })
}

fn rows(keywords: &Keywords, is_range: bool) -> PyResult<By> {
    let by = keywords.choice("by", &ROWS)?;
    let why_whole = match (is_range, keywords.is_true("distinct")?) {
        (true, _) => "a range has one row for each board: leave out by=",
        (false, true) => "distinct tours are counted for the whole board: leave out by=",
        (false, false) => return Ok(by.unwrap_or_default()),
    };
    ensure(by.is_none_or(|by| by == By::Board), why_whole).map(|()| By::Board)
}

fn counter(keywords: &Keywords) -> PyResult<Counter> {
    let engine = keywords.choice("engine", &ENGINES)?.unwrap_or_default();
    let counter = Counter::new().with_engine(engine);
    let counter = if keywords.is_true("distinct")? { counter.distinct() } else { counter };
    let Some(folder) = keywords.get::<PathBuf>("scratch")? else { return Ok(counter) };
    let may_sweep = matches!(engine, Engine::Auto | Engine::Sweep);
    ensure(may_sweep, "only the sweep uses scratch=: leave out engine=")?;
    let no_folder = format!("scratch: {} is not a folder", folder.display());
    ensure(folder.is_dir() || !folder.exists(), &no_folder)?;
    Ok(counter.with_scratch(folder))
}

fn of_board(question: &Question, counts: Counts, by: By) -> Counted {
    let totals = Totals {
        total: Count(counts.tours().total().clone()),
        open: counts.tours().open().cloned().map(Count),
        closed: counts.tours().closed().cloned().map(Count),
        cycles: counts.cycles().cloned().map(Count),
    };
    // The picture shows each start.
    let picture = (by != By::Board).then_some(Format::Svg);
    let formats = Vec::from_iter(FORMATS.into_iter().chain(picture));
    Counted {
        _report: Report::of(&formats, move |out, format| report::counts(out, format, &counts, by)),
        _is_drawn: picture.is_some() && is_drawn(question.board()),
        reason: (totals.total.0 == BigUint::ZERO).then(|| question.why_none()),
        _totals: Some(totals),
    }
}

fn of_range(all: Vec<Counts>) -> Counted {
    let formats = [&FORMATS[..], &[Format::Svg]].concat();
    let _report = Report::of(&formats, move |out, format| report::range(out, format, &all));
    Counted { _report, _is_drawn: true, _totals: None, reason: None }
}
