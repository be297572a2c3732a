//! A count's own folder on disk, for the blocks that do not fit in memory.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::run::error::Error;

const PREFIX: &str = "destrier-scratch-";
/// Locked while the folder is in use. It holds the name of the machine that uses it.
const LOCK: &str = "lock";
/// Begins the name of each file that a later run may want.
pub(super) const SAVED: &str = "saved-";

/// When it is dropped the folder goes, unless it has saved files.
#[derive(Debug)]
pub(crate) struct Scratch {
    folder: PathBuf,
    lock: Option<File>,
    files: AtomicU64,
}

/// Bytes in a file, which goes when this does.
pub(super) struct Stored {
    path: PathBuf,
    checksum: u32,
}

impl Scratch {
    /// Makes a folder in `parent`, and clears those that killed runs left there. With a `name`, it
    /// takes up the saved files of the last run with that name.
    pub(crate) fn open(parent: &Path, name: Option<u32>) -> Result<Self, Error> {
        fs::create_dir_all(parent).map_err(Error::io(parent))?;
        for entry in fs::read_dir(parent).map_err(Error::io(parent))?.flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder && entry.file_name().to_string_lossy().starts_with(PREFIX) {
                drop(Self::abandoned(entry.path()));
            }
        }
        let named = name.map(|name| parent.join(format!("{PREFIX}{name:08x}")));
        // Another run that starts at the same moment may be clearing it.
        for folder in std::iter::repeat_n(named, 10).flatten() {
            match Self::claim(folder) {
                Ok(scratch) => return Ok(scratch),
                Err(_) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
        folder.and_then(|folder| Self::claim(folder.keep())).map_err(Error::io(parent))
    }

    fn claim(folder: PathBuf) -> io::Result<Self> {
        fs::create_dir(&folder).ok();
        if !folder.symlink_metadata()?.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        // Windows neither locks nor shortens a file that is open only to append.
        let mut lock =
            File::options().write(true).create(true).truncate(false).open(folder.join(LOCK))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        let written = lock.set_len(0).and_then(|()| lock.write_all(&machine()));
        let scratch = Self { folder, lock: Some(lock), files: AtomicU64::new(0) };
        scratch.remove(|name| name != LOCK && !name.starts_with(SAVED));
        written.map(|()| scratch)
    }

    /// The folder, if its run has ended and will not be taken up. A lock may mean nothing on another
    /// machine.
    fn abandoned(folder: PathBuf) -> Option<Self> {
        if has_saved(&folder) {
            return None;
        }
        let mut lock = File::options().read(true).write(true).open(folder.join(LOCK)).ok()?;
        let mut user = Vec::new();
        lock.read_to_end(&mut user).ok()?;
        (user == machine() && lock.try_lock().is_ok()).then(|| Self {
            folder,
            lock: Some(lock),
            files: AtomicU64::new(0),
        })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(super) fn has_saved(&self) -> bool {
        has_saved(&self.folder)
    }

    pub(super) fn remove(&self, is_unwanted: impl Fn(&str) -> bool) {
        for name in names(&self.folder).filter(|name| is_unwanted(name)) {
            fs::remove_file(self.path(&name)).ok();
        }
    }

    pub(super) fn store(&self, bytes: &[u8]) -> Result<Stored, Error> {
        let path = self.path(&format!("block-{}", self.files.fetch_add(1, Relaxed)));
        let stored = Stored { path, checksum: crc32fast::hash(bytes) };
        fs::write(&stored.path, bytes).map_err(Error::io(&stored.path))?;
        Ok(stored)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.remove(|name| name != LOCK && !name.starts_with(SAVED));
        fs::remove_file(self.path(LOCK)).ok();
        // On some file systems, a removed file stays in its folder until it is closed.
        self.lock = None;
        fs::remove_dir(&self.folder).ok();
    }
}

impl Stored {
    pub(super) fn read(&self, bytes: &mut [u8]) -> Result<(), Error> {
        let read = File::open(&self.path).and_then(|mut file| file.read_exact(bytes));
        read.and_then(|()| check(crc32fast::hash(bytes), self.checksum))
            .map_err(Error::io(&self.path))
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

fn names(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

fn has_saved(folder: &Path) -> bool {
    names(folder).any(|name| name.starts_with(SAVED))
}

fn check(found: u32, checksum: u32) -> io::Result<()> {
    let damage = || io::Error::new(io::ErrorKind::InvalidData, "it is not what was written there");
    if found == checksum { Ok(()) } else { Err(damage()) }
}

/// The machine's name where the system gives it, and never nothing.
fn machine() -> Vec<u8> {
    fs::read("/proc/sys/kernel/hostname").unwrap_or_else(|_| b"here\n".to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_that_changed_on_disk_is_an_error() {
        let parent = tempfile::tempdir().unwrap();
        let scratch = Scratch::open(parent.path(), None).unwrap();
        let (stored, mut back) = (scratch.store(b"counts").unwrap(), [0; 6]);
        stored.read(&mut back).unwrap();
        assert_eq!(&back, b"counts");
        for damaged in ["cognts", "count"] {
            fs::write(&stored.path, damaged).unwrap();
            assert!(matches!(stored.read(&mut back), Err(Error::Io { .. })));
        }
    }

    #[test]
    fn only_the_folders_of_ended_runs_on_this_machine_are_cleared() {
        let parent = tempfile::tempdir().unwrap();
        let left = |name: &str, user: &[u8], file: &str| {
            let folder = parent.path().join(name);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join(LOCK), user).unwrap();
            fs::write(folder.join(file), "").unwrap();
            folder.join(file)
        };
        let live = Scratch::open(parent.path(), Some(1)).unwrap();
        let block = live.store(b"counts").unwrap();
        let files = [
            left("destrier-scratch-dead", &machine(), "block-0"),
            left("destrier-scratch-far", b"another\n", "block-0"),
            left("destrier-scratch-paused", &machine(), "saved-0"),
            left("thesis", &machine(), "block-0"),
            block.path.clone(),
        ];
        assert_ne!(Scratch::open(parent.path(), Some(1)).unwrap().folder, live.folder);
        assert_eq!(files.map(|file| file.exists()), [false, true, true, true, true]);
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 4);
    }
}
