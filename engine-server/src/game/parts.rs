//! A game taken apart into plain data. Only a stored format has a use for these types.

pub use super::movegen::{Effort, LastMove};
pub use super::play::{Parts, Phase, Position};
pub use super::queue::{NesSource, Queue, Source};
pub use super::random::Random;
pub use super::timing::{FrameTimers, HeldKeys, Periodic, Rest, SmoothTimers, SoftDropCount, Timers};
pub use super::versus::{Garbage, PendingAttack};
