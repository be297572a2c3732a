//! `hint`: can this position still be finished?

use destrier::report::{self, Format};
use destrier::{Error, Hints, Square, needs};
use pyo3::prelude::*;

use crate::error::{ensure, guarded};
use crate::keywords::Keywords;
use crate::memory::Needs;
use crate::report::Report;
use crate::search::Search;

const FORMATS: [Format; 3] = [Format::Table, Format::Csv, Format::Json];

#[derive(IntoPyObject)]
pub(crate) struct Hinted {
    _report: Report,
    can_finish: bool,
    moves: Vec<String>,
    fatal: Option<String>,
    instead: Option<String>,
    summary: String,
}

#[pyfunction]
pub(crate) fn hint(keywords: Keywords) -> PyResult<Hinted> {
    guarded(|| {
        ensure(keywords.has("played"), "played: no square is given")?;
        let question = keywords.question()?;
        let needs = Needs { per_thread: needs::to_solve(question.board()), ..Needs::LITTLE };
        Search::new(&keywords, needs)?
            .run(keywords.py(), move |watch| answer(destrier::hint(&question, watch)?))
    })
}

/// The answer, unless the time ran out before each move was judged.
fn answer(hints: Hints) -> Result<Hinted, Error> {
    let can_finish = hints.can_finish().filter(|_| hints.is_whole()).ok_or(Error::Stopped)?;
    let name = |square: Square| hints.played().board().name(square).to_string();
    let good = hints.moves().filter(|&(_, can_finish)| can_finish == Some(true));
    Ok(Hinted {
        can_finish,
        moves: good.map(|(square, _)| name(square)).collect(),
        fatal: hints.fatal().map(|(index, _)| name(hints.played().squares()[index])),
        instead: hints.fatal().and_then(|(_, instead)| instead).map(name),
        summary: report::hints_summary(&hints),
        _report: Report::of(&FORMATS, move |out, format| report::hints(out, format, &hints)),
    })
}
