//! The line above a grid that says what the grid cannot: `kind=closed piece=1:3 wrap=cols`.

use std::fmt::{self, Display};

use super::problem::{Problem, lines};
use crate::board::{Piece, Wrap};
use crate::question::{Kind, Question};

const KEYS: [&str; 3] = ["kind", "piece", "wrap"];

/// The rules of a puzzle. It displays as those that are not the usual ones, if there are any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Caption {
    pub(crate) kind: Kind,
    pub(crate) piece: Piece,
    pub(crate) wrap: Wrap,
}

impl Caption {
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) fn of(question: &Question) -> Self {
        let board = question.board();
        Self { kind: question.kind(), piece: board.piece(), wrap: board.wrap() }
    }

    /// The first line that has only such words, and the text with blanks in its place.
    pub(crate) fn take(text: &str) -> Result<Option<(Self, String)>, Problem> {
        let settings = |(at, line)| Some((at, line, settings(line)?));
        let found = text.contains('=').then(|| lines(text).find_map(settings)).flatten();
        let Some((at, line, settings)) = found else { return Ok(None) };
        let caption = settings.into_iter().try_fold(Self::default(), Self::with);
        let rest = [&text[..at], &" ".repeat(line.len()), &text[at + line.len()..]].concat();
        Ok(Some((caption.map_err(|problem| problem.at(at))?, rest)))
    }

    /// This caption with the value of one of the [`KEYS`].
    pub(super) fn with(self, (key, value): (&str, &str)) -> Result<Self, Problem> {
        Ok(match (key, value.to_ascii_lowercase().as_str()) {
            ("piece", piece) => Self { piece: piece.parse()?, ..self },
            ("wrap", wrap) => Self { wrap: wrap.parse()?, ..self },
            (_, "all") => Self { kind: Kind::All, ..self },
            (_, "open") => Self { kind: Kind::Open, ..self },
            (_, "closed") => Self { kind: Kind::Closed, ..self },
            _ => return Err(Problem::new("a kind is open, closed or all")),
        })
    }
}

/// The keys and values of a line that has nothing else, but for what a spreadsheet adds.
fn settings(line: &str) -> Option<Vec<(&str, &str)>> {
    let is_padding = |symbol: char| ",;|\"#\u{feff}".contains(symbol);
    let words = line.split(|symbol: char| symbol.is_whitespace() || symbol == ';');
    let words = words.map(|word| word.trim_matches(is_padding)).filter(|word| !word.is_empty());
    let settings = words.map(|word| {
        let (key, value) = word.split_once('=')?;
        Some((KEYS.into_iter().find(|known| known.eq_ignore_ascii_case(key))?, value))
    });
    settings.collect::<Option<Vec<_>>>().filter(|settings| !settings.is_empty())
}

impl Display for Caption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [
            (self.kind == Kind::Open).then(|| "kind=open".to_owned()),
            (self.kind == Kind::Closed).then(|| "kind=closed".to_owned()),
            (self.piece != Piece::KNIGHT).then(|| format!("piece={}", self.piece)),
            (self.wrap != Wrap::None).then(|| format!("wrap={}", self.wrap)),
        ];
        f.write_str(&Vec::from_iter(words.into_iter().flatten()).join(" "))
    }
}
