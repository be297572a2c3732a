//! Tracing a fold: how many tours take each link, and how many end on each square.
//!
//! A state's *completions* are the tours that each way of reaching it leads to. The join gives those
//! of the seam, and each step carries them back to the layer before it, over only the states that
//! occurred. The tours that take one way of a step are then its counts times their completions.
//!
//! Completions wrap round in 64 bits. That leaves every answer right if twice the total fits, which
//! the join checks in full.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Halt;
use super::cut::SeamLink;
use super::half::Half;
use super::join::Joiner;
use super::layer::{Chunk, Layer, Worker};
use super::meeting::{Meeting, Pair};
use super::row::Entry;
use super::seam::Part;
use super::strider::Strider;
use crate::engine::sweep::pager::Pager;
use crate::graph::lanes::{Kernel, Sieve};

/// So many times a layer's bytes are kept free: for its completions and its parts on the way there,
/// and on the way back, for what the next layer does not give up in time.
const ROOM_THERE: usize = 4;
const ROOM_BACK: usize = 2;

/// Where memory is short, parts down to this depth are swept from the start. Each depth more about
/// doubles the steps that are taken again.
const DEEPEST: usize = 8;

/// What some parts gave, with all the weights of their ways.
#[derive(Clone, Default)]
pub(super) struct Tally {
    pub(super) total: u128,
    /// A mirror image's tours are booked to the link of the half that was swept.
    pub(super) by_link: FxHashMap<SeamLink, u64>,
}

/// The layers of a half that the way back will need, in order.
struct Trail<'a> {
    half: &'a Half,
    part: Part,
    layers: Vec<Layer>,
}

impl Trail<'_> {
    /// Drops layers until so many bytes are free. The early ones go first, since they are the
    /// quickest to make again, but the very first is what they are made from.
    fn make_room(&mut self, bytes: usize, pager: &Pager) {
        while self.layers.len() > 1 && pager.free() < bytes {
            self.layers.remove(1);
        }
    }
}

impl Strider<'_> {
    /// Adds a part to the `tally`, sweeping it from the start, which takes the progress up to `goal`.
    /// If memory runs short, it does the same for each smaller part.
    pub(super) fn trace(&mut self, part: Part, goal: f64, tally: &mut Tally) -> Result<(), Halt> {
        let (start, mut more) = (Layer::untouched(&self.crew)?, tally.clone());
        match self.there_and_back(part, [&start; 2], goal, &mut more) {
            Err(Halt::Full) if self.fold.seam.deeper(part).is_some_and(|own| own <= DEEPEST) => {
                let mut parts = self.largest_first(part, goal).into_iter();
                parts.try_for_each(|(smaller, goal)| self.trace(smaller, goal, tally))
            }
            outcome => outcome.map(|()| *tally = more),
        }
    }

    /// The smaller parts, each with its goal. If memory is too short for one, the first shows it.
    fn largest_first(&self, part: Part, goal: f64) -> Vec<(Part, f64)> {
        let parts = self.fold.seam.split(part).into_iter().map(|own| (own, self.fold.share(own)));
        self.goals(parts.sorted_by(|one, other| other.1.total_cmp(&one.1)).collect(), goal)
    }

    /// Takes the layers of both halves on to the seam, and adds a part's completions to theirs.
    fn there_and_back(
        &mut self,
        part: Part,
        from: [&Layer; 2],
        goal: f64,
        tally: &mut Tally,
    ) -> Result<(), Halt> {
        let fold = self.fold;
        let sides = Vec::from_iter(fold.sides(part).zip(from));
        let work = sides.iter().map(|&((half, _), layer)| fold.work_after(half, layer.steps));
        let (begun, rate) = (self.done, (goal - self.done) / work.sum::<f64>() / 2.0);
        let (mut trails, mut lasts, pager) = (Vec::new(), Vec::new(), self.crew.pager);
        for ((half, part), layer) in sides {
            let mut trail = Trail { half, part, layers: Vec::new() };
            lasts.push(self.advance(half, layer.clone(), part, rate, |own| {
                trail.make_room(ROOM_BACK * own.bytes(), pager);
                trail.layers.push(own.clone());
            })?);
            trails.push(trail);
            let room = ROOM_THERE * lasts.iter().map(Layer::bytes).sum::<usize>();
            trails.iter_mut().for_each(|trail| trail.make_room(room, pager));
        }
        let last = [&lasts[0], &lasts[lasts.len() - 1]];
        if fold.is_at_seam(last) {
            tally.total += self.complete(part, last)?;
            i64::try_from(tally.total).map_err(|_| Halt::Overflow)?;
        } else {
            for (smaller, goal) in self.largest_first(part, goal - (self.done - begun)) {
                self.there_and_back(smaller, last, goal, tally)?;
            }
        }
        for (trail, last) in trails.into_iter().zip(lasts) {
            self.back(trail, last, rate, tally)?;
        }
        self.tell(goal);
        Ok(())
    }

    /// Carries the completions of the `next` layer back to the first of its trail.
    fn back(
        &mut self,
        mut trail: Trail,
        mut next: Layer,
        rate: f64,
        tally: &mut Tally,
    ) -> Result<(), Halt> {
        let (fold, half, part) = (self.fold, trail.half, trail.part);
        while let Some(mut layer) = trail.layers.pop() {
            while layer.steps + 1 < next.steps {
                trail.layers.push(layer.clone());
                layer = self.step(half, layer, part)?;
                trail.make_room(ROOM_BACK * layer.bytes(), self.crew.pager);
            }
            let stride = &half.strides[layer.steps];
            let window = stride.window(fold.seam.links(part));
            let by_way = layer.retreat(next, stride, window, &mut self.crew, self.means)?;
            for (way, tours) in stride.ways.iter().zip(by_way) {
                for (_, link) in stride.links.iter().filter(|(bit, _)| way.adds & bit != 0) {
                    let sum = tally.by_link.entry(*link).or_default();
                    *sum = sum.wrapping_add(tours);
                }
            }
            self.tell(self.done + rate * fold.works(half).nth(layer.steps).unwrap_or(0.0));
            next = layer;
        }
        Ok(())
    }

    /// Gives the last layers of a part's halves their completions, and adds up its tours.
    fn complete(&mut self, part: Part, [upper, lower]: [&Layer; 2]) -> Result<u128, Halt> {
        let (seam, lanes, pager) = (&self.fold.seam, self.means.lanes, self.crew.pager);
        let (partner, mut total) = (seam.partner(part), 0);
        let sides = [(part, upper, partner, lower), (partner, lower, part, upper)];
        for (is_upper, (part, own, partner, other)) in [true, false].into_iter().zip(sides) {
            let partners = &other.open(&seam.profiles(partner), pager)?;
            let meeting = &Meeting { seam, profiles: seam.profiles(part), is_upper, partners };
            let sums = self.crew.share(own.chunks(&meeting.profiles), |worker, chunks| {
                lanes.run(Completing { meeting, chunks, worker, pager })
            })?;
            // Either side gives the same.
            total = sums.into_iter().fold(0, u128::saturating_add);
        }
        Ok(total.min(u64::MAX.into()))
    }
}

/// The completing of some rows of one half by their partners.
struct Completing<'a, 'b, 'p> {
    meeting: &'a Meeting<'a>,
    chunks: &'a mut dyn Iterator<Item = &'b Chunk>,
    worker: &'a mut Worker<'p>,
    pager: &'p Pager<'p>,
}

impl Kernel for Completing<'_, '_, '_> {
    type Output = Result<u128, Halt>;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> Self::Output {
        let Self { meeting, chunks, worker, pager } = self;
        let mut joiner = Joiner::<Vec<u64>>::new(&mut worker.adder, pager.watcher);
        let (mut places, mut entries, mut total) = (Vec::new(), Vec::<Entry>::new(), 0_u128);
        for chunk in chunks {
            pager.watcher.carry_on()?;
            let (chunk, mut joined) = (chunk.open(pager)?, Vec::new());
            let rows = chunk.rows();
            for Pair { index, profile, partner, partner_row, images } in meeting.pairs(rows) {
                meeting.seam.meet(partner, profile, &mut places);
                joiner.add(partner_row, rows.get(index), &mut places, 1)?;
                joined.push((index, images));
            }
            let (mut found, mut completions) =
                (joiner.take()?.into_iter(), chunk.completions(pager)?);
            for (index, images) in joined {
                rows.get(index).list_all(&mut entries);
                let each = completions.of(index).iter_mut().zip(&entries).zip(&mut found);
                for ((sum, &(_, count)), own) in each {
                    *sum = sum.wrapping_add(own.wrapping_mul(images));
                    let tours = (u128::from(count) * u128::from(own)).saturating_mul(images.into());
                    total = total.saturating_add(tours);
                }
            }
        }
        Ok(total)
    }
}
