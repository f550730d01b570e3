//! Games for one player: starting one, its results, and the next.

use minoline_protocol::commands::{Forfeit, NewGame};
use minoline_protocol::messages::Hello;
use minoline_protocol::types::{Clock, GameId};

use super::play::{COUNTDOWN_MS, Leave, play};
use super::results;
use crate::app::App;
use crate::config::Settings;
use crate::error::{Error, Result};

/// The game that a player has asked for.
pub struct Plan {
    pub rules: String,
    pub mode: String,
    pub level: Option<u64>,
    pub seed: Option<u64>,
}

/// The level nearest to `wanted` that the rule set can start at.
pub fn level_for(hello: &Hello, rules: &str, wanted: Option<u64>) -> Option<u64> {
    let rules = hello.rule_details.iter().find(|known| known.name == rules)?;
    Some(wanted.unwrap_or(0).min(rules.max_level).max(rules.min_level))
}

impl Plan {
    /// As the menu stands.
    pub fn chosen(app: &App) -> Self {
        let game = &app.ui.settings().game;
        Self::at_chosen_level(app, &game.rules, &game.mode)
    }

    /// The menu's level counts only for the rule set that it was chosen for.
    pub fn at_chosen_level(app: &App, rules: &str, mode: &str) -> Self {
        let game = &app.ui.settings().game;
        let level = level_for(app.client.hello(), rules, game.level.filter(|_| game.rules == rules));
        Self { rules: rules.into(), mode: mode.into(), level, seed: None }
    }

    pub fn command(&self, hello: &Hello, settings: &Settings) -> NewGame {
        let is_timed = hello.mode_details.iter().any(|mode| mode.name == self.mode && mode.timed);
        let mut spec = NewGame::default();
        spec.rules = Some(self.rules.clone());
        spec.mode = Some(self.mode.clone());
        spec.clock = Clock::Realtime;
        spec.seed = self.seed;
        spec.level = self.level;
        spec.player = Some(settings.name.clone());
        spec.handling = settings.handling.into();
        spec.record = true;
        spec.countdown_ms = if is_timed && settings.game.countdown { COUNTDOWN_MS } else { 0 };
        spec
    }
}

/// Plays games by `plan` until the player goes back to the menu.
pub fn new_game(app: &mut App, plan: &Plan) -> Result<()> {
    loop {
        let started = app.client.call(plan.command(app.client.hello(), app.ui.settings()))?;
        let game = app.adopt(started);
        if play_and_close(app, game)? == Leave::Menu {
            return Ok(());
        }
    }
}

/// Plays a game from an earlier run, and then more of its kind.
pub fn resume(app: &mut App, game: GameId) -> Result<()> {
    let Some(plan) = app.client.state(game).map(|state| Plan::at_chosen_level(app, &state.rules, &state.mode)) else {
        return Ok(());
    };
    match play_and_close(app, game)? {
        Leave::Restart => new_game(app, &plan),
        Leave::Menu => Ok(()),
    }
}

/// A game that is left stays unfinished, to be continued. One that is restarted is given up, and so
/// is one in which nothing has happened yet.
pub fn play_and_close(app: &mut App, game: GameId) -> Result<Leave> {
    let left = play_solo(app, game);
    let is_untouched =
        app.client.state(game).is_some_and(|state| state.pieces + state.score == 0 && state.time_ms < 10_000);
    if matches!(left, Ok(Leave::Restart)) || (is_untouched && matches!(left, Ok(_) | Err(Error::Quit))) {
        app.client.send(Some(game), Forfeit::default());
    }
    // After a lost connection, the ticket is the way back.
    if matches!(left, Ok(_) | Err(Error::Quit)) {
        app.close(game);
    }
    left
}

fn play_solo(app: &mut App, game: GameId) -> Result<Leave> {
    match play(app, game)? {
        Some(leave) => Ok(leave),
        None => results::results(app, game),
    }
}
