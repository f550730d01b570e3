//! Game time. Its unit makes every rule set's deadlines exact.

/// A third of a microsecond, which divides both a microsecond and a twelfth of a second.
pub type Ticks = u64;

pub const MICROSECOND: Ticks = 3;
pub const MILLISECOND: Ticks = 1000 * MICROSECOND;
pub const SECOND: Ticks = 1000 * MILLISECOND;

/// About 31 years. Up to here, ticks stay exact in every JSON reader.
pub const MAX_CLOCK_MS: u64 = 1_000_000_000_000;

/// The NES draws 600,988 frames in 10,000 seconds.
const FRAMES: u128 = 600_988;
const FRAMES_TAKE: u128 = 10_000 * SECOND as u128;

/// When frame number `frame` happens.
pub fn time_of_frame(frame: u64) -> Ticks {
    Ticks::try_from((u128::from(frame) * FRAMES_TAKE).div_ceil(FRAMES)).unwrap_or(Ticks::MAX)
}

/// The last frame at or before `time`.
pub fn frame_at(time: Ticks) -> u64 {
    (u128::from(time) * FRAMES / FRAMES_TAKE) as u64
}
