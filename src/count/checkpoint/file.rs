//! A checkpoint's file: locking it, reading it, and adding records to it.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::journal::Journal;
use super::text::{self, Parsed};
use crate::run::disk;
use crate::run::error::Error;

/// The most bytes of a file.
pub(super) const LIMIT: usize = 64 << 20;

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
    /// Opens the file, and gives what it says. If that is no more than the start of the header of
    /// `fresh`, the rest is written. If `check` finds a problem, the file is left as it was.
    pub(super) fn open(
        path: &Path,
        fresh: Option<Journal>,
        check: impl FnOnce(&Journal) -> Result<(), Error>,
    ) -> Result<(Self, Journal), Error> {
        let file = File::options().read(true).append(true).create(true).open(path);
        let mut file = file.map_err(Error::io(path))?;
        let is_locked = locked(path, file.try_lock())?;
        let bytes = read(path, &file)?;
        let fresh = fresh.map(|journal| (text::header(&journal), journal));
        let (journal, seal) = match fresh {
            Some(((header, seal), journal)) if header.as_bytes().starts_with(&bytes) => {
                let written = file.write_all(&header.as_bytes()[bytes.len()..]);
                written.and_then(|()| disk::sync(&file)).map_err(Error::io(path))?;
                disk::sync_name(path);
                (journal, seal)
            }
            _ => {
                let Parsed { journal, seal, whole } =
                    text::parse(&bytes).map_err(|problem| refusal(path, problem))?;
                check(&journal)?;
                if whole < bytes.len() as u64 {
                    let writable = File::options().write(true).open(path);
                    writable.and_then(|file| file.set_len(whole)).map_err(Error::io(path))?;
                }
                (journal, seal)
            }
        };
        let (path, synced) = (path.to_owned(), Instant::now());
        Ok((Self { path, file, seal, is_locked, synced, failure: None }, journal))
    }

    /// After a failure nothing more is written, so a torn record can only be the last.
    pub(super) fn record(&mut self, task: usize, numbers: &[BigUint]) -> Result<(), Error> {
        let written = match self.failure {
            Some(kind) => Err(kind.into()),
            None => self.file.write_all(text::record(self.seal, task, numbers).as_bytes()),
        };
        written
            .inspect_err(|error| self.failure = Some(error.kind()))
            .map_err(Error::io(&self.path))?;
        if self.synced.elapsed() >= SYNC_EVERY { self.sync() } else { Ok(()) }
    }

    pub(super) fn sync(&mut self) -> Result<(), Error> {
        let synced = disk::sync(&self.file).map_err(Error::io(&self.path));
        self.synced = Instant::now();
        synced
    }
}

fn read(path: &Path, file: &File) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if file.metadata().map_err(Error::io(path))?.len() <= LIMIT as u64 {
        file.take(LIMIT as u64 + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
        if bytes.len() <= LIMIT {
            return Ok(bytes);
        }
    }
    Err(refusal(path, format!("is no checkpoint: it is past the limit of {} MiB", LIMIT >> 20)))
}

/// Whether the file has a whole header, and so a plan of its own.
pub(super) fn has_plan(path: &Path) -> Result<bool, Error> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => {
            Err(refusal(path, "is not a plain file, so it cannot hold a checkpoint"))
        }
        Ok(_) => Ok(text::is_sealed(&read(path, &File::open(path).map_err(Error::io(path))?)?)),
        Err(_) => Ok(false),
    }
}

/// What a file says, unless a count is adding to it.
pub(super) fn load(path: &Path) -> Result<Journal, Error> {
    let file = File::open(path).map_err(Error::io(path))?;
    locked(path, file.try_lock_shared())?;
    Ok(text::parse(&read(path, &file)?).map_err(|problem| refusal(path, problem))?.journal)
}

pub(super) fn refusal(path: &Path, problem: impl Into<String>) -> Error {
    Error::Invalid(format!("{} {}", path.display(), problem.into()))
}

/// Whether the lock was had. Some cluster file systems have none, and a count must still run there.
fn locked(path: &Path, attempt: Result<(), TryLockError>) -> Result<bool, Error> {
    match attempt {
        Err(TryLockError::WouldBlock) => Err(refusal(path, "is in use by another process")),
        attempt => Ok(attempt.is_ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_cannot_be_had_is_no_error_but_is_told_apart() {
        let (path, none) =
            (Path::new("file"), TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert_eq!(
            [Ok(()), Err(none)].map(|attempt| locked(path, attempt).unwrap()),
            [true, false]
        );
    }
}
