//! Text as a journal. Whatever is not exactly right is refused.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::plan::Plan;
use super::{Journal, KINDS, LIMIT, ROWS, SIGNATURE, Shard, VERSION, io_error, refusal, write};
use crate::board::{Board, Square};
use crate::count::Rows;
use crate::engine::join::Task;
use crate::engine::plan::{Pair, Plan as Pairs};
use crate::engine::sweep::Moduli;
use crate::graph::{Layout, Vertex};
use crate::question::Question;
use crate::run::error::Error;

/// A file's journal, and what is needed to go on writing it.
pub(super) struct Loaded {
    pub(super) journal: Journal,
    /// The checksum of its header.
    pub(super) seal: u32,
    /// Its length in bytes, less a torn last record.
    pub(super) whole: u64,
}

pub(super) fn bytes(path: &Path, file: &File) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if file.metadata().map_err(io_error(path))?.len() <= LIMIT as u64 {
        file.take(LIMIT as u64 + 1).read_to_end(&mut bytes).map_err(io_error(path))?;
        if bytes.len() <= LIMIT {
            return Ok(bytes);
        }
    }
    Err(refusal(path, format!("is no checkpoint: it is past the limit of {} MiB", LIMIT >> 20)))
}

/// Whether the header goes on to the end of its last line.
pub(super) fn is_sealed(bytes: &[u8]) -> bool {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.any(|line| line.starts_with(b"sealed ") && line.ends_with(b"\n"))
}

pub(super) fn load(path: &Path, bytes: &[u8]) -> Result<Loaded, Error> {
    let text = String::from_utf8_lossy(bytes);
    check_version(&text).map_err(|problem| refusal(path, problem))?;
    let damaged = |problem: &str| refusal(path, format!("is damaged: {problem}"));
    if text.contains("\r\n") {
        return Err(damaged("its line ends were changed to CRLF; change them back to LF"));
    }
    let (header, rest) = text.split_at(text.find("\nsealed ").map_or(0, |end| end + 1));
    let seal = crc32fast::hash(header.as_bytes());
    let records = rest.strip_prefix(&format!("sealed {seal:08x}\n"));
    let records = records.ok_or_else(|| damaged("its plan is cut short or was changed"))?;
    let mut journal = parse_header(header).ok_or_else(|| damaged("its plan makes no sense"))?;
    // Without locks, two runs may both have begun the file.
    let (mut whole, records) =
        (bytes.len(), records.replace(&text[..text.len() - records.len()], ""));
    for (line, number) in records.split_inclusive('\n').zip(header.lines().count() + 2..) {
        if is_torn(line) {
            whole -= line.len();
        } else if journal.admit(seal, line).is_none() {
            return Err(damaged(&format!("line {number} is not a sound record")));
        }
    }
    Ok(Loaded { journal, seal, whole: whole as u64 })
}

fn check_version(text: &str) -> Result<(), String> {
    let first_line = text.lines().next().ok_or("is empty")?;
    match first_line.strip_prefix(SIGNATURE).and_then(|rest| rest.trim().parse::<u32>().ok()) {
        Some(1..=VERSION) => Ok(()),
        Some(later) if later > VERSION => Err(format!("has format {later}: use a later destrier")),
        _ => Err("is not a destrier checkpoint".to_owned()),
    }
}

/// Whether this is the start of a record whose writing was cut off. After a power cut the rest
/// may read as zeros.
fn is_torn(line: &str) -> bool {
    let begun = line.trim_end_matches('\0');
    let is_figures = |rest: &str| rest.bytes().all(|byte| byte == b' ' || byte.is_ascii_hexdigit());
    "done ".starts_with(begun) || begun.strip_prefix("done ").is_some_and(is_figures)
}

impl Journal {
    /// Takes in a record, if it is sound and of this shard. Without locks, two runs may both write it.
    fn admit(&mut self, seal: u32, line: &str) -> Option<()> {
        let mut words = line.rsplit_once(' ')?.0.split(' ').skip(1);
        let index = words.next()?.parse::<usize>().ok()?.checked_sub(1)?;
        let numbers: Vec<u128> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let is_sound = self.owners.get(index) == Some(&self.shard.number())
            && self.plan.admits(index, &numbers)
            && line == write::record(seal, index, &numbers);
        (is_sound && *self.done.entry(index).or_insert_with(|| numbers.clone()) == numbers)
            .then_some(())
    }
}

/// The header's lines, which come in a fixed order.
struct Lines<'a>(std::iter::Peekable<std::str::Lines<'a>>);

impl<'a> Lines<'a> {
    /// The other words of the next line, if `keyword` is its first.
    fn take(&mut self, keyword: &str) -> Option<Vec<&'a str>> {
        let line = self.0.next_if(|line| line.split(' ').next() == Some(keyword))?;
        Some(line.split(' ').skip(1).collect())
    }
}

fn parse_header(header: &str) -> Option<Journal> {
    let mut lines = Lines(header.lines().peekable());
    lines.0.next();
    let question = parse_question(&mut lines)?;
    let (plan, owners) = match lines.take("by") {
        Some(words) => parse_sweep(&mut lines, question, &words)?,
        None => parse_join(&mut lines, &question)?,
    };
    let (number, of) = lines.take("shard")?.first()?.split_once('/')?;
    let shard = Shard::new(number.parse().ok()?, of.parse().ok()?).ok()?;
    let is_sound = lines.0.next().is_none()
        && owners.iter().all(|&number| Shard::new(number, shard.of()).is_ok());
    is_sound.then_some(Journal { plan, owners, shard, done: BTreeMap::new() })
}

/// The plan, and the shard of each task.
fn parse_sweep(lines: &mut Lines, question: Question, by: &[&str]) -> Option<(Plan, Vec<u32>)> {
    let &(by, _) = ROWS.iter().find(|(_, word)| by == [*word])?;
    let (mut moduli, mut owners) = (Vec::new(), Vec::new());
    while let Some(words) = lines.take("modulus") {
        let [modulus, shard] = words[..] else { return None };
        moduli.push(modulus.parse().ok()?);
        owners.push(shard.parse().ok()?);
    }
    Some((Plan::Sweep(Rows { question, by }.into(), Moduli::from_list(moduli)?), owners))
}

/// The plan, and the shard of each task.
fn parse_join(lines: &mut Lines, question: &Question) -> Option<(Plan, Vec<u32>)> {
    let (layout, pivoted) = (Layout::new(question.board()).ok()?, lines.take("pivoted").is_some());
    let (mut pairs, mut tasks, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(words) = lines.take("pair") {
        let (ends, stands_for) = words.split_at_checked(1)?;
        let ends = twos(&layout, ends, '-')?[0];
        pairs.push(Pair { ends, stands_for: twos(&layout, stands_for, '>')? });
    }
    while let Some(words) = lines.take("task") {
        let [pair, shard, ref links @ ..] = words[..] else { return None };
        let pair = pair.parse::<usize>().ok()?.checked_sub(1).filter(|&pair| pair < pairs.len())?;
        tasks.push(Task { pair, links: twos(&layout, links, '-')? });
        owners.push(shard.parse().ok()?);
    }
    let pairs = Pairs::with_pairs(question, pairs, pivoted).ok()?;
    let is_sound = pairs
        .spans()
        .all(|span| span.vertices.contains(span.from) && span.vertices.contains(span.to));
    is_sound.then(|| (Plan::Join(pairs.into(), tasks), owners))
}

fn parse_question(lines: &mut Lines) -> Option<Question> {
    let board: Board = lines.take("board")?.join(" ").parse().ok()?;
    let squares = |names: &[&str]| -> Option<Vec<Square>> {
        names.iter().map(|name| board.square(name)).collect()
    };
    let mut question = Question::new(board.clone());
    if let Some(played) = lines.take("played") {
        question = question.with_played(squares(&played)?).ok()?;
    } else if let Some(starts) = lines.take("starts") {
        question = question.with_starts(squares(&starts)?).ok()?;
    }
    if let Some(end) = lines.take("end") {
        question = question.with_end(*squares(&end)?.first()?).ok()?;
    }
    let words = lines.take("kind")?;
    KINDS.iter().find(|(_, word)| words == [*word]).map(|&(kind, _)| question.with_kind(kind))
}

/// Reads words like `a1-b3`.
fn twos(layout: &Layout, words: &[&str], joint: char) -> Option<Vec<[Vertex; 2]>> {
    let cell = |name: &str| layout.board().square(name).map(|square| layout.vertex(square));
    let two = |word: &&str| word.split_once(joint).and_then(|(a, b)| Some([cell(a)?, cell(b)?]));
    words.iter().map(two).collect()
}
