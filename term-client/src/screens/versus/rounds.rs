//! Plays the rounds of a match, one after the other.

use minoline_protocol::commands::Forfeit;
use minoline_protocol::types::GameId;

use super::after_round::{after_round, ask_for_rematch};
use super::standing::Standing;
use crate::app::App;
use crate::error::{Error, Result};
use crate::screens::leave::Leave;
use crate::screens::play::play;

/// Plays round after round, and closes the game when the player goes back to the menu.
pub fn play_rounds(app: &mut App, game: GameId) -> Result<()> {
    let outcome = play_until_left(app, game);
    if matches!(outcome, Ok(()) | Err(Error::MainMenu)) {
        app.close(game);
    }
    outcome
}

fn play_until_left(app: &mut App, game: GameId) -> Result<()> {
    loop {
        match play(app, game)? {
            Some(Leave::Menu) => return Err(Error::MainMenu),
            Some(Leave::Restart | Leave::Retry(_)) => restart_round(app, game)?,
            None => {
                if after_round(app, game)? == Leave::Menu {
                    return Ok(());
                }
            }
        }
    }
}

/// A restart loses the round, and asks for the next one, unless that loss has decided the series.
fn restart_round(app: &mut App, game: GameId) -> Result<()> {
    let mut forfeit = Forfeit::default();
    forfeit.reason = Some("restarted".into());
    app.try_call(game, forfeit)?;

    if Standing::of(app.client.mirror(), game).is_some_and(|standing| standing.is_decided()) {
        return Ok(());
    }
    ask_for_rematch(app, game)
}
