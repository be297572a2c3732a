//! Saving a layer now and then, so that a long pass that is cut off can go on from there.
//!
//! A file is the words of a [`Place`], the blocks of its layer, and a checksum of both. It only
//! saves time: one that is damaged, or from another release, is passed over.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bytemuck::{cast_slice, cast_slice_mut};
use parking_lot::Mutex;

use super::layer::{Layer, Shape};
use super::pager::Pager;
use super::scratch::{SAVED, Scratch, check};
use crate::run::error::Error;

/// The saved layers of the passes of one task.
pub(crate) struct Bookmarks<'a> {
    scratch: &'a Scratch,
    every: Duration,
    last: Mutex<Instant>,
    /// Whether they hold enough work to be left for another run.
    are_dear: AtomicBool,
}

/// How far a pass has come.
pub(super) struct Place {
    /// The stage whose layer it has made.
    pub(super) stage: usize,
    /// The residues that it has found on the way.
    pub(super) sums: Vec<u64>,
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

    /// Saves the layer of the pass `key` if it is time to, or if it is the last, which is tiny.
    pub(super) fn offer(
        &self,
        key: u64,
        place: impl FnOnce() -> Place,
        layer: &Layer,
        pager: &Pager,
        is_last: bool,
    ) -> Result<(), Error> {
        if is_last {
            // A pass that has its answer must not lose it to a full disk.
            self.save(key, place(), layer, pager).ok();
        } else if self.last.lock().elapsed() >= self.every {
            self.save(key, place(), layer, pager)?;
            *self.last.lock() = Instant::now();
            self.are_dear.store(true, Relaxed);
        }
        Ok(())
    }

    fn save(&self, key: u64, place: Place, layer: &Layer, pager: &Pager) -> Result<(), Error> {
        let (draft, Place { stage, sums }) = (self.scratch.path("draft"), place);
        let mut file = File::create(&draft).map_err(Error::io(&draft))?;
        let mut checksum = crc32fast::Hasher::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes).map_err(Error::io(&draft))
        };
        write(cast_slice(&[&[stage as u64], &sums[..]].concat()))?;
        layer.write(pager, write)?;
        let saved = file
            .write_all(&checksum.finalize().to_le_bytes())
            .and_then(|()| crate::run::disk::sync(&file))
            .and_then(|()| fs::rename(&draft, self.scratch.path(&name(key))));
        saved.map_err(Error::io(&draft))
    }

    /// What was saved of the pass `key`, which has so many sums, and these shapes at its stages.
    pub(super) fn resume(
        &self,
        key: u64,
        sums: usize,
        shape: impl FnOnce(usize) -> Option<Shape>,
        pager: &Pager,
    ) -> Option<(Place, Layer)> {
        let path = self.scratch.path(&name(key));
        let (mut file, mut checksum) = (File::open(&path).ok()?, crc32fast::Hasher::new());
        let mut read = |bytes: &mut [u8]| -> io::Result<()> {
            file.read_exact(bytes).map(|()| checksum.update(bytes))
        };
        let mut words = vec![0_u64; 1 + sums];
        read(cast_slice_mut(&mut words)).ok()?;
        let stage = usize::try_from(words.remove(0)).ok()?;
        let layer =
            Layer::read(pager, shape(stage)?, |bytes| read(bytes).map_err(Error::io(&path)));
        let mut wanted = [0; 4];
        file.read_exact(&mut wanted).ok()?;
        check(checksum.finalize(), u32::from_le_bytes(wanted)).ok()?;
        Some((Place { stage, sums: words }, layer.ok()?))
    }
}

impl Drop for Bookmarks<'_> {
    fn drop(&mut self) {
        if !self.are_dear.load(Relaxed) {
            self.scratch.remove(|name| name.starts_with(SAVED));
        }
    }
}

fn name(key: u64) -> String {
    format!("{SAVED}{key:016x}")
}
