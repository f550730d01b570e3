//! What is fixed when a game starts.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Action;
use super::falling::Physics;
use super::modes::{MODES, Mode, VERSUS};
use super::rules::{RULE_SETS, Rules, Scoring};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Options {
    pub rules: &'static Rules,
    pub mode: &'static Mode,
    pub seed: u64,
    pub start_level: u64,
    pub hold: bool,
    pub half_turns: bool,
    pub gravity: bool,
    /// None leaves it to the rule set.
    pub ghost: Option<bool>,
    pub piece_limit: Option<u64>,
}

impl Options {
    /// The rule set and the mode as they are, from the lowest level.
    pub fn new(rules: &'static Rules, mode: &'static Mode, seed: u64) -> Self {
        Self {
            rules,
            mode,
            seed,
            start_level: *rules.start_levels.start(),
            hold: rules.hold,
            half_turns: rules.half_turns,
            gravity: mode.gravity,
            ghost: None,
            piece_limit: None,
        }
    }

    pub fn allows(&self, action: Action) -> bool {
        match action {
            Action::Left | Action::Right | Action::SoftDrop | Action::RotateCw => true,
            Action::HardDrop => self.rules.hard_drop,
            Action::RotateCcw => self.rules.counter_clockwise,
            Action::Rotate180 => self.half_turns,
            Action::Hold => self.hold,
            Action::Undo => self.mode.undo,
        }
    }

    pub fn level(&self, lines: u64) -> u64 {
        self.rules.levels.level(self.start_level, if self.mode.level_rises { lines } else { 0 })
    }

    pub fn physics(&self, level: u64) -> Physics {
        Physics {
            rules: self.rules,
            half_turns: self.half_turns,
            spins: self.rules.scoring == Scoring::Guideline,
            instant_fall: self.gravity && self.rules.speed.is_instant(level),
        }
    }
}

/// A save holds a rule set or a mode as its name.
macro_rules! saved_by_name {
    ($type:ty, $all:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name)
            }
        }

        impl<'de> Deserialize<'de> for &'static $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = String::deserialize(deserializer)?;
                $all.find(|known| known.name == name).ok_or_else(|| D::Error::custom("unknown rule set or mode"))
            }
        }
    };
}

saved_by_name!(Rules, RULE_SETS.into_iter());
saved_by_name!(Mode, MODES.into_iter().chain([&VERSUS]));
