//! The ways in which a copy of a game can differ from its original.

use std::sync::Arc;

use super::game::Game;
use crate::game::rules::Mode;

impl Game {
    /// Deals all that the player has not seen from another seed.
    pub fn reseed(&mut self, seed: u64) {
        Arc::make_mut(&mut self.description).seed = seed;
        self.position.queue.reseed(seed);
        self.garbage.reseed(seed);
        // An undo would bring back the pieces of the old seed.
        self.history.clear();
        self.start_history();
    }

    /// Goes on from here in practice mode.
    pub fn practise(&mut self) {
        let description = Arc::make_mut(&mut self.description);
        description.mode = Mode::practice();
        description.piece_limit = None;
        self.garbage.pending.clear();
        self.start_history();
    }

    /// Goes on as a relaxed game. The mode must have undo.
    pub fn relax(&mut self) {
        Arc::make_mut(&mut self.description).relaxed = true;
        self.timers.stop_lock_delay();
    }
}
