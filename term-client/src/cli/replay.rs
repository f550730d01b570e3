//! `minoline replay`: has an engine open a replay, and shows or checks the game in it.

use std::path::PathBuf;

use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::codec::lines::MAX_LINE;
use minoline_protocol::commands::{OpenReplay, Playback};
use minoline_protocol::messages::Snapshot;
use minoline_protocol::types::{GameId, State};

use super::flags::ReplayFlags;
use super::interactive::open_app;
use super::output::{note, say};
use crate::calls::opened_game;
use crate::draw::game::with_opponent;
use crate::draw::text::time;
use crate::engine::{self, Listen};
use crate::error::{Error, Result};
use crate::screens::home;
use crate::screens::solo::view_replay;

/// A part of this size fits into a line even if JSON needs a six-byte escape for every byte of it.
const PART_BYTES: usize = MAX_LINE / 8;

pub fn run(flags: ReplayFlags) -> Result<()> {
    let wanted = Wanted::of(flags.file)?;
    let remote = flags.remote.to_remote();

    if flags.verify {
        let mut client = engine::open(&remote, Listen::No)?;
        let game = wanted.open(|command| Ok(client.call(command)?))?;
        print_result(&mut client, game)
    } else {
        let mut app = open_app(remote)?;
        let game = wanted.open(|command| app.call(command))?;
        match view_replay(&mut app, game) {
            Err(Error::MainMenu) => home(&mut app),
            outcome => outcome,
        }
    }
}

/// The replay that a command line asks for.
pub enum Wanted {
    /// The engine's newest.
    Newest,
    /// The text itself is sent, because the engine may be on another machine.
    File { path: PathBuf, text: String },
}

impl Wanted {
    pub fn of(file: Option<PathBuf>) -> Result<Self> {
        let Some(path) = file else { return Ok(Self::Newest) };
        Ok(Self::File { text: minoline_engine::read_replay(&path)?, path })
    }

    /// Returns the game that the engine opens.
    pub fn open(self, mut call: impl FnMut(OpenReplay) -> Result<Option<Snapshot>>) -> Result<GameId> {
        let Self::File { path, text } = self else {
            let mut command = OpenReplay::default();
            command.newest = true;
            return Ok(opened_game(call(command)?)?);
        };
        match send_in_parts(&text, call) {
            Ok(reply) => Ok(opened_game(reply)?),
            Err(Error::Client(ClientError::Refused(refusal))) => {
                Err(Error::Replay { path, cause: refusal.to_string() })
            }
            Err(error) => Err(error),
        }
    }
}

/// Returns the reply to the last part.
fn send_in_parts(
    mut text: &str,
    mut call: impl FnMut(OpenReplay) -> Result<Option<Snapshot>>,
) -> Result<Option<Snapshot>> {
    loop {
        let (part, rest) = split_off_part(text);
        let mut command = OpenReplay::default();
        command.text = Some(part.into());
        command.more = !rest.is_empty();

        let reply = call(command)?;
        if rest.is_empty() {
            return Ok(reply);
        }
        text = rest;
    }
}

/// Cuts after `PART_BYTES`, or a little later so that no character is split.
fn split_off_part(text: &str) -> (&str, &str) {
    let end = (PART_BYTES..text.len()).find(|&index| text.is_char_boundary(index));
    text.split_at(end.unwrap_or(text.len()))
}

/// Nothing is checked here, because the engine refuses to open a file that claims a wrong result.
fn print_result(client: &mut Client, game: GameId) -> Result<()> {
    let mut seek_to_end = Playback::default();
    seek_to_end.position_ms = Some(u64::MAX);
    client.call_on(game, seek_to_end)?;

    for (_, state) in with_opponent(client.mirror(), game) {
        say(&describe_result(state))?;
    }

    let mut is_verified = false;
    if let Some(state) = client.state(game) {
        if let Some(warning) = &state.warning {
            note(warning);
        }
        is_verified = state.playback.as_ref().is_some_and(|playback| playback.verified);
    }
    if is_verified {
        say("Verified: the file claims this result.")
    } else {
        say("The file claims no result, so there was none to check.")
    }
}

fn describe_result(state: &State) -> String {
    let State { player, mode, rules, score, lines, level, pieces, .. } = state;
    let counts = format!("score {score}, lines {lines}, level {level}, pieces {pieces}");
    let time = time(state.time_ms, 3);
    let outcome = state.outcome.as_deref().unwrap_or("unfinished");
    format!("{player}: {mode}, {rules}: {counts}, time {time}, {outcome}")
}
