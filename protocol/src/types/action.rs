//! What a key can do.

use serde::{Deserialize, Serialize};

/// What a key does. A game has only the actions that its state lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all, and a comment on each would bloat the schema")]
pub enum Action {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    RotateCw,
    RotateCcw,
    #[serde(rename = "rotate_180")]
    Rotate180,
    Hold,
    Undo,
}

impl Action {
    /// Every action that this release knows.
    pub const ALL: &[Action] = &[
        Self::Left,
        Self::Right,
        Self::SoftDrop,
        Self::HardDrop,
        Self::RotateCw,
        Self::RotateCcw,
        Self::Rotate180,
        Self::Hold,
        Self::Undo,
    ];

    /// The action's name in the protocol.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
            Self::SoftDrop => "soft_drop",
            Self::HardDrop => "hard_drop",
            Self::RotateCw => "rotate_cw",
            Self::RotateCcw => "rotate_ccw",
            Self::Rotate180 => "rotate_180",
            Self::Hold => "hold",
            Self::Undo => "undo",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_has_its_wire_name() {
        for action in Action::ALL {
            assert_eq!(serde_json::to_value(action).unwrap(), action.name());
        }
    }
}
