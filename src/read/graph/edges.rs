//! A link on each line, as networkx or a spreadsheet writes it. A name alone is a vertex.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{DIRECTED, Draft, Line, at};
use crate::run::error::{Error, invalid};

/// What may stand between the columns. Failing these, it is blanks.
const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// The names of the two columns in a header, less any blanks and underscores.
const HEADERS: [[&str; 2]; 8] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["start", "end"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["fromnode", "tonode"],
];

/// The most lines of titles before a header.
const MOST_TITLES: usize = 5;

/// The fields of a line, after its number.
type Row = (usize, Vec<String>);

pub(super) fn read(lines: &[Line]) -> Result<Draft, Error> {
    let mut draft = Draft::default();
    let mut rows = rows(lines);
    if let Some((number, _)) = rows.iter().find(|(_, row)| is_directed(row)) {
        return Err(at(*number, DIRECTED));
    }
    match rows
        .iter()
        .take(MOST_TITLES + 1)
        .enumerate()
        .find_map(|(index, (_, row))| Some((index, header(row)?)))
    {
        Some((index, columns)) => {
            rows.drain(..=index);
            for (_, row) in &mut rows {
                *row = columns.iter().filter_map(|&own| row.get(own).cloned()).collect();
            }
        }
        None => {
            rows.iter_mut()
                .for_each(|(_, row)| row.retain(|field| !["", "-", "--"].contains(&&**field)));
            draft.notes.extend(skip_title(&mut rows)?);
            draft.notes.extend(drop_weights(&mut rows)?);
        }
    }
    let names = || rows.iter().flat_map(|(_, row)| row).filter(|name| !name.is_empty());
    // Numbers go in their own order, and other names in that of the file.
    if names().all(|name| is_whole(name)) {
        let numbers = names().unique().sorted_by_key(|name| name.parse::<i64>().ok());
        numbers.into_iter().try_for_each(|name| draft.named(name).map(drop))?;
    }
    for (_, row) in &rows {
        let places: Vec<usize> = row
            .iter()
            .filter(|name| !name.is_empty())
            .map(|name| draft.named(name))
            .try_collect()?;
        draft.links.extend(places.into_iter().collect_tuple::<(usize, usize)>());
    }
    if draft.links.is_empty() && draft.names.len() != 1 {
        return Err(invalid!(
            "there is no link here: write two names on each line, like `a b` or `a,b`"
        ));
    }
    require_unlike(&draft.names).map(|()| draft)
}

/// Refuses two names that may be one, typed twice. Short ones, like `a` and `A`, are meant to differ.
fn require_unlike(names: &[String]) -> Result<(), Error> {
    let mut seen = FxHashMap::default();
    for name in names {
        let plain = String::from_iter(name.trim_end_matches('.').nfkc());
        let is_word = plain.chars().filter(|own| own.is_alphabetic()).count() > 2;
        if let Some(other) = seen.insert(if is_word { plain.to_lowercase() } else { plain }, name) {
            return Err(invalid!(
                "{other:?} and {name:?} may be one vertex or two: spell them alike, or rename one"
            ));
        }
    }
    Ok(())
}

fn is_whole(field: &str) -> bool {
    field.parse::<i64>().is_ok()
}

fn rows(lines: &[Line]) -> Vec<Row> {
    let is_remark =
        |line: &str| ["#", "%", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark));
    let lines = lines.iter().copied().filter(|(_, line)| !is_remark(line)).collect_vec();
    let parts = |line: &str, separator| {
        fields(line, separator).iter().filter(|own| !own.is_empty()).count()
    };
    let is_usual = |&separator: &Option<char>| {
        let sample = &lines[..lines.len().min(1000)];
        let parted = sample.iter().filter(|(_, line)| parts(line, separator) > 1).count();
        // Lines that hold one name say nothing either way.
        parted > 0
            && parted
                >= sample
                    .iter()
                    .filter(|(_, line)| parts(line, separator) == 1 && parts(line, None) > 1)
                    .count()
    };
    let separator = SEPARATORS.into_iter().map(Some).find(is_usual).flatten();
    let rows = lines.iter().map(|&(number, line)| (number, fields(line, separator)));
    let mut rows = rows.filter(|(_, row)| row.iter().any(|field| !field.is_empty())).collect_vec();
    // Each link may be one word, like `(1, 2)` or `a-b`.
    let halves = |(_, row): &Row| {
        let word = row.iter().exactly_one().ok()?.trim_end_matches(',');
        let inside = word.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
        let halves = inside.map_or_else(
            || fields(&word.replace("--", "-"), Some('-')),
            |own| fields(own, Some(',')),
        );
        (halves.len() == 2).then_some(halves)
    };
    if let Some(all) = rows.iter().map(halves).collect::<Option<Vec<_>>>() {
        rows.iter_mut().zip(all).for_each(|((_, row), halves)| *row = halves);
    }
    rows
}

/// Splits at a separator or else at blanks, but not within quotes or brackets.
fn fields(line: &str, separator: Option<char>) -> Vec<String> {
    let (mut fields, mut field, mut depth, mut is_quoted) =
        (Vec::new(), String::new(), 0_u32, false);
    let mut symbols = line.chars().peekable();
    while let Some(symbol) = symbols.next() {
        match symbol {
            '"' if is_quoted && symbols.next_if_eq(&'"').is_none() => is_quoted = false,
            '"' if !is_quoted && field.trim().is_empty() => is_quoted = true,
            _ if is_quoted => field.push(symbol),
            '#' if separator.is_none() && field.is_empty() => break,
            _ if depth == 0 && separator.map_or(symbol.is_whitespace(), |own| own == symbol) => {
                fields.push(std::mem::take(&mut field).trim().to_owned());
            }
            _ => {
                depth = (depth + u32::from("([{".contains(symbol)))
                    .saturating_sub(u32::from(")]}".contains(symbol)));
                field.push(symbol);
            }
        }
    }
    fields.push(field.trim().to_owned());
    fields.retain(|field| separator.is_some() || !field.is_empty());
    fields
}

/// An arrow says so, and so does the column for that in Gephi's files.
fn is_directed(row: &[String]) -> bool {
    row.iter().take(2).any(|field| field.contains("->") || field.contains('→'))
        || row.iter().skip(2).any(|field| field.eq_ignore_ascii_case("directed"))
}

/// The columns of the two ends, if this is a header.
fn header(row: &[String]) -> Option<[usize; 2]> {
    let column = |name: &str| {
        row.iter().position(|own| own.replace([' ', '_'], "").eq_ignore_ascii_case(name))
    };
    HEADERS.iter().find_map(|[one, other]| Some([column(one)?, column(other)?]))
}

/// Takes out a first row that is no link, and refuses one that may or may not be.
fn skip_title(rows: &mut Vec<Row>) -> Result<Option<String>, Error> {
    let [(number, first), rest @ ..] = &rows[..] else { return Ok(None) };
    let names = || rest.iter().flat_map(|(_, row)| row.iter().take(2));
    let (is_apart, has_numbers) =
        (!names().any(|name| first.contains(name)), names().all(|name| is_whole(name)));
    let numbers: Option<Vec<usize>> = first.iter().map(|own| own.parse().ok()).collect();
    let has_sizes = |vertices: usize, links: usize| {
        links == rest.len()
            && names().all(|name| name.parse::<usize>().is_ok_and(|own| own <= vertices))
    };
    let is_title = match numbers.as_deref() {
        _ if rest.len() < 2 => false,
        Some(&[vertices, links])
            if has_sizes(vertices, links)
                && links >= vertices
                && names().unique().count() == vertices =>
        {
            true
        }
        Some(&[vertices, links]) if has_sizes(vertices, links) => {
            return Err(at(
                *number,
                "this may be a link, or the numbers of vertices and links: move it down, or delete it",
            ));
        }
        Some(&[vertices]) if has_numbers && names().unique().count() == vertices => true,
        _ if !is_apart || first.iter().all(|own| is_whole(own)) && has_numbers => false,
        _ if has_numbers || first.len() > rest[0].1.len().max(2) => true,
        _ => {
            return Err(at(
                *number,
                "this may be a title, or vertices that are linked to no others: begin it with #, or move it down",
            ));
        }
    };
    let note = is_title.then(|| format!("line {number} is taken for a heading"));
    rows.drain(..usize::from(is_title));
    Ok(note)
}

/// Cuts each row down to its link, if what follows can only be weights or networkx's attributes.
fn drop_weights(rows: &mut [Row]) -> Result<Option<String>, Error> {
    rows.iter_mut()
        .for_each(|(_, row)| _ = row.pop_if(|last| last.starts_with('{') && last.ends_with('}')));
    let Some(&(number, _)) = rows.iter().find(|(_, row)| row.len() > 2) else { return Ok(None) };
    let weights = || rows.iter().filter_map(|(_, row)| row.get(2));
    let are_numbers = rows.iter().all(|(_, row)| row.len() == 3 && row[2].parse::<f64>().is_ok());
    let names = rows.iter().flat_map(|(_, row)| row.iter().take(2)).counts();
    let may_be_vertices = weights().any(|own| names.contains_key(own)) && !weights().all_equal();
    if !are_numbers || may_be_vertices {
        return Err(at(
            number,
            "there are more than two columns: keep one link on a line, or head its columns `source` and `target`",
        ));
    }
    rows.iter_mut().for_each(|(_, row)| row.truncate(2));
    Ok(Some("the third column is taken for weights, which play no part".to_owned()))
}
