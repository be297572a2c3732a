//! The arguments of a call, which the package has made text, numbers and truth values.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::path::PathBuf;

use destrier::read::input;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{Fault, guarded, refusal};

/// Those that are not `None`, by name.
#[derive(FromPyObject)]
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains(name).unwrap_or(false)
    }

    pub(crate) fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.0.get_item(name)?.map(|value| value.extract().map_err(Into::into)).transpose()
    }

    pub(crate) fn is_true(&self, name: &str) -> PyResult<bool> {
        Ok(self.get(name)? == Some(true))
    }

    /// What `read` makes of a keyword's text. An error names the keyword.
    pub(crate) fn read<T, E: Fault>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let Some(text) = self.get::<String>(name)? else { return Ok(None) };
        read(&text).map(Some).map_err(|fault| blame(name, &text, &fault))
    }

    /// The value that a keyword's word stands for, in any letter case.
    pub(crate) fn choice<T: Copy>(&self, name: &str, all: &[(&str, T)]) -> PyResult<Option<T>> {
        self.read(name, |text| {
            let found = all.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
            found.map(|&(_, value)| value).ok_or_else(|| {
                let words = Vec::from_iter(all.iter().map(|(word, _)| format!("'{word}'")));
                format!("'{text}' is none of {}", words.join(", "))
            })
        })
    }

    /// Warns the caller of what was assumed in reading a keyword.
    pub(crate) fn warn(&self, name: &str, notes: &[String]) -> PyResult<()> {
        notes.iter().try_for_each(|note| {
            let message = CString::new(format!("{name}: {note}"))?;
            PyErr::warn(self.py(), &self.py().get_type::<PyUserWarning>(), &message, 2)
        })
    }

    /// Refuses `name` beside any of `others`.
    pub(crate) fn keep_apart(&self, name: &str, others: &[&str]) -> PyResult<()> {
        match others.iter().find(|other| self.has(name) && self.has(other)) {
            Some(other) => Err(refusal(format_args!("{name}= cannot be used with {other}="))),
            None => Ok(()),
        }
    }
}

/// The error for a keyword's text. A text of one line may have been made from tuples, in which a
/// line and a column mean nothing, so they are left out.
pub(crate) fn blame(name: &str, text: &str, fault: &dyn Fault) -> PyErr {
    let message = fault.explain();
    let has_idle_place = message.starts_with("line 1") && !text.contains(['\n', '\r']);
    let placeless = message.split_once(": ").filter(|_| has_idle_place).map(|(_, rest)| rest);
    refusal(format_args!("{name}: {}", placeless.unwrap_or(&message)))
}

/// The text of a file, in any encoding that the command line reads.
#[pyfunction]
pub(crate) fn read_file(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
    };
    guarded(|| py.detach(|| File::open(&path).and_then(input::read_text)).map_err(named))
}
