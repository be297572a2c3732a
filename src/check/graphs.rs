//! The tours of a graph, which can only be lists of its names.

use itertools::Itertools;
use serde_json::{Deserializer, Value};

use super::judge::Judge;
use super::trial::Trial;
use super::verdict::Verdict;
use crate::board::{Board, Square};
use crate::read::vertices;
use crate::run::error::{Error, invalid};

/// What was made of a tour, after the number of its line.
type Written = (u64, Result<Vec<Square>, Error>);

impl Judge {
    /// There is always at least one outcome.
    pub(super) fn check_graph(
        &self,
        board: &Board,
        text: &str,
        first_line: u64,
    ) -> Vec<Result<Verdict, Error>> {
        let verdict = |(line, squares): Written| {
            let squares = squares.map_err(|error| invalid!("line {line}: {error}"))?;
            let verdict = Trial::of_squares(board, squares)
                .ok_or_else(|| invalid!("there is no tour here"))?
                .verdict;
            Ok(Verdict { line, ..self.graded(verdict) })
        };
        let all =
            in_json(board, text, first_line).unwrap_or_else(|| in_lines(board, text, first_line));
        all.into_iter().map(verdict).collect()
    }
}

/// Arrays of names, or objects with such `squares`.
fn in_json(board: &Board, text: &str, first_line: u64) -> Option<Vec<Written>> {
    let values: Vec<Value> = Deserializer::from_str(text).into_iter().try_collect().ok()?;
    let tour = |(line, value): (u64, &Value)| {
        let names = value.as_array().or(value["squares"].as_array())?;
        let quoted = names
            .iter()
            .map(|name| if name.is_string() { name.clone() } else { name.to_string().into() });
        Some((line, squares(board, &quoted.format(" ").to_string())))
    };
    (first_line..).zip(&values).map(tour).collect::<Option<_>>().filter(|_| !values.is_empty())
}

/// One tour over any lines, with or without the frame of TSPLIB or of CSV, or else one on each.
fn in_lines(board: &Board, text: &str, first_line: u64) -> Vec<Written> {
    let lines = (first_line..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim));
    let is_idle =
        |line: &str| line.is_empty() || line.starts_with('#') && board.square(line).is_none();
    let mut lines = lines.filter(|(_, line)| !is_idle(line)).collect_vec();
    if let Some(section) =
        lines.iter().position(|(_, line)| line.eq_ignore_ascii_case("TOUR_SECTION"))
    {
        lines = lines
            .drain(section + 1..)
            .take_while(|(_, line)| !["-1", "EOF"].contains(line))
            .collect();
    }
    let header = lines.first().map(|(_, line)| cells(line)).unwrap_or_default();
    let has_steps = header.starts_with(&["step".to_owned(), "square".to_owned()]);
    lines.drain(..usize::from(has_steps || header == ["start", "end", "kind", "squares"]));
    let read = |&(number, line): &(u64, &str)| {
        let squares = match &cells(line)[..] {
            // An apostrophe keeps a name from passing for a formula.
            [_, name, ..] if has_steps => {
                squares(board, name).or_else(|_| squares(board, name.trim_start_matches('\'')))
            }
            [_, _, kind, names]
                if ["open", "closed"].contains(&&**kind) && board.square(kind).is_none() =>
            {
                squares(board, names)
            }
            _ => squares(board, line),
        };
        (number, squares)
    };
    let all = lines.iter().map(read).collect_vec();
    let lens = || all.iter().map(|(_, squares)| squares.as_ref().map_or(0, Vec::len));
    let count = board.square_count();
    if lens().any(|len| len >= count) && all.len() > 1
        || lens().all(|len| 2 * len > count) && lens().sum::<usize>() > count + 1
    {
        return all;
    }
    let first = all
        .iter()
        .find(|(_, squares)| squares.is_err())
        .or(all.first())
        .map_or(first_line, |own| own.0);
    vec![(first, all.into_iter().map(|(_, squares)| squares).flatten_ok().collect())]
}

fn cells(line: &str) -> Vec<String> {
    let separator = if line.contains('\t') { b'\t' } else { b',' };
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(line.as_bytes());
    reader.records().flatten().flat_map(|row| row.iter().map(String::from).collect_vec()).collect()
}

fn squares(board: &Board, text: &str) -> Result<Vec<Square>, Error> {
    Ok(vertices::read(text, board)?.into_iter().map(|(square, _)| square).collect())
}
