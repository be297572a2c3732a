//! What a replay shows. replay.js describes the types that it reads.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use serde_json::json;

use super::{Page, board_data};
use crate::board::{Board, Route, Square};
use crate::check::Verdict;
use crate::question::Clues;
use crate::report::board_title;
use crate::warnsdorff::comparison::Score;

/// The most rows or columns of a board on a page.
const MAX_SIDE: u16 = 200;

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

    fn of(route: &Route) -> Self {
        Self::new(route.board(), route.squares(), route.is_closed())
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
    let scene = Scene { summary, tracks: vec![Track::of(route)], clues, ..Scene::default() };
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

/// Replays the rule beside the longest path, from each start whose paths were kept.
pub(in crate::report) fn comparison(
    out: &mut dyn Write,
    title: &str,
    board: &Board,
    scores: &[Score],
) -> io::Result<()> {
    let scenes: Vec<Scene> = scores.iter().filter_map(|score| scene(board, score)).collect();
    if scenes.is_empty() {
        return Err(io::Error::new(
            ErrorKind::InvalidInput,
            "no start was reached, so there is no page",
        ));
    }
    write(out, title, board, &scenes)
}

pub(in crate::report) fn longest_title(score: &Score) -> &'static str {
    if score.gap().is_some() { "The longest path" } else { "The longest path found" }
}

fn scene(board: &Board, score: &Score) -> Option<Scene> {
    let (routes, reached, found) = (score.routes.as_ref()?, score.rule_squares, score.at_least);
    let outcome = match score.gap() {
        _ if routes.rule.is_tour() => "makes a tour".to_owned(),
        Some(0) => format!("stops after {reached} squares, and no path is longer"),
        Some(_) => format!("stops after {reached} squares, where {found} are possible"),
        None => format!("stops after {reached} squares; the longest path is not known"),
    };
    let flaw = routes.fatal.map(|fatal| fatal_move(&routes.rule, fatal));
    Some(Scene {
        summary: format!("From {} the rule {outcome}.", board.name(score.start)),
        start: Some(score.start.place(board.cols())),
        gap: score.gap(),
        clues: Vec::new(),
        tracks: vec![
            Track { title: "The rule", flaw, ..Track::of(&routes.rule) },
            Track { title: longest_title(score), ..Track::of(&routes.longest) },
        ],
    })
}

/// Where a route that is stuck lost its tour.
fn fatal_move(stuck: &Route, fatal: Option<(usize, Square)>) -> Flaw {
    let (board, squares) = (stuck.board(), stuck.squares());
    let Some((index, instead)) = fatal else {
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
