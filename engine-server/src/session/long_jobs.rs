//! The jobs that may take any time, such as a solve: who waits for each, and how to stop it.
//!
//! A command gets the result of its long job as its reply. With `background` it gets the job's number at
//! once, and then the progress and the result as pushes. A new kind of long job needs only a [`LongWork`].

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minoline_protocol::messages::{self, Done, Message};
use minoline_protocol::types::{JobId, PeerId};

use super::ids::ReplyTo;
use super::job::{LongJob, LongWork};
use super::peers::Peers;
use super::refusal::Refusal;
use crate::budget::Charge;

/// Each long job has a thread, so that none waits for another.
pub const MAX_LONG_JOBS: usize = 64;
const MAX_LONG_JOBS_OF_A_PEER: usize = 4;

#[derive(Default)]
pub struct LongJobs {
    running: BTreeMap<JobId, Running>,
    last_id: u64,
}

struct Running {
    peer: PeerId,
    waiting: Waiting,
    stop: Arc<AtomicBool>,
}

/// What waits for the end of a job.
enum Waiting {
    /// The command that started it gets its result.
    Command(ReplyTo),
    /// Its peer gets pushes.
    Pushes,
    /// A `cancel` is answered when it has stopped.
    Cancel(ReplyTo),
}

impl LongJobs {
    /// Returns the job that is to be handed out. A command in the background gets its reply here.
    pub fn start(
        &mut self,
        peers: &mut Peers,
        reply_to: &ReplyTo,
        in_background: bool,
        work: LongWork,
        charge: Charge,
    ) -> Result<LongJob, Refusal> {
        if self.of_peer(reply_to.peer).count() >= MAX_LONG_JOBS_OF_A_PEER {
            return Err(Refusal::TooManyJobs { whose: "this connection", most: MAX_LONG_JOBS_OF_A_PEER });
        }
        if self.running.len() >= MAX_LONG_JOBS {
            return Err(Refusal::TooManyJobs { whose: "the engine", most: MAX_LONG_JOBS });
        }

        self.last_id += 1;
        let id = JobId(self.last_id);
        let stop = Arc::<AtomicBool>::default();
        let waiting = if in_background { Waiting::Pushes } else { Waiting::Command(reply_to.clone()) };
        self.running.insert(id, Running { peer: reply_to.peer, waiting, stop: stop.clone() });
        if in_background {
            let mut started = messages::Job::default();
            started.job = id;
            peers.reply(reply_to, Message::Job(started));
        }
        Ok(LongJob { id, in_background, work, stop, _charge: charge })
    }

    /// A job can end while its `cancel` is on the way, so cancelling one that has ended is no error.
    pub fn cancel(&mut self, peers: &mut Peers, reply_to: &ReplyTo, id: JobId) -> Result<(), Refusal> {
        match self.running.get_mut(&id) {
            Some(job) if job.peer == reply_to.peer => {
                job.stop.store(true, Ordering::Relaxed);
                job.waiting = Waiting::Cancel(reply_to.clone());
            }
            None if (1..=self.last_id).contains(&id.0) => peers.reply(reply_to, Message::Ok(Done::default())),
            _ => return Err(Refusal::NoJob(id)),
        }
        Ok(())
    }

    pub fn stop_those_of(&self, peer: PeerId) {
        for job in self.of_peer(peer) {
            job.stop.store(true, Ordering::Relaxed);
        }
    }

    pub fn stop_all(&self) {
        for job in self.running.values() {
            job.stop.store(true, Ordering::Relaxed);
        }
    }

    pub fn is_any_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Whether the reply to the peer's last command has to wait for a job's result.
    pub fn hold_up(&self, peer: PeerId) -> bool {
        self.of_peer(peer).any(|job| matches!(job.waiting, Waiting::Command(_)))
    }

    /// A peer that has much left to read misses progress, since the next push replaces it.
    pub fn note_progress(&self, peers: &mut Peers, progress: messages::Progress) {
        if let Some(job @ Running { waiting: Waiting::Pushes, .. }) = self.running.get(&progress.job)
            && !peers.is_congested(job.peer)
        {
            peers.push(job.peer, Message::Progress(progress));
        }
    }

    pub fn note_end(&mut self, peers: &mut Peers, id: JobId, result: Result<Message, Refusal>) {
        let Some(job) = self.running.remove(&id) else { return };
        match (job.waiting, result) {
            (Waiting::Command(reply_to), Ok(message)) => peers.reply(&reply_to, message),
            (Waiting::Command(reply_to), Err(refusal)) => peers.refuse(&reply_to, &refusal),
            (Waiting::Cancel(reply_to), _) => peers.reply(&reply_to, Message::Ok(Done::default())),
            (Waiting::Pushes, Ok(message)) => peers.push(job.peer, message),
            // Only the end of its connection or of the engine stops a job that nobody has cancelled.
            (Waiting::Pushes, Err(Refusal::Stopped)) => {}
            (Waiting::Pushes, Err(refusal)) => {
                let mut failed = messages::JobFailed::default();
                failed.job = id;
                failed.code = refusal.code().into();
                failed.message = refusal.to_string();
                peers.push(job.peer, Message::JobFailed(failed));
            }
        }
    }

    fn of_peer(&self, peer: PeerId) -> impl Iterator<Item = &Running> {
        self.running.values().filter(move |job| job.peer == peer)
    }
}
