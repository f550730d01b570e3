//! What those who read or send the lines of a replay must know of it.

use std::ops::RangeInclusive;

/// The format versions that a replay's first line can carry.
pub const REPLAY_VERSIONS: RangeInclusive<u64> = 1..=4;

/// The size of the longest replay that an engine reads: about fifteen hours of fast play.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;
