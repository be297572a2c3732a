//! Tracing a fold: how many tours take each link, and how many end on each square.
//!
//! The join gives the completions of the seam, and each [passage](super::passage) carries them back
//! to the layer before it, over only the states that occurred.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::cut::SeamLink;
use super::half::Half;
use super::layer::Layer;
use super::meeting::Meeting;
use super::numbers::Numbers;
use super::pager::Pager;
use super::seam::Part;
use super::strider::Strider;
use crate::run::error::Error;

/// So many times a layer's bytes are kept free: for its completions and its parts on the way there,
/// and on the way back, for what the next layer does not give up in time.
const ROOM_THERE: usize = 4;
const ROOM_BACK: usize = 2;

/// Where memory is short, parts down to this depth are swept from the start. Each depth more about
/// doubles the steps that are taken again.
const DEEPEST: usize = 8;

/// Layers of no more bytes than this are all kept for the way back.
pub(super) const PLENTY: usize = 256 << 20;

/// With so many layers of a half kept, no other need be made again more than once.
pub(super) fn most_kept(half: &Half) -> usize {
    64.max(2 * half.stages.len().isqrt())
}

/// What some parts gave, with all the weights of their ways.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub(super) total: BigUint,
    /// Each link that is traced. A mirror image's tours are booked to the half that was swept.
    pub(super) by_link: FxHashMap<SeamLink, BigUint>,
}

/// The layers of a half that the way back will need, in order.
struct Trail<'a> {
    half: &'a Half,
    part: Part,
    layers: Vec<Layer>,
    bytes: usize,
}

impl Trail<'_> {
    /// Keeps a layer, if its step leaves room for that. If not, the step frees it as it goes.
    fn push(&mut self, layer: &Layer, pager: &Pager) {
        self.bytes += layer.bytes();
        self.layers.push(layer.clone());
        self.make_room(ROOM_BACK * layer.bytes(), layer.steps + 1, pager);
    }

    fn take(&mut self, place: usize) -> Layer {
        self.bytes -= self.layers[place].bytes();
        self.layers.remove(place)
    }

    /// Drops layers until so many bytes are free, unless they can wait on disk. Each is the one that
    /// leaves the least to make again, before the step that the sweep `is_at`. The first must stay.
    fn make_room(&mut self, bytes: usize, is_at: usize, pager: &Pager) {
        let is_long = |own: &Self| own.bytes > PLENTY && own.layers.len() > most_kept(own.half);
        while pager.is_short_of(bytes) || is_long(self) {
            let steps = self.layers.iter().map(|layer| layer.steps).chain([is_at]);
            let gaps = steps.map(|steps| self.half.work_after(steps)).tuple_windows();
            let gaps = gaps.map(|(before, _, after)| before - after);
            let Some(place) = gaps.position_min_by(f64::total_cmp) else { return };
            self.take(place + 1);
        }
    }
}

impl Strider<'_> {
    pub(super) fn trace(&mut self, tally: &mut Tally) -> Result<(), Error> {
        tally.by_link.extend(self.fold.classes.iter().flatten().map(|&link| (link, BigUint::ZERO)));
        self.trace_afresh(Part::default(), 1.0, tally)
    }

    /// Adds a part to the `tally`, sweeping it from the start, which takes the progress up to `goal`.
    /// If memory runs short, it does the same for each smaller part.
    fn trace_afresh(&mut self, part: Part, goal: f64, tally: &mut Tally) -> Result<(), Error> {
        let (start, mut more) = (Layer::untouched(&self.crew)?, tally.clone());
        let can_split = self.fold.seam.deeper(part).is_some_and(|own| own <= DEEPEST);
        match self.there_and_back(part, [&start; 2], &mut [Numbers::zero(&start)], goal, &mut more)
        {
            Err(Error::Memory { .. }) if can_split && !self.is_in_trunk => {
                let mut parts = self.largest_first(part, goal).into_iter();
                parts.try_for_each(|(smaller, goal)| self.trace_afresh(smaller, goal, tally))
            }
            outcome => outcome.map(|()| *tally = more),
        }
    }

    /// The smaller parts, each with its goal. The first has the most memory, since no completions
    /// wait for it yet, and if that is too little, it shows before much work is done.
    fn largest_first(&self, part: Part, goal: f64) -> Vec<(Part, f64)> {
        let (fold, mut parts) = (self.fold, self.fold.seam.split(part));
        // One layer that serves for both halves is larger than two of half its share.
        let size = |own: &Part| fold.share(*own) + fold.seam.share(*own) / 2.0;
        parts.sort_by(|one, other| size(other).total_cmp(&size(one)));
        self.goals(parts.into_iter().map(|own| (own, fold.share(own))).collect(), goal)
    }

    /// Takes the layers of both halves on to the seam, and adds a part's completions to their
    /// `sums`. One layer that serves for both has only one of those.
    fn there_and_back(
        &mut self,
        part: Part,
        from: [&Layer; 2],
        sums: &mut [Numbers],
        goal: f64,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let (fold, pager) = (self.fold, self.crew.pager);
        let sides = Vec::from_iter(fold.sides(part).zip(from));
        let work = sides.iter().map(|&((half, _), layer)| half.work_after(layer.steps));
        let (begun, rate) = (self.done, (goal - self.done) / work.sum::<f64>() / 2.0);
        let (mut trails, mut lasts) = (Vec::<Trail>::new(), Vec::new());
        for ((half, part), layer) in sides {
            let mut trail = Trail { half, part, layers: Vec::new(), bytes: 0 };
            lasts.push(self.advance(half, layer.clone(), part, rate, |own, _| {
                trail.push(own, pager);
                Ok(())
            })?);
            trails.push(trail);
            let room = ROOM_THERE * lasts.iter().map(Layer::bytes).sum::<usize>();
            self.repeats.make_room(room, pager);
            trails
                .iter_mut()
                .zip(&lasts)
                .for_each(|(trail, last)| trail.make_room(room, last.steps, pager));
        }
        let last = [&lasts[0], &lasts[lasts.len() - 1]];
        let mut completions = Vec::from_iter(lasts.iter().map(Numbers::zero));
        if fold.is_at_seam(last) {
            for (side, part) in [part, fold.seam.partner(part)].into_iter().enumerate() {
                let meeting = Meeting::new(
                    &fold.seam,
                    part,
                    [last[side], last[1 - side]],
                    side == 0,
                    &mut self.crew,
                )?;
                let sums = &mut completions[side.min(lasts.len() - 1)];
                let tours = meeting.join(fold.seam.profiles(part), Some(sums), &mut self.crew)?;
                // Either side gives the same.
                tally.total += if side == 0 { tours } else { BigUint::ZERO };
            }
        } else {
            for (smaller, goal) in self.largest_first(part, goal - (self.done - begun)) {
                self.there_and_back(smaller, last, &mut completions, goal, tally)?;
            }
        }
        for (side, (trail, last)) in
            trails.into_iter().zip(lasts.into_iter().zip(completions)).enumerate()
        {
            self.back(trail, last, &mut sums[side.min(sums.len() - 1)], rate, tally)?;
        }
        self.tell(goal);
        Ok(())
    }

    /// Carries the completions of the `next` layer back, and adds them to the `sums` of the first of
    /// its trail.
    fn back(
        &mut self,
        mut trail: Trail,
        (mut next, mut completions): (Layer, Numbers),
        sums: &mut Numbers,
        rate: f64,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let (half, part, pager) = (trail.half, trail.part, self.crew.pager);
        if trail.layers.is_empty() {
            return sums.add(completions, &mut self.crew);
        }
        while let Some(place) = trail.layers.len().checked_sub(1) {
            let mut layer = trail.take(place);
            next.numbers = None;
            self.repeats.make_room(ROOM_BACK * completions.bytes(), pager);
            while layer.steps + 1 < next.steps {
                trail.push(&layer, pager);
                layer = self.step(half, layer, part)?;
                let more = if completions.limbs > 1 { completions.bytes() } else { 0 };
                trail.make_room(ROOM_BACK * (layer.bytes() + more), layer.steps, pager);
            }
            let (stage, window) = (&half.stages[layer.steps], self.window(half, &layer, part));
            let links = Vec::from_iter(
                stage.links.iter().filter(|(_, link)| tally.by_link.contains_key(link)),
            );
            let mut own = Numbers::zero(&layer);
            let sums = if trail.layers.is_empty() { &mut *sums } else { &mut own };
            let (passage, wanted) = (
                self.repeats.passage(stage, [&layer, &next], window),
                links.iter().map(|(bit, _)| bit).sum(),
            );
            let by_way = passage.back(completions, sums, wanted, &mut self.crew)?;
            for ((way, tours), (bit, link)) in
                stage.stride.ways.iter().zip(&by_way).cartesian_product(links)
            {
                if way.adds & bit != 0 {
                    *tally.by_link.entry(*link).or_default() += tours;
                }
            }
            self.tell(self.done + rate * stage.work);
            (next, completions) = (layer, own);
        }
        Ok(())
    }
}
