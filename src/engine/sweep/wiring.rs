//! The wires of a step. Each leads from a state to the one that some way of the step makes of it.

use std::ops::Range;

use super::adder::is_too_thin;
use super::crew::Worker;
use super::layer::OpenChunk;
use super::pager::{Pager, Room};
use super::piece::Piece;
use super::profile::Profile;
use super::row::{Entry, Row, Sink, Term};
use crate::graph::lanes::{Kernel, Sieve};
use crate::run::error::Error;

/// The places of two states in their chunks: before the step, and after it.
pub(super) type Wire = [u32; 2];

/// The wires that one way leads from one chunk of the source.
#[derive(Clone)]
pub(super) struct Bundle {
    pub(super) chunk: usize,
    pub(super) way: usize,
    pub(super) wires: Range<usize>,
}

/// All the wires that lead to one chunk.
#[derive(Default)]
pub(super) struct Wiring {
    pub(super) bundles: Vec<Bundle>,
    pub(super) wires: Vec<Wire>,
    /// The count that each wire's source has in its row.
    pub(super) counts: Vec<u64>,
    /// For each pairing of a sparse row, its place in the chunk.
    places: Vec<u32>,
    room: Room,
}

/// The making of a worker's wiring, for the piece that is one chunk.
pub(super) struct Laying<'a, 'p> {
    pub(super) piece: Piece<'a, 'p>,
    pub(super) chunk: OpenChunk,
}

impl Kernel for Laying<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(self, sieve: impl Sieve) -> Result<(), Error> {
        let Self { mut piece, chunk } = self;
        let (sources, rows) = (piece.sources()?, chunk.rows());
        let runs = piece.find_edges(&sources, sieve);
        let Worker { writer, edges, wiring, profiles: targets, .. } = piece.worker;
        targets.clear();
        targets.extend(rows.profiles.iter().map(|&own| Profile(own)));
        edges.keep(targets);
        let mut lens = vec![0; runs.len()];
        edges.all().iter().for_each(|edge| lens[edge.run()] += edge.row(&runs).head.len);
        let mut all = 0;
        wiring.bundles.clear();
        for (&(_, chunk, way), len) in sources.iter().zip(lens) {
            wiring.bundles.push(Bundle { chunk, way, wires: all..all });
            all += len;
        }
        if all > wiring.wires.len() {
            wiring.room.require(20 * all + 4 * wiring.places.len(), writer.pager)?;
            (wiring.wires, wiring.counts) = (vec![[0; 2]; all + all / 4], vec![0; all + all / 4]);
        }
        let mut entries = Vec::new();
        for (index, edges) in edges.by_row().enumerate() {
            let row = rows.get(index);
            macro_rules! lay {
                ($place:expr) => {
                    for edge in edges {
                        wiring.lay(edge.term(&runs), edge.run(), row.pairings, $place);
                    }
                };
            }
            if row.is_dense() {
                lay!(|_, pairing| row.first + pairing);
            } else if is_too_thin(row.head.len, row.pairings) {
                row.list_all(&mut entries);
                (row.first.into()..).zip(&mut entries).for_each(|(place, entry)| entry.1 = place);
                entries.sort_unstable();
                lay!(
                    |_, own| entries[entries[1..].partition_point(|entry| entry.0 <= own)].1 as u32
                );
            } else {
                wiring.locate(row, writer.pager)?;
                lay!(|places, pairing| places[pairing as usize]);
            }
        }
        wiring.bundles.retain(|bundle| !bundle.wires.is_empty());
        Ok(())
    }
}

impl Wiring {
    /// Notes the places of a sparse row.
    #[inline(always)]
    fn locate(&mut self, row: Row, pager: &Pager) -> Result<(), Error> {
        struct Places<'a>(&'a mut [u32], u32);
        impl Sink for Places<'_> {
            #[inline(always)]
            fn take(self, entries: impl Iterator<Item = Entry>) {
                entries
                    .zip(self.1..)
                    .for_each(|((pairing, _), place)| self.0[pairing as usize] = place);
            }
        }
        if self.places.len() <= row.pairings {
            self.room.require(16 * self.wires.len() + 4 * row.pairings, pager)?;
            self.places = vec![0; row.pairings + 1];
        }
        row.give(Places(&mut self.places, row.first));
        Ok(())
    }

    /// Adds to a bundle the wires from a term to a row of so many pairings, whose `place` is given.
    #[inline(always)]
    fn lay(
        &mut self,
        term: Term,
        bundle: usize,
        pairings: usize,
        place: impl Fn(&[u32], u32) -> u32,
    ) {
        struct Wires<'a, F> {
            wires: &'a mut [Wire],
            counts: &'a mut [u64],
            from: u32,
            pairings: u32,
            place: F,
            end: &'a mut usize,
        }
        impl<F: Fn(u32) -> u32> Sink for Wires<'_, F> {
            #[inline(always)]
            fn take(self, entries: impl Iterator<Item = Entry>) {
                let (wires, mut len) = (&mut self.wires[*self.end..], 0);
                let counts = &mut self.counts[*self.end..][..wires.len()];
                // Each wire is kept or overwritten, so that no branch can be mispredicted.
                for ((pairing, count), from) in entries.zip(self.from..) {
                    (wires[len], counts[len]) = ([from, (self.place)(pairing)], count);
                    len += usize::from((count != 0) & (pairing < self.pairings));
                }
                *self.end += len;
            }
        }
        let Self { bundles, wires, counts, places, .. } = self;
        let (from, end, places) = (term.row.first, &mut bundles[bundle].wires.end, &places[..]);
        let place = move |pairing| place(places, pairing);
        term.give(Wires { wires, counts, from, pairings: pairings as u32, place, end });
    }
}
