//! The slow work that the session hands out: storing, and loading replays.

mod fetch;
mod lane;
mod persist;
mod runner;
mod workers;

pub use lane::Lane;
pub use runner::JobRunner;
pub use workers::Workers;
