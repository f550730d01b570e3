//! The threads that do jobs, so that the event loop never waits for one.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use super::lane::Lane;
use super::runner::JobRunner;
use crate::session::{FinishedJob, Job};

/// There are two workers, and each starts when it is first needed.
///
/// Every job goes to the storing worker, so a job that reads finds all that earlier jobs wrote.
/// Reading can take seconds, and no player's lock may wait behind it. So when the turn of such a job
/// comes, it is passed on to the fetching worker.
pub struct Workers {
    storing: Lane<Job>,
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

        let fetching = Lane::yielding(run.clone());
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
