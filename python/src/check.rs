//! `check`: is this a tour?

use std::sync::Arc;

use destrier::Question;
use destrier::check::Judge;
use destrier::read::{Form, List};
use destrier::report::{self, Format};
use pyo3::prelude::*;

use crate::boards::Boards;
use crate::error::{ensure, guarded, refusal};
use crate::keywords::Keywords;
use crate::report::Report;
use crate::route::{Route, is_drawn};

const FORMATS: [Format; 3] = [Format::Text, Format::Json, Format::Svg];

const FORMS: [(&str, Form); 3] =
    [("list", Form::List), ("grid", Form::Grid), ("indices", Form::Indices)];

#[derive(IntoPyObject)]
pub(crate) struct Checked {
    _report: Report,
    _is_drawn: bool,
    passes: bool,
    is_tour: bool,
    route: Option<Route>,
    notes: Vec<String>,
}

#[pyfunction]
pub(crate) fn check(keywords: Keywords) -> PyResult<Checked> {
    guarded(|| {
        let (py, judge) = (keywords.py(), judge(&keywords)?);
        let verdict = keywords.read("tour", |text| py.detach(|| judge.check(text)))?;
        let verdict = verdict.ok_or_else(|| refusal("tour: none is given"))?;
        let board = &Arc::new(verdict.board().clone());
        let route = destrier::Route::new(board, verdict.path().to_vec()).ok();
        Ok(Checked {
            _is_drawn: is_drawn(board),
            passes: verdict.passes(),
            is_tour: verdict.is_tour(),
            route: route.map(|route| Route::on(board, route)),
            notes: verdict.notes().iter().map(ToString::to_string).collect(),
            _report: Report::of(&FORMATS, move |out, format| {
                report::verdict(out, format, &verdict, None, None)
            }),
        })
    })
}

/// A judge who asks what the keywords do.
fn judge(keywords: &Keywords) -> PyResult<Judge> {
    let boards = keywords.given_boards()?;
    let board = boards.as_ref().map(Boards::only).transpose()?;
    let (mut starts, end) = (keywords.list("start", board)?, keywords.list("end", board)?);
    ensure(starts.as_ref().is_none_or(|starts| !starts.is_empty()), "start: no square is given")?;
    ensure(end.as_ref().is_none_or(|end| end.len() == 1), "end: give exactly one square")?;
    if let Some(board) = board {
        let marked = boards.as_ref().and_then(|boards| boards.start);
        // This refuses the squares that the board cannot have.
        keywords.filtered(Question::new(board.clone()), marked)?;
        starts = starts.or_else(|| List::read_set(&board.name(marked?).to_string(), None).ok());
    }
    let mut judge = keywords.judge(boards.as_ref())?;
    judge = starts.into_iter().fold(judge, Judge::with_starts);
    judge = end.into_iter().fold(judge, Judge::with_end);
    judge = keywords.kind()?.into_iter().fold(judge, Judge::with_kind);
    judge = keywords.choice("as_", &FORMS)?.into_iter().fold(judge, Judge::with_form);
    Ok(keywords.get("first_step")?.into_iter().fold(judge, Judge::with_first_step))
}
