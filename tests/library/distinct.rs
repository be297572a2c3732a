//! Counts up to symmetry.
