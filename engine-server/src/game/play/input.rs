//! What keys do to a game.

use std::sync::Arc;

use minoline_protocol::types::Action;

use super::event::Event;
use super::game::Game;
use super::phase::Phase;
use crate::game::movegen::Falling;
use crate::game::rules::Locking;
use crate::game::time::frame_at;
use crate::game::timing::Handling;

impl Game {
    pub(in crate::game) fn tap(&mut self, action: Action) {
        self.count_key(action);
        let changed = self.apply(action);
        if !changed {
            self.events.push(Event::Blocked(action));
        }
    }

    pub(in crate::game) fn press(&mut self, action: Action) {
        if self.held.is_held(action) {
            return;
        }
        self.held.press(action);

        let context = self.timer_context();
        let acts_at_once = self.timers.on_press(action, self.falling(), &context);
        if acts_at_once {
            self.tap(action);
        } else {
            self.count_key(action);
        }
    }

    pub(in crate::game) fn release(&mut self, action: Action) {
        self.held.release(action);
    }

    pub(in crate::game) fn set_handling(&mut self, handling: Handling) {
        self.handling = handling;
    }

    fn count_key(&mut self, action: Action) {
        if self.piece().is_some() {
            self.effort.count_key(action);
        }
    }

    /// Returns whether the action changed anything, as do the methods that this one calls.
    fn apply(&mut self, action: Action) -> bool {
        let Some(mut falling) = self.falling() else { return false };
        match action {
            Action::Hold => self.swap_with_hold(),
            Action::Undo => self.undo(),
            Action::SoftDrop => self.soft_drop(falling),
            Action::HardDrop => {
                let rows = falling.fall_to_ground(self.field(), &self.physics());
                self.add_points(rows * self.rules().hard_drop_points);
                self.lock_falling(falling, Some(rows));
                true
            }
            shift_or_turn => {
                let moved = falling.apply(shift_or_turn, self.field(), &self.physics());
                self.phase = Phase::Falling(falling);
                moved
            }
        }
    }

    fn soft_drop(&mut self, mut falling: Falling) -> bool {
        let fell = falling.fall(self.field(), &self.physics());
        self.phase = Phase::Falling(falling);

        match self.rules().locking {
            Locking::AfterDelay => {
                if fell {
                    self.add_points(self.rules().soft_drop_points);
                }
                fell
            }
            // Under these rules a tap earns nothing. Only a key that is held until the lock does.
            Locking::WhenFallIsBlocked => {
                if !fell {
                    self.lock_falling(falling, None);
                }
                true
            }
        }
    }

    pub(super) fn swap_with_hold(&mut self) -> bool {
        let Some(piece) = self.piece() else { return false };
        if !self.can_hold() {
            return false;
        }

        let incoming = match self.position.hold {
            Some(held) => held,
            None => self.position.queue.take(frame_at(self.now)),
        };
        self.position.hold = Some(piece.kind);
        self.hold_used = true;

        // Finesse judges the incoming piece afresh, but the keys so far still count for the statistics.
        self.effort.shifts_and_turns = 0;
        self.effort.is_judged = true;
        self.spawn(incoming);
        true
    }

    /// Takes back the piece that locked last.
    fn undo(&mut self) -> bool {
        // The last position is the one before the piece in play, so the one to return to is next to last.
        if self.history.len() < 2 {
            return false;
        }
        self.history.pop_back();
        if let Some(before) = self.history.pop_back() {
            self.position = Arc::unwrap_or_clone(before);
        }
        self.start_next_piece();
        true
    }
}
