//! Blocks of counts, which go to disk when memory is short, and come back when they are read.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::pool::{BLOCK, Buffer, PAGE, Pool};
use super::scratch::{Scratch, Stored};
use crate::run::error::Error;
use crate::run::watch::Watcher;

/// What only saves work may take this much of some memory.
pub(super) fn spared(limit: usize) -> usize {
    (limit / 3).min(3 << 30)
}

/// Rows or numbers: in memory, on disk, or both.
pub(super) struct Block {
    pub(super) bytes: usize,
    copies: Mutex<Copies>,
}

struct Copies {
    /// Those who read it share it, so it stays until the last of them is done.
    memory: Option<Arc<Buffer>>,
    file: Option<Stored>,
}

pub(super) struct Pager<'a> {
    pool: Arc<Pool>,
    /// The bytes of most blocks.
    pub(super) block: usize,
    scratch: Option<&'a Scratch>,
    /// Asked between blocks, since moving many can take minutes.
    pub(super) watcher: &'a dyn Watcher,
    queue: Mutex<Queue>,
}

/// The bytes that are set aside for some vectors, which keep the largest size that they have had.
#[derive(Default)]
pub(super) struct Room(usize);

impl Room {
    #[inline(always)]
    pub(super) fn require(&mut self, bytes: usize, pager: &Pager) -> Result<(), Error> {
        if bytes > self.0 {
            let more = bytes + bytes / 4 - self.0;
            pager.make_room(|| Ok(pager.pool.set_aside(more).then_some(())))?;
            self.0 += more;
        }
        Ok(())
    }
}

/// The blocks in memory. Those of layers that wait leave first. A layer is read from front to back,
/// so the last block of the newest layer is the next. Those that were brought back are in use, and
/// leave after all others.
#[derive(Default)]
struct Queue {
    layers: u64,
    waiting: VecDeque<Weak<Block>>,
    /// By their layer, and their place in it.
    made: BTreeMap<(u64, usize), Weak<Block>>,
    brought_back: VecDeque<Weak<Block>>,
}

impl<'a> Pager<'a> {
    /// Holds at most so many bytes in memory.
    pub(super) fn new(
        limit: usize,
        block: usize,
        scratch: Option<&'a Scratch>,
        watcher: &'a dyn Watcher,
    ) -> Self {
        Self { pool: Arc::new(Pool::new(limit)), block, scratch, watcher, queue: Mutex::default() }
    }

    /// The bytes that can be taken before any block must leave.
    pub(super) fn free(&self) -> usize {
        self.pool.free()
    }

    /// Whether so many more bytes would pass the limit, with no disk to make room.
    pub(super) fn is_short_of(&self, bytes: usize) -> bool {
        self.scratch.is_none() && self.free() < bytes
    }

    /// Whether so many more bytes can be spared for what only saves work.
    pub(super) fn has_plenty(&self, bytes: usize) -> bool {
        let limit = self.pool.limit();
        bytes.saturating_add(limit - self.free()) <= spared(limit)
    }

    /// The blocks that are made from now on belong to a new layer.
    pub(super) fn begin_layer(&self) {
        let Queue { layers, waiting, made, brought_back } = &mut *self.queue.lock();
        let source = made.split_off(&(*layers, 0));
        waiting.extend(std::mem::replace(made, source).into_values().chain(brought_back.drain(..)));
        waiting.retain(|block| block.strong_count() > 0);
        *layers += 1;
    }

    /// A buffer of at least this many bytes, for which other blocks may have to leave. Sizes are
    /// few, so that an idle one is likely to fit.
    pub(super) fn take(&self, bytes: usize) -> Result<Buffer, Error> {
        self.take_snug(if bytes <= BLOCK { bytes.next_power_of_two() } else { bytes })
    }

    /// The same with four times as many sizes, which waste less where many buffers are held.
    pub(super) fn take_snug(&self, bytes: usize) -> Result<Buffer, Error> {
        let unit = (bytes.next_power_of_two() / 8).clamp(PAGE, BLOCK / 4);
        self.make_room(|| self.pool.take(bytes.max(1).next_multiple_of(unit)))
    }

    /// Sends blocks to disk until the `attempt` succeeds.
    fn make_room<T>(&self, attempt: impl Fn() -> Result<Option<T>, Error>) -> Result<T, Error> {
        loop {
            if let Some(taken) = attempt()? {
                return Ok(taken);
            }
            self.watcher.carry_on()?;
            let Some((scratch, block)) = self.scratch.zip(self.next_to_leave()) else {
                return attempt()?.ok_or_else(|| Error::memory("the count", None));
            };
            let copies = &mut *block.copies.lock();
            if let Copies { memory: Some(memory), file: None } = copies {
                copies.file = Some(scratch.store(&memory.bytes()[..block.bytes])?);
            }
            copies.memory = None;
        }
    }

    fn next_to_leave(&self) -> Option<Arc<Block>> {
        let Queue { waiting, made, brought_back, .. } = &mut *self.queue.lock();
        let mut newest = || made.pop_last().map(|(_, block)| block);
        let next = || waiting.pop_front().or_else(&mut newest).or_else(|| brought_back.pop_front());
        std::iter::from_fn(next).find_map(|block| block.upgrade())
    }

    /// The block at this place of the new layer, whose counts are the first `bytes` of `buffer`.
    pub(super) fn keep(&self, place: usize, buffer: Buffer, bytes: usize) -> Arc<Block> {
        let copies = Mutex::new(Copies { memory: Some(Arc::new(buffer)), file: None });
        let block = Arc::new(Block { bytes, copies });
        if self.scratch.is_some() {
            let queue = &mut *self.queue.lock();
            let ousted = queue.made.insert((queue.layers, place), Arc::downgrade(&block));
            queue.waiting.extend(ousted);
        }
        block
    }

    /// A block's bytes. They hold their memory, so a thread should have few at once.
    pub(super) fn read(&self, block: &Arc<Block>) -> Result<Arc<Buffer>, Error> {
        self.bring_back(block, &mut block.copies.lock()).cloned()
    }

    /// Lends the bytes of a block that nothing else reads. Other threads wait for their turn.
    pub(super) fn edit<T>(
        &self,
        block: &Arc<Block>,
        edit: impl FnOnce(&mut [u8]) -> T,
    ) -> Result<T, Error> {
        let copies = &mut *block.copies.lock();
        let buffer = Arc::get_mut(self.bring_back(block, copies)?).expect("it has no reader");
        let outcome = edit(&mut buffer.bytes_mut()[..block.bytes]);
        copies.file = None;
        Ok(outcome)
    }

    fn bring_back<'c>(
        &self,
        block: &Arc<Block>,
        Copies { memory, file }: &'c mut Copies,
    ) -> Result<&'c mut Arc<Buffer>, Error> {
        if let Some(memory) = memory {
            return Ok(memory);
        }
        // This locks other blocks, but only queued ones, and no thread that holds those waits.
        let mut buffer = self.take_snug(block.bytes)?;
        let file = file.as_ref().expect("a block leaves memory only for a file");
        file.read(&mut buffer.bytes_mut()[..block.bytes])?;
        self.queue.lock().brought_back.push_back(Arc::downgrade(block));
        Ok(memory.insert(Arc::new(buffer)))
    }
}
