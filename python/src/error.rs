//! The library's errors as exceptions, with keywords where the command line names flags.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use destrier::Error;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError, PyValueError};
use pyo3::prelude::*;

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

pub(crate) fn ensure(holds: bool, message: &str) -> PyResult<()> {
    if holds { Ok(()) } else { Err(refusal(message)) }
}

pub(crate) fn exception(error: Error) -> PyErr {
    match error {
        Error::Stopped => {
            PyTimeoutError::new_err("gave up at the time limit; time_limit= raises it")
        }
        Error::Memory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Inconsistent => PyRuntimeError::new_err(error.to_string()),
        Error::Io { ref cause, .. } => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => refusal(error.explain()),
    }
}

/// Bad input, which can say what is wrong and how to mend it.
pub(crate) trait Fault {
    fn explain(&self) -> String;
}

impl Fault for &str {
    fn explain(&self) -> String {
        (*self).to_owned()
    }
}

impl Fault for String {
    fn explain(&self) -> String {
        self.clone()
    }
}

impl Fault for Error {
    fn explain(&self) -> String {
        self.to_string()
    }
}
