//! How a match stands: a copy of both players' states, which outlasts the engine.

use minoline_protocol::client::Mirror;
use minoline_protocol::types::{GameId, Match, State};

pub struct Standing {
    pub own: Player,
    pub opponent: Player,
}

pub struct Player {
    pub game: GameId,
    pub state: State,
    /// The `match` of that state.
    pub seat: Match,
}

impl Player {
    fn of(mirror: &Mirror, game: GameId) -> Option<Self> {
        let state = mirror.state(game)?.clone();
        let seat = state.r#match.clone()?;
        Some(Self { game, state, seat })
    }
}

impl Standing {
    /// Returns None unless `game` is in a match that has both its players.
    pub fn of(mirror: &Mirror, game: GameId) -> Option<Self> {
        let own = Player::of(mirror, game)?;
        let opponent = Player::of(mirror, own.seat.opponent)?;
        Some(Self { own, opponent })
    }

    /// Whether a player has won the series.
    pub fn is_decided(&self) -> bool {
        self.own.seat.decided
    }

    /// Whether the series has another round to come. A match that a script has opened may be no series.
    pub fn has_round_to_come(&self) -> bool {
        self.own.seat.first_to.is_some() && !self.is_decided() && !self.opponent.seat.left
    }

    /// Returns the line that tells what the opponent has done since the round ended, or how they lost it.
    pub fn news(&self) -> Option<String> {
        let has_own_name = self.opponent.state.player == self.own.state.player;
        let name = if has_own_name { "Your opponent" } else { &self.opponent.state.player };

        if self.opponent.seat.left {
            Some(format!("{name} has left"))
        } else if self.opponent.seat.rematch && !self.has_round_to_come() {
            Some(format!("{name} wants a rematch"))
        } else if self.own.seat.rematch {
            Some(format!("{name} is not ready yet"))
        } else {
            self.opponent.state.reason.as_ref().map(|reason| format!("Forfeit: {reason}"))
        }
    }
}
