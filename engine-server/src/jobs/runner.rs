//! Does one job, on whichever thread asks.

use std::path::Path;

use super::fetch::fetch;
use super::persist::persist;
use crate::budget::Budget;
use crate::session::{FinishedJob, Job};
use crate::store::{ReplayFolder, ScoreStore};

#[derive(Clone)]
pub struct JobRunner {
    replays: ReplayFolder,
    scores: ScoreStore,
    budget: Budget,
}

impl JobRunner {
    pub fn new(data_dir: &Path, budget: Budget) -> Self {
        Self { replays: ReplayFolder::new(data_dir), scores: ScoreStore::new(data_dir), budget }
    }

    /// Blocks until the job is done.
    pub fn run(&self, job: Job) -> FinishedJob {
        match job {
            Job::Persist(room, work) => {
                FinishedJob::Persisted(room, Box::new(persist(*work, &self.replays, &self.scores)))
            }
            Job::Fetch(reply_to, wanted) => {
                FinishedJob::Fetched(reply_to, fetch(wanted, &self.replays, &self.scores, &self.budget))
            }
        }
    }
}
