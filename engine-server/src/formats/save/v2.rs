//! Version 2 of the save format: all of version 1, and an `extension` for the options that change the play.
//! A game that uses none of them is saved as version 1. Every time is in ticks, as it is there.

use minoline_protocol::commands::{DirectionChange, Initial};
use minoline_protocol::types::Action;
use serde::{Deserialize, Serialize};

use crate::game::HandlingOptions;
use crate::game::parts::{InitialKeys, Parts, TurnAndHold};

pub const VERSION: u64 = 2;

/// A save has this field beside those of version 1.
pub const FIELD: &str = "extension";

/// The default is what a game has that uses no option.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Extension {
    steady_level: bool,
    relaxed: bool,
    handling: Option<Handling>,
    early_keys: Keys,
    keys_down: Keys,
    resume_countdown: Option<u64>,
    no_drop_until: Option<u64>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Handling {
    soft_drop_carries: bool,
    initial_turn: Initial,
    initial_hold: Initial,
    das_cut_ms: u16,
    direction_change: DirectionChange,
    drop_guard_ms: u16,
    drop_gap_ms: u16,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Keys {
    turn: Option<Action>,
    hold: bool,
}

impl Extension {
    /// Returns None if version 1 can hold the game.
    pub fn of(parts: &Parts) -> Option<Self> {
        let InitialKeys { early, down } = parts.initial_keys;
        let extension = Self {
            steady_level: parts.description.steady_level,
            relaxed: parts.description.relaxed,
            handling: if parts.handling.has_options() { Some(Handling::of(parts.handling.options)) } else { None },
            early_keys: Keys { turn: early.turn, hold: early.hold },
            keys_down: Keys { turn: down.turn, hold: down.hold },
            resume_countdown: parts.resume_countdown,
            no_drop_until: parts.no_drop_until,
        };
        if extension == Self::default() { None } else { Some(extension) }
    }

    pub fn add_to(self, parts: &mut Parts) {
        parts.description.steady_level = self.steady_level;
        parts.description.relaxed = self.relaxed;
        if let Some(handling) = self.handling {
            parts.handling.options = handling.into_options();
        }
        parts.initial_keys = InitialKeys {
            early: TurnAndHold { turn: self.early_keys.turn, hold: self.early_keys.hold },
            down: TurnAndHold { turn: self.keys_down.turn, hold: self.keys_down.hold },
        };
        parts.resume_countdown = self.resume_countdown;
        parts.no_drop_until = self.no_drop_until;
    }
}

impl Handling {
    fn of(options: HandlingOptions) -> Self {
        Self {
            soft_drop_carries: options.soft_drop_carries,
            initial_turn: options.initial_turn,
            initial_hold: options.initial_hold,
            das_cut_ms: options.das_cut_ms,
            direction_change: options.direction_change,
            drop_guard_ms: options.drop_guard_ms,
            drop_gap_ms: options.drop_gap_ms,
        }
    }

    fn into_options(self) -> HandlingOptions {
        HandlingOptions {
            soft_drop_carries: self.soft_drop_carries,
            initial_turn: self.initial_turn,
            initial_hold: self.initial_hold,
            das_cut_ms: self.das_cut_ms,
            direction_change: self.direction_change,
            drop_guard_ms: self.drop_guard_ms,
            drop_gap_ms: self.drop_gap_ms,
        }
    }
}
