//! What 64-bit Arm has beyond the portable lanes.

#![allow(unsafe_code)]

#[inline(always)]
pub(super) fn prefetch<T>(place: &T) {
    // SAFETY: every such processor has the instruction, which cannot fault and changes no memory.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{place}]",
            place = in(reg) std::ptr::from_ref(place),
            options(nostack, readonly, preserves_flags),
        );
    }
}
