//! A journal as text.

use super::plan::Plan;
use super::{Journal, KINDS, ROWS, SIGNATURE, VERSION};
use crate::board::Square;
use crate::engine::join::Task;
use crate::engine::plan::Plan as Pairs;
use crate::graph::{Bitboard, Vertex};
use crate::question::Question;

impl Journal {
    /// All that comes before the first record, and its checksum.
    pub(super) fn header(&self) -> (String, u32) {
        let board = self.plan.question().board();
        let fits_first = matches!(self.plan, Plan::Join(..))
            && board.is_flat_knight()
            && board.area() <= Bitboard::CAPACITY;
        let mut lines = vec![format!("{SIGNATURE} {}", if fits_first { 1 } else { VERSION })];
        lines.extend(question_lines(self.plan.question()));
        match &self.plan {
            Plan::Join(pairs, tasks) => lines.extend(self.join_lines(pairs, tasks)),
            Plan::Sweep(rows, moduli) => {
                let by = ROWS.iter().filter(|(by, _)| *by == rows.by);
                lines.extend(by.map(|(_, word)| format!("by {word}")));
                let tasks = moduli.list().iter().zip(&self.owners);
                lines.extend(
                    tasks.map(|(modulus, shard)| format!("modulus {} {shard}", modulus.get())),
                );
            }
        }
        lines.push(format!("shard {}\n", self.shard));
        let text = lines.join("\n");
        let checksum = crc32fast::hash(text.as_bytes());
        (format!("{text}sealed {checksum:08x}\n"), checksum)
    }

    fn join_lines(&self, pairs: &Pairs, tasks: &[Task]) -> Vec<String> {
        let layout = pairs.layout();
        let name = |cell: Vertex| layout.board().name(layout.square(cell));
        let twos = |twos: &[[Vertex; 2]], joint: char| -> String {
            twos.iter()
                .map(|&[one, other]| format!(" {}{joint}{}", name(one), name(other)))
                .collect()
        };
        let mut lines = Vec::from_iter(pairs.is_pivoted().then(|| "pivoted".to_owned()));
        for pair in pairs.pairs() {
            lines.push(format!("pair{}{}", twos(&[pair.ends], '-'), twos(&pair.stands_for, '>')));
        }
        for (task, shard) in tasks.iter().zip(&self.owners) {
            lines.push(format!("task {} {shard}{}", task.pair + 1, twos(&task.links, '-')));
        }
        lines
    }
}

pub(super) fn question_lines(question: &Question) -> Vec<String> {
    let board = question.board();
    let line = |keyword: &str, squares: &[Square]| {
        squares.iter().fold(keyword.to_owned(), |line, &s| format!("{line} {}", board.name(s)))
    };
    let mut lines = vec![format!("board {board}")];
    if let Some(played) = question.played() {
        lines.push(line("played", played.squares()));
    } else if question.has_chosen_starts() {
        lines.push(line("starts", &question.starts().collect::<Vec<Square>>()));
    }
    lines.extend(question.end().map(|end| line("end", &[end])));
    let kind = KINDS.iter().filter(|(kind, _)| *kind == question.kind());
    lines.extend(kind.map(|(_, word)| format!("kind {word}")));
    lines
}

/// The line that records a finished task. Its checksum goes on from the header's, so that it is
/// good in no other file.
pub(super) fn record(seal: u32, task: usize, numbers: &[u128]) -> String {
    let numbers: String = numbers.iter().map(|number| format!(" {number}")).collect();
    let text = format!("done {}{numbers}", task + 1);
    let mut checksum = crc32fast::Hasher::new_with_initial(seal);
    checksum.update(text.as_bytes());
    format!("{text} {:08x}\n", checksum.finalize())
}
