//! The NES game's timing: counters that step once a frame. Frames with nothing to do are skipped.

use serde::{Deserialize, Serialize};

use super::{Moved, Scene};
use crate::game::Action;
use crate::game::falling::Falling;
use crate::game::piece::Piece;
use crate::game::rules::nes_frames_per_row;
use crate::game::time::{Ticks, frame_at, time_of_frame};

const DAS_CHARGED: u8 = 16;
const DAS_AFTER_SHIFT: u8 = 10;
/// The first piece hangs this many frames, unless Down is pressed.
const FIRST_PIECE_WAIT: u64 = 96;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Frames {
    /// The last frame that has been run or passed.
    frame: u64,
    /// The frame on which the piece last fell or appeared.
    last_step: u64,
    wait_cut_short: bool,
    das: u8,
    soft: Option<SoftDrop>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SoftDrop {
    frames_to_step: u8,
    rows: u8,
}

impl Frames {
    pub fn spawned(&mut self, scene: &Scene) {
        self.frame = frame_at(scene.now);
        self.last_step = self.frame;
        self.soft = None;
    }

    pub fn pressed(&mut self, action: Action, falling: Option<&Falling>, scene: &Scene) -> bool {
        // Between pieces the counters are frozen.
        let Some(falling) = falling else { return true };
        self.frame = frame_at(scene.now);
        match (action, scene.held.direction()) {
            (Action::SoftDrop, direction) => {
                self.wait_cut_short = true;
                self.soft = direction.is_none().then_some(SoftDrop { frames_to_step: 3, rows: 0 });
                false
            }
            (Action::Left | Action::Right, _) if scene.held.down => false,
            (Action::Left | Action::Right, Some(dx)) => {
                self.das = if scene.field.fits(falling.piece.moved(dx, 0)) { 0 } else { DAS_CHARGED };
                true
            }
            _ => true,
        }
    }

    pub fn run(&mut self, falling: &mut Falling, scene: &Scene) -> Moved {
        self.soft = self.soft.filter(|_| scene.held.down && scene.held.direction().is_none());
        let frame = frame_at(scene.now);
        if std::mem::replace(&mut self.frame, frame) == frame || time_of_frame(frame) != scene.now {
            return Moved::default();
        }
        if let Some(dx) = shifting(scene) {
            self.das = self.das.saturating_add(1);
            if self.das >= DAS_CHARGED {
                self.das = if falling.shift(dx, &scene.field, &scene.physics) { DAS_AFTER_SHIFT } else { DAS_CHARGED };
            }
        }
        let soft_steps = self.soft.as_mut().is_some_and(|soft| {
            let steps = soft.frames_to_step <= 1;
            soft.frames_to_step = if steps { 2 } else { soft.frames_to_step - 1 };
            steps
        });
        if !soft_steps && self.gravity_frame(scene).is_none_or(|due| due > frame) {
            return Moved::default();
        }
        self.last_step = frame;
        if !falling.fall(&scene.field, &scene.physics) {
            return Moved { locks: true, soft_rows: self.soft.map_or(0, |soft| soft.rows.into()) };
        }
        if let Some(soft) = &mut self.soft {
            soft.rows = soft.rows.saturating_add(1);
        }
        Moved::default()
    }

    fn gravity_frame(&self, scene: &Scene) -> Option<u64> {
        let earliest = if self.wait_cut_short || self.last_step > 0 { 0 } else { FIRST_PIECE_WAIT + 1 };
        scene.gravity.then(|| (self.last_step + nes_frames_per_row(scene.level)).max(earliest))
    }

    pub fn deadline(&self, falling: &Falling, scene: &Scene) -> Option<Ticks> {
        let shift_counts = |dx| self.das < DAS_CHARGED || scene.field.fits(falling.piece.moved(dx, 0));
        let next = frame_at(scene.now) + 1;
        let is_busy = self.soft.is_some() || shifting(scene).is_some_and(shift_counts);
        let frame = if is_busy { Some(next) } else { self.gravity_frame(scene) };
        frame.map(|frame| time_of_frame(frame.max(next)))
    }
}

/// Holding Down stops shifts.
fn shifting(scene: &Scene) -> Option<i8> {
    scene.held.direction().filter(|_| !scene.held.down)
}

pub fn next_spawn(locked: Piece, cleared: bool, now: Ticks) -> Ticks {
    let frame = frame_at(now);
    // The clear takes five steps, each on a frame whose number is a multiple of four.
    let after_clear = if cleared { (frame / 4 + 5) * 4 } else { frame };
    let entry_delay = (10 + 2 * ((locked.y as u64 + 2) / 4)).min(18);
    time_of_frame(after_clear + entry_delay)
}
