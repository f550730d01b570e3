//! The practice game in which the player tries the handling. It runs only while it has the keys.

use minoline_protocol::commands::{Command, Handling, NewGame, Pause, Resume};
use minoline_protocol::types::{Action, Clock, GameId, State, Status};

use crate::app::{App, Event};
use crate::calls;
use crate::config::keys::{Control, Keymap};
use crate::draw::page::Hint;
use crate::error::{Error, Result};
use crate::keyboard::Keyboard;
use crate::screens::on_purpose::is_pasted;
use crate::screens::play_hints::{all_play_keys, play_hints};
use crate::terminal::key::{Key, KeyEvent, Motion};

/// This mode has no gravity and no end, so the player can take their time.
const MODE: &str = "practice";

pub struct Trial {
    game: GameId,
    keymap: Keymap,
    keyboard: Keyboard,
    has_keys: bool,
}

impl Trial {
    /// Starts the game, paused.
    pub fn start(app: &mut App) -> Result<Self> {
        let game = new_game(app)?;
        app.call_on(game, Pause::default())?;

        let rules = app.client.state(game).map_or("", |state| &state.rules);
        let keymap = Keymap::new(app.ui.settings(), rules);
        Ok(Self { game, keymap, keyboard: Keyboard::default(), has_keys: false })
    }

    pub fn has_keys(&self) -> bool {
        self.has_keys
    }

    fn controls(&self, app: &App) -> Vec<Control> {
        let mut controls = vec![Control::Restart];
        if let Some(state) = app.client.state(self.game) {
            controls.extend(state.actions.iter().copied().map(Control::Game));
        }
        controls
    }

    fn all_keys(&self, app: &App) -> Vec<Hint> {
        let mut keys = all_play_keys(&self.keymap, &self.controls(app), app.ui.terminal.abilities().has_unicode);
        keys.push(Hint { key: "Esc Tab".into(), meaning: "Back to the settings" });
        keys
    }

    pub fn hints(&self, app: &App) -> Vec<Hint> {
        let mut hints = play_hints(&self.keymap, &self.controls(app), app.ui.terminal.abilities().has_unicode);
        hints.push(Hint { key: "Esc".into(), meaning: "settings" });
        hints
    }

    /// Returns the state to draw. A pause would hide the pieces, and here there is nothing to hide.
    pub fn shown_state(&self, app: &App) -> Option<State> {
        let mut state = app.client.state(self.game)?.clone();
        state.status = Status::Playing;
        Some(state)
    }

    /// Lets the game run, with the handling as it is now set.
    pub fn take_keys(&mut self, app: &mut App) {
        self.has_keys = true;
        app.ui.terminal.inputs().spend_all();

        let handling = Handling::from(app.ui.settings().handling);
        self.keyboard = Keyboard::new(&handling);
        self.send(app, handling);
        self.send(app, Resume::default());
    }

    /// A pause lets go of every key, and stops the clock that would wake both processes.
    fn give_keys_back(&mut self, app: &mut App) {
        self.has_keys = false;
        app.ui.terminal.inputs().spend_all();
        self.send(app, Pause::default());
    }

    /// Waits for an event, and acts on it.
    pub fn handle_next_event(&mut self, app: &mut App) -> Result<()> {
        let event = app.next_event(None)?;
        if app.client.state(self.game).is_some_and(|state| state.status == Status::Over) {
            self.clear_field(app)?;
        }
        match event {
            Event::Key(key) => self.handle_key(app, &key)?,
            Event::Message(message) => self.keyboard.note_message(&message),
            Event::Away => self.give_keys_back(app),
            _ => {}
        }
        Ok(())
    }

    fn handle_key(&mut self, app: &mut App, event: &KeyEvent) -> Result<()> {
        if event.motion == Motion::Release
            && let Some(release) = self.keyboard.release(event.key)
        {
            self.send(app, release);
        }
        if event.motion != Motion::Press || is_pasted(app.ui.terminal.inputs().arrival(), &self.keymap) {
            return Ok(());
        }

        match self.keymap.control(event) {
            // Esc is the way out whatever it is bound to.
            _ if event.key == Key::Esc => self.give_keys_back(app),
            Some(Control::Game(action)) => self.act(app, event, action),
            Some(Control::Pause) => self.give_keys_back(app),
            Some(Control::Restart) => self.clear_field(app)?,
            Some(Control::Quit) => return Err(Error::Quit),
            Some(Control::Tool(_)) => {}
            None if event.key == Key::Tab => self.give_keys_back(app),
            None => {
                let keys = self.all_keys(app);
                if app.ui.list_keys_if_asked(event, || keys) {
                    self.give_keys_back(app);
                }
            }
        }
        Ok(())
    }

    fn act(&mut self, app: &mut App, event: &KeyEvent, action: Action) {
        for command in self.keyboard.press(event, action, app.ui.terminal.inputs()) {
            self.send(app, command);
        }
    }

    fn clear_field(&mut self, app: &mut App) -> Result<()> {
        calls::close(&mut app.client, self.game);
        self.game = new_game(app)?;
        self.keyboard = Keyboard::new(&app.ui.settings().handling.into());
        Ok(())
    }

    fn send(&self, app: &mut App, command: impl Into<Command>) {
        app.client.send(Some(self.game), command);
    }
}

fn new_game(app: &mut App) -> Result<GameId> {
    let mut command = NewGame::default();
    command.mode = Some(MODE.into());
    command.clock = Clock::Realtime;
    command.handling = app.ui.settings().handling.into();
    Ok(app.call(command)?.game)
}
