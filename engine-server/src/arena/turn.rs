//! Tells one turn of a game from the next, and whether a turn went as the bot expects.

use minoline_protocol::tbp::Move;
use minoline_protocol::types::{Board, Kind, State};

use super::matching::LegalMove;

/// Names the time from one lock to the next in a match.
#[derive(Clone, Copy, PartialEq)]
pub struct Turn {
    round: u64,
    pieces_locked: u64,
}

impl Turn {
    /// Returns the turn that a game is in.
    pub fn of(state: &State) -> Self {
        let round = state.r#match.as_ref().map_or(0, |versus| versus.round);
        Self { round, pieces_locked: state.pieces }
    }

    fn next(self) -> Self {
        Self { pieces_locked: self.pieces_locked + 1, ..self }
    }
}

/// A bot's move, with the game that the bot expects to follow from it.
pub struct Forecast {
    played: Move,
    played_in: Turn,
    board: Board,
    /// How many pieces the move takes from the queue. As many new ones join it.
    pieces_used: usize,
}

impl Forecast {
    /// Looks ahead from `state`. Returns None if the engine has not said what the move leads to.
    pub fn new(state: &State, chosen: &LegalMove) -> Option<Self> {
        let result = chosen.placement.result.as_ref()?;
        let fills_empty_hold = chosen.placement.hold && state.hold.is_none();
        Some(Self {
            played: chosen.suggestion,
            played_in: Turn::of(state),
            board: result.board.clone(),
            pieces_used: if fills_empty_hold { 2 } else { 1 },
        })
    }

    /// The move as the bot put it.
    pub fn played(&self) -> Move {
        self.played
    }

    /// Whether nothing has locked since the move was chosen.
    pub fn is_piece_still_in_play(&self, state: &State) -> bool {
        state.pieces == self.played_in.pieces_locked
    }

    /// Whether the move, and nothing else, has led to `state`.
    pub fn came_true(&self, state: &State) -> bool {
        Turn::of(state) == self.played_in.next() && state.board == self.board
    }

    /// Returns the previews of `state` that the move has brought into view.
    pub fn new_pieces<'a>(&self, state: &'a State) -> &'a [Kind] {
        &state.next[state.next.len().saturating_sub(self.pieces_used)..]
    }
}
