//! The earlier positions of a game, and the undo that returns to them.

use std::sync::Arc;

use super::game::Game;
use super::phase::Outcome;

/// Undo can take back this many pieces.
pub const MAX_UNDO_DEPTH: usize = 100;
/// Each position in the history holds the whole of a scripted queue, and a save must still fit in a line.
const MAX_QUEUE_LETTERS_IN_HISTORY: usize = 100_000;

impl Game {
    /// Whether the game is lost, and an undo may yet bring it back into play.
    pub fn is_open_to_undo(&self) -> bool {
        self.description.relaxed && self.outcome().is_some_and(Outcome::is_defeat)
    }

    pub(super) fn remember_position(&mut self) {
        let letters = self.position.queue.upcoming.len().max(1);
        let depth = MAX_UNDO_DEPTH.min(MAX_QUEUE_LETTERS_IN_HISTORY / letters);
        if self.history.len() > depth {
            self.history.pop_front();
        }
        self.history.push_back(Arc::new(self.position.clone()));
    }

    /// The piece in play can be taken back only if the history has the position before it.
    pub(super) fn start_history(&mut self) {
        if let Some(piece) = self.piece()
            && self.description.mode.undo
            && self.history.is_empty()
        {
            let mut before = self.position.clone();
            before.queue.put_back(piece.kind);
            self.history.push_back(Arc::new(before));
        }
    }

    /// Returns to the position before the piece that locked last, if the history has it.
    pub(super) fn restore_position(&mut self) -> bool {
        let pieces = self.position.tally.pieces;
        let Some(index) = self.history.iter().rposition(|earlier| earlier.tally.pieces < pieces) else {
            return false;
        };
        self.history.truncate(index + 1);
        if let Some(before) = self.history.pop_back() {
            self.position = Arc::unwrap_or_clone(before);
        }
        true
    }
}
