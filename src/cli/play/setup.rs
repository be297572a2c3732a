//! A game as an address holds it, and as the page reads it.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use destrier::report::html;
use destrier::{Board, Kind, Piece, Question, Route, Square, Wrap};
use serde_json::{Value, json};

/// On a larger board, squares are too small to play on.
const MOST_SIDE: u16 = 30;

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

/// The part of an address after the `?`.
pub(super) struct Query(HashMap<String, String>);

impl Query {
    pub(super) fn new(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    pub(super) fn get(&self, field: &str) -> Option<&str> {
        self.0.get(field).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn has_game(&self) -> bool {
        FIELDS.iter().any(|field| self.get(field).is_some())
    }

    pub(super) fn question(&self) -> Result<Question> {
        let kind = match self.get("kind") {
            None | Some("all") => Kind::All,
            Some("open") => Kind::Open,
            Some("closed") => Kind::Closed,
            Some(_) => bail!("a kind is all, open or closed"),
        };
        let board = self.board()?;
        let (played, end) = (self.squares("played", &board)?, self.squares("end", &board)?);
        ensure!(end.len() <= 1, "a tour has one end");
        let question = Question::new(board).with_kind(kind);
        let question = if played.is_empty() { question } else { question.with_played(played)? };
        Ok(end.into_iter().try_fold(question, Question::with_end)?)
    }

    fn board(&self) -> Result<Board> {
        let mut board: Board = self.get("board").unwrap_or("6x6").parse()?;
        require_size(&board)?;
        if let Some(piece) = self.get("piece") {
            board = board.with_piece(piece.parse()?);
        }
        if let Some(wrap) = self.get("wrap") {
            board = board.with_wrap(wrap.parse()?);
        }
        let holes = self.squares("holes", &board)?;
        Ok(board.with_holes(holes)?)
    }

    fn squares(&self, field: &str, board: &Board) -> Result<Vec<Square>> {
        let names = self.get(field).unwrap_or_default().split([',', ' ']);
        let square = |name: &str| {
            board.square(name).with_context(|| format!("{field}: {name:.20} is no square here"))
        };
        names.filter(|name| !name.is_empty()).map(square).collect()
    }
}

/// The `Setup` of game.js. A rule that has its default is empty, and stays out of the address.
pub(super) fn describe(game: &Question) -> Value {
    let board = game.board();
    let (piece, name) = (board.piece(), |square: Square| board.name(square).to_string());
    let rules = json!({
        "board": format!("{}x{}", board.rows(), board.cols()),
        "piece": match Piece::names().find(|&name| name == piece.noun()) {
            _ if piece == Piece::KNIGHT => String::new(),
            name => name.map_or(piece.to_string(), str::to_owned),
        },
        "wrap": if board.wrap() == Wrap::None { String::new() } else { board.wrap().to_string() },
        "holes": Vec::from_iter(board.holes().map(name)).join(","),
        "kind": match game.kind() { Kind::All => "", Kind::Open => "open", Kind::Closed => "closed" },
        "end": game.end().map(name).unwrap_or_default(),
    });
    json!({
        "rules": rules,
        "board": html::board_data(board),
        "end": game.end().map(|end| html::place(board, end)),
        "played": places(board, game.played().map_or(&[], Route::squares)),
    })
}

pub(super) fn places(board: &Board, squares: &[Square]) -> Vec<usize> {
    squares.iter().map(|&square| html::place(board, square)).collect()
}
