//! The native half of destrier for Python.
//!
//! The package in `python/destrier` has the signatures and the classes of the answers. It spells
//! each [`call`] as the options of the library's request, and gets back the facts of the answer,
//! with a [`report`] that writes it as the command line does.

mod call;
mod error;
mod listing;
mod memory;
mod pool;
mod report;
mod route;

use pyo3::prelude::*;

// The idle pool is safe to fork only because it is locked under the GIL.
#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        call::{ask, read_file},
        error::RefusedError,
        listing::Listing,
        pool::end_idle_threads,
        report::{Report, read_rows},
        route::Route,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
