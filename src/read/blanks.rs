//! The blanks of a grid of clues, written out as dots.
//!
//! A tour fills its grid, so its reader may skip an empty line or one of dashes. Among clues such a
//! line is a row, and no moves would show that it was lost.

use serde_json::Value;

use super::columns::DELIMITERS;
use super::markup::without_markup;
use super::token::{Item, Sign, Token, plain, tokens};
use super::{Caption, Problem};
use crate::board::Board;

/// A text of clues, ready for a [`Sheet`](super::Sheet).
pub(crate) struct Dotted {
    pub(crate) text: String,
    /// Whether its lines are those that were written, so that a message may name one.
    pub(crate) has_own_lines: bool,
    /// Whether its blanks were empty fields, which a spreadsheet also leaves around a grid.
    pub(crate) had_empty_fields: bool,
    pub(crate) caption: Caption,
    /// The board that it names.
    pub(crate) board: Option<Board>,
}

/// What some lines were written in, which says where their bars stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// Between cells, and perhaps around them.
    Text,
    /// Before each cell.
    Html,
    /// Between cells.
    Latex,
}

impl Dotted {
    pub(crate) fn new(text: &str) -> Result<Self, Problem> {
        let object = text.find('{').zip(text.rfind('}')).and_then(|(from, to)| text.get(from..=to));
        match serde_json::from_str(object.unwrap_or(text)).map(|json| Self::of_json(&json)) {
            Ok(Some(dotted)) => return dotted,
            Err(error) if object.is_some_and(|object| object.contains("\":")) => {
                return Err(Problem::new(format!("this is not whole JSON: {error}")));
            }
            _ => {}
        }
        let (caption, text) =
            Caption::take(text)?.unwrap_or_else(|| (Caption::default(), text.to_owned()));
        let bare = without_markup(&text);
        let has_own_lines = *bare == text;
        let source = match (has_own_lines, text.contains('<')) {
            (true, _) => Source::Text,
            (false, true) => Source::Html,
            (false, false) => Source::Latex,
        };
        let lines = bare.replace("\r\n", "\n");
        let mut lines: Vec<String> =
            lines.split(['\n', '\r']).map(|line| line.chars().map(plain).collect()).collect();
        dot_dashed_rows(&mut lines);
        let had_empty_fields = dot_empty_fields(&mut lines, source);
        Ok(Self { text: lines.join("\n"), has_own_lines, had_empty_fields, caption, board: None })
    }

    /// An array of rows, alone or as the `clues` or the `grid` of an object.
    fn of_json(json: &Value) -> Option<Result<Self, Problem>> {
        let cell = |cell: &Value| match cell {
            Value::Null => ". ".to_owned(),
            Value::String(text) if text.trim().is_empty() => ". ".to_owned(),
            Value::String(text) => format!("{} ", text.trim()),
            other => format!("{other} "),
        };
        let line = |row: &Value| Some(String::from_iter(row.as_array()?.iter().map(cell)) + "\n");
        let rows = json.get("clues").or(json.get("grid")).unwrap_or(json).as_array()?;
        let text: String = rows.iter().map(line).collect::<Option<_>>()?;
        let board = json["board"].as_str().map(str::parse::<Board>).transpose();
        let kind = json["kind"].as_str().unwrap_or("all");
        Some(board.map_err(|error| Problem::new(error.to_string())).and_then(|board| {
            let (piece, wrap) = board.as_ref().map(|b| (b.piece(), b.wrap())).unwrap_or_default();
            let caption = Caption { piece, wrap, ..Caption::default() }.with(("kind", kind))?;
            Ok(Self { text, has_own_lines: false, had_empty_fields: false, caption, board })
        }))
    }
}

/// The cells of a line that has no words, and is no row of letters.
fn cells(line: &str) -> Option<Vec<Token>> {
    let cells = tokens(line).ok()?;
    let letters = cells.iter().filter(|cell| matches!(cell.item, Item::Letter(_))).count();
    let has_words = cells.iter().any(|cell| cell.item == Item::Word);
    (letters < 2 && !has_words).then_some(cells)
}

fn has_numbers(line: &str) -> bool {
    cells(line).is_some_and(|cells| cells.iter().any(Token::is_data))
}

/// A line of dashes is a row if they are written as the blanks beside the numbers are.
fn dot_dashed_rows(lines: &mut [String]) {
    let dashes = |line: &String| -> Vec<String> {
        let cells = cells(line).unwrap_or_default().into_iter();
        let dashes = cells.filter(|cell| cell.item == Item::Sign(Sign::Dashes));
        dashes.map(|cell| cell.text(line).to_owned()).collect()
    };
    let mut blanks = Vec::from_iter(lines.iter().filter(|l| has_numbers(l)).flat_map(dashes));
    blanks.dedup();
    for line in lines.iter_mut().filter(|line| !has_numbers(line) && !line.contains(['+', ':'])) {
        let own = dashes(line);
        if own.len() > 1 && own.iter().all(|dash| blanks.contains(dash)) {
            *line = line.replace(['-', '_'], ".");
        }
    }
}

/// Where no sign stands for a blank, each empty field between delimiters is one. Says whether any was.
fn dot_empty_fields(lines: &mut [String], source: Source) -> bool {
    let numbered = Vec::from_iter(lines.iter().filter(|line| has_numbers(line)).cloned());
    let all = || numbered.iter().filter_map(|line| cells(line)).flatten();
    let has_blanks = all().filter(|cell| cell.number() == Some(0)).count() > 1
        || all().any(|cell| cell.is_blank() && cell.number().is_none());
    let is_used = |&mark: &char| numbered.iter().any(|l| l.contains(mark) && !l.contains('['));
    let Some(mark) = DELIMITERS.into_iter().find(is_used).filter(|_| !has_blanks) else {
        return false;
    };
    let is_empty = |field: &str| field.trim().trim_matches('"').trim().is_empty();
    let is_framed = mark == '|'
        && source == Source::Text
        && numbered.iter().all(|line| !line.contains('|') || line.trim_end().ends_with('|'));
    let first = usize::from(is_framed || source == Source::Html);
    let is_gappy =
        |line: &String| line.split(mark).rev().skip(1).filter(|f| is_empty(f)).count() > first;
    // A delimiter after each row's last cell leaves no blank.
    if !lines.iter().any(|line| cells(line).is_some() && is_gappy(line)) {
        return false;
    }
    // A Markdown table has one rule, below a header that is often left empty.
    let is_rule = |line: &String| line.contains("--") && line.contains('|');
    let header = lines.iter().position(is_rule).and_then(|rule| rule.checked_sub(1));
    let header = header.filter(|_| lines.iter().filter(|line| is_rule(line)).count() == 1);
    for (index, line) in lines.iter_mut().enumerate() {
        let is_header = header == Some(index) && !has_numbers(line);
        // A title is in the first field. One word in any other is a slip in a row.
        let worded = line.split(mark).enumerate().filter(|(_, f)| f.contains(char::is_alphabetic));
        let has_slip = matches!(Vec::from_iter(worded)[..], [(place, _)] if place > first);
        if is_header || !line.contains(mark) || cells(line).is_none() && !has_slip {
            continue;
        }
        let mut fields: Vec<&str> = line.split(mark).collect();
        let end = fields.len() - usize::from(is_framed);
        fields[first..end].iter_mut().filter(|f| is_empty(f)).for_each(|field| *field = ".");
        *line = fields.join(&mark.to_string());
    }
    true
}
