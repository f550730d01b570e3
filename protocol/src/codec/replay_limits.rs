//! What those who read or send the lines of a replay must know of it.

/// The format version that a replay's first line carries.
pub const REPLAY_VERSION: u64 = 1;

/// The size of the longest replay that an engine reads: about fifteen hours of fast play.
pub const MAX_REPLAY_BYTES: usize = 64 << 20;
