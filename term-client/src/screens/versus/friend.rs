//! A match against a friend, who joins the same engine from another terminal.

use std::path::{Path, PathBuf};

use minoline_protocol::commands::List;
use minoline_protocol::messages::MatchEntry;
use minoline_protocol::types::{Clock, GameId, Status};

use super::last_picture::show_last_picture;
use super::rounds::play_rounds;
use super::standing::Standing;
use super::start::{DEFAULT_RULES, Opponent, Terms, start_match};
use super::waiting::{Instruction, Waited, wait_for_opponent};
use crate::app::App;
use crate::error::{Error, Result};
use crate::screens::notice::notice;
use crate::{engine, paths};

/// Plays a friend on the engine that is in use.
pub fn against_friend(app: &mut App, terms: &Terms) -> Result<()> {
    let game = start_match(app, terms, Opponent::Friend)?;
    let outcome = wait_and_play(app, game, terms);

    if let Err(Error::EngineEnded(_)) = outcome
        && let Some(standing) = Standing::of(app.client.mirror(), game)
    {
        show_last_picture(&mut app.ui, &standing, "The connection to the host has ended")?;
    }
    outcome
}

/// Plays a friend on the engine at `socket`, or else where `serve` would listen. Whoever comes first hosts it.
pub fn meet_at(app: &mut App, socket: Option<PathBuf>, terms: &Terms) -> Result<()> {
    let socket = match socket {
        Some(socket) => socket,
        None => paths::daemon_socket()?,
    };

    // The screens use the shared engine for this match. The player's own is put back afterwards, come what may.
    let shared_client = engine::open_shared(&mut app.ui, &socket)?;
    let own_client = std::mem::replace(&mut app.client, shared_client);
    let mut standing = None;
    let outcome = match start_match(app, terms, Opponent::Friend) {
        Ok(game) => {
            let outcome = wait_and_play(app, game, terms);
            standing = Standing::of(app.client.mirror(), game);
            outcome
        }
        Err(error) => Err(error),
    };
    app.client = own_client;

    if !matches!(outcome, Err(Error::EngineEnded(_))) {
        return outcome;
    }
    match standing {
        Some(standing) => show_last_picture(&mut app.ui, &standing, "The match is over. Its host has left"),
        None => notice(app, "The match is over", &["Its host has left."]),
    }
}

fn wait_and_play(app: &mut App, game: GameId, terms: &Terms) -> Result<()> {
    let rules = &terms.rules;
    let has_begun = |app: &App| app.client.state(game).is_none_or(|state| state.status != Status::Waiting);

    let mut instructions = Vec::new();
    if let Some(socket) = &app.client.hello().socket {
        instructions.extend(how_to_join(socket, rules));
    }
    if !has_begun(app) {
        let matches = app.call(List::default())?.matches;
        instructions.extend(how_to_join_other_rules(&matches, rules));
    }

    let title = format!("Waiting for an opponent ({rules})");
    if wait_for_opponent(app, &title, &instructions, has_begun)? == Waited::Cancelled {
        app.close(game);
        return Ok(());
    }
    play_rounds(app, game)
}

/// Returns the commands with which a friend reaches the engine at `socket`.
fn how_to_join(socket: &str, rules: &str) -> [Instruction; 2] {
    let mut versus = String::from("minoline versus");
    if rules != DEFAULT_RULES {
        versus.push_str(&format!(" --rules {rules}"));
    }

    let is_usual_socket = paths::daemon_socket().is_ok_and(|usual| usual == Path::new(socket));
    let local = if is_usual_socket { format!("{versus} --friend") } else { format!("{versus} --socket {socket}") };
    let connect = if is_usual_socket { "connect".into() } else { format!("connect --socket {socket}") };
    // A command under ssh seldom has the PATH of a login. On another machine, `cargo install` is the likely way.
    let program = if Path::new(socket).exists() { &paths::PROGRAM } else { Path::new(".cargo/bin/minoline") };
    let remote = format!("{versus} --engine 'ssh HOST {} {connect}'", program.display());
    [
        Instruction { sentence: "On the engine's machine, they run".into(), to_type: local },
        Instruction { sentence: "From another machine, they run".into(), to_type: remote },
    ]
}

/// Tells of someone who waits with another rule set. Without this, the two would wait for each other for ever.
fn how_to_join_other_rules(matches: &[MatchEntry], own_rules: &str) -> Option<Instruction> {
    let can_be_joined =
        |entry: &&MatchEntry| entry.status == Status::Waiting && entry.clock == Clock::Realtime && !entry.custom;
    let other = matches.iter().filter(can_be_joined).find(|entry| entry.rules != own_rules)?;
    let player = other.players.first()?;
    Some(Instruction {
        sentence: format!("{player} waits for a match of {}. To join, quit and add", other.rules),
        to_type: format!("--rules {}", other.rules),
    })
}
