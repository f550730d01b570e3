//! One thread that does work in order. It starts when it is first needed, and ends when it is dropped.

use std::sync::mpsc::{SendError, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread;

pub struct Lane<W> {
    run: Arc<dyn Fn(W) + Send + Sync>,
    yields: bool,
    queue: OnceLock<Sender<W>>,
}

impl<W: Send + 'static> Lane<W> {
    pub fn new(run: Arc<dyn Fn(W) + Send + Sync>) -> Self {
        Self { run, yields: false, queue: OnceLock::new() }
    }

    /// A lane for long computations, which leaves the processor to the event loop whenever that wants it.
    pub fn yielding(run: Arc<dyn Fn(W) + Send + Sync>) -> Self {
        Self { run, yields: true, queue: OnceLock::new() }
    }

    pub fn start(&self, work: W) {
        // If the system had no thread to spare, holding the caller up is better than losing the work.
        if let Err(SendError(work)) = self.queue.get_or_init(|| self.spawn()).send(work) {
            (self.run)(work);
        }
    }

    /// If the thread cannot be started, nothing receives from the queue, and sending to it fails.
    fn spawn(&self) -> Sender<W> {
        let (queue, waiting) = channel();
        let run = self.run.clone();
        let yields = self.yields;
        let _ = thread::Builder::new().name("minoline-jobs".into()).spawn(move || {
            if yields {
                lower_priority();
            }
            for work in waiting {
                run(work);
            }
        });
        queue
    }
}

/// Only on Linux does each thread have a priority of its own.
pub fn lower_priority() {
    const NICENESS: i32 = 10;
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(NICENESS);
    }
}
