//! Which row of one half completes each row of the other, at the seam.

use std::ops::Range;

use super::layer::{OpenChunk, Rows};
use super::row::Row;
use super::seam::Seam;
use crate::engine::sweep::profile::Profile;

/// Some profiles of one half, and the rows of the other.
pub(super) struct Meeting<'a> {
    pub(super) seam: &'a Seam,
    pub(super) profiles: Range<Profile>,
    /// Whether those are of the upper half, whose profiles say which pairs count for their images.
    pub(super) is_upper: bool,
    /// They lie in no order, so all of them stay in memory.
    pub(super) partners: &'a [OpenChunk],
}

/// A row, and the one that completes it.
pub(super) struct Pair<'a> {
    pub(super) index: usize,
    pub(super) profile: Profile,
    pub(super) partner: Profile,
    pub(super) partner_row: Row<'a>,
    /// How many pairs it counts for.
    pub(super) images: u64,
}

impl<'a> Meeting<'a> {
    /// The pairs that count, among some of its half's rows.
    #[inline(always)]
    pub(super) fn pairs(&self, rows: Rows) -> impl Iterator<Item = Pair<'a>> {
        let Self { seam, is_upper, partners, .. } = *self;
        rows.among(self.profiles.clone()).filter_map(move |(index, profile)| {
            let (own, other) = (seam.part(profile), seam.partner(seam.part(profile)));
            let images = seam.images(if is_upper { own } else { other })?;
            let partner_row = OpenChunk::find(partners, other.first)?;
            Some(Pair { index, profile, partner: other.first, partner_row, images })
        })
    }
}
