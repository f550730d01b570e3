//! `minoline review`: has an engine open a replay, and shows or prints the mistakes in it.

use std::io::{self, IsTerminal};

use minoline_protocol::client::Client;
use minoline_protocol::commands::Review;
use minoline_protocol::messages::{Envelope, Message, Reviewed};
use minoline_protocol::text::quoted;
use minoline_protocol::types::GameId;
use serde_json::json;

use super::coach_flags::ReviewFlags;
use super::interactive::open_app;
use super::output::say;
use super::progress_line::await_result;
use super::replay::Wanted;
use crate::draw::game::with_opponent;
use crate::draw::text::counted;
use crate::engine::{self, Listen};
use crate::error::{Error, Result};
use crate::screens::coach::{Wishes, review};
use crate::screens::home;

pub fn run(flags: ReviewFlags) -> Result<()> {
    let wanted = Wanted::of(flags.file)?;
    let remote = flags.remote.to_remote();

    if !flags.json && io::stdout().is_terminal() {
        let mut app = open_app(remote)?;
        let replay = wanted.open(|command| app.call(command))?;
        let game = game_of(&app.client, replay, flags.player.as_deref())?;
        return match review(&mut app, game, Wishes { aim: flags.aim, is_seat_chosen: flags.player.is_some() }) {
            Err(Error::MainMenu) => home(&mut app),
            outcome => outcome,
        };
    }

    let mut client = engine::open(&remote, Listen::No)?;
    let replay = wanted.open(|command| Ok(client.call(command)?))?;
    let mut command = Review::default();
    command.aim = flags.aim;
    command.background = true;
    let game = game_of(&client, replay, flags.player.as_deref())?;
    client.call_on(game, command)?;
    let mut reviewed = await_result(&mut client, "judged", "pieces", |message| match message {
        Message::Reviewed(reviewed) => Some(reviewed),
        _ => None,
    })?;

    if flags.json {
        reviewed.job = None;
        say(&json!(Envelope::reply(Message::Reviewed(reviewed), None)).to_string())
    } else {
        say(&as_text(&reviewed, client.state(game).map_or("", |state| &state.player)))
    }
}

/// Returns the game of `player`, which is a name or a seat's number, in an open replay, or else its first.
fn game_of(client: &Client, replay: GameId, player: Option<&str>) -> Result<GameId> {
    let Some(player) = player else { return Ok(replay) };
    let games = with_opponent(client.mirror(), replay);
    let by_number = || games.get(["1", "2"].iter().position(|&number| number == player)?);
    match games.iter().find(|(_, state)| state.player == player).or_else(by_number) {
        Some(&(game, _)) => Ok(game),
        None => {
            let names: Vec<&str> = games.iter().map(|(_, state)| state.player.as_str()).collect();
            Err(Error::UnknownName { flag: "player", name: quoted(player), known: names.join(", ") })
        }
    }
}

fn as_text(reviewed: &Reviewed, player: &str) -> String {
    let mistakes = counted(reviewed.mistakes.len() as u64, "mistake");
    let pieces = counted(reviewed.losses.len() as u64, "piece");
    let mut lines = vec![format!("{player}: {mistakes} in {pieces}, played for {}.", reviewed.aim.name())];
    for mistake in &reviewed.mistakes {
        let kind = if mistake.blunder { "blunder" } else { "mistake" };
        lines.push(format!("Piece {:<5} {kind} {:5.2}  {}", mistake.piece, mistake.loss, mistake.text));
    }
    lines.join("\n")
}
