//! Does one job, on whichever thread asks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use minoline_protocol::messages::Progress;

use super::fetch::fetch;
use super::long::run_long;
use super::persist::{Ended, Ending, persist, store_endings};
use crate::budget::Budget;
use crate::open_files::OpenFiles;
use crate::session::{Fetched, FinishedJob, Job, Persisted, Refusal, Storage, Think, Thought};
use crate::store::{Disk, Store};

#[derive(Clone)]
pub struct JobRunner {
    store: Store,
    budget: Budget,
}

impl JobRunner {
    pub fn new(data_dir: &Path, budget: Budget) -> Self {
        Self::on_disk(Disk::real(), data_dir, budget)
    }

    pub fn on_disk(disk: Disk, data_dir: &Path, budget: Budget) -> Self {
        Self { store: Store::new(disk, data_dir), budget }
    }

    /// Blocks until the job is done. Someone waits for every job, so even one that panics has a result.
    pub fn run(&self, job: Job, on_progress: &(dyn Fn(Progress) + Sync)) -> FinishedJob {
        self.run_unless_stopped(job, &AtomicBool::new(false), on_progress)
    }

    /// As [`Self::run`], but a fetch gives up once `stop` is set.
    pub fn run_unless_stopped(
        &self,
        job: Job,
        stop: &AtomicBool,
        on_progress: &(dyn Fn(Progress) + Sync),
    ) -> FinishedJob {
        match job {
            Job::Long(job) => {
                let result = catch_unwind(AssertUnwindSafe(|| run_long(&job, &self.store, &self.budget, on_progress)));
                FinishedJob::Ended(job.id, result.unwrap_or(Err(Refusal::Fault)))
            }
            Job::Persist(room, work) => {
                let mut shown = work.shown.clone();
                let end_round = |ending: &Ending| store_endings(&self.store, std::slice::from_ref(ending));
                let persisted = catch_unwind(AssertUnwindSafe(|| persist(*work, &self.store, &end_round)));
                let persisted = persisted.unwrap_or_else(|_| {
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
                let worked =
                    catch_unwind(AssertUnwindSafe(|| self.in_training(&open_files, |storage| work.run(storage))));
                let fetched = worked.map(|worked| Fetched::Batch(Box::new(worked)));
                FinishedJob::Fetched(reply_to, fetched.map_err(|_| Refusal::Fault))
            }
            Job::EndBatch(reply_to, batch, open_files) => {
                // After a fault some episodes stay unfinished, and the batch has ended all the same.
                let _ = catch_unwind(AssertUnwindSafe(|| self.in_training(&open_files, |storage| batch.end(storage))));
                FinishedJob::BatchEnded(reply_to)
            }
            Job::Fetch(reply_to, wanted) => {
                let fetched = catch_unwind(AssertUnwindSafe(|| fetch(wanted, &self.store, &self.budget, stop)));
                FinishedJob::Fetched(reply_to, fetched.unwrap_or(Err(Refusal::Fault)))
            }
        }
    }

    /// Does some work on a batch. All episodes that end in it share one transaction, since each waits for the disk.
    fn in_training<T>(&self, open_files: &OpenFiles, work: impl FnOnce(Storage) -> T) -> T {
        let endings = Mutex::new(Vec::new());
        let note = |ending: &Ending| {
            endings.lock().unwrap_or_else(PoisonError::into_inner).push(ending.clone());
            Ok(Ended::default())
        };
        let result = work(Storage { persist: &|job| persist(job, &self.store, &note), open_files });

        let endings = endings.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !endings.is_empty() {
            // If this fails, the episodes are taken in from their replays when those are next listed.
            let _ = store_endings(&self.store, &endings);
        }
        result
    }
}
