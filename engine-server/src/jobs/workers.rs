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
use std::time::Duration;

use minoline_protocol::types::PeerId;

use super::pool::Pool;
use super::runner::JobRunner;
use crate::session::{Fetch, FinishedJob, Job, MAX_LONG_JOBS, Persist, ReplayTarget, ReplayWrite, Stage};

/// The three shared queues and a stuck replay leave one of these free for the locks of other games.
const STORING_THREADS: usize = 5;
/// There is one each for `scores`, `unfinished`, `catalog`, the history, `replays`, pruning, saves and lists.
const LISTING_THREADS: usize = 8;
/// Loading takes a core and much memory. The second thread goes on while one file is stuck.
const LOADING_THREADS: usize = 2;
/// A bot's search takes a core and a few megabytes.
const THINKING_THREADS: usize = 4;
/// Each batch that is being stepped may take every core.
const STEPPING_THREADS: usize = 4;
/// How long a stopping engine waits for pruning, which the next engine can do as well.
const PRUNING_GRACE: Duration = Duration::from_millis(250);

/// Jobs are numbered in the order in which they were handed out.
type JobNumber = u64;

/// Jobs that can be held up by the same thing share a queue.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Queue {
    /// These wait for the lock on the score file.
    Ranking,
    /// These read the score file as a game starts, and never wait for its lock.
    PersonalBests,
    /// These write a whole replay at once, as a match does. Thousands can come together.
    WholeReplays,
    Scores,
    Unfinished,
    Catalog,
    /// These read the history, and add what it lacks.
    History,
    /// These list, keep and delete replays.
    ReplayList,
    /// These search for pieces that build an outline.
    Dealing,
    /// These read the file of drills, and judge answers.
    Drills,
    Pruning,
    /// These load the stored replay of this name.
    Replay(String),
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
    /// Whether a pruning waits for its turn. It covers every game that ends before it starts.
    is_pruning_queued: Arc<AtomicBool>,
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
            is_pruning_queued: Arc::default(),
        }
    }

    pub fn start(&mut self, job: Job) {
        self.jobs_started += 1;
        if let Some(name) = replay_closed_by(&job) {
            self.closing.insert(self.jobs_started, name);
        }
        self.start_or_defer(self.jobs_started, job);
    }

    pub fn take_finished(&mut self) -> Option<FinishedJob> {
        let (number, finished) = self.finished.try_recv().ok()?;
        if self.closing.remove(&number).is_some() {
            for (number, job) in std::mem::take(&mut self.deferred) {
                self.start_or_defer(number, job);
            }
        }
        self.start_pruning_if_due();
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
            send(runner.run(job, &|progress| send(FinishedJob::Progressed(progress))));
        });
    }

    fn pool_of(&self, queue: &Queue) -> &Pool<Queue> {
        match queue {
            Queue::Ranking | Queue::PersonalBests | Queue::WholeReplays | Queue::Alone(_) => &self.storing,
            Queue::Replay(_) | Queue::Uploads | Queue::Positions | Queue::Dealing | Queue::Drills => &self.loading,
            Queue::Scores | Queue::Unfinished | Queue::Catalog | Queue::History | Queue::ReplayList => &self.listing,
            Queue::Pruning | Queue::Saves | Queue::Lists => &self.listing,
            Queue::Long(_) => &self.searching,
            Queue::Thinking(_) => &self.thinking,
            Queue::Batch(_) => &self.stepping,
        }
    }

    /// Whether an earlier job is still closing a replay that this one reads.
    fn must_wait(&self, number: JobNumber, queue: &Queue) -> bool {
        let mut earlier = self.closing.range(..number);
        match queue {
            Queue::Unfinished | Queue::ReplayList => earlier.next().is_some(),
            Queue::Replay(wanted) => earlier.any(|(_, name)| name == wanted),
            _ => false,
        }
    }

    fn start_pruning_if_due(&self) {
        if !self.runner.is_pruning_due() || self.is_pruning_queued.swap(true, Ordering::SeqCst) {
            return;
        }
        let runner = self.runner.clone();
        let is_queued = self.is_pruning_queued.clone();
        self.listing.add(Queue::Pruning, move || {
            is_queued.store(false, Ordering::SeqCst);
            runner.prune_if_due();
        });
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // An engine that has stored nothing need not start a thread to find that out.
        if self.jobs_started == 0 {
            return;
        }
        // This stands behind all pruning in its queue, and ends the wait by closing the channel.
        let (done, pruned) = channel::<()>();
        self.listing.add(Queue::Pruning, move || drop(done));
        let _ = pruned.recv_timeout(PRUNING_GRACE);
    }
}

fn queue_of(number: JobNumber, job: &Job) -> Queue {
    match job {
        Job::Persist(_, work) if matches!(work.stage, Stage::Over { ranked: Some(_), .. }) => Queue::Ranking,
        Job::Persist(_, work) if work.best_of.is_some() => Queue::PersonalBests,
        Job::Persist(_, work) if writes_whole_replay(work) => Queue::WholeReplays,
        Job::Persist(..) => Queue::Alone(number),
        Job::Long(_) => Queue::Long(number),
        Job::Batch(reply_to, ..) => Queue::Batch(reply_to.peer),
        Job::Think(think) => Queue::Thinking(think.opponent),
        Job::Fetch(_, Fetch::Scores(_)) => Queue::Scores,
        Job::Fetch(_, Fetch::Unfinished) => Queue::Unfinished,
        Job::Fetch(_, Fetch::Stats { .. } | Fetch::History { .. }) => Queue::History,
        Job::Fetch(_, Fetch::Replays { .. } | Fetch::KeepReplay { .. } | Fetch::DeleteReplay(_)) => Queue::ReplayList,
        Job::Fetch(_, Fetch::Catalog | Fetch::Lessons { .. }) => Queue::Catalog,
        Job::Fetch(_, Fetch::ReadGame { .. }) => Queue::Positions,
        Job::Fetch(_, Fetch::Continue(name) | Fetch::StoredReplay(name)) => Queue::Replay(name.clone()),
        Job::Fetch(_, Fetch::SentReplay { .. }) => Queue::Uploads,
        Job::Fetch(_, Fetch::Fumen { .. } | Fetch::Position { .. } | Fetch::Outline { .. }) => Queue::Positions,
        Job::Fetch(_, Fetch::Drills { .. } | Fetch::Answer(_)) => Queue::Drills,
        Job::Fetch(_, Fetch::SpellOut { .. }) => Queue::Dealing,
        Job::Fetch(_, Fetch::Save { .. } | Fetch::Load { .. }) => Queue::Saves,
        Job::Fetch(_, Fetch::List(..)) => Queue::Lists,
    }
}

fn writes_whole_replay(work: &Persist) -> bool {
    let creates_file = matches!(work.replay, Some(ReplayWrite { target: ReplayTarget::New(_), .. }));
    creates_file && !matches!(work.stage, Stage::Running)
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
