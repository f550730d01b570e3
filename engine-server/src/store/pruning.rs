//! Removes the oldest replays of finished games that are in no score list.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::SystemTime;

use super::error::StoreError;
use super::names::starts_with_timestamp;
use super::replay_file::{name_of, read_ending};
use super::replays::ReplayFolder;
use super::scores::ScoreStore;
use crate::formats::replay::Ending;

const PLAYED_OUT_KEPT: usize = 200;
/// Games that were given up are counted apart, so that a run of restarts pushes nothing else out.
const GIVEN_UP_KEPT: usize = 50;
/// A folder with more files than this is pruned only after several endings. So on average an ending
/// costs a look at no more files than this, however many there are.
const FILES_PER_ENDING: usize = 500;

pub struct Pruner {
    replays: ReplayFolder,
    scores: ScoreStore,
    /// How many replays have been finished since the last pruning began.
    endings: AtomicUsize,
    /// How many files the last pruning left.
    files_left: AtomicUsize,
}

struct FinishedReplay {
    path: PathBuf,
    ending: Ending,
    modified: SystemTime,
}

impl Pruner {
    pub fn new(replays: ReplayFolder, scores: ScoreStore) -> Self {
        Self { replays, scores, endings: AtomicUsize::new(0), files_left: AtomicUsize::new(0) }
    }

    pub fn note_ending(&self) {
        self.endings.fetch_add(1, SeqCst);
    }

    pub fn is_due(&self) -> bool {
        self.endings.load(SeqCst) > self.files_left.load(SeqCst) / FILES_PER_ENDING
    }

    /// No replay is removed unless `before_removing` has succeeded.
    pub fn prune_if_due(&self, before_removing: &dyn Fn() -> Result<(), StoreError>) {
        // More games may end meanwhile.
        while self.is_due() {
            self.endings.store(0, SeqCst);
            // A failure leaves too many replays, and the next pruning removes them.
            let _ = self.prune(before_removing);
        }
    }

    fn prune(&self, before_removing: &dyn Fn() -> Result<(), StoreError>) -> Result<(), StoreError> {
        let mut paths = self.replays.paths()?;
        self.files_left.store(paths.len(), SeqCst);
        // A file with any other name is the user's to keep.
        paths.retain(|path| starts_with_timestamp(&name_of(path)));
        if paths.len() <= GIVEN_UP_KEPT {
            return Ok(());
        }

        // A game is ranked before its replay is finished. So the scores are read last, or they
        // could lack a game that ends meanwhile.
        let mut finished: Vec<_> = paths.iter().filter_map(|path| self.read_if_finished(path)).collect();
        let ranked = self.scores.every_string()?;
        finished.retain(|replay| !ranked.contains(&name_of(&replay.path)));
        finished.sort_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));

        for (ending, kept) in [(Ending::PlayedOut, PLAYED_OUT_KEPT), (Ending::GivenUp, GIVEN_UP_KEPT)] {
            for surplus in finished.iter().filter(|replay| replay.ending == ending).skip(kept) {
                before_removing()?;
                self.replays.discard(&surplus.path);
                self.files_left.fetch_sub(1, SeqCst);
            }
        }
        Ok(())
    }

    /// A file that cannot be read may be unfinished, so it counts as that.
    fn read_if_finished(&self, path: &Path) -> Option<FinishedReplay> {
        let file = self.replays.open_listed(path).ok()??;
        let ending = read_ending(&file).ok()??;
        Some(FinishedReplay { path: path.into(), ending, modified: file.modified_when_opened() })
    }
}
