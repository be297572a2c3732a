//! Replays for a browser. Each is one file, which needs no network and no server.

mod page;
mod replay;

#[doc(hidden)]
pub use page::{Page, board_data, place};
pub(super) use replay::route;
pub use replay::{MAX_SIDE, comparisons, require_size, verdict};
