//! Asks the engine for a match.

use minoline_protocol::commands::NewMatch;
use minoline_protocol::types::{Clock, GameId};

use crate::app::App;
use crate::error::Result;
use crate::screens::plan::COUNTDOWN_MS;

/// `minoline versus` plays this rule set unless it is told another. Bots play only this one.
pub const DEFAULT_RULES: &str = "modern";

pub enum Opponent {
    /// This client takes the second seat too, and lends it to the bot. That works through any connection.
    Bot { name: String },
    /// The second seat is for another client. If that has come first, this one joins its match.
    Friend,
}

/// Opens or joins a match, and returns the player's own game in it.
pub fn start_match(app: &mut App, rules: &str, opponent: Opponent) -> Result<GameId> {
    let settings = app.ui.settings();
    let mut command = NewMatch::default();
    command.rules = Some(rules.into());
    command.clock = Clock::Realtime;
    command.record = true;
    command.player = Some(settings.name.clone());
    command.handling = settings.handling.into();

    match opponent {
        Opponent::Bot { name } => {
            command.opponent = Some(name);
            if settings.game.countdown {
                command.countdown_ms = COUNTDOWN_MS;
            }
        }
        Opponent::Friend => {
            command.or_join = true;
            // The match starts whenever the friend arrives, so the player needs a warning whatever the setting.
            command.countdown_ms = COUNTDOWN_MS;
        }
    }

    let started = app.call(command)?;
    Ok(app.keep_ticket(started))
}
