//! The data folder, which several engines may share. Everything here can block, so the event loop never calls it.

mod error;
mod files;
mod newest;
mod pruning;
mod replay_file;
mod replay_text;
mod replays;
mod scores;

pub use error::StoreError;
pub use newest::{NoReplays, newest_replay};
pub use pruning::prune_replays;
pub use replay_file::ReplayFile;
pub use replay_text::{ReplayTextError, read_replay};
pub use replays::ReplayFolder;
pub use scores::ScoreStore;
