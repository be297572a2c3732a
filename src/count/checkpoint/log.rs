//! Adding records to a checkpoint.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::read::{self, Loaded};
use super::{Journal, io_error, locked, refusal, write};
use crate::run::disk;
use crate::run::error::Error;

/// A killed process loses no record. A power cut can lose those written since the last sync.
const SYNC_EVERY: Duration = Duration::from_secs(1);

/// A checkpoint's file, which has its whole header.
#[derive(Debug)]
pub(super) struct Log {
    path: PathBuf,
    file: File,
    /// The checksum of the header.
    pub(super) seal: u32,
    pub(super) is_locked: bool,
    synced: Instant,
    failure: Option<io::ErrorKind>,
}

impl Log {
    /// Whether the file has a whole header, and so a plan of its own.
    pub(super) fn has_plan(path: &Path) -> Result<bool, Error> {
        match path.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                Err(refusal(path, "is not a plain file, so it cannot hold a checkpoint"))
            }
            Ok(_) => {
                Ok(read::is_sealed(&read::bytes(path, &File::open(path).map_err(io_error(path))?)?))
            }
            Err(_) => Ok(false),
        }
    }

    /// Opens the file, and gives what it says. If that is no more than the start of the header of
    /// `fresh`, the rest is written. If `check` finds a problem, the file is left as it was.
    pub(super) fn open(
        path: &Path,
        fresh: Option<Journal>,
        check: impl FnOnce(&Journal) -> Result<(), String>,
    ) -> Result<(Self, Journal), Error> {
        let file = File::options().read(true).append(true).create(true).open(path);
        let mut file = file.map_err(io_error(path))?;
        let is_locked = locked(path, file.try_lock())?;
        let bytes = read::bytes(path, &file)?;
        let fresh = fresh.map(|journal| (journal.header(), journal));
        let (journal, seal) = match fresh {
            Some(((header, seal), journal)) if header.as_bytes().starts_with(&bytes) => {
                let written = file.write_all(&header.as_bytes()[bytes.len()..]);
                written.and_then(|()| disk::sync(&file)).map_err(io_error(path))?;
                disk::sync_name(path);
                (journal, seal)
            }
            _ => {
                let Loaded { journal, seal, whole } = read::load(path, &bytes)?;
                check(&journal).map_err(|problem| refusal(path, problem))?;
                if whole < bytes.len() as u64 {
                    let writable = File::options().write(true).open(path);
                    writable.and_then(|file| file.set_len(whole)).map_err(io_error(path))?;
                }
                (journal, seal)
            }
        };
        let (path, synced) = (path.to_owned(), Instant::now());
        Ok((Self { path, file, seal, is_locked, synced, failure: None }, journal))
    }

    /// After a failure nothing more is written, so a torn record can only be the last.
    pub(super) fn record(&mut self, task: usize, numbers: &[u128]) -> Result<(), Error> {
        let written = match self.failure {
            Some(kind) => Err(kind.into()),
            None => self.file.write_all(write::record(self.seal, task, numbers).as_bytes()),
        };
        written
            .inspect_err(|error| self.failure = Some(error.kind()))
            .map_err(io_error(&self.path))?;
        if self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(super) fn sync(&mut self) -> Result<(), Error> {
        let synced = disk::sync(&self.file).map_err(io_error(&self.path));
        self.synced = Instant::now();
        synced
    }
}
