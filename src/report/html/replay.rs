//! What a replay shows. replay.js describes the types that it reads.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use serde_json::json;

use super::{Page, board_data};
use crate::board::{Board, Route, Square};
use crate::check::Verdict;
use crate::question::{Clues, Question};
use crate::report::board_title;
use crate::report::comparisons::{longest_title, rule_title};
use crate::run::watch::Unwatched;
use crate::solve::Fuse;
use crate::solve::hint::{Prospect, hint};
use crate::warnsdorff::Comparison;

/// The most rows or columns of a board on a page.
const MAX_SIDE: u16 = 200;

/// The most starts of a comparison, times the squares of its board. Each has two whole paths.
const MOST_COMPARED: usize = 1_000_000;

/// The work allowed for finding a fatal move. A clock would make a page differ between machines.
const BLAME_POLLS: u64 = 2000;

const PAGE: Page = Page {
    body: include_str!("replay.html"),
    style: "",
    scripts: &[include_str!("transport.js"), include_str!("replay.js")],
};

#[derive(Default, Serialize)]
struct Scene {
    summary: String,
    start: Option<usize>,
    gap: Option<usize>,
    tracks: Vec<Track>,
    /// The steps that were given.
    clues: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Track {
    title: &'static str,
    path: Vec<usize>,
    is_closed: bool,
    flaw: Option<Flaw>,
}

#[derive(Serialize)]
struct Flaw {
    step: usize,
    square: Option<usize>,
    instead: Option<usize>,
    text: String,
}

impl Track {
    fn new(board: &Board, path: &[Square], is_closed: bool) -> Self {
        let path = path.iter().map(|square| square.place(board.cols())).collect();
        Self { title: "", path, is_closed, flaw: None }
    }

    fn of(board: &Board, route: &Route) -> Self {
        Self::new(board, route.squares(), route.is_closed())
    }
}

/// Refuses a board with a side of more than 200, as the writers of pages do.
pub fn require_size(board: &Board) -> io::Result<()> {
    if board.rows().max(board.cols()) <= MAX_SIDE {
        return Ok(());
    }
    let problem = format!(
        "a page shows at most {MAX_SIDE} squares a side, not {}x{}; the svg format takes any size",
        board.rows(),
        board.cols()
    );
    Err(io::Error::new(ErrorKind::InvalidInput, problem))
}

fn write(out: &mut dyn Write, title: &str, board: &Board, scenes: &[Scene]) -> io::Result<()> {
    require_size(board)?;
    PAGE.write(out, title, &json!({ "board": board_data(board), "scenes": scenes }))
}

pub(in crate::report) fn route(
    out: &mut dyn Write,
    title: &str,
    route: &Route,
    clues: Option<&Clues>,
    summary: String,
) -> io::Result<()> {
    let board = route.board();
    let clues = clues.into_iter().flat_map(Clues::iter).map(|(step, _)| step).collect();
    let scene = Scene { summary, tracks: vec![Track::of(board, route)], clues, ..Scene::default() };
    write(out, title, board, &[scene])
}

/// Replays a path that was checked, up to its first fault.
pub(in crate::report) fn verdict(out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
    let (board, path) = (verdict.board(), verdict.path());
    let square = verdict.misstep().filter(|&square| board.encloses(square));
    let flaw = (!verdict.is_tour()).then(|| Flaw {
        step: path.len() + 1,
        square: square.map(|square| square.place(board.cols())),
        instead: None,
        text: verdict.to_string(),
    });
    let tracks = vec![Track { flaw, ..Track::new(board, path, verdict.is_closed()) }];
    let scene = Scene { summary: verdict.to_string(), tracks, ..Scene::default() };
    write(out, &board_title(board), board, &[scene])
}

/// Replays the rule beside the longest path, from each start. Where the rule misses a tour, a
/// short search finds the move that lost it.
pub(in crate::report) fn comparisons(
    out: &mut dyn Write,
    board: &Board,
    all: &[Comparison],
) -> io::Result<()> {
    require_size(board)?;
    let most = MOST_COMPARED / board.square_count();
    if !(1..=most).contains(&all.len()) {
        let problem = format!(
            "a page compares from 1 to {most} starts of this board, not {}; the svg format takes all",
            all.len()
        );
        return Err(io::Error::new(ErrorKind::InvalidInput, problem));
    }
    let scenes: Vec<Scene> = all.iter().map(|comparison| scene(board, comparison)).collect();
    write(out, &rule_title(board), board, &scenes)
}

fn scene(board: &Board, comparison: &Comparison) -> Scene {
    let (greedy, longest) = (comparison.greedy(), comparison.longest());
    let [reached, found] = [greedy, longest.route()].map(|route| route.squares().len());
    let gap = longest.is_proven().then(|| found - reached);
    let outcome = match gap {
        _ if greedy.is_tour() => "makes a tour".to_owned(),
        Some(0) => format!("stops after {reached} squares, and no path is longer"),
        Some(_) => format!("stops after {reached} squares, where {found} are possible"),
        None => format!("stops after {reached} squares; the longest path is not known"),
    };
    let misses_tour = longest.route().is_tour() && !greedy.is_tour();
    let flaw = misses_tour.then(|| fatal_move(board, greedy));
    let title = longest_title(longest);
    Scene {
        summary: format!("From {} the rule {outcome}.", board.name(greedy.start())),
        start: Some(greedy.start().place(board.cols())),
        gap,
        clues: Vec::new(),
        tracks: vec![
            Track { title: "The rule", flaw, ..Track::of(board, greedy) },
            Track { title, ..Track::of(board, longest.route()) },
        ],
    }
}

/// Where a route that is stuck lost its tour.
fn fatal_move(board: &Board, stuck: &Route) -> Flaw {
    let squares = stuck.squares();
    let question = Question::new(board.clone()).with_played(squares.iter().copied());
    let hints = question.and_then(|question| hint(&question, &Fuse::new(BLAME_POLLS, &Unwatched)));
    let Ok(Prospect::Fatal { index, instead }) = hints.map(|hints| hints.prospect()) else {
        let text = "Stuck here. A short search did not find the move that lost the tour.".into();
        return Flaw { step: squares.len(), square: None, instead: None, text };
    };
    let [from, to, better] = [squares[index - 1], squares[index], instead].map(|s| board.name(s));
    Flaw {
        step: index + 1,
        square: Some(squares[index].place(board.cols())),
        instead: Some(instead.place(board.cols())),
        text: format!("{from} to {to} lost the tour; {better} would have kept it."),
    }
}
