//! A route. The class is native because a listing makes millions.

use destrier::report::{self, ROUTE_FORMATS};
use destrier::request::Request;
use destrier::{Board, Square};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyType};

use crate::error::{guarded, refusal};
use crate::report::{Report, read_rows};

/// A notebook draws no board of more squares unasked, since its picture takes megabytes.
const MOST_DRAWN: usize = 10_000;

/// A path of moves that visits no square twice. It is a tour if it visits them all.
///
/// `Route(route.board, str(route))` makes it again.
#[pyclass(frozen, eq, hash, module = "destrier")]
#[derive(PartialEq, Hash)]
pub(crate) struct Route(pub(crate) destrier::Route);

impl Route {
    fn report(&self) -> Report {
        let route = self.0.clone();
        let formats = ROUTE_FORMATS.iter().copied().filter(|format| format.suits(route.board()));
        Report::writing(formats.collect(), move |out, to| report::route(out, to, &route))
    }

    fn require_grid(&self) -> PyResult<()> {
        if self.0.board().is_graph() {
            Err(refusal("a graph has no rows and columns"))
        } else {
            Ok(())
        }
    }

    fn name(&self, square: Square) -> String {
        self.0.board().name(square).to_string()
    }
}

/// Whether a notebook should draw `board` unasked.
pub(crate) fn is_drawn(board: &Board) -> bool {
    usize::from(board.rows()) * usize::from(board.cols()) <= MOST_DRAWN && !board.is_graph()
}

#[pymethods]
impl Route {
    #[new]
    fn new(board: &str, squares: &str) -> PyResult<Self> {
        let played = || Request::default().set("board", board)?.set("played", squares)?.question();
        let unflagged = |error| format!("{error}").replace("--played", "squares").replace("--", "");
        let question = guarded(|| played().map_err(|error| refusal(unflagged(error))))?;
        Ok(Self(question.played().expect("the squares were played").clone()))
    }

    /// The board with its holes, piece and wrap, as any `board=` takes it.
    #[getter]
    fn board(&self) -> String {
        format!("{:#}", self.0.board())
    }

    /// The names of the squares, in the order of their visits.
    #[getter]
    fn squares(&self) -> Vec<String> {
        self.0.squares().iter().map(|&square| self.name(square)).collect()
    }

    /// The row and the column of each square, from 1 at the top left.
    #[getter]
    fn pairs(&self) -> PyResult<Vec<(u16, u16)>> {
        self.require_grid()?;
        Ok(self.0.squares().iter().map(|square| (square.row() + 1, square.col() + 1)).collect())
    }

    /// The board's rows, with each square's step from 1, or `None` where the route does not go.
    #[getter]
    fn grid(&self) -> PyResult<Vec<Vec<Option<usize>>>> {
        self.require_grid()?;
        let mut grid = vec![vec![None; self.0.board().cols().into()]; self.0.board().rows().into()];
        for (square, step) in self.0.squares().iter().zip(1..) {
            grid[usize::from(square.row())][usize::from(square.col())] = Some(step);
        }
        Ok(grid)
    }

    /// A dict for each square, with `step`, `square`, `row` and `col`.
    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        read_rows(py, &self.render(py, "csv")?)
    }

    /// The name of the first square.
    #[getter]
    fn start(&self) -> String {
        self.name(self.0.start())
    }

    /// The name of the last square.
    #[getter]
    fn end(&self) -> String {
        self.name(self.0.end())
    }

    /// Whether it visits every square.
    #[getter]
    fn is_tour(&self) -> bool {
        self.0.is_tour()
    }

    /// Whether it is a tour that ends a move from its start.
    #[getter]
    fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// The formats that `render` takes.
    #[getter]
    fn formats(&self) -> Vec<&'static str> {
        self.report().formats()
    }

    /// The route as the command line writes it in this format.
    fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        self.report().render(py, format)
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<Option<String>> {
        is_drawn(self.0.board()).then(|| self.render(py, "svg")).transpose()
    }

    fn __len__(&self) -> usize {
        self.0.squares().len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.squares())?.try_iter()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let what = match (self.is_tour(), self.is_closed()) {
            (true, true) => "closed tour".to_owned(),
            (true, false) => "open tour".to_owned(),
            (false, _) => {
                format!("{} of the {} squares", self.__len__(), self.0.board().square_count())
            }
        };
        let board = report::board_title(self.0.board());
        format!("<{what} of {board}, from {} to {}>", self.start(), self.end())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, String)) {
        (py.get_type::<Self>(), (self.board(), self.__str__()))
    }
}
