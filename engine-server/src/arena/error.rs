//! What can go wrong with a bot or a contest.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use minoline_protocol::client::ClientError;
use minoline_protocol::text::quoted;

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
    #[error("the bot cannot be told of this game")]
    LacksExtension,
}

/// Why a bot cannot play at all.
#[derive(Debug, thiserror::Error)]
pub enum BotError {
    /// The game is one that only Minoline's extension of the protocol can describe.
    #[error(
        "a bot without the feature `minoline` plays only the `modern` rule set, with its hold, on a field of 10 by 20"
    )]
    LacksExtension,
    /// The built-in bot has no such level.
    #[error("the level is {found}; expected 1 to {highest}")]
    NoSuchLevel {
        /// What was asked for.
        found: String,
        /// The highest level that there is.
        highest: u64,
    },
    /// The bot answered `rules` with this error.
    #[error("the bot refuses the rule set: {0}")]
    Refuses(String),
    /// The bot's program could not be run.
    #[error("cannot start the bot: {0}")]
    Spawn(io::Error),
}

/// Why a contest cannot begin, or has ended before its last game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant is described by its message")]
pub enum ArenaError {
    #[error("{command} cannot play: {source}")]
    Bot { command: String, source: BotError },
    #[error(transparent)]
    Client(#[from] ClientError),
    #[error("the engine has closed a game that was under way")]
    GameClosed,
    #[error("{0}")]
    Unfit(&'static str),
    #[error("cannot {action}: {source}")]
    System { action: &'static str, source: io::Error },
    #[error("cannot {action} {}: {source}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{}: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("another arena is running in {}; wait for it, or choose another folder", .0.display())]
    FolderInUse(PathBuf),
    #[error("{} holds another run: {difference}. Repeat its command, or choose another folder", path.display())]
    OtherRun { path: PathBuf, difference: String },
    #[error("{} does not add up with the folders before it: {difference}", path.display())]
    OtherTerms { path: PathBuf, difference: String },
    #[error("a game met a fault in the arena; please report this")]
    Fault,
    #[error("interrupted")]
    Interrupted,
}

impl ArenaError {
    /// Returns a function for `map_err` that says which `action` failed on which file.
    pub(super) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action, path: path.into(), source }
    }

    /// Returns a function for `map_err` that says which bot cannot play.
    pub(super) fn bot(command: &str) -> impl FnOnce(BotError) -> Self {
        move |source| Self::Bot { command: quoted(command), source }
    }
}
