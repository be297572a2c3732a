//! Warnsdorff's rule beside the truth: the longest paths, and all that the rule can do over its
//! ties.

pub(crate) mod comparer;
pub(crate) mod comparison;
pub(crate) mod ties;
