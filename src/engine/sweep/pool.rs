//! The memory of the layers. It is used again, since fresh pages cost more than the sums in them.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use memmap2::MmapMut;
use parking_lot::Mutex;

use crate::run::error::Error;

/// The size of most buffers: one huge page.
pub(super) const BLOCK: usize = 2 << 20;
/// The size of the smallest.
pub(super) const PAGE: usize = 4 << 10;

pub(super) struct Pool {
    limit: usize,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    /// By their size.
    idle: BTreeMap<usize, Vec<MmapMut>>,
    mapped: usize,
    lent: usize,
    most_lent: usize,
}

/// Memory with anything in it, which goes back to its pool.
pub(super) struct Buffer {
    memory: Option<MmapMut>,
    pool: Arc<Pool>,
}

impl Pool {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, stock: Mutex::default() }
    }

    pub(super) fn limit(&self) -> usize {
        self.limit
    }

    pub(super) fn free(&self) -> usize {
        self.limit - self.stock.lock().lent
    }

    /// Counts some memory from elsewhere against the limit, for good, unless that would pass it.
    pub(super) fn set_aside(&self, bytes: usize) -> bool {
        let mut stock = self.stock.lock();
        let fits = stock.lent + bytes <= self.limit;
        if fits {
            stock.make_room(bytes, self.limit);
            stock.lent += bytes;
        }
        fits
    }

    /// A buffer of this size, unless that would pass the limit.
    pub(super) fn take(self: &Arc<Self>, size: usize) -> Result<Option<Buffer>, Error> {
        let mut stock = self.stock.lock();
        if stock.lent + size > self.limit {
            return Ok(None);
        }
        let memory = match stock.idle.get_mut(&size).and_then(Vec::pop) {
            Some(memory) => memory,
            None => stock.map(size, self.limit).map_err(|_| Error::memory("the count", None))?,
        };
        stock.lent += size;
        stock.most_lent = stock.most_lent.max(stock.lent);
        Ok(Some(Buffer { memory: Some(memory), pool: self.clone() }))
    }
}

impl Stock {
    /// Gives idle buffers of other sizes back first, unless they are few.
    fn make_room(&mut self, size: usize, limit: usize) {
        let most = (self.most_lent + self.most_lent / 8 + 4 * BLOCK).min(limit);
        for buffers in self.idle.values_mut().rev() {
            while let Some(buffer) = buffers.pop_if(|_| self.mapped + size > most) {
                self.mapped -= buffer.len();
            }
        }
        self.mapped += size;
    }

    fn map(&mut self, size: usize, limit: usize) -> io::Result<MmapMut> {
        self.make_room(size, limit);
        let memory = MmapMut::map_anon(size)?;
        // Without huge pages it is only slower.
        #[cfg(target_os = "linux")]
        if size >= BLOCK {
            memory.advise(memmap2::Advice::HugePage).ok();
        }
        Ok(memory)
    }
}

impl Buffer {
    pub(super) fn bytes(&self) -> &[u8] {
        self.memory.as_deref().unwrap_or_default()
    }

    pub(super) fn words(&self) -> &[u64] {
        bytemuck::cast_slice(self.bytes())
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        self.memory.as_deref_mut().unwrap_or_default()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let Some(memory) = self.memory.take() else { return };
        let mut stock = self.pool.stock.lock();
        stock.lent -= memory.len();
        stock.idle.entry(memory.len()).or_default().push(memory);
    }
}
