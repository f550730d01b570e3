//! The ways in which a copy of a game can differ from its original.

use std::sync::Arc;

use super::game::Game;
use super::history::Detours;
use super::position::Position;
use crate::game::board::Outline;
use crate::game::rules::Mode;
use crate::game::time::frame_at;

impl Game {
    /// Deals all that the player has not seen from another seed.
    pub fn reseed(&mut self, seed: u64) {
        Arc::make_mut(&mut self.description).seed = seed;
        self.position.queue.reseed(seed, frame_at(self.now));
        self.position.garbage.reseed(seed);
        // An undo would bring back the pieces of the old seed.
        self.history.clear();
        self.detours = Detours::default();
        self.start_history();
    }

    /// Goes on from here in practice mode, which has no goal, no garbage to come and no end to its pieces.
    pub fn practise(&mut self) {
        let description = Arc::make_mut(&mut self.description);
        description.mode = Mode::practice();
        description.piece_limit = None;
        description.title = None;
        description.note = None;
        description.setup.outline = Outline::default();

        let frame = frame_at(self.now);
        free_for_practice(&mut self.position, frame);
        let Detours { undone, forgotten_start } = &mut self.detours;
        for other in self.history.iter_mut().chain(undone).chain(forgotten_start) {
            free_for_practice(Arc::make_mut(other), frame);
        }
        self.start_history();
    }

    /// Goes on as a relaxed game. The mode must have undo.
    pub fn relax(&mut self) {
        Arc::make_mut(&mut self.description).relaxed = true;
        self.timers.stop_lock_delay();
    }
}

fn free_for_practice(position: &mut Position, frame: u64) {
    position.queue.make_endless(frame);
    position.garbage.pending.clear();
    position.garbage.last_hole = None;
    position.garbage_left = 0;
    position.outline = Outline::default();
}
