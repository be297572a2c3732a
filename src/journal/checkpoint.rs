//! A count that records its work as it goes.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::read::{self, Loaded};
use super::{Journal, Shard, io_error, locked, refusal, write};
use crate::count::{By, Counter, Counts};
use crate::error::Error;
use crate::question::Question;
use crate::search::join::{Run, Task};
use crate::search::tally::Tally;
use crate::watch::Watcher;

/// A killed process loses no record. A power cut can lose those written since the last sync.
const SYNC_EVERY: Duration = Duration::from_secs(1);

/// A count, or one [`Shard`] of it, that is recorded in a file and can be resumed from there. It
/// always uses [`Engine::Join`](crate::Engine). The file is locked while this value lives.
///
/// ```
/// use destrier::{Board, Checkpoint, Counter, Question, Shard, Unwatched};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let question = Question::new(Board::new(5, 5)?);
/// let files = [1, 2].map(|number| folder.path().join(format!("shard-{number}")));
/// for (file, number) in files.iter().zip(1..) {
///     Checkpoint::open(file, &question, Shard::new(number, 2)?, &Counter::new())?.run(&Unwatched)?;
/// }
/// assert_eq!(destrier::merge(&files)?.tours().total(), 1728);
/// # Ok::<(), destrier::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    file: File,
    journal: Journal,
    seal: u32,
    counter: Counter,
}

impl Checkpoint {
    /// Creates the file, or takes up the plan and the work in it. One that is damaged, in use, or
    /// made for another question or shard is refused, and left as it was.
    pub fn open(
        path: impl AsRef<Path>,
        question: &Question,
        shard: Shard,
        counter: &Counter,
    ) -> Result<Self, Error> {
        let (path, fresh) = (path.as_ref(), Journal::new(question, counter.by == By::Ends, shard)?);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refusal(path, "is not a plain file, so it cannot hold a checkpoint"));
        }
        let file = File::options().read(true).append(true).create(true).open(path);
        let mut file = file.map_err(io_error(path))?;
        locked(path, file.try_lock())?;
        let (bytes, (header, seal)) = (read::bytes(path, &file)?, fresh.header());
        let (journal, seal) = if let Some(unwritten) = header.as_bytes().strip_prefix(&bytes[..]) {
            file.write_all(unwritten).and_then(|()| file.sync_all()).map_err(io_error(path))?;
            (fresh, seal)
        } else {
            let Loaded { journal, seal, whole } = read::load(path, &bytes)?;
            journal.check_serves(&fresh).map_err(|problem| refusal(path, problem))?;
            if whole < bytes.len() as u64 {
                let writable = File::options().write(true).open(path);
                writable.and_then(|file| file.set_len(whole)).map_err(io_error(path))?;
            }
            (journal, seal)
        };
        Ok(Self { path: path.to_owned(), file, journal, seal, counter: counter.clone() })
    }

    /// How many tasks this shard has.
    pub fn tasks(&self) -> usize {
        self.journal.own_tasks().count()
    }

    /// How many of them the file records as finished.
    pub fn finished_tasks(&self) -> usize {
        self.journal.done.len()
    }

    /// Does the tasks that are left, on the current rayon pool. Only [`Shard::WHOLE`] has counts.
    pub fn run(self, watcher: &dyn Watcher) -> Result<Option<Counts>, Error> {
        self.run_exact(watcher)?.map(Counts::narrow).transpose()
    }

    /// The same as [`Self::run`], for counts of any size.
    pub fn run_exact(self, watcher: &dyn Watcher) -> Result<Option<Counts<BigUint>>, Error> {
        let Journal { plan, done, shard, .. } = &self.journal;
        let left = self.journal.own_tasks().filter(|(index, _)| !done.contains_key(index));
        let (indices, tasks): (Vec<usize>, Vec<&Task>) = left.unzip();
        let tally = Tally::new(plan);
        self.journal.tally_into(&tally);
        let log = Mutex::new(Log { file: &self.file, synced: Instant::now(), failure: None });
        let record = |task: usize, paths: u128| {
            let line = write::record(self.seal, indices[task], paths);
            let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
            log.append(&line).map_err(io_error(&self.path))
        };
        let run = Run { plan, tasks, tally: &tally, record: &record };
        let outcome = run.count(self.counter.lanes, self.counter.cache_size, watcher);
        outcome.and(self.file.sync_data().map_err(io_error(&self.path)))?;
        Ok((*shard == Shard::WHOLE).then(|| Counts::from_pairs(plan, &tally)))
    }
}

impl Journal {
    /// Whether this journal answers what `wanted` would, by whatever plan.
    fn check_serves(&self, wanted: &Self) -> Result<(), String> {
        if self.plan.question() != wanted.plan.question() {
            let question = write::question_lines(self.plan.question()).join(", ");
            Err(format!("belongs to another question ({question}); name another file"))
        } else if self.shard != wanted.shard {
            Err(format!("holds shard {}, not {}; name another file", self.shard, wanted.shard))
        } else if self.plan.is_pivoted() && !wanted.plan.is_pivoted() {
            Err("counts closed tours by start, not by ends; name another file".to_owned())
        } else {
            Ok(())
        }
    }
}

struct Log<'a> {
    file: &'a File,
    synced: Instant,
    failure: Option<io::ErrorKind>,
}

impl Log<'_> {
    /// After a failure nothing more is written, so a torn record can only be the last.
    fn append(&mut self, line: &str) -> io::Result<()> {
        if let Some(kind) = self.failure {
            return Err(kind.into());
        }
        let written = self.file.write_all(line.as_bytes());
        written.inspect_err(|error| self.failure = Some(error.kind()))?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.file.sync_data()?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}
