//! A journal as text, and back. Whatever is not exactly right is refused.
//!
//! `docs/checkpoint-format.md` is the contract. Every later release must open these files.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigUint;

use super::journal::{Journal, Plan};
use super::shard::Shard;
use crate::board::{Board, Square};
use crate::count::folds::Folds;
use crate::count::rows::{By, Rows};
use crate::engine::links::Task;
use crate::engine::plan::{Pair, Plan as Pairs};
use crate::engine::sweep::{Cut, Job, Moduli, SeamLink};
use crate::graph::{Layout, Vertex};
use crate::question::Question;

const SIGNATURE: &str = "destrier checkpoint";

/// The latest version. Each earlier one is a part of it, and is read as it is.
const VERSION: u32 = 3;

/// No task finds a longer number, and reading a far longer one would take minutes.
const MOST_DIGITS: usize = 1000;

/// The lines of a fold that list squares, and those that list links.
const SQUARE_LINES: [&str; 5] = ["upper", "lower", "seam", "mirror", "flip"];
const LINK_LINES: [&str; 2] = ["upper-links", "lower-links"];

/// All that comes before the first record, and its checksum.
pub(super) fn header(Journal { plan, owners, shard, .. }: &Journal) -> (String, u32) {
    // A file that needs nothing of the latest can still be shared with earlier releases.
    let board = plan.question().board();
    let is_new = board.is_graph() || board.has_marks() || plan.by() == By::Move;
    let version = if is_new || matches!(plan, Plan::Fold(_)) { VERSION } else { 2 };
    let mut lines = vec![format!("{SIGNATURE} {version}")];
    lines.extend(question_lines(plan.question()));
    match plan {
        Plan::Join(..) => unreachable!("no new file has tasks of join"),
        Plan::Fold(folds) => lines.extend(fold_lines(folds, owners)),
        Plan::Sweep(rows, moduli) => {
            lines.push(format!("by {}", rows.by));
            let tasks = moduli.list().iter().zip(owners);
            lines
                .extend(tasks.map(|(modulus, shard)| format!("modulus {} {shard}", modulus.get())));
        }
    }
    let text = format!("{}\nshard {shard}\n", lines.join("\n"));
    let checksum = crc32fast::hash(text.as_bytes());
    (format!("{text}sealed {checksum:08x}\n"), checksum)
}

pub(super) fn question_lines(question: &Question) -> Vec<String> {
    let board = question.board();
    let name = |square: Square| format!("{:#}", board.name(square));
    let mut lines = vec![format!("board {board:#}")];
    if let Some(played) = question.played() {
        lines.push(format!("played {}", played.squares().iter().copied().map(name).join(" ")));
    } else if question.has_chosen_starts() {
        lines.push(format!("starts {}", question.starts().map(name).join(" ")));
    }
    lines.extend(question.end().map(|end| format!("end {}", name(end))));
    lines.push(format!("kind {}", question.kind()));
    lines
}

fn fold_lines(folds: &Folds, owners: &[u32]) -> Vec<String> {
    let board = folds.jobs.rows.question.board();
    let mut lines = vec![format!("by {}", folds.jobs.rows.by)];
    for (fold, job) in folds.folds.iter().zip(&folds.jobs.jobs) {
        let name = |&vertex: &Vertex| format!("{:#}", board.name(fold.graph.square(vertex)));
        let Cut { halves: [upper, lower], seam, links, mirror, flip } = &fold.cut;
        lines.push(format!("fold {}", job_words(board, job)));
        let lists = [Some(upper), Some(lower), Some(seam), mirror.as_ref(), flip.as_ref()];
        for (keyword, list) in SQUARE_LINES.iter().zip(lists) {
            lines.extend(list.map(|list| format!("{keyword} {}", list.iter().map(name).join(" "))));
        }
        for (keyword, links) in LINK_LINES.iter().zip(links) {
            let words = links.iter().map(|link| link.iter().map(name).join("-"));
            lines.push([keyword.to_string()].into_iter().chain(words).join(" "));
        }
    }
    for (&(fold, part), shard) in folds.tasks.iter().zip(owners) {
        lines.push(format!("part {} {shard} {}", fold + 1, folds.folds[fold].links(part).join("")));
    }
    lines
}

fn job_words(board: &Board, job: &Job) -> String {
    match job.ends.as_ref().map(|ends| ends.anchor) {
        None => "cycles".to_owned(),
        Some(None) => "paths".to_owned(),
        Some(Some(anchor)) => format!("paths {:#}", board.name(anchor)),
    }
}

/// The line that records a finished task. Its checksum goes on from the header's, so that it is
/// good in no other file.
pub(super) fn record(seal: u32, task: usize, numbers: &[BigUint]) -> String {
    let numbers: String = numbers.iter().map(|number| format!(" {number}")).collect();
    let text = format!("done {}{numbers}", task + 1);
    let mut checksum = crc32fast::Hasher::new_with_initial(seal);
    checksum.update(text.as_bytes());
    format!("{text} {:08x}\n", checksum.finalize())
}

/// A file's journal, and what is needed to go on writing it.
pub(super) struct Parsed {
    pub(super) journal: Journal,
    /// The checksum of its header.
    pub(super) seal: u32,
    /// Its length in bytes, less a torn last record.
    pub(super) whole: u64,
}

/// Whether the header goes on to the end of its last line.
pub(super) fn is_sealed(bytes: &[u8]) -> bool {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.any(|line| line.starts_with(b"sealed ") && line.ends_with(b"\n"))
}

/// What a file says, or what is wrong with it, to follow its name.
pub(super) fn parse(bytes: &[u8]) -> Result<Parsed, String> {
    let text = String::from_utf8_lossy(bytes);
    check_version(&text)?;
    let damaged = |problem: &str| format!("is damaged: {problem}");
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
        } else if admit(&mut journal, seal, line).is_none() {
            return Err(damaged(&format!("line {number} is not a sound record")));
        }
    }
    Ok(Parsed { journal, seal, whole: whole as u64 })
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

/// Takes in a record, if it is sound and of this shard. Without locks, two runs may both write it.
fn admit(journal: &mut Journal, seal: u32, line: &str) -> Option<()> {
    let mut words = line.rsplit_once(' ')?.0.split(' ').skip(1);
    let index = words.next()?.parse::<usize>().ok()?.checked_sub(1)?;
    let numbers: Vec<BigUint> = words
        .map(|word| Some(word).filter(|own| own.len() <= MOST_DIGITS)?.parse().ok())
        .collect::<Option<_>>()?;
    let is_sound = journal.owners.get(index) == Some(&journal.shard.number())
        && journal.plan.admits(index, &numbers)
        && line == record(seal, index, &numbers);
    (is_sound && *journal.done.entry(index).or_insert_with(|| numbers.clone()) == numbers)
        .then_some(())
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
        Some(words) => {
            let rows = Rows {
                question,
                by: words.join(" ").parse().ok().filter(|&by| by != By::Symmetry)?,
            };
            let has_folds = lines.0.peek()?.starts_with("fold ");
            if has_folds { parse_folds(&mut lines, &rows)? } else { parse_sweep(&mut lines, rows)? }
        }
        None => parse_join(&mut lines, &question)?,
    };
    let shard: Shard = lines.take("shard")?.join(" ").parse().ok()?;
    let is_sound = lines.0.next().is_none()
        && owners.iter().all(|&number| Shard::new(number, shard.of()).is_ok());
    is_sound.then_some(Journal { plan, owners, shard, done: BTreeMap::new() })
}

/// The plan, and the shard of each task.
fn parse_sweep(lines: &mut Lines, rows: Rows) -> Option<(Plan, Vec<u32>)> {
    let (mut moduli, mut owners) = (Vec::new(), Vec::new());
    while let Some(words) = lines.take("modulus") {
        let [modulus, shard] = words[..] else { return None };
        moduli.push(modulus.parse().ok()?);
        owners.push(shard.parse().ok()?);
    }
    Some((Plan::Sweep(rows.into(), Moduli::from_list(moduli)?), owners))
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

/// The plan, and the shard of each task.
fn parse_folds(lines: &mut Lines, rows: &Rows) -> Option<(Plan, Vec<u32>)> {
    let (board, mut jobs, mut cuts) = (rows.question.board(), Vec::new(), Vec::new());
    while let Some(words) = lines.take("fold") {
        jobs.push(words.join(" "));
        cuts.push(parse_cut(lines, board)?);
    }
    let (mut parts, mut owners) = (Vec::new(), Vec::new());
    while let Some(words) = lines.take("part") {
        let [fold, shard, links] = words[..] else { return None };
        parts.push((fold.parse::<usize>().ok()?.checked_sub(1)?, links.to_owned()));
        owners.push(shard.parse().ok()?);
    }
    let counts = parts.iter().map(|(fold, _)| fold).counts();
    let folds = Folds::along(rows, cuts)?.split(|fold| counts.get(&fold).copied().unwrap_or(0));
    let tasks =
        folds.tasks.iter().map(|&(fold, part)| (fold, folds.folds[fold].links(part).join("")));
    let is_sound =
        tasks.eq(parts) && folds.jobs.jobs.iter().map(|job| job_words(board, job)).eq(jobs);
    is_sound.then(|| (Plan::Fold(folds.into()), owners))
}

fn parse_cut(lines: &mut Lines, board: &Board) -> Option<Cut> {
    // A fold numbers its squares in reading order, and has none that was played before the last.
    let lists = SQUARE_LINES.map(|keyword| lines.take(keyword));
    let squares = lists[..3].iter().flatten().flatten().map(|name| board.escaped_square(name));
    let squares = squares.sorted().collect::<Option<Vec<Square>>>()?;
    let vertex =
        |name: &str| squares.binary_search(&board.escaped_square(name)?).ok().map(Vertex::new);
    let vertices = |names: Vec<&str>| names.into_iter().map(vertex).collect::<Option<Vec<_>>>();
    let link = |word: &str| SeamLink::try_from(vertices(word.split('-').collect())?).ok();
    let [above, below]: [Option<Vec<SeamLink>>; 2] =
        LINK_LINES.map(|keyword| lines.take(keyword)?.into_iter().map(link).collect());
    let [upper, lower, seam, mirror, flip] = lists.map(|names| names.map(vertices));
    let optional =
        |images: Option<Option<Vec<Vertex>>>| images.map_or(Some(None), |own| own.map(Some));
    Some(Cut {
        halves: [upper??, lower??],
        seam: seam??,
        links: [above?, below?],
        mirror: optional(mirror)?,
        flip: optional(flip)?,
    })
}

fn parse_question(lines: &mut Lines) -> Option<Question> {
    let board: Board = lines.take("board")?.join(" ").parse().ok()?;
    let squares = |names: &[&str]| -> Option<Vec<Square>> {
        names.iter().map(|name| board.escaped_square(name)).collect()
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
    Some(question.with_kind(lines.take("kind")?.join(" ").parse().ok()?))
}

/// Reads words like `a1-b3`.
fn twos(layout: &Layout, words: &[&str], joint: char) -> Option<Vec<[Vertex; 2]>> {
    let vertex = |name: &str| layout.board().square(name).map(|square| layout.vertex(square));
    let two =
        |word: &&str| word.split_once(joint).and_then(|(a, b)| Some([vertex(a)?, vertex(b)?]));
    words.iter().map(two).collect()
}
