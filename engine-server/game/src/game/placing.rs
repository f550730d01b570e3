//! Playing a game by whole moves rather than by keys.

use std::sync::Arc;

use minoline_protocol::types::{Action, Keystroke, Spin};

use super::locking::Arrival;
use super::{Game, Phase};
use crate::board::Field;
use crate::movegen::{Falling, Holding, Paths, Placement, find_placements};
use crate::rules::Clear;
use crate::time::frame_at;

/// A placement takes no time. With no frames between its draws, or always equally many, the NES's
/// randomizer would fall into a short cycle. So each placement skips a number of frames that varies.
const MIN_SKIPPED_FRAMES: u64 = 60;
const SKIPPED_FRAMES_CYCLE: u64 = 59;

/// What a placement would do, as far as that is known without playing on.
#[derive(Clone, Copy)]
pub struct Afterstate {
    pub field: Field,
    /// Bit y is set if row y clears.
    pub cleared: u64,
    pub points: u64,
    pub attack: u64,
}

impl Game {
    /// Returns every place where the piece in play can lock, and then those of the piece that a hold would bring.
    pub fn placements(&self) -> Vec<Placement> {
        let Some(in_play) = self.movable_piece() else { return Vec::new() };
        let physics = self.physics();
        let mut placements = find_placements(self.field(), in_play, &physics);

        // A hold that brings the same kind of piece is listed only for the places that it opens up.
        if let Some(incoming) = self.piece_after_hold()
            && incoming != in_play
        {
            let mut after_hold = find_placements(self.field(), incoming, &physics);
            if incoming.piece.kind == in_play.piece.kind {
                after_hold.retain(|new| !placements.iter().any(|old| old.locks_like(new)));
            }
            for placement in after_hold {
                placements.push(Placement { hold: true, ..placement });
            }
        }

        Placement::sorted(&placements)
    }

    /// Returns, for each of this game's `placements`, the fewest actions that play it.
    pub fn paths(&self, placements: &[Placement]) -> Vec<Option<Vec<Action>>> {
        let search = |start| Paths::search(self.field(), start, &self.physics());
        let without_hold = self.falling().map(search);
        let after_hold = self.piece_after_hold().map(search);

        let path_to = |placement: &Placement| {
            let paths = if placement.hold { after_hold.as_ref()? } else { without_hold.as_ref()? };
            let mut path = paths.to(placement.piece, placement.spin)?;
            if placement.hold {
                path.insert(0, Action::Hold);
            }
            Some(path)
        };
        placements.iter().map(path_to).collect()
    }

    /// Returns the keys with which a person plays one of the game's `placements` with good finesse.
    pub fn keys_for(&self, placement: Placement) -> Option<Vec<Keystroke>> {
        let start = if placement.hold { self.piece_after_hold() } else { self.falling() }?;
        let paths = Paths::holding(Holding::of(self.rules()), self.field(), start, &self.physics());
        let mut keys = paths.keys_to(placement.piece, placement.spin)?;
        if placement.hold {
            keys.insert(0, Keystroke::tap(Action::Hold));
        }
        Some(keys)
    }

    /// Returns what one of the game's `placements` would do. This is many times as fast as `after`.
    pub fn afterstate(&self, placement: Placement) -> Afterstate {
        let mut field = *self.field();
        let cleared = field.lock(placement.piece);
        let (lines, spin) = (cleared.count_ones() as usize, placement.spin);
        if lines == 0 && spin == Spin::None {
            return Afterstate { field, cleared, points: 0, attack: 0 };
        }

        let tally = &self.position.tally;
        let has_garbage = self.board().has_garbage_among(cleared);
        let bare = Clear { lines, spin, perfect: field.is_empty(), has_garbage, ..Clear::default() };
        let mut streak = tally.streak;
        let clear = self.rules().judge(bare, &mut streak);
        let scoring = self.rules().scoring;
        let points = scoring.points(&clear, self.level(), self.description.level(tally.lines + lines as u64));
        let points = points.min(scoring.max_score().saturating_sub(tally.score));
        Afterstate { field, cleared, points, attack: self.attacks_of(&clear).total() }
    }

    /// Returns the game as it would be after one of its `placements`, with the next piece in play.
    /// Garbage to come is left out, because the player cannot know its holes yet.
    pub fn after(&self, placement: Placement) -> Game {
        let mut game = self.clone();
        game.position.garbage.pending.clear();
        game.rerun = None;
        if self.description.mode.refill.is_some() {
            Arc::make_mut(&mut game.description).mode.refill = None;
        }
        game.place(placement);
        if let Phase::Entry { .. } = game.phase {
            game.start_next_piece();
        }
        game
    }

    /// Plays one of the game's `placements`. That takes no time, so only time costs delay the next piece.
    pub(crate) fn place(&mut self, placement: Placement) {
        if placement.hold {
            self.swap_with_hold(None);
        }

        let frames = MIN_SKIPPED_FRAMES + self.position.tally.pieces % SKIPPED_FRAMES_CYCLE;
        self.position.queue.skip_frames(frames);

        let Placement { piece, spin, .. } = placement;
        let cost_ms = self.rules().costs.of_placement(self.field(), self.rules().spawn, piece, spin);
        self.lock(piece, spin, Arrival::Placed { cost_ms });
    }

    /// Returns the piece that a hold would put in play, if a hold is possible and the piece would have room.
    fn piece_after_hold(&self) -> Option<Falling> {
        if !self.can_hold() {
            return None;
        }
        let kind = match self.position.hold {
            Some(held) => held,
            None => self.position.queue.peek(frame_at(self.now))?,
        };
        Falling::spawn(kind, self.field(), &self.physics())
    }
}
