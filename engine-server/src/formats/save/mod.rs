//! A save: a whole game or match as one JSON value, which a peer keeps and can later load again.

mod checksum;
mod envelope;
mod episode;
mod error;
#[cfg(test)]
mod extension_tests;
mod reachable;
mod reachable_options;
mod reachable_timers;
mod round;
#[cfg(test)]
mod round_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unreachable_tests;
mod v1;
mod v2;

pub use episode::{EpisodeCounts, read_episode, write_episode};
pub use error::SaveError;
pub use round::{read_round, write_round};
