//! What every search needs while it runs: a watcher, limits, errors, dice and files that last.

pub(crate) mod dice;
pub mod disk;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod watch;
