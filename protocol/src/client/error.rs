//! What can go wrong between a program and an engine.

use std::io;
use std::path::PathBuf;

use crate::messages::Refusal;
use crate::types::VERSION;

/// Why a command got no reply, or not the one asked for. The message is fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The engine refused the command, which changed nothing. The connection goes on.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The engine's program could not be run.
    #[error("cannot start the engine: {0}")]
    Spawn(io::Error),
    /// Nothing could be reached at the socket.
    #[error("cannot connect to {}: {source}. {}", path.display(), advice(source))]
    #[non_exhaustive]
    Connect {
        /// The socket.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The engine has closed the connection, for the reason given.
    #[error("the connection to the engine has ended ({0})")]
    Ended(String),
    /// No answer came in time.
    #[error("the engine does not answer")]
    Timeout,
    /// The other side sent this, which is no message or not the one that was due.
    #[error("the other side does not speak Minoline's protocol: it sent `{0}`")]
    Nonsense(String),
    /// The engine speaks this other version of the protocol.
    #[error("the engine speaks protocol version {0}, and this client version {VERSION}; upgrade the older one")]
    Version(u64),
    /// The engine is of an earlier release than this client, and so lacks some of its commands.
    #[error("that engine is an older Minoline; upgrade it, and restart it if it is a daemon")]
    OlderEngine,
}

fn advice(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::PermissionDenied => "Its owner can admit you with `minoline serve --group`",
        _ => "Is `minoline serve` running there?",
    }
}

impl ClientError {
    /// The error for a path at which no engine can be reached.
    #[doc(hidden)]
    pub fn connect(path: impl Into<PathBuf>, source: io::Error) -> Self {
        Self::Connect { path: path.into(), source }
    }
}
