//! What a schedule takes: its work, its memory and disk, and the bits of its answers.

use super::census::{self, Survivors};
use super::meetings::{self, Meeting};
use super::pool::BLOCK;
use super::profile::Profile;
use super::schedule::Stage;
use super::{Means, Schedule, Width, refusal};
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

impl Schedule {
    /// Refuses a crossing that would not fit.
    pub(crate) fn cost(&self, means: Means) -> Result<Cost, Error> {
        let (width, lists) = (means.width, self.list_bytes as f64);
        let room = means.bytes.saturating_sub(self.list_bytes);
        let (meetings, meeting_bytes) =
            meetings::plan(&self.stages, &self.marks, width, room as f64);
        let peaks = self.stages.iter().map(|stage| stage.peak(stage.bytes(width)));
        let layers = peaks.fold(meeting_bytes, f64::max);
        let forward = meetings.iter().flat_map(|meeting| &self.stages[meeting.from..meeting.at]);
        let work = self.stages.iter().chain(forward).map(|stage| stage.work(width)).sum();
        // Each profile of the layers in use has its place noted.
        let places = self.stages.iter().map(|stage| stage.profiles.bytes()).max().unwrap_or(0)
            * if self.marks.is_empty() { 2 } else { 3 };
        let (bytes, disk, room) = if means.is_tiny && means.has_scratch && width != Width::Exact {
            (lists, layers, 2 * self.least_for_blocks(means) as usize)
        } else if layers <= room as f64 {
            (lists + layers, 0.0, room)
        } else if !means.has_scratch {
            return Err(refusal(&self.board, (lists + layers).ln(), means));
        } else {
            let blocks = self.least_for_blocks(means);
            let least = lists + places as f64 + blocks;
            if least > means.bytes as f64 {
                return Err(refusal(&self.board, least.min(lists + layers).ln(), means));
            }
            // The allocator holds on to some of what the census freed.
            let kept_back = (self.list_bytes / 2).min(256 << 20);
            let room = (room - places).saturating_sub(kept_back).max(blocks as usize);
            (means.bytes as f64, layers, room)
        };
        Ok(Cost { bytes, disk, work, room, meetings })
    }

    /// The memory in which layers of any size can stream. A block has one profile or more.
    fn least_for_blocks(&self, means: Means) -> f64 {
        let Some(bytes) = means.width.bytes() else { return f64::INFINITY };
        let profiles = self.stages.iter().flat_map(|stage| stage.profiles.list());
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
        // Blocks are not quite full, and each profile of two layers has its place noted.
        self.overlap * bytes * 1.1 + 2.0 * self.profiles.bytes() as f64 + 4.0 * BLOCK as f64
    }

    /// About the nanoseconds that making its layer takes on one thread.
    pub(super) fn work(&self, width: Width) -> f64 {
        self.additions * (0.7 + self.bytes(width) / 20.0) + self.edges * 45.0
    }
}
