//! What happened during a delta, in order.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Action, Cells, Location, Name, Spin};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A piece became part of the board.
    Lock {
        location: Location,
        cells: Cells,
        spin: Spin,
        finesse_fault: bool,
    },
    /// The piece that just locked filled `rows`.
    Clear {
        lines: u64,
        rows: Vec<u8>,
        spin: Spin,
        combo: u64,
        back_to_back: bool,
        perfect: bool,
        points: u64,
    },
    LevelUp {
        level: u64,
    },
    /// The action changed nothing.
    Blocked {
        action: Action,
    },
    /// The rule set rings the bell.
    Bell,
    /// In a match, a clear cancelled pending garbage and sent the rest.
    Attack {
        cancelled: u64,
        sent: u64,
    },
    /// In a match, garbage entered the board.
    Garbage {
        lines: u64,
    },
    GameOver {
        outcome: Name,
    },
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
