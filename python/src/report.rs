//! An answer in the formats of the command line, and its CSV as rows of Python's values.

use std::io::{self, Write};
use std::path::PathBuf;

use destrier::report::{self, Format, Listing, MOST_PICTURED, TOUR_FORMATS};
use destrier::request::Answer;
use destrier::{BigUint, Route};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString, PyType};

use crate::error::{guarded, refusal};

type Writer = dyn Fn(&mut dyn Write, Format) -> io::Result<()> + Send + Sync;

/// Writes an answer when it is asked to. It is pickled as the bytes of each of its formats.
#[pyclass(frozen, module = "destrier._native")]
pub(crate) struct Report {
    formats: Vec<Format>,
    write: Box<Writer>,
}

impl Report {
    pub(crate) fn of(answer: Answer) -> Self {
        Self::writing(answer.formats(), move |out, format| answer.write(out, format))
    }

    /// Tours of one board, as the command line lists them.
    pub(crate) fn listing(tours: Vec<Route>) -> Self {
        let fits = |format: Format| match format {
            Format::Html
                if tours.iter().any(|tour| report::html::require_size(tour.board()).is_err()) =>
            {
                false
            }
            _ => !format.is_picture() || (1..=MOST_PICTURED).contains(&tours.len()),
        };
        let suits = |&format: &Format| {
            fits(format) && tours.first().is_none_or(|tour| format.suits(tour.board()))
        };
        Self::writing(TOUR_FORMATS.iter().copied().filter(suits).collect(), move |out, format| {
            let Some(first) = tours.first() else { return Ok(()) };
            if format.is_picture() {
                return report::gallery(out, format, &tours);
            }
            let mut listing = Listing::new(first.board(), format);
            tours.iter().try_for_each(|tour| {
                listing.push(tour);
                out.write_all(listing.take())
            })
        })
    }

    pub(crate) fn writing(
        formats: Vec<Format>,
        write: impl Fn(&mut dyn Write, Format) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { formats, write: Box::new(write) }
    }

    /// It has no colours.
    fn bytes(&self, py: Python<'_>, format: Format) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        guarded(|| py.detach(|| (self.write)(&mut bytes, format)).map_err(refusal))?;
        let is_coloured = format == Format::Table;
        Ok(if is_coloured { anstream::adapter::strip_bytes(&bytes).into_vec() } else { bytes })
    }
}

/// The name of each format, and the answer in it.
type Files = Vec<(String, Vec<u8>)>;

#[pymethods]
impl Report {
    #[new]
    fn new(files: Files) -> Self {
        let formats = Vec::from_iter(files.iter().filter_map(|(name, _)| name.parse().ok()));
        Self::writing(formats, move |out, format| {
            let mut wanted = files.iter().filter(|(name, _)| *name == format.to_string());
            wanted.try_for_each(|(_, bytes)| out.write_all(bytes))
        })
    }

    /// Those that are text.
    #[getter]
    pub(crate) fn formats(&self) -> Vec<&'static str> {
        self.formats.iter().filter(|&&format| format != Format::Xlsx).map(Into::into).collect()
    }

    pub(crate) fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let names = self.formats();
        let found = format.parse().ok().filter(|format| names.contains(&<&str>::from(format)));
        let unknown = || refusal(format!("format: '{format}' is none of '{}'", names.join("', '")));
        String::from_utf8(self.bytes(py, found.ok_or_else(unknown)?)?).map_err(refusal)
    }

    /// What a file of this name should hold.
    fn for_file(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<u8>> {
        if self.formats.is_empty() {
            return Err(refusal("there is nothing to save"));
        }
        self.bytes(py, Format::for_file(&path, None, &self.formats).map_err(refusal)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Files,))> {
        let file = |&format: &Format| Ok((format.to_string(), self.bytes(py, format)?));
        Ok((py.get_type::<Self>(), (self.formats.iter().map(file).collect::<PyResult<_>>()?,)))
    }
}

/// The columns that hold names, even where those are all digits.
const NAME_COLUMNS: [&str; 7] = ["board", "square", "squares", "start", "end", "from", "to"];

/// A dict for each row of the library's CSV, with numbers as numbers and `None` for an empty field.
#[pyfunction]
pub(crate) fn read_rows<'py>(py: Python<'py>, csv: &str) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header = reader.headers().map_err(refusal)?;
    let columns = Vec::from_iter(header.iter().map(|column| PyString::new(py, column)));
    let has_names = Vec::from_iter(header.iter().map(|column| NAME_COLUMNS.contains(&column)));
    let row = |record: csv::Result<csv::StringRecord>| {
        py.check_signals()?;
        let row = PyDict::new(py);
        for ((column, &is_name), field) in
            columns.iter().zip(&has_names).zip(&record.map_err(refusal)?)
        {
            // CSV has an apostrophe before what a spreadsheet would run.
            let name = field
                .strip_prefix('\'')
                .filter(|own| own.starts_with(['=', '+', '-', '@']))
                .unwrap_or(field);
            row.set_item(
                column,
                if is_name { name.into_bound_py_any(py)? } else { value(py, field)? },
            )?;
        }
        Ok(row)
    };
    reader.records().map(row).collect()
}

fn value<'py>(py: Python<'py>, field: &str) -> PyResult<Bound<'py, PyAny>> {
    let is_numeric = field.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    match (field, field.parse::<u64>()) {
        ("", _) => Ok(py.None().into_bound(py)),
        _ if !is_numeric => field.into_bound_py_any(py),
        _ if field.contains('.') => field.parse::<f64>()?.into_bound_py_any(py),
        (_, Ok(small)) => small.into_bound_py_any(py),
        // By its bytes, since Python refuses to read more than some thousands of digits.
        _ => {
            let bytes = PyBytes::new(py, &field.parse::<BigUint>().map_err(refusal)?.to_bytes_le());
            py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"))
        }
    }
}
