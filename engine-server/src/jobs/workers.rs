//! The threads that do jobs, so that the event loop never waits for one.

use std::sync::mpsc::{Receiver, SendError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread;

use super::runner::JobRunner;
use crate::session::{FinishedJob, Job};

/// There are two workers, and each starts when it is first needed.
///
/// Every job goes to the storing worker, so a job that reads finds all that earlier jobs wrote.
/// Reading can take seconds, and no player's lock may wait behind it. So when the turn of such a job
/// comes, it is passed on to the fetching worker.
pub struct Workers {
    storing: Lane,
    finished: Receiver<FinishedJob>,
}

impl Workers {
    /// A worker calls `wake_loop` whenever it has finished a job.
    pub fn new(runner: JobRunner, wake_loop: impl Fn() + Send + Sync + 'static) -> Self {
        let (results, finished) = channel();
        let run = Arc::new(move |job| {
            // Sending fails only if the loop has ended, and then nobody waits for the result.
            let _ = results.send(runner.run(job));
            wake_loop();
        });

        let fetching = Lane::new(run.clone());
        let storing = Lane::new(Arc::new(move |job| match job {
            Job::Persist(..) => run(job),
            Job::Fetch(..) => fetching.start(job),
        }));
        Self { storing, finished }
    }

    pub fn start(&self, job: Job) {
        self.storing.start(job);
    }

    pub fn take_finished(&self) -> Option<FinishedJob> {
        self.finished.try_recv().ok()
    }
}

/// One thread that does jobs in order. It ends when this is dropped.
struct Lane {
    run: Arc<dyn Fn(Job) + Send + Sync>,
    queue: OnceLock<Sender<Job>>,
}

impl Lane {
    fn new(run: Arc<dyn Fn(Job) + Send + Sync>) -> Self {
        Self { run, queue: OnceLock::new() }
    }

    fn start(&self, job: Job) {
        // If the system had no thread to spare, holding the caller up is better than losing a game.
        if let Err(SendError(job)) = self.queue.get_or_init(|| self.spawn()).send(job) {
            (self.run)(job);
        }
    }

    /// If the thread cannot be started, nothing receives from the queue, and sending to it fails.
    fn spawn(&self) -> Sender<Job> {
        let (queue, jobs) = channel();
        let run = self.run.clone();
        let _ = thread::Builder::new().name("minoline-jobs".into()).spawn(move || {
            for job in jobs {
                run(job);
            }
        });
        queue
    }
}
