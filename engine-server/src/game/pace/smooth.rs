//! Timing by exact deadlines, with the player's own handling.

use serde::{Deserialize, Serialize};

use super::{Moved, Scene};
use crate::game::Action;
use crate::game::falling::Falling;
use crate::game::piece::Piece;
use crate::game::rules::Locking;
use crate::game::time::{MILLISECOND, Ticks};

const LOCK_DELAY: Ticks = 500 * MILLISECOND;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Smooth {
    fall: Beat,
    /// The beat of a held soft drop, which stands in for gravity's.
    soft: Option<Beat>,
    /// The repeats of the left and the right key. Each keeps its charge while the other wins.
    repeats: [Beat; 2],
    /// Where the piece rests, and when it locks if it stays there.
    rest: Option<(Piece, Ticks)>,
}

/// The next of a series of evenly spaced moments. Those with nothing to do are slept through
/// and the series keeps its phase, so keys never change how fast a piece falls.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Beat(Ticks);

impl Beat {
    /// Whether a beat falls on `now`. Moves on to the first one after it.
    fn strikes(&mut self, period: Ticks, now: Ticks) -> bool {
        if self.0 > now {
            return false;
        }
        let past = (now - self.0) % period;
        self.0 = now - past + period;
        past == 0
    }
}

fn row_time(scene: &Scene) -> Ticks {
    scene.physics.rules.speed.row_time(scene.level)
}

/// None for an instant soft drop.
fn soft_row_time(scene: &Scene) -> Option<Ticks> {
    row_time(scene).checked_div(scene.handling.soft_drop_factor.into()).map(|time| time.max(1))
}

impl Smooth {
    pub fn spawned(&mut self, scene: &Scene) {
        self.fall = Beat(scene.now + row_time(scene));
        self.rest = None;
        // With no lock delay, a soft drop that carried over would throw piece after piece.
        let carries = scene.held.down && scene.physics.rules.locking == Locking::AfterDelay;
        self.soft = carries.then(|| Beat(scene.now + soft_row_time(scene).unwrap_or(0)));
    }

    pub fn pressed(&mut self, action: Action, scene: &Scene) -> bool {
        let charged = (scene.now + u64::from(scene.handling.das_ms) * MILLISECOND).saturating_sub(scene.countdown);
        match action {
            Action::Left => self.repeats[0] = Beat(charged),
            Action::Right => self.repeats[1] = Beat(charged),
            Action::SoftDrop => self.soft = Some(Beat(scene.now + soft_row_time(scene).unwrap_or(0))),
            _ => {}
        }
        true
    }

    pub fn run(&mut self, falling: &mut Falling, scene: &Scene) -> Moved {
        let Scene { field, physics, now, .. } = scene;
        let mut moved = Moved::default();
        self.soft = self.soft.filter(|_| scene.held.down);
        // A fall can open the way for a shift that is due, and a shift for a fall.
        loop {
            let before = falling.piece;
            self.repeat_shift(falling, scene);
            let gravity_strikes = self.fall.strikes(row_time(scene), *now) && scene.gravity;
            let (strikes, is_soft) = match (&mut self.soft, soft_row_time(scene)) {
                (Some(soft), Some(period)) => (soft.strikes(period, *now), true),
                (Some(_), None) if !falling.is_grounded(field) => {
                    moved.soft_rows += falling.sink(field, physics);
                    (false, true)
                }
                _ => (gravity_strikes, false),
            };
            if strikes && falling.fall(field, physics) {
                moved.soft_rows += u64::from(is_soft);
            } else if strikes {
                moved.locks = physics.rules.locking == Locking::WhenFallIsBlocked;
            }
            if moved.locks || falling.piece == before {
                break;
            }
        }
        if physics.rules.locking == Locking::AfterDelay {
            let same_rest = self.rest.filter(|&(piece, _)| piece == falling.piece);
            self.rest = same_rest.or_else(|| falling.is_grounded(field).then_some((falling.piece, now + LOCK_DELAY)));
            moved.locks = falling.is_spent(field) || self.rest.is_some_and(|(_, at)| at <= *now);
        }
        moved
    }

    fn repeat_shift(&mut self, falling: &mut Falling, scene: &Scene) {
        let Some(dx) = scene.held.direction() else { return };
        let beat = &mut self.repeats[usize::from(dx > 0)];
        let shifts = match u64::from(scene.handling.arr_ms) * MILLISECOND {
            0 if beat.0 <= scene.now => usize::MAX,
            0 => 0,
            period => beat.strikes(period, scene.now).into(),
        };
        for _ in 0..shifts {
            if falling.is_spent(&scene.field) || !falling.shift(dx, &scene.field, &scene.physics) {
                break;
            }
        }
    }

    pub fn deadline(&self, falling: &Falling, scene: &Scene) -> Option<Ticks> {
        let direction = scene.held.direction().filter(|&dx| scene.field.fits(falling.piece.moved(dx, 0)));
        let repeat = direction.map(|dx| self.repeats[usize::from(dx > 0)].0);
        let soft = self.soft.filter(|_| scene.handling.soft_drop_factor > 0);
        let fall = soft.or(scene.gravity.then_some(self.fall)).map(|beat| beat.0);
        // A piece that rests has its lock ahead of it and no fall.
        repeat.into_iter().chain(self.rest.map(|(_, at)| at).or(fall)).min()
    }
}
