//! Whether what someone wrote is a tour, and if not, its first fault.
//!
//! ```
//! use destrier::check::Judge;
//!
//! let verdict = Judge::new().check("1 4 7 10\n8 11 2 5\n3 6 9 12")?;
//! assert_eq!(verdict.to_string(), "open 3x4 tour from a3 to d1");
//!
//! let verdict = Judge::new().with_piece("king".parse()?).check("a1 b2 b1 a3")?;
//! assert_eq!(verdict.to_string(), "not a tour: b1 (square 3) to a3 is no king move");
//! # Ok::<(), destrier::Error>(())
//! ```

// `tours` finds how many tours a text holds. For each, `choose` weighs the ways to read it, and
// `trial` follows one of them across its board.
mod choose;
mod clues;
mod graphs;
mod judge;
mod quick;
#[cfg(test)]
mod tests;
mod tours;
mod trial;
mod verdict;

pub use judge::Judge;
pub use verdict::Verdict;
