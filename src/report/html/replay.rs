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
    style: include_str!("replay.css"),
    scripts: &[include_str!("transport.js"), include_str!("replay.js")],
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Scene {
    summary: String,
    start: Option<usize>,
    gap: Option<usize>,
    has_tour: Option<bool>,
    has_failed: bool,
    notes: Vec<String>,
    tracks: Vec<Track>,
    /// The steps that were given, and their squares.
    clues: Vec<(usize, usize)>,
    /// Whether the writer counted from 0.
    is_from_zero: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Track {
    title: &'static str,
    path: Vec<usize>,
    is_closed: bool,
    flaw: Option<Flaw>,
    /// What is shown at its end: the numbers and the moves that were written past its legal part, the
    /// squares at fault, and those that it left out.
    later: Vec<(u32, usize)>,
    later_moves: Vec<[usize; 2]>,
    blamed: Vec<usize>,
    missing: Vec<usize>,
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
        Self { path, is_closed, ..Self::default() }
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
    let clues = placed(board, clues);
    let scene = Scene { summary, tracks: vec![Track::of(route)], clues, ..Scene::default() };
    write(out, title, board, &[scene])
}

fn placed(board: &Board, clues: Option<&Clues>) -> Vec<(usize, usize)> {
    clues
        .into_iter()
        .flat_map(Clues::iter)
        .map(|(step, own)| (step, own.place(board.cols())))
        .collect()
}

/// Replays each of some tours, which have their summaries.
pub(in crate::report) fn gallery<'a>(
    out: &mut dyn Write,
    title: &str,
    tours: impl Iterator<Item = (&'a Route, String)> + Clone,
) -> io::Result<()> {
    let Some((first, _)) = tours.clone().next() else { return Ok(()) };
    let scene =
        |(tour, summary)| Scene { summary, tracks: vec![Track::of(tour)], ..Scene::default() };
    write(out, title, first.board(), &Vec::from_iter(tours.map(scene)))
}

/// Replays a path that was checked up to its first fault, and then shows the rest as it was written.
pub(in crate::report) fn verdict(out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
    let (board, path) = (verdict.board(), verdict.path());
    let place = |square: Square| square.place(board.cols());
    let (blamed, missing) = (verdict.blamed(), verdict.missing());
    let later = Vec::from_iter(verdict.later_steps().map(|(number, own)| (number, place(own))));
    let flaw = match verdict.misstep().filter(|&square| board.encloses(square)) {
        _ if verdict.is_stuck() && verdict.review().is_none() => {
            Some(fatal_move(board, path, verdict.fatal))
        }
        None if blamed.is_empty() && later.is_empty() && !path.is_empty() => None,
        square => Some(Flaw {
            step: path.len() + usize::from(!later.is_empty() || path.is_empty()),
            square: square.map(place),
            instead: None,
            text: if blamed.is_empty() && !path.is_empty() {
                String::new()
            } else {
                verdict.to_string()
            },
        }),
    };
    let track = Track {
        flaw,
        later,
        later_moves: verdict.later_moves().map(|link| link.map(place)).collect(),
        blamed: blamed.into_iter().map(place).collect(),
        missing: missing.into_iter().map(place).collect(),
        ..Track::new(board, path, verdict.is_closed())
    };
    let scene = Scene {
        summary: verdict.to_string(),
        has_failed: !verdict.passes(),
        notes: verdict.notes().to_vec(),
        tracks: vec![track],
        clues: placed(board, verdict.clues.as_ref()),
        is_from_zero: verdict.first_step == 0,
        ..Scene::default()
    };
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
    let rescue = routes.fatal.as_ref().and_then(Option::as_ref);
    let fatal = rescue.map(|(index, tour)| (*index, tour.squares()[*index]));
    let flaw = routes.fatal.as_ref().map(|_| fatal_move(board, routes.rule.squares(), fatal));
    Some(Scene {
        summary: format!("From {} the rule {outcome}.", board.name(score.start)),
        start: Some(score.start.place(board.cols())),
        gap: score.gap(),
        has_tour: score.has_tour,
        tracks: vec![
            Track { title: "The rule", flaw, ..Track::of(&routes.rule) },
            Track {
                title: longest_title(score),
                ..Track::of(rescue.map_or(&routes.longest, |(_, tour)| tour))
            },
        ],
        ..Scene::default()
    })
}

/// Where a route that is stuck lost its tour.
fn fatal_move(board: &Board, squares: &[Square], fatal: Option<(usize, Square)>) -> Flaw {
    let Some((index, instead)) = fatal else {
        let text = "Stuck here. A short search found no move that would have kept a tour.".into();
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
