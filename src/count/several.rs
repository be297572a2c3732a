//! Counting several questions at once, and forecasting that.

use super::choice::{Method, choose};
use super::sweeps::Sweeps;
use super::{By, Counter, Counts, Engine, Forecast};
use crate::engine::sweep::Means;
use crate::question::Question;
use crate::run::error::Error;
use crate::run::watch::{Progress, Watcher};

impl Counter {
    /// The totals of several questions. If they differ only in how long their boards are, from the
    /// shortest to the longest, one sweep counts them all.
    pub fn count_each(
        &self,
        questions: &[Question],
        watcher: &dyn Watcher,
        mut take: impl FnMut(Counts),
    ) -> Result<(), Error> {
        let means = self.means(watcher);
        let (singles, nested) = self.nest(questions, means)?;
        let counter = self.clone().by(By::Board);
        let share = if nested.is_some() { 0.0 } else { 1.0 / singles.len() as f64 };
        for (index, question) in singles.iter().enumerate() {
            let part = watcher.part(index as f64 * share..(index + 1) as f64 * share);
            take(counter.count(question, &part)?);
        }
        if let Some(sweeps) = nested {
            self.sweep(sweeps, means)?.into_iter().for_each(take);
        }
        watcher.progress(Progress::new(1.0, 0));
        Ok(())
    }

    /// What [`Self::count`] would take for one question, or [`Self::count_each`] for several.
    /// For a sweep this takes a census of its states, which is a small part of its work.
    pub fn forecast(
        &self,
        questions: &[Question],
        watcher: &dyn Watcher,
    ) -> Result<Forecast, Error> {
        let means = self.means(watcher);
        let (singles, nested) = self.nest(questions, means)?;
        let by = if questions.len() > 1 || self.is_distinct { By::Board } else { self.by };
        let mut sum = nested.map_or(Forecast::unknown(Engine::Auto), |sweeps| sweeps.forecast());
        for question in singles.iter().rev() {
            sum = sum.plus(match choose(question, self.engine, by, means)? {
                Method::Settled(_) | Method::Clued => Forecast::unknown(Engine::Auto),
                Method::Naive => Forecast::unknown(Engine::Naive),
                Method::Walk(_) => Forecast::unknown(Engine::Walk),
                Method::Join(_) => Forecast::unknown(Engine::Join),
                Method::Sweeping(sweeps) => sweeps.forecast(),
            });
        }
        Ok(sum)
    }

    /// The first questions, which must be counted one by one, and the sweeps of the others.
    fn nest<'a>(
        &self,
        questions: &'a [Question],
        means: Means,
    ) -> Result<(&'a [Question], Option<Sweeps>), Error> {
        let left = |question: &Question| {
            question.board().square_count()
                - question.played().map_or(1, |played| played.squares().len())
        };
        let (tiny, rest) =
            questions.split_at(questions.iter().take_while(|q| left(q) == 0).count());
        let may_nest = matches!(self.engine, Engine::Auto | Engine::Sweep)
            && !self.is_distinct
            && rest.len() > 1
            && rest.iter().all(|q| left(q) > 0 && q.clues().is_none());
        match may_nest.then(|| Sweeps::nested(rest, means)) {
            Some(Ok(Some(sweeps))) => Ok((tiny, Some(sweeps))),
            // One by one, the boards may need no search, or have another order or engine.
            Some(Err(Error::Memory { .. })) => Ok((questions, None)),
            Some(Err(error)) => Err(error),
            _ => Ok((questions, None)),
        }
    }
}
