//! Taking the steps of a half within one part, and telling how far the whole fold has come.

use super::crew::Crew;
use super::half::{Half, Window};
use super::layer::Layer;
use super::numbers::Numbers;
use super::pager::Pager;
use super::repeats::Repeats;
use super::seam::Part;
use super::{Bookmarks, Fold, Means, Pass};
use crate::run::error::Error;
use crate::run::watch::Progress;

/// A layer that weighs less than this for each thread is not worth splitting.
const LIGHT: usize = 2 << 20;

pub(super) struct Strider<'a> {
    pub(super) fold: &'a Fold,
    pub(super) crew: Crew<'a>,
    pub(super) repeats: Repeats,
    pub(super) bookmarks: Option<&'a Bookmarks<'a>>,
    /// About the share of the work that is done.
    pub(super) done: f64,
    /// Whether the last step that it tried is the same in every part.
    pub(super) is_in_trunk: bool,
}

impl<'a> Strider<'a> {
    pub(super) fn new(
        fold: &'a Fold,
        means: Means<'a>,
        pager: &'a Pager<'a>,
        pass: Pass<'a>,
    ) -> Self {
        let crew = Crew::new(pager, means, fold.radix(pass.modulus, means.is_tiny));
        let repeats = Repeats::new(fold.is_traced());
        Self { fold, crew, repeats, bookmarks: pass.bookmarks, done: 0.0, is_in_trunk: true }
    }

    /// Takes one step or more, and stops before one at which splitting the part would pay. Each
    /// unit of work moves the progress by `rate`, and `pass` sees each layer that is left behind.
    pub(super) fn advance(
        &mut self,
        half: &Half,
        mut layer: Layer,
        part: Part,
        rate: f64,
        mut pass: impl FnMut(&Layer, &Crew) -> Result<(), Error>,
    ) -> Result<Layer, Error> {
        let settling = self.fold.seam.deeper(part).map_or(usize::MAX, |depth| half.settling(depth));
        let light = if self.crew.means.is_tiny { 0 } else { LIGHT * self.crew.workers.len() };
        for stage in &half.stages[layer.steps..] {
            pass(&layer, &self.crew)?;
            layer = self.step(half, layer, part)?;
            self.tell(self.done + rate * stage.work);
            if layer.steps >= settling && layer.weight() >= light {
                break;
            }
        }
        Ok(layer)
    }

    /// The counts stay in the rows for as long as they fit there, and the rows are new.
    pub(super) fn step(
        &mut self,
        half: &Half,
        mut layer: Layer,
        part: Part,
    ) -> Result<Layer, Error> {
        let (window, stages) = (self.window(half, &layer, part), &half.stages[layer.steps..]);
        let (Self { crew, repeats, is_in_trunk, .. }, stage) = (self, &stages[0]);
        let is_tight =
            !layer.peak.has_room(if crew.means.is_tiny { 62 } else { stage.stride.gain() });
        repeats.make_room(2 * layer.bytes(), crew.pager);
        *is_in_trunk = stage.is_in_trunk();
        let numbers = match layer.numbers.take() {
            Some(numbers) => numbers,
            None if is_tight || repeats.has_begun(stage, &layer, crew.pager) => {
                Numbers::of(&layer, crew)?
            }
            None => return layer.advance(&stage.stride, window, false, crew),
        };
        let next = repeats.outline(stages, &layer, window, crew)?;
        let numbers = repeats.passage(stage, [&layer, &next], window).forward(numbers, crew)?;
        Ok(Layer { numbers: Some(numbers), ..next })
    }

    /// The profiles of a part that the step from a layer may lead to.
    pub(super) fn window(&self, half: &Half, layer: &Layer, part: Part) -> Window {
        half.stages[layer.steps].window(self.fold.seam.links(part))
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
        self.crew.means.watcher.progress(Progress::new(self.done, 0));
    }
}
