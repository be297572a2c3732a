//! Graphs, in whichever format a text has. Those that name their format are read here, and any other
//! text is a list of [`edges`].

mod edges;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::board::{Board, Square};
use crate::run::error::{Error, invalid};

/// The most graphs in a stream, and the most links in them all.
const MOST_GRAPHS: usize = 500_000;
const MOST_LINKS: usize = 10_000_000;

const DIRECTED: &str = "this is a directed graph, and a tour here may take each link either way";

/// A line that is not blank, after its number.
type Line<'a> = (usize, &'a str);

/// The graphs of a text, and what was assumed in reading it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Graphs {
    /// There is at least one, and only graph6 has more.
    pub boards: Vec<Board>,
    /// A sentence for each thing that was assumed or left out.
    pub notes: Vec<String>,
}

/// Reads an edge list, DIMACS, TSPLIB's HCP, networkx's node-link JSON, or graph6. A graph has this
/// `title`, or in graph6 its own line.
///
/// ```
/// let graphs = destrier::read::read_graphs("source,target\nRome,Oslo\nOslo,Bern", "trip")?;
/// assert_eq!(graphs.boards[0].square_count(), 3);
/// # Ok::<(), destrier::Error>(())
/// ```
pub fn read_graphs(text: &str, title: &str) -> Result<Graphs, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let lines = Vec::from_iter((1..).zip(lines).filter(|(_, line)| !line.trim().is_empty()));
    let has = |test: fn(&str) -> bool| lines.iter().any(|(_, line)| test(line));
    let draft = if let Ok(json @ Value::Object(_)) = serde_json::from_str(text) {
        node_link(&json)?
    } else if has(|line| {
        keyword(line).0 == "EDGE_DATA_SECTION"
            || keyword(line).0 == "DIMENSION" && line.contains(':')
    }) {
        tsplib(&lines)?
    } else if has(|line| problem(line).is_some()) {
        dimacs(&lines)?
    } else if let Some(boards) = graph6_stream(&lines)? {
        return Ok(Graphs { boards, notes: Vec::new() });
    } else {
        edges::read(&lines)?
    };
    draft.finish(title)
}

fn at(number: usize, problem: impl std::fmt::Display) -> Error {
    invalid!("line {number}: {problem}")
}

/// A graph as it is read.
#[derive(Default)]
struct Draft {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
    links: Vec<(usize, usize)>,
    /// Those that every tour must take.
    fixed: Vec<(usize, usize)>,
    notes: Vec<String>,
}

impl Draft {
    /// With vertices from 1 to `count`.
    fn numbered(count: usize) -> Result<Self, Error> {
        Board::require_vertices(count)?;
        Ok(Self {
            names: (1..=count).map(|number| number.to_string()).collect(),
            ..Self::default()
        })
    }

    /// The place of one of those.
    fn number(&self, word: &str) -> Result<usize, String> {
        let place = word.parse::<usize>().ok().filter(|own| (1..=self.names.len()).contains(own));
        let word = String::from_iter(word.chars().take(20));
        let refusal = || {
            format!("the header has vertices from 1 to {}, and {word:?} is none", self.names.len())
        };
        place.map(|own| own - 1).ok_or_else(refusal)
    }

    /// The place of a vertex, which may be new.
    fn named(&mut self, name: &str) -> Result<usize, Error> {
        if !self.places.contains_key(name) {
            self.places.insert(name.to_owned(), self.names.len());
            self.names.push(name.to_owned());
            Board::require_vertices(self.names.len())?;
        }
        Ok(self.places[name])
    }

    fn finish(mut self, title: &str) -> Result<Graphs, Error> {
        require_links(self.links.len())?;
        if let Some(&(own, _)) = self.links.iter().find(|(one, other)| one == other) {
            self.notes.push(format!(
                "no tour can take a loop, as at {}, so those are left out",
                self.names[own]
            ));
        }
        let board =
            Board::of_graph(title, self.names, self.links.into_iter().chain(self.fixed.clone()))?;
        let link =
            |(one, other): (usize, usize)| [one, other].map(|place| Square::new(0, place as u16));
        Ok(Graphs {
            boards: vec![board.with_used(self.fixed.into_iter().map(link))?],
            notes: self.notes,
        })
    }
}

fn require_links(count: usize) -> Result<(), Error> {
    (count <= MOST_LINKS)
        .then_some(())
        .ok_or_else(|| invalid!("there are more than {MOST_LINKS} links"))
}

fn node_link(json: &Value) -> Result<Draft, Error> {
    let refusal = || {
        invalid!(
            "JSON needs `nodes` that have an `id`, and `edges` that have a `source` and a `target`"
        )
    };
    let (nodes, edges) =
        (json["nodes"].as_array(), json["edges"].as_array().or(json["links"].as_array()));
    let ((nodes, edges), mut draft) = (nodes.zip(edges).ok_or_else(refusal)?, Draft::default());
    let name = |value: &Value| match value {
        Value::Null => Err(refusal()),
        Value::String(name) => Ok(name.clone()),
        other => Ok(other.to_string()),
    };
    if json["directed"] == true {
        return Err(invalid!("{DIRECTED}"));
    }
    for (index, node) in nodes.iter().enumerate() {
        if draft.named(&name(&node["id"])?)? != index {
            return Err(invalid!("two vertices have the name {}", node["id"]));
        }
    }
    for edge in edges {
        let place = |end: &str| {
            let place = draft.places.get(&name(&edge[end])?).copied();
            place.ok_or_else(|| {
                invalid!("an edge leads to {}, which is not among the nodes", edge[end])
            })
        };
        draft.links.push((place("source")?, place("target")?));
    }
    Ok(draft)
}

/// A line's first word in capitals, and what follows that and any colon.
fn keyword(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find([':', ' ', '\t']).unwrap_or(line.len()));
    (word.to_ascii_uppercase(), rest.trim_start_matches([':', ' ', '\t']))
}

fn tsplib(lines: &[Line]) -> Result<Draft, Error> {
    let (mut draft, mut is_adjacency, mut is_ended) = (None, false, false);
    // Whether the open section is of the fixed edges, and the vertex whose links are being given.
    let (mut section, mut from) = (None, None);
    for &(number, line) in lines {
        let (word, rest) = keyword(line);
        match (&*word, draft.as_mut().zip(section)) {
            ("TYPE", _) if !rest.eq_ignore_ascii_case("HCP") => {
                return Err(at(
                    number,
                    "only the type HCP is a graph: the others of TSPLIB have distances",
                ));
            }
            ("DIMENSION", None) => {
                draft = Some(
                    Draft::numbered(rest.parse().unwrap_or(0))
                        .map_err(|error| at(number, error))?,
                );
            }
            ("EDGE_DATA_FORMAT", _) => is_adjacency = rest.eq_ignore_ascii_case("ADJ_LIST"),
            ("EDGE_DATA_SECTION" | "FIXED_EDGES" | "FIXED_EDGES_SECTION", _) => {
                (section, is_ended) = (Some(word.starts_with('F')), false);
            }
            ("EOF", _) => {
                is_ended = true;
                break;
            }
            (_, Some((draft, is_fixed))) => {
                for word in line.split_whitespace() {
                    let (is_list, next) = (is_adjacency && !is_fixed, draft.number(word));
                    let links = if is_fixed { &mut draft.fixed } else { &mut draft.links };
                    match (word, from) {
                        ("-1", None) => (section, is_ended) = (None, true),
                        ("-1", _) if is_list => from = None,
                        (_, None) => from = Some(next.map_err(|problem| at(number, problem))?),
                        (_, Some(own)) => {
                            links.push((own, next.map_err(|problem| at(number, problem))?));
                            from = from.filter(|_| is_list);
                        }
                    }
                }
            }
            _ if word.starts_with(|first: char| first.is_ascii_digit()) => {
                return Err(at(
                    number,
                    "links must follow DIMENSION and EDGE_DATA_SECTION, and come before its -1",
                ));
            }
            _ => {}
        }
    }
    let cut_short = || invalid!("the file is cut short: its links must end in -1");
    let mut draft = draft.filter(|_| is_ended && from.is_none()).ok_or_else(cut_short)?;
    draft.notes.extend(draft.fixed.first().map(|_| "every tour takes its fixed edges".to_owned()));
    Ok(draft)
}

/// The vertices and the edges of a line like `p edge 5 7`.
fn problem(line: &str) -> Option<(usize, usize)> {
    let (mark, kind, vertices, edges) = line.split_whitespace().collect_tuple()?;
    let is_problem = mark.eq_ignore_ascii_case("p") && kind.chars().all(char::is_alphabetic);
    vertices.parse().ok().zip(edges.parse().ok()).filter(|_| is_problem)
}

fn dimacs(lines: &[Line]) -> Result<Draft, Error> {
    let (mut draft, mut promised) = (Draft::default(), None);
    for &(number, line) in lines {
        let lower = line.to_ascii_lowercase();
        match (&lower.split_whitespace().collect_vec()[..], promised, problem(line)) {
            (["c" | "n", ..], ..) => {}
            (_, None, Some((vertices, edges))) => {
                (draft, promised) =
                    (Draft::numbered(vertices).map_err(|error| at(number, error))?, Some(edges));
            }
            (["a", ..], Some(_), _) => return Err(at(number, DIRECTED)),
            (["e", one, other] | ["e", one, other, _] | [one, other], Some(_), _) => {
                let place = |word: &str| draft.number(word).map_err(|problem| at(number, problem));
                draft.links.push((place(one)?, place(other)?));
            }
            ([first, ..], ..)
                if *first != "e" && promised.is_none() || first.starts_with(['#', '%']) => {}
            _ => {
                return Err(at(
                    number,
                    "DIMACS has one line like `p edge 5 7`, and then those like `e 1 2`",
                ));
            }
        }
    }
    // Some files give each link both ways round, and count either the lines or the links.
    let different =
        draft.links.iter().map(|&(one, other)| (one.min(other), one.max(other))).unique().count();
    match promised.filter(|edges| ![draft.links.len(), different].contains(edges)) {
        Some(edges) => {
            Err(invalid!("the header has {edges} edges, and the file has {}", draft.links.len()))
        }
        None => Ok(draft),
    }
}

/// None unless the first line is graph6.
fn graph6_stream(lines: &[Line]) -> Result<Option<Vec<Board>>, Error> {
    // The programs of nauty begin their remarks with `>`.
    let lines =
        lines.iter().map(|&(number, line)| (number, line.trim().trim_start_matches(">>graph6<<")));
    let is_remark =
        |line: &str| line.is_empty() || line.starts_with(['>', '#']) && !line.starts_with(">>");
    let lines = lines.filter(|(_, line)| !is_remark(line)).collect_vec();
    let is_coded =
        |code: &str| !code.is_empty() && code.bytes().all(|byte| (63..=126).contains(&byte));
    let other = |line: &str, mark: char, header: &str| {
        line.starts_with(header) || line.strip_prefix(mark).is_some_and(is_coded)
    };
    match lines.first() {
        Some(&(number, line)) if other(line, '&', ">>digraph6") => {
            return Err(at(number, DIRECTED));
        }
        Some(&(number, line)) if other(line, ':', ">>sparse6") => {
            return Err(at(number, "this is sparse6: `copyg -g` makes graph6 of it"));
        }
        Some(_) if lines.iter().take(2).all(|(_, line)| is_coded(line)) => {}
        _ => return Ok(None),
    }
    if lines.len() > MOST_GRAPHS {
        return Err(invalid!("there are more than {MOST_GRAPHS} graphs: split the stream"));
    }
    let mut links = 0;
    let board = |&(number, line): &Line| {
        let digits = line.bytes().map(|byte| usize::from(byte.wrapping_sub(63))).collect_vec();
        let (count, digits) = match digits[..] {
            [63, high, middle, low, ref rest @ ..] => (high << 12 | middle << 6 | low, rest),
            _ => (digits[0], &digits[1..]),
        };
        if !is_coded(line) || digits.len() != (count * count.saturating_sub(1) / 2).div_ceil(6) {
            return Err(at(
                number,
                "this is neither a whole graph in graph6, nor a link of two names",
            ));
        }
        links += digits.iter().map(|digit| digit.count_ones() as usize).sum::<usize>();
        require_links(links)?;
        let pairs = (1..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let bits =
            digits.iter().flat_map(|digit| (0..6).rev().map(move |bit| digit >> bit & 1 == 1));
        let links = pairs.zip(bits).filter_map(|(link, is_set)| is_set.then_some(link));
        Board::of_graph(line, 0..count, links).map_err(|error| at(number, error))
    };
    lines.iter().map(board).try_collect().map(Some)
}
