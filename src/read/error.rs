//! What a reader has to say: errors with their places, notes, and the settings that decide.

use std::fmt::{self, Display};

use super::Form;
use crate::run::error::{Error, invalid};

/// A setting that would decide what a text means. Messages name none: each is worded so that a
/// program can add its own way of giving the setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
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
    /// Judging each line by itself.
    EachLine,
    /// Taking a grid for clues.
    Clues,
}

/// Something that was assumed in reading a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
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
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.text, self.setting.map(advice).unwrap_or_default())
    }
}

fn advice(setting: Setting) -> String {
    let name = |form: Form| match form {
        Form::List => "list",
        Form::Grid => "grid",
        Form::Indices => "indices",
    };
    match setting {
        Setting::HoleChar => " with --hole-char".to_owned(),
        Setting::BlankHoles => "; --hole-char ' ' takes blanks for holes".to_owned(),
        Setting::Holes => ", in --holes".to_owned(),
        Setting::Board => "; --board or --map takes them for squares not reached".to_owned(),
        Setting::BoardHoles => ", which --holes or --map can say".to_owned(),
        Setting::Size => " with --board".to_owned(),
        Setting::SizeOrForm => " with --board, or say --as list or --as indices".to_owned(),
        Setting::EitherForm(one, other) => {
            format!(" with --as {} or --as {}", name(one), name(other))
        }
        Setting::OtherForm(form) => format!("; --as {0} reads it as a {0}", name(form)),
        Setting::FirstStep(0) => "; --first-step 0 takes it for the start".to_owned(),
        Setting::FirstStep(_) => "; --first-step 1 takes the 0 for a square not reached".to_owned(),
        Setting::EachLine => ": --each-line checks one tour a line".to_owned(),
        Setting::Clues => ", with `solve --clues FILE`".to_owned(),
    }
}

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

    pub(crate) fn in_text(self, text: &str) -> Error {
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
        Self::from(text, 1)
    }

    pub(crate) fn from(text: &'a str, line: u64) -> Self {
        Self { text, at: 0, line }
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

    pub(crate) fn place(&mut self, problem: Problem) -> Error {
        let text = self.text;
        let column = problem.at.map(|at| text[line_start(text, at)..at].chars().count() + 1);
        match problem.at.zip(column) {
            Some((at, column)) => {
                invalid!("line {}, column {column}: {}", self.number(at), problem.note)
            }
            None => invalid!("{}", problem.note),
        }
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
