//! The threads that do jobs, so that the event loop never waits for one.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SendError, Sender, channel};
use std::thread;

use super::runner::JobRunner;
use crate::session::{Fetch, FinishedJob, Job};

/// Playing a long replay through takes seconds, and no player's lock may wait behind that. So there
/// are two workers. Each does its jobs in order, and starts only when it is first needed.
pub struct Workers {
    storing: Option<Sender<Job>>,
    loading: Option<Sender<Job>>,
    worker: Worker,
    finished: Receiver<FinishedJob>,
}

/// All that a worker's thread needs.
#[derive(Clone)]
struct Worker {
    runner: JobRunner,
    finished: Sender<FinishedJob>,
    wake_loop: Arc<dyn Fn() + Send + Sync>,
}

impl Workers {
    /// A worker calls `wake_loop` whenever it has finished a job.
    pub fn new(runner: JobRunner, wake_loop: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, finished) = channel();
        let worker = Worker { runner, finished: sender, wake_loop: Arc::new(wake_loop) };
        Self { storing: None, loading: None, worker, finished }
    }

    pub fn start(&mut self, job: Job) {
        let queue = if loads_a_replay(&job) { &mut self.loading } else { &mut self.storing };
        if queue.is_none() {
            *queue = self.worker.clone().spawn().ok();
        }
        let sent = match queue {
            Some(queue) => queue.send(job),
            None => Err(SendError(job)),
        };
        // If the system has no thread to spare, holding the loop up is better than losing a game.
        if let Err(SendError(job)) = sent {
            self.worker.run(job);
        }
    }

    pub fn take_finished(&self) -> Option<FinishedJob> {
        self.finished.try_recv().ok()
    }
}

fn loads_a_replay(job: &Job) -> bool {
    matches!(job, Job::Fetch(_, Fetch::Continue(_) | Fetch::StoredReplay(_) | Fetch::SentReplay { .. }))
}

impl Worker {
    /// The thread ends when the returned queue is dropped.
    fn spawn(self) -> io::Result<Sender<Job>> {
        let (queue, jobs) = channel();
        thread::Builder::new().name("minoline-jobs".into()).spawn(move || {
            for job in jobs {
                self.run(job);
            }
        })?;
        Ok(queue)
    }

    fn run(&self, job: Job) {
        // Sending fails only if the loop has ended, and then nobody waits for the result.
        let _ = self.finished.send(self.runner.run(job));
        (self.wake_loop)();
    }
}
