//! Replays for a browser. Each is one file, which needs no network and no server.

mod page;
mod replay;

#[doc(hidden)]
pub use page::{Page, board_data, place};
pub use replay::require_size;
pub(super) use replay::{comparison, longest_title, route, verdict};
