//! What the flags of several subcommands have in common.

use std::convert::Infallible;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::engine::Remote;

/// Lets a user write the name of a rule set or a mode in either case.
pub fn lower_case(name: &str) -> Result<String, Infallible> {
    Ok(name.to_lowercase())
}

/// An engine to use in place of the client's own.
#[derive(Args)]
pub struct RemoteFlags {
    /// Use the engine that listens on this socket
    #[arg(long, value_name = "PATH", conflicts_with = "engine")]
    socket: Option<PathBuf>,
    /// Use the engine that this shell command speaks for, such as 'ssh host .cargo/bin/minoline connect'
    #[arg(long, value_name = "COMMAND", value_hint = ValueHint::CommandString)]
    engine: Option<String>,
}

impl RemoteFlags {
    pub fn to_remote(&self) -> Remote {
        Remote { socket: self.socket.clone(), engine: self.engine.clone() }
    }
}
