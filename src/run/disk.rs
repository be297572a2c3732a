//! Making files last through a power cut, where the file system can.

use std::fs::File;
use std::io;
use std::path::Path;

/// Syncs a file as well as its file system can. One that cannot sync at all is no error.
pub fn sync(file: &File) -> io::Result<()> {
    let forgive = |error| if is_unsupported(&error) { Ok(()) } else { Err(error) };
    file.sync_all().or_else(|error| {
        forgive(error)?;
        // On a Mac that was `F_FULLFSYNC`, which a network share lacks even if it has `fsync`.
        #[cfg(unix)]
        rustix::fs::fsync(file).map_err(io::Error::from).or_else(forgive)?;
        Ok(())
    })
}

/// Makes a new file's name last, if its folder can be opened.
pub fn sync_name(path: &Path) {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    File::open(folder).and_then(|folder| sync(&folder)).ok();
}

/// Whether the file system lacks the call, as against having lost the data.
fn is_unsupported(error: &io::Error) -> bool {
    // A Mac's SMB share says ENOTSUP and its ZFS says ENOTTY, and neither has a kind of its own.
    #[cfg(unix)]
    if let Some(rustix::io::Errno::NOTSUP | rustix::io::Errno::NOTTY) =
        rustix::io::Errno::from_io_error(error)
    {
        return true;
    }
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_sync_that_is_lacking_is_forgiven_and_one_that_failed_is_not() {
        sync(&File::open("/dev/null").unwrap()).unwrap();
        let is_forgiven = |errno: Errno| is_unsupported(&errno.into());
        assert_eq!([Errno::NOTSUP, Errno::NOTTY, Errno::INVAL].map(is_forgiven), [true; 3]);
        assert_eq!([Errno::IO, Errno::NOSPC, Errno::DQUOT].map(is_forgiven), [false; 3]);
    }
}
