//! What keys do.

use super::pace::Held;
use super::rules::Locking;
use super::time::frame_at;
use super::turns::Turn;
use super::{Event, Game, Phase, Position};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    RotateCw,
    RotateCcw,
    Rotate180,
    Hold,
    Undo,
}

impl Action {
    pub(super) fn turn(self) -> Option<Turn> {
        match self {
            Self::RotateCw => Some(Turn::Clockwise),
            Self::RotateCcw => Some(Turn::CounterClockwise),
            Self::Rotate180 => Some(Turn::Half),
            _ => None,
        }
    }
}

impl Game {
    pub(super) fn tap(&mut self, action: Action) {
        self.count_key(action);
        if !self.act(action) {
            self.events.push(Event::Blocked(action));
        }
    }

    pub(super) fn press(&mut self, action: Action) {
        if !self.held.set(action, true) {
            return;
        }
        let falling = match &self.phase {
            Phase::Falling(falling) => Some(falling),
            _ => None,
        };
        let scene = self.scene();
        if self.pace.pressed(action, falling, &scene) {
            self.tap(action);
        } else {
            self.count_key(action);
        }
    }

    pub(super) fn release(&mut self, action: Action) {
        self.held.set(action, false);
    }

    /// A release during a pause could go unseen, so a pause lets every key go.
    pub(super) fn pause(&mut self) {
        self.held = Held::default();
        self.paused = true;
    }

    fn count_key(&mut self, action: Action) {
        if self.piece().is_some() {
            self.effort.keys += 1;
            self.effort.steering +=
                u64::from(matches!(action, Action::Left | Action::Right) || action.turn().is_some());
            self.effort.judged &= action != Action::SoftDrop;
        }
    }

    /// Returns false if the action changed nothing.
    fn act(&mut self, action: Action) -> bool {
        let Phase::Falling(mut falling) = self.phase else { return false };
        let (field, physics) = (&{ *self.field() }, &self.physics());
        let (soft_points, hard_points) = physics.rules.drop_points;
        let mut locks = false;
        let moved = match action {
            Action::Hold => return self.hold(),
            Action::Undo => return self.undo(),
            Action::Left => falling.shift(-1, field, physics),
            Action::Right => falling.shift(1, field, physics),
            Action::RotateCw | Action::RotateCcw | Action::Rotate180 => {
                action.turn().is_some_and(|turn| falling.turn(turn, field, physics))
            }
            Action::SoftDrop => {
                let fell = falling.fall(field, physics);
                match physics.rules.locking {
                    Locking::AfterDelay => self.add_points(u64::from(fell) * soft_points),
                    // Only a press that is held until the lock earns points here.
                    Locking::WhenFallIsBlocked => locks = !fell,
                }
                fell
            }
            Action::HardDrop => {
                self.add_points(falling.sink(field, physics) * hard_points);
                locks = true;
                true
            }
        };
        self.phase = Phase::Falling(falling);
        if locks {
            self.lock(falling.piece, falling.spin(field, physics));
        }
        moved || locks
    }

    pub(super) fn hold(&mut self) -> bool {
        let Some(piece) = self.piece().filter(|_| self.can_hold()) else { return false };
        let held = self.position.hold.replace(piece.kind);
        let kind = held.unwrap_or_else(|| self.position.queue.take(frame_at(self.now)));
        self.hold_used = true;
        (self.effort.steering, self.effort.judged) = (0, true);
        self.spawn(kind);
        true
    }

    /// Takes the last piece back.
    fn undo(&mut self) -> bool {
        if self.history.len() < 2 {
            return false;
        }
        self.history.pop_back();
        if let Some(before) = self.history.pop_back() {
            self.position = Position::clone(&before);
        }
        self.next_piece();
        true
    }
}
