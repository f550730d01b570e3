//! Waits for the engine's answers. Keys and signals work meanwhile, even if the engine never answers.
//!
//! While the terminal is taken over, nothing may use `Client::call`, which hears neither.

use std::time::{Duration, Instant};

use minoline_protocol::client::{Client, ClientError, Connection};
use minoline_protocol::commands::{Call, Close, Command, Hello};
use minoline_protocol::messages::Snapshot;
use minoline_protocol::types::GameId;

use crate::draw::page::{Page, hints};
use crate::error::{Error, Result};
use crate::terminal::Input;
use crate::terminal::key::{Key, Motion};
use crate::ui::Ui;
use crate::wait::Wait;

/// After this long without an answer, the player is told.
pub const PATIENCE: Duration = Duration::from_millis(700);
pub const NOT_ANSWERING: &str = "The engine is not answering";

/// Sends commands and waits for their replies.
pub struct Caller<'a> {
    pub ui: &'a mut Ui,
    pub client: &'a mut Client,
}

impl Caller<'_> {
    pub fn call<C: Call>(&mut self, game: Option<GameId>, command: C) -> Result<C::Reply> {
        self.client.send(game, command);

        let patient_until = Instant::now() + PATIENCE;
        while self.client.awaits_reply() {
            sleep_for_answer(self.ui, self.client.connection(), patient_until)?;
            self.client.receive()?;
        }
        Ok(self.client.take_last_reply::<C>()?)
    }

    /// Sends a command that may come too late, as a pause does when the game has just ended.
    /// Returns whether the engine accepted it.
    pub fn try_call(&mut self, game: GameId, command: impl Into<Command>) -> Result<bool> {
        match self.call(Some(game), command.into()) {
            Ok(_) => Ok(true),
            Err(Error::Client(ClientError::Refused(_))) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Waits briefly until the engine has had all that was sent. Replies come in order, so one more proves it.
    pub fn flush(&mut self) -> Result<()> {
        self.client.send(None, Hello::default());

        let patient_until = Instant::now() + PATIENCE;
        while self.client.awaits_reply() && Instant::now() < patient_until {
            self.client.connection().wait(Some(patient_until));
            self.client.receive()?;
        }
        Ok(())
    }
}

/// Waits until the engine on a new connection begins to speak.
pub fn wait_for_greeting(ui: &mut Ui, connection: &Connection) -> Result<()> {
    let patient_until = Instant::now() + PATIENCE;
    while !has_spoken(connection) {
        sleep_for_answer(ui, connection, patient_until)?;
    }
    Ok(())
}

fn has_spoken(connection: &Connection) -> bool {
    let mut wait = Wait::default();
    wait.on_connection(connection);
    wait.until(Some(Instant::now()));
    !wait.sleep().is_empty()
}

/// Sleeps once. Until `patient_until`, the screen stays as it is, and keys are kept for whatever comes next.
fn sleep_for_answer(ui: &mut Ui, connection: &Connection, patient_until: Instant) -> Result<()> {
    let mut wait = Wait::default();
    wait.on_connection(connection);

    if Instant::now() < patient_until {
        wait.until(Some(patient_until));
    } else {
        take_keys_without_engine(ui)?;
        show_not_answering(ui)?;
    }
    Ok(ui.terminal.sleep(wait)?)
}

/// The player can still quit and suspend. Other keys are dropped, or they would all act at once later.
fn take_keys_without_engine(ui: &mut Ui) -> Result<()> {
    while let Some(input) = ui.take_input()? {
        match input {
            Input::Key(key) if key.latin() == Key::Char('q') && key.motion == Motion::Press => return Err(Error::Quit),
            Input::Key(key) => {
                ui.list_keys_if_asked(&key, || hints(&[("q", "Quit")]));
            }
            Input::Suspend => ui.terminal.suspend()?,
            _ => {}
        }
    }
    Ok(())
}

fn show_not_answering(ui: &mut Ui) -> Result<()> {
    ui.show(|canvas, theme, _| {
        let mut page = Page::new(theme);
        page.text(NOT_ANSWERING, theme.bad).blank();
        page.text("Minoline goes on as soon as it does", theme.muted);
        page.draw(canvas, &hints(&[("q", "quit")]));
    })
}

/// Closes a game and drops its state. It does not wait for the reply.
pub fn close(client: &mut Client, game: GameId) {
    client.send(Some(game), Close::default());
    client.forget(game);
}

/// Returns the game in the reply to an `open_replay` that had no more text to follow.
pub fn opened_game(reply: Option<Snapshot>) -> Result<GameId, ClientError> {
    match reply {
        Some(snapshot) => Ok(snapshot.game),
        None => Err(ClientError::Nonsense("a reply of the wrong type".into())),
    }
}
