//! `replay`: hands a file to the engine, and shows or checks it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::codec::MAX_REPLAY_BYTES;
use minoline_protocol::commands::{OpenReplay, Playback};
use minoline_protocol::types::GameId;

use super::{interactive, note, say};
use crate::cli::Replay;
use crate::draw::game::with_opponent;
use crate::draw::text::time;
use crate::engine::{self, Listen};
use crate::error::{Error, Result};
use crate::screens::replay::opened_game;
use crate::{paths, screens};

/// Even if every byte needs an escape, a part stays under the engine's limit on a line.
const PART_BYTES: usize = 128 << 10;

pub fn run(args: Replay) -> Result<()> {
    let path = args.file.map_or_else(newest, Ok)?;
    let text = read(&path)?;
    if args.verify {
        let mut client = engine::open(&args.remote, Listen::No)?;
        let game = upload(&mut client, &path, &text)?;
        return verify(&mut client, game);
    }
    let mut app = interactive::open(args.remote)?;
    let game = upload(&mut app.client, &path, &text)?;
    screens::replay::view(&mut app, game)
}

fn newest() -> Result<PathBuf> {
    Ok(minoline_engine::newest_replay(&paths::data_dir()?.join("replays"))?)
}

fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(Error::file("read", path))?;
    let fault = |cause| Error::Replay { path: path.into(), cause };
    if bytes.len() > MAX_REPLAY_BYTES {
        return Err(fault(format!("the file is larger than the limit of {} MiB", MAX_REPLAY_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line =
            1 + error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        fault(format!("replay line {line}: this is not UTF-8 text; save the file as UTF-8"))
    })
}

fn upload(client: &mut Client, path: &Path, mut text: &str) -> Result<GameId> {
    let in_file = |error| match error {
        ClientError::Refused(refusal) => Error::Replay { path: path.into(), cause: refusal.to_string() },
        other => other.into(),
    };
    let part = |text: &str, more| {
        let mut part = OpenReplay::default();
        part.text = Some(text.into());
        part.more = more;
        part
    };
    while let Some((first, rest)) = (PART_BYTES..text.len()).find_map(|at| text.split_at_checked(at)) {
        client.call(part(first, true)).map_err(in_file)?;
        text = rest;
    }
    opened_game(client.call(part(text, false)).map_err(in_file)?)
}

/// The engine has checked the claim already, as it read the file.
fn verify(client: &mut Client, game: GameId) -> Result<()> {
    let mut to_the_end = Playback::default();
    to_the_end.position_ms = Some(u64::MAX);
    client.call_on(game, to_the_end)?;
    let games = with_opponent(client.mirror(), game);
    for (_, state) in &games {
        let (outcome, time) = (state.outcome.as_deref().unwrap_or("unfinished"), time(state.time_ms, 3));
        let counts =
            format!("score {}, lines {}, level {}, pieces {}", state.score, state.lines, state.level, state.pieces);
        say(&format!("{}: {}, {}: {counts}, time {time}, {outcome}", state.player, state.mode, state.rules))?;
    }
    let first = games.first().map(|&(_, state)| state);
    first.iter().flat_map(|state| &state.warning).for_each(|warning| note(warning));
    let is_verified = first.and_then(|state| state.playback.as_ref()).is_some_and(|playback| playback.verified);
    say(if is_verified {
        "Verified: the file claims this result."
    } else {
        "The file claims no result, so there was none to check."
    })
}
