//! Loops through a table of places, with one bounds check for the whole table.

#![allow(unsafe_code)]

/// Places in a slice, in any order.
pub(crate) struct Picks {
    places: Box<[u16]>,
    /// One past the highest.
    reach: usize,
}

impl FromIterator<u16> for Picks {
    fn from_iter<I: IntoIterator<Item = u16>>(places: I) -> Self {
        let places: Box<[u16]> = places.into_iter().collect();
        Self { reach: places.iter().max().map_or(0, |&last| usize::from(last) + 1), places }
    }
}

impl Picks {
    #[inline(always)]
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> {
        self.places.iter().map(|&place| usize::from(place))
    }

    /// Adds the item at each place of `source` to the next of `target`.
    #[inline(always)]
    pub(crate) fn gather<T: Copy>(&self, source: &[T], target: &mut [T], add: impl Fn(T, T) -> T) {
        assert!(self.reach <= source.len());
        // SAFETY: it is given only this table's places, which are below `reach`.
        let item = |place: u16| unsafe { *source.get_unchecked(usize::from(place)) };
        let target = &mut target[..self.places.len()];
        // Several items are loaded before any is stored, so that they can be added as one vector.
        let (groups, last_places) = self.places.as_chunks::<GROUP>();
        let (sums, last_sums) = target.as_chunks_mut::<GROUP>();
        for (sums, places) in sums.iter_mut().zip(groups) {
            let mut added = *sums;
            for lane in 0..GROUP {
                added[lane] = add(added[lane], item(places[lane]));
            }
            *sums = added;
        }
        for (sum, &place) in last_sums.iter_mut().zip(last_places) {
            *sum = add(*sum, item(place));
        }
    }
}

const GROUP: usize = 8;
