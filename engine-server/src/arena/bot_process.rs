//! A bot's process, and the conversation with it in the Tetris Bot Protocol. Nothing here knows the engine.
//!
//! The bot opens with `info`, is told the `rules`, and answers `ready`. From `start` until `stop` it
//! calculates, answers each `suggest` with a `suggestion`, and follows the game by `play` and `new_piece`.

use std::io;
use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};

use minoline_protocol::codec::lines::MAX_LINE;
use minoline_protocol::codec::read_from_bot;
use minoline_protocol::process::Channel;
use minoline_protocol::tbp::{FromBot, Move, Start, ToBot};
use minoline_protocol::text::{MAX_NAME, printable};
use minoline_protocol::types::Kind;

use super::entrant::Entrant;
use super::error::Fault;

/// How long a bot has to end by itself before it is killed.
const GRACE: Duration = Duration::from_millis(100);
/// This many characters of a bot's own error are shown.
const MAX_REASON: usize = 100;

/// A running bot. Dropping it ends the process.
pub struct BotProcess {
    channel: Channel,
    handshake: Handshake,
    /// When the handshake must be done.
    ready_by: Instant,
    /// The name in its `info`, until that is taken.
    name: Option<String>,
    /// Whether it has had `start`, and no `stop` since.
    is_calculating: bool,
    /// How many `suggest`s it has yet to answer.
    unanswered: u32,
}

#[derive(PartialEq)]
enum Handshake {
    AwaitingInfo,
    AwaitingReady,
    Done,
}

impl BotProcess {
    pub fn spawn(entrant: &Entrant) -> io::Result<Self> {
        let mut command = entrant.program.command();
        // In a group of its own it misses the terminal's signals, and all that it starts is ended with it.
        command.process_group(0);

        Ok(Self {
            channel: Channel::spawn(command, GRACE, MAX_LINE)?,
            handshake: Handshake::AwaitingInfo,
            ready_by: Instant::now() + entrant.timeout,
            name: None,
            is_calculating: false,
            unanswered: 0,
        })
    }

    /// The pipes to the bot, for an event loop to watch.
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// Returns when the handshake must be done, or None once it is.
    pub fn handshake_deadline(&self) -> Option<Instant> {
        if self.handshake == Handshake::Done { None } else { Some(self.ready_by) }
    }

    /// Returns the name that the bot has given, once.
    pub fn take_name(&mut self) -> Option<String> {
        self.name.take()
    }

    pub fn is_calculating(&self) -> bool {
        self.is_calculating
    }

    /// Has the bot calculate from `position`, and forget any other.
    pub fn start(&mut self, position: Start) {
        self.stop();
        self.channel.send(&ToBot::Start(position));
        self.is_calculating = true;
    }

    /// Tells the bot that its move was played, and which pieces then joined the queue.
    pub fn advance(&mut self, played: Move, new_pieces: &[Kind]) {
        self.channel.send(&ToBot::Play { r#move: played });
        for &piece in new_pieces {
            self.channel.send(&ToBot::NewPiece { piece });
        }
    }

    pub fn ask_for_moves(&mut self) {
        self.channel.send(&ToBot::Suggest);
        self.unanswered += 1;
    }

    pub fn stop(&mut self) {
        if self.is_calculating {
            self.channel.send(&ToBot::Stop);
            self.is_calculating = false;
        }
    }

    pub fn quit(&mut self) {
        self.channel.send(&ToBot::Quit);
    }

    /// Writes what waits and reads once. Call `next_suggestion` afterwards until it returns None.
    pub fn exchange(&mut self) {
        self.channel.exchange();
    }

    /// Goes through the messages that have been read, up to the next answer to the latest `suggest`.
    pub fn next_suggestion(&mut self) -> Result<Option<Vec<Move>>, Fault> {
        while let Some(message) = self.next_message()? {
            match message {
                FromBot::Info { name, .. } if self.handshake == Handshake::AwaitingInfo => {
                    self.name = Some(printable(&name, MAX_NAME));
                    self.channel.send(&ToBot::Rules {
                        randomizer: Some("seven_bag".into()),
                        game: None,
                        pace_ms: None,
                    });
                    self.handshake = Handshake::AwaitingReady;
                }
                FromBot::Ready if self.handshake == Handshake::AwaitingReady => self.handshake = Handshake::Done,
                FromBot::Error { reason } => return Err(Fault::Reported(printable(&reason, MAX_REASON))),
                FromBot::Suggestion { moves, .. } => {
                    self.unanswered = self.unanswered.saturating_sub(1);
                    // An answer to an earlier question is about a position that has passed.
                    if self.unanswered == 0 {
                        return Ok(Some(moves));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn next_message(&mut self) -> Result<Option<FromBot>, Fault> {
        let Some(line) = self.channel.next_line() else {
            if self.channel.has_ended() {
                return Err(Fault::Exited(self.channel.describe_exit().unwrap_or_default()));
            }
            return Ok(None);
        };
        let text = line.text.map_err(|error| Fault::Nonsense(error.to_string()))?;
        let message = read_from_bot(text).map_err(|error| Fault::Nonsense(error.to_string()))?;
        Ok(Some(message))
    }
}
