//! How a piece moves, and where it can come to rest.
//!
//! `falling` is the one statement of how a piece moves. Two searches build on it. `landings` is fast: it
//! runs a `flood` of all `positions` at once. `paths` is exact: it tries one action at a time, so it
//! finds the keys, and it knows when the piece would lock on the way. `placements` combines the two.

mod falling;
mod finesse;
mod flood;
mod landings;
mod paths;
mod placements;
mod positions;
mod spins;

pub use falling::{Falling, LastMove, Physics};
pub use finesse::{Effort, Fault, Keystrokes, MAX_KEYSTROKES};
pub use paths::{Holding, Paths};
pub use placements::{Placement, find_placements, perft};
pub use spins::SpinRule;
