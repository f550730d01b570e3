//! What a move is judged by.

use serde::{Deserialize, Serialize};

/// What the coach takes a player to play for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the manual's page on the coach describes them")]
pub enum Aim {
    #[default]
    Attack,
    Points,
    Lines,
    Dig,
    Combo,
}

impl Aim {
    /// Every aim.
    pub const ALL: &[Self] = &[Self::Attack, Self::Points, Self::Lines, Self::Dig, Self::Combo];

    /// The name that it has in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Points => "points",
            Self::Lines => "lines",
            Self::Dig => "dig",
            Self::Combo => "combo",
        }
    }
}
