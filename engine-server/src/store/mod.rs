//! The data folder, which several engines may share. Everything here can block, so the event loop never calls it.

mod disk;
mod error;
mod games;
mod names;
mod newest;
mod pruning;
mod ranking;
mod replay_file;
mod replay_text;
mod replays;
mod scores;

pub use disk::Disk;
pub use error::StoreError;
pub use games::{GameFolder, GameTextError, read_game_text};
pub use newest::{NoReplays, newest_replay};
pub use pruning::Pruner;
pub use replay_file::ReplayFile;
pub use replay_text::{ReplayTextError, read_replay};
pub use replays::ReplayFolder;
pub use scores::ScoreStore;
