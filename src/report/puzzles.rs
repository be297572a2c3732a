//! Puzzles. Their grids and their JSON are read back as clues.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json::Names;
use super::title::title;
use super::{Format, json, kind_name, routes, svg};
use crate::board::{Piece, Square, Wrap};
use crate::puzzle::Puzzle;
use crate::question::{Kind, Question};
use crate::read::Caption;

/// The formats of [`puzzle`].
pub const PUZZLE_FORMATS: &[Format] = &[Format::Grid, Format::Json, Format::Svg];

/// Writes a puzzle as a grid, as a picture to print, or as JSON, which alone has its solution.
pub fn puzzle(out: &mut dyn Write, format: Format, puzzle: &Puzzle) -> io::Result<()> {
    let (question, clues) = (&puzzle.question, puzzle.clues());
    let board = question.board();
    match format {
        Format::Json | Format::Jsonl => json::write_line(out, &document(puzzle)),
        Format::Svg => {
            let caption = format!("One solution; seed {}", puzzle.seed);
            let title = title("tour puzzle", question);
            svg::print(out, svg::puzzle(board, clues, &rules(question)).titled(&title, &caption))
        }
        _ => {
            let caption = Caption::of(question);
            if caption != Caption::default() {
                writeln!(out, "{caption}")?;
            }
            routes::write_steps(out, board, clues.iter(), board.square_count())
        }
    }
}

fn document(puzzle: &Puzzle) -> Value {
    let (board, kind) = (puzzle.question.board(), puzzle.question.kind());
    let cell = |square: Square| match board.contains(square) {
        true => json!(puzzle.clues().step_on(square)),
        false => json!("#"),
    };
    let row = |row: u16| Value::from_iter((0..board.cols()).map(|col| cell(Square::new(row, col))));
    json!({
        "board": board.to_string(),
        "kind": (kind != Kind::All).then(|| kind_name(kind == Kind::Closed)),
        "seed": puzzle.seed.to_string(),
        "is_uniform": puzzle.is_uniform,
        "is_minimal": puzzle.is_minimal,
        "clues": Value::from_iter((0..board.rows()).map(row)),
        "solution": Names(board, puzzle.solution.squares()),
    })
}

/// What a solver must be told, in short lines.
fn rules(question: &Question) -> Vec<String> {
    let (board, last) = (question.board(), question.board().square_count());
    let leap = |(short, long): (u16, u16)| match short {
        0 => format!("{long} in a straight line"),
        _ => format!("{long} one way and {short} across"),
    };
    let mut lines = vec![format!("Write the numbers from 1 to {last}, one in each square.")];
    if board.piece() == Piece::KNIGHT {
        lines.push("Each is a knight's move from the one before.".to_owned());
    } else {
        lines.push("Each is a move from the one before.".to_owned());
        let openings = ["A move goes"].into_iter().chain(std::iter::repeat("Or it goes"));
        lines.extend(openings.zip(board.piece().leaps()).map(|(o, l)| format!("{o} {}.", leap(l))));
    }
    if board.wrap() != Wrap::None {
        lines.push("A move over a dashed edge comes in at the other.".to_owned());
    }
    match question.kind() {
        Kind::All => {}
        Kind::Open => lines.push(format!("The tour is open: {last} is no move from 1.")),
        Kind::Closed => lines.push(format!("The tour is closed: {last} is a move from 1.")),
    }
    lines
}
