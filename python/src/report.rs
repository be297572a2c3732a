//! An answer in the formats of the command line, and its CSV as rows of Python's values.

use std::io::{self, Write};

use destrier::BigUint;
use destrier::report::Format;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString, PyType};

use crate::error::{guarded, refusal};

type Writer = dyn Fn(&mut dyn Write, Format) -> io::Result<()> + Send + Sync;

/// Writes an answer when it is asked to. It is pickled as the text of each of its formats.
#[pyclass(frozen, module = "destrier._native")]
pub(crate) struct Report {
    formats: Vec<Format>,
    write: Box<Writer>,
}

impl Report {
    /// The first of `formats` is the one for a terminal.
    pub(crate) fn of(
        formats: &[Format],
        write: impl Fn(&mut dyn Write, Format) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { formats: formats.to_vec(), write: Box::new(write) }
    }
}

/// The name of each format, and the answer in it.
type Texts = Vec<(String, String)>;

#[pymethods]
impl Report {
    #[new]
    fn new(texts: Texts) -> Self {
        let formats = Vec::from_iter(texts.iter().filter_map(|(name, _)| name.parse().ok()));
        Self::of(&formats, move |out, format| {
            let mut wanted = texts.iter().filter(|(name, _)| *name == format.to_string());
            wanted.try_for_each(|(_, text)| out.write_all(text.as_bytes()))
        })
    }

    #[getter]
    fn formats(&self) -> Vec<&'static str> {
        self.formats.iter().map(Into::into).collect()
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        render(py, &self.formats, format, &self.write)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Texts,))> {
        let text = |name: &str| Ok((name.to_owned(), self.render(py, name)?));
        let texts = self.formats().into_iter().map(text).collect::<PyResult<_>>()?;
        Ok((py.get_type::<Self>(), (texts,)))
    }
}

/// What `write` makes of the format with this name, if it is one of `formats`. It has no colours.
pub(crate) fn render(
    py: Python<'_>,
    formats: &[Format],
    name: &str,
    write: impl FnOnce(&mut dyn Write, Format) -> io::Result<()> + Send,
) -> PyResult<String> {
    let format = name.parse().ok().filter(|format| formats.contains(format)).ok_or_else(|| {
        let names = Vec::from_iter(formats.iter().map(|format| format!("'{format}'")));
        refusal(format_args!("format: '{name}' is none of {}", names.join(", ")))
    })?;
    let text = || {
        let mut bytes = Vec::new();
        write(&mut bytes, format).map_err(refusal)?;
        let text = String::from_utf8(bytes).map_err(refusal)?;
        let is_coloured = format == Format::Table;
        Ok(if is_coloured { anstream::adapter::strip_str(&text).to_string() } else { text })
    };
    guarded(|| py.detach(text))
}

/// A dict for each row of the library's CSV, with numbers as numbers and `None` for an empty field.
#[pyfunction]
pub(crate) fn read_rows<'py>(py: Python<'py>, csv: &str) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header = reader.headers().map_err(refusal)?;
    let columns = Vec::from_iter(header.iter().map(|column| PyString::new(py, column)));
    let row = |record: csv::Result<csv::StringRecord>| {
        py.check_signals()?;
        let row = PyDict::new(py);
        for (column, field) in columns.iter().zip(&record.map_err(refusal)?) {
            row.set_item(column, value(py, field)?)?;
        }
        Ok(row)
    };
    reader.records().map(row).collect()
}

fn value<'py>(py: Python<'py>, field: &str) -> PyResult<Bound<'py, PyAny>> {
    let is_numeric = field.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    match field {
        "" => Ok(py.None().into_bound(py)),
        _ if !is_numeric => field.into_bound_py_any(py),
        _ if field.contains('.') => field.parse::<f64>()?.into_bound_py_any(py),
        _ => Count(field.parse().map_err(refusal)?).into_bound_py_any(py),
    }
}

/// A number of any size, which becomes an `int`.
pub(crate) struct Count(pub(crate) BigUint);

impl<'py> IntoPyObject<'py> for Count {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    /// By its bytes, since Python refuses to read more than some thousands of digits.
    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = u64::try_from(&self.0) {
            return small.into_bound_py_any(py);
        }
        let bytes = PyBytes::new(py, &self.0.to_bytes_le());
        py.get_type::<PyInt>().call_method1("from_bytes", (bytes, "little"))
    }
}
