//! What an engine says about itself.

use super::struct_macro::message_structs;
use crate::types::Action;
use crate::types::serde_helpers::known_items;

message_structs! {
    /// The engine's first line.
    pub struct Hello {
        /// The version of the protocol.
        pub protocol: u64,
        /// It rises with each release that adds to the protocol. The first release sends none, which means 0.
        #[serde(default)]
        pub revision: u64,
        /// The engine's name and version.
        pub engine: String,
        /// The names of the rule sets.
        pub rules: Vec<String>,
        /// The names of the modes.
        pub modes: Vec<String>,
        /// What a menu needs to know of each of `rules`.
        pub rule_details: Vec<RuleDetails>,
        /// What a menu needs to know of each of `modes`.
        pub mode_details: Vec<ModeDetails>,
        /// Where this engine listens.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub socket: Option<String>,
    }

    /// What a menu needs to know of a rule set.
    pub struct RuleDetails {
        /// The name that `new_game` takes.
        pub name: String,
        /// A line about it, for a player.
        pub summary: String,
        /// The lowest starting level.
        pub min_level: u64,
        /// The highest starting level.
        pub max_level: u64,
        /// The actions that it has.
        #[serde(deserialize_with = "known_items")]
        pub actions: Vec<Action>,
    }

    /// What a menu needs to know of a mode.
    pub struct ModeDetails {
        /// The name that `new_game` takes.
        pub name: String,
        /// A line about it, for a player.
        pub summary: String,
        /// Whether the clock decides the result.
        pub timed: bool,
        /// `score` or `time_ms`. Absent if the mode never ranks.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ranks_by: Option<String>,
    }
}
