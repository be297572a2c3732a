//! Warnsdorff's rule: go to the unvisited neighbour that has the fewest *exits*, which are its own
//! unvisited neighbours. The caller breaks the ties.

use crate::graph::{Graph, Vertex};
use crate::run::watch::{Stopped, Watcher};

/// Added to the exits of a visited vertex, so that it never has the fewest.
const VISITED: u16 = 1 << 15;

/// One run of the rule.
#[derive(Clone)]
pub(crate) struct Greedy<'a> {
    graph: &'a Graph,
    exits: Vec<u16>,
    /// The most neighbours of any vertex.
    widest: usize,
}

impl<'a> Greedy<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        let exits = Vec::from_iter(graph.vertices().map(|at| graph.neighbours(at).len() as u16));
        Self { graph, widest: exits.iter().copied().max().unwrap_or(0).into(), exits }
    }

    /// Follows the rule from `at` until it stops, and calls `visit` with each later vertex.
    /// `break_tie` gets the vertex that it stands on, and two or more of its neighbours in order.
    #[inline]
    pub(crate) fn run(
        mut self,
        mut at: Vertex,
        mut break_tie: impl FnMut(&Self, Vertex, &mut [Vertex]) -> Vertex,
        mut visit: impl FnMut(Vertex),
        watcher: &dyn Watcher,
    ) -> Result<(), Stopped> {
        let mut tied = vec![at; self.widest];
        for round in 0.. {
            watcher.poll(round)?;
            self.exits[at] += VISITED;
            let (mut fewest, mut ties) = (VISITED - 1, 0);
            // Written without branches, since these would be as good as random.
            for next in self.graph.neighbours(at) {
                self.exits[next] -= 1;
                let exits = self.exits[next];
                ties = if exits < fewest { 0 } else { ties };
                fewest = fewest.min(exits);
                tied[ties] = next;
                ties += usize::from(exits == fewest);
            }
            at = match ties {
                0 => break,
                1 => tied[0],
                _ => break_tie(&self, at, &mut tied[..ties]),
            };
            visit(at);
        }
        Ok(())
    }

    /// The sum of the exits of a vertex's unvisited neighbours.
    pub(crate) fn exits_beyond(&self, vertex: Vertex) -> usize {
        let exits = self.graph.neighbours(vertex).map(|next| self.exits[next]);
        exits.filter(|&exits| exits < VISITED).map(usize::from).sum()
    }
}
