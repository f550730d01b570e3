//! The table `[handling]`, which says how keys act. Its names are those of the protocol.

use minoline_protocol::commands::{self, Handling};
use serde::{Deserialize, Deserializer, Serialize};

use super::readers::{name_in_any_case, number_between};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HandlingSettings {
    #[serde(deserialize_with = "handling_value")]
    pub das_ms: u64,
    #[serde(deserialize_with = "handling_value")]
    pub arr_ms: u64,
    #[serde(deserialize_with = "handling_value")]
    pub das_cut_ms: u64,
    #[serde(deserialize_with = "name_in_any_case")]
    pub direction_change: DirectionChange,
    #[serde(deserialize_with = "handling_value")]
    pub soft_drop_factor: u64,
    pub soft_drop_carries: bool,
    #[serde(deserialize_with = "name_in_any_case")]
    pub initial_turn: Initial,
    #[serde(deserialize_with = "name_in_any_case")]
    pub initial_hold: Initial,
    #[serde(deserialize_with = "handling_value")]
    pub drop_guard_ms: u64,
    #[serde(deserialize_with = "handling_value")]
    pub drop_gap_ms: u64,
}

/// Held keys act as the protocol's defaults say, so a tuned DAS feels the same without the other options.
/// The initial actions and the guards are on, because they only save keys that would be lost or do harm.
impl Default for HandlingSettings {
    fn default() -> Self {
        Self {
            das_ms: Handling::DEFAULT_DAS_MS,
            arr_ms: Handling::DEFAULT_ARR_MS,
            das_cut_ms: 0,
            direction_change: DirectionChange::Keep,
            soft_drop_factor: Handling::DEFAULT_SOFT_DROP_FACTOR,
            soft_drop_carries: true,
            initial_turn: Initial::Tap,
            initial_hold: Initial::Tap,
            drop_guard_ms: 100,
            drop_gap_ms: 60,
        }
    }
}

impl From<HandlingSettings> for Handling {
    fn from(settings: HandlingSettings) -> Self {
        let mut handling = Self::default();
        handling.das_ms = Some(settings.das_ms);
        handling.arr_ms = Some(settings.arr_ms);
        handling.das_cut_ms = Some(settings.das_cut_ms);
        handling.direction_change = Some(settings.direction_change.into());
        handling.soft_drop_factor = Some(settings.soft_drop_factor);
        handling.soft_drop_carries = Some(settings.soft_drop_carries);
        handling.initial_turn = Some(settings.initial_turn.into());
        handling.initial_hold = Some(settings.initial_hold.into());
        handling.drop_guard_ms = Some(settings.drop_guard_ms);
        handling.drop_gap_ms = Some(settings.drop_gap_ms);
        handling
    }
}

/// Which keys turn or hold a piece as it appears.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Initial {
    Off,
    Tap,
    Held,
}

impl From<Initial> for commands::Initial {
    fn from(initial: Initial) -> Self {
        match initial {
            Initial::Off => Self::Off,
            Initial::Tap => Self::Tap,
            Initial::Held => Self::Held,
        }
    }
}

/// What a change of direction does to the charge of a held key.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DirectionChange {
    Keep,
    Cancel,
    Carry,
}

impl From<DirectionChange> for commands::DirectionChange {
    fn from(change: DirectionChange) -> Self {
        match change {
            DirectionChange::Keep => Self::Keep,
            DirectionChange::Cancel => Self::Cancel,
            DirectionChange::Carry => Self::Carry,
        }
    }
}

fn handling_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    number_between(0, Handling::MAX, deserializer)
}
