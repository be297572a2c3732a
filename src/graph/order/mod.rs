//! The orders in which engines take the vertices of a graph.
//!
//! An order decides how many vertices are half done at a time, and so the work. It never changes a
//! count. Rows and columns are known here, so that no engine needs them.

pub(crate) mod lines;
pub(crate) mod nearness;
mod search;
pub(crate) mod sweep;
