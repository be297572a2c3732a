//! Uniformly random tours.
