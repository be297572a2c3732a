//! The tours in a JSON text, however deep, and its grid of clues or its map. Each is written out as
//! plain text for the other readers.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::{Deserializer, Map, Value};

use super::caption::Caption;
use super::problem::Problem;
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
pub(crate) struct JsonTour {
    /// The first byte of the outermost value that holds it.
    pub(crate) at: usize,
    /// The board that it says it is on.
    pub(crate) board: Option<Board>,
    pub(crate) text: Result<String, Problem>,
}

impl JsonTour {
    /// The tours of a text that is one JSON value or a stream of objects, with at most a few words
    /// around. Any other text gives none.
    pub(crate) fn all(text: &str) -> Vec<Self> {
        if !text.contains(['[', '{']) || is_large(text) && !is_stream(text) {
            return Vec::new();
        }
        let (mut search, mut values, mut words) = (Search::default(), 0, String::new());
        while search.at < text.len() && words.len() <= MOST_PROSE {
            let rest = &text[search.at..];
            let line = rest.split_inclusive(['\n', '\r']).next().unwrap_or(rest);
            let indent = line.len() - line.trim_start().len();
            if !(line[indent..].starts_with('{') || line[indent..].starts_with('[') && values == 0)
            {
                words.push_str(&line[indent..]);
                search.at += line.len();
                continue;
            }
            let mut stream = Deserializer::from_str(rest).into_iter::<Value>();
            match stream.next() {
                Some(Ok(value)) => search.value(&value, None),
                _ if values == 0 => return Vec::new(),
                _ => search.found(None, Err(Problem::new("this line is not whole JSON"))),
            }
            search.at +=
                Some(stream.byte_offset()).filter(|&end| end > indent).unwrap_or(line.len());
            values += 1;
        }
        // A number or a square outside the JSON may be a step, unless it is in a sentence.
        let is_prose = |line: &str| {
            tokens(line)
                .is_ok_and(|all| 2 * all.iter().filter(|t| t.is_value()).count() <= all.len())
        };
        let is_json = words.len() <= MOST_PROSE && words.lines().all(is_prose);
        if is_json { search.tours } else { Vec::new() }
    }
}

/// An array of rows, alone or in an object.
pub(crate) struct JsonGrid {
    pub(crate) text: String,
    /// The board that the object names.
    pub(crate) board: Option<Board>,
    pub(crate) caption: Caption,
}

impl JsonGrid {
    /// There is none in a text that does not look like JSON.
    pub(crate) fn read(text: &str) -> Result<Option<Self>, Problem> {
        let object = text.find('{').zip(text.rfind('}')).and_then(|(from, to)| text.get(from..=to));
        let json: Value =
            match serde_json::from_str(if is_large(text) { "" } else { object.unwrap_or(text) }) {
                Ok(json) => json,
                Err(error) if object.is_some_and(|object| object.contains("\":")) => {
                    return Err(Problem::new(format!("this is not whole JSON: {error}")));
                }
                Err(_) => return Ok(None),
            };
        let members = ["clues", "puzzle", "map", "grid", "board"].map(|name| &json[name]);
        let rows = members.into_iter().chain([&json]).find_map(Value::as_array);
        let line = |value: &Value| match value {
            Value::String(line) if line.chars().count() > 2 => Some(format!("{line}\n")),
            _ => value.is_array().then(|| row(value)),
        };
        let Some(text) = rows.and_then(|rows| rows.iter().map(line).collect()) else {
            return Ok(None);
        };
        let board = json["board"].as_str().map(str::parse::<Board>).transpose()?;
        let (piece, wrap) = board.as_ref().map(|b| (b.piece(), b.wrap())).unwrap_or_default();
        let caption = Caption { piece, wrap, ..Caption::default() };
        let caption = caption.with(("kind", json["kind"].as_str().unwrap_or("all")))?;
        Ok(Some(Self { text, board, caption }))
    }
}

fn is_large(text: &str) -> bool {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    text.len() > MOST_NESTED && (count(b"[{") > MOST_NESTED || count(b",") > MOST_VALUES)
}

/// Whether a text has an object on each line, so that few values are held at once.
fn is_stream(text: &str) -> bool {
    text.lines().all(|line| line.starts_with('{') && line.len() < MOST_NESTED || line.is_empty())
}

#[derive(Default)]
struct Search {
    at: usize,
    tours: Vec<JsonTour>,
}

impl Search {
    fn found(&mut self, board: Option<&Board>, text: Result<String, Problem>) {
        self.tours.push(JsonTour { at: self.at, board: board.cloned(), text });
    }

    fn value(&mut self, value: &Value, board: Option<&Board>) {
        match value {
            Value::Object(members) => self.object(members, board),
            Value::Array(items) => match rows(items) {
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
            let may_be_tour = !matches!(name.as_str(), "holes" | "notes")
                && !value.is_string()
                && !is_step(value);
            if is_tour(&member) && value.as_array().is_some_and(Vec::is_empty) {
                let message = format!("there is no tour here: `{name}` is empty");
                self.found(board, Err(Problem::new(message)));
            } else if is_tour(&member) || !has_tours && may_be_tour {
                self.value(value, board);
            }
        }
    }
}

/// Whether a string is a list of squares, and no sentence.
fn is_listed(text: &str) -> bool {
    text.len() > 2 * STEP
        && tokens(text)
            .is_ok_and(|all| all.len() > STEP && all.iter().all(|t| t.is_value() || t.is_sign()))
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

/// The scalars of some values, with blanks between.
fn scalars<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let mut text = String::new();
    let mut write = |scalar: &Value| {
        let blanked = |symbol| if matches!(symbol, '\n' | '\r' | '|') { ' ' } else { symbol };
        match scalar.as_str() {
            Some(string) => text.extend(string.chars().map(blanked)),
            None => write!(text, "{scalar}").expect("a string takes any write"),
        }
        text.push(' ');
        true
    };
    values.into_iter().all(|value| each_scalar(value, &mut write));
    text
}

/// An array as a line with bars around its cells, and any other value as one such cell.
fn row(value: &Value) -> String {
    let cells = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    format!("|{}|\n", cells.chunks(1).map(scalars).join("|"))
}

/// The members of an object, and of those inside it, whose names are keys.
fn keyed(value: &Value) -> Vec<(&str, &Value)> {
    let members =
        value.as_object().into_iter().flatten().flat_map(|(name, member)| match Key::of(name) {
            _ if member.is_object() => keyed(member),
            key => Vec::from_iter(key.filter(|_| is_step(member)).map(|_| (name.as_str(), member))),
        });
    members.collect()
}

/// An object like `{"x": 0, "y": 0}` as a line of labelled values, if they give a square.
fn labelled(item: &Value) -> Option<String> {
    let members = keyed(item);
    let keys = Vec::from_iter(members.iter().map(|(name, _)| Key::of(name)));
    let mut labelled = members.iter().map(|(name, value)| format!("{name}: {}", scalars([*value])));
    let is_name = keys == [Some(Key::Square)] && members[0].0 != "name";
    (is_name || Key::give_squares(&keys)).then(|| labelled.join("") + "\n")
}

/// An object like `{"x": [0, 1], "y": [0, 2]}` as a table.
fn columns(members: &Map<String, Value>) -> Option<String> {
    let keyed = members.iter().filter(|(name, value)| value.is_array() && Key::of(name).is_some());
    let keys = keyed.clone().map(|(name, _)| Key::of(name)).collect_vec();
    let rows = keyed.clone().filter_map(|(_, column)| column.as_array()).map(Vec::len).max()?;
    let cells = |row: usize| keyed.clone().map(|(_, column)| scalars([&column[row]])).join("|");
    let header = || keyed.clone().map(|(name, _)| name).join("|");
    Key::give_squares(&keys).then(|| format!("{}\n{}", header(), (0..rows).map(cells).join("\n")))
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
    let line = |item: &Value| {
        labelled(item)
            .or_else(|| (is_row(item) || is_step(item) && !is_tour(item)).then(|| row(item)))
    };
    let text = match items.iter().all(is_list) {
        true => scalars(items),
        false => items.iter().map(line).collect::<Option<String>>()?,
    };
    Some(text).filter(|text| text.bytes().any(|byte| byte.is_ascii_digit()))
}
