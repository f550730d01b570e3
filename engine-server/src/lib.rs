//! The engine of Minoline. It owns every rule and the clock, and is reached by its JSON protocol.
//! This crate exports the entry points that the `minoline` binary calls, and nothing else.

// The arena is for Minoline's own client. It may change in any release.
#[doc(hidden)]
pub mod arena;
mod bot;
mod formats;
mod game;
mod session;
mod store;
mod transport;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What an engine serves, and within which limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The folder for scores and replays. It is created when first needed.
    pub data_dir: PathBuf,
    /// Serve stdin and stdout, and end when stdin ends.
    pub stdio: bool,
    /// Listen here.
    pub socket: Option<PathBuf>,
    /// Go on without the socket if it cannot be opened.
    pub socket_is_optional: bool,
    /// A group that may use the socket, besides its owner.
    pub group: Option<u32>,
    pub max_connections: usize,
    pub max_games: usize,
    /// How long a real-time game waits for its player to come back.
    pub abandon_after: Duration,
}

impl Config {
    /// An engine on stdio alone, with the default limits.
    pub fn new(data_dir: PathBuf) -> Self {
        Self {
            data_dir,
            stdio: true,
            socket: None,
            socket_is_optional: false,
            group: None,
            max_connections: 4096,
            max_games: 50_000,
            abandon_after: Duration::from_secs(3600),
        }
    }
}

/// Why an entry point failed. Its message is for the user.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Cause);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Transport(transport::TransportError),
    #[error(transparent)]
    Queue(session::Refusal),
    #[error(transparent)]
    Bot(bot::BotError),
    #[error(transparent)]
    NoReplays(store::NoReplays),
    #[error(transparent)]
    ReplayText(store::ReplayTextError),
}

/// Serves the protocol until stdin ends or a signal asks it to stop.
pub fn serve(config: &Config) -> Result<(), Error> {
    transport::serve(config).map_err(|error| Error(Cause::Transport(error)))
}

/// Counts the sequences of placements of `queue`, a string of piece letters, from an empty field.
pub fn perft(queue: &str) -> Result<u64, Error> {
    let queue = session::parse_queue(queue).map_err(|error| Error(Cause::Queue(error)))?;
    Ok(game::perft(&queue))
}

/// Runs the built-in bot, which speaks the Tetris Bot Protocol on stdio. Its search keeps `width`
/// positions at each of `depth` pieces.
pub fn bot(width: usize, depth: usize) -> Result<(), Error> {
    bot::serve(width, depth).map_err(|error| Error(Cause::Bot(error)))
}

/// Returns the newest replay in `replay_dir` in which a piece was played.
#[doc(hidden)]
pub fn newest_replay(replay_dir: &Path) -> Result<PathBuf, Error> {
    store::newest_replay(replay_dir).map_err(|error| Error(Cause::NoReplays(error)))
}

/// Reads a replay file as the text that `open_replay` takes.
#[doc(hidden)]
pub fn read_replay(path: &Path) -> Result<String, Error> {
    store::read_replay(path).map_err(|error| Error(Cause::ReplayText(error)))
}

/// One line on stderr, if it can be written.
fn log(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "minoline: {message}");
}
