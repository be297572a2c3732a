//! A grid of clues with one solution.
