//! What a game tells its timers, and what they tell it in return.

use super::keys::{Handling, HeldKeys};
use crate::game::board::Field;
use crate::game::movegen::{Falling, Physics};
use crate::game::rules::Speed;
use crate::game::time::Ticks;

/// All that the timers may know of the game at one moment.
pub struct Context {
    pub field: Field,
    pub physics: Physics,
    pub now: Ticks,
    /// This is what is left of the countdown, during which `now` stands at zero.
    pub countdown: Ticks,
    pub speed: Speed,
    pub level: u64,
    pub has_gravity: bool,
    pub lock_delay: Ticks,
    pub held: HeldKeys,
    pub handling: Handling,
}

impl Context {
    pub fn can_shift(&self, falling: &Falling, dx: i8) -> bool {
        self.field.fits(falling.piece.moved(dx, 0))
    }
}

/// What the game must do after the timers have moved the piece.
#[derive(Default)]
pub struct Effect {
    pub locks: bool,
    /// These rows of soft drop earn points.
    pub soft_drop_rows: u64,
}
