//! From one piece to the next: lock, clear, score, garbage, and the end of the game.

use std::rc::Rc;

use super::falling::Falling;
use super::field::{Field, VISIBLE_ROWS};
use super::finesse::Effort;
use super::modes::Goal;
use super::piece::{Kind, Piece, Spin};
use super::rules::Scoring;
use super::scoring::Clear;
use super::time::frame_at;
use super::{Event, Game, Outcome, Phase};

/// How many pieces undo can take back.
const UNDO_DEPTH: usize = 100;
/// Each position holds the whole of a scripted queue, and a save must still fit in a line.
const UNDO_QUEUE_LETTERS: usize = 100_000;

impl Game {
    pub(super) fn next_piece(&mut self) {
        if self.options.mode.undo {
            if self.history.len() > UNDO_DEPTH.min(UNDO_QUEUE_LETTERS / self.position.queue.known().max(1)) {
                self.history.pop_front();
            }
            self.history.push_back(Rc::new(self.position.clone()));
        }
        self.hold_used = false;
        self.effort = Effort::NONE;
        let kind = self.position.queue.take(frame_at(self.now));
        self.spawn(kind);
    }

    pub(super) fn spawn(&mut self, kind: Kind) {
        let scene = self.scene();
        match Falling::spawn(kind, &scene.field, &scene.physics) {
            Some(falling) => {
                self.phase = Phase::Falling(falling);
                self.pace.spawned(&scene);
            }
            None => self.end(Outcome::BlockOut),
        }
    }

    pub(super) fn lock(&mut self, piece: Piece, spin: Spin) {
        let rules = self.options.rules;
        if rules.is_stuck_in_spawn_row(piece) || !self.field().fits(piece) {
            return self.end(Outcome::BlockOut);
        }
        let finesse_fault = self.effort.is_fault(rules, self.field(), piece);
        self.events.push(Event::Lock { piece, spin, finesse_fault });
        let tally = &mut self.position.tally;
        tally.pieces += 1;
        tally.keys += self.effort.keys;
        tally.finesse_faults += u64::from(finesse_fault);
        tally.last_lock = self.now;

        let rows = self.position.board.lock(piece, rules.ceiling);
        self.score(rows, spin);
        let overflowed = rows == 0 && self.take_garbage();

        if self.has_reached_goal() {
            self.end(Outcome::Goal);
        } else if piece.bottom() >= VISIBLE_ROWS {
            self.end(Outcome::LockOut);
        } else if overflowed {
            self.end(Outcome::TopOut);
        } else if self.options.piece_limit.is_some_and(|limit| self.position.tally.pieces >= limit) {
            self.end(Outcome::PieceLimit);
        } else if let Some(until) = self.pace.next_spawn(piece, rows != 0, self.now) {
            self.phase = Phase::Entry { until };
        } else {
            self.next_piece();
        }
    }

    fn score(&mut self, rows: u64, spin: Spin) {
        let (rules, level) = (self.options.rules, self.level());
        let lines = rows.count_ones() as usize;
        let leaves_empty = *self.field() == Field::EMPTY;
        let tally = &mut self.position.tally;
        let clear = match rules.scoring {
            Scoring::Guideline => tally.streak.lock(lines, spin, leaves_empty),
            _ => Clear { lines, spin, combo: 0, back_to_back: false, perfect: false },
        };
        tally.count(&clear);
        if self.options.mode.is_race() && (tally.splits.len() as u64) < tally.lines / 10 {
            tally.splits.push(self.now);
        }
        let points = clear.points(rules.scoring, level, self.level());
        self.add_points(points);
        if lines == 0 {
            return;
        }
        self.events.push(Event::Clear { clear, rows, points });
        self.events.extend(rules.bell.then_some(Event::Bell));
        self.events.extend((self.level() > level).then_some(Event::LevelUp(self.level())));
        if clear.attack() > 0 && self.options.mode.attacks {
            let sent = self.garbage.cancel(clear.attack());
            self.events.push(Event::Attack { cancelled: clear.attack() - sent, sent });
        }
    }

    /// Returns whether the garbage pushed the stack out of the field.
    fn take_garbage(&mut self) -> bool {
        let entered = self.garbage.enter(&mut self.position.board, self.options.rules.ceiling, self.now);
        self.events.extend((entered.lines > 0).then_some(Event::Garbage(entered.lines)));
        entered.overflowed
    }

    fn has_reached_goal(&self) -> bool {
        match self.options.mode.goal {
            Goal::Lines(lines) => self.position.tally.lines >= lines,
            Goal::Garbage(_) => self.position.board.garbage_rows() == 0,
            Goal::None | Goal::Milliseconds(_) => false,
        }
    }
}
