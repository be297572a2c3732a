//! Carrying out a fold: down the tree of its parts, with a join at each leaf.

use std::ops::Range;

use num_bigint::BigUint;

use super::layer::Layer;
use super::meeting::Meeting;
use super::profile::Profile;
use super::repeats::Repeats;
use super::seam::Part;
use super::strider::Strider;
use crate::run::error::Error;

/// A run gives up once its memory has run short so many times.
const MOST_SETBACKS: usize = 64;

pub(super) struct Run<'a> {
    strider: Strider<'a>,
    /// The parts that are wanted and not finished, in order.
    wanted: &'a [Part],
    /// The profiles before this one are done with.
    next: Profile,
    /// What they gave the first of the wanted parts.
    sum: BigUint,
    /// How many came before it.
    finished: usize,
    take: &'a mut dyn FnMut(usize, BigUint) -> Result<(), Error>,
    /// The last part that had nearly all the memory to itself.
    unhindered: Part,
    /// What that was when memory last ran short, and how often it has.
    stuck: Part,
    setbacks: usize,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        strider: Strider<'a>,
        wanted: &'a [Part],
        take: &'a mut dyn FnMut(usize, BigUint) -> Result<(), Error>,
    ) -> Self {
        Self {
            strider,
            wanted,
            next: Profile::UNTOUCHED,
            sum: BigUint::ZERO,
            finished: 0,
            take,
            unhindered: Part::default(),
            stuck: Part::default(),
            setbacks: 0,
        }
    }

    /// Sweeps a part from the start, which takes the progress up to `goal`. If memory runs short,
    /// it does the same for what is left of each smaller part, whose layers are smaller.
    pub(super) fn afresh(&mut self, part: Part, goal: f64) -> Result<(), Error> {
        let profiles = self.strider.fold.seam.profiles(part);
        // Memory would run short again just where it did with no layer waiting.
        let is_doomed = self.setbacks > 0
            && self.stuck.depth >= part.depth
            && profiles.contains(&self.stuck.first);
        if !is_doomed {
            self.strider.repeats = Repeats::default();
            let start = Layer::untouched(&self.strider.crew)?;
            match self.descend(part, [start.clone(), start], goal, 0) {
                Err(Error::Memory { .. }) if !self.strider.is_in_trunk => {
                    (self.stuck, self.setbacks) = (self.unhindered, self.setbacks + 1)
                }
                outcome => return outcome,
            }
        }
        if self.setbacks > MOST_SETBACKS || self.strider.fold.seam.deeper(part).is_none() {
            return Err(Error::memory("the count", None));
        }
        for (smaller, goal) in self.split(part, goal) {
            self.afresh(smaller, goal)?;
        }
        self.pass(profiles.end)
    }

    /// Takes the layers of both halves on until the part can be split, or else to the seam. So many
    /// bytes of other layers are `waiting` for their later parts.
    fn descend(
        &mut self,
        part: Part,
        from: [Layer; 2],
        goal: f64,
        waiting: usize,
    ) -> Result<(), Error> {
        if waiting <= self.strider.crew.means.bytes / 16 {
            self.unhindered = part;
        }
        let (fold, seam) = (self.strider.fold, &self.strider.fold.seam);
        let sides = Vec::from_iter(fold.sides(part).zip(from));
        let work = sides.iter().map(|((half, _), layer)| half.work_after(layer.steps));
        let (rate, mut last) = ((goal - self.strider.done) / work.sum::<f64>(), Vec::new());
        for ((half, part), layer) in sides {
            // The steps before the first split are those of the whole, and only they are saved.
            let bookmarks = self.strider.bookmarks.filter(|_| part == Part::default());
            let bookmark = bookmarks.map(|all| all.of(half, &self.strider.crew));
            let layer =
                bookmark.as_ref().and_then(|own| own.resume(&self.strider.crew)).unwrap_or(layer);
            let (first, skipped) = (
                layer.steps,
                if bookmark.is_some() {
                    half.work_after(0) - half.work_after(layer.steps)
                } else {
                    0.0
                },
            );
            self.strider.done += rate * skipped;
            last.push(self.strider.advance(half, layer, part, rate, |own, crew| {
                bookmark
                    .iter()
                    .filter(|_| own.steps > first)
                    .try_for_each(|mark| mark.offer(own, crew))
            })?);
        }
        let upper = last.remove(0);
        let lower = last.pop().unwrap_or_else(|| upper.clone());
        if fold.is_at_seam([&upper, &lower]) {
            self.join(part, &upper, &lower)?;
        } else {
            // The last part takes the layers themselves, and so frees them as it goes.
            let (parts, bytes) = (self.split(part, goal), upper.bytes() + lower.bytes());
            let mut copies = std::iter::repeat_n([upper, lower], parts.len());
            for (smaller, goal) in parts {
                let layers = copies.next().expect("each part has a copy");
                self.descend(smaller, layers, goal, waiting + bytes * copies.len().min(1))?;
            }
        }
        self.strider.tell(goal);
        self.pass(seam.profiles(part).end)
    }

    /// The smaller parts that have something left to give, each with its goal.
    fn split(&self, part: Part, goal: f64) -> Vec<(Part, f64)> {
        let seam = &self.strider.fold.seam;
        let work = |own: Part| {
            let Range { start, end } = seam.profiles(own);
            let wanted = self.wanted.iter().filter(|&&other| {
                other.first < end && start.max(self.next) < seam.profiles(other).end.min(end)
            });
            wanted
                .map(|&other| {
                    self.strider.fold.share(if other.depth > own.depth { other } else { own })
                })
                .sum::<f64>()
        };
        let works = seam.split(part).into_iter().map(|own| (own, work(own)));
        self.strider.goals(works.filter(|&(_, work)| work > 0.0).collect(), goal)
    }

    /// Adds up what is wanted of a part, from the last layers of its halves.
    fn join(&mut self, part: Part, upper: &Layer, lower: &Layer) -> Result<(), Error> {
        let seam = &self.strider.fold.seam;
        self.strider.repeats.make_room(upper.bytes(), self.strider.crew.pager);
        let meeting = Meeting::new(seam, part, [upper, lower], true, &mut self.strider.crew)?;
        let Range { start, end } = seam.profiles(part);
        while let Some(&wanted) =
            self.wanted.first().filter(|wanted| wanted.first < end && self.next < end)
        {
            let profiles =
                start.max(wanted.first).max(self.next)..end.min(seam.profiles(wanted).end);
            self.sum += meeting.join(profiles.clone(), None, &mut self.strider.crew)?;
            self.pass(profiles.end)?;
        }
        Ok(())
    }

    /// Notes that the profiles before `next` are done with, which may finish some wanted parts.
    fn pass(&mut self, next: Profile) -> Result<(), Error> {
        self.next = self.next.max(next);
        while self
            .wanted
            .first()
            .is_some_and(|&own| self.strider.fold.seam.profiles(own).end <= next)
        {
            (self.take)(self.finished, std::mem::take(&mut self.sum))?;
            (self.wanted, self.finished) = (&self.wanted[1..], self.finished + 1);
        }
        Ok(())
    }
}
