//! Carrying out a schedule.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;

use super::layer::Layer;
use super::meetings::Meeting;
use super::pass::{Pass, gain};
use super::pool::Pool;
use super::profile::Profile;
use super::{Means, Schedule, Sums};
use crate::error::Error;

impl Schedule {
    /// Counts, on the current rayon pool. `report` hears how much of [`Self::work`] is done.
    pub(crate) fn run(&self, means: Means, report: &(dyn Fn(f64) + Sync)) -> Result<Sums, Error> {
        let pool = &Pool::new(means.bytes.saturating_sub(self.list_bytes));
        let done = AtomicU64::new(0);
        let tick = &|work: f64| {
            report((done.fetch_add(work as u64, Relaxed) + work as u64) as f64);
            Ok(means.watcher.carry_on()?)
        };
        let pass = Pass { pool, lanes: means.lanes, radix: means.radix, tick };
        let finished = self.stages.last().and_then(|stage| stage.step.outlook.finished);
        let mut layer = Layer::one(pool, finished.unwrap_or_default())?;
        let mut by_class = vec![BigUint::ZERO; self.meetings.len()];
        let mut untouched = vec![BigUint::ZERO; self.stages.len()];
        let (mut meetings, mut kept) = (self.meetings.iter().peekable(), Vec::new());
        for (index, stage) in self.stages.iter().enumerate().rev() {
            if let Some(meeting) = meetings.next_if(|meeting| meeting.at == index) {
                layer = pass.with_room(layer, gain(&stage.step, false))?;
                let reached = self.reach(&pass, meeting, &mut kept)?;
                by_class[meeting.class] = pass.meet(&stage.step, &reached, &layer)?;
            }
            layer = pass.backward(stage, layer)?;
            untouched[index] = pass.untouched(&layer);
        }
        let by_tail = self.cuts.iter().map(|&cut| untouched[cut].clone()).collect();
        Ok(Sums { total: untouched.swap_remove(0), by_class, by_tail })
    }

    /// The forward layer of a meeting. `kept` has those that earlier ones kept, in order.
    fn reach<'a>(
        &self,
        pass: &Pass<'a>,
        meeting: &Meeting,
        kept: &mut Vec<Layer<'a>>,
    ) -> Result<Layer<'a>, Error> {
        let start = if meeting.from == meeting.at { kept.pop() } else { kept.last().cloned() };
        let mut layer = start.map_or_else(|| Layer::one(pass.pool, Profile::UNTOUCHED), Ok)?;
        for index in meeting.from..meeting.at {
            layer = pass.forward(&self.stages[index], layer, &self.stages[index + 1].profiles)?;
            kept.extend(meeting.keeps.binary_search(&(index + 1)).is_ok().then(|| layer.clone()));
        }
        Ok(layer)
    }
}
