//! The slow work that the session hands out: storing, loading replays, solving, and the bot's thinking.

mod catalog;
mod coaching;
mod drills;
mod fetch;
mod history;
mod intake;
mod lessons;
mod long;
mod persist;
mod pool;
mod replays;
mod runner;
mod scores;
#[cfg(test)]
mod tests;
mod workers;

pub use pool::Pool;
pub use runner::JobRunner;
pub use workers::Workers;
