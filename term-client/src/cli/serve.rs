//! `minoline engine` and `minoline serve`: turn flags into the engine crate's configuration, and run it.

use std::path::PathBuf;
use std::time::Duration;

use minoline_engine::Config;
use minoline_protocol::text::quoted;
use nix::unistd::Group;

use super::flags::{EngineFlags, LimitFlags, ServeFlags};
use super::output::note;
use crate::engine::discover;
use crate::error::{Error, Result};
use crate::paths;

/// Runs `minoline engine`.
pub fn on_stdio(flags: EngineFlags) -> Result<()> {
    let mut config = config_with(&flags.limits)?;
    match flags.socket {
        None => {}
        Some(Some(path)) => config.socket = Some(path),
        // This is `--socket` with no path. Such a socket is only for spectators, so the game goes on without it.
        Some(None) => {
            config.socket = socket_for_spectators();
            config.socket_is_optional = true;
        }
    }
    Ok(minoline_engine::serve(&config)?)
}

/// Runs `minoline serve`.
pub fn as_daemon(flags: ServeFlags) -> Result<()> {
    let mut config = config_with(&flags.limits)?;
    config.stdio = false;
    config.socket = match flags.socket {
        Some(path) => Some(path),
        None => Some(paths::daemon_socket()?),
    };
    if let Some(group) = &flags.group {
        config.group = Some(group_id(group)?);
    }
    Ok(minoline_engine::serve(&config)?)
}

fn config_with(limits: &LimitFlags) -> Result<Config> {
    let mut config = Config::new(paths::data_dir()?);
    if let Some(max_connections) = limits.max_connections {
        config.max_connections = max_connections;
    }
    if let Some(max_games) = limits.max_games {
        config.max_games = max_games;
    }
    if let Some(mebibytes) = limits.max_memory {
        config.max_memory = (mebibytes as usize).saturating_mul(1 << 20);
    }
    if let Some(seconds) = limits.abandon_after {
        config.abandon_after = Duration::from_secs(seconds.into());
    }
    Ok(config)
}

/// Returns a path where `watch` looks, and clears away the sockets that killed engines have left there.
fn socket_for_spectators() -> Option<PathBuf> {
    match paths::own_socket() {
        Ok(socket) => {
            if let Some(dir) = socket.parent() {
                discover::remove_dead_sockets(dir);
            }
            Some(socket)
        }
        Err(error) => {
            note(&format!("nobody can watch: {error}"));
            None
        }
    }
}

/// A group may be given by its name or by its number.
fn group_id(name: &str) -> Result<u32> {
    if let Ok(Some(group)) = Group::from_name(name) {
        return Ok(group.gid.as_raw());
    }
    name.parse().map_err(|_| Error::NoGroup(quoted(name)))
}
