//! What each command and each task does. These are functions on the session's parts, and keep no data.

mod batches;
mod chores;
mod coaching;
mod copies;
mod dispatch;
mod history;
mod in_room;
mod lifecycle;
mod listing;
mod matches;
mod playing;
mod positions;
mod publishing;
mod solo;
mod solving;
mod stored;
mod thinking;

pub use batches::end_batch;
pub use chores::do_slice;
pub use coaching::go_on_to_help;
pub use dispatch::dispatch;
pub use in_room::run_in_room;
pub use lifecycle::{acknowledge, close, disconnect, leave, remove, remove_and_announce, tick, write_out};
pub use playing::{play_slice, take_thought};
pub use publishing::{persist, publish};
pub use stored::finish_job;
