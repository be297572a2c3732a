//! Where answers go. A file is replaced whole, or left as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use tempfile::{NamedTempFile, TempPath};

use destrier::report::Format;

/// The drafts of this run, in case it must exit without unwinding.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn discard_unfinished() {
    for draft in DRAFTS.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        fs::remove_file(draft).ok();
    }
}

/// A place to write to, which was checked before the search began.
pub(super) struct Target {
    pub(super) format: Format,
    /// As the user named it.
    name: String,
    place: Place,
}

#[derive(PartialEq, Eq)]
enum Place {
    Stdout,
    /// A device or a named pipe, which is written to and never replaced.
    Stream(PathBuf),
    /// With links resolved.
    File(PathBuf),
}

/// The formats of a command, its `--format`, and the files that it reads.
pub(super) struct Outputs<'a> {
    pub(super) formats: &'a [Format],
    pub(super) format: Format,
    pub(super) inputs: Vec<&'a Path>,
}

impl Outputs<'_> {
    /// The file if there is one, or else stdout.
    pub(super) fn one(&self, path: Option<&Path>) -> Result<Target> {
        match path.filter(|&path| path != Path::new("-")) {
            Some(path) => {
                self.file(path).with_context(|| format!("cannot write {}", path.display()))
            }
            None => {
                Ok(Target { format: self.format, name: "stdout".to_owned(), place: Place::Stdout })
            }
        }
    }

    /// Every file, and then stdout.
    pub(super) fn all(&self, paths: &[PathBuf]) -> Result<Vec<Target>> {
        let mut targets: Vec<Target> = Vec::new();
        for path in paths.iter().map(|path| Some(path.as_path())).chain([None]) {
            let target = self.one(path)?;
            if targets.iter().all(|earlier| earlier.place != target.place) {
                targets.push(target);
            }
        }
        Ok(targets)
    }

    fn file(&self, path: &Path) -> Result<Target> {
        let extension =
            path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        let format = Format::named(extension).unwrap_or(self.format);
        ensure!(self.formats.contains(&format), "this command has no {extension} format");
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|d| path.starts_with(d));
        let place = match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() || is_descriptor => Place::Stream(path.to_owned()),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            found => {
                let file = resolved(path)?;
                let is_input =
                    self.inputs.iter().any(|input| resolved(input).is_ok_and(|i| i == file));
                ensure!(!is_input, "it is also an input or the checkpoint; name another file");
                if found.is_ok() {
                    File::options().append(true).open(&file)?;
                }
                draft(&file)?;
                Place::File(file)
            }
        };
        Ok(Target { format, name: path.display().to_string(), place })
    }
}

/// The file that `path` leads to, whether or not it exists.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match (fs::canonicalize(&absolute), absolute.parent().zip(absolute.file_name())) {
        (Err(error), Some((folder, name)))
            if error.kind() == ErrorKind::NotFound && !names_folder =>
        {
            match fs::read_link(&absolute) {
                Ok(link) => resolved(&folder.join(link)),
                Err(_) => Ok(fs::canonicalize(folder)?.join(name)),
            }
        }
        (found, _) => found,
    }
}

/// A new file beside `file`, with the permissions that it has or would get.
fn draft(file: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let draft = tempfile::Builder::new()
        .prefix(".destrier-")
        .make_in(file.parent().unwrap_or(file), create)?;
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner).push(draft.path().to_owned());
    if let Ok(old) = fs::metadata(file) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

/// Writes an answer to each target. One that fails does not keep it from the others.
pub(super) fn write_all(
    targets: &[Target],
    write: impl Fn(Format, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let outcomes = targets.iter().map(|target| {
        let mut output = target.open()?;
        write(target.format, &mut output)?;
        output.finish()
    });
    outcomes.collect::<Vec<Result<()>>>().into_iter().collect()
}

impl Target {
    pub(super) fn is_stdout(&self) -> bool {
        self.place == Place::Stdout
    }

    pub(super) fn open(&self) -> Result<Output> {
        let failure = || format!("cannot write {}", self.name);
        let (file, draft) = match &self.place {
            Place::Stdout => (None, None),
            Place::Stream(path) => {
                (Some(File::options().append(true).open(path).with_context(failure)?), None)
            }
            Place::File(path) => {
                let (file, draft) = draft(path).with_context(failure)?.into_parts();
                (Some(file), Some((draft, path.clone())))
            }
        };
        // Only tables have colour, and it is stripped unless a terminal wants it.
        let writer: Box<dyn Write + Send> = match (file, self.format) {
            (None, Format::Table) => Box::new(anstream::stdout()),
            (None, _) => Box::new(io::stdout()),
            (Some(file), Format::Table) => Box::new(anstream::AutoStream::never(file)),
            (Some(file), _) => Box::new(file),
        };
        Ok(Output { writer: BufWriter::with_capacity(1 << 16, writer), draft, failure: failure() })
    }
}

/// An open [`Target`]. A file is replaced only by [`Output::finish`].
pub(super) struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<(TempPath, PathBuf)>,
    failure: String,
}

impl Output {
    pub(super) fn finish(mut self) -> Result<()> {
        self.flush()?;
        drop(self.writer);
        let Some((draft, file)) = self.draft else { return Ok(()) };
        let synced = File::options().append(true).open(&draft).and_then(|draft| draft.sync_all());
        synced.and_then(|()| Ok(draft.persist(file)?)).context(self.failure)
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.failure))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}
