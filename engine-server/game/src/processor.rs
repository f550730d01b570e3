//! Lets hot code use the newer instructions of the processor that it finds itself on.

use fearless_simd::{Level, dispatch};

/// Runs `work` as compiled for the best instructions that this processor has, such as AVX2 and counting bits.
///
/// Only code that is inlined into `work` gains. So the closure and the hot functions below it are `#[inline(always)]`.
#[inline]
pub fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(Level::new(), _ => work())
}
