//! Does one job, on whichever thread asks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use minoline_protocol::messages::Progress;

use super::fetch::fetch;
use super::history::take_in;
use super::long::run_long;
use super::persist::persist;
use crate::budget::Budget;
use crate::session::{Fetched, FinishedJob, Job, Persist, Persisted, Refusal, Stage, Storage, Think, Thought};
use crate::store::{Disk, Pruner, Store, StoreError};

#[derive(Clone)]
pub struct JobRunner {
    store: Store,
    pruner: Arc<Pruner>,
    budget: Budget,
    has_taken_in_history: Arc<AtomicBool>,
}

impl JobRunner {
    pub fn new(data_dir: &Path, budget: Budget) -> Self {
        Self::on_disk(Disk::real(), data_dir, budget)
    }

    pub fn on_disk(disk: Disk, data_dir: &Path, budget: Budget) -> Self {
        let store = Store::new(disk, data_dir);
        let pruner = Arc::new(Pruner::new(store.replays.clone(), store.scores.clone()));
        Self { store, pruner, budget, has_taken_in_history: Arc::default() }
    }

    /// Blocks until the job is done. Someone waits for every job, so even one that panics has a result.
    pub fn run(&self, job: Job, on_progress: &(dyn Fn(Progress) + Sync)) -> FinishedJob {
        match job {
            Job::Long(job) => {
                let result = catch_unwind(AssertUnwindSafe(|| run_long(&job, &self.store, &self.budget, on_progress)));
                FinishedJob::Ended(job.id, result.unwrap_or(Err(Refusal::Fault)))
            }
            Job::Persist(room, work) => {
                let mut shown = work.shown.clone();
                let persisted = catch_unwind(AssertUnwindSafe(|| self.persist(*work))).unwrap_or_else(|_| {
                    shown.replay_warning =
                        Some("storing the game met a fault in the engine; please report this".into());
                    Persisted { replay: None, shown }
                });
                FinishedJob::Persisted(room, Box::new(persisted))
            }
            Job::Think(job) => {
                let Think { room, question, wish, waiting, .. } = *job;
                let plan =
                    if wish.has_lapsed() { None } else { catch_unwind(AssertUnwindSafe(|| question.think())).ok() };
                FinishedJob::Thought(room, Box::new(Thought { plan, wish, waiting }))
            }
            Job::Batch(reply_to, work, open_files) => {
                let storage = Storage { persist: &|work| self.persist(work), open_files: &open_files };
                let worked = catch_unwind(AssertUnwindSafe(|| Fetched::Batch(Box::new(work.run(storage)))));
                FinishedJob::Fetched(reply_to, worked.map_err(|_| Refusal::Fault))
            }
            Job::Fetch(reply_to, wanted) => {
                let fetched = catch_unwind(AssertUnwindSafe(|| fetch(wanted, &self.store, &self.budget)));
                FinishedJob::Fetched(reply_to, fetched.unwrap_or(Err(Refusal::Fault)))
            }
        }
    }

    fn persist(&self, work: Persist) -> Persisted {
        let is_ending = matches!(work.stage, Stage::Over { .. });
        let persisted = persist(work, &self.store);
        if is_ending {
            self.pruner.note_ending();
        }
        persisted
    }

    pub fn is_pruning_due(&self) -> bool {
        self.pruner.is_due()
    }

    /// Pruning is no part of any job, so that no game waits for it. A driver calls this when it suits.
    pub fn prune_if_due(&self) {
        self.pruner.prune_if_due(&|| self.take_in_history_once());
    }

    /// An old replay may be all that tells of its game. Those that this engine finishes have their lines already.
    fn take_in_history_once(&self) -> Result<(), StoreError> {
        if !self.has_taken_in_history.load(SeqCst) {
            take_in(&self.store, &self.budget)?;
            self.has_taken_in_history.store(true, SeqCst);
        }
        Ok(())
    }
}
