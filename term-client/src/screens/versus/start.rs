//! Asks the engine for a match.

use minoline_protocol::commands::{Bot, NewMatch};
use minoline_protocol::types::{Clock, GameId};

use crate::app::App;
use crate::error::Result;

/// `minoline versus` plays this rule set unless it is told another.
pub const DEFAULT_RULES: &str = "modern";

/// A match starts whenever the friend arrives, so the player needs this much warning whatever the setting.
const MIN_FRIEND_COUNTDOWN_MS: u64 = 1500;

/// The match that the player asks for.
pub struct Terms {
    pub rules: String,
    /// Whoever joins a friend's match plays to the friend's number.
    pub first_to: u64,
}

pub enum Opponent {
    /// The engine plays the second seat.
    EnginesBot { level: u64 },
    /// This client takes the second seat too, and lends it to the bot. That works through any connection.
    HostedBot { name: String },
    /// The second seat is for another client. If that has come first, this one joins its match.
    Friend,
}

/// Opens or joins a match, and returns the player's own game in it.
pub fn start_match(app: &mut App, terms: &Terms, opponent: Opponent) -> Result<GameId> {
    let settings = app.ui.settings();
    let mut command = NewMatch::default();
    command.rules = Some(terms.rules.clone());
    command.first_to = Some(terms.first_to);
    command.clock = Clock::Realtime;
    command.record = true;
    command.player = Some(settings.name.clone());
    command.handling = settings.handling.into();

    match opponent {
        Opponent::EnginesBot { level } => {
            let mut bot = Bot::default();
            bot.level = Some(level);
            command.bot = Some(bot);
            command.countdown_ms = settings.game.countdown_in_force_ms();
        }
        Opponent::HostedBot { name } => {
            command.opponent = Some(name);
            command.countdown_ms = settings.game.countdown_in_force_ms();
        }
        Opponent::Friend => {
            command.or_join = true;
            command.countdown_ms = settings.game.countdown_in_force_ms().max(MIN_FRIEND_COUNTDOWN_MS);
        }
    }

    let started = app.call(command)?;
    Ok(app.keep_ticket(started))
}
