//! The game for one player that has been asked for, in the menu or on the command line.

use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::Hello;
use minoline_protocol::types::Clock;

use crate::app::App;

/// What stays the same when a game is restarted.
pub struct Plan {
    pub rules: String,
    pub mode: String,
    pub level: Option<u64>,
    pub seed: Option<u64>,
}

/// A rule set and a mode. Each pair has its own high scores.
#[derive(Clone)]
pub struct Category {
    pub rules: String,
    pub mode: String,
}

impl Plan {
    /// Returns the game that the main menu is set to.
    pub fn from_settings(app: &App) -> Self {
        let chosen = &app.ui.settings().game;
        Self::new(app, &chosen.rules, &chosen.mode)
    }

    /// Plans a game of `rules` and `mode`. The menu's level counts only for the rule set that it was chosen for.
    pub fn new(app: &App, rules: &str, mode: &str) -> Self {
        let chosen = &app.ui.settings().game;
        let wanted_level = if chosen.rules == rules { chosen.level } else { None };
        let level = nearest_level(app.client.hello(), rules, wanted_level.unwrap_or(0));
        Self { rules: rules.into(), mode: mode.into(), level, seed: None }
    }

    pub fn category(&self) -> Category {
        Category { rules: self.rules.clone(), mode: self.mode.clone() }
    }

    /// Returns the command that starts the game, with the player's present name and handling.
    pub(super) fn command(&self, app: &App) -> NewGame {
        let settings = app.ui.settings();
        let mode = app.client.hello().mode_details.iter().find(|mode| mode.name == self.mode);

        let mut command = NewGame::default();
        command.rules = Some(self.rules.clone());
        command.mode = Some(self.mode.clone());
        command.level = self.level;
        command.seed = self.seed;
        command.clock = Clock::Realtime;
        command.record = true;
        command.player = Some(settings.name.clone());
        command.handling = settings.handling.into();

        let Some(mode) = mode else { return command };
        if mode.timed {
            command.countdown_ms = settings.game.countdown_in_force_ms();
        }
        // A race is run at one gravity, and a mode that never ranks is for taking one's time.
        command.steady_level = mode.ranks_by.as_deref() == Some("time_ms");
        command.relaxed = mode.ranks_by.is_none();
        command
    }
}

/// Returns the level nearest to `wanted` that the rule set can start at, or None if the engine lacks the rule set.
pub fn nearest_level(hello: &Hello, rules: &str, wanted: u64) -> Option<u64> {
    let details = hello.rule_details.iter().find(|details| details.name == rules)?;
    // `clamp` would panic if an engine gave its limits the wrong way round.
    Some(wanted.min(details.max_level).max(details.min_level))
}
