//! Adding up the shards of a count.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Journal, io_error, locked, read, refusal};
use crate::count::Counts;
use crate::run::error::{Error, invalid};

/// The counts held by the files of every shard of one count. It checks that they share one plan,
/// and that each of its tasks is there exactly once.
pub fn merge(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Counts, Error> {
    let mut paths = paths.into_iter().map(|path| path.as_ref().to_owned());
    let first_path = paths.next().ok_or_else(|| invalid!("no file is given"))?;
    let first = load(&first_path)?;
    let mut all = BTreeMap::new();
    let (mut given, mut gaps): (BTreeMap<u32, PathBuf>, Vec<String>) = Default::default();
    let mut add = |path: &Path, journal: &Journal| {
        let (shard, done, tasks) = (journal.shard, journal.done.len(), journal.own_tasks().count());
        if (&journal.plan, &journal.owners, shard.of())
            != (&first.plan, &first.owners, first.shard.of())
        {
            return Err(refusal(path, format!("has another plan than {}", first_path.display())));
        } else if let Some(other) = given.insert(shard.number(), path.to_owned()) {
            return Err(refusal(path, format!("holds shard {shard}, as {} does", other.display())));
        } else if done < tasks {
            let path = path.display();
            gaps.push(format!("shard {shard} in {path} is unfinished ({done} of {tasks} tasks)"));
        }
        all.extend(journal.done.clone());
        Ok(())
    };
    add(&first_path, &first)?;
    paths.try_for_each(|path| add(&path, &load(&path)?))?;
    let of = first.shard.of();
    let missing: Vec<String> =
        (1..=of).filter(|n| !given.contains_key(n)).map(|n| n.to_string()).collect();
    match &missing[..] {
        [] => {}
        [one] => gaps.push(format!("shard {one}/{of} is missing")),
        several => gaps.push(format!("shards {} of {of} are missing", several.join(", "))),
    }
    if gaps.is_empty() {
        first.plan.counts(&all)
    } else {
        Err(invalid!("the count is not complete: {}", gaps.join("; ")))
    }
}

fn load(path: &Path) -> Result<Journal, Error> {
    let file = File::open(path).map_err(io_error(path))?;
    locked(path, file.try_lock_shared())?;
    Ok(read::load(path, &read::bytes(path, &file)?)?.journal)
}
