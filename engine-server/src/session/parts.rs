//! The parts of a session, side by side, so that a command can work with several at once.

use std::time::Duration;

use minoline_protocol::types::MAX_EXACT;

use super::agenda::Agenda;
use super::job::JobQueue;
use super::peers::Peers;
use super::refusal::Refusal;
use super::rooms::Rooms;
use super::timers::Timers;

/// Each part keeps its own data private.
pub struct Parts {
    /// The time since the engine started, as last told.
    pub now: Duration,
    pub peers: Peers,
    pub rooms: Rooms,
    pub agenda: Agenda,
    pub timers: Timers,
    pub jobs: JobQueue,
    pub random: Random,
}

/// The source of seeds and secrets.
pub struct Random(pub fn() -> Result<u64, getrandom::Error>);

impl Random {
    /// Returns the seed that a command gives, or else draws one.
    pub fn seed_unless_given(&self, given: Option<u64>) -> Result<u64, Refusal> {
        match given {
            Some(seed) => Ok(seed),
            None => Ok(self.0()? & MAX_EXACT),
        }
    }

    pub fn secret(&self) -> Result<String, Refusal> {
        Ok(format!("{:016x}{:016x}", self.0()?, self.0()?))
    }
}
