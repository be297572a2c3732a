//! Tails that need no search: those of one position serve for all its mirror images.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::tails::Tail;
use crate::engine::position::Position;
use crate::graph::{Layout, Symmetry};

/// The tails of 6×6 fit in this. Once it is spent, new ones are not kept.
const MOST_BYTES: usize = 24 << 20;

/// A larger board has so many tails that those kept would save next to nothing.
const MOST_SQUARES: usize = 36;

/// The tails found so far, under every image of their position.
pub(super) struct Images {
    symmetries: Vec<Symmetry>,
    known: Mutex<Known>,
}

struct Known {
    images: FxHashMap<Position, Image>,
    spare_bytes: usize,
}

/// The tails of a position that was searched, and which symmetry takes it to this one.
#[derive(Clone)]
struct Image {
    tails: Arc<[Tail]>,
    symmetry: usize,
}

impl Images {
    /// An empty store, if the board is small enough to gain by one. It takes the memory that the
    /// finder, which the knight hardly needs on such a board, would take on another.
    pub(super) fn new(layout: &Layout) -> Option<Self> {
        let is_small = layout.board().is_flat_knight() && layout.vertices().len() <= MOST_SQUARES;
        is_small.then(|| Self::within(layout, MOST_BYTES))
    }

    fn within(layout: &Layout, spare_bytes: usize) -> Self {
        let known = Mutex::new(Known { images: FxHashMap::default(), spare_bytes });
        Self { symmetries: layout.symmetries(), known }
    }

    /// The tails of `position`, in order: mapped from those of an image, or else found by `search`.
    pub(super) fn tails(
        &self,
        position: Position,
        search: impl FnOnce() -> Vec<Tail>,
    ) -> Vec<Tail> {
        self.recall(position).unwrap_or_else(|| {
            let tails = search();
            self.keep(position, &tails);
            tails
        })
    }

    fn recall(&self, position: Position) -> Option<Vec<Tail>> {
        let image = self.known.lock().images.get(&position)?.clone();
        let (mut tails, symmetry) = (image.tails.to_vec(), &self.symmetries[image.symmetry]);
        tails.iter_mut().for_each(|tail| tail.reflect(symmetry));
        tails.sort_unstable_by_key(Tail::rank);
        Some(tails)
    }

    fn keep(&self, position: Position, tails: &[Tail]) {
        // A hash table may be half empty.
        let entries = 2 * self.symmetries.len() * size_of::<(Position, Image)>();
        let mut known = self.known.lock();
        let Some(spare_bytes) = known.spare_bytes.checked_sub(size_of_val(tails) + entries) else {
            return;
        };
        known.spare_bytes = spare_bytes;
        let tails: Arc<[Tail]> = tails.into();
        for (index, symmetry) in self.symmetries.iter().enumerate() {
            let image = Image { tails: Arc::clone(&tails), symmetry: index };
            known.images.insert(position.image(symmetry), image);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::engine::plan::opening;
    use crate::list::tails::one_by_one;
    use crate::question::Question;

    #[test]
    fn one_start_of_each_class_is_searched_if_there_is_room_and_the_tails_are_the_same() {
        let question = Question::new(Board::new(5, 5).unwrap());
        let layout = Layout::new(question.board()).unwrap();
        let vertices = |tails: Vec<Tail>| -> Vec<Vec<_>> {
            tails.iter().map(|tail| tail.vertices().take(24).collect()).collect()
        };
        // 12,000 bytes hold the 304 tours of a corner, and no other start's.
        for (bytes, wanted) in [(MOST_BYTES, 6), (12_000, 15), (0, 25)] {
            let (images, mut searches) = (Images::within(&layout, bytes), 0);
            for start in question.starts() {
                let position = opening(&layout, &question, start);
                let tails = images.tails(position, || {
                    searches += 1;
                    one_by_one(&layout, position)
                });
                assert_eq!(vertices(tails), vertices(one_by_one(&layout, position)));
            }
            assert_eq!(searches, wanted, "in {bytes} bytes");
        }
    }
}
