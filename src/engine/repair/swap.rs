//! The simplest weld. Two loops that run side by side become one when two links cross over:
//!
//! ```text
//! a — b      a   b
//!        →   |   |
//! c — d      c   d
//! ```

use super::cover::Cover;
use crate::engine::course::Course;
use crate::engine::meter::Meter;
use crate::graph::Vertex;
use crate::run::watch::Stopped;

/// Makes such swaps while there are any. Gives the squares, off the largest loop, that are still
/// a move from another loop.
pub(super) fn swap_all(
    course: &Course,
    cover: &mut Cover,
    meter: &mut Meter,
) -> Result<Vec<Vertex>, Stopped> {
    let mut loops = Loops::new(cover);
    let largest = loops.largest();
    let mut border: Vec<Vertex> =
        course.squares().filter(|&vertex| loops.of(vertex) != largest).collect();
    meter.add(2 * course.len())?;
    loop {
        let before = border.len();
        let mut kept = 0;
        for place in 0..before {
            let a = border[place];
            meter.add(course.moves(a).len())?;
            for c in course.moves(a) {
                if loops.of(a) != loops.of(c) && swap(course, cover, a, c) {
                    loops.unite(a, c);
                }
            }
            border[kept] = a;
            kept += usize::from(course.moves(a).any(|c| loops.of(a) != loops.of(c)));
        }
        border.truncate(kept);
        if kept == before {
            return Ok(border);
        }
    }
}

fn swap(course: &Course, cover: &mut Cover, a: Vertex, c: Vertex) -> bool {
    let may_link = |b: Vertex, d: Vertex| course.neighbours(b.max(d)).any(|next| next == b.min(d));
    let mut pairs = cover.partners(a).flat_map(|b| cover.partners(c).map(move |d| (b, d)));
    let Some((b, d)) = pairs.find(|&(b, d)| may_link(b, d)) else { return false };
    drop(pairs);
    cover.unlink(a, b);
    cover.unlink(c, d);
    cover.link(a, c);
    cover.link(b, d);
    true
}

/// Which loop each vertex is on, as loops are united.
struct Loops {
    first_loops: Vec<u32>,
    /// For each loop, one that it was welded to, or itself; and for those, their sizes.
    welded_to: Vec<u32>,
    sizes: Vec<usize>,
}

impl Loops {
    fn new(cover: &Cover) -> Self {
        let (mut first_loops, mut sizes) = (vec![u32::MAX; cover.len()], Vec::new());
        for vertex in Vertex::all(cover.len()) {
            if first_loops[vertex] == u32::MAX {
                let label = sizes.len() as u32;
                sizes.push(cover.follow(vertex).map(|member| first_loops[member] = label).count());
            }
        }
        Self { first_loops, welded_to: (0..sizes.len() as u32).collect(), sizes }
    }

    fn largest(&self) -> usize {
        (0..self.sizes.len()).max_by_key(|&label| self.sizes[label]).unwrap_or(0)
    }

    fn of(&self, vertex: Vertex) -> usize {
        let mut label = self.first_loops[vertex];
        while self.welded_to[label as usize] != label {
            label = self.welded_to[label as usize];
        }
        label as usize
    }

    /// The smaller joins the larger, which keeps [`Self::of`] short.
    fn unite(&mut self, one: Vertex, other: Vertex) {
        let mut labels = [self.of(one), self.of(other)];
        labels.sort_by_key(|&label| self.sizes[label]);
        let [smaller, larger] = labels;
        self.welded_to[smaller] = larger as u32;
        self.sizes[larger] += self.sizes[smaller];
    }
}
