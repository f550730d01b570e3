//! What can go wrong with a bot or a contest.

use std::io;
use std::time::Duration;

use minoline_protocol::client::ClientError;

/// Why a bot forfeits a round. The message becomes the `reason` in its game's state.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the bot exited ({0})")]
    Exited(String),
    #[error("the bot timed out: no answer within {} ms", .0.as_millis())]
    Silent(Duration),
    #[error("the bot had no move within {} ms", .0.as_millis())]
    NoMove(Duration),
    #[error("the bot printed nonsense: {0}")]
    Nonsense(String),
    #[error("the bot reported an error: {0}")]
    Reported(String),
    #[error("the bot made an illegal move: {0}")]
    Illegal(String),
}

/// Why a bot cannot play at all.
#[derive(Debug, thiserror::Error)]
pub enum BotError {
    /// The match has a rule set that no bot can be told of.
    #[error("bots play only the `modern` rule set, because the Tetris Bot Protocol can describe no other")]
    Rules,
    /// The bot answered `rules` with this error.
    #[error("the bot refuses the rule set: {0}")]
    Refuses(String),
    /// The bot's program could not be run.
    #[error("cannot start the bot: {0}")]
    Spawn(io::Error),
}

/// Why a contest ended before its last round.
#[derive(Debug, thiserror::Error)]
pub enum ArenaError {
    /// One of the bots cannot play.
    #[error(transparent)]
    Bot(#[from] BotError),
    /// The engine has gone, or has refused the match.
    #[error(transparent)]
    Client(#[from] ClientError),
    /// The caller asked for the contest to stop.
    #[error("interrupted")]
    Interrupted,
}
