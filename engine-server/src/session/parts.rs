//! The parts of a session, side by side, so that a command can work with several at once.

use std::time::Duration;

use minoline_protocol::messages::Message;
use minoline_protocol::types::MAX_EXACT;

use super::agenda::Agenda;
use super::backlog::Backlog;
use super::ids::ReplyTo;
use super::job::{JobQueue, LongJob, LongWork};
use super::long_jobs::LongJobs;
use super::output::{LARGE_MESSAGE_BYTES, rough_size};
use super::peers::Peers;
use super::refusal::Refusal;
use super::rooms::Rooms;
use super::timers::Timers;
use crate::budget::{Budget, Need};
use crate::open_files::OpenFiles;

/// Each part keeps its own data private.
pub struct Parts {
    /// The time since the engine started, as last told.
    pub now: Duration,
    pub peers: Peers,
    pub rooms: Rooms,
    pub agenda: Agenda,
    pub backlog: Backlog,
    pub timers: Timers,
    pub jobs: JobQueue,
    pub long_jobs: LongJobs,
    pub budget: Budget,
    pub open_files: OpenFiles,
    /// How long a real-time game waits for its player to come back.
    pub abandon_after: Duration,
    pub random: Random,
}

impl Parts {
    /// Sends the reply of a command that changed nothing, unless it is large and memory is short.
    pub fn reply_if_affordable(&mut self, reply_to: &ReplyTo, reply: Message) -> Result<(), Refusal> {
        let bytes = rough_size(&reply);
        if bytes > LARGE_MESSAGE_BYTES {
            self.budget.check(Need::Extra, bytes)?;
        }
        self.peers.reply(reply_to, reply);
        Ok(())
    }

    /// Returns the job for work that needs this many bytes, unless memory is short or the peer has too many jobs.
    /// The caller must hand it out.
    pub fn accept_long_job(
        &mut self,
        reply_to: &ReplyTo,
        in_background: bool,
        work: LongWork,
        bytes: usize,
    ) -> Result<LongJob, Refusal> {
        let charge = self.budget.reserve(Need::Extra, bytes)?;
        self.long_jobs.start(&mut self.peers, reply_to, in_background, work, charge)
    }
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
