//! What the screens share: the terminal, the settings, the engine, and one stream of events.

use std::time::Instant;

use minoline_engine::arena::HostedBot;
use minoline_protocol::client::{Client, Mirror};
use minoline_protocol::commands::{Close, Hello};
use minoline_protocol::messages::{Message, Snapshot};
use minoline_protocol::types::GameId;

use crate::config::{Config, Settings};
use crate::draw::theme::Theme;
use crate::engine::Remote;
use crate::engine::ticket::Ticket;
use crate::error::Result;
use crate::terminal::canvas::Canvas;
use crate::terminal::key::{KeyEvent, Motion};
use crate::terminal::{Input, Terminal};
use crate::wait::Wait;

pub enum Event {
    Key(KeyEvent),
    /// From the engine. The client's states have it already.
    Message(Box<Message>),
    /// The player cannot see or steer the game.
    Away,
    /// A deadline has passed, or the terminal has changed.
    Wake,
}

/// The terminal with the settings that decide how things look on it.
pub struct Ui {
    pub terminal: Terminal,
    pub config: Config,
}

impl Ui {
    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas, &Theme, &Config)) -> Result<()> {
        let theme = Theme::new(self.settings(), self.terminal.abilities);
        self.terminal.bell &= self.config.settings.display.bell;
        self.terminal.show(|canvas| draw(canvas, &theme, &self.config))?;
        Ok(())
    }
}

pub struct App {
    pub ui: Ui,
    pub client: Client,
    pub remote: Remote,
    /// The opponent, in a match against a bot.
    pub bot: Option<HostedBot>,
    pub ticket: Option<Ticket>,
}

impl App {
    /// Draws unless more events wait, so that a burst of them makes one picture.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas, &Theme, &Config, &Mirror)) -> Result<()> {
        if self.client.has_messages() || self.ui.terminal.has_input() {
            return Ok(());
        }
        self.ui.show(|canvas, theme, config| draw(canvas, theme, config, self.client.mirror()))
    }

    pub fn next_event(&mut self, deadline: Option<Instant>) -> Result<Event> {
        if !self.client.has_messages() && !self.ui.terminal.has_input() {
            let was_starting = self.is_bot_starting();
            self.run_bot()?;
            // A screen waits for this, and nothing else would wake it.
            if was_starting && !self.is_bot_starting() {
                return Ok(Event::Wake);
            }
            let mut wait = Wait::default();
            wait.on_client(&self.client);
            if let Some(bot) = &self.bot {
                wait.on_bot(bot);
            }
            wait.until(deadline);
            self.ui.terminal.sleep(wait)?;
            // Keys go first, to reach the engine a little sooner.
            if !self.ui.terminal.has_input() {
                self.client.receive()?;
                self.run_bot()?;
            }
        }
        match self.ui.terminal.take() {
            Some(Input::Key(key)) => Ok(Event::Key(key)),
            Some(Input::Away) => Ok(Event::Away),
            Some(Input::Suspend) => {
                // The reply shows that a pause has arrived, before ssh is stopped along with us.
                self.client.call(Hello::default())?;
                self.run_bot()?;
                self.ui.terminal.suspend()?;
                Ok(Event::Wake)
            }
            None => Ok(self.client.take_message().map_or(Event::Wake, |envelope| {
                self.bot.iter_mut().for_each(|bot| bot.handle_message(&envelope, &mut self.client));
                Event::Message(Box::new(envelope.message))
            })),
        }
    }

    pub fn is_bot_starting(&self) -> bool {
        self.bot.as_ref().is_some_and(HostedBot::is_starting)
    }

    fn run_bot(&mut self) -> Result<()> {
        Ok(self.bot.iter_mut().try_for_each(|bot| bot.run(&mut self.client))?)
    }

    /// For a screen that only keys change. None means that it should be drawn again.
    pub fn next_key(&mut self) -> Result<Option<KeyEvent>> {
        Ok(match self.next_event(None)? {
            Event::Key(key) if key.motion != Motion::Release => Some(key),
            _ => None,
        })
    }

    /// Keeps the secret of a game that has just started, if it has one. Returns the game's number.
    pub fn adopt(&mut self, started: Snapshot) -> GameId {
        self.ticket = started.secret.and_then(|secret| Ticket::write(&self.remote, started.game, secret));
        started.game
    }

    pub fn close(&mut self, game: GameId) {
        self.client.send(Some(game), Close::default());
        self.client.forget(game);
        self.ticket.take().into_iter().for_each(Ticket::discard);
    }
}
