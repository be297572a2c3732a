//! Taking the steps of a half within one part, and telling how far the whole fold has come.

use super::half::Half;
use super::layer::{Crew, Layer};
use super::seam::Part;
use super::{Fold, Halt};
use crate::engine::sweep::Means;
use crate::engine::sweep::pager::Pager;
use crate::run::watch::Progress;

/// A layer that weighs less than this for each thread is not worth splitting.
const LIGHT: usize = 4 << 20;

pub(super) struct Strider<'a> {
    pub(super) fold: &'a Fold,
    pub(super) means: Means<'a>,
    pub(super) crew: Crew<'a>,
    /// About the share of the work that is done.
    pub(super) done: f64,
}

impl<'a> Strider<'a> {
    pub(super) fn new(fold: &'a Fold, means: Means<'a>, pager: &'a Pager<'a>) -> Self {
        Self { fold, means, crew: Crew::new(pager, means), done: 0.0 }
    }

    /// Takes one step or more, and stops before one at which splitting the part would pay. Each
    /// unit of work moves the progress by `rate`, and `pass` sees each layer that is left behind.
    pub(super) fn advance(
        &mut self,
        half: &Half,
        mut layer: Layer,
        part: Part,
        rate: f64,
        mut pass: impl FnMut(&Layer),
    ) -> Result<Layer, Halt> {
        let settling = self.fold.seam.deeper(part).map_or(usize::MAX, |depth| half.settling(depth));
        let light = if self.means.is_tiny { 0 } else { LIGHT * self.crew.len() };
        for work in self.fold.works(half).take(half.strides.len()).skip(layer.steps) {
            pass(&layer);
            layer = self.step(half, layer, part)?;
            self.tell(self.done + rate * work);
            if layer.steps >= settling && layer.weight() >= light {
                break;
            }
        }
        Ok(layer)
    }

    pub(super) fn step(&mut self, half: &Half, layer: Layer, part: Part) -> Result<Layer, Halt> {
        let stride = &half.strides[layer.steps];
        layer.advance(stride, stride.window(self.fold.seam.links(part)), &mut self.crew, self.means)
    }

    /// Shares the progress up to `goal` among some parts, by their work, and gives each its own goal.
    pub(super) fn goals(&self, works: Vec<(Part, f64)>, goal: f64) -> Vec<(Part, f64)> {
        let (whole, mut done) = (works.iter().map(|&(_, work)| work).sum::<f64>(), 0.0);
        let goal = |(own, work)| {
            done += work;
            (own, self.done + (goal - self.done) * done / whole)
        };
        works.into_iter().map(goal).collect()
    }

    pub(super) fn tell(&mut self, done: f64) {
        self.done = self.done.max(done);
        self.means.watcher.progress(Progress::new(self.done, 0));
    }
}
