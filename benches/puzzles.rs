//! The speed of puzzles.

fn main() {}
