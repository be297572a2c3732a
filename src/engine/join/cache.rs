//! The counts of finished states, shared by all threads.
//!
//! An entry holds the whole [`Key`], so no count depends on a hash. It is guarded by a version
//! that is odd during a write and never comes round again, so no count depends on a torn read.
//! Entries may be lost or misplaced at any time: that only costs a search.

#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use memmap2::{MmapOptions, MmapRaw};
use parking_lot::Mutex;

use super::state::Key;
use crate::graph::lanes::prefetch;
use crate::run::watch::{Stopped, Watcher};

/// A table that starts small and doubles in place as it fills, up to the memory reserved.
pub(super) struct Cache {
    memory: MmapRaw,
    /// The buckets in use.
    size: AtomicUsize,
    stored: AtomicUsize,
    /// The doublings to come. Whoever holds the lock is making one.
    doublings: Mutex<u32>,
}

/// One line of the processor's cache. The first way keeps the larger count, which stands for
/// more work, and the second the newer.
#[repr(C, align(64))]
struct Bucket([Entry; 2]);

#[repr(C)]
struct Entry {
    bare: AtomicU64,
    ends: AtomicU64,
    /// The top 16 bits of the count, above the pairing.
    pairing: AtomicU64,
    /// The version, above the low 32 bits of the count.
    stamp: AtomicU64,
}

const COUNT_BITS: u32 = 48;
const VERSION: u64 = 1 << 32;
const FIRST_BUCKETS: usize = 1 << 15;
/// Buckets handled between two looks at the watcher.
const CHUNK: usize = 1 << 16;

/// A [`Key`] and its hash, which says only where to look.
#[derive(Clone, Copy, Default)]
pub(super) struct Address {
    key: Key,
    hash: u64,
}

impl Address {
    #[inline(always)]
    pub(super) fn new(key: Key) -> Self {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let sets = fold(key.bare ^ 0x9e37_79b9_7f4a_7c15, key.ends ^ 0xbf58_476d_1ce4_e5b9);
        Self { key, hash: (sets ^ key.pairing).wrapping_mul(0x94d0_49bb_1331_11eb) }
    }
}

impl Cache {
    /// Reserves at most `bytes`, or as much of it as the system grants, and touches little.
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        let most = (bytes / size_of::<Bucket>()).max(1);
        let doublings = (most / FIRST_BUCKETS).max(1).ilog2();
        let size = most >> doublings;
        let length = (size << doublings) * size_of::<Bucket>();
        let memory = match MmapOptions::new().len(length).no_reserve_swap().map_anon() {
            Ok(memory) => MmapRaw::from(memory),
            Err(_) if doublings > 0 => return Self::new(bytes / 2),
            Err(error) => return Err(error),
        };
        // Huge pages spare a random probe its page-table walk. Without them it is only slower.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Ok(Self { memory, size: size.into(), stored: 0.into(), doublings: doublings.into() })
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        let len = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is private to `self`, aligned to a page and this long. It starts as
        // zeros, which are valid atomics, and is reached only through them.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), len) }
    }

    /// The place in a table twice the size is twice this one, or one more.
    #[inline(always)]
    fn place(&self, address: &Address) -> usize {
        ((u128::from(address.hash) * self.size.load(Acquire) as u128) >> 64) as usize
    }

    #[inline(always)]
    fn bucket(&self, address: &Address) -> &Bucket {
        &self.buckets()[self.place(address)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, address: &Address) {
        prefetch(self.bucket(address));
    }

    #[inline(always)]
    pub(super) fn get(&self, address: &Address) -> Option<u64> {
        let [larger, newer] = &self.bucket(address).0;
        larger.count_of(address.key).or_else(|| newer.count_of(address.key))
    }

    #[inline(always)]
    pub(super) fn put(&self, address: &Address, count: u128) {
        if count >> COUNT_BITS != 0 {
            return;
        }
        let count = count as u64;
        let [larger, newer] = &self.bucket(address).0;
        match larger.read() {
            Some((_, kept)) if kept > count => newer.write(address.key, count),
            Some((key, kept)) => {
                newer.write(key, kept);
                larger.write(address.key, count);
            }
            None => larger.write(address.key, count),
        }
    }

    /// Hears of more `branchings`, each of which leaves an entry, and doubles the table if it is
    /// full. That can take seconds, so it asks the watcher as it goes.
    pub(super) fn grow_after(
        &self,
        branchings: usize,
        watcher: &dyn Watcher,
    ) -> Result<(), Stopped> {
        let stored = self.stored.fetch_add(branchings, Relaxed) + branchings;
        let Some(mut doublings) = self.doublings.try_lock() else { return Ok(()) };
        let size = self.size.load(Relaxed);
        if *doublings == 0 || stored < 2 * size {
            return Ok(());
        }
        *doublings -= 1;
        // Other threads miss until their entries are moved, so the page faults come first. No
        // thread touches these buckets until it has seen the new size, and so these writes.
        for chunk in self.buckets()[size..2 * size].chunks(CHUNK) {
            watcher.carry_on()?;
            chunk.iter().step_by(64).for_each(|bucket| bucket.0[0].bare.store(0, Relaxed));
        }
        self.size.store(2 * size, Release);
        for place in (0..size).rev() {
            if place.is_multiple_of(CHUNK) {
                watcher.carry_on()?;
            }
            self.rehouse(place);
        }
        Ok(())
    }

    /// Moves the entries of a bucket to where they now belong, which is never before it.
    fn rehouse(&self, place: usize) {
        for entry in &self.buckets()[place].0 {
            let Some((key, count)) = entry.read() else { continue };
            let address = Address::new(key);
            if self.place(&address) != place {
                entry.write(Key::default(), 0);
                self.put(&address, count.into());
            }
        }
    }
}

impl Entry {
    /// The first look spares most misses a full read.
    #[inline(always)]
    fn count_of(&self, key: Key) -> Option<u64> {
        if self.ends.load(Relaxed) != key.ends {
            return None;
        }
        self.read().filter(|&(found, _)| found == key).map(|(_, count)| count)
    }

    /// The contents, unless the entry is empty or being written. Every state has ends.
    #[inline(always)]
    fn read(&self) -> Option<(Key, u64)> {
        let stamp = self.stamp.load(Acquire);
        let [bare, ends, top] = [&self.bare, &self.ends, &self.pairing].map(|w| w.load(Relaxed));
        fence(Acquire);
        let is_whole = stamp & VERSION == 0 && self.stamp.load(Relaxed) == stamp;
        let key = Key { bare, ends, pairing: top % (1 << Key::PAIRING_BITS) };
        let count = (top >> Key::PAIRING_BITS) * VERSION + stamp % VERSION;
        (is_whole && ends != 0).then_some((key, count))
    }

    /// Does nothing if another thread is writing, or the versions are used up.
    #[inline(always)]
    fn write(&self, key: Key, count: u64) {
        let stamp = self.stamp.load(Relaxed) & !VERSION;
        let Some(next) = stamp.checked_add(2 * VERSION) else { return };
        if self.stamp.compare_exchange(stamp, stamp | VERSION, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        self.bare.store(key.bare, Relaxed);
        self.ends.store(key.ends, Relaxed);
        self.pairing.store((count / VERSION) << Key::PAIRING_BITS | key.pairing, Relaxed);
        self.stamp.store(next - next % VERSION + count % VERSION, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(n: u64) -> Address {
        Address::new(Key { bare: n % 7, ends: n / 49 + 1, pairing: n / 7 % 7 })
    }

    fn count(n: u64) -> u64 {
        n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - COUNT_BITS)
    }

    #[test]
    fn threads_that_fight_over_one_bucket_never_read_a_wrong_count() {
        let (cache, hits) = (Cache::new(0).unwrap(), AtomicUsize::new(0));
        let fight = || {
            for n in (0..2_000_000).map(|round| round / 2 % 100) {
                match cache.get(&address(n)) {
                    Some(found) => assert_eq!((found, hits.fetch_add(1, Relaxed)).0, count(n)),
                    None => cache.put(&address(n), count(n).into()),
                }
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(fight))));
        assert!(hits.into_inner() > 0);
    }

    #[test]
    fn threads_never_read_a_wrong_count_while_the_table_grows() {
        let (cache, hits) = (Cache::new(32 << 20).unwrap(), AtomicUsize::new(0));
        let first_size = cache.size.load(Relaxed);
        let fill = || {
            for n in (0..400_000).flat_map(|n| [n, n / 2]) {
                match cache.get(&address(n)) {
                    Some(found) => assert_eq!((found, hits.fetch_add(1, Relaxed)).0, count(n)),
                    None => cache.put(&address(n), count(n).into()),
                }
                cache.grow_after(1, &crate::run::watch::Unwatched).unwrap();
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(fill))));
        assert!(hits.into_inner() > 0 && cache.size.into_inner() >= 8 * first_size);
    }

    #[test]
    fn growing_keeps_most_entries() {
        let cache = Cache::new(48 << 20).unwrap();
        for n in 0..300_000 {
            cache.put(&address(n), count(n).into());
            cache.grow_after(1, &crate::run::watch::Unwatched).unwrap();
        }
        let kept = (0..300_000).filter(|&n| cache.get(&address(n)) == Some(count(n))).count();
        assert!(kept > 180_000, "{kept}");
    }

    #[test]
    fn a_count_too_large_for_an_entry_is_not_stored() {
        let cache = Cache::new(0).unwrap();
        cache.put(&address(1), 1 << COUNT_BITS);
        cache.put(&address(2), (1 << COUNT_BITS) - 1);
        assert_eq!([1, 2].map(|n| cache.get(&address(n))), [None, Some((1 << COUNT_BITS) - 1)]);
    }
}
