//! What is wrong with a text, and where.

use crate::board::Board;
use crate::run::error::{Error, invalid};

/// An error whose line is not yet counted. Most readings fail, and only one failure is told.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// A byte of the text.
    pub(crate) at: Option<usize>,
    message: String,
    /// Whether the text was read too well: it is a tour in more than one way.
    pub(crate) is_ambiguity: bool,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { at: None, message: message.into(), is_ambiguity: false }
    }

    pub(crate) fn ambiguity(message: String) -> Self {
        Self { is_ambiguity: true, ..Self::new(message) }
    }

    pub(super) fn too_wide() -> Self {
        Self::new(format!("no board has sides of more than {}", Board::MAX_SIDE))
    }

    /// Quotes the word that begins at byte `at`, and says `what` it is.
    pub(super) fn quoting(text: &str, at: usize, what: &str) -> Self {
        let mut rest = text[at..].chars();
        let first = rest.next();
        let word = rest.take_while(|&symbol| symbol.is_alphanumeric()).take(20);
        match first.into_iter().chain(word).collect::<String>() {
            word if word.starts_with('\u{fffd}') => Self::not_text().at(at),
            word => Self::new(format!("`{word}` is {what}")).at(at),
        }
    }

    pub(super) fn not_text() -> Self {
        Self::new("this is not text: save it as UTF-8, or as UTF-16 with a BOM")
    }

    pub(crate) fn at(self, at: usize) -> Self {
        Self { at: Some(at), ..self }
    }

    pub(crate) fn in_text(self, text: &str) -> Error {
        LineCounter::new(text, 1).place(self)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<Problem> for Error {
    /// For a text that its writer never saw, in which a place would mean nothing.
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem.message)
    }
}

/// Counts the lines of a text, in one pass if the places are asked for in order.
pub(crate) struct LineCounter<'a> {
    text: &'a str,
    at: usize,
    line: u64,
}

impl<'a> LineCounter<'a> {
    /// `line` is the number of the first.
    pub(crate) fn new(text: &'a str, line: u64) -> Self {
        Self { text, at: 0, line }
    }

    /// The line that holds byte `at`.
    pub(crate) fn number(&mut self, at: usize) -> u64 {
        let bytes = self.text.as_bytes();
        let is_end = |&at: &usize| {
            bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        self.line += (self.at..at).filter(is_end).count() as u64;
        self.line -= (at..self.at).filter(is_end).count() as u64;
        self.at = at;
        self.line
    }

    pub(crate) fn place(&mut self, problem: Problem) -> Error {
        let Some(at) = problem.at else { return problem.into() };
        // Past this, a column helps nobody, and many errors on one line would take long to count.
        const FARTHEST: usize = 1 << 12;
        let before = self.text.get(..at).unwrap_or_default().chars().rev().take(FARTHEST);
        match before.take_while(|symbol| !matches!(symbol, '\n' | '\r')).count() {
            FARTHEST => invalid!("line {}: {}", self.number(at), problem.message),
            past => invalid!("line {}, column {}: {}", self.number(at), past + 1, problem.message),
        }
    }

    /// One note for all the lines that were skipped, given a byte of each.
    pub(crate) fn titles(&mut self, mut titles: Vec<usize>) -> Option<String> {
        const MOST_NAMED: usize = 5;
        titles.sort_unstable();
        let mut numbers: Vec<u64> = titles.into_iter().map(|at| self.number(at)).collect();
        numbers.dedup();
        let mut named: Vec<String> = numbers.iter().take(MOST_NAMED).map(u64::to_string).collect();
        let last = match numbers.len() - named.len() {
            0 => named.pop()?,
            more => format!("{more} more"),
        };
        Some(match named.is_empty() {
            true => format!("line {last} was taken for a title"),
            false => format!("lines {} and {last} were taken for titles", named.join(", ")),
        })
    }
}

/// Each line with its first byte, and without its end, which is LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, rest) = (next, text.get(next..).filter(|rest| !rest.is_empty())?);
        let length = rest.bytes().position(|b| matches!(b, b'\n' | b'\r')).unwrap_or(rest.len());
        next += length + 1 + usize::from(rest[length..].starts_with("\r\n"));
        Some((at, &rest[..length]))
    })
}
