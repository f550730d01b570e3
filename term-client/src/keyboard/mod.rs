//! From the player's keys to the engine's commands.

mod commands;
mod drop_gap;

pub use commands::{Keyboard, carries_into_play};
