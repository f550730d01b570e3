//! Plays one seat of a match for a bot. It never blocks: the owner's loop calls `run` after each wake.

use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};

use minoline_protocol::client::Client;
use minoline_protocol::codec::lines::MAX_LINE;
use minoline_protocol::commands::{Forfeit, Input, Place, Placements};
use minoline_protocol::messages::{Envelope, Message, Placement};
use minoline_protocol::process::Channel;
use minoline_protocol::tbp::{FromBot, Move, ToBot};
use minoline_protocol::text::{MAX_NAME, printable, quoted};
use minoline_protocol::types::{Action, Board, GameId, RequestId, State, Status};

use super::{BotError, Entrant, position};
use crate::wait::Wait;

/// A bot that has only just started may have no move yet, and is asked again.
const RETRY: Duration = Duration::from_millis(5);

/// Why a bot forfeits.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    #[error("the bot exited ({0})")]
    Exited(String),
    #[error("the bot timed out: no answer within {} ms", .0.as_millis())]
    Silent(Duration),
    #[error("the bot had no move within {} ms", .0.as_millis())]
    NoMove(Duration),
    #[error("the bot printed nonsense: {0}")]
    Nonsense(String),
    #[error("the bot reported an error: {0}")]
    Reported(String),
    #[error("the bot made an illegal move: {0}")]
    Illegal(String),
}

pub struct Bridge {
    entrant: Entrant,
    /// The process, or why it has been ended.
    bot: Result<Channel, Fault>,
    pub name: String,
    /// The game that it plays.
    pub game: Option<GameId>,
    phase: Phase,
    /// Whether the bot has had `start` and no `stop` since.
    is_calculating: bool,
    /// `suggest`s that it has yet to answer. Only the last answer is for the current position.
    unanswered: u32,
}

enum Phase {
    AwaitingInfo {
        give_up: Instant,
    },
    AwaitingReady {
        give_up: Instant,
    },
    /// Between pieces, with the move just made if the bot has not been told of it yet.
    Idle(Option<Played>),
    Listing {
        id: RequestId,
        turn: Turn,
        played: Option<Played>,
    },
    /// `ask_at` is None while an answer is awaited.
    Thinking {
        turn: Turn,
        legal: Vec<Placement>,
        ask_at: Option<Instant>,
        had_no_move: bool,
    },
    Placing {
        id: RequestId,
        played: Option<Played>,
    },
}

#[derive(Clone, Copy)]
struct Turn {
    /// The round and the pieces locked when it began. If they change, gravity was quicker.
    key: (u64, u64),
    thought_by: Instant,
}

/// A move, and the game that the bot expects to follow it.
struct Played {
    r#move: Move,
    key: (u64, u64),
    board: Box<Board>,
    new_pieces: usize,
}

fn turn_key(state: &State) -> (u64, u64) {
    (state.r#match.as_ref().map_or(0, |versus| versus.round), state.pieces)
}

impl Bridge {
    pub fn start(entrant: Entrant) -> Result<Self, BotError> {
        let mut process = entrant.process();
        process.process_group(0);
        let bot = Ok(Channel::spawn(process, Duration::from_millis(100), MAX_LINE).map_err(BotError::Spawn)?);
        let phase = Phase::AwaitingInfo { give_up: Instant::now() + entrant.patience };
        let name =
            entrant.command.as_deref().map_or(format!("Bot {}", entrant.level), |command| printable(command, MAX_NAME));
        Ok(Self { entrant, bot, name, game: None, phase, is_calculating: false, unanswered: 0 })
    }

    /// After a fault, starts the bot afresh for the next round.
    pub fn revive(&mut self) -> Result<(), BotError> {
        if self.bot.is_err() {
            let game = self.game;
            *self = Self::start(self.entrant.clone())?;
            self.game = game;
        }
        Ok(())
    }

    /// Whether the bot is ready, or has failed and will forfeit.
    pub fn has_started(&self) -> bool {
        self.bot.is_err() || !matches!(self.phase, Phase::AwaitingInfo { .. } | Phase::AwaitingReady { .. })
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        if let Ok(bot) = &self.bot {
            wait.on_peer(bot.reader(), bot.blocked_writer());
            wait.until(self.deadline());
        }
    }

    fn deadline(&self) -> Option<Instant> {
        match self.phase {
            Phase::AwaitingInfo { give_up } | Phase::AwaitingReady { give_up } => Some(give_up),
            Phase::Thinking { turn, ask_at, .. } => ask_at.or(Some(turn.thought_by + self.entrant.patience)),
            _ => None,
        }
    }

    fn tell(&mut self, message: &ToBot) {
        if let Ok(bot) = &mut self.bot {
            bot.send(message);
        }
    }

    /// Call it with every message from the engine.
    pub fn hear(&mut self, envelope: &Envelope, client: &mut Client) {
        let (Phase::Listing { id, .. } | Phase::Placing { id, .. }) = &self.phase else { return };
        if envelope.id.as_ref() != Some(id) {
            return;
        }
        let state = self.game.and_then(|game| client.state(game));
        self.phase = match (std::mem::replace(&mut self.phase, Phase::Idle(None)), &envelope.message, state) {
            (Phase::Listing { turn, played, .. }, Message::Placements(listed), Some(state))
                if turn_key(state) == turn.key =>
            {
                self.brief(state, played);
                Phase::Thinking { turn, legal: listed.moves.clone(), ask_at: Some(turn.thought_by), had_no_move: false }
            }
            (Phase::Placing { played, .. }, Message::Delta(_), _) => Phase::Idle(played),
            // The move was legal when the piece appeared, but gravity has since taken it too low.
            (Phase::Placing { played: Some(played), .. }, Message::Error(refusal), Some(state))
                if refusal.code == "unreachable" && turn_key(state).1 + 1 == played.key.1 =>
            {
                let drop = Input::tap(Action::HardDrop);
                Phase::Placing { id: client.send(self.game, drop), played: None }
            }
            _ => Phase::Idle(None),
        };
    }

    /// Brings the bot to `state`. It has no message for garbage, so any surprise restarts it.
    fn brief(&mut self, state: &State, played: Option<Played>) {
        match played
            .filter(|played| self.is_calculating && played.key == turn_key(state) && *played.board == state.board)
        {
            Some(Played { r#move, new_pieces, .. }) => {
                self.tell(&ToBot::Play { r#move });
                for &piece in &state.next[state.next.len().saturating_sub(new_pieces)..] {
                    self.tell(&ToBot::NewPiece { piece });
                }
            }
            None => {
                self.stop();
                self.tell(&ToBot::Start(position::start(state)));
                self.is_calculating = true;
            }
        }
    }

    fn stop(&mut self) {
        if std::mem::take(&mut self.is_calculating) {
            self.tell(&ToBot::Stop);
        }
    }

    /// Does whatever is due. Fails only if the bot refuses to play at all.
    pub fn run(&mut self, client: &mut Client) -> Result<(), BotError> {
        let was_asked_for_rules = matches!(self.phase, Phase::AwaitingInfo { .. } | Phase::AwaitingReady { .. });
        match self.listen(client).and_then(|()| self.act(client)) {
            Err(Fault::Reported(reason)) if was_asked_for_rules => return Err(BotError::Refuses(reason)),
            Err(fault) => (self.bot, self.phase) = (Err(fault), Phase::Idle(None)),
            Ok(()) => {}
        }
        let is_playing =
            self.game.and_then(|game| client.state(game)).is_some_and(|state| state.status == Status::Playing);
        if let (Err(fault), Phase::Idle(_), true) = (&self.bot, &self.phase, is_playing) {
            let mut forfeit = Forfeit::default();
            forfeit.reason = Some(fault.to_string());
            self.phase = Phase::Placing { id: client.send(self.game, forfeit), played: None };
        }
        Ok(())
    }

    fn listen(&mut self, client: &mut Client) -> Result<(), Fault> {
        self.bot.iter_mut().for_each(Channel::exchange);
        while let Ok(bot) = &mut self.bot {
            let Some(line) = bot.next_line() else {
                return if bot.has_ended() {
                    Err(Fault::Exited(bot.describe_exit().unwrap_or_default()))
                } else {
                    Ok(())
                };
            };
            let text = line.text.map_err(|error| Fault::Nonsense(error.to_string()))?;
            let message = serde_json::from_str(text).map_err(|_| Fault::Nonsense(quoted(text)))?;
            self.take(message, client)?;
        }
        Ok(())
    }

    fn take(&mut self, message: FromBot, client: &mut Client) -> Result<(), Fault> {
        match (message, &self.phase) {
            (FromBot::Info { name, .. }, &Phase::AwaitingInfo { give_up }) => {
                if self.entrant.command.is_some() {
                    self.name = printable(&name, MAX_NAME);
                }
                self.tell(&ToBot::Rules { randomizer: Some("seven_bag".into()) });
                self.phase = Phase::AwaitingReady { give_up };
            }
            (FromBot::Ready, Phase::AwaitingReady { .. }) => self.phase = Phase::Idle(None),
            (FromBot::Error { reason }, _) => return Err(Fault::Reported(printable(&reason, 100))),
            (FromBot::Suggestion { moves }, _) => {
                self.unanswered = self.unanswered.saturating_sub(1);
                if self.unanswered == 0 {
                    self.play(&moves, client)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, suggested: &[Move], client: &mut Client) -> Result<(), Fault> {
        let Phase::Thinking { turn, legal, ask_at: ask_at @ None, had_no_move } = &mut self.phase else {
            return Ok(());
        };
        let Some(state) = self.game.and_then(|game| client.state(game)).filter(|state| turn_key(state) == turn.key)
        else {
            return Ok(());
        };
        let Some(first) = suggested.first() else {
            (*ask_at, *had_no_move) = (Some(Instant::now() + RETRY), true);
            return Ok(());
        };
        let (r#move, placement) = position::first_legal(suggested, legal).ok_or_else(|| {
            Fault::Illegal(format!("{:?} cannot reach {:?}", first.location.r#type, first.location.cells()))
        })?;
        let played = placement.result.as_ref().map(|result| Played {
            r#move,
            key: (turn.key.0, turn.key.1 + 1),
            board: Box::new(result.board.clone()),
            new_pieces: 1 + usize::from(placement.hold && state.hold.is_none()),
        });
        let id = client.send(self.game, Place::new(placement));
        self.phase = Phase::Placing { id, played };
        Ok(())
    }

    fn act(&mut self, client: &mut Client) -> Result<(), Fault> {
        if self.bot.is_err() {
            return Ok(());
        }
        let (now, patience) = (Instant::now(), self.entrant.patience);
        let in_play = self
            .game
            .and_then(|game| client.state(game))
            .filter(|state| state.status == Status::Playing && state.piece.is_some());
        let key = in_play.map(turn_key);
        if matches!(self.phase, Phase::Thinking { turn, .. } if Some(turn.key) != key) {
            self.phase = Phase::Idle(None);
        }
        match (&mut self.phase, key) {
            (Phase::AwaitingInfo { give_up } | Phase::AwaitingReady { give_up }, _) if now >= *give_up => {
                return Err(Fault::Silent(patience));
            }
            // Left calculating, a bot can take all the memory there is.
            (Phase::Idle(_), None) => self.stop(),
            (Phase::Idle(played), Some(key)) => {
                let mut placements = Placements::default();
                placements.results = true;
                let id = client.send(self.game, placements);
                self.phase = Phase::Listing {
                    id,
                    turn: Turn { key, thought_by: now + self.entrant.think },
                    played: played.take(),
                };
            }
            (Phase::Thinking { turn, had_no_move, .. }, _) if now >= turn.thought_by + patience => {
                return Err(if *had_no_move { Fault::NoMove(patience) } else { Fault::Silent(patience) });
            }
            (Phase::Thinking { ask_at, .. }, _) if ask_at.is_some_and(|at| at <= now) => {
                *ask_at = None;
                self.unanswered += 1;
                self.tell(&ToBot::Suggest);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.tell(&ToBot::Quit);
    }
}
