//! Requests in, messages out. The session does no I/O and reads no clock: it is told the time, and
//! it hands whatever is slow out as a job. Start reading at [`Session`].

mod agenda;
mod api;
mod backlog;
mod batch;
mod bot_seat;
mod commands;
mod convert;
mod faults;
mod hello;
mod ids;
mod job;
mod long_jobs;
mod output;
mod parts;
mod peers;
mod refusal;
mod replay;
mod room;
mod rooms;
#[cfg(test)]
mod tests;
mod timers;

pub use agenda::Thought;
pub use api::{Session, Settings};
pub use batch::Storage;
pub use convert::{check_options, matching_placement, parse_queue, solo_round};
pub use job::{
    Conclusion, Continued, Fetch, Fetched, FinishedJob, HintWork, Job, LongJob, LongWork, Persist, Persisted,
    ReplayTarget, ReplayWrite, ReviewWork, Stage, Think,
};
pub use long_jobs::MAX_LONG_JOBS;
pub use output::{LARGE_MESSAGE_BYTES, OUTPUT_LIMIT, Output, games_message, placement_message, rough_size};
pub use peers::Link;
pub use refusal::Refusal;
pub use replay::{LoadedReplay, Loader, RecordedTurn};
