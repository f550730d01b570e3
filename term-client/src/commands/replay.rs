//! `replay`: hands a file to the engine, and shows or checks it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use minoline_protocol::wire::{Command, MAX_REPLAY_BYTES, OpenReplay, SteerPlayback};

use super::{interactive, note, say};
use crate::cli::Replay;
use crate::draw::game::with_opponent;
use crate::draw::text::time;
use crate::error::{Error, Result};
use crate::link::{Link, LinkError, Listen};
use crate::{paths, screens};

/// Even if every byte needs an escape, a part stays under the engine's limit on a line.
const PART_BYTES: usize = 128 << 10;

pub fn run(args: Replay) -> Result<()> {
    let path = args.file.map_or_else(newest, Ok)?;
    let text = read(&path)?;
    if args.verify {
        let mut link = Link::open(&args.remote, Listen::No)?;
        let game = upload(&mut link, &path, &text)?;
        return verify(&mut link, game);
    }
    let mut app = interactive::open(args.remote)?;
    let game = upload(&mut app.link, &path, &text)?;
    screens::replay::view(&mut app, game)
}

fn newest() -> Result<PathBuf> {
    let dir = paths::data_dir()?.join("replays");
    let files = std::fs::read_dir(&dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let replays = files.filter(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    let merit =
        |path: &PathBuf| path.metadata().ok().map(|file| (file.len() > 4096 || !is_blank(path), file.modified().ok()));
    replays.max_by_key(merit).ok_or(Error::NoReplays(dir))
}

/// A game that ended before its first piece, as the one after a restart often does.
fn is_blank(path: &Path) -> bool {
    std::fs::read_to_string(path).is_ok_and(|text| text.contains(r#""pieces":0,"#))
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

fn upload(link: &mut Link, path: &Path, mut text: &str) -> Result<u64> {
    let in_file = |error| match error {
        LinkError::Refused(cause) => Error::Replay { path: path.into(), cause },
        other => other.into(),
    };
    let part = |text: &str, more| Command::OpenReplay(OpenReplay { replay: None, text: Some(text.into()), more });
    while let Some((first, rest)) = (PART_BYTES..text.len()).find_map(|at| text.split_at_checked(at)) {
        link.call(None, &part(first, true)).map_err(in_file)?;
        text = rest;
    }
    link.start(None, &part(text, false)).map(|(game, _)| game).map_err(in_file)
}

/// The engine has checked the claim already, as it read the file.
fn verify(link: &mut Link, game: u64) -> Result<()> {
    link.call(
        Some(game),
        &Command::Playback(SteerPlayback { position_ms: Some(u64::MAX), ..SteerPlayback::default() }),
    )?;
    let games = with_opponent(link, game);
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
