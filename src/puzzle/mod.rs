//! Grids of clues that have exactly one solution.
