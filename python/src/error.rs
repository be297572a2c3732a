//! The library's errors as exceptions.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use destrier::Error;
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

create_exception!(
    destrier._native,
    RefusedError,
    PyValueError,
    "A refusal that names flags, for the package to spell as keywords."
);

/// Runs `work`, with a panic as a `RuntimeError`. PyO3's own would slip past `except Exception`.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or(panic.downcast_ref().copied()).unwrap_or("a panic");
        Err(PyRuntimeError::new_err(format!("this is a bug in destrier: {message}")))
    })
}

pub(crate) fn refusal(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

pub(crate) fn exception(error: Error) -> PyErr {
    match error {
        Error::Stopped => {
            PyTimeoutError::new_err("gave up at the time limit; time_limit= raises it")
        }
        Error::Inconsistent => PyRuntimeError::new_err(error.to_string()),
        Error::Io { ref cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => RefusedError::new_err(error.to_string()),
    }
}
