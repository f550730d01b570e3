//! Recording a round, and playing a recording again.

mod loader;
mod playback;
mod recorder;
mod timeline;
mod turns;

pub use loader::{LoadedReplay, Loader};
pub use playback::Playback;
pub use recorder::Recorder;
pub use timeline::Timeline;
pub use turns::RecordedTurn;
