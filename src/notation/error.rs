//! Text that cannot be read, and where.

use std::fmt::{self, Display};

/// What is wrong with a text, at a line and column counted from 1.
#[derive(Debug, PartialEq, Eq)]
pub struct ReadError {
    line: u64,
    column: usize,
    message: String,
}

impl ReadError {
    /// An error at byte `at` of `text`.
    pub(super) fn new(text: &str, at: usize, message: impl Into<String>) -> Self {
        let line_start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let column = text[line_start..at].chars().count() + 1;
        Self { line: line_number(text, at), column, message: message.into() }
    }

    /// The same error, in a text that was line `line` of a longer one.
    pub fn on_line(self, line: u64) -> Self {
        Self { line: self.line + line - 1, ..self }
    }
}

/// The line that holds byte `at`. Lines end with LF, CRLF or CR.
pub(super) fn line_number(text: &str, at: usize) -> u64 {
    let before = &text[..at];
    (1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()) as u64
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for ReadError {}
