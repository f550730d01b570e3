//! The flag `--game`: has an engine read a game file, before the terminal is taken over.

use std::path::Path;

use minoline_protocol::client::ClientError;
use minoline_protocol::commands::{NewGame, ReadGame};

use crate::engine::{self, Listen, Remote};
use crate::error::{Error, Result};
use crate::screens::Plan;

pub fn plan(path: &Path) -> Result<Plan> {
    Ok(Plan::of_file(read(path)?, &path.file_stem().unwrap_or_default().to_string_lossy()))
}

/// An engine of the client's own reads the file, so that a mistake shows before ssh asks for a password.
pub fn read(path: &Path) -> Result<NewGame> {
    let text = minoline_engine::read_game_text(path)?;
    let mut client = engine::open(&Remote::default(), Listen::No)?;
    match client.call(ReadGame::new(text)) {
        Ok(description) => Ok(*description.options),
        Err(ClientError::Refused(refusal)) => Err(mistake_in(path, &refusal.to_string())),
        Err(error) => Err(error.into()),
    }
}

/// Gives the place as FILE:LINE, to which editors and terminals can jump.
fn mistake_in(path: &Path, refusal: &str) -> Error {
    let numbered = refusal.strip_prefix("game file line ").and_then(|rest| rest.split_once(": "));
    let (line, cause) = numbered.unwrap_or(("1", refusal));
    Error::GameFile { path: path.into(), line: line.into(), cause: cause.into() }
}
