//! The data folder, which several engines may share. Everything here can block, so the event loop never calls it.

mod disk;
mod error;
mod games;
mod journal;
mod names;
mod newest;
mod pruning;
mod ranking;
mod replay_file;
mod replay_text;
mod replays;
mod scores;
mod shelf;

use std::path::Path;

pub use disk::Disk;
pub use error::StoreError;
pub use games::{GameFolder, GameTextError, read_game_text};
pub use journal::{Journal, JournalLines};
pub use names::without_kept_prefix;
pub use newest::{NoReplays, newest_replay};
pub use pruning::Pruner;
pub use replay_file::ReplayFile;
pub use replay_text::{ReplayTextError, read_replay};
pub use replays::ReplayFolder;
pub use scores::ScoreStore;
pub use shelf::Shelved;

/// The parts of one data folder.
#[derive(Clone)]
pub struct Store {
    pub replays: ReplayFolder,
    pub scores: ScoreStore,
    pub games: GameFolder,
    /// The lessons that have been solved.
    pub progress: Journal,
    /// The mistakes that come back as puzzles.
    pub drills: Journal,
    /// The games that have ended.
    pub history: Journal,
}

impl Store {
    pub fn new(disk: Disk, data_dir: &Path) -> Self {
        Self {
            replays: ReplayFolder::new(disk.clone(), data_dir.join("replays")),
            scores: ScoreStore::new(disk.clone(), data_dir),
            games: GameFolder::new(disk.clone(), data_dir.join("games")),
            drills: Journal::new(disk.clone(), data_dir, "drills.jsonl"),
            progress: Journal::new(disk.clone(), data_dir, "progress.jsonl"),
            history: Journal::new(disk, data_dir, "history.jsonl"),
        }
    }
}
