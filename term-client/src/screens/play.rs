//! A game under way, and the round of playing, pausing and restarting about it.

use std::time::Instant;

use minoline_protocol::wire::{Action, Clock, Command, Forfeit, Hello, Message, NewGame, Nothing, State, Status};

use super::notice::notice;
use super::{pause, results};
use crate::app::{App, Event};
use crate::config::keys::{Control, Keymap};
use crate::draw::game::{COUNT_MS, Stage, put_warning, with_opponent};
use crate::draw::page::{Hint, put_hints};
use crate::error::{Error, Result};
use crate::keyboard::Keyboard;
use crate::terminal::key::{KeyEvent, Motion};

pub const COUNTDOWN_MS: u64 = 3 * COUNT_MS;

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
        let level = level_for(&app.link.hello, rules, game.level.filter(|_| game.rules == rules));
        Self { rules: rules.into(), mode: mode.into(), level, seed: None }
    }

    pub fn command(&self, hello: &Hello, settings: &crate::config::Settings) -> Command {
        let is_timed = hello.mode_details.iter().any(|mode| mode.name == self.mode && mode.timed);
        Command::NewGame(Box::new(NewGame {
            rules: Some(self.rules.clone()),
            mode: Some(self.mode.clone()),
            clock: Clock::Realtime,
            seed: self.seed,
            level: self.level,
            player: Some(settings.name.clone()),
            handling: settings.handling.into(),
            record: true,
            countdown_ms: if is_timed && settings.game.countdown { COUNTDOWN_MS } else { 0 },
            ..NewGame::default()
        }))
    }
}

/// How a player leaves a game, short of quitting.
#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    Restart,
    Menu,
}

/// Plays games by `plan` until the player goes back to the menu.
pub fn new_game(app: &mut App, plan: &Plan) -> Result<()> {
    loop {
        let game = app.start(None, &plan.command(&app.link.hello, app.ui.settings()))?;
        if play_and_close(app, game)? == Leave::Menu {
            return Ok(());
        }
    }
}

/// Plays a game from an earlier run, and then more of its kind.
pub fn resume(app: &mut App, game: u64) -> Result<()> {
    let Some(plan) = app.link.state(game).map(|state| Plan::at_chosen_level(app, &state.rules, &state.mode)) else {
        return Ok(());
    };
    match play_and_close(app, game)? {
        Leave::Restart => new_game(app, &plan),
        Leave::Menu => Ok(()),
    }
}

/// A game that is left stays unfinished, to be continued. One that is restarted is given up, and so
/// is one in which nothing has happened yet.
pub fn play_and_close(app: &mut App, game: u64) -> Result<Leave> {
    let left = play_solo(app, game);
    let is_untouched =
        app.link.state(game).is_some_and(|state| state.pieces + state.score == 0 && state.time_ms < 10_000);
    if matches!(left, Ok(Leave::Restart)) || (is_untouched && matches!(left, Ok(_) | Err(Error::Quit))) {
        app.link.send(Some(game), &Command::Forfeit(Forfeit::default()));
    }
    // After a lost connection, the ticket is the way back.
    if matches!(left, Ok(_) | Err(Error::Quit)) {
        app.close(game);
    }
    left
}

fn play_solo(app: &mut App, game: u64) -> Result<Leave> {
    match play(app, game)? {
        Some(leave) => Ok(leave),
        None => results::results(app, game),
    }
}

/// Plays, with pauses, until the game is over or the player leaves it.
pub fn play(app: &mut App, game: u64) -> Result<Option<Leave>> {
    loop {
        let left = match app.link.state(game).map(|state| state.status) {
            Some(Status::Playing) => Steering::new(app, game).run(app)?,
            Some(Status::Paused) => pause::pause(app, game)?,
            Some(Status::Over | Status::Waiting) => return Ok(None),
            None => Some(Leave::Menu),
        };
        if left.is_some() {
            return Ok(left);
        }
    }
}

struct Steering {
    game: u64,
    keymap: Keymap,
    keyboard: Keyboard,
    stage: Stage,
    /// A match between two people has no pause and no restart.
    is_own_clock: bool,
}

impl Steering {
    fn new(app: &App, game: u64) -> Self {
        let state = app.link.state(game);
        let keymap = Keymap::new(app.ui.settings(), state.map_or("", |state| &state.rules));
        let is_own_clock = app.bot.is_some() || state.is_some_and(|state| state.r#match.is_none());
        Self { game, keymap, keyboard: Keyboard::default(), stage: Stage::default(), is_own_clock }
    }

    /// Returns None when the game is no longer running.
    fn run(mut self, app: &mut App) -> Result<Option<Leave>> {
        let mut needs_drawing = true;
        while let Some(state) = app.link.state(self.game).filter(|state| state.status == Status::Playing) {
            let actions = state.actions;
            if needs_drawing {
                self.draw(app)?;
            }
            let event = if app.ui.terminal.is_too_small() && self.is_own_clock {
                Event::Away
            } else {
                app.next_event(self.keyboard.deadline().into_iter().chain(self.stage.deadline()).min())?
            };
            let due = self.keyboard.due(Instant::now());
            self.send(app, due);
            needs_drawing = true;
            match event {
                Event::Key(key) if key.motion == Motion::Release => {
                    let release = self.keyboard.release(key.key);
                    self.send(app, release);
                }
                Event::Key(key) if key.motion == Motion::Press => match self.keymap.control(&key) {
                    Some(Control::Game(action)) if actions.contains(action) => {
                        self.act(app, &key, action);
                        // The engine's answer is what there will be to draw.
                        needs_drawing = false;
                    }
                    Some(Control::Pause) if self.is_own_clock => self.pause(app)?,
                    Some(Control::Restart) if self.is_own_clock => return Ok(Some(Leave::Restart)),
                    Some(Control::Quit) => return Err(Error::Quit),
                    _ => {}
                },
                Event::Away => self.pause(app)?,
                Event::Message(message) if matches!(*message, Message::Closed { game } if game == self.game) => {
                    notice(app, "The game is gone", &["Another client has taken it up."])?;
                    return Ok(Some(Leave::Menu));
                }
                Event::Message(message) => app.ui.terminal.bell |= self.stage.note(&message),
                Event::Key(_) | Event::Wake => {}
            }
        }
        Ok(None)
    }

    fn send(&self, app: &mut App, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            app.link.send(Some(self.game), &command);
        }
    }

    fn act(&mut self, app: &mut App, key: &KeyEvent, action: Action) {
        let commands = match app.ui.terminal.reports_releases {
            true => vec![self.keyboard.press(key.key, action)],
            false => self.keyboard.stroke(action, app.ui.terminal.read_at),
        };
        self.send(app, commands);
    }

    fn pause(&mut self, app: &mut App) -> Result<()> {
        let releases = self.keyboard.release_all();
        self.send(app, releases);
        if self.is_own_clock {
            app.link.try_call(self.game, &Command::Pause(Nothing {}))?;
        }
        Ok(())
    }

    fn draw(&mut self, app: &mut App) -> Result<()> {
        app.show(|canvas, theme, config, link| {
            let games = with_opponent(link, self.game);
            let area = self.stage.draw(canvas, &games, theme, &config.settings.display);
            let Some(&(_, state)) = games.first() else { return };
            match &state.warning {
                Some(warning) => put_warning(canvas, theme, area.bottom() - 1, warning),
                None => put_hints(canvas, theme, area.bottom() - 1, &self.hints(state, theme.has_unicode)),
            }
        })
    }

    fn hints(&self, state: &State, has_unicode: bool) -> Vec<Hint> {
        use {Action::*, Control::*};
        let groups: [(&[Control], _); 10] = [
            (&[Game(Left), Game(Right)], "move"),
            (&[Game(RotateCw), Game(RotateCcw)], "turn"),
            (&[Game(HardDrop)], "drop"),
            (&[Game(Undo)], "undo"),
            (&[Game(Hold)], "hold"),
            (&[Game(SoftDrop)], "soft"),
            (&[Restart], "restart"),
            (&[Quit], "quit"),
            (&[Game(Rotate180)], "180"),
            (&[Pause], "pause"),
        ];
        let applies = |control: &&Control| match **control {
            Game(action) => state.actions.contains(action),
            Pause | Restart => self.is_own_clock,
            Quit => true,
        };
        let hint = |(controls, does): (&[Control], _)| {
            let keys = controls.iter().filter(applies).filter_map(|&control| self.keymap.keys(control).next());
            let keys: Vec<_> = keys.map(|key| key.label(has_unicode)).collect();
            (!keys.is_empty()).then(|| (keys.join("/"), does))
        };
        groups.into_iter().filter_map(hint).collect()
    }
}
