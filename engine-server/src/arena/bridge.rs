//! Carries each turn of a game between the engine and a bot.
//!
//! A turn goes through each [`Phase`] in order. The bridge asks the engine for the legal placements,
//! brings the bot up to date, lets it think, asks for its move and has the engine place the piece.
//! The game's clock runs all the while, so gravity can end the turn in any phase.

use std::time::{Duration, Instant};

use minoline_protocol::client::Client;
use minoline_protocol::commands::{Input, Place, Placements};
use minoline_protocol::messages::{Envelope, Message, Placement};
use minoline_protocol::tbp::Move;
use minoline_protocol::types::{Action, GameId, RequestId, State, Status};

use super::bot_process::BotProcess;
use super::entrant::Entrant;
use super::error::Fault;
use super::matching::first_legal;
use super::position;
use super::turn::{Forecast, Turn};

/// A bot that has only just started may have no move yet. It is asked again after this long.
const RETRY: Duration = Duration::from_millis(5);

/// The progress of one bot through its turn.
pub struct Bridge {
    think_time: Duration,
    timeout: Duration,
    phase: Phase,
}

/// A phase holds a forecast from the bot's move until the bot is told that the move was played.
enum Phase {
    /// No turn has begun.
    Idle { forecast: Option<Forecast> },
    /// The engine has been asked for the placements.
    Listing { request: RequestId, turn: Turn, think_until: Instant, forecast: Option<Forecast> },
    /// The bot has the position.
    Thinking(Thinking),
    /// The engine has been asked to lock the piece.
    Placing { request: RequestId, forecast: Option<Forecast> },
}

/// The phase after a surprise, from which the bot is given the whole position again.
const START_AFRESH: Phase = Phase::Idle { forecast: None };

struct Thinking {
    turn: Turn,
    legal: Vec<Placement>,
    /// When the bot is next asked for its move. It is None while the answer is awaited.
    ask_at: Option<Instant>,
    /// When the bot forfeits.
    give_up_at: Instant,
    /// Whether the bot has answered with an empty list.
    had_no_move: bool,
}

impl Bridge {
    pub fn new(entrant: &Entrant) -> Self {
        Self { think_time: entrant.think_time, timeout: entrant.timeout, phase: START_AFRESH }
    }

    /// Returns when `act` next has something to do even though nothing has arrived.
    pub fn deadline(&self) -> Option<Instant> {
        match &self.phase {
            Phase::Thinking(thinking) => Some(thinking.ask_at.unwrap_or(thinking.give_up_at)),
            _ => None,
        }
    }

    /// Does what the game's state and the time call for.
    pub fn act(&mut self, bot: &mut BotProcess, client: &mut Client, game: GameId) -> Result<(), Fault> {
        let now = Instant::now();
        let in_play = client.state(game).filter(|state| has_piece_to_move(state));
        let Some(turn) = in_play.map(Turn::of) else {
            self.rest(bot);
            return Ok(());
        };

        if matches!(&self.phase, Phase::Thinking(thinking) if thinking.turn != turn) {
            self.phase = START_AFRESH;
        }
        match &mut self.phase {
            Phase::Idle { forecast } => {
                let forecast = forecast.take();
                let mut placements = Placements::default();
                placements.results = true;
                let request = client.send(Some(game), placements);
                self.phase = Phase::Listing { request, turn, think_until: now + self.think_time, forecast };
            }
            Phase::Thinking(thinking) if now >= thinking.give_up_at => {
                let fault =
                    if thinking.had_no_move { Fault::NoMove(self.timeout) } else { Fault::Silent(self.timeout) };
                return Err(fault);
            }
            Phase::Thinking(thinking) if thinking.ask_at.is_some_and(|ask_at| now >= ask_at) => {
                thinking.ask_at = None;
                bot.ask_for_moves();
            }
            _ => {}
        }
        Ok(())
    }

    /// Stops the bot while no piece is in play, since one that is left calculating can take all the memory there is.
    fn rest(&mut self, bot: &mut BotProcess) {
        if let Phase::Idle { .. } | Phase::Thinking(_) = self.phase {
            self.phase = START_AFRESH;
            bot.stop();
        }
    }

    /// Moves on to the next phase if `envelope` is the reply that this one waits for.
    pub fn handle_message(&mut self, envelope: &Envelope, bot: &mut BotProcess, client: &mut Client, game: GameId) {
        match &mut self.phase {
            Phase::Listing { request, turn, think_until, forecast } if envelope.id.as_ref() == Some(request) => {
                let state = client.state(game).filter(|state| Turn::of(state) == *turn);
                let (Message::Placements(placements), Some(state)) = (&envelope.message, state) else {
                    self.phase = START_AFRESH;
                    return;
                };
                bring_up_to_date(bot, state, forecast.take());
                self.phase = Phase::Thinking(Thinking {
                    turn: *turn,
                    legal: placements.moves.clone(),
                    ask_at: Some(*think_until),
                    give_up_at: *think_until + self.timeout,
                    had_no_move: false,
                });
            }
            Phase::Placing { request, forecast } if envelope.id.as_ref() == Some(request) => {
                self.phase = phase_after_placing(&envelope.message, forecast.take(), client, game);
            }
            _ => {}
        }
    }

    /// Plays the first legal one of the bot's moves, unless they come unasked or too late.
    pub fn handle_suggestion(&mut self, moves: &[Move], client: &mut Client, game: GameId) -> Result<(), Fault> {
        let Phase::Thinking(thinking) = &mut self.phase else { return Ok(()) };
        let Some(state) = client.state(game) else { return Ok(()) };
        let was_asked = thinking.ask_at.is_none();
        if !was_asked || Turn::of(state) != thinking.turn {
            return Ok(());
        }

        let Some(favourite) = moves.first() else {
            thinking.ask_at = Some(Instant::now() + RETRY);
            thinking.had_no_move = true;
            return Ok(());
        };
        let Some(chosen) = first_legal(moves, &thinking.legal) else {
            let location = favourite.location;
            return Err(Fault::Illegal(format!("{:?} cannot reach {:?}", location.r#type, location.cells())));
        };

        let forecast = Forecast::new(state, &chosen);
        let request = client.send(Some(game), Place::new(chosen.placement));
        self.phase = Phase::Placing { request, forecast };
        Ok(())
    }
}

fn has_piece_to_move(state: &State) -> bool {
    state.status == Status::Playing && state.piece.is_some() && state.countdown_ms.is_none()
}

/// Tells the bot of a new turn. It keeps what it has calculated if the game went as it expects.
/// Its protocol has no message for anything else, such as garbage, so it must then start again.
fn bring_up_to_date(bot: &mut BotProcess, state: &State, forecast: Option<Forecast>) {
    match forecast {
        Some(forecast) if bot.is_calculating() && forecast.came_true(state) => {
            bot.advance(forecast.played(), forecast.new_pieces(state));
        }
        _ => bot.start(position::describe(state)),
    }
}

fn phase_after_placing(reply: &Message, forecast: Option<Forecast>, client: &mut Client, game: GameId) -> Phase {
    match reply {
        Message::Delta(_) => Phase::Idle { forecast },
        // The move was legal when the piece appeared, but gravity has since taken the piece too low for it.
        Message::Error(refusal) if refusal.code == "unreachable" => {
            let (Some(forecast), Some(state)) = (forecast, client.state(game)) else { return START_AFRESH };
            if !forecast.is_piece_still_in_play(state) {
                return START_AFRESH;
            }
            let request = client.send(Some(game), Input::tap(Action::HardDrop));
            Phase::Placing { request, forecast: None }
        }
        _ => START_AFRESH,
    }
}
