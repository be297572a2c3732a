//! Many runs of the plain rule, with each tie a fair draw.

use rayon::prelude::*;

use crate::board::Square;
use crate::engine::course::{Graph, Node};
use crate::run::dice::Dice;
use crate::run::watch::{Stopped, Watcher};
use crate::warnsdorff::Trials;

/// Added to the exits of a visited square. It passes any true number of them, by more than that.
const VISITED: u8 = 128;

/// About how many squares are walked between two questions to the watcher.
const BATCH_SQUARES: usize = 1 << 16;

/// How many of `runs` are tours. Each has its own draws, so the threads change nothing.
pub(super) fn run(
    graph: &Graph,
    start: Square,
    (runs, seed): (u32, u64),
    watcher: &dyn Watcher,
    on_runs: &(dyn Fn(u32) + Sync),
) -> Result<Trials, Stopped> {
    let exits: Vec<u8> = Node::all(graph.len()).map(|node| graph.moves(node).len() as u8).collect();
    let (first, batch) = (graph.path(&[start])[0], BATCH_SQUARES.div_ceil(graph.len()) as u32);
    let series = u64::from(start.row()) << 48 | u64::from(start.col()) << 32;
    let run_batch = |number: u32| {
        watcher.carry_on()?;
        let numbers = (number * batch..runs).take(batch as usize);
        let is_tour = |&run: &u32| {
            let dice = Dice::series(seed, series | u64::from(run));
            walk(graph, first, exits.clone(), dice) == graph.square_count()
        };
        let tours = numbers.clone().filter(is_tour).count();
        on_runs(numbers.len() as u32);
        Ok(tours as u64)
    };
    let tours = (0..runs.div_ceil(batch))
        .into_par_iter()
        .map(run_batch)
        .try_reduce(|| 0, |a, b| Ok(a + b))?;
    Ok(Trials { runs: runs.into(), tours })
}

/// The squares that one run visits. `exits` has each square's number of moves.
fn walk(graph: &Graph, mut at: Node, mut exits: Vec<u8>, mut dice: Dice) -> usize {
    let (mut squares, mut tied) = (1, vec![at; usize::from(VISITED)]);
    loop {
        exits[at] += VISITED;
        let (mut fewest, mut ties) = (VISITED - 1, 0);
        for next in graph.moves(at) {
            exits[next] -= 1;
            ties = if exits[next] < fewest { 0 } else { ties };
            fewest = fewest.min(exits[next]);
            tied[ties] = next;
            ties += usize::from(exits[next] == fewest);
        }
        at = match ties {
            0 => return squares,
            1 => tied[0],
            _ => tied[dice.below(ties)],
        };
        squares += 1;
    }
}
