//! Commands that the engine may refuse without that being an error.

use minoline_protocol::client::{Client, ClientError};
use minoline_protocol::commands::Command;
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
