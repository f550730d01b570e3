//! What the player has done and no screen has seen yet, and which keys are down.
//!
//! This outlasts the screens. A key that has done its job is *spent*: it does nothing more until it has
//! come up and is pressed again. `down` knows that for a terminal that reports releases. Any other terminal
//! sends the same *stroke* for a press and for each auto-repeat, and `rhythm` tells them apart by their timing.

mod down;
mod packet;
mod queue;
mod rhythm;

pub use packet::Arrival;
pub use queue::{Input, Inputs};
pub use rhythm::TOO_FAST_FOR_A_FINGER;
