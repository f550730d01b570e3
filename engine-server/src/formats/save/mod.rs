//! A save: a whole game as one JSON value, which a peer keeps and can later load again.

mod checksum;
mod envelope;
mod error;
#[cfg(test)]
mod extension_tests;
mod reachable;
mod reachable_options;
mod reachable_timers;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unreachable_tests;
mod v1;
mod v2;

pub use envelope::{read, write};
pub use error::SaveError;
