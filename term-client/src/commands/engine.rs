//! `engine` and `serve`.

use std::time::Duration;

use minoline_engine::Config;
use minoline_protocol::text::quoted;

use super::note;
use crate::cli::{Engine, Limits, Serve};
use crate::engine::discover;
use crate::error::{Error, Result};
use crate::paths;

fn config(limits: &Limits) -> Result<Config> {
    let mut config = Config::new(paths::data_dir()?);
    config.max_connections = limits.max_connections.unwrap_or(config.max_connections);
    config.max_games = limits.max_games.unwrap_or(config.max_games);
    config.abandon_after =
        limits.abandon_after.map_or(config.abandon_after, |seconds| Duration::from_secs(seconds.into()));
    Ok(config)
}

pub fn on_stdio(args: Engine) -> Result<()> {
    let mut config = config(&args.limits)?;
    // A game is worth more than its spectators, unless a particular socket was asked for.
    config.socket_is_optional = args.socket == Some(None);
    config.socket = args.socket.and_then(|path| {
        path.or_else(|| {
            let path = paths::own_socket().inspect_err(|error| note(&format!("nobody can watch: {error}"))).ok()?;
            path.parent().into_iter().for_each(discover::sweep);
            Some(path)
        })
    });
    Ok(minoline_engine::serve(&config)?)
}

pub fn serve(args: Serve) -> Result<()> {
    let mut config = config(&args.limits)?;
    config.stdio = false;
    config.socket = Some(args.socket.map_or_else(paths::daemon_socket, Ok)?);
    config.group = args.group.as_deref().map(group_id).transpose()?;
    Ok(minoline_engine::serve(&config)?)
}

fn group_id(name: &str) -> Result<u32> {
    let named = nix::unistd::Group::from_name(name).ok().flatten().map(|group| group.gid.as_raw());
    named.or(name.parse().ok()).ok_or_else(|| Error::NoGroup(quoted(name)))
}
