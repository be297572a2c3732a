//! Running under `ulimit -v`, which counts the addresses that are mapped, used or not.

use bytesize::MIB;
use memmap2::MmapMut;

/// What glibc maps to give a thread a heap of its own.
const HEAP: u64 = 64 * MIB;

/// Whether the system would grant so many more bytes. An allocation that it refuses later would
/// abort the process. They are asked for in parts, as they would be, and never touched.
pub(super) fn are_granted(bytes: u64) -> bool {
    const PART: u64 = 256 * MIB;
    let parts = (0..bytes.div_ceil(PART)).map(|part| (bytes - part * PART).min(PART) as usize);
    parts.map(MmapMut::map_anon).collect::<Result<Vec<MmapMut>, _>>().is_ok()
}

/// Keeps the heaps of threads that are about to start from taking the `bytes` that a search needs.
pub(super) fn spare(bytes: u64, new_threads: u64) {
    if !are_granted(bytes + new_threads * HEAP) {
        share_heaps();
    }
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
