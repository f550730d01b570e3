//! The protocol commands that many tests send.

use serde_json::{Value, json};

/// Returns a command that has no field but its type.
pub fn command(name: &str) -> Value {
    json!({"type": name})
}

pub fn input(action: &str) -> Value {
    json!({"type": "input", "action": action})
}

pub fn inputs(actions: &[&str]) -> Value {
    json!({"type": "input", "actions": actions})
}

pub fn advance(ms: u64) -> Value {
    json!({"type": "advance", "ms": ms})
}

/// Returns a command that drops pieces in the middle until the game is over.
pub fn top_out() -> Value {
    inputs(&["hard_drop"; 40])
}

/// Returns a command that starts a game which can enter the high scores.
pub fn ranked_game(seed: u64) -> Value {
    json!({"type": "new_game", "clock": "realtime", "record": true, "seed": seed})
}
