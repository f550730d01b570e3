//! Keeps the secret of a game on another engine in a file, so that a later run can rejoin the game.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use minoline_protocol::commands::{Reclaim, Snapshot};
use minoline_protocol::types::{GameId, State};

use super::remote::Remote;
use super::ticket_v1::{self, Claim};
use crate::calls::Caller;
use crate::error::Result;
use crate::paths;
use crate::private_dir::create_private_dir;

/// Whoever reads the secret can take the game, so only the owner may.
const OWNER_ONLY: u32 = 0o600;

/// A ticket file that this process holds. Dropping this leaves the file for the next run.
pub struct Ticket {
    game: GameId,
    path: PathBuf,
    /// The file is locked for as long as it is open, so that a second client leaves the game alone.
    _locked_file: File,
}

impl Ticket {
    /// Returns None for the client's own engine, which ends with the client. It also returns None if the
    /// file cannot be written. That is no error, because the game can still be continued from its replay.
    pub fn write(remote: &Remote, game: GameId, secret: String) -> Option<Self> {
        let engine = engine_name(remote)?;
        let folder = folder()?;
        create_private_dir(&folder).ok()?;

        let path = folder.join(format!("{}-{game}.json", std::process::id()));
        let file = File::options().write(true).create(true).truncate(true).mode(OWNER_ONLY).open(&path).ok()?;
        file.lock().ok()?;
        ticket_v1::write(&file, Claim { engine, game, secret }).ok()?;
        Some(Self { game, path, _locked_file: file })
    }

    /// Takes up a game that an earlier run lost its connection to, if one of them `is_wanted`.
    /// The tickets of games that the engine no longer has are removed on the way.
    pub fn redeem(remote: &Remote, caller: &mut Caller, is_wanted: impl Fn(&State) -> bool) -> Result<Option<Self>> {
        let Some(engine) = engine_name(remote) else { return Ok(None) };

        for path in ticket_files() {
            let Some(file) = open_unless_held(&path) else { continue };
            let Some(claim) = ticket_v1::read(&file) else { continue };
            if claim.engine != engine {
                continue;
            }
            if let Some(state) = peek(caller, claim.game)?
                && !is_wanted(&state)
            {
                continue;
            }

            let ticket = Self { game: claim.game, path, _locked_file: file };
            if caller.try_call(claim.game, Reclaim::new(claim.secret))? {
                return Ok(Some(ticket));
            }
            ticket.discard();
        }
        Ok(None)
    }

    pub fn game(&self) -> GameId {
        self.game
    }

    /// Removes the file. If that fails, the next run finds the ticket useless and tries again.
    pub fn discard(self) {
        let _ = fs::remove_file(self.path);
    }
}

/// Returns what tells this engine from others in a ticket, or None for the client's own engine.
fn engine_name(remote: &Remote) -> Option<String> {
    if let Some(socket) = &remote.socket {
        let absolute = std::path::absolute(socket).ok()?;
        return Some(absolute.display().to_string());
    }
    remote.engine.clone()
}

fn folder() -> Option<PathBuf> {
    let data_dir = paths::data_dir().ok()?;
    Some(data_dir.join("tickets"))
}

fn ticket_files() -> Vec<PathBuf> {
    let Some(folder) = folder() else { return Vec::new() };
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Opens and locks a ticket file. Returns None if a client that is still running has locked it.
fn open_unless_held(path: &Path) -> Option<File> {
    // On NFS an exclusive lock needs a file that is open for writing.
    let file = File::options().read(true).write(true).open(path).ok()?;
    file.try_lock().ok()?;
    Some(file)
}

/// Returns the state of a game without taking it up, or None if the engine will not show it.
fn peek(caller: &mut Caller, game: GameId) -> Result<Option<State>> {
    if caller.try_call(game, Snapshot::default())? { Ok(caller.client.forget(game)) } else { Ok(None) }
}

#[cfg(test)]
mod tests {
    use rustix::fs::{OFlags, fcntl_getfl};

    use super::*;

    #[test]
    fn a_ticket_is_locked_through_a_file_that_is_open_for_writing() {
        let ticket = tempfile::NamedTempFile::new().unwrap();

        let file = open_unless_held(ticket.path()).unwrap();

        assert!(fcntl_getfl(&file).unwrap().contains(OFlags::RDWR));
        assert!(open_unless_held(ticket.path()).is_none());
    }
}
