//! Mapped memory that can be cut into pieces, each with its own owner.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;
use std::{io, slice};

use memmap2::{MmapMut, MmapRaw};

/// Some bytes of a mapping, which nothing else has. It is unmapped with its last piece.
pub(super) struct Pages {
    map: Arc<MmapRaw>,
    bytes: Range<usize>,
}

impl Pages {
    pub(super) fn map(size: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(size)?;
        // Without huge pages it is only slower.
        #[cfg(target_os = "linux")]
        if size >= super::pool::BLOCK {
            map.advise(memmap2::Advice::HugePage).ok();
        }
        Ok(Self { map: Arc::new(map.into()), bytes: 0..size })
    }

    /// Gives up its first so many bytes.
    pub(super) fn cut(&mut self, size: usize) -> Self {
        assert!(size <= self.bytes.len());
        self.bytes.start += size;
        Self { map: self.map.clone(), bytes: self.bytes.start - size..self.bytes.start }
    }
}

impl Deref for Pages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the bytes lie within a live mapping, and no other piece has any of them.
        unsafe { slice::from_raw_parts(self.map.as_ptr().add(self.bytes.start), self.bytes.len()) }
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [u8] {
        let Range { start, end } = self.bytes;
        // SAFETY: as for reading, and this piece is borrowed by nothing else.
        unsafe { slice::from_raw_parts_mut(self.map.as_mut_ptr().add(start), end - start) }
    }
}
