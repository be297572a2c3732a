//! How tasks are handed to rayon.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::graph::Bitboard;
use crate::run::dice::Dice;

/// How many tasks a search of `vertices` should have, at least. A small one needs only enough for
/// 64 cores; on a large one each must also be a small step of the progress bar.
pub(crate) fn wanted(vertices: Bitboard) -> usize {
    if vertices.len() <= 38 { 256 } else { 4096 }
}

/// Shuffles, the same way every time.
pub(crate) fn shuffle<T>(items: &mut [T]) {
    Dice::new(0).shuffle(items);
}

/// Replaces every task by its `children`, ply by ply, until they are as many as `wanted` or too
/// small. They are then shuffled, so that those done are a fair sample of those to come.
pub(crate) fn split<T: Copy, I: Iterator<Item = T>>(
    mut tasks: Vec<(usize, T)>,
    wanted: usize,
    is_small: impl Fn(T) -> bool,
    children: impl Fn(T) -> I,
) -> Vec<(usize, T)> {
    while tasks.len() < wanted && tasks.first().is_some_and(|&(_, task)| !is_small(task)) {
        let keeping_pair = |(pair, task)| children(task).map(move |child| (pair, child));
        tasks = tasks.into_iter().flat_map(keeping_pair).collect();
    }
    shuffle(&mut tasks);
    tasks
}

/// The indices of some tasks. They are handed out in order, which progress estimates rely on.
pub(crate) struct Queue {
    next: AtomicUsize,
    len: usize,
}

impl Queue {
    pub(crate) fn take(&self) -> Option<usize> {
        Some(self.next.fetch_add(1, Relaxed)).filter(|&index| index < self.len)
    }
}

/// Runs `worker` on each thread of the current pool, to share a queue of `len` tasks.
/// If one fails, the others are handed no more.
pub(crate) fn run<E: Send>(
    len: usize,
    worker: impl Fn(&Queue) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let queue = Queue { next: AtomicUsize::new(0), len };
    let workers = (0..rayon::current_num_threads().min(len)).into_par_iter().with_max_len(1);
    workers.try_for_each(|_| worker(&queue).inspect_err(|_| queue.next.store(len, Relaxed)))
}
