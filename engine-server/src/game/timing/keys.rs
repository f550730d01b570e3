//! The keys that repeat while they are held, and the player's settings for how they do.

use minoline_protocol::commands;
use minoline_protocol::types::Action;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// Delayed auto shift (DAS) is the wait before a held shift first repeats.
    pub das_ms: u16,
    /// The auto repeat rate (ARR) is the time between repeats. With 0 the piece goes to the wall at once.
    pub arr_ms: u16,
    /// A held soft drop is this many times as fast as gravity. With 0 it is instant.
    pub soft_drop_factor: u16,
}

impl Default for Handling {
    fn default() -> Self {
        Self {
            das_ms: commands::Handling::DEFAULT_DAS_MS as u16,
            arr_ms: commands::Handling::DEFAULT_ARR_MS as u16,
            soft_drop_factor: commands::Handling::DEFAULT_SOFT_DROP_FACTOR as u16,
        }
    }
}

/// Only the shifts and the soft drop repeat, so no other key ever counts as held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeldKeys {
    pub left: bool,
    pub right: bool,
    /// When both shifts are held, the one that was pressed last wins.
    pub right_is_latest: bool,
    pub down: bool,
}

impl HeldKeys {
    pub fn is_held(&self, action: Action) -> bool {
        match action {
            Action::Left => self.left,
            Action::Right => self.right,
            Action::SoftDrop => self.down,
            _ => false,
        }
    }

    pub fn press(&mut self, action: Action) {
        match action {
            Action::Left => {
                self.left = true;
                self.right_is_latest = false;
            }
            Action::Right => {
                self.right = true;
                self.right_is_latest = true;
            }
            Action::SoftDrop => self.down = true,
            _ => {}
        }
    }

    pub fn release(&mut self, action: Action) {
        match action {
            Action::Left => self.left = false,
            Action::Right => self.right = false,
            Action::SoftDrop => self.down = false,
            _ => {}
        }
    }

    /// Returns the way in which the keys push the piece: -1 for left and 1 for right.
    pub fn direction(&self) -> Option<i8> {
        let right_wins = self.right && (self.right_is_latest || !self.left);
        if right_wins {
            Some(1)
        } else if self.left {
            Some(-1)
        } else {
            None
        }
    }
}
