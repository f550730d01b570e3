//! What the bot plays for, and the rules as far as it reckons with them.

use crate::game::{AttackTable, Game, GarbageRules, Goal, Physics, Size, TimeCosts};

/// A piece takes this long in a game that does not say.
pub const USUAL_PACE_MS: u64 = 500;

/// A frontend may state any pace. At this one no cost matters any more, and none can overflow.
const SLOWEST_PACE_MS: u64 = 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// To top the opponent out. Values are lines of attack.
    Versus,
    /// To clear the garbage with the fewest pieces. Values are pieces.
    Dig,
}

#[derive(Clone)]
pub struct Terms {
    pub aim: Aim,
    pub size: Size,
    pub physics: Physics,
    pub has_hold: bool,
    /// Whether there are spins, combos, back-to-back clears and perfect clears.
    pub has_bonuses: bool,
    pub attack: AttackTable,
    pub garbage: GarbageRules,
    pub costs: TimeCosts,
    /// A piece takes this long before its `costs`.
    pub pace_ms: u64,
    /// If this is false, garbage comes unannounced.
    pub sees_pending: bool,
}

impl Terms {
    pub fn of(game: &Game, pace_ms: u64) -> Self {
        let description = game.description();
        let rules = &description.rules;
        Self {
            aim: if let Goal::Garbage(_) = description.mode.goal { Aim::Dig } else { Aim::Versus },
            size: rules.size,
            physics: game.physics(),
            has_hold: rules.hold,
            has_bonuses: rules.has_bonuses(),
            attack: rules.attack.clone(),
            garbage: rules.garbage,
            costs: rules.costs,
            pace_ms: pace_ms.clamp(1, SLOWEST_PACE_MS),
            sees_pending: true,
        }
    }

    /// Returns the time that an ordinary piece takes: it makes three moves, and now and then a soft drop or a clear.
    pub fn usual_piece_ms(&self) -> u64 {
        self.pace_ms + 3 * self.costs.move_ms + 2 * self.costs.soft_drop_ms + self.costs.clear_ms / 5
    }

    /// Whether the costs take up enough of the time to call for another style of play.
    pub fn is_costly(&self) -> bool {
        2 * self.usual_piece_ms() > 3 * self.pace_ms
    }
}
