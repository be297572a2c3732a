//! Along a long board the same steps come again and again, and soon they meet the same rows. Such a
//! step is remembered with its wires, so that its numbers are all that is left to do.

use rustc_hash::FxHashMap;

use super::crew::Crew;
use super::half::{Identity, Stage, Window};
use super::layer::Layer;
use super::pager::Pager;
use super::passage::{Kept, Passage};
use crate::run::error::Error;

/// The rows may take this many turns of a step to come round, as colours do.
const TURNS: usize = 2;

/// Taking the counts out of the rows pays only if a step comes so many times more. With a way back,
/// once is enough.
pub(super) const WORTH: usize = 3;

/// About the bytes of the wires of one state.
pub(super) const WIRE_BYTES: usize = 24;

#[derive(Default)]
pub(super) struct Repeats {
    /// The latest turns of each step.
    turns: FxHashMap<Identity, Vec<Turn>>,
    /// How many rows each step met in those turns, while the counts lay there.
    rows: FxHashMap<Identity, [usize; TURNS]>,
    /// Whether each step comes once more on the way back.
    is_traced: bool,
}

/// One step from one layer to another, neither of which has numbers.
struct Turn {
    source: Layer,
    window: Window,
    next: Layer,
    wirings: Vec<Kept>,
}

impl Repeats {
    pub(super) fn new(is_traced: bool) -> Self {
        Self { is_traced, ..Self::default() }
    }

    /// Whether the rows have begun to repeat, and it would pay to take the counts out of them.
    pub(super) fn has_begun(&mut self, stage: &Stage, layer: &Layer, pager: &Pager) -> bool {
        if stage.later < if self.is_traced { 1 } else { WORTH } {
            return false;
        }
        let (rows, before) = (layer.rows(), self.rows.entry(stage.identity()).or_default());
        before.rotate_left(1);
        let has_settled = before.iter().any(|own| own.abs_diff(rows) <= rows / 50);
        before[0] = rows;
        has_settled && pager.has_plenty(stage.period * layer.states() * WIRE_BYTES)
    }

    /// The bare rows that the first of some stages leads to.
    pub(super) fn outline(
        &mut self,
        stages: &[Stage],
        source: &Layer,
        window: Window,
        crew: &mut Crew,
    ) -> Result<Layer, Error> {
        let (stage, steps) = (&stages[0], source.steps + 1);
        if let Some(turn) = self.turn(stage, source, window) {
            return Ok(Layer { steps, ..turn.next.clone() });
        }
        let mut next = source.bare().advance(&stage.stride, window, true, crew)?;
        for known in self.turns(stages.get(1)).iter().map(|turn| &turn.source) {
            if known.has_the_rows_of(&next, crew.pager)? {
                next = Layer { steps, ..known.clone() };
            }
        }
        if (stage.later > 0 || self.is_traced) && crew.pager.has_plenty(next.bytes()) {
            let turns = self.turns.entry(stage.identity()).or_default();
            turns.drain(..turns.len().saturating_sub(TURNS - 1));
            let wirings = next.chunks.iter().map(|_| Kept::new()).collect();
            turns.push(Turn { source: source.bare(), window, next: next.clone(), wirings });
        }
        Ok(next)
    }

    pub(super) fn passage<'a>(
        &'a self,
        stage: &'a Stage,
        [source, next]: [&'a Layer; 2],
        window: Window,
    ) -> Passage<'a> {
        let turn = self.turn(stage, source, window).filter(|turn| turn.next.is(next));
        let kept = turn.map_or(&[][..], |turn| &turn.wirings);
        Passage { source, next, stride: &stage.stride, window, kept }
    }

    /// Gives its memory back, unless so many bytes are free.
    pub(super) fn make_room(&mut self, bytes: usize, pager: &Pager) {
        if pager.free() < bytes {
            self.turns.clear();
        }
    }

    fn turns(&self, stage: Option<&Stage>) -> &[Turn] {
        stage.and_then(|stage| self.turns.get(&stage.identity())).map_or(&[], |own| own)
    }

    fn turn(&self, stage: &Stage, source: &Layer, window: Window) -> Option<&Turn> {
        self.turns(Some(stage)).iter().find(|turn| turn.window == window && turn.source.is(source))
    }
}
