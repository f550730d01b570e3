//! What a save of version 2 has beside the fields of version 1.

use minoline_protocol::commands::{DirectionChange, Initial};
use minoline_protocol::types::Action;
use serde::{Deserialize, Serialize};

use super::described::Described;
use super::editing::Editing;
use super::finesse::Finesse;
use super::progress::Progress;
use crate::formats::first_release;
use crate::formats::save::error::{SaveError, require};
use crate::game::parts::{InitialKeys, Parts, TurnAndHold};
use crate::game::{Description, HandlingOptions};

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
    described: Option<Described>,
    /// There is one for each position of the history, and then one for the present position.
    progress: Option<Vec<Progress>>,
    editing: Option<Editing>,
    finesse: Option<Finesse>,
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
    #[serde(default)]
    strict_finesse: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Keys {
    turn: Option<Action>,
    hold: bool,
}

impl Extension {
    /// Returns None if version 1 can hold the game. From that version alone it would get the description `plain`.
    pub fn of(parts: &Parts, plain: Option<&Description>) -> Option<Self> {
        let described = Described::of(&parts.description);
        let is_plain = first_release::has_mode_and_level(&parts.description)
            && plain.is_some_and(|plain| Described::of(plain) == described);

        let InitialKeys { early, down } = parts.initial_keys;
        let extension = Self {
            steady_level: parts.description.steady_level,
            relaxed: parts.description.relaxed,
            handling: if parts.handling.has_options() { Some(Handling::of(parts.handling.options)) } else { None },
            early_keys: Keys { turn: early.turn, hold: early.hold },
            keys_down: Keys { turn: down.turn, hold: down.hold },
            resume_countdown: parts.resume_countdown,
            no_drop_until: parts.no_drop_until,
            described: if is_plain { None } else { Some(described) },
            progress: Progress::of_all_positions(parts),
            editing: Editing::of(parts),
            finesse: None,
        };
        // Nearly every game has keystrokes, so they alone do not keep it from the first release.
        if extension == Self::default() {
            return None;
        }
        Some(Self { finesse: Some(Finesse::of(parts)), ..extension })
    }

    /// This comes first, because the boards and the piece are read by the description.
    pub fn add_to_description(&self, description: &mut Description) -> Result<(), SaveError> {
        description.steady_level = self.steady_level;
        description.relaxed = self.relaxed;
        match &self.described {
            Some(described) => described.apply_to(description),
            None => Ok(()),
        }
    }

    pub fn add_to(self, parts: &mut Parts) -> Result<(), SaveError> {
        if let Some(handling) = self.handling {
            parts.handling.options = handling.into_options();
        }
        parts.initial_keys = InitialKeys {
            early: TurnAndHold { turn: self.early_keys.turn, hold: self.early_keys.hold },
            down: TurnAndHold { turn: self.keys_down.turn, hold: self.keys_down.hold },
        };
        parts.resume_countdown = self.resume_countdown;
        parts.no_drop_until = self.no_drop_until;
        if let Some(editing) = self.editing {
            editing.add_to(parts)?;
        }
        if let Some(finesse) = self.finesse {
            finesse.add_to(parts)?;
        }

        let Some(all_progress) = self.progress else { return Ok(()) };
        require(all_progress.len() == parts.history.len() + 1, "progress")?;
        let positions = parts.history.iter_mut().chain([&mut parts.position]);
        for (position, progress) in positions.zip(all_progress) {
            progress.apply_to(position, &parts.description.rules)?;
        }
        Ok(())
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
            strict_finesse: options.strict_finesse,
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
            strict_finesse: self.strict_finesse,
        }
    }
}
