//! Saving a layer now and then, so that a long pass that is cut off can go on from there.
//!
//! A file is words: those of a layer, of each of its chunks and their numbers, and then a checksum.
//! It only saves time: one that is damaged, or from another release, is passed over.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytemuck::{cast_slice, cast_slice_mut};
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::crew::Crew;
use super::half::Half;
use super::layer::{Chunk, Layer};
use super::numbers::Numbers;
use super::profile::Profile;
use super::row::Peak;
use super::scratch::{SAVED, Scratch};
use crate::run::error::Error;

/// The CRC-32 of any bytes that end in their own, with the lowest byte first.
const SOUND: u32 = 0x2144_df1c;

/// The saved layers of the halves of one task.
pub(crate) struct Bookmarks<'a> {
    scratch: &'a Scratch,
    every: Duration,
    last: Mutex<Instant>,
    /// Whether they hold enough work to be left for another run.
    are_dear: AtomicBool,
}

/// The place of one half's saved layer.
pub(super) struct Bookmark<'a> {
    all: &'a Bookmarks<'a>,
    name: String,
}

impl<'a> Bookmarks<'a> {
    pub(crate) fn new(scratch: &'a Scratch, every: Duration) -> Self {
        let are_dear = scratch.has_saved().into();
        Self { scratch, every, last: Mutex::new(Instant::now()), are_dear }
    }

    /// Removes them, once the task is recorded.
    pub(crate) fn finish(self) {
        self.are_dear.store(false, Relaxed);
    }

    pub(super) fn of(&'a self, half: &Half, crew: &Crew) -> Bookmark<'a> {
        let strides = Vec::from_iter(half.stages.iter().map(|stage| &stage.stride));
        let key = FxBuildHasher.hash_one((env!("CARGO_PKG_VERSION"), crew.radix, strides));
        Bookmark { all: self, name: format!("{SAVED}{key:016x}") }
    }
}

impl Bookmark<'_> {
    /// Saves a layer, if it is time to.
    pub(super) fn offer(&self, layer: &Layer, crew: &Crew) -> Result<(), Error> {
        let (Bookmarks { scratch, every, last, are_dear }, pager) = (self.all, crew.pager);
        if last.lock().elapsed() < *every {
            return Ok(());
        }
        let (draft, mut checksum) = (scratch.path("draft"), crc32fast::Hasher::new());
        let mut file = BufWriter::new(File::create(&draft).map_err(Error::io(&draft))?);
        let mut write = |words: &[u64]| {
            checksum.update(cast_slice(words));
            file.write_all(cast_slice(words)).map_err(Error::io(&draft))
        };
        let (limbs, bits) = layer.numbers.as_ref().map_or((0, 0), |own| (own.limbs, own.bits));
        let Layer { steps, ref chunks, peak: Peak { counts, packed }, .. } = *layer;
        write(&[steps as u64, chunks.len() as u64, counts, packed, limbs as u64, bits.into()])?;
        for (place, chunk) in chunks.iter().enumerate() {
            pager.watcher.carry_on()?;
            let Chunk { span: [first, last], len, states, block, words } = chunk.open(pager)?;
            write(&[first.0, last.0, len as u64, states as u64, words.len() as u64])?;
            write(&block.words()[words])?;
            if let Some(numbers) = &layer.numbers {
                write(
                    &numbers.open(place, pager)?.expect("each state has a count").words()
                        [..states * limbs],
                )?;
            }
        }
        let saved = file.write_all(&checksum.finalize().to_le_bytes()).and_then(|()| file.flush());
        let saved = saved.and_then(|()| crate::run::disk::sync(file.get_ref()));
        saved
            .and_then(|()| fs::rename(&draft, scratch.path(&self.name)))
            .map_err(Error::io(&draft))?;
        *last.lock() = Instant::now();
        are_dear.store(true, Relaxed);
        Ok(())
    }

    /// The layer that was saved, if any.
    pub(super) fn resume(&self, crew: &Crew) -> Option<Layer> {
        let (path, pager) = (self.all.scratch.path(&self.name), crew.pager);
        let (mut file, mut checksum) =
            (BufReader::new(File::open(path).ok()?), crc32fast::Hasher::new());
        while let bytes @ [_, ..] = file.fill_buf().ok().filter(|_| !pager.watcher.should_stop())? {
            checksum.update(bytes);
            let len = bytes.len();
            file.consume(len);
        }
        file.rewind().ok().filter(|()| checksum.finalize() == SOUND)?;
        let [steps, chunks, counts, packed, limbs, bits] = words(&mut file).ok()?;
        let mut numbers = Numbers { limbs: limbs as usize, bits: bits as u32, blocks: Vec::new() };
        let mut layer = Layer {
            chunks: Vec::new(),
            steps: steps as usize,
            peak: Peak { counts, packed },
            numbers: None,
        };
        pager.begin_layer();
        for place in 0..chunks as usize {
            let [first, last, len, states, size] = words(&mut file).ok()?;
            let mut block = |words: u64| {
                let (bytes, mut buffer) =
                    (8 * words as usize, pager.take_snug(8 * words as usize).ok()?);
                file.read_exact(&mut buffer.bytes_mut()[..bytes]).ok()?;
                Some(pager.keep(!place, buffer, bytes))
            };
            let (span, [len, states]) =
                ([first, last].map(Profile), [len, states].map(|own| own as usize));
            layer.chunks.push(Chunk {
                span,
                len,
                states,
                block: block(size)?,
                words: 0..size as usize,
            });
            if limbs > 0 {
                numbers.blocks.push(OnceLock::from(block(states as u64 * limbs)?));
            }
        }
        Some(Layer { numbers: (limbs > 0).then_some(numbers), ..layer })
    }
}

fn words<const N: usize>(file: &mut impl Read) -> io::Result<[u64; N]> {
    let mut words = [0; N];
    file.read_exact(cast_slice_mut(&mut words)).map(|()| words)
}

impl Drop for Bookmarks<'_> {
    fn drop(&mut self) {
        if !self.are_dear.load(Relaxed) {
            self.scratch.remove(|name| name.starts_with(SAVED));
        }
    }
}
