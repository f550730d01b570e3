//! Meeting a friend for a match.

use std::path::{Path, PathBuf};

use minoline_protocol::client::Client;
use minoline_protocol::commands::List;
use minoline_protocol::messages::MatchEntry;
use minoline_protocol::types::{Clock, GameId, Status};

use super::notice::notice;
use super::versus::{new_match, rounds, wait};
use crate::app::App;
use crate::engine::Remote;
use crate::engine::{self, Listen, discover};
use crate::error::{Error, Result};
use crate::paths;

/// Meets a friend at `socket`, or where `serve` would listen. Whoever comes first hosts the engine.
pub fn meet_at(app: &mut App, socket: Option<PathBuf>, rules: &str) -> Result<()> {
    let socket = socket.map_or_else(paths::daemon_socket, Ok)?;
    let shared = match discover::is_live(&socket) {
        true => engine::open(&Remote { socket: Some(socket), engine: None }, Listen::No)?,
        false => engine::open(&Remote::default(), Listen::At(&socket))?,
    };
    let own = std::mem::replace(&mut app.client, shared);
    let mut tally = None;
    let played = new_match(app, rules, None)
        .and_then(|game| await_friend(app, game, rules).inspect_err(|_| tally = rounds_won(&app.client, game)));
    app.client = own;
    match played {
        Err(Error::EngineEnded(_)) => {
            notice(app, "The match is over", &["Its host has left.", &tally.unwrap_or_default()])
        }
        played => played,
    }
}

fn rounds_won(client: &Client, game: GameId) -> Option<String> {
    let own = client.state(game)?.r#match.as_ref()?;
    let theirs = client.state(own.opponent)?.r#match.as_ref()?;
    Some(format!("Rounds won: you {}, they {}.", own.wins, theirs.wins))
}

/// On the engine in use.
pub fn against_friend(app: &mut App, rules: &str) -> Result<()> {
    let game = new_match(app, rules, None)?;
    await_friend(app, game, rules)
}

fn await_friend(app: &mut App, game: GameId, rules: &str) -> Result<()> {
    let versus = if rules == "modern" { "minoline versus".into() } else { format!("minoline versus --rules {rules}") };
    let directions = app.client.hello().socket.iter().flat_map(|socket| {
        let is_usual = paths::daemon_socket().is_ok_and(|usual| usual == Path::new(socket));
        let (here, there) = if is_usual {
            ("--friend".into(), String::new())
        } else {
            (format!("--socket {socket}"), format!(" --socket {socket}"))
        };
        [
            "On the engine's machine, they run".into(),
            format!("{versus} {here}"),
            "From another machine, they run".into(),
            format!("{versus} --engine 'ssh HOST minoline connect{there}'"),
        ]
    });
    let mut directions: Vec<String> = directions.collect();
    let has_begun = |app: &App| app.client.state(game).is_none_or(|state| state.status != Status::Waiting);
    if !has_begun(app) {
        directions.extend(someone_else_waiting(app, rules)?.into_iter().flatten());
    }
    if wait(app, &format!("Waiting for an opponent ({rules})"), &directions, has_begun)? {
        return rounds(app, game);
    }
    app.close(game);
    Ok(())
}

/// Without this, two who ask for different rules would wait for each other for ever.
fn someone_else_waiting(app: &mut App, own_rules: &str) -> Result<Option<[String; 2]>> {
    let matches = app.client.call(List::default())?.matches;
    let mut waiting = matches.iter().filter(|entry| entry.status == Status::Waiting && entry.clock == Clock::Realtime);
    Ok(waiting.find(|entry| entry.rules != own_rules).and_then(|MatchEntry { players, rules, .. }| {
        Some([
            format!("{} waits for a match of {rules}. To join, quit and add", players.first()?),
            format!("--rules {rules}"),
        ])
    }))
}
