//! A bot in one seat of a match: starting it, forfeiting for it when it fails, and starting it again.

use std::os::fd::BorrowedFd;
use std::time::Instant;

use minoline_protocol::client::Client;
use minoline_protocol::commands::Forfeit;
use minoline_protocol::messages::Envelope;
use minoline_protocol::types::{GameId, RequestId, Status};

use super::bot_process::BotProcess;
use super::bridge::Bridge;
use super::entrant::{Entrant, Program};
use super::error::{BotError, Fault};

/// Plays one seat of a match for a bot, over a connection that its owner lends it.
///
/// It fits into the owner's event loop, which must do three things:
/// 1. Wake for [`reader`](Self::reader), [`blocked_writer`](Self::blocked_writer) and [`deadline`](Self::deadline).
/// 2. Pass every message from the engine to [`handle_message`](Self::handle_message).
/// 3. Call [`run`](Self::run) after each wake-up, and before going back to sleep.
pub struct HostedBot {
    entrant: Entrant,
    name: String,
    game: Option<GameId>,
    health: Health,
}

enum Health {
    Running(Box<Running>),
    /// The process has been ended. `forfeit` is the request whose reply is awaited, if there is one.
    Failed {
        fault: Fault,
        forfeit: Option<RequestId>,
    },
}

struct Running {
    process: BotProcess,
    bridge: Bridge,
}

impl Health {
    fn start(entrant: &Entrant) -> Result<Self, BotError> {
        let process = BotProcess::spawn(entrant).map_err(BotError::Spawn)?;
        Ok(Self::Running(Box::new(Running { process, bridge: Bridge::new(entrant) })))
    }
}

impl HostedBot {
    /// Starts the bot's process, and does not wait for it to be ready.
    pub fn start(entrant: Entrant) -> Result<Self, BotError> {
        let health = Health::start(&entrant)?;
        Ok(Self { name: entrant.program.default_name(), entrant, game: None, health })
    }

    /// If the bot has failed, starts it afresh for the next round.
    pub fn restart_if_failed(&mut self) -> Result<(), BotError> {
        if let Health::Failed { .. } = self.health {
            self.health = Health::start(&self.entrant)?;
        }
        Ok(())
    }

    /// Whether the bot has yet to say that it is ready. One that has failed is not starting: it will forfeit.
    pub fn is_starting(&self) -> bool {
        self.running().is_some_and(|running| running.process.handshake_deadline().is_some())
    }

    /// What the bot is called. Ask once it has started, because it may give a name of its own.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Has the bot play `game`, in this round and every later one.
    pub fn take_seat(&mut self, game: GameId) {
        self.game = Some(game);
    }

    /// The descriptor that becomes readable when the bot has said something or has ended.
    pub fn reader(&self) -> Option<BorrowedFd<'_>> {
        Some(self.running()?.process.channel().reader())
    }

    /// While messages wait to be written to the bot, the descriptor that becomes writable when more can be.
    pub fn blocked_writer(&self) -> Option<BorrowedFd<'_>> {
        self.running()?.process.channel().blocked_writer()
    }

    /// When [`run`](Self::run) next has something to do even though nothing has arrived.
    pub fn deadline(&self) -> Option<Instant> {
        let running = self.running()?;
        running.process.handshake_deadline().or(running.bridge.deadline())
    }

    fn running(&self) -> Option<&Running> {
        match &self.health {
            Health::Running(running) => Some(running),
            Health::Failed { .. } => None,
        }
    }

    /// Takes in a message from the engine, which may be the reply to a command that was sent for the bot.
    pub fn handle_message(&mut self, envelope: &Envelope, client: &mut Client) {
        let Some(game) = self.game else { return };
        match &mut self.health {
            Health::Running(running) => running.bridge.handle_message(envelope, &mut running.process, client, game),
            Health::Failed { forfeit, .. } => {
                if envelope.id == *forfeit {
                    *forfeit = None;
                }
            }
        }
    }

    /// Reads from the bot and does whatever is due. A bot that misbehaves forfeits the round, so this
    /// fails only if the bot refuses to play at all.
    pub fn run(&mut self, client: &mut Client) -> Result<(), BotError> {
        let was_starting = self.is_starting();
        let outcome = self.play(client);
        self.adopt_own_name();

        match outcome {
            Ok(()) => {}
            Err(Fault::Reported(reason)) if was_starting => return Err(BotError::Refuses(reason)),
            Err(fault) => self.health = Health::Failed { fault, forfeit: None },
        }
        self.forfeit_if_failed(client);
        Ok(())
    }

    fn play(&mut self, client: &mut Client) -> Result<(), Fault> {
        let Health::Running(running) = &mut self.health else { return Ok(()) };
        let Running { process, bridge } = running.as_mut();

        process.exchange();
        while let Some(moves) = process.next_suggestion()? {
            if let Some(game) = self.game {
                bridge.handle_suggestion(&moves, client, game)?;
            }
        }

        if let Some(deadline) = process.handshake_deadline() {
            if Instant::now() >= deadline {
                return Err(Fault::Silent(self.entrant.timeout));
            }
        } else if let Some(game) = self.game {
            bridge.act(process, client, game)?;
        }
        Ok(())
    }

    /// The built-in bot keeps its default name, because that tells its level.
    fn adopt_own_name(&mut self) {
        if let Program::Shell(_) = self.entrant.program
            && let Health::Running(running) = &mut self.health
            && let Some(name) = running.process.take_name()
        {
            self.name = name;
        }
    }

    /// A bot can fail before its game has begun or during a pause, so the forfeit waits for the game to run.
    fn forfeit_if_failed(&mut self, client: &mut Client) {
        let Health::Failed { fault, forfeit } = &mut self.health else { return };
        let Some(game) = self.game else { return };

        let is_playing = client.state(game).is_some_and(|state| state.status == Status::Playing);
        if is_playing && forfeit.is_none() {
            let mut command = Forfeit::default();
            command.reason = Some(fault.to_string());
            *forfeit = Some(client.send(Some(game), command));
        }
    }
}

impl Drop for HostedBot {
    fn drop(&mut self) {
        if let Health::Running(running) = &mut self.health {
            running.process.quit();
        }
    }
}
