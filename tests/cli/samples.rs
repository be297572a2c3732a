//! `destrier sample`.
