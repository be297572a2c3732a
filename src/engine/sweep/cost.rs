//! What a schedule takes: its work, its memory and disk, and the bits of its answers.

use itertools::Itertools;

use super::census::{self, Survivors};
use super::meetings::{self, Meeting};
use super::pool::BLOCK;
use super::profile::Profile;
use super::schedule::Stage;
use super::{Means, Schedule, Width};
use crate::board::Board;
use crate::run::error::Error;

/// The blocks that a step reads at once, but for the two of each thread.
const OPEN_BLOCKS: usize = 12;

/// What one crossing takes, with the width and the memory of some means.
pub(crate) struct Cost {
    /// About the most memory that it holds.
    pub(crate) bytes: f64,
    /// About the most that it has on disk.
    pub(crate) disk: f64,
    /// About its nanoseconds on one thread.
    pub(crate) work: f64,
    /// The memory for its blocks.
    pub(super) room: usize,
    /// From the last square to the first.
    pub(super) meetings: Vec<Meeting>,
}

/// The least that a crossing can make do with, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Need {
    pub(crate) memory: f64,
    /// Its memory if it has a scratch folder, and what it then keeps there.
    pub(crate) streamed: f64,
    pub(crate) disk: f64,
}

impl Need {
    /// The need of work that has no use for a disk.
    pub(crate) fn of(memory: f64) -> Self {
        Self { memory, streamed: memory, disk: 0.0 }
    }

    /// The need of this crossing and then another.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            memory: self.memory.max(other.memory),
            streamed: self.streamed.max(other.streamed),
            disk: self.disk.max(other.disk),
        }
    }

    /// The error for a count of `board` whose means are too small for it.
    pub(crate) fn refusal(self, board: &Board, means: Means) -> Error {
        // Whatever else the count does may need all that it has now.
        let whole = |bytes: f64| (bytes.max(means.bytes as f64) + means.held as f64).ceil() as u64;
        let helps = !means.has_scratch
            && (self.streamed <= means.bytes as f64
                || whole(self.streamed) < whole(self.memory) / 10 * 9);
        Error::Memory {
            task: format!("counting {}", board.title()),
            needed: Some(whole(if means.has_scratch { self.streamed } else { self.memory })),
            with_scratch: helps.then(|| [whole(self.streamed), self.disk as u64]),
        }
    }
}

impl Schedule {
    /// What a crossing takes, if it fits.
    pub(crate) fn cost(&self, means: Means) -> Option<Cost> {
        let (width, fixed) = (means.width, self.fixed_bytes());
        let room = means.bytes as f64 - fixed;
        let (meetings, layers) = self.layers(width, room);
        let forward = meetings.iter().flat_map(|meeting| &self.stages[meeting.from..meeting.at]);
        let work = self.stages.iter().chain(forward).map(|stage| stage.work(width)).sum();
        let (bytes, disk, room) = if means.is_tiny && means.has_scratch && width != Width::Exact {
            (fixed, layers, 2.0 * self.least_for_blocks(means))
        } else if layers <= room {
            (fixed + layers, 0.0, room)
        } else {
            let blocks = means.has_scratch.then(|| self.least_for_blocks(means));
            let blocks = blocks.filter(|&blocks| blocks <= room)?;
            // The allocator holds on to some of what the census freed.
            let kept_back = (self.list_bytes / 2).min(256 << 20) as f64;
            (means.bytes as f64, layers, (room - kept_back).max(blocks))
        };
        Some(Cost { bytes, disk, work, room: room as usize, meetings })
    }

    pub(super) fn cost_or_refusal(&self, means: Means) -> Result<Cost, Error> {
        self.cost(means).ok_or_else(|| self.need(means).refusal(&self.board, means))
    }

    /// What its census and then a crossing need, at the width of `means`.
    pub(crate) fn need(&self, means: Means) -> Need {
        let (fixed, (_, layers)) = (self.fixed_bytes(), self.layers(means.width, 0.0));
        let streamed = fixed + layers.min(self.least_for_blocks(means));
        // Where no forward layer can be kept, each start of a long board takes a pass of its own.
        let kept = (4.0 * (self.marks.len() as f64).sqrt() * self.widest(means.width)).min(32e6);
        Need { memory: fixed + layers + kept, streamed, disk: layers }.max(self.census_need)
    }

    /// The memory of the lists, and of the place that each profile of the layers in use has.
    fn fixed_bytes(&self) -> f64 {
        let longest = self.stages.iter().map(|stage| stage.profiles.bytes()).max().unwrap_or(0);
        (self.list_bytes + longest * if self.marks.is_empty() { 2 } else { 3 }) as f64
    }

    /// The meetings that suit this much room, and the most bytes of the layers that are held at once.
    fn layers(&self, width: Width, room: f64) -> (Vec<Meeting>, f64) {
        let (meetings, bytes) = meetings::plan(&self.stages, &self.marks, width, room);
        let peaks = self.stages.iter().map(|stage| stage.peak(stage.bytes(width)));
        (meetings, peaks.fold(bytes, f64::max).ceil())
    }

    /// About the nanoseconds of a crossing that has all the memory that it could use.
    pub(crate) fn least_work(&self, width: Width) -> f64 {
        let forward = &self.stages[..self.marks.iter().copied().max().unwrap_or(0)];
        self.stages.iter().chain(forward).map(|stage| stage.work(width)).sum()
    }

    /// The memory in which layers of any size can stream. A block has one profile or more.
    fn least_for_blocks(&self, means: Means) -> f64 {
        let Some(bytes) = means.width.bytes() else { return f64::INFINITY };
        let profiles = self
            .stages
            .iter()
            .map(|stage| &stage.profiles)
            .unique_by(|own| own.identity())
            .flat_map(|own| own.list());
        let largest = profiles.copied().map(Profile::states).max().unwrap_or(1) as f64;
        let threads = rayon::current_num_threads();
        ((OPEN_BLOCKS + 2 * threads) * means.block()) as f64
            + (threads + 3) as f64 * 1.25 * largest * bytes as f64
    }

    /// The bytes of the widest layer.
    pub(crate) fn widest(&self, width: Width) -> f64 {
        self.stages.iter().map(|stage| stage.states * stage.bytes(width)).fold(0.0, f64::max)
    }

    /// No sum has more bits than this, since each path or cycle is one of the covers by loops. The
    /// bits of the stages are no such bound: along a long board they are copied from row to row.
    pub(crate) fn most_bits(&self, means: Means) -> Result<u64, Error> {
        /// More than the rounding of one layer's covers can lose.
        const ROUNDING: f64 = 1e-3;
        let (mut next, mut bits, mut most) = (Survivors::one(self.finished()), 0.0, 0.0);
        for Stage { step, profiles, .. } in self.stages.iter().rev() {
            next = census::survivors(step, profiles, &next, means.lanes, means.watcher)?;
            bits += next.growth + ROUNDING;
            if profiles.list().first() == Some(&Profile::UNTOUCHED) {
                most = f64::max(most, bits + f64::from(next.covers[0]).log2());
            }
        }
        Ok(most as u64 + 1)
    }
}

impl Stage {
    /// About the bytes of each of its counts.
    pub(super) fn bytes(&self, width: Width) -> f64 {
        width.bytes().map_or(self.exact_bytes, |bytes| bytes as f64)
    }

    /// The most bytes that its step holds, with counts of so many each.
    pub(super) fn peak(&self, bytes: f64) -> f64 {
        // Blocks are not quite full.
        self.overlap * bytes * 1.1 + 4.0 * BLOCK as f64
    }

    /// About the nanoseconds that making its layer takes on one thread.
    pub(super) fn work(&self, width: Width) -> f64 {
        self.additions * (0.7 + self.bytes(width) / 20.0) + self.edges * 45.0
    }
}
