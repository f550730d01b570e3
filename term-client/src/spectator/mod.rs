//! Finds the games on every engine there is, and follows one player from game to game.
//!
//! A `feed` is the connection to one engine, `feeds` are all of them together, and the `follower` decides
//! which game is watched. Nothing here draws, so it serves both the screen and `watch --json`.

mod coaching;
mod feed;
mod feeds;
mod follower;

pub use coaching::Answer;
pub use feed::{GameKey, ListedGame};
pub use follower::{Spectator, WatchedGame};
