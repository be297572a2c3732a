//! The rest of a tour, once the rule has failed and no simple reason bars one.

use super::turns;
use crate::board::{Board, Colour, Colouring, Route, Square, SquareSet};
use crate::engine::course::{Course, Graph, HEAD, Node};
use crate::engine::join::Finder;
use crate::engine::meter::within;
use crate::engine::position::Position;
use crate::graph::{Layout, Vertex};
use crate::question::{Kind, Question, Reason};
use crate::run::watch::{Stopped, Watcher};

/// The join search is quickest on most small questions, but has no answer to a few. It asks its
/// watcher before each try of an end, and may do that so often for each, and so often besides.
const POLLS_PER_END: u64 = 12;
const SPARE_POLLS: u64 = 24;

/// All the squares of a tour, or why there is none.
type Answer = Result<Vec<Square>, Reason>;

/// A tour from the start of `stuck`, the rule's route.
pub(crate) fn after(
    question: &Question,
    stuck: Route,
    watcher: &dyn Watcher,
) -> Result<Answer, Stopped> {
    let (board, start) = (question.board(), stuck.start());
    let (mut tour, mut squares) = (question.prefix(start), question.unvisited(start));
    let at = tour.pop().unwrap_or(start);
    squares.insert(at);
    if let Some(layout) = Layout::of(board, squares.iter()) {
        let unvisited = layout.vertices().without(layout.vertex(at));
        let ends = unvisited & layout.select(|square| question.admits(start, square));
        let position = Position { at: layout.vertex(at), unvisited, ends };
        if let Some(rest) = by_join(&mut Finder::new(&layout), &layout, &[position], watcher)? {
            let squares = |rest: Vec<Vertex>| rest.into_iter().map(|cell| layout.square(cell));
            let whole = |rest| tour.into_iter().chain([at]).chain(squares(rest)).collect();
            return Ok(rest.map(whole).ok_or(Reason::Exhausted));
        }
    }
    let first = stuck.squares()[tour.len()..].to_vec();
    drop(stuck);
    let path = by_turns(board, &squares, first, |end| question.admits(start, end), watcher)?;
    Ok(path.map(|path| [tour, path].concat()))
}

/// A way to finish one of `positions`, or that there is none, if a short join search can tell.
/// Its orders suit the flat knight, and it is not tried for any other piece or wrap.
pub(crate) fn by_join(
    finder: &mut Finder,
    layout: &Layout,
    positions: &[Position],
    watcher: &dyn Watcher,
) -> Result<Option<Option<Vec<Vertex>>>, Stopped> {
    if !layout.board().is_flat_knight() {
        return Ok(None);
    }
    let ends: usize = positions.iter().map(|position| position.live_ends(layout).len()).sum();
    within(POLLS_PER_END * ends as u64 + SPARE_POLLS, watcher, |fuse| {
        finder.finish_any(positions, fuse)
    })
}

/// A path through two or more `squares`, from where the path `first` starts.
pub(crate) fn by_turns(
    board: &Board,
    squares: &SquareSet,
    first: Vec<Square>,
    may_end_on: impl Fn(Square) -> bool,
    watcher: &dyn Watcher,
) -> Result<Answer, Stopped> {
    let (graph, colouring) = (Graph::new(board, squares), Colouring::of(board));
    let (at, moves) = (first[0], squares.len() - 1);
    let course = Course::new(&graph, |terminal, node| {
        let square = graph.square(node);
        let is_last_colour = |c: &Colouring| c.allows(at, moves, square);
        if terminal == HEAD {
            square == at
        } else {
            square != at && colouring.as_ref().is_none_or(is_last_colour) && may_end_on(square)
        }
    });
    let nodes = graph.path(&first);
    drop(first);
    let path = turns::decide(course, nodes, colouring.as_ref(), watcher)?;
    Ok(path.map(|path| path.into_iter().map(|node| graph.square(node)).collect()))
}

/// A tour from one of `starts`, which are in reading order, to the question's end if it has one.
/// It may be of the wrong kind. `stuck` is the rule's route from the first start.
pub(crate) fn from_any(
    question: &Question,
    starts: &[Square],
    stuck: Route,
    watcher: &dyn Watcher,
) -> Result<Answer, Stopped> {
    let (board, colouring) = (question.board(), Colouring::of(question.board()));
    let colour = |square: Square| colouring.as_ref().map(|colouring| colouring.colour(square));
    let graph = Graph::new(board, &board.square_set());
    let (mut first, mut reason) = (graph.path(stuck.squares()), None);
    drop(stuck);
    let may_start_on = |square: Square| {
        starts.binary_search(&square).is_ok()
            && question.end().is_none_or(|end| question.admits(square, end))
    };
    debug_assert!(question.kind() != Kind::Closed || question.end().is_some());
    let colours = [Some(colour(starts[0])), colour(starts[0]).map(|colour| Some(colour.other()))];
    for own in colours.into_iter().flatten().filter(|&own| starts.iter().any(|&s| colour(s) == own))
    {
        let alike = board.squares().filter(|&square| colour(square) == own).count();
        let last = own.map(|own: Colour| own.after(board.square_count() - 1));
        let answer = if own.is_some() && alike != board.square_count().div_ceil(2) {
            Err(Reason::Colours)
        } else {
            let course = Course::new(&graph, |terminal, node| match graph.square(node) {
                square if terminal == HEAD => colour(square) == own && may_start_on(square),
                square => colour(square) == last && question.end().is_none_or(|end| end == square),
            });
            let first = std::mem::take(&mut first);
            let first = if first.first().is_some_and(|&node| course.is_gate(HEAD, node)) {
                first
            } else {
                Vec::new()
            };
            turns::decide(course, first, colouring.as_ref(), watcher)?
        };
        match answer {
            Ok(path) => {
                return Ok(Ok(path.into_iter().map(|node: Node| graph.square(node)).collect()));
            }
            Err(why) => reason = Some(why.beside(reason)),
        }
    }
    Ok(Err(reason.unwrap_or(Reason::Exhausted)))
}
