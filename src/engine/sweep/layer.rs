//! A count for every pairing of every profile, and how one such layer is made from another.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::census::Profiles;
use super::number::Format;
use super::pager::{Block, Pager};
use super::pool::Buffer;
use super::profile::{HUB, Profile};
use crate::run::error::Error;

/// The most bytes and profiles of a [`Piece`], unless one profile is larger. It should stay in the
/// processor's cache while each way is added to it.
const PIECE_BYTES: usize = 128 << 10;
const PIECE_PROFILES: usize = 1024;

/// A layer is made in this many waves at most, after each of which the spent part of its source
/// is given back.
pub(super) const WAVES: usize = 16;

/// Where the counts of each profile lie.
pub(super) struct Shape {
    pub(super) profiles: Profiles,
    pub(super) format: Format,
    /// Whether there are counts where the hub has both its links.
    pub(super) has_full_hub: bool,
    /// For each profile, its block and its first count there.
    pub(super) places: Vec<(u32, u32)>,
    /// The profiles of each block, cut into pieces.
    blocks: Vec<Vec<Piece>>,
}

/// Some adjacent profiles of one block: what a thread takes at once.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) profiles: Range<usize>,
    pub(super) bytes: usize,
}

impl Shape {
    pub(super) fn new(
        profiles: &Profiles,
        format: Format,
        has_full_hub: bool,
        pager: &Pager,
    ) -> Self {
        let (per_piece, per_block) = (PIECE_BYTES / format.bytes(), pager.block / format.bytes());
        let mut places = Vec::with_capacity(profiles.list().len());
        let (mut blocks, mut pieces) = (Vec::new(), Vec::new());
        // The first profile of the piece, and the counts in it and in its block.
        let (mut first, mut in_piece, mut in_block) = (0, 0, 0);
        for (index, &profile) in profiles.list().iter().enumerate() {
            let states = states(profile, has_full_hub);
            let ends_block = in_block + states > per_block && in_block > 0;
            if ends_block || in_piece >= per_piece || index - first == PIECE_PROFILES {
                pieces.push(Piece { profiles: first..index, bytes: in_piece * format.bytes() });
                (first, in_piece) = (index, 0);
            }
            if ends_block {
                blocks.push(std::mem::take(&mut pieces));
                in_block = 0;
            }
            places.push((blocks.len() as u32, in_block as u32));
            (in_piece, in_block) = (in_piece + states, in_block + states);
        }
        pieces.push(Piece { profiles: first..places.len(), bytes: in_piece * format.bytes() });
        blocks.extend((!places.is_empty()).then_some(pieces));
        Self { profiles: profiles.clone(), format, has_full_hub, places, blocks }
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.blocks.iter().flatten()
    }

    /// The first and the last profile of each block.
    pub(super) fn spans(&self) -> impl Iterator<Item = [Profile; 2]> {
        self.blocks.iter().map(|pieces| {
            [pieces[0].profiles.start, pieces[pieces.len() - 1].profiles.end - 1]
                .map(|i| self.profiles.list()[i])
        })
    }

    /// Some profiles as runs that lie in one block: the first of each, and its counts.
    pub(super) fn runs(&self, profiles: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        let mut end = profiles.start;
        self.places[profiles].chunk_by(|one, next| one.0 == next.0).map(move |run| {
            end += run.len();
            let last = states(self.profiles.list()[end - 1], self.has_full_hub);
            (end - run.len(), (run[run.len() - 1].1 - run[0].1) as usize + last)
        })
    }

    fn bytes(&self, block: usize) -> usize {
        self.blocks[block].iter().map(|piece| piece.bytes).sum()
    }
}

fn states(profile: Profile, has_full_hub: bool) -> usize {
    if has_full_hub || !profile.is_full_at(HUB) { profile.states() } else { 0 }
}

/// Clones share their counts.
#[derive(Clone)]
pub(super) struct Layer {
    pub(super) shape: Arc<Shape>,
    /// A block that is spent is gone.
    blocks: Vec<Option<Arc<Block>>>,
    /// Every bit that is set in some count, word by word.
    pub(super) peaks: Vec<u64>,
}

/// When each block of a new layer is made, and until when each block of its source is read.
pub(super) struct Timetable {
    pub(super) made: Vec<u64>,
    pub(super) last_read: Vec<u64>,
}

impl Layer {
    /// The layer in which this profile, which has no ends, counts 1.
    pub(super) fn one(pager: &Pager, profile: Profile, format: Format) -> Result<Self, Error> {
        let layer =
            Self::read(pager, Shape::new(&Profiles::one(profile), format, true, pager), |count| {
                count.fill(0);
                count[if cfg!(target_endian = "little") { 0 } else { format.bytes() - 1 }] = 1;
                Ok(())
            });
        Ok(Self { peaks: vec![1], ..layer? })
    }

    /// A layer whose blocks `read` gives in turn. It has no peaks, which residues do not need.
    pub(super) fn read(
        pager: &Pager,
        shape: Shape,
        mut read: impl FnMut(&mut [u8]) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        pager.begin_layer();
        let mut blocks = Vec::new();
        for (block, bytes) in (0..shape.blocks.len()).map(|block| (block, shape.bytes(block))) {
            pager.watcher.carry_on()?;
            let mut buffer = pager.take(bytes)?;
            read(&mut buffer.bytes_mut()[..bytes])?;
            blocks.push(Some(pager.keep(block, buffer, bytes)));
        }
        Ok(Self { shape: Arc::new(shape), blocks, peaks: Vec::new() })
    }

    /// Gives `write` the blocks in turn.
    pub(super) fn write(
        &self,
        pager: &Pager,
        mut write: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        (0..self.blocks.len()).try_for_each(|block| {
            // The last layer of a pass, which is one block, holds its answer.
            if block > 0 {
                pager.watcher.carry_on()?;
            }
            write(&self.block(pager, block as u32)?.bytes()[..self.shape.bytes(block)])
        })
    }

    /// Whether it is too large to stay in the processor's caches.
    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.blocks.len() > 4
    }

    pub(super) fn block(&self, pager: &Pager, block: u32) -> Result<Arc<Buffer>, Error> {
        pager.read(
            self.blocks[block as usize].as_ref().expect("a block is kept until its last read"),
        )
    }

    /// What `read` makes of so many counts, from the first of one profile on, within its block.
    pub(super) fn with_counts<T>(
        &self,
        pager: &Pager,
        (profile, states): (usize, usize),
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Error> {
        let ((block, first), bytes) = (self.shape.places[profile], self.shape.format.bytes());
        Ok(read(&self.block(pager, block)?.bytes()[first as usize * bytes..][..states * bytes]))
    }

    /// Makes a new layer from this one, whose memory goes back to the pool as it is spent. `fill`
    /// writes the counts of a piece, and gives their peaks.
    pub(super) fn derive(
        mut self,
        pager: &Pager,
        shape: Shape,
        Timetable { made, last_read }: Timetable,
        fill: impl Fn(&Self, &Shape, &Piece, &mut [u8]) -> Result<Vec<u64>, Error> + Sync,
    ) -> Result<Self, Error> {
        let mut order: Vec<usize> = (0..shape.blocks.len()).collect();
        order.sort_by_key(|&block| made[block]);
        let all: usize = order.iter().map(|&block| shape.bytes(block)).sum();
        let per_wave = (all / WAVES).min(pager.most_at_once()).max(2 * pager.block);
        pager.begin_layer();
        let (mut blocks, mut peaks) = (vec![None; order.len()], vec![0; shape.format.limbs()]);
        let mut order = order.into_iter().peekable();
        while let Some(&first) = order.peek() {
            let spent =
                self.blocks.iter_mut().zip(&last_read).filter(|&(_, &last)| last < made[first]);
            spent.for_each(|(block, _)| *block = None);
            let (mut wave, mut bytes) = (Vec::new(), 0);
            while let Some(block) = order.next_if(|_| bytes < per_wave) {
                bytes += shape.bytes(block);
                wave.push(block);
            }
            let take = |block: usize| Ok((block, pager.take(shape.bytes(block))?));
            let mut wave: Vec<_> = wave.into_par_iter().map(take).collect::<Result<_, Error>>()?;
            let mut tasks: Vec<(&Piece, &mut [u8])> = Vec::new();
            for (block, buffer) in &mut wave {
                let mut rest = buffer.bytes_mut();
                tasks.extend(
                    shape.blocks[*block]
                        .iter()
                        .filter_map(|piece| Some((piece, rest.split_off_mut(..piece.bytes)?))),
                );
            }
            let filled = tasks
                .into_par_iter()
                .with_max_len(1)
                .map(|(piece, counts)| fill(&self, &shape, piece, counts));
            for found in filled.collect::<Result<Vec<Vec<u64>>, Error>>()? {
                peaks.iter_mut().zip(found).for_each(|(peak, found)| *peak |= found);
            }
            for (block, buffer) in wave {
                blocks[block] = Some(pager.keep(block, buffer, shape.bytes(block)));
            }
        }
        Ok(Self { shape: Arc::new(shape), blocks, peaks })
    }
}
