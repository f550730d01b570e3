//! Names an engine to use in place of the client's own.

use std::path::PathBuf;

/// At most one field is set. With neither, the client starts an engine of its own.
#[derive(Clone, Default)]
pub struct Remote {
    /// The socket on which the engine listens.
    pub socket: Option<PathBuf>,
    /// A shell command that speaks for the engine on its stdin and stdout.
    pub engine: Option<String>,
}

impl Remote {
    pub fn is_given(&self) -> bool {
        self.socket.is_some() || self.engine.is_some()
    }
}
