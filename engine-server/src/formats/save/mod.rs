//! A save: a whole game as one JSON value, which a peer keeps and can later load again.

mod checksum;
mod envelope;
mod error;
mod reachable;
mod reachable_timers;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unreachable_tests;
mod v1;

pub use envelope::{read, write};
pub use error::SaveError;
