//! Exact answers about knight's tours: count them, list them, find one, or prove there is none.
//!
//! A [`Question`] names a [`Board`], with its [`Piece`] and [`Wrap`], and which of its tours are
//! wanted. Any graph can be [a board](Board::of_graph) too. Then:
//!
//! | to | use | squares |
//! |---|---|---|
//! | count them | [`Counter`] | up to 64, or any narrow board |
//! | resume or share out a count | [`Checkpoint`] and [`merge`] | the same |
//! | list them | [`Lister`] | up to 64 |
//! | draw them uniformly at random | [`Sampler`] | up to about 10×10, or any narrow board |
//! | fit them to [`Clues`], or set a puzzle | [`Question::with_clues`] and [`Setter`] | up to 1,024 |
//! | help with a puzzle | [`tip()`] and [`review()`] | the same |
//! | find one | [`solve()`] | up to 2000×2000 |
//! | weigh each next move | [`hint()`] | the same |
//! | check one | [`Route::new`] | the same |
//! | find the longest path | [`longest_path`] | up to 64 |
//! | judge Warnsdorff's [`Rule`] | [`Comparer`] | up to 2000×2000 |
//!
//! ```
//! use destrier::{Board, Counter, Question, Rule, Unwatched};
//!
//! let board = Board::new(6, 6)?;
//! let corner = board.square("a1").expect("6x6 has an a1");
//! let question = Question::new(board).with_starts([corner])?;
//!
//! let counts = Counter::new().count(&question, &Unwatched)?;
//! assert_eq!(counts.tours().total().to_string(), "524486");
//!
//! let solution = destrier::solve(&question, &Rule::new(), &Unwatched)?;
//! assert_eq!(solution.tour().map(|tour| tour.squares().len()), Some(36));
//! # Ok::<(), destrier::Error>(())
//! ```
//!
//! A *tour* is a directed path of the piece's moves through every square once. It is *closed* if it
//! ends a move from its start, and *open* if it does not.
//!
//! Searches run on the current rayon pool, and their answers do not depend on its threads. The
//! library never prints: a [`Watcher`] hears of progress, and can stop a search. [`Limits`] is one
//! that holds it to a time and a memory.
//!
//! The feature `notation` adds the modules that read and judge what people write, and `report` those
//! that take the command line's options and write answers as tables, CSV, JSON, pictures and pages.

mod board;
#[cfg(feature = "notation")]
pub mod check;
mod count;
mod engine;
mod graph;
mod list;
mod puzzle;
mod question;
#[cfg(feature = "notation")]
pub mod read;
#[cfg(feature = "report")]
pub mod report;
#[cfg(feature = "report")]
pub mod request;
mod run;
mod sample;
mod solve;
mod warnsdorff;

pub use board::{Board, Link, Piece, Route, Square, Wrap};
pub use count::checkpoint::{Checkpoint, Shard, merge};
pub use count::{By, Counter, Counts, Engine, Forecast, Symmetry, Tours};
#[cfg(feature = "hooks")]
pub use graph::lanes::Lanes;
pub use list::Lister;
pub use num_bigint::BigUint;
pub use puzzle::{Difficulty, Puzzle, Review, Setter, Tip, is_only_solution, review, tip};
pub use question::{Clue, Clues, Kind, Question, Reason};
#[doc(hidden)]
pub use run::disk;
pub use run::error::Error;
pub use run::watch::{Limits, Progress, Unwatched, Watcher};
#[cfg(feature = "hooks")]
pub use sample::SampleMethod;
pub use sample::Sampler;
pub use solve::hint::{Hints, hint};
pub use solve::longest::longest_path;
pub use solve::rule::{Rule, TieBreak};
pub use solve::tour::{Solution, solve};
pub use warnsdorff::comparer::Comparer;
pub use warnsdorff::comparison::{Comparison, Score};
pub use warnsdorff::ties::Ties;
