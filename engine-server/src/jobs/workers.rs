//! Decides where and when each job is done, so that neither the event loop nor a job waits for a
//! file that it does not need.
//!
//! Jobs need almost no order among them, because nobody hears of a change before it is stored. The
//! exception is the last write of a game whose player has gone, since no reply waits for that. So a
//! job that reads such a replay starts only after that write.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use minoline_protocol::types::PeerId;

use super::pool::Pool;
use super::runner::JobRunner;
use crate::session::{Fetch, FinishedJob, Job, MAX_LONG_JOBS, Persist, ReplayTarget, ReplayWrite, Stage};

/// The two shared queues and a stuck replay leave two of these free for the locks of other games.
const STORING_THREADS: usize = 5;
/// There is one each for `scores`, `unfinished`, `catalog`, the history, `replays`, saves and lists.
const LISTING_THREADS: usize = 7;
/// Loading takes a core and much memory. The second thread goes on while one file is stuck.
const LOADING_THREADS: usize = 2;
/// A bot's search takes a core and a few megabytes.
const THINKING_THREADS: usize = 4;
/// Each batch that is being stepped may take every core.
const STEPPING_THREADS: usize = 4;

/// Jobs are numbered in the order in which they were handed out.
type JobNumber = u64;

/// Jobs that can be held up by the same thing share a queue.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Queue {
    /// These write to the database, which takes one writer at a time.
    Endings,
    /// These read the database as a game starts, and so do not wait behind the endings.
    PersonalBests,
    Scores,
    Unfinished,
    Catalog,
    /// These read the history.
    History,
    /// These list, keep and delete replays.
    ReplayList,
    /// These search for pieces that build an outline.
    Dealing,
    /// These read the drills, and judge answers.
    Drills,
    /// These load the stored replay of this name, or else the newest.
    Replay(Option<String>),
    /// These load replays that peers send.
    Uploads,
    /// These write and read saves.
    Saves,
    /// These read the fumens, positions and game files that peers send.
    Positions,
    /// These make long lists of games.
    Lists,
    /// These think for the bots that play against this connection, so many of them slow only each other.
    Thinking(PeerId),
    /// These work on the batch of this connection.
    Batch(PeerId),
    /// These give up the recorded episodes of batches that have ended.
    EndsOfBatches,
    /// This job may take any time, and has a thread to itself.
    Long(JobNumber),
    /// This job needs nothing that another does.
    Alone(JobNumber),
}

pub struct Workers {
    runner: JobRunner,
    storing: Pool<Queue>,
    listing: Pool<Queue>,
    loading: Pool<Queue>,
    searching: Pool<Queue>,
    thinking: Pool<Queue>,
    stepping: Pool<Queue>,
    wake_loop: Arc<dyn Fn() + Send + Sync>,
    results: Sender<(JobNumber, FinishedJob)>,
    finished: Receiver<(JobNumber, FinishedJob)>,
    jobs_started: JobNumber,
    /// The jobs that are closing the replays of unfinished games, each with its replay's name.
    closing: BTreeMap<JobNumber, String>,
    /// The jobs that wait for some of those.
    deferred: Vec<(JobNumber, Job)>,
    /// The peers that wait for a fetch which only reads, each with the flag that stops it.
    fetching: BTreeMap<PeerId, Arc<AtomicBool>>,
}

impl Workers {
    /// A worker calls `wake_loop` whenever it has finished a job.
    pub fn new(runner: JobRunner, wake_loop: impl Fn() + Send + Sync + 'static) -> Self {
        let (results, finished) = channel();
        Self {
            runner,
            storing: Pool::new(STORING_THREADS),
            listing: Pool::yielding(LISTING_THREADS),
            loading: Pool::yielding(LOADING_THREADS),
            searching: Pool::yielding(MAX_LONG_JOBS),
            thinking: Pool::yielding(THINKING_THREADS),
            stepping: Pool::yielding(STEPPING_THREADS),
            wake_loop: Arc::new(wake_loop),
            results,
            finished,
            jobs_started: 0,
            closing: BTreeMap::new(),
            deferred: Vec::new(),
            fetching: BTreeMap::new(),
        }
    }

    pub fn start(&mut self, job: Job) {
        self.jobs_started += 1;
        if let Some(name) = replay_closed_by(&job) {
            self.closing.insert(self.jobs_started, name);
        }
        if let Job::Fetch(reply_to, wanted) = &job
            && !wanted.changes_the_store()
        {
            self.fetching.insert(reply_to.peer, Arc::default());
        }
        self.start_or_defer(self.jobs_started, job);
    }

    /// Whether the peer waits for a job that is of no use once it has gone.
    pub fn is_fetching_for(&self, peer: PeerId) -> bool {
        self.fetching.contains_key(&peer)
    }

    /// That job is then passed over, or gives up if it is a search, so that nobody waits behind it.
    pub fn stop_fetching_for(&self, peer: PeerId) {
        if let Some(stop) = self.fetching.get(&peer) {
            stop.store(true, Ordering::Relaxed);
        }
    }

    pub fn take_finished(&mut self) -> Option<FinishedJob> {
        let (number, finished) = self.finished.try_recv().ok()?;
        if self.closing.remove(&number).is_some() {
            for (number, job) in std::mem::take(&mut self.deferred) {
                self.start_or_defer(number, job);
            }
        }
        if let FinishedJob::Fetched(reply_to, _) = &finished {
            self.fetching.remove(&reply_to.peer);
        }
        Some(finished)
    }

    fn start_or_defer(&mut self, number: JobNumber, job: Job) {
        let queue = queue_of(number, &job);
        if self.must_wait(number, &queue) {
            self.deferred.push((number, job));
            return;
        }

        let runner = self.runner.clone();
        let results = self.results.clone();
        let wake_loop = self.wake_loop.clone();
        let stop = if let Job::Fetch(reply_to, _) = &job { self.fetching.get(&reply_to.peer).cloned() } else { None };
        let is_urgent = match &job {
            Job::Persist(_, work) => work.is_urgent,
            // A command must not wait for the bots of all the connection's other matches.
            Job::Think(think) => think.waiting.is_some(),
            _ => false,
        };
        self.pool_of(&queue).add_with_urgency(queue, is_urgent, move || {
            let send = |finished| {
                // Sending fails only if the loop has ended, and then nobody waits for the result.
                let _ = results.send((number, finished));
                wake_loop();
            };
            send(runner.run_unless_stopped(job, &stop.unwrap_or_default(), &|progress| {
                send(FinishedJob::Progressed(progress))
            }));
        });
    }

    fn pool_of(&self, queue: &Queue) -> &Pool<Queue> {
        match queue {
            Queue::Endings | Queue::PersonalBests | Queue::Alone(_) => &self.storing,
            Queue::Replay(_) | Queue::Uploads | Queue::Positions | Queue::Dealing | Queue::Drills => &self.loading,
            Queue::Scores | Queue::Unfinished | Queue::Catalog | Queue::History | Queue::ReplayList => &self.listing,
            Queue::Saves | Queue::Lists => &self.listing,
            Queue::Long(_) => &self.searching,
            Queue::Thinking(_) => &self.thinking,
            Queue::Batch(_) | Queue::EndsOfBatches => &self.stepping,
        }
    }

    /// Whether an earlier job is still closing a replay that this one reads.
    fn must_wait(&self, number: JobNumber, queue: &Queue) -> bool {
        let mut earlier = self.closing.range(..number);
        match queue {
            Queue::Unfinished | Queue::ReplayList | Queue::Replay(None) => earlier.next().is_some(),
            Queue::Replay(Some(wanted)) => earlier.any(|(_, name)| name == wanted),
            _ => false,
        }
    }
}

fn queue_of(number: JobNumber, job: &Job) -> Queue {
    match job {
        Job::Persist(_, work) if matches!(work.stage, Stage::Over(_)) => Queue::Endings,
        Job::Persist(_, work) if work.best_of.is_some() => Queue::PersonalBests,
        Job::Persist(..) => Queue::Alone(number),
        Job::Long(_) => Queue::Long(number),
        Job::Batch(reply_to, ..) => Queue::Batch(reply_to.peer),
        Job::EndBatch(..) => Queue::EndsOfBatches,
        Job::Think(think) => Queue::Thinking(think.opponent),
        Job::Fetch(_, Fetch::Scores(_)) => Queue::Scores,
        Job::Fetch(_, Fetch::Unfinished) => Queue::Unfinished,
        Job::Fetch(_, Fetch::Stats { .. } | Fetch::History { .. }) => Queue::History,
        Job::Fetch(_, Fetch::Replays { .. } | Fetch::KeepReplay { .. } | Fetch::DeleteReplay(_)) => Queue::ReplayList,
        Job::Fetch(_, Fetch::Catalog | Fetch::Lessons { .. } | Fetch::ResetLessons { .. }) => Queue::Catalog,
        Job::Fetch(_, Fetch::ReadGame { .. }) => Queue::Positions,
        Job::Fetch(_, Fetch::Continue(name)) => Queue::Replay(Some(name.clone())),
        Job::Fetch(_, Fetch::StoredReplay(name)) => Queue::Replay(name.clone()),
        Job::Fetch(_, Fetch::SentReplay { .. }) => Queue::Uploads,
        Job::Fetch(_, Fetch::Fumen { .. } | Fetch::Position { .. } | Fetch::Outline { .. }) => Queue::Positions,
        Job::Fetch(_, Fetch::Drills { .. } | Fetch::DeleteDrills { .. } | Fetch::Answer(_)) => Queue::Drills,
        Job::Fetch(_, Fetch::SpellOut { .. }) => Queue::Dealing,
        Job::Fetch(_, Fetch::Save { .. } | Fetch::Load { .. }) => Queue::Saves,
        Job::Fetch(_, Fetch::List(..)) => Queue::Lists,
    }
}

/// Returns the name of the replay, if the job is the last write of a game that stays unfinished.
fn replay_closed_by(job: &Job) -> Option<String> {
    let Job::Persist(_, work) = job else { return None };
    match &**work {
        Persist {
            stage: Stage::Abandoned, replay: Some(ReplayWrite { target: ReplayTarget::Open(file), .. }), ..
        } => Some(file.name()),
        _ => None,
    }
}
