//! Replacing a file whole: the answer goes to a hidden draft beside it, which then takes its place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use destrier::disk;
use parking_lot::Mutex;
use tempfile::NamedTempFile;

/// The drafts of this run, in case it must exit without unwinding.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every draft, for a process that is about to end. While the guard is held, no other is
/// made or put in place.
#[must_use]
pub(super) fn discard_all() -> impl Sized {
    let mut drafts = UNFINISHED.lock();
    for draft in drafts.drain(..) {
        fs::remove_file(draft).ok();
    }
    drafts
}

/// A file's next contents. Unless it is committed, it is removed.
pub(super) struct Draft {
    draft: NamedTempFile,
    file: PathBuf,
}

impl Draft {
    /// An empty draft, with the owner and permissions that `file` has or would get.
    pub(super) fn new(file: &Path) -> io::Result<Self> {
        let mut drafts = UNFINISHED.lock();
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let draft = tempfile::Builder::new()
            .prefix(".destrier-")
            .make_in(file.parent().unwrap_or(file), create)?;
        drafts.push(draft.path().to_owned());
        if let Ok(old) = fs::metadata(file) {
            #[cfg(unix)]
            inherit_owner(draft.as_file(), &old);
            // A file system without permissions may refuse, and has none to keep.
            draft.as_file().set_permissions(old.permissions()).ok();
        }
        Ok(Self { draft, file: file.to_owned() })
    }

    pub(super) fn writer(&self) -> io::Result<File> {
        self.draft.as_file().try_clone()
    }

    /// Puts the draft in its file's place, unless it is empty. If that fails, it is kept, and the
    /// error says where.
    pub(super) fn commit(self) -> Result<()> {
        self.commit_by(|draft, file| fs::rename(draft, file))
    }

    fn commit_by(mut self, rename: fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
        if self.draft.as_file().metadata().is_ok_and(|draft| draft.len() == 0) {
            return Ok(());
        }
        let synced = disk::sync(self.draft.as_file());
        // From here on the draft may be the only whole copy, so a signal waits, and leaves it.
        let mut drafts = UNFINISHED.lock();
        drafts.retain(|draft| draft != self.draft.path());
        self.draft.disable_cleanup(true);
        let (draft, file) = (self.draft.path(), &self.file);
        // A mounted file, or another's in a sticky folder, cannot be replaced but can be written.
        let overwrite = |_| {
            let mut source = File::open(draft)?;
            let mut target = File::options().write(true).truncate(true).open(file)?;
            io::copy(&mut source, &mut target)?;
            disk::sync(&target).inspect(|()| _ = fs::remove_file(draft))
        };
        synced
            .and_then(|()| rename(draft, file).or_else(overwrite))
            .with_context(|| format!("the answer is kept in {}", draft.display()))?;
        disk::sync_name(file);
        Ok(())
    }
}

/// Only root can give a file away, but its owner can give it to any group of their own.
#[cfg(unix)]
fn inherit_owner(draft: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(draft, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(draft, None, Some(old.gid())))
        .ok();
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use tempfile::TempDir;

    use super::*;

    fn draft(folder: &TempDir) -> Draft {
        let file = folder.path().join("file");
        fs::write(&file, "old and long").unwrap();
        let draft = Draft::new(&file).unwrap();
        draft.writer().unwrap().write_all(b"new").unwrap();
        draft
    }

    #[test]
    fn a_file_that_cannot_be_replaced_is_overwritten() {
        let folder = TempDir::new().unwrap();
        draft(&folder).commit_by(|_, _| Err(io::ErrorKind::ResourceBusy.into())).unwrap();
        assert_eq!(fs::read(folder.path().join("file")).unwrap(), b"new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn an_answer_that_cannot_be_put_in_place_is_kept_and_named() {
        let folder = TempDir::new().unwrap();
        let draft = draft(&folder);
        fs::remove_file(&draft.file).and_then(|()| fs::create_dir(&draft.file)).unwrap();
        let error = draft.commit().unwrap_err().to_string();
        assert_eq!(fs::read(error.split_once("kept in ").unwrap().1).unwrap(), b"new");
    }
}
