//! The longest path: come down from the best bound until a path meets it.
//!
//! The bounds are the squares that can be reached, their [`Census`](bounds::Census), and *blind
//! alleys*: peel off the squares with one neighbour, round after round. A path that enters them
//! never comes back, and takes at most one from each round.
//!
//! A [`small`] board is searched move by move under those bounds, which always ends in a proof. A
//! [`large`] one is toured without some spare squares, which may not.

mod bounds;
mod large;
mod small;

pub(crate) use bounds::Longest;
pub(crate) use large::LargeBoard;
pub(crate) use small::narrow;

use crate::board::Route;
use crate::graph::Layout;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// The longest path from any of a question's starts, or on from its played moves, on a board of
/// up to 64 squares; and the most squares that any such path can have. The path has fewer only if
/// the watcher stopped the search. The question's end and kind play no part, and clues and
/// links to use or avoid are refused.
pub fn longest_path(question: &Question, watcher: &dyn Watcher) -> Result<(Route, usize), Error> {
    question.require_plain("the search for the longest path")?;
    let layout = Layout::new(question.board())?;
    let mut longest =
        Longest::new(Route::found(question.board(), question.prefix(question.first_start())));
    narrow(&layout, &question.with_any_ending(), &mut longest, watcher).ok();
    Ok((longest.route, longest.at_most))
}
