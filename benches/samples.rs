//! The speed of samples.

fn main() {}
