//! `destrier puzzle`.
