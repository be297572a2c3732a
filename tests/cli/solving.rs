//! `solve`, `hint` and `compare`.
