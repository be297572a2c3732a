//! How tasks are handed to rayon.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::board::Bitboard;

/// How many tasks a search of `cells` should have, at least. A small one needs only enough for
/// 64 cores; on a large one each must also be a small step of the progress bar.
pub(super) fn wanted(cells: Bitboard) -> usize {
    if cells.len() <= 38 { 256 } else { 4096 }
}

/// Shuffles, the same way every time.
pub(super) fn shuffle<T>(items: &mut [T]) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for last in (1..items.len()).rev() {
        items.swap(last, random.next_u32() as usize % (last + 1));
    }
}

/// Runs `work` on every task, on the current pool, and stops at an error. Each thread has one
/// `room` to work in. Tasks begin in the order given, which progress estimates rely on.
pub(super) fn run<T: Sync, R, E: Send>(
    tasks: &[T],
    room: impl Fn() -> R + Sync,
    work: impl Fn(&mut R, &T) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let workers = rayon::current_num_threads().min(tasks.len());
    (0..workers).into_par_iter().with_max_len(1).try_for_each(|_| {
        let mut room = room();
        while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
            if failed.load(Relaxed) {
                break;
            }
            work(&mut room, task).inspect_err(|_| failed.store(true, Relaxed))?;
        }
        Ok(())
    })
}
