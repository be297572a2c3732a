//! The meeting of two halves at the seam, where each row of one is completed by a row of the other.

use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;

use super::crew::{Crew, Worker};
use super::join::Joiner;
use super::layer::{Layer, OpenChunk};
use super::numbers::{Numbers, bits, union};
use super::pool::Buffer;
use super::profile::Profile;
use super::radix::{Products, Radix};
use super::seam::{Part, Seam};
use crate::graph::lanes::{Kernel, Sieve};
use crate::run::error::Error;

/// Some rows of one half, and the rows of the other that complete a part's.
pub(super) struct Meeting<'a> {
    seam: &'a Seam,
    own: &'a Layer,
    /// Whether that is the upper half, whose profiles say which pairs count for their images.
    is_upper: bool,
    /// They are wanted in no order, so all of them stay in memory.
    partners: Vec<OpenChunk>,
    /// The numbers of each of those chunks, if they are bare, and their limbs.
    numbers: Option<(Vec<Option<Arc<Buffer>>>, usize)>,
    /// No completion has more bits than this.
    bits: u32,
}

impl<'a> Meeting<'a> {
    pub(super) fn new(
        seam: &'a Seam,
        part: Part,
        [own, other]: [&'a Layer; 2],
        is_upper: bool,
        crew: &mut Crew,
    ) -> Result<Self, Error> {
        let (places, pager) = (other.places(&seam.profiles(seam.partner(part))), crew.pager);
        let partners = other.open(places.clone(), pager)?;
        let (mut largest, mut numbers) = (bits(other.peak.counts), None);
        if let Some(all) = &other.numbers {
            let some = Numbers { blocks: all.blocks[places.clone()].to_vec(), ..*all };
            largest = crew.radix.value(&some.peaks(crew)?).bits() as u32;
            let buffers = places.map(|place| all.open(place, pager)).collect::<Result<_, _>>()?;
            numbers = Some((buffers, all.limbs));
        }
        // It is at most the sum of one row, which counts for four at most.
        let longest = partners.iter().map(|chunk| chunk.states as u64).max().unwrap_or(0);
        Ok(Self { seam, own, is_upper, partners, numbers, bits: largest + bits(longest) + 2 })
    }

    /// The tours of some of the part's profiles. Their completions are added to the `sums`, if any.
    pub(super) fn join(
        &self,
        profiles: Range<Profile>,
        mut sums: Option<&mut Numbers>,
        crew: &mut Crew,
    ) -> Result<BigUint, Error> {
        let (radix, lanes, mut limbs) =
            (crew.radix, crew.means.lanes, crew.radix.limbs(self.bits + 1));
        if let Some(sums) = &mut sums {
            sums.make_room(1, limbs, crew)?;
            limbs = sums.limbs;
        }
        let shared = sums.as_deref();
        let found =
            crew.share(&Vec::from_iter(self.own.places(&profiles)), |worker, &place, found| {
                let profiles = profiles.clone();
                lanes.run(Joining {
                    meeting: self,
                    place,
                    profiles,
                    sums: shared,
                    radix,
                    limbs,
                    worker,
                    found,
                })
            })?;
        if let Some(sums) = sums {
            sums.bits = bits(union(found.iter().map(|(_, peak)| peak))).max(sums.bits);
        }
        Ok(found.iter().map(|(tours, _)| tours.value(radix)).sum())
    }
}

/// The joining of one chunk to its partners.
struct Joining<'a, 'p> {
    meeting: &'a Meeting<'a>,
    place: usize,
    profiles: Range<Profile>,
    sums: Option<&'a Numbers>,
    radix: Radix,
    /// Those of a completion.
    limbs: usize,
    worker: &'a mut Worker<'p>,
    /// The tours, and every bit that is set in some word of the sums.
    found: &'a mut (Products, u64),
}

impl Kernel for Joining<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run(self, sieve: impl Sieve) -> Self::Output {
        let Self { meeting, place, profiles, sums, radix, limbs, worker, found: (tours, peak) } =
            self;
        let (Meeting { seam, own, is_upper, partners, numbers, .. }, pager) =
            (meeting, worker.writer.pager);
        let chunk = own.chunks[place].open(pager)?;
        let buffer = own.numbers.as_ref().map(|own| own.open(place, pager)).transpose()?.flatten();
        let (rows, len) = (chunk.rows(), own.numbers.as_ref().map_or(1, |own| own.limbs));
        worker.room.require(8 * chunk.states * (limbs + len), pager)?;
        let mut joiner = Joiner::new(&mut worker.adder, &mut worker.bench, radix, limbs, sieve);
        // Of the rows that are joined: the places of their counts, and those counts.
        let (mut joined, counts) = (Vec::new(), &mut worker.counts);
        counts.clear();
        let (mut entries, mut ends) = (Vec::new(), Vec::new());
        let all = rows.profiles.iter().map(|&own| Profile(own)).enumerate();
        for (index, profile) in all.filter(|(_, own)| profiles.contains(own)) {
            let (part, partner) = (seam.part(profile), seam.partner(seam.part(profile)));
            let Some(images) = seam.images(if *is_upper { part } else { partner }) else {
                continue;
            };
            let Some((place, above)) = OpenChunk::find(partners, partner.first) else { continue };
            let beside = numbers.as_ref().and_then(|(buffers, limbs)| {
                Some((&buffers[place].as_ref()?.words()[above.first as usize * limbs..], *limbs))
            });
            let row = rows.get(index);
            let states = row.first as usize..row.first as usize + row.head.len;
            row.list_all(&mut entries);
            match &buffer {
                Some(buffer) => {
                    counts.extend(&buffer.words()[states.start * len..states.end * len])
                }
                None => counts.extend(entries.iter().map(|&(_, count)| count)),
            }
            joined.push(states);
            seam.meet(partner.first, profile, &mut ends);
            joiner.add((above, beside), &mut entries, &mut ends, images)?;
        }
        let completions = joiner.finish();
        let pairs = counts.chunks_exact(len).zip(completions.chunks_exact(limbs));
        tours.add([len, limbs], pairs.map(<[_; 2]>::from));
        let Some(sums) = sums.filter(|_| !joined.is_empty()) else { return Ok(()) };
        sums.edit(place, chunk.states, pager, |sums| {
            let mut completions = completions.iter();
            for states in joined {
                for (sum, own) in
                    sums[states.start * limbs..states.end * limbs].iter_mut().zip(&mut completions)
                {
                    *sum += own;
                    *peak |= *sum;
                }
            }
        })
    }
}
