//! Talking to another process in JSON lines, as a client does with an engine and the arena with a bot.

mod channel;
mod child;

pub use channel::Channel;
pub use child::shell;
