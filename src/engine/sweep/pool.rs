//! The memory of the layers. It is used again, since fresh pages cost more than the sums in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::pages::Pages;
use crate::run::error::Error;

/// The size of most buffers: one huge page.
pub(super) const BLOCK: usize = 2 << 20;
/// The size of the smallest.
pub(super) const PAGE: usize = 4 << 10;

/// Small pages cost far more to touch than huge ones. So where memory is plenty, small buffers are
/// cut from a *shelf* of huge pages, which takes one byte in so many, and is within these bounds.
const SHELF_SHARE: usize = 32;
const SHELF_BYTES: [usize; 2] = [32 << 20, 256 << 20];

pub(super) struct Pool {
    /// The shelf has its bytes besides.
    limit: usize,
    stock: Mutex<Stock>,
}

#[derive(Default)]
struct Stock {
    /// By their size.
    idle: BTreeMap<usize, Vec<Pages>>,
    mapped: usize,
    lent: usize,
    most_lent: usize,
    shelf: Shelf,
}

#[derive(Default)]
struct Shelf {
    /// The bytes that are not cut yet, and their pages, once those are mapped.
    left: usize,
    pages: Option<Pages>,
    idle: BTreeMap<usize, Vec<Pages>>,
}

/// Memory with anything in it, which goes back to its pool.
pub(super) struct Buffer {
    memory: Option<Pages>,
    is_shelved: bool,
    pool: Arc<Pool>,
}

impl Pool {
    pub(super) fn new(limit: usize) -> Self {
        let [least, most] = SHELF_BYTES;
        let left = if limit / SHELF_SHARE < least { 0 } else { most.min(limit / SHELF_SHARE) };
        let stock = Stock { shelf: Shelf { left, ..Shelf::default() }, ..Stock::default() };
        Self { limit: limit - left, stock: stock.into() }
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
        let buffer =
            |memory, is_shelved| Buffer { memory: Some(memory), is_shelved, pool: self.clone() };
        // The least jobs are over before they could fill a huge page.
        if size < BLOCK
            && stock.most_lent >= BLOCK / 2
            && let Some(memory) = stock.shelf.take(size)
        {
            return Ok(Some(buffer(memory, true)));
        } else if stock.lent + size > self.limit {
            return Ok(None);
        }
        let memory = match stock.idle.get_mut(&size).and_then(Vec::pop) {
            Some(memory) => memory,
            None => {
                stock.make_room(size, self.limit);
                Pages::map(size).map_err(|_| Error::memory("the count", None))?
            }
        };
        stock.lent += size;
        stock.most_lent = stock.most_lent.max(stock.lent);
        Ok(Some(buffer(memory, false)))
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
}

impl Shelf {
    fn take(&mut self, size: usize) -> Option<Pages> {
        if let idle @ Some(_) = self.idle.get_mut(&size).and_then(Vec::pop) {
            return idle;
        }
        let left = self.left.checked_sub(size)?;
        self.pages = self.pages.take().or_else(|| Pages::map(self.left).ok());
        self.left = left;
        Some(self.pages.as_mut()?.cut(size))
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
        stock.lent -= if self.is_shelved { 0 } else { memory.len() };
        let idle = if self.is_shelved { &mut stock.shelf.idle } else { &mut stock.idle };
        idle.entry(memory.len()).or_default().push(memory);
    }
}
