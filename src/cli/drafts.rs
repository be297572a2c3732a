//! Replacing a file whole: the answer goes to a hidden draft beside it, which then takes its place.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// The drafts of this run, in case it must exit without unwinding.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every draft, for a process that is about to end. While the guard is held, no other is
/// made or put in place.
#[must_use]
pub(super) fn discard_all() -> impl Sized {
    let mut drafts = unfinished();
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
        let mut drafts = unfinished();
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let draft = tempfile::Builder::new().prefix(".destrier-").make_in(folder(file), create)?;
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

    /// Puts the draft in its file's place. If that fails, it is kept, and the error says where.
    pub(super) fn commit(self) -> Result<()> {
        self.commit_by(|draft, file| fs::rename(draft, file), File::sync_all)
    }

    fn commit_by(
        mut self,
        rename: impl Fn(&Path, &Path) -> io::Result<()>,
        sync: impl Fn(&File) -> io::Result<()>,
    ) -> Result<()> {
        let sync = |file: &File| sync(file).or_else(unless_unsupported);
        let synced = sync(self.draft.as_file());
        // From here on the draft may be the only whole copy, so a signal waits, and leaves it.
        let mut drafts = unfinished();
        drafts.retain(|draft| draft != self.draft.path());
        self.draft.disable_cleanup(true);
        let (draft, file) = (self.draft.path(), &self.file);
        // A mounted file, or another's in a sticky folder, cannot be replaced but can be written.
        let overwrite = |_| {
            let mut source = File::open(draft)?;
            let mut target = File::options().write(true).truncate(true).open(file)?;
            io::copy(&mut source, &mut target)?;
            sync(&target).inspect(|()| _ = fs::remove_file(draft))
        };
        synced
            .and_then(|()| rename(draft, file).or_else(overwrite))
            .with_context(|| format!("the answer is kept in {}", draft.display()))?;
        // The new name is safe from a crash once its folder is, where a folder can be synced.
        File::open(folder(file)).and_then(|folder| sync(&folder)).ok();
        Ok(())
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Passes the error of a file system that has no sync.
fn unless_unsupported(error: io::Error) -> io::Result<()> {
    let is_unsupported = matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput);
    if is_unsupported { Ok(()) } else { Err(error) }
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
    use std::cell::RefCell;
    use std::io::Write;

    use tempfile::TempDir;

    use super::*;

    /// A folder with a file that says "old and long", and a draft for it that says "new".
    fn replacement() -> (TempDir, PathBuf, Draft) {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("file");
        fs::write(&file, "old and long").unwrap();
        let draft = Draft::new(&file).unwrap();
        draft.writer().unwrap().write_all(b"new").unwrap();
        (folder, file, draft)
    }

    fn contents(folder: &TempDir) -> Vec<String> {
        let files = fs::read_dir(folder).unwrap();
        let mut texts = Vec::from_iter(files.flat_map(|f| fs::read_to_string(f.unwrap().path())));
        texts.sort();
        texts
    }

    fn rename(from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn busy(_: &Path, _: &Path) -> io::Result<()> {
        Err(ErrorKind::ResourceBusy.into())
    }

    #[test]
    fn a_file_that_cannot_be_replaced_is_overwritten() {
        let (folder, _, draft) = replacement();
        draft.commit_by(busy, File::sync_all).unwrap();
        assert_eq!(contents(&folder), ["new"]);
    }

    #[test]
    fn a_file_system_without_sync_still_gets_the_answer() {
        for kind in [ErrorKind::Unsupported, ErrorKind::InvalidInput] {
            let (folder, _, draft) = replacement();
            draft.commit_by(rename, |_| Err(kind.into())).unwrap();
            assert_eq!(contents(&folder), ["new"]);
        }
    }

    #[test]
    fn an_answer_that_cannot_be_put_in_place_is_kept_and_named() {
        let (folder, _, draft) = replacement();
        let kept = draft.draft.path().display().to_string();
        let error = draft.commit_by(rename, |_| Err(ErrorKind::StorageFull.into())).unwrap_err();
        assert!(error.to_string().ends_with(&kept));
        assert_eq!(contents(&folder), ["new", "old and long"]);

        let (folder, file, draft) = replacement();
        fs::remove_file(&file).and_then(|()| fs::create_dir(&file)).unwrap();
        draft.commit().unwrap_err();
        assert_eq!(contents(&folder), ["new"]);
    }

    #[cfg(unix)]
    #[test]
    fn the_draft_is_synced_before_the_rename_and_its_folder_after() {
        let ((_folder, file, draft), seen) = (replacement(), RefCell::new(Vec::new()));
        let sync = |synced: &File| {
            seen.borrow_mut().push((synced.metadata()?.is_dir(), fs::read(&file)? == b"new"));
            Ok(())
        };
        draft.commit_by(rename, sync).unwrap();
        assert_eq!(seen.into_inner(), [(false, false), (true, true)]);
    }
}
