//! What a reader has to say: errors with their places, notes, and the settings that decide.

use std::fmt::{self, Display};

use super::Form;

/// A setting that would decide what a text means. Messages name none: each is worded so that a
/// program can add its own way of giving the setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The character that a map uses for a hole.
    HoleChar,
    /// A blank, as that character.
    BlankHoles,
    /// The holes given for a board that the text implies.
    Holes,
    /// The board, to show that squares taken for holes are none.
    Board,
    /// The holes of the board, to show that squares taken to be missing are holes.
    BoardHoles,
    /// The board's size.
    Size,
    /// The board's size, or else the form.
    SizeOrForm,
    /// The form, which could be either of these.
    EitherForm(Form, Form),
    /// This form, in place of the one that was assumed.
    OtherForm(Form),
    /// This number for a grid's first step, in place of the one that was assumed.
    FirstStep(u32),
    /// The order of the numbers in a pair.
    Pairs,
    /// Judging each line by itself.
    EachLine,
    /// Taking a grid for clues.
    Clues,
}

/// Something that was assumed in reading a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub(crate) text: String,
    pub(crate) setting: Option<Setting>,
}

impl Note {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), setting: None }
    }

    pub(crate) fn decided_by(self, setting: Setting) -> Self {
        Self { setting: Some(setting), ..self }
    }

    /// The setting that would overrule the assumption, if there is one.
    pub fn setting(&self) -> Option<Setting> {
        self.setting
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Why a text cannot be read. It displays with its line and column, if it has a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    line: Option<u64>,
    column: Option<usize>,
    note: Note,
}

impl ReadError {
    /// The line of the fault, from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The setting that would make the text readable, if there is one.
    pub fn setting(&self) -> Option<Setting> {
        self.note.setting
    }

    /// The same error, in a text that began on line `line` of a longer one.
    #[must_use]
    pub fn on_line(self, line: u64) -> Self {
        Self { line: Some(self.line.unwrap_or(1) - 1 + line), ..self }
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: {}", self.note),
            (Some(line), None) => write!(f, "line {line}: {}", self.note),
            _ => self.note.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}

/// An error whose line is not yet counted. Most readings fail, and only one failure is told.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// A byte of the text.
    pub(crate) at: Option<usize>,
    pub(crate) note: Note,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { at: None, note: Note::new(message) }
    }

    pub(crate) fn at(self, at: usize) -> Self {
        Self { at: Some(at), ..self }
    }

    pub(crate) fn decided_by(self, setting: Setting) -> Self {
        Self { note: self.note.decided_by(setting), ..self }
    }

    pub(crate) fn in_text(self, text: &str) -> ReadError {
        Lines::new(text).place(self)
    }
}

/// Counts the lines of a text, in one pass if the places are asked for in order.
pub(crate) struct Lines<'a> {
    text: &'a str,
    at: usize,
    line: u64,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1 }
    }

    /// The line that holds byte `at`.
    pub(crate) fn number(&mut self, at: usize) -> u64 {
        let ends = |from: usize, to: usize| line_ends(&self.text.as_bytes()[from..to]) as u64;
        self.line = match at < self.at {
            true => self.line - ends(at, self.at),
            false => self.line + ends(self.at, at),
        };
        self.at = at;
        self.line
    }

    pub(crate) fn place(&mut self, problem: Problem) -> ReadError {
        let text = self.text;
        let column = problem.at.map(|at| text[line_start(text, at)..at].chars().count() + 1);
        ReadError { line: problem.at.map(|at| self.number(at)), column, note: problem.note }
    }
}

/// Lines end with LF, CRLF or CR.
pub(super) fn line_ends(bytes: &[u8]) -> usize {
    let ends = bytes.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
    ends - bytes.windows(2).filter(|two| two == b"\r\n").count()
}

/// The first byte of the line that holds byte `at`.
pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// The line that holds byte `at`, without its end.
pub(super) fn line_around(text: &str, at: usize) -> &str {
    let end = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length);
    &text[line_start(text, at)..end]
}
