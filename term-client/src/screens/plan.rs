//! The game for one player that has been asked for, in the menu or on the command line.

use minoline_protocol::codec::MAX_TITLE;
use minoline_protocol::commands::NewGame;
use minoline_protocol::messages::Hello;
use minoline_protocol::text::printable;
use minoline_protocol::types::Clock;

use super::category::{Category, mode_details};
use crate::app::App;
use crate::open_position::OpenPosition;

/// What stays the same when a game is restarted.
pub struct Plan {
    /// The description of the game. Who plays it, and on which clock, is added when it starts.
    pub options: NewGame,
    /// The text that the setup was read from.
    pub position: Option<OpenPosition>,
}

impl Plan {
    /// Plans a recorded game that is played just as `options` describe it.
    pub fn described(mut options: NewGame) -> Self {
        options.record = true;
        Self { options, position: None }
    }

    /// Plans the game of the file called `name`, which stands in for a missing title.
    pub fn of_file(mut options: NewGame, name: &str) -> Self {
        if options.title.as_ref().is_none_or(String::is_empty) {
            options.title = Some(printable(name, MAX_TITLE));
        }
        Self::described(options)
    }

    /// Returns the game that the main menu is set to.
    pub fn from_settings(app: &App) -> Self {
        let chosen = &app.ui.settings().game;
        Self::new(app, &chosen.rules, &chosen.mode)
    }

    /// Plans a game of `rules` and `mode`. The menu's level counts only for the rule set that it was chosen for,
    /// and its length only if the mode has that.
    pub fn new(app: &App, rules: &str, mode: &str) -> Self {
        let hello = app.client.hello();
        let chosen = &app.ui.settings().game;
        let wanted_level = if chosen.rules == rules { chosen.level } else { None };

        let category = Category::nearest(hello, rules, mode, chosen.length);

        let mut options = NewGame::default();
        options.rules = Some(rules.into());
        options.mode = Some(category.mode.clone());
        options.length = category.length;
        options.level = nearest_level(hello, rules, wanted_level.unwrap_or(0));
        Self::described(options)
    }

    /// What the options leave open is the first that the engine names.
    pub fn category(&self, hello: &Hello) -> Category {
        let rules = self.options.rules.as_ref().or(hello.rules.first()).cloned().unwrap_or_default();
        let mode = self.options.mode.as_deref().unwrap_or_default();
        Category::nearest(hello, &rules, mode, self.options.length)
    }

    /// Returns the command that starts the game, with the player's present name and handling.
    pub(super) fn command(&self, app: &App) -> NewGame {
        let hello = app.client.hello();
        let settings = app.ui.settings();

        let mut command = self.options.clone();
        command.clock = Clock::Realtime;
        command.player = Some(settings.name.clone());
        command.handling = settings.handling.into();

        let is_timed = mode_details(hello, &self.category(hello).mode).is_some_and(|mode| mode.timed);
        if is_timed && command.countdown_ms == 0 {
            command.countdown_ms = settings.game.countdown_in_force_ms();
        }
        command
    }
}

/// Returns the level nearest to `wanted` that the rule set can start at, or None if the engine lacks the rule set.
pub fn nearest_level(hello: &Hello, rules: &str, wanted: u64) -> Option<u64> {
    let details = hello.rule_details.iter().find(|details| details.name == rules)?;
    // `clamp` would panic if an engine gave its limits the wrong way round.
    Some(wanted.min(details.max_level).max(details.min_level))
}
