//! The limits on the fields of commands. The engine holds commands and saves to them, and the schema states them.

use std::ops::RangeInclusive;

pub const MAX_PREVIEWS: u64 = 28;
pub const MAX_COUNTDOWN_MS: u64 = 60_000;

/// A scripted queue has at most this many letters.
pub const MAX_QUEUE: usize = 10_000;

/// The reason for a forfeit is cut to this many characters.
pub const MAX_REASON: usize = 200;

/// A clock stops after about 31 years. Up to there, the engine's ticks stay exact in every JSON reader.
pub const MAX_CLOCK_MS: u64 = 1_000_000_000_000;

/// A replay can play at these multiples of real time.
pub const PLAYBACK_SPEEDS: RangeInclusive<f64> = 0.05..=64.0;
