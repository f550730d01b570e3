//! The built-in bot as a program that speaks the Tetris Bot Protocol. `player` follows the messages, and `stdio`
//! carries them and lets the bot think in between.

mod frontend;
mod options;
mod player;
mod stdio;

pub use frontend::{UNTOLD_PACE_MS, untold_overrides};
pub use options::BotOptions;
pub use player::Player;
pub use stdio::{BotError, serve};
