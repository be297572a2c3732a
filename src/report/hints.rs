//! The answer of `hint`.

use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::table::{self, BAD, FAINT, Field, GOOD, PLAIN, STRONG};
use super::title::title;
use super::{Format, json};
use crate::board::{Board, Piece, Square};
use crate::puzzle::Tip;
use crate::solve::hint::Hints;

/// The formats of [`hints`].
pub const HINT_FORMATS: &[Format] = &[Format::Table, Format::Csv, Format::Tsv, Format::Json];

/// Writes hints as CSV or JSON, or else as a table.
pub fn hints(out: &mut dyn Write, format: Format, hints: &Hints) -> io::Result<()> {
    match format {
        Format::Csv | Format::Tsv => hints.records().write(out, format),
        Format::Json => json::write_document(out, &hints.json()),
        _ => hints.write_table(out),
    }
}

/// The same for a puzzle's next square.
pub(crate) fn tip(out: &mut dyn Write, format: Format, tip: &Tip) -> io::Result<()> {
    let board = tip.question.board();
    let row = |(step, square)| {
        [Value::place(board, square), vec![Value::Number(step), Value::Text(tip.reason.clone())]]
            .concat()
    };
    let records = Records {
        columns: vec!["square", "row", "col", "step", "reason"],
        rows: Vec::from_iter(tip.clue.map(row)),
    };
    match format {
        Format::Csv | Format::Tsv => records.write(out, format),
        Format::Json => {
            let document = json!({
                "board": board.to_string(),
                "can_finish": word(Some(tip.can_finish)),
                "difficulty": tip.difficulty.map(|own| own.to_string()),
                "rows": json::rows(&records),
            });
            json::write_document(out, &document)
        }
        _ => {
            let given: FxHashMap<Square, usize> =
                tip.question.given_steps().map(|(step, own)| (own, step)).collect();
            table::heading(out, &title("tour puzzle", &tip.question))?;
            table::board(out, board, |square| match tip.clue.filter(|&(_, own)| own == square) {
                Some((step, _)) => (format!("[{step}]"), GOOD),
                None => clue_field(given.get(&square).copied()),
            })?;
            writeln!(out)?;
            table::paragraph(out, &tip.reason)
        }
    }
}

fn clue_field(step: Option<usize>) -> Field {
    step.map_or((".".to_owned(), FAINT), |step| (step.to_string(), STRONG))
}

/// The position's fate, in a sentence or two.
pub(crate) fn hints_summary(hints: &Hints) -> String {
    let (board, played) = (hints.board(), &hints.played);
    let name = |index: usize| board.name(played.squares()[index]);
    match (hints.can_finish, hints.fatal) {
        (None, _) => "The time ran out before any move was found to work.".to_owned(),
        (Some(true), _) if played.is_tour() => "The tour is complete.".to_owned(),
        (Some(true), _) => {
            let good = hints.moves().filter(|&(_, can_finish)| can_finish == Some(true));
            let good = good.map(|(square, _)| board.name(square)).join(", ");
            format!("A tour is still possible. Moves that keep it so: {good}.")
        }
        (_, None) => "Lost. The time ran out before the fatal move was found.".to_owned(),
        (_, Some((_, None))) => format!("Lost from the start: no such tour begins on {}.", name(0)),
        (_, Some((index, Some(instead)))) => format!(
            "Lost. The first fatal move was {} to {} (square {}); {} would have worked.",
            name(index - 1),
            name(index),
            index + 1,
            board.name(instead)
        ),
    }
}

fn word(can_finish: Option<bool>) -> &'static str {
    can_finish.map_or("unknown", |can| if can { "yes" } else { "no" })
}

impl Hints {
    fn board(&self) -> &Board {
        self.played.board()
    }

    fn records(&self) -> Records {
        let row = |(square, can_finish): (Square, Option<bool>)| {
            let tours = self.tours_by(square).map(Value::count);
            let values = [Value::Text(word(can_finish).to_owned()), tours.into()];
            Value::place(self.board(), square).into_iter().chain(values).collect()
        };
        let columns = vec!["square", "row", "col", "can_finish", "tours"];
        Records { columns, rows: self.moves().map(row).collect() }
    }

    fn json(&self) -> serde_json::Value {
        let (name, played) =
            (|square: Square| self.board().name(square).to_string(), self.played.squares());
        let fatal = self.fatal.map(|(index, instead)| {
            json!({ "step": index + 1, "square": name(played[index]), "instead": instead.map(name) })
        });
        json!({
            "board": self.board().to_string(),
            "played": Names(self.board(), played),
            "can_finish": word(self.can_finish),
            "fatal": fatal,
            "rows": json::rows(&self.records()),
        })
    }

    /// The letter that marks the piece: the knight's own, or a sign that is no piece's.
    fn letter(&self) -> char {
        if self.board().piece() == Piece::KNIGHT { 'N' } else { '@' }
    }

    /// What a square shows, given its place among those played.
    fn field(&self, square: Square, index: Option<usize>) -> Field {
        let next = self.moves().find(|&(next, _)| next == square);
        match (index, next) {
            (Some(index), _) if index + 1 == self.played.squares().len() => {
                (format!("{}{}", self.letter(), index + 1), STRONG)
            }
            (Some(index), _) => {
                let is_fatal = matches!(self.fatal, Some((fatal, Some(_))) if fatal == index);
                ((index + 1).to_string(), if is_fatal { BAD } else { PLAIN })
            }
            (None, Some((_, Some(true)))) => ("yes".to_owned(), GOOD),
            (None, Some((_, Some(false)))) => ("no".to_owned(), BAD),
            (None, Some(_)) => ("?".to_owned(), PLAIN),
            (None, None) => clue_field(self.clues.as_ref().and_then(|clues| clues.step_on(square))),
        }
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let at = self.board().name(self.played.end());
        let (played, all) = (self.played.squares().len(), self.board().square_count());
        if self.board().is_graph() {
            table::heading(out, &format!("The path is on {at}, after {played} of {all} vertices"))?;
        } else {
            let (piece, letter) = (self.board().piece().noun(), self.letter());
            table::heading(
                out,
                &format!("The {piece} ({letter}) is on {at}, after {played} of {all} squares"),
            )?;
            let indices: FxHashMap<Square, usize> =
                self.played.squares().iter().copied().zip(0..).collect();
            table::board(out, self.board(), |square| {
                self.field(square, indices.get(&square).copied())
            })?;
        }
        writeln!(out)?;
        if self.moves().len() > 0 {
            let is_counted = self.moves().all(|(square, _)| self.tours_by(square).is_some());
            let unwanted: &[&str] =
                if is_counted { &["row", "col"] } else { &["row", "col", "tours"] };
            table::records(out, &self.records().without(unwanted))?;
            writeln!(out)?;
        }
        table::paragraph(out, &hints_summary(self))
    }
}
