//! Where answers go. A file is replaced only by the commit of a whole answer that is not empty.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use destrier::report::Format;
use destrier::request::Outcome;

use super::Exit;
use super::drafts::Draft;

/// A place to write to, which was checked before the search began.
pub(super) struct Target {
    pub(super) format: Format,
    place: Place,
    /// `cannot write`, and its name as the user gave it.
    failure: String,
}

#[derive(PartialEq, Eq)]
enum Place {
    Stdout,
    /// A device or a named pipe, which is written to and never replaced.
    Stream(PathBuf),
    /// With links resolved.
    File(PathBuf),
}

impl Target {
    /// The path `-` is stdout. A file may be none of the `inputs`.
    pub(super) fn new(path: &Path, format: Format, inputs: &[&Path]) -> Result<Self> {
        let (name, place) = match path.to_str() {
            Some("-") => (Path::new("stdout"), Ok(Place::Stdout)),
            _ => (path, Place::of(path, inputs)),
        };
        let failure = format!("cannot write {}", name.display());
        let place = place.context(failure.clone())?;
        let thing = match format {
            Format::Xlsx => Some("a workbook"),
            Format::Svg => Some("a picture"),
            Format::Html => Some("a page"),
            _ => None,
        };
        if let Some(thing) = thing.filter(|_| place.is_terminal()) {
            bail!("a terminal cannot show {thing}: write it with -o FILE.{format}");
        }
        Ok(Self { format, place, failure })
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.place == Place::Stdout
    }

    pub(super) fn shares_place(&self, other: &Self) -> bool {
        self.place == other.place
    }

    pub(super) fn open(&self) -> Result<Output> {
        let failure = self.failure.clone();
        let (file, draft) = self.place.open().context(failure.clone())?;
        // Only tables have colour, and it is stripped unless a terminal wants it.
        let writer: Box<dyn Write + Send> = match (file, self.format) {
            (None, Format::Table) => Box::new(anstream::stdout()),
            (None, _) => Box::new(io::stdout()),
            (Some(file), Format::Table) => Box::new(anstream::AutoStream::never(file)),
            (Some(file), _) => Box::new(file),
        };
        Ok(Output { writer: BufWriter::with_capacity(1 << 16, writer), draft, failure })
    }
}

impl Place {
    fn of(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|d| path.starts_with(d));
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() || is_descriptor => {
                Ok(if is_stdout(&found) { Self::Stdout } else { Self::Stream(path.to_owned()) })
            }
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            found => {
                let file = resolved(path)?;
                let is_input = inputs.iter().any(|input| resolved(input).is_ok_and(|i| i == file));
                ensure!(!is_input, "it is also an input or the checkpoint; name another file");
                if found.is_ok() {
                    File::options().append(true).open(&file)?;
                }
                Draft::new(&file)?;
                Ok(Self::File(file))
            }
        }
    }

    fn open(&self) -> io::Result<(Option<File>, Option<Draft>)> {
        match self {
            Self::Stdout => Ok((None, None)),
            Self::Stream(path) => Ok((Some(File::options().append(true).open(path)?), None)),
            Self::File(path) => {
                Draft::new(path).and_then(|draft| Ok((Some(draft.writer()?), Some(draft))))
            }
        }
    }

    fn is_terminal(&self) -> bool {
        match self {
            Self::Stdout => io::stdout().is_terminal(),
            // Opening a named pipe would wait for its reader, and closing it would end the reading.
            Self::Stream(path) if path.starts_with("/dev") => {
                self.open().is_ok_and(|(file, _)| file.is_some_and(|file| file.is_terminal()))
            }
            _ => false,
        }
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

/// Writes a whole answer to each target. One that fails does not keep it from the others.
pub(super) fn write_all<'a>(
    targets: impl IntoIterator<Item = &'a Target>,
    write: impl Fn(Format, &mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let outcomes = targets.into_iter().map(|target| {
        let mut output = target.open()?;
        write(target.format, &mut output)?;
        output.commit()
    });
    // Each error may say where an answer was kept, so none is dropped.
    let errors: Vec<anyhow::Error> = outcomes.filter_map(Result::err).collect();
    errors.iter().skip(1).for_each(|error| _ = Exit::report(error));
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// The targets of an answer that may not be whole. Part of one goes to streams, but to no file.
pub(super) fn fit_for(targets: &[Target], outcome: Outcome) -> impl Iterator<Item = &Target> {
    let is_whole = outcome != Outcome::Stopped;
    targets.iter().filter(move |target| is_whole || !matches!(target.place, Place::File(_)))
}

/// An open [`Target`]. If it is dropped, a stream has what was written and a file is as it was.
pub(super) struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<Draft>,
    failure: String,
}

impl Output {
    /// Says that the answer is whole.
    pub(super) fn commit(mut self) -> Result<()> {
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
