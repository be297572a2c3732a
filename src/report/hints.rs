//! The answer of `hint`.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::json;

use super::json::Names;
use super::records::{Records, Value};
use super::table::{self, BAD, FAINT, Field, GOOD, PLAIN, STRONG};
use super::{Format, json};
use crate::board::{Piece, Square};
use crate::solve::hint::{Hints, Move, Prospect};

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

/// The position's fate, in a sentence or two.
pub fn hints_summary(hints: &Hints) -> String {
    let name = |index: usize| hints.board().name(hints.played()[index]);
    match hints.prospect() {
        Prospect::Alive => {
            let good = hints.moves().iter().filter(|next| next.can_finish == Some(true));
            let good: Vec<String> =
                good.map(|next| hints.board().name(next.square).to_string()).collect();
            format!("A tour is still possible. Moves that keep it so: {}.", good.join(", "))
        }
        Prospect::Finished => "The tour is complete.".to_owned(),
        Prospect::Unknown => "The time ran out before any move was found to work.".to_owned(),
        Prospect::Hopeless => {
            format!("Lost from the start: no such tour begins on {}.", name(0))
        }
        Prospect::Fatal { index, instead } => format!(
            "Lost. The first fatal move was {} to {} (square {}); {} would have worked.",
            name(index - 1),
            name(index),
            index + 1,
            hints.board().name(instead)
        ),
        Prospect::Lost => "Lost. The time ran out before the fatal move was found.".to_owned(),
    }
}

fn word(can_finish: Option<bool>) -> &'static str {
    can_finish.map_or("unknown", |can| if can { "yes" } else { "no" })
}

impl Hints {
    fn records(&self) -> Records {
        let row = |next: &Move| {
            let values = [
                Value::Text(word(next.can_finish).to_owned()),
                next.tours.map(Value::count).into(),
            ];
            Value::place(self.board(), next.square).into_iter().chain(values).collect()
        };
        let columns = vec!["square", "row", "col", "can_finish", "tours"];
        Records { columns, rows: self.moves().iter().map(row).collect() }
    }

    fn json(&self) -> serde_json::Value {
        let name = |square: Square| self.board().name(square).to_string();
        let (can_finish, fatal) = match self.prospect() {
            Prospect::Alive | Prospect::Finished => (Some(true), None),
            Prospect::Unknown => (None, None),
            Prospect::Hopeless => (Some(false), Some((0, None))),
            Prospect::Fatal { index, instead } => (Some(false), Some((index, Some(instead)))),
            Prospect::Lost => (Some(false), None),
        };
        let fatal = fatal.map(|(index, instead): (usize, Option<Square>)| {
            json!({ "step": index + 1, "square": name(self.played()[index]), "instead": instead.map(name) })
        });
        json!({
            "board": self.board().to_string(),
            "played": Names(self.board(), self.played()),
            "can_finish": word(can_finish),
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
        let next = self.moves().iter().find(|next| next.square == square);
        match (index, next) {
            (Some(index), _) if index + 1 == self.played().len() => {
                (format!("{}{}", self.letter(), index + 1), STRONG)
            }
            (Some(index), _) => {
                let is_fatal =
                    matches!(self.prospect(), Prospect::Fatal { index: i, .. } if i == index);
                ((index + 1).to_string(), if is_fatal { BAD } else { PLAIN })
            }
            (None, Some(Move { can_finish: Some(true), .. })) => ("yes".to_owned(), GOOD),
            (None, Some(Move { can_finish: Some(false), .. })) => ("no".to_owned(), BAD),
            (None, Some(_)) => ("?".to_owned(), PLAIN),
            (None, None) => (".".to_owned(), FAINT),
        }
    }

    fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let at = self.board().name(self.played()[self.played().len() - 1]);
        let (played, all) = (self.played().len(), self.board().square_count());
        let (piece, letter) = (self.board().piece().noun(), self.letter());
        table::heading(
            out,
            &format!("The {piece} ({letter}) is on {at}, after {played} of {all} squares"),
        )?;
        let indices: HashMap<Square, usize> = self.played().iter().copied().zip(0..).collect();
        table::board(out, self.board(), |square| {
            self.field(square, indices.get(&square).copied())
        })?;
        writeln!(out)?;
        if !self.moves().is_empty() {
            let is_counted = self.moves().iter().all(|next| next.tours.is_some());
            let unwanted: &[&str] =
                if is_counted { &["row", "col"] } else { &["row", "col", "tours"] };
            table::records(out, &self.records().without(unwanted))?;
            writeln!(out)?;
        }
        table::paragraph(out, &hints_summary(self))
    }
}
