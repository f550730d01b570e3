//! A save: a whole game or match as one JSON value, which a peer keeps and can later load again.
//!
//! | Part | Job |
//! |---|---|
//! | `envelope`, `checksum` | The version, the player and the checksum around a game. |
//! | `stored`, `read`, `write` | The fields under `game`, and their conversions. |
//! | `extension` | The fields under `extension`: the description, the goal's progress, and what editing needs. |
//! | `reachable` | Whether any play could have led to what was read. |
//! | `round`, `episode` | The saves of a match, and of an episode in a batch. |

mod checksum;
mod envelope;
mod episode;
mod error;
mod extension;
#[cfg(test)]
mod extension_tests;
mod reachable;
mod reachable_options;
mod reachable_timers;
mod read;
mod round;
#[cfg(test)]
mod round_tests;
mod stored;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unreachable_tests;
mod write;

pub use episode::{EpisodeCounts, read_episode, write_episode};
pub use error::SaveError;
pub use round::{read_round, write_round};
