//! Starting the threads, also under `ulimit -v`, which counts addresses whether used or not.

use anyhow::{Context, Result, ensure};
use bytesize::MIB;
use destrier::request::Job;
use memmap2::MmapMut;

/// A thread's stack, with its guards.
const STACK: u64 = 2 * MIB + MIB / 8;

/// What glibc maps to give a thread a heap of its own.
const HEAP: u64 = 64 * MIB;

/// Starts rayon's pool for a job.
pub(super) fn start(job: &Job) -> Result<()> {
    let addresses = |threads: usize| job.bytes(threads) + (threads as u64 - 1) * STACK;
    let threads = job.threads(|threads| are_granted(addresses(threads)))?;
    let bytes = addresses(threads);
    ensure!(
        are_granted(bytes),
        "there is too little memory: this needs {}M more than it has taken so far; raise ulimit -v or -d{}",
        bytes.div_ceil(MIB),
        if threads > 1 { ", or try fewer threads with -j" } else { "" }
    );
    // The heaps of the new threads must not take what the search needs.
    if !are_granted(bytes + (threads as u64 - 1) * HEAP) {
        share_heaps();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().context("cannot start the threads; try fewer with -j")
}

/// Whether the system would grant so many more bytes. An allocation that it refuses later would
/// abort the process. They are asked for in parts, as they would be, and never touched.
fn are_granted(bytes: u64) -> bool {
    const PART: u64 = 256 * MIB;
    let parts = (0..bytes.div_ceil(PART)).map(|part| (bytes - part * PART).min(PART) as usize);
    parts.map(MmapMut::map_anon).collect::<Result<Vec<MmapMut>, _>>().is_ok()
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn share_heaps() {
    use std::ffi::c_int;

    const M_ARENA_MAX: c_int = -8;
    // SAFETY: this is glibc's signature. The call takes no pointer, and only sets a limit.
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    mallopt(M_ARENA_MAX, 1);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn share_heaps() {}
