//! The tours in a JSON text, however deep, each written out as plain text for the other readers.

use std::fmt::Write;

use serde_json::{Deserializer, Map, Value};

use super::Problem;
use super::token::{Key, tokens};
use crate::board::Board;

/// Parsed, a value takes hundreds of bytes. Larger texts are left to the reader of plain text.
const MOST_NESTED: usize = 1 << 20;
const MOST_VALUES: usize = 5 << 20;

/// The most bytes of prose around the JSON.
const MOST_PROSE: usize = 1 << 12;

/// The most numbers in one step: a whole move, and its number.
const STEP: usize = 5;

/// The members that hold an object's tour. Where there is none, any member may.
const TOURS: [&str; 9] =
    ["squares", "tour", "tours", "path", "route", "moves", "steps", "solution", "solutions"];

/// Something in a JSON text that should be a tour.
pub(crate) struct Extract {
    /// The first byte of the outermost value that holds it.
    pub(crate) at: usize,
    /// The board that it says it is on.
    pub(crate) board: Option<Board>,
    pub(crate) text: Result<String, Problem>,
}

/// The tours of a text that is one JSON value or a stream of objects, with at most a few words
/// around. Any other text gives none.
pub(crate) fn extracts(text: &str) -> Vec<Extract> {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    if !text.contains(['[', '{']) || count(b"[{") > MOST_NESTED && !is_stream(text) {
        return Vec::new();
    }
    let (mut search, mut values, mut words) = (Search::default(), 0, String::new());
    while search.at < text.len() {
        let rest = &text[search.at..];
        let line = rest.split_inclusive(['\n', '\r']).next().unwrap_or(rest);
        let opening = line.trim_start().chars().next();
        let is_json = opening == Some('{') || opening == Some('[') && values == 0;
        if !is_json || values == 0 && count(b",") > MOST_VALUES && !is_stream(text) {
            words.push_str(line.trim_start());
            search.at += line.len();
            if words.len() > MOST_PROSE {
                return Vec::new();
            }
            continue;
        }
        let mut stream = Deserializer::from_str(rest).into_iter::<Value>();
        match stream.next() {
            Some(Ok(value)) => search.value(&value, None),
            _ if values == 0 => return Vec::new(),
            _ => search.found(None, Err(Problem::new("this line is not whole JSON"))),
        }
        search.at += if stream.byte_offset() > line.len() - line.trim_start().len() {
            stream.byte_offset()
        } else {
            line.len()
        };
        values += 1;
    }
    // A number or a square outside the JSON may be a step, unless it is in a sentence.
    let is_prose = |line: &str| {
        tokens(line).is_ok_and(|all| 2 * all.iter().filter(|t| t.is_data()).count() <= all.len())
    };
    if words.lines().all(is_prose) { search.extracts } else { Vec::new() }
}

/// Whether a text has an object on each line, so that few values are held at once.
fn is_stream(text: &str) -> bool {
    text.lines().all(|line| line.starts_with('{') && line.len() < MOST_NESTED || line.is_empty())
}

#[derive(Default)]
struct Search {
    at: usize,
    extracts: Vec<Extract>,
}

impl Search {
    fn found(&mut self, board: Option<&Board>, text: Result<String, Problem>) {
        self.extracts.push(Extract { at: self.at, board: board.cloned(), text });
    }

    fn value(&mut self, value: &Value, board: Option<&Board>) {
        match value {
            Value::Object(members) => self.object(members, board),
            Value::Array(items) => match table(items).or_else(|| rows(items)) {
                Some(text) => self.found(board, Ok(text)),
                None => items.iter().for_each(|item| self.value(item, board)),
            },
            Value::String(text) if is_listed(text) => self.found(board, Ok(text.clone())),
            _ => {}
        }
    }

    fn object(&mut self, members: &Map<String, Value>, outer: Option<&Board>) {
        let own = members.get("board").and_then(Value::as_str).and_then(|text| text.parse().ok());
        let board = own.as_ref().or(outer);
        if let Some(text) = columns(members) {
            return self.found(board, Ok(text));
        }
        let is_tour = |(name, value): &(&String, &Value)| {
            TOURS.iter().any(|tour| tour.eq_ignore_ascii_case(name))
                && (value.is_array() || value.is_object() || value.as_str().is_some_and(is_listed))
        };
        let has_tours = members.iter().any(|member| is_tour(&member));
        for member @ (name, value) in members {
            if has_tours && is_tour(&member) && value.as_array().is_some_and(Vec::is_empty) {
                self.found(
                    board,
                    Err(Problem::new(format!("there is no tour here: `{name}` is empty"))),
                );
            } else if has_tours && is_tour(&member)
                || !has_tours
                    && !matches!(name.as_str(), "holes" | "notes")
                    && !value.is_string()
                    && !is_step(value)
            {
                self.value(value, board);
            }
        }
    }
}

/// Whether a string is a list of squares, and no sentence.
fn is_listed(text: &str) -> bool {
    tokens(text).is_ok_and(|all| all.len() > STEP && all.iter().all(|t| t.is_data() || t.is_sign()))
}

/// Gives each number, string and null in a value, until `take` says no.
fn each_scalar<'a>(value: &'a Value, take: &mut impl FnMut(&'a Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().all(|item| each_scalar(item, take)),
        Value::Object(members) => members.values().all(|member| each_scalar(member, take)),
        Value::Bool(_) => true,
        _ => take(value),
    }
}

/// Whether a value is too small to be more than one step.
fn is_step(value: &Value) -> bool {
    let mut room = 0..STEP;
    each_scalar(value, &mut |scalar| {
        room.next().is_some() && !scalar.as_str().is_some_and(is_listed)
    })
}

/// Writes the scalars of a value, with blanks between.
fn write_scalars(text: &mut String, value: &Value) {
    each_scalar(value, &mut |scalar| {
        match scalar {
            Value::String(string) if string.trim().is_empty() => text.push('-'),
            Value::String(string) => text.extend(
                string.chars().map(|s| if matches!(s, '\n' | '\r' | '|') { ' ' } else { s }),
            ),
            _ => write!(text, "{scalar}").expect("a string takes any write"),
        }
        text.push(' ');
        true
    });
}

/// An array of scalars as one line, or one of steps or of flat arrays as a line for each.
fn rows(items: &[Value]) -> Option<String> {
    let is_scalar = |value: &Value| !value.is_array() && !value.is_object();
    let is_row = |value: &Value| value.as_array().is_some_and(|cells| cells.iter().all(is_scalar));
    let is_list = |value: &Value| is_scalar(value) && !value.as_str().is_some_and(is_listed);
    let is_tour = |value: &Value| {
        value.as_object().is_some_and(|members| {
            TOURS.iter().any(|&name| members.get(name).is_some_and(Value::is_array))
        })
    };
    let ending = if items.iter().all(is_list) {
        ""
    } else if items.iter().all(|item| is_row(item) || is_step(item) && !is_tour(item)) {
        "\n"
    } else {
        return None;
    };
    let mut text = String::new();
    for item in items {
        write_scalars(&mut text, item);
        text.push_str(ending);
    }
    Some(text).filter(|text| text.bytes().any(|byte| byte.is_ascii_digit()))
}

/// The members of an object that have keys, with those of the objects inside it.
fn keyed<'a>(value: &'a Value, found: &mut Vec<(&'a str, &'a Value)>) {
    for (name, member) in value.as_object().into_iter().flatten() {
        match Key::of(name) {
            _ if member.is_object() => keyed(member, found),
            Some(_) if is_step(member) => found.push((name, member)),
            _ => {}
        }
    }
}

/// An array of objects like `{"x": 0, "y": 0}` as a table.
fn table<'a>(items: &'a [Value]) -> Option<String> {
    // Objects may give their members in any order.
    let cells = |item: &'a Value| {
        let mut cells = Vec::new();
        keyed(item, &mut cells);
        cells.sort_by_key(|&(name, _)| name);
        cells.into_iter().unzip::<_, _, Vec<&str>, Vec<&Value>>()
    };
    let (names, _) = cells(items.first()?);
    let mut text = header(&names)?;
    for (own, values) in items.iter().map(cells) {
        write_row(&mut text, Some(values).filter(|_| own == names)?);
    }
    Some(text)
}

/// An object like `{"x": [0, 1], "y": [0, 2]}` as a table.
fn columns(members: &Map<String, Value>) -> Option<String> {
    let keyed = members.iter().filter(|(name, _)| Key::of(name).is_some());
    let (names, columns): (Vec<&str>, Vec<&Vec<Value>>) =
        keyed.filter_map(|(name, value)| Some((name.as_str(), value.as_array()?))).unzip();
    let mut text = header(&names).filter(|_| names.len() > 1)?;
    for row in 0..columns.iter().map(|column| column.len()).max()? {
        write_row(&mut text, columns.iter().map(|column| column.get(row).unwrap_or(&Value::Null)));
    }
    Some(text)
}

/// The first line of a table, if its columns can hold squares. One column alone needs none.
fn header(names: &[&str]) -> Option<String> {
    match Vec::from_iter(names.iter().map(|name| Key::of(name)))[..] {
        [Some(Key::Square)] if names[0] != "to" => Some(String::new()),
        ref keys => Key::give_squares(keys).then(|| names.join("|") + "|\n"),
    }
}

fn write_row<'a>(text: &mut String, cells: impl IntoIterator<Item = &'a Value>) {
    for cell in cells {
        write_scalars(text, cell);
        text.push('|');
    }
    text.push('\n');
}
