//! What the screens share: the terminal, the settings, the engine, and one stream of events.

use std::time::Instant;

use minoline_protocol::wire::{Command, Message, Nothing};

use crate::bots::Bridge;
use crate::cli::Remote;
use crate::config::{Config, Settings};
use crate::draw::theme::Theme;
use crate::error::Result;
use crate::link::ticket::Ticket;
use crate::link::{Link, LinkError};
use crate::terminal::canvas::Canvas;
use crate::terminal::key::{KeyEvent, Motion};
use crate::terminal::{Input, Terminal};
use crate::wait::Wait;

pub enum Event {
    Key(KeyEvent),
    /// From the engine. The link's states have it already.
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
    pub link: Link,
    pub remote: Remote,
    /// The opponent, in a match against a bot.
    pub bot: Option<Bridge>,
    pub ticket: Option<Ticket>,
}

impl App {
    /// Draws unless more events wait, so that a burst of them makes one picture.
    pub fn show(&mut self, draw: impl FnOnce(&mut Canvas, &Theme, &Config, &Link)) -> Result<()> {
        if self.link.has_messages() || self.ui.terminal.has_input() {
            return Ok(());
        }
        self.ui.show(|canvas, theme, config| draw(canvas, theme, config, &self.link))
    }

    pub fn next_event(&mut self, deadline: Option<Instant>) -> Result<Event> {
        if !self.link.has_messages() && !self.ui.terminal.has_input() {
            let was_starting = self.is_bot_starting();
            self.run_bot()?;
            // A screen waits for this, and nothing else would wake it.
            if was_starting && !self.is_bot_starting() {
                return Ok(Event::Wake);
            }
            let mut wait = Wait::default();
            self.link.add_to(&mut wait);
            self.bot.iter().for_each(|bot| bot.add_to(&mut wait));
            wait.until(deadline);
            self.ui.terminal.sleep(wait)?;
            // Keys go first, to reach the engine a little sooner.
            if !self.ui.terminal.has_input() {
                self.link.receive()?;
                self.run_bot()?;
            }
        }
        match self.ui.terminal.take() {
            Some(Input::Key(key)) => Ok(Event::Key(key)),
            Some(Input::Away) => Ok(Event::Away),
            Some(Input::Suspend) => {
                // The reply shows that a pause has arrived, before ssh is stopped along with us.
                self.link.call(None, &Command::Hello(Nothing {}))?;
                self.run_bot()?;
                self.ui.terminal.suspend()?;
                Ok(Event::Wake)
            }
            None => Ok(self.link.take().map_or(Event::Wake, |incoming| {
                self.bot.iter_mut().for_each(|bot| bot.hear(&incoming.envelope, &mut self.link));
                Event::Message(Box::new(incoming.envelope.message))
            })),
        }
    }

    pub fn is_bot_starting(&self) -> bool {
        self.bot.as_ref().is_some_and(|bot| !bot.has_started())
    }

    fn run_bot(&mut self) -> Result<()> {
        Ok(self.bot.iter_mut().try_for_each(|bot| bot.run(&mut self.link))?)
    }

    /// For a screen that only keys change. None means that it should be drawn again.
    pub fn next_key(&mut self) -> Result<Option<KeyEvent>> {
        Ok(match self.next_event(None)? {
            Event::Key(key) if key.motion != Motion::Release => Some(key),
            _ => None,
        })
    }

    /// Starts a game and keeps its secret, if it has one.
    pub fn start(&mut self, from: Option<u64>, command: &Command) -> Result<u64, LinkError> {
        let (game, secret) = self.link.start(from, command)?;
        self.ticket = secret.and_then(|secret| Ticket::write(&self.remote, game, secret));
        Ok(game)
    }

    pub fn close(&mut self, game: u64) {
        self.link.let_go(game, Command::Close);
        self.ticket.take().into_iter().for_each(Ticket::discard);
    }
}
