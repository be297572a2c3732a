//! Exact answers about knight's tours.

mod board;
mod error;
mod question;
mod search;
mod watch;

pub use board::{Board, Route, Square};
pub use error::Error;
pub use question::{Kind, Obstacle, Question};
pub use search::{Counter, Counts, Engine, Lanes, Lister, Tours};
pub use watch::{Progress, Unwatched, Watcher};
