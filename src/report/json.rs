//! JSON: the names of the CSV columns, with counts as strings, since they pass 2^53.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::records::{Records, Value};
use crate::board::{Board, Square};

/// An object for each row.
pub(super) fn rows(records: &Records) -> Vec<Json> {
    let field = |(&column, value): (&&str, &Value)| {
        let json = match value {
            Value::Text(_) | Value::Count(_) => json!(value.to_string()),
            Value::Number(number) => json!(number),
            Value::Chance(_) => json!(value.to_string().parse::<f64>().ok()),
            Value::Empty => Json::Null,
        };
        (column.to_owned(), json)
    };
    records.rows.iter().map(|row| records.columns.iter().zip(row).map(field).collect()).collect()
}

/// Squares as an array of names, made as it is written.
pub(super) struct Names<'a>(pub(super) &'a Board, pub(super) &'a [Square]);

impl Serialize for Names<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&square| self.0.name(square).to_string()))
    }
}

pub(super) fn write_document(out: &mut dyn Write, document: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, document)?;
    writeln!(out)
}

/// Writes on one line, for commands that may give several answers.
pub(super) fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
