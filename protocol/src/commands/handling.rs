//! A player's settings for how keys act.

use serde::{Deserialize, Serialize};

use super::struct_macro::all_optional;

all_optional! {
    /// How keys act. What is absent stays as it is. As a command it is `set_handling`.
    pub struct Handling {
        /// The wait before a held key first repeats.
        pub das_ms: Option<u64>,
        /// The time between repeats. 0 goes to the wall at once.
        pub arr_ms: Option<u64>,
        /// A held soft drop falls this many times as fast. 0 is instant.
        pub soft_drop_factor: Option<u64>,
        /// Whether a held soft drop goes on with the next piece. The default is true.
        pub soft_drop_carries: Option<bool>,
        /// Which keys turn a piece as it appears. The default is `off`.
        pub initial_turn: Option<Initial>,
        /// Which keys hold a piece as it appears. The default is `off`.
        pub initial_hold: Option<Initial>,
        /// A held shift does not repeat for this long after a piece appears or turns. The default is 0.
        pub das_cut_ms: Option<u64>,
        /// What a change of direction does to the charge of a held shift. The default is `keep`.
        pub direction_change: Option<DirectionChange>,
        /// A hard drop is blocked for this long after a piece has locked by itself. The default is 0.
        pub drop_guard_ms: Option<u64>,
        /// A hard drop is blocked for this long after a hard drop. The default is 0.
        pub drop_gap_ms: Option<u64>,
    }
}

impl Handling {
    /// The `das_ms` of a game that does not set it.
    pub const DEFAULT_DAS_MS: u64 = 167;
    /// The `arr_ms` of a game that does not set it.
    pub const DEFAULT_ARR_MS: u64 = 33;
    /// The `soft_drop_factor` of a game that does not set it.
    pub const DEFAULT_SOFT_DROP_FACTOR: u64 = 20;
    /// The upper limit of each number.
    pub const MAX: u64 = 10_000;
}

/// Which keys act on a piece as it appears: none if `off`; with `tap`, one that was pressed while no
/// piece could move; with `held`, also one that is still down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the comment on the type covers them")]
pub enum Initial {
    #[default]
    Off,
    Tap,
    Held,
}

/// While both shifts are held: with `keep` each has its own charge, with `cancel` the charge starts over
/// whenever the direction changes, and with `carry` the new direction takes it over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the comment on the type covers them")]
pub enum DirectionChange {
    #[default]
    Keep,
    Cancel,
    Carry,
}
