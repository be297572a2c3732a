//! Making files last through a power cut, where the file system can.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Some file systems cannot sync, and a count must still run there.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// Makes a new file's name last, if its folder can be opened.
pub(crate) fn sync_name(path: &Path) {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
}
