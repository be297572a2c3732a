//! Which profiles each layer has. Settling that first gives the work and the memory of a count.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rayon::prelude::*;

use super::frontier::End;
use super::profile::{HUB, Profile};
use super::step::{LOOKAHEAD, Room, Step};
use crate::graph::lanes::{Kernel, Lanes, Sieve};
use crate::run::watch::{Stopped, Watcher};

/// About how many profiles a thread takes at once.
const CHUNK: usize = 1 << 11;

/// The profiles of a layer, sorted. Clones share them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Profiles(Arc<Vec<Profile>>);

impl Profiles {
    pub(super) fn new<'a>(parts: impl Iterator<Item = &'a [Profile]> + Clone) -> Self {
        let mut all =
            Vec::with_capacity(parts.clone().map(<[Profile]>::len).sum::<usize>() + LOOKAHEAD);
        parts.for_each(|part| all.extend_from_slice(part));
        all.extend([Profile::PAST_ALL; LOOKAHEAD]);
        Self(Arc::new(all))
    }

    pub(super) fn one(profile: Profile) -> Self {
        Self::new([&[profile][..]].into_iter())
    }

    pub(super) fn list(&self) -> &[Profile] {
        &self.0[..self.0.len() - LOOKAHEAD]
    }

    /// The list with the padding that a cursor needs.
    pub(super) fn padded(&self) -> &[Profile] {
        &self.0
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.padded())
    }

    /// The same for clones, and different for any others that are alive.
    pub(super) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl Hash for Profiles {
    /// A sample tells nearly all lists apart, and equality the rest.
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
        self.0.iter().step_by(1 + self.0.len() / 64).for_each(|profile| profile.hash(state));
    }
}

/// The hopeful profiles that `step` leads to from those `here`.
pub(super) fn successors(
    step: &Step,
    here: &Profiles,
    lanes: Lanes,
    watcher: &dyn Watcher,
) -> Result<Profiles, Stopped> {
    let parts = [0, 1, 2].map(|links| &here.list()[step.part(here.list(), links)]);
    // No link reaches the digits above these, so profiles that differ there never meet.
    let linked = step.links.iter().fold(HUB, |highest, &link| highest.max(link));
    let group = |profile: &Profile| step.rest(*profile).0 / linked / 4;
    let mut firsts: Vec<u64> =
        parts.iter().flat_map(|part| part.iter().step_by(CHUNK).skip(1)).map(group).collect();
    firsts.extend([0, u64::MAX]);
    firsts.sort_unstable();
    firsts.dedup();
    let chunks = firsts.par_windows(2).map(|groups| {
        watcher.carry_on()?;
        let place =
            |part: &[Profile], end: usize| part.partition_point(|own| group(own) < groups[end]);
        Ok(lanes.run(Successors {
            step,
            parts: parts.map(|part| &part[place(part, 0)..place(part, 1)]),
        }))
    });
    let chunks: Vec<Vec<Profile>> = chunks.collect::<Result<_, Stopped>>()?;
    let restart = &[Profile::UNTOUCHED][..usize::from(step.restarts)];
    Ok(Profiles::new([restart].into_iter().chain(chunks.iter().map(Vec::as_slice))))
}

struct Successors<'a> {
    step: &'a Step,
    /// By the links that the square has.
    parts: [&'a [Profile]; 3],
}

impl Kernel for Successors<'_> {
    type Output = Vec<Profile>;

    /// Offers the square one link after another, and keeps the profiles by how many it has.
    #[inline(always)]
    fn run(self, _: impl Sieve) -> Vec<Profile> {
        let Self { step, parts } = self;
        let [mut bare, mut short, mut full] = [const { Vec::new() }; 3];
        for (part, rests) in parts.into_iter().zip([&mut bare, &mut short, &mut full]) {
            step.rests(part.iter().copied(), rests);
        }
        let (mut linked, mut merged) = (Vec::new(), Vec::new());
        if step.end == End::Always {
            with_link(&short, HUB, &mut full);
            with_link(&bare, HUB, &mut short);
            bare.clear();
        }
        for (index, &link) in step.links.iter().enumerate() {
            with_link(&short, link, &mut linked);
            unite(&mut full, &mut linked, &mut merged);
            if index + 1 < step.links.len() {
                with_link(&bare, link, &mut linked);
                unite(&mut short, &mut linked, &mut merged);
            }
        }
        step.outlook.keep_hopeful(&mut full);
        full.shrink_to_fit();
        full
    }
}

#[inline(always)]
fn with_link(profiles: &[Profile], link: u64, linked: &mut Vec<Profile>) {
    linked.resize(profiles.len(), Profile::UNTOUCHED);
    let mut kept = 0;
    for profile in profiles {
        linked[kept] = profile.with(link);
        kept += usize::from(!profile.is_full_at(link));
    }
    linked.truncate(kept);
}

/// Adds the sorted `others` to the sorted `all`, each once.
#[inline(always)]
fn unite(all: &mut Vec<Profile>, others: &mut [Profile], merged: &mut Vec<Profile>) {
    merged.resize(all.len() + others.len(), Profile::UNTOUCHED);
    let (mut one, mut other, mut len) = (0, 0, 0);
    while let (Some(&left), Some(&right)) = (all.get(one), others.get(other)) {
        merged[len] = left.min(right);
        (one, other, len) =
            (one + usize::from(left <= right), other + usize::from(right <= left), len + 1);
    }
    merged.truncate(len);
    merged.extend_from_slice(&all[one..]);
    merged.extend_from_slice(&others[other..]);
    std::mem::swap(all, merged);
}

/// The profiles of a layer from which the board can be finished.
#[derive(Clone)]
pub(super) struct Survivors {
    pub(super) profiles: Profiles,
    /// The ways to finish each if loops are allowed, as a share of the most. That bounds its counts.
    pub(super) covers: Arc<Vec<f32>>,
    /// The bits by which that most is above the next layer's.
    pub(super) growth: f64,
    pub(super) states: f64,
    pub(super) edges: f64,
    /// The counts that are added up to make the layer.
    pub(super) additions: f64,
}

impl Survivors {
    /// The last layer.
    pub(super) fn one(finished: Profile) -> Self {
        let (profiles, covers) = (Profiles::one(finished), Arc::new(vec![1.0]));
        Self { profiles, covers, growth: 0.0, states: 1.0, edges: 0.0, additions: 0.0 }
    }
}

/// Those profiles `here` that lead to one of the `next`.
pub(super) fn survivors(
    step: &Step,
    here: &Profiles,
    next: &Survivors,
    lanes: Lanes,
    watcher: &dyn Watcher,
) -> Result<Survivors, Stopped> {
    let chunks = |links: usize| {
        here.list()[step.part(here.list(), links)].chunks(CHUNK).map(move |chunk| (links, chunk))
    };
    let chunks = Vec::from_iter((0..3).flat_map(chunks)).into_par_iter().with_min_len(3).map(
        |(links, here)| watcher.carry_on().map(|()| lanes.run(Sift { step, links, here, next })),
    );
    let chunks: Vec<Sifted> = chunks.collect::<Result<_, Stopped>>()?;
    let covers = || chunks.iter().flat_map(|chunk| &chunk.covers);
    let most = covers().fold(1e-30_f32, |most, &own| if own > most { own } else { most });
    Ok(Survivors {
        profiles: Profiles::new(chunks.iter().map(|chunk| &chunk.profiles[..])),
        // A share that is too small for its type must not pass for none.
        covers: Arc::new(covers().map(|covers| (covers / most).max(1e-30)).collect()),
        growth: f64::from(most).log2().max(-8.0),
        states: chunks.iter().map(|chunk| chunk.states).sum(),
        edges: chunks.iter().map(|chunk| chunk.edges).sum(),
        additions: chunks.iter().map(|chunk| chunk.additions).sum(),
    })
}

struct Sift<'a> {
    step: &'a Step,
    links: usize,
    here: &'a [Profile],
    next: &'a Survivors,
}

#[derive(Default)]
struct Sifted {
    profiles: Vec<Profile>,
    covers: Vec<f32>,
    states: f64,
    edges: f64,
    additions: f64,
}

impl Kernel for Sift<'_> {
    type Output = Sifted;

    #[inline(always)]
    fn run(self, _: impl Sieve) -> Sifted {
        let Self { step, links, here, next } = self;
        let mut rests = Vec::new();
        step.rests(here.iter().copied(), &mut rests);
        let (mut sums, mut room) = (vec![(0.0_f32, 0_u32); here.len()], Room::default());
        for &way in &step.ways[links] {
            for edge in step.edges(&rests, way, next.profiles.padded(), &mut room) {
                let (covers, edges) = &mut sums[edge.before as usize];
                (*covers, *edges) = (*covers + next.covers[edge.after as usize], *edges + 1);
            }
        }
        let mut sifted =
            Sifted { profiles: here.to_vec(), covers: vec![0.0; here.len()], ..Sifted::default() };
        let mut kept = 0;
        for (&profile, (covers, edges)) in here.iter().zip(sums) {
            (sifted.profiles[kept], sifted.covers[kept]) = (profile, covers);
            kept += usize::from(edges > 0);
            sifted.states += f64::from(edges.min(1)) * profile.states() as f64;
            sifted.edges += f64::from(edges);
            sifted.additions += f64::from(edges) * profile.states() as f64;
        }
        sifted.profiles.truncate(kept);
        sifted.covers.truncate(kept);
        sifted
    }
}
