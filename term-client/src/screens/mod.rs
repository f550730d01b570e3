//! Each screen is a function that draws, waits for an event, and returns when the user leaves it.

mod choice;
pub mod friend;
pub mod home;
mod keys;
pub mod notice;
mod pause;
mod play;
pub mod replay;
mod results;
mod scores;
mod settings;
pub mod solo;
pub mod versus;
pub mod watch;
