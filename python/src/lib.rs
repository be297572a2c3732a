//! The native half of destrier for Python.
//!
//! The package in `python/destrier` has the signatures and the classes of the answers. It hands
//! each call's [`keywords`] to a function here, which runs a [`search`] and gives back the fields
//! of the answer, with a [`report`] that writes it as the command line does.

mod boards;
mod check;
mod compare;
mod count;
mod error;
mod hint;
mod keywords;
mod listing;
mod memory;
mod pool;
mod puzzle;
mod question;
mod report;
mod route;
mod sample;
mod search;
mod solve;

use pyo3::prelude::*;

// The idle pool is safe to fork only because it is locked under the GIL.
#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        check::check,
        compare::compare,
        count::count,
        hint::hint,
        keywords::read_file,
        listing::Listing,
        pool::end_idle_threads,
        puzzle::puzzle,
        report::{Report, read_rows},
        route::Route,
        sample::{render_tours, sample},
        solve::solve,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
