//! Counts of the tours that fit some clues.

use num_bigint::BigUint;

use super::{Counter, Counts};
use crate::error::Error;
use crate::question::Question;
use crate::watch::Watcher;

/// Whether the question has clues.
pub(crate) fn applies(_question: &Question) -> bool {
    false
}

pub(super) fn count(_: &Counter, _: &Question, _: &dyn Watcher) -> Result<Counts<BigUint>, Error> {
    Err(Error::Empty)
}
