//! The profiles of the seam: which complete each other, which are alike, and their parts.

use std::ops::Range;

use super::cut::Cut;
use super::pairings::bits;
use super::profile::{HUB, Profile};
use crate::graph::Vertex;

/// The tours in which the upper half gives the first vertices of the seam so many links each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Part {
    /// How many vertices that is.
    pub(super) depth: usize,
    /// The first profile of the seam that has those links.
    pub(super) first: Profile,
}

/// The first vertex has the top digit, so that a part is a range of profiles.
pub(super) struct Seam {
    /// The low bit of each vertex, and then that of the hub, if there is one.
    bits: Vec<u64>,
    /// The same of their images.
    mirror: Option<Vec<u64>>,
    flip: Option<Vec<u64>>,
    vertices: usize,
}

impl Seam {
    pub(super) fn new(cut: &Cut, has_hub: bool) -> Self {
        let vertices = cut.seam.len();
        let bit = |own: &Vertex| {
            let later = cut.seam.iter().rev().take_while(|&other| other != own).count();
            1 << (2 * (later + usize::from(has_hub)))
        };
        let bits = |all: &Vec<Vertex>| all.iter().map(bit).chain(has_hub.then_some(HUB)).collect();
        Self {
            bits: bits(&cut.seam),
            mirror: cut.mirror.as_ref().map(bits),
            flip: cut.flip.as_ref().map(bits),
            vertices,
        }
    }

    /// The part of one profile.
    pub(super) fn part(&self, profile: Profile) -> Part {
        Part { depth: self.bits.len(), first: profile }
    }

    pub(super) fn profiles(&self, part: Part) -> Range<Profile> {
        part.first
            ..self.bits[..part.depth]
                .last()
                .map_or(Profile::PAST_ALL, |&last| part.first.with(last))
    }

    pub(super) fn links(&self, part: Part) -> impl Iterator<Item = u64> {
        self.bits[..part.depth].iter().map(move |bit| part.first.0 >> bit.trailing_zeros() & 3)
    }

    /// About a part's share of a layer. An end brings more states than a vertex that is none.
    pub(super) fn share(&self, part: Part) -> f64 {
        self.links(part).map(|links| if links == 1 { 0.5 } else { 0.25 }).product()
    }

    fn image(&self, part: Part, symmetry: &Option<Vec<u64>>) -> Part {
        let Some(images) = symmetry else { return part };
        let first = Profile(self.links(part).zip(images).map(|(links, bit)| links * bit).sum());
        Part { first, ..part }
    }

    /// Whether a symmetry maps the first so many vertices onto themselves.
    fn keeps(&self, symmetry: &Option<Vec<u64>>, depth: usize) -> bool {
        let is_among = |image: &u64| *image >= self.bits[depth - 1];
        symmetry.iter().flat_map(|images| &images[..depth]).all(is_among)
    }

    /// The least depth at which the flip saves any work, if it ever does.
    pub(super) fn flipped_depth(&self) -> Option<usize> {
        self.depths().find(|&depth| self.flip.is_some() && self.keeps(&self.flip, depth))
    }

    /// The depths at which there are parts. A part must hold the mirror images of its vertices.
    pub(super) fn depths(&self) -> impl Iterator<Item = usize> {
        (1..=self.vertices).filter(|&depth| self.keeps(&self.mirror, depth))
    }

    /// The part of the lower half's layer that completes this one. Where the lower half is a mirror
    /// image, that is the upper half's layer again.
    pub(super) fn partner(&self, part: Part) -> Part {
        let full = 2 * self.bits[..part.depth].iter().sum::<u64>();
        self.image(Part { first: Profile(full - part.first.0), ..part }, &self.mirror)
    }

    /// For each end of a profile's partner, from the lowest, which of the profile's own ends it is.
    pub(super) fn meet(&self, profile: Profile, partner: Profile, places: &mut Vec<u8>) {
        let image = |end: u64| match &self.mirror {
            Some(images) => images[images.len() - 1 - end.trailing_zeros() as usize / 2],
            None => end,
        };
        places.clear();
        places.extend(
            bits(partner.ends()).map(|end| (profile.ends() & (image(end) - 1)).count_ones() as u8),
        );
        places.reverse();
    }

    /// How many parts the symmetries make of this one, unless one of them comes before it. They all
    /// have as many tours, so the first counts for the others.
    pub(super) fn images(&self, part: Part) -> Option<u64> {
        let mirrored = if self.mirror.is_some() { self.partner(part) } else { part };
        let flipped = |own: Part| {
            if self.keeps(&self.flip, own.depth) { self.image(own, &self.flip) } else { own }
        };
        let mut alike = 1;
        for image in [mirrored].into_iter().chain([part, mirrored].into_iter().map(flipped)) {
            if image.first < part.first {
                return None;
            }
            alike += u64::from(image == part);
        }
        Some(4 / alike)
    }

    /// The next depth after a part's, unless it has the whole seam.
    pub(super) fn deeper(&self, part: Part) -> Option<usize> {
        self.depths().find(|&depth| depth > part.depth)
    }

    /// The parts of the next depth within this one that count, in order.
    pub(super) fn split(&self, part: Part) -> Vec<Part> {
        let (depth, mut firsts) = (self.deeper(part).unwrap_or(part.depth), vec![part.first]);
        for &bit in &self.bits[part.depth..depth] {
            firsts = firsts
                .iter()
                .flat_map(|own| [0, bit, 2 * bit].map(|links| own.with(links)))
                .collect();
        }
        firsts
            .into_iter()
            .map(|first| Part { depth, first })
            .filter(|&own| self.images(own).is_some())
            .collect()
    }
}
