//! A game under way: keys to the engine, and its state to the screen.

use std::time::Instant;

use minoline_protocol::commands::{self, Command};
use minoline_protocol::messages::Message;
use minoline_protocol::types::{Action, GameId, Status};

use super::notice::notice;
use super::pause;
use crate::app::{App, Event};
use crate::config::keys::{Control, Keymap};
use crate::draw::game::{COUNT_MS, GameView, put_warning, with_opponent};
use crate::draw::page::{Hint, put_hints};
use crate::engine::try_call;
use crate::error::{Error, Result};
use crate::keyboard::Keyboard;
use crate::terminal::key::{KeyEvent, Motion};

pub const COUNTDOWN_MS: u64 = 3 * COUNT_MS;

/// How a player leaves a game, short of quitting.
#[derive(Clone, Copy, PartialEq)]
pub enum Leave {
    Restart,
    Menu,
}

/// Plays, with pauses, until the game is over or the player leaves it.
pub fn play(app: &mut App, game: GameId) -> Result<Option<Leave>> {
    loop {
        let left = match app.client.state(game).map(|state| state.status) {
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
    game: GameId,
    keymap: Keymap,
    keyboard: Keyboard,
    view: GameView,
    hints: Vec<Hint>,
    /// A match between two people has no pause and no restart.
    is_own_clock: bool,
}

impl Steering {
    fn new(app: &App, game: GameId) -> Self {
        let state = app.client.state(game);
        let keymap = Keymap::new(app.ui.settings(), state.map_or("", |state| &state.rules));
        let is_own_clock = app.bot.is_some() || state.is_some_and(|state| state.r#match.is_none());
        let actions = state.map(|state| state.actions.as_slice()).unwrap_or_default();
        let hints = hints(&keymap, actions, is_own_clock, app.ui.terminal.abilities.has_unicode);
        Self { game, keymap, keyboard: Keyboard::default(), view: GameView::default(), hints, is_own_clock }
    }

    /// Returns None when the game is no longer running.
    fn run(mut self, app: &mut App) -> Result<Option<Leave>> {
        while let Some(state) = app.client.state(self.game).filter(|state| state.status == Status::Playing) {
            let actions = state.actions.clone();
            // After a key this shows nothing new, but the engine is still waking, and it warms the
            // caches for the drawing that counts.
            self.draw(app)?;
            let event = if app.ui.terminal.is_too_small() && self.is_own_clock {
                Event::Away
            } else {
                app.next_event(self.keyboard.deadline().into_iter().chain(self.view.deadline()).min())?
            };
            let due = self.keyboard.due(Instant::now());
            self.send(app, due);
            match event {
                Event::Key(key) if key.motion == Motion::Release => {
                    let release = self.keyboard.release(key.key);
                    self.send(app, release);
                }
                Event::Key(key) if key.motion == Motion::Press => match self.keymap.control(&key) {
                    Some(Control::Game(action)) if actions.contains(&action) => self.act(app, &key, action),
                    Some(Control::Pause) if self.is_own_clock => self.pause(app)?,
                    Some(Control::Restart) if self.is_own_clock => return Ok(Some(Leave::Restart)),
                    Some(Control::Quit) => return Err(Error::Quit),
                    _ => {}
                },
                Event::Away => self.pause(app)?,
                Event::Message(message) if matches!(&*message, Message::Closed(closed) if closed.game == self.game) => {
                    notice(app, "The game is gone", &["Another client has taken it up."])?;
                    return Ok(Some(Leave::Menu));
                }
                Event::Message(message) => app.ui.terminal.bell |= self.view.start_effects(&message),
                Event::Key(_) | Event::Wake => {}
            }
        }
        Ok(None)
    }

    fn send(&self, app: &mut App, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            app.client.send(Some(self.game), command);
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
            try_call(&mut app.client, self.game, commands::Pause::default())?;
        }
        Ok(())
    }

    fn draw(&mut self, app: &mut App) -> Result<()> {
        app.show(|canvas, theme, config, mirror| {
            let games = with_opponent(mirror, self.game);
            let area = self.view.draw(canvas, &games, theme, &config.settings.display);
            let Some(&(_, state)) = games.first() else { return };
            match &state.warning {
                Some(warning) => put_warning(canvas, theme, area.bottom() - 1, warning),
                None => put_hints(canvas, theme, area.bottom() - 1, &self.hints),
            }
        })
    }
}

fn hints(keymap: &Keymap, actions: &[Action], is_own_clock: bool, has_unicode: bool) -> Vec<Hint> {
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
        Game(action) => actions.contains(&action),
        Pause | Restart => is_own_clock,
        Quit => true,
    };
    let hint = |(controls, does): (&[Control], _)| {
        let keys = controls.iter().filter(applies).filter_map(|&control| keymap.keys(control).next());
        let keys: Vec<_> = keys.map(|key| key.label(has_unicode)).collect();
        (!keys.is_empty()).then(|| (keys.join("/"), does))
    };
    groups.into_iter().filter_map(hint).collect()
}
