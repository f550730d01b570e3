//! Keeps the secret of a game on another engine, so that a later run can take the game up again.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::commands::{Reclaim, Snapshot};
use minoline_protocol::types::{GameId, State};
use serde::{Deserialize, Serialize};

use super::refusal::try_call;
use super::remote::Remote;
use crate::paths;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u64,
    engine: String,
    game: GameId,
    secret: String,
}

/// Locked while this process lives, so that a second client leaves the game alone.
pub struct Ticket {
    _file: File,
    path: PathBuf,
}

fn folder() -> Option<PathBuf> {
    Some(paths::data_dir().ok()?.join("tickets"))
}

fn engine_name(remote: &Remote) -> Option<String> {
    let socket = remote.socket.as_ref().and_then(|path| std::path::absolute(path).ok());
    socket.map(|path| path.display().to_string()).or(remote.engine.clone())
}

impl Ticket {
    /// Without a ticket the game can still be continued from its replay, so failure is no error.
    pub fn write(remote: &Remote, game: GameId, secret: String) -> Option<Self> {
        let (folder, engine) = (folder()?, engine_name(remote)?);
        fs::create_dir_all(&folder).ok()?;
        let path = folder.join(format!("{}-{game}.json", std::process::id()));
        let file = File::options().write(true).create(true).truncate(true).mode(0o600).open(&path).ok()?;
        file.lock().ok()?;
        serde_json::to_writer(&file, &Contents { version: VERSION, engine, game, secret }).ok()?;
        Some(Self { _file: file, path })
    }

    pub fn discard(self) {
        let _ = fs::remove_file(self.path);
    }

    /// Takes up a game that an earlier run lost its connection to, if it `is_wanted`.
    pub fn redeem(
        remote: &Remote,
        client: &mut Client,
        is_wanted: impl Fn(&State) -> bool,
    ) -> Result<Option<(GameId, Self)>, ClientError> {
        let (Some(folder), Some(engine)) = (folder(), engine_name(remote)) else { return Ok(None) };
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Some(file) = File::open(&path).ok().filter(|file| file.try_lock().is_ok()) else { continue };
            let contents = serde_json::from_reader::<_, Contents>(&file).ok();
            let Some(Contents { game, secret, .. }) =
                contents.filter(|found| found.version == VERSION && found.engine == engine)
            else {
                continue;
            };
            if try_call(client, game, Snapshot::default())? && !client.forget(game).as_ref().is_some_and(&is_wanted) {
                continue;
            }
            let ticket = Self { _file: file, path };
            if try_call(client, game, Reclaim::new(secret))? {
                return Ok(Some((game, ticket)));
            }
            ticket.discard();
        }
        Ok(None)
    }
}
