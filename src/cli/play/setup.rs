//! A game as an address holds it, and as the page reads it.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use destrier::report::{html, puzzle_rules};
use destrier::request::Request;
use destrier::{Board, Clue, Error, Kind, Piece, Question, Route, Square, Wrap};
use serde_json::{Value, json};

/// On a larger board, squares are too small to play on.
const MOST_SIDE: u16 = 32;

/// The fields of an address that make a game. They are named after the flags.
const FIELDS: [&str; 7] = ["board", "piece", "wrap", "holes", "kind", "end", "played"];

pub(super) fn require_size(board: &Board) -> Result<()> {
    let (rows, cols) = (board.rows(), board.cols());
    ensure!(
        rows.max(cols) <= MOST_SIDE,
        "a board to play on has at most {MOST_SIDE} squares a side, not {rows}x{cols}"
    );
    Ok(())
}

/// The game of the command line. The start that a map marks is its first move.
pub(super) fn opening(question: &Question) -> Result<Question> {
    match question.starts().next() {
        Some(start)
            if question.has_chosen_starts()
                && question.clues().is_none()
                && question.played().is_none() =>
        {
            Ok(after(question, vec![start])?)
        }
        _ => Ok(question.clone()),
    }
}

/// The same game, with these moves played.
pub(super) fn after(game: &Question, played: Vec<Square>) -> Result<Question, Error> {
    let question = Question::new(game.board().clone()).with_kind(game.kind());
    game.end().into_iter().try_fold(question.with_played(played)?, Question::with_end)
}

/// The part of an address after the `?`.
pub(super) struct Query(HashMap<String, String>);

impl Query {
    pub(super) fn new(text: &str) -> Self {
        let fields = form_urlencoded::parse(text.as_bytes());
        Self(fields.map(|(field, value)| (field.to_lowercase(), value.into_owned())).collect())
    }

    pub(super) fn get(&self, field: &str) -> Option<&str> {
        self.0.get(field).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn has_game(&self) -> bool {
        FIELDS.iter().any(|field| self.get(field).is_some())
    }

    /// What a solver has written in a puzzle, like `17:d4,18:e6`.
    pub(super) fn entries(&self, board: &Board) -> Result<Vec<Clue>> {
        let entry = |word: &str| {
            word.split_once(':').and_then(|(step, name)| step.parse().ok().zip(board.square(name)))
        };
        let words = self.get("entries").into_iter().flat_map(|text| text.split(','));
        words
            .map(entry)
            .collect::<Option<_>>()
            .ok_or_else(|| anyhow!("write entries like 17:d4,18:e6"))
    }

    pub(super) fn question(&self) -> Result<Question> {
        let mut request = Request::default();
        for (field, value) in FIELDS.iter().filter_map(|field| Some((field, self.get(field)?))) {
            request.set(field, value).map_err(unflagged)?;
        }
        let question = request.question().map_err(unflagged)?;
        require_size(question.board()).map(|()| question)
    }
}

/// A page has fields where the command line has flags.
fn unflagged(error: Error) -> anyhow::Error {
    anyhow!("{}", error.to_string().replace("--", ""))
}

/// The `Setup` of game.js. A rule that has its default is empty, and stays out of the address.
pub(super) fn describe(game: &Question) -> Value {
    let board = game.board();
    let (piece, name) = (board.piece(), |square: Square| board.name(square).to_string());
    let clues = game.clues().into_iter().flat_map(|clues| clues.iter());
    let rules = json!({
        "board": format!("{}x{}", board.rows(), board.cols()),
        "piece": match Piece::names().find(|&name| name == piece.noun()) {
            _ if piece == Piece::KNIGHT => String::new(),
            name => name.map_or(piece.to_string(), str::to_owned),
        },
        "wrap": if board.wrap() == Wrap::None { String::new() } else { board.wrap().to_string() },
        "holes": Vec::from_iter(board.holes().map(name)).join(","),
        "kind": if game.kind() == Kind::All { String::new() } else { game.kind().to_string() },
        "end": game.end().map(name).unwrap_or_default(),
    });
    json!({
        "rules": rules,
        "board": html::board_data(board),
        "end": game.end().map(|end| html::place(board, end)),
        "clues": Vec::from_iter(clues.map(|(step, own)| (step, html::place(board, own)))),
        "task": puzzle_rules(game).join(" "),
        "played": places(board, game.played().map_or(&[], Route::squares)),
    })
}

pub(super) fn places(board: &Board, squares: &[Square]) -> Vec<usize> {
    squares.iter().map(|&square| html::place(board, square)).collect()
}
