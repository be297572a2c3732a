//! Puzzles. Their grids and their JSON are read back as clues.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::json::Names;
use super::title::title;
use super::{Format, html, json, kind_name, routes, svg};
use crate::board::{Square, Wrap};
use crate::puzzle::Puzzle;
use crate::question::{Kind, Question};
use crate::read::Caption;

/// The formats of [`puzzles`].
pub const PUZZLE_FORMATS: &[Format] =
    &[Format::Grid, Format::Json, Format::Jsonl, Format::Svg, Format::Html];

/// Writes one of [`puzzles`].
pub fn puzzle(out: &mut dyn Write, format: Format, puzzle: &Puzzle) -> io::Result<()> {
    puzzles(out, format, std::slice::from_ref(puzzle))
}

/// Writes puzzles of one board and kind: as grids with an empty line between, as a picture to print,
/// as a worksheet with its key, or as a line of JSON for each, which has its solution.
pub fn puzzles(out: &mut dyn Write, format: Format, all: &[Puzzle]) -> io::Result<()> {
    let Some(Puzzle { question, .. }) = all.first() else { return Ok(()) };
    let (board, rules) = (question.board(), puzzle_rules(question));
    match format {
        Format::Json | Format::Jsonl => {
            all.iter().try_for_each(|own| json::write_line(out, &document(own)))
        }
        Format::Html => {
            html::worksheet(out, &format!("Number paths on {}", board.title()), &rules, all)
        }
        Format::Svg => {
            let panel = |own: &Puzzle| {
                let caption = format!("One solution; {}; seed {}", own.difficulty, own.seed);
                svg::puzzle(board, own.clues(), &[], &rules)
                    .titled(&title("tour puzzle", &own.question), &caption)
            };
            svg::print(out, &Vec::from_iter(all.iter().map(panel)))
        }
        _ => all.iter().enumerate().try_for_each(|(index, own)| {
            if index > 0 {
                writeln!(out)?;
            }
            let caption = Caption::of(question);
            if caption != Caption::default() {
                writeln!(out, "{caption}")?;
            }
            routes::write_steps(out, board, own.clues().iter(), board.square_count())
        }),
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
        "difficulty": puzzle.difficulty.to_string(),
        "clues": Value::from_iter((0..board.rows()).map(row)),
        "solution": Names(board, puzzle.solution.squares()),
    })
}

/// What a solver must be told, in short sentences that a child can follow.
#[doc(hidden)]
pub fn puzzle_rules(question: &Question) -> Vec<String> {
    let (board, last) = (question.board(), question.board().square_count());
    let leap = |(short, long): (u16, u16)| match short {
        0 => format!("{long} in a straight line"),
        _ => format!("{long} one way and {short} across"),
    };
    let way = match board.piece().noun() {
        "knight" => "like a knight: two squares one way, and one to the side".to_owned(),
        "king" => "to any touching square, diagonals too".to_owned(),
        "wazir" => "one square up, down, left or right, never diagonally".to_owned(),
        _ => board.piece().leaps().map(leap).join(", or "),
    };
    let mut lines = vec![
        format!("Write the numbers from 1 to {last}, one in each square."),
        format!("From each number to the next, move {way}."),
    ];
    if board.wrap() != Wrap::None {
        lines.push("A move over a dashed edge comes in at the other.".to_owned());
    }
    match question.kind() {
        Kind::All => {}
        Kind::Open => lines.push(format!("The path is open: {last} is no move from 1.")),
        Kind::Closed => lines.push(format!("The path is a loop: {last} is a move from 1.")),
    }
    lines
}
