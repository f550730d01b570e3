//! The numbers that the whole protocol shares.

/// The protocol version that the engine names in `hello`.
pub const VERSION: u64 = 1;
/// The `revision` in `hello`: how many releases have changed this version of the protocol.
pub const REVISION: u64 = 2;

/// The largest whole number that every JSON reader keeps exact, and so the largest seed.
pub const MAX_EXACT: u64 = (1 << 53) - 1;
