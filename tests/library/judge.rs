//! A judge that shares nothing with the library: its own board, its own move rule and its own
//! counting. `Square` is only its pair of numbers, and `Kind` only three words.

use std::collections::{BTreeMap, BTreeSet};

use destrier::{Kind, Square};

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub(crate) rows: u16,
    pub(crate) cols: u16,
    pub(crate) leaps: Vec<(u16, u16)>,
    /// Whether the top and bottom edges are joined, and whether the left and right ones are.
    pub(crate) joined: [bool; 2],
    /// In reading order.
    pub(crate) squares: Vec<Square>,
    /// Any square, if there are none.
    pub(crate) starts: Vec<Square>,
    pub(crate) played: Vec<Square>,
    pub(crate) end: Option<Square>,
    pub(crate) kind: Kind,
}

impl Judge {
    pub(crate) fn is_move(&self, from: Square, to: Square) -> bool {
        let spans = |one: u16, other: u16, length: u16, side: u16, is_joined: bool| {
            let gaps = [one, other].map(|line| i32::from(line) * 2 - i32::from(one + other));
            let misses = gaps.map(|gap| gap - i32::from(length));
            misses
                .iter()
                .any(|&miss| if is_joined { miss % i32::from(side) == 0 } else { miss == 0 })
        };
        let goes = |down: u16, across: u16| {
            spans(from.row(), to.row(), down, self.rows, self.joined[0])
                && spans(from.col(), to.col(), across, self.cols, self.joined[1])
        };
        from != to && self.leaps.iter().any(|&(a, b)| goes(a, b) || goes(b, a))
    }

    /// In reading order.
    pub(crate) fn neighbours(&self, from: Square) -> Vec<Square> {
        self.squares.iter().copied().filter(|&to| self.is_move(from, to)).collect()
    }

    pub(crate) fn is_path(&self, path: &[Square]) -> bool {
        path.iter().all(|square| self.squares.contains(square))
            && path.iter().collect::<BTreeSet<_>>().len() == path.len()
            && path.windows(2).all(|step| self.is_move(step[0], step[1]))
    }

    pub(crate) fn is_closed(&self, tour: &[Square]) -> bool {
        tour.len() > 2 && self.is_move(tour[tour.len() - 1], tour[0])
    }

    /// Whether these squares are one of the tours asked for.
    pub(crate) fn answers(&self, path: &[Square]) -> bool {
        path.len() == self.squares.len()
            && (self.starts.is_empty() || self.starts.contains(&path[0]))
            && path.starts_with(&self.played)
            && self.end.is_none_or(|end| end == path[path.len() - 1])
            && self.kind != if self.is_closed(path) { Kind::Open } else { Kind::Closed }
            && self.is_path(path)
    }

    /// Calls `visit` with every path that extends `path`, itself included, in ascending order.
    pub(crate) fn extend(&self, path: &[Square], visit: &mut impl FnMut(&[Square])) {
        type Near = BTreeMap<Square, Vec<Square>>;
        fn go(near: &Near, path: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
            visit(path);
            for &next in &near[&path[path.len() - 1]] {
                if !path.contains(&next) {
                    path.push(next);
                    go(near, path, visit);
                    path.pop();
                }
            }
        }
        let near = self.squares.iter().map(|&square| (square, self.neighbours(square))).collect();
        go(&near, &mut path.to_vec(), visit);
    }

    /// The squares on which a tour may start, in reading order.
    pub(crate) fn possible_starts(&self) -> Vec<Square> {
        let chosen = if self.played.is_empty() { &self.starts[..] } else { &self.played[..1] };
        self.squares.iter().copied().filter(|s| chosen.is_empty() || chosen.contains(s)).collect()
    }

    /// The tours asked for, in ascending order.
    pub(crate) fn tours(&self) -> Vec<Vec<Square>> {
        let mut tours = Vec::new();
        for start in self.possible_starts() {
            let first = if self.played.is_empty() { &[start][..] } else { &self.played };
            self.extend(first, &mut |path| tours.extend(self.answers(path).then(|| path.to_vec())));
        }
        tours
    }

    /// Each start and end that have a tour, and how many.
    pub(crate) fn by_ends(&self) -> Vec<(Square, Square, u64)> {
        let mut counts: BTreeMap<(Square, Square), u64> = BTreeMap::new();
        for tour in self.tours() {
            *counts.entry((tour[0], tour[tour.len() - 1])).or_default() += 1;
        }
        counts.into_iter().map(|((start, end), tours)| (start, end, tours)).collect()
    }

    /// Each reflection, rotation and shift round joined edges that keeps squares and moves.
    pub(crate) fn symmetries(&self) -> BTreeSet<BTreeMap<Square, Square>> {
        let (rows, cols) = (self.rows, self.cols);
        let shifts = |side: u16, is_joined: bool| 0..if is_joined { side } else { 1 };
        let mut all = BTreeSet::new();
        for way in 0..if rows == cols { 8 } else { 4 } {
            for down in shifts(rows, self.joined[0]) {
                for across in shifts(cols, self.joined[1]) {
                    let image = |&square: &Square| {
                        let row = if way & 1 == 0 { square.row() } else { rows - 1 - square.row() };
                        let col = if way & 2 == 0 { square.col() } else { cols - 1 - square.col() };
                        let (row, col) = if way & 4 == 0 { (row, col) } else { (col, row) };
                        (square, Square::new((row + down) % rows, (col + across) % cols))
                    };
                    all.insert(self.squares.iter().map(image).collect());
                }
            }
        }
        all.retain(|map: &BTreeMap<Square, Square>| {
            map.values().all(|image| self.squares.contains(image))
                && map.iter().all(|(&a, &x)| {
                    map.iter().all(|(&b, &y)| self.is_move(a, b) == self.is_move(x, y))
                })
        });
        let (given, mut fresh) = (all.clone(), Vec::from_iter(all.clone()));
        // Only on a square cylinder can two of them make a new one.
        while let Some(map) = fresh.pop().filter(|_| self.joined[0] != self.joined[1]) {
            let made = given.iter().map(|then| map.iter().map(|(&a, x)| (a, then[x])).collect());
            fresh.extend(made.filter(|made: &BTreeMap<Square, Square>| all.insert(made.clone())));
        }
        all
    }
}
