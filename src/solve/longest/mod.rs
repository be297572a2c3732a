//! The longest path on up to 64 squares, with the searches of `solve` for what defeats the join.

mod shares;
pub(crate) mod small;

use super::rest;
use crate::board::{Route, Square};
use crate::engine::join::Finder;
use crate::engine::position::Position;
use crate::graph::{Layout, Vertex};
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::Watcher;
use crate::solve::longest::small::{Longest, descend};

/// The longest path from any of a question's starts, or on from its played moves, on a board of
/// up to 64 squares. The question's end and kind play no part, and clues are refused. If the
/// watcher stops the search, the answer is unproven.
pub fn longest_path(question: &Question, watcher: &dyn Watcher) -> Result<Longest, Error> {
    question.refuse_clues("the search for the longest path")?;
    Ok(search(&Layout::new(question.board())?, &question.with_any_ending(), None, watcher))
}

/// The same from one square of a board's layout, given any path from there that is `known`.
pub(crate) fn longest_from(
    layout: &Layout,
    start: Square,
    known: Option<Route>,
    watcher: &dyn Watcher,
) -> Longest {
    let question = Question::new(layout.board().clone()).with_starts([start]);
    search(layout, &question.expect("the start is on the board"), known, watcher)
}

fn search(
    layout: &Layout,
    question: &Question,
    known: Option<Route>,
    watcher: &dyn Watcher,
) -> Longest {
    // Once the join search has failed on a board, it is likely to again.
    let mut finder = Some(Finder::new(layout));
    let mut finish = |positions: &[Position]| {
        if let Some(joiner) = &mut finder {
            match rest::by_join(joiner, layout, positions, watcher)? {
                Some(answer) => return Ok(answer),
                None => finder = None,
            }
        }
        for position in positions.iter().filter(|position| !position.live_ends(layout).is_empty()) {
            let passed = layout.vertices() & !position.unvisited & !position.at.bit();
            let passed = passed.into_iter().map(|cell| layout.square(cell));
            let squares = layout.board().square_set().without(passed);
            let (at, may_end_on) = (layout.square(position.at), |square| {
                position.ends.contains(layout.vertex(square))
            });
            if let Ok(path) =
                rest::by_turns(layout.board(), &squares, vec![at], may_end_on, watcher)?
            {
                return Ok(Some(
                    path[1..].iter().map(|&square| layout.vertex(square)).collect::<Vec<Vertex>>(),
                ));
            }
        }
        Ok(None)
    };
    descend(layout, question, known, &mut finish, watcher)
}
