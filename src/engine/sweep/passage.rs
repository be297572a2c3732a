//! Taking numbers over the [wires](super::wiring) of one step, either way.
//!
//! Going forward, a state's number is the ways to reach it. Going back, it is its *completions*: the
//! tours that each of those leads to. The tours that take a wire are the product of the two.

use std::sync::OnceLock;

use bytemuck::{cast_slice, cast_slice_mut};
use num_bigint::BigUint;

use super::crew::{Crew, Worker};
use super::half::{Stride, Window};
use super::layer::Layer;
use super::numbers::{Numbers, bits, union};
use super::piece::Piece;
use super::pool::Buffer;
use super::radix::Products;
use super::wiring::{Bundle, Laying, Wire, Wiring};
use crate::graph::lanes::{Kernel, Lanes, Sieve};
use crate::run::error::Error;

/// The bundles and the wires of a chunk whose step will come again.
pub(super) type Kept = OnceLock<(Vec<Bundle>, Buffer)>;

/// The bundles of a chunk, their wires, and the counts that those lead from.
type Laid<'a> = (&'a [Bundle], &'a [Wire], &'a [u64]);

/// A step between two layers whose rows are known.
#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub(super) source: &'a Layer,
    pub(super) next: &'a Layer,
    pub(super) stride: &'a Stride,
    pub(super) window: Window,
    /// One for each chunk of the next layer, or none at all.
    pub(super) kept: &'a [Kept],
}

impl Passage<'_> {
    /// The numbers of the next layer, from those of the source.
    pub(super) fn forward(self, mut numbers: Numbers, crew: &mut Crew) -> Result<Numbers, Error> {
        let (Self { source, next, stride, .. }, pager, lanes) =
            (self, crew.pager, crew.means.lanes);
        numbers.make_room(stride.gain(), 1, crew)?;
        let (limbs, mut made) = (numbers.limbs, Numbers::zero(next));
        made.limbs = limbs;
        pager.begin_layer();
        for wave in crew.waves(&made.places()) {
            let peaks = crew.share(wave, |worker, &chunk, peak: &mut u64| {
                let (bundles, wires, _) = self.wiring(chunk, worker, lanes)?;
                let sources = bundles.iter().map(|bundle| numbers.open(bundle.chunk, pager));
                let sources: Vec<_> = sources.collect::<Result<_, _>>()?;
                made.edit(chunk, next.chunks[chunk].states, pager, |sums| {
                    for (bundle, terms) in bundles.iter().zip(&sources) {
                        let Some(terms) = terms.as_deref().map(Buffer::words) else { continue };
                        let (wires, shift) = (&wires[bundle.wires.clone()], self.shift(bundle));
                        lanes.run(Adding::<0> { wires, terms, sums, limbs, shift });
                    }
                    *peak |= union(&*sums);
                })
            })?;
            made.bits = made.bits.max(bits(union(&peaks)));
            for (chunk, block) in source.chunks.iter().zip(&mut numbers.blocks) {
                if stride.step.least_rest(chunk.span) >= next.chunks[wave[0]].span[0] {
                    block.take();
                }
            }
        }
        Ok(made)
    }

    /// Adds the `completions` of the next layer to the `sums` of the source. For each way that has
    /// one of the `wanted` bits, it gives the tours that take it.
    pub(super) fn back(
        self,
        mut completions: Numbers,
        sums: &mut Numbers,
        wanted: u64,
        crew: &mut Crew,
    ) -> Result<Vec<BigUint>, Error> {
        let (Self { source, stride, .. }, pager, lanes) = (self, crew.pager, crew.means.lanes);
        // Counts that lie in the rows come only with wires that are laid afresh.
        let own =
            if source.numbers.is_none() && wanted != 0 { Self { kept: &[], ..self } } else { self };
        sums.make_room_for(&mut completions, bits(stride.weight()), crew)?;
        let (limbs, mut tours) = (sums.limbs, vec![BigUint::ZERO; stride.ways.len()]);
        pager.begin_layer();
        for wave in crew.waves(&completions.places()) {
            // Neighbours share sources, so the threads work far apart.
            let share = wave.len().div_ceil(crew.workers.len());
            let apart = (0..share).flat_map(|first| wave[first..].iter().step_by(share));
            let found = crew.share(&Vec::from_iter(apart), |worker, &&chunk, found| {
                let Some(terms) = completions.open(chunk, pager)? else { return Ok(()) };
                let (terms, (bundles, wires, counts)) =
                    (terms.words(), own.wiring(chunk, worker, lanes)?);
                Vec::resize(found, stride.ways.len(), Products::default());
                for bundle in bundles {
                    let (wires, shift) = (&wires[bundle.wires.clone()], self.shift(bundle));
                    sums.edit(bundle.chunk, source.chunks[bundle.chunk].states, pager, |sums| {
                        lanes.run(Adding::<1> { wires, terms, sums, limbs, shift });
                    })?;
                    let after = |wire: &Wire| &terms[wire[1] as usize * limbs..][..limbs];
                    match &source.numbers {
                        _ if stride.ways[bundle.way].adds & wanted == 0 => {}
                        None => {
                            let pairs = counts[bundle.wires.clone()].chunks(1).zip(wires);
                            found[bundle.way]
                                .add([1, limbs], pairs.map(|(own, to)| [own, after(to)]));
                        }
                        Some(numbers @ Numbers { limbs: len, .. }) => {
                            let Some(own) = numbers.open(bundle.chunk, pager)? else { continue };
                            let own = own.words();
                            let pair =
                                |wire: &Wire| [&own[wire[0] as usize * len..][..*len], after(wire)];
                            found[bundle.way].add([*len, limbs], wires.iter().map(pair));
                        }
                    }
                }
                Ok(())
            })?;
            for ((sum, way), own) in
                found.iter().flat_map(|found| (0..).zip(&stride.ways).zip(found))
            {
                tours[sum] += own.value(crew.radix) * way.weight;
            }
            completions.blocks.truncate(wave[0]);
        }
        Ok(tours)
    }

    fn shift(self, bundle: &Bundle) -> u32 {
        self.stride.ways[bundle.way].weight.ilog2()
    }

    /// The wiring of one chunk of the next layer. One that was kept has no counts.
    fn wiring<'w>(
        &'w self,
        chunk: usize,
        worker: &'w mut Worker,
        lanes: Lanes,
    ) -> Result<Laid<'w>, Error> {
        let (kept, pager) = (self.kept.get(chunk), worker.writer.pager);
        if let Some((bundles, buffer)) = kept.and_then(OnceLock::get) {
            return Ok((bundles, cast_slice(buffer.bytes()), &[]));
        }
        let (Self { source, stride, window, .. }, chunk) =
            (*self, self.next.chunks[chunk].open(pager)?);
        let targets = chunk.span[0]..chunk.span[1].with(1);
        lanes.run(Laying { piece: Piece { source, stride, window, targets, worker }, chunk })?;
        let Wiring { bundles, wires, counts, .. } = &worker.wiring;
        let wires = &wires[..bundles.last().map_or(0, |last| last.wires.end)];
        if let Some(kept) = kept.filter(|_| pager.has_plenty(size_of_val(wires))) {
            let mut buffer = pager.take_snug(size_of_val(wires))?;
            cast_slice_mut(buffer.bytes_mut())[..wires.len()].copy_from_slice(wires);
            kept.get_or_init(|| (bundles.clone(), buffer));
        }
        Ok((bundles, wires, counts))
    }
}

/// The adding of some `terms` along wires, which have them on this side.
struct Adding<'a, const SIDE: usize> {
    wires: &'a [Wire],
    terms: &'a [u64],
    sums: &'a mut [u64],
    limbs: usize,
    /// The bits of their way's weight.
    shift: u32,
}

impl<const SIDE: usize> Kernel for Adding<'_, SIDE> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Sieve) {
        match self.limbs {
            1 => self.add::<1>(1),
            2 => self.add::<2>(1),
            4 => self.add::<4>(1),
            8 => self.add::<8>(1),
            limbs => self.add::<4>(limbs / 4),
        }
    }
}

impl<const SIDE: usize> Adding<'_, SIDE> {
    /// Each number is so many `vectors` of `L` words.
    #[inline(always)]
    fn add<const L: usize>(self, vectors: usize) {
        let (terms, sums) = (self.terms.as_chunks::<L>().0, self.sums.as_chunks_mut::<L>().0);
        for wire in self.wires {
            let terms = &terms[wire[SIDE] as usize * vectors..][..vectors];
            let sums = &mut sums[wire[1 - SIDE] as usize * vectors..][..vectors];
            for (sum, &term) in sums.iter_mut().zip(terms) {
                *sum = std::array::from_fn(|word| sum[word] + (term[word] << self.shift));
            }
        }
    }
}
