//! What an engine says about itself.

use super::struct_macro::message_structs;
use crate::types::Action;
use crate::types::serde_helpers::known_items;

message_structs! {
    /// The engine's first line.
    pub struct Hello {
        /// The version of the protocol.
        pub protocol: u64,
        /// It rises with each release that changes the protocol.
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
        /// The levels at which the engine's own bot plays, the weakest first.
        #[serde(default)]
        pub bot_levels: Vec<BotLevel>,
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
        /// True if no match can be played under it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub solo_only: bool,
    }

    /// What a menu needs to know of a level of the bot.
    pub struct BotLevel {
        /// The number that `new_match` takes.
        pub level: u64,
        /// Its average pace.
        pub pieces_per_second: f64,
    }

    /// What a menu needs to know of a mode.
    pub struct ModeDetails {
        /// The name that `new_game` takes.
        pub name: String,
        /// A line about it, for a player.
        pub summary: String,
        /// Whether the clock decides the result.
        pub timed: bool,
        /// `score`, `time_ms` (the shortest), `survival_ms` (the longest `time_ms`) or `max_combo`.
        /// Absent if the mode never ranks.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ranks_by: Option<String>,
        /// The numbers of lines that it can be played to, if there is a choice.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub lengths: Vec<u64>,
        /// The one of `lengths` that is played unless another is asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub default_length: Option<u64>,
        /// The rule sets that cannot play it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub not_with_rules: Vec<String>,
    }
}
