//! The built-in bot. `search` chooses moves and knows no protocol. `player` and `stdio` are the shell
//! that lets it speak the Tetris Bot Protocol.

mod evaluate;
mod features;
mod player;
mod position;
mod search;
mod stdio;

pub use stdio::{BotError, serve};
