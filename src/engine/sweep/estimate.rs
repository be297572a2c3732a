//! About what a fold will take: its time, its memory and its disk.

use rustc_hash::FxHashMap;

use super::crew::Crew;
use super::half::{Half, Window};
use super::layer::Layer;
use super::pager::spared;
use super::size::Size;
use super::trace::{PLENTY, most_kept};
use super::{Fold, Means};
use crate::board::Board;
use crate::run::error::Error;

/// A trace takes so many times as long as the total.
const TRACED: f64 = 2.2;

/// A layer's completions take so many times its own bytes.
const COMPLETED: f64 = 2.0;

/// The way back along a long board can make do with the room of so many layers.
const LEAST_KEPT: f64 = 12.0;

/// While a layer is made, so many times its bytes are held, with its source and its partner.
const OVERLAP: f64 = 1.8;

/// The same if smaller parts are swept afresh.
const SQUEEZED: f64 = 0.8;

/// The same if the layers may go to disk.
const STREAMED: f64 = 0.03;

/// Buffers that wait to be used again take half as much as the layers, up to about so many bytes.
const IDLE_BYTES: f64 = 150e6;

/// About what a fold takes on one thread, if it has all the memory that it can use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Estimate {
    pub(crate) states: f64,
    pub(crate) seconds: f64,
    pub(crate) bytes: f64,
    /// The bytes of the wires that it would keep besides.
    wires: f64,
    pub(crate) need: Need,
}

impl Estimate {
    /// About the most bytes that it holds at once, out of so many.
    pub(crate) fn peak(self, limit: f64) -> f64 {
        let idle = (self.bytes / 2.0).min(IDLE_BYTES);
        (self.bytes + idle + self.wires.min(spared(limit as usize) as f64)).min(limit)
    }
}

/// About the least that a count can make do with, in bytes.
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

    /// Each figure from this one's and the other's.
    pub(crate) fn with(self, other: Self, each: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            memory: each(self.memory, other.memory),
            streamed: each(self.streamed, other.streamed),
            disk: each(self.disk, other.disk),
        }
    }

    pub(crate) fn is_met_by(self, means: Means) -> bool {
        means.bytes as f64 >= if means.has_scratch { self.streamed } else { self.memory }
    }

    /// The error for a count of `board` whose means do not meet it, or proved too small.
    pub(crate) fn refusal(self, board: &Board, means: Means) -> Error {
        /// It advises so many times the need, since that may be put too low.
        const AMPLE: f64 = 2.0;
        let whole = |bytes: f64| (AMPLE * bytes + means.held as f64).ceil() as u64;
        let own = if means.has_scratch { self.streamed } else { self.memory };
        let needed = whole(own.max(means.bytes as f64));
        // Whatever else the count does may need all that it has now.
        let streamed = whole(self.streamed).max(means.bytes.saturating_add(means.held) as u64);
        let helps = !means.has_scratch && streamed < needed / 10 * 9 && self.streamed < self.memory;
        Error::Memory {
            task: format!("counting {}", board.title()),
            needed: Some(needed),
            with_scratch: helps.then_some([streamed, self.disk as u64]),
        }
    }
}

impl Fold {
    /// About its seconds by the formula alone, which are the same on any machine.
    pub(crate) fn seconds(&self) -> f64 {
        let work: f64 = self.halves.iter().map(|half| half.work_after(0)).sum();
        work / 1e9 * if self.is_traced() { TRACED } else { 1.0 }
    }

    /// About what some share of its parts takes, in full or modulo a number.
    pub(crate) fn estimate(&self, share: f64, is_modular: bool) -> Estimate {
        let (mut sum, is_traced) = (Estimate::default(), self.is_traced());
        for (side, half) in self.halves.iter().enumerate() {
            let size = |step: usize| {
                let size = self.probed.get().map_or(half.stages[step].size, |own| own[side][step]);
                if is_modular { size.reduced() } else { size }
            };
            let mut settling =
                self.seam.depths().map(|depth| (half.settling(depth), depth)).peekable();
            // The bytes of the layers that wait for their other parts, and of those in hand.
            let (mut waiting, mut own, mut most, mut largest) = (0.0, 0.0, 0.0_f64, 0.0_f64);
            // A trace holds every layer on the way, and the completions of those that wait.
            let (mut trail, mut traced, mut depth) = (0.0, 0.0_f64, 0);
            // No part has smaller layers in the trunk than the whole has.
            let (mut trunk, mut trunk_trail) = (0.0_f64, 0.0);
            for (step, stage) in half.stages.iter().enumerate() {
                if let Some((_, deeper)) = settling.next_if(|&(settling, _)| settling <= step) {
                    (waiting, depth) = (waiting + own, deeper);
                    trail += COMPLETED * own;
                }
                // The largest part is the one whose vertices are all ends.
                own = size(step).bytes() * 0.5_f64.powi(depth as i32);
                (most, largest) = (most.max(waiting + OVERLAP * own), largest.max(own));
                match stage.is_in_trunk() {
                    true => (trunk, trunk_trail) = (trunk.max(own), trunk_trail + own),
                    false => trail += own,
                }
                traced = traced.max(trail + OVERLAP * COMPLETED * own);
                let share = stage.work / stage.size.work() * if depth == 0 { 1.0 } else { share };
                let products =
                    if is_traced { size(step).products(size(half.stages.len() - 1)) } else { 0.0 };
                sum.seconds += share * (size(step).work() + products / TRACED) / 1e9;
                sum.states += share * size(step).states;
                if stage.size.is_repeat {
                    sum.wires = sum.wires.max(size(step).wires(stage.period));
                }
            }
            let kept = (PLENTY as f64).max(most_kept(half) as f64 * trunk).min(trunk_trail);
            let (bytes, more) =
                if is_traced { (traced + kept, traced / most.max(1.0)) } else { (most, 1.0) };
            let floor = if is_traced { (LEAST_KEPT * trunk).min(bytes) } else { OVERLAP * trunk };
            let memory = (more * SQUEEZED * largest).max(floor);
            let need = Need { memory, streamed: more * STREAMED * largest, disk: bytes };
            (sum.bytes, sum.need) = (sum.bytes + bytes, sum.need.with(need, |all, own| all + own));
        }
        if is_traced {
            (sum.seconds, sum.states) = (TRACED * sum.seconds, 2.0 * sum.states);
        }
        // Blocks and large rows take their room too.
        let crew = Crew::BYTES as f64 + (1e6 + 2.0 * sum.bytes).min(Crew::BYTES as f64);
        let need = sum.need.with(Need::of(crew), |own, crew| own + crew);
        Estimate { bytes: sum.bytes + Crew::BYTES as f64, need, ..sum }
    }

    /// Makes the first layers, for about so many seconds, and has later estimates go by them.
    pub(crate) fn probe(&self, seconds: f64, means: Means) -> Result<(), Error> {
        if self.probed.get().is_none() {
            let pager = Crew::pager(means, None);
            let mut crew = Crew::new(&pager, means, self.radix(None, false));
            let work = seconds * 1e9 / self.halves.len() as f64;
            let sizes = self
                .halves
                .iter()
                .map(|half| Ok(mended(half, &first_sizes(half, work, &mut crew)?)));
            self.probed.set(sizes.collect::<Result<_, Error>>()?).ok();
        }
        Ok(())
    }
}

/// The rows and the states of the first layers, as far as so much work and the memory go.
fn first_sizes(half: &Half, mut work: f64, crew: &mut Crew) -> Result<Vec<[f64; 2]>, Error> {
    let (mut layer, mut sizes) = (Layer::untouched(crew), Vec::new());
    for stage in &half.stages {
        layer = layer.and_then(|own| own.advance(&stage.stride, Window::default(), true, crew));
        let Ok(own) = &layer else { break };
        let [rows, states] = [own.rows(), own.states()].map(|own| own as f64);
        sizes.push([rows, states]);
        work -= Size::new(rows, states).work();
        if work < 0.0 {
            break;
        }
    }
    match layer {
        Ok(_) | Err(Error::Memory { .. }) => Ok(sizes),
        Err(error) => Err(error),
    }
}

/// The sizes of all the layers, if the formula is as far out as it last was for those `found`.
/// Where a step comes again, its layers can grow only about as much more as they last did.
fn mended(half: &Half, found: &[[f64; 2]]) -> Vec<Size> {
    let (mut sizes, mut ratios, mut seen) = (Vec::new(), [1.0; 2], FxHashMap::default());
    for (step, stage) in half.stages.iter().enumerate() {
        let (guess, identity) = ([stage.size.rows, stage.size.states], stage.identity());
        // The step's last ratios, its last size, and the most that that may become.
        let last: Option<&[[f64; 2]; 3]> = seen.get(&identity);
        let own = [0, 1].map(|kind| match (found.get(step), last) {
            (Some(own), _) => own[kind],
            (None, Some([ratios, _, most])) => (guess[kind] * ratios[kind]).min(most[kind]),
            (None, None) => guess[kind] * ratios[kind],
        });
        if step < found.len() {
            ratios = [0, 1].map(|kind| lasting(own[kind] / guess[kind]));
            let growth =
                |kind: usize| last.map_or(f64::MAX, |[_, last, _]| own[kind] / last[kind].max(1.0));
            seen.insert(
                identity,
                [ratios, own, [0, 1].map(|kind| own[kind] * growth(kind) * growth(kind))],
            );
        }
        sizes.push(stage.size.resized(own));
    }
    sizes
}

/// What is left in later layers of an early one's ratio to the formula. They may make up for one
/// that is small.
fn lasting(ratio: f64) -> f64 {
    if ratio < 1.0 { (2.5 * ratio).min(1.0) } else { ratio.powf(0.7) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::sweep::{Ends, Job};
    use crate::run::watch::Unwatched;

    #[test]
    fn the_formula_alone_puts_the_states_within_a_factor_of_two() {
        for name in ["5x12", "5x13 a1", "6x9 c3 c4", "6x10", "8x8 piece=king"] {
            let (board, means) = (name.parse::<Board>().unwrap(), Means::new(1 << 30, &Unwatched));
            let mut squares = board.squares();
            let from_corner = Ends { anchor: squares.next(), others: squares.collect() };
            for job in
                [Job::new(&board, None), Job::new(&board, Some(from_corner)), Job::paths(&board)]
            {
                let fold = Fold::new(&job, means).unwrap();
                let (half, pager) = (&fold.halves[0], Crew::pager(means, None));
                let crew = &mut Crew::new(&pager, means, fold.radix(None, false));
                let found = first_sizes(half, f64::MAX, crew).unwrap();
                let ratio = half.stages.iter().map(|stage| stage.size.states).sum::<f64>()
                    / found.iter().map(|[_, states]| states).sum::<f64>();
                assert!((0.5..2.0).contains(&ratio), "{name} {:?}: {ratio}", job.ends);
            }
        }
    }
}
