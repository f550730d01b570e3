//! The exchanges with the engine that several screens and commands have in common.

use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::commands::{self, Close, Command};
use minoline_protocol::messages::{Scores, Snapshot};
use minoline_protocol::types::GameId;

/// Sends a command that may come too late, as a pause does when the game has just ended.
/// Waits for the reply, and returns whether the engine accepted the command.
pub fn try_call(client: &mut Client, game: GameId, command: impl Into<Command>) -> Result<bool, ClientError> {
    match client.call_on(game, command.into()) {
        Ok(_) => Ok(true),
        Err(ClientError::Refused(_)) => Ok(false),
        Err(error) => Err(error),
    }
}

/// Closes a game and drops its state. It does not wait for the reply.
pub fn close(client: &mut Client, game: GameId) {
    client.send(Some(game), Close::default());
    client.forget(game);
}

/// Fetches the high scores of one rule set and mode.
pub fn high_scores(client: &mut Client, rules: &str, mode: &str) -> Result<Scores, ClientError> {
    let mut query = commands::Scores::default();
    query.rules = Some(rules.into());
    query.mode = Some(mode.into());
    client.call(query)
}

/// Returns the game in the reply to an `open_replay` that had no more text to follow.
pub fn opened_game(reply: Option<Snapshot>) -> Result<GameId, ClientError> {
    match reply {
        Some(snapshot) => Ok(snapshot.game),
        None => Err(ClientError::Nonsense("a reply of the wrong type".into())),
    }
}
