//! A board that is any undirected graph: one row of named squares, and a list of their links.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::{Board, Square};
use crate::run::error::{Error, invalid};

/// The vertices of a graph, each in its own column. Two are equal whatever their titles.
#[derive(Debug)]
pub(super) struct Wiring {
    pub(super) title: String,
    /// Empty if they are the numbers from 0, which keeps a stream of many graphs small.
    names: Vec<String>,
    /// In the order of their names.
    sorted: Vec<Square>,
    /// Whether every name is one plain word.
    pub(super) has_words: bool,
    /// The neighbours of each, in order.
    near: Vec<Box<[Square]>>,
    crossing: OnceLock<Vec<Square>>,
}

impl Board {
    /// The most vertices of a graph.
    pub const MAX_VERTICES: usize = 30_000;

    /// The most bytes in the name of one.
    pub(crate) const MAX_NAME: usize = 200;

    /// An undirected graph, whose vertices are the squares of one row, in the order of their
    /// `names`. A link is two places among those, from 0. One that comes again, or that joins a
    /// vertex to itself, changes nothing. A piece or a wrap has no effect on it.
    ///
    /// ```
    /// use destrier::{Board, Counter, Question, Unwatched};
    ///
    /// let links = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    /// let board = Board::of_graph("tetrahedron", ["n", "e", "s", "w"], links)?;
    /// let counts = Counter::new().count(&Question::new(board), &Unwatched)?;
    /// assert_eq!(counts.cycles(), Some(&3_u8.into()));
    /// # Ok::<(), destrier::Error>(())
    /// ```
    pub fn of_graph(
        title: &str,
        names: impl IntoIterator<Item = impl ToString>,
        links: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        let names = names.into_iter().take(Self::MAX_VERTICES + 1);
        let mut names = Vec::from_iter(names.map(|name| name.to_string()));
        let count = names.len();
        Self::require_vertices(count)?;
        if names.iter().enumerate().all(|(index, name)| *name == index.to_string()) {
            names = Vec::new();
        }
        let sorted = (0..names.len()).sorted_by_key(|&index| &names[index]).collect_vec();
        if let Some(two) = sorted.windows(2).find(|two| names[two[0]] == names[two[1]]) {
            return Err(invalid!("two vertices have the name {}", names[two[0]]));
        }
        names.iter().try_for_each(|name| require_name(name))?;
        let mut near = vec![Vec::new(); count];
        for (one, other) in links.into_iter().filter(|(one, other)| one != other) {
            if one.max(other) >= count {
                return Err(invalid!("a link leads to vertex {} of {count}", one.max(other) + 1));
            }
            near[one].push(vertex(other));
            near[other].push(vertex(one));
        }
        let is_word = |name: &String| name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        let wiring = Wiring {
            title: title.replace(char::is_control, "\u{fffd}"),
            has_words: names.iter().all(is_word),
            names,
            sorted: sorted.into_iter().map(vertex).collect(),
            near: near.into_iter().map(|own| own.into_iter().sorted().dedup().collect()).collect(),
            crossing: OnceLock::new(),
        };
        Ok(Self::wired(wiring.into()))
    }

    /// Refuses a graph with so many vertices.
    pub(crate) fn require_vertices(count: usize) -> Result<(), Error> {
        let refusal = || invalid!("a graph must have from 1 to {} vertices", Self::MAX_VERTICES);
        (1..=Self::MAX_VERTICES).contains(&count).then_some(()).ok_or_else(refusal)
    }

    /// Whether it came from [`Self::of_graph`], and so has no grid.
    pub fn is_graph(&self) -> bool {
        self.wiring.is_some()
    }

    /// The squares of a graph in an order that crosses it. `search` finds that once, for the graph
    /// as it was made, and every board that came from that one shares it.
    pub(crate) fn crossing(&self, search: fn(&Self) -> Vec<Square>) -> Option<&[Square]> {
        let wiring = self.wiring.as_ref()?;
        Some(wiring.crossing.get_or_init(|| search(&Self::wired(Arc::clone(wiring)))))
    }
}

fn vertex(index: usize) -> Square {
    Square::new(0, index as u16)
}

fn require_name(name: &str) -> Result<(), Error> {
    let flaw = if name.is_empty() || name.len() > Board::MAX_NAME {
        format!("must have from 1 to {} bytes", Board::MAX_NAME)
    } else if name.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER) {
        "has a character that is no text".to_owned()
    } else {
        return Ok(());
    };
    Err(invalid!("the name of the vertex {:?} {flaw}", String::from_iter(name.chars().take(20))))
}

impl Wiring {
    pub(super) fn len(&self) -> usize {
        self.near.len()
    }

    /// A square that is no vertex has none.
    #[inline]
    pub(super) fn near(&self, square: Square) -> &[Square] {
        self.near.get(usize::from(square.col())).filter(|_| square.row() == 0).map_or(&[], |n| n)
    }

    pub(super) fn name(&self, square: Square) -> String {
        let name = self.names.get(usize::from(square.col()));
        name.map_or_else(|| square.col().to_string(), String::clone)
    }

    pub(super) fn find(&self, name: &str) -> Option<Square> {
        if self.names.is_empty() {
            return name.parse().ok().map(vertex).filter(|&own| self.name(own) == name);
        }
        let name_of = |own: &Square| self.names[usize::from(own.col())].as_str();
        self.sorted.binary_search_by_key(&name, name_of).ok().map(|index| self.sorted[index])
    }
}

impl PartialEq for Wiring {
    fn eq(&self, other: &Self) -> bool {
        (&self.names, &self.near) == (&other.names, &other.near)
    }
}

impl Eq for Wiring {}

impl Hash for Wiring {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.near.hash(state);
    }
}
