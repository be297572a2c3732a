//! Where answers go. A file is replaced whole, or left as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use destrier::report::Format;

use super::Exit;
use super::drafts::Draft;
use super::exit::warn;

/// Extensions that promise no format in particular.
const PLAIN: [&str; 7] = ["txt", "out", "log", "dat", "tmp", "tour", "tours"];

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
        let format = self.format_of(path)?;
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|d| path.starts_with(d));
        let place = match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() || is_descriptor => {
                if is_stdout(&found) {
                    Place::Stdout
                } else {
                    Place::Stream(path.to_owned())
                }
            }
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            found => {
                let file = resolved(path)?;
                let is_input =
                    self.inputs.iter().any(|input| resolved(input).is_ok_and(|i| i == file));
                ensure!(!is_input, "it is also an input or the checkpoint; name another file");
                if found.is_ok() {
                    File::options().append(true).open(&file)?;
                }
                Draft::new(&file)?;
                Place::File(file)
            }
        };
        Ok(Target { format, name: path.display().to_string(), place })
    }

    /// The format that a file's extension names, or else that of `--format`.
    fn format_of(&self, path: &Path) -> Result<Format> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let names = Vec::from_iter(self.formats.iter().map(|format| format.name())).join(", ");
        match Format::named(if extension == "htm" { "html" } else { &extension }) {
            Some(format) if self.formats.contains(&format) => return Ok(format),
            // A table may well be saved under the name of a page.
            Some(Format::Html) | None => {}
            Some(_) => bail!("this command has no {extension} format, only {names}"),
        }
        let is_plain = PLAIN.contains(&&*extension) || !extension.contains(char::is_alphabetic);
        if !is_plain && self.formats.len() > 1 {
            warn(format_args!(
                "there is no {extension} format here, so {} is written as {}; the formats are {names}",
                path.display(),
                self.format.name()
            ));
        }
        Ok(self.format)
    }
}

/// Whether this is where stdout goes, under whatever name.
#[cfg(unix)]
fn is_stdout(found: &fs::Metadata) -> bool {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};
    let stdout = io::stdout().as_fd().try_clone_to_owned().and_then(|fd| File::from(fd).metadata());
    stdout.is_ok_and(|stdout| (stdout.dev(), stdout.ino()) == (found.dev(), found.ino()))
}

#[cfg(not(unix))]
fn is_stdout(_: &fs::Metadata) -> bool {
    false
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
    // Each error may say where an answer was kept, so none is dropped.
    let mut errors: Vec<anyhow::Error> = outcomes.filter_map(Result::err).collect();
    let first = (!errors.is_empty()).then(|| errors.remove(0));
    errors.iter().for_each(|error| _ = Exit::report(error));
    first.map_or(Ok(()), Err)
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
                let draft = Draft::new(path).with_context(failure)?;
                (Some(draft.writer().with_context(failure)?), Some(draft))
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
    draft: Option<Draft>,
    failure: String,
}

impl Output {
    pub(super) fn finish(mut self) -> Result<()> {
        self.flush()?;
        drop(self.writer);
        self.draft.map_or(Ok(()), Draft::commit).context(self.failure)
    }
}

/// The same kind of error, so that a closed pipe is still known for one, saying what failed.
pub(super) fn named(failure: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{failure}: {error}"))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| named(&self.failure, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.failure, &error))
    }
}
