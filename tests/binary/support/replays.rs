//! Recorded games for tests to start from.

use serde_json::{Value, json};

use super::assertions::{integer, string};
use super::commands::{command, inputs, ranked_game, top_out};
use super::home::Home;
use super::peer::Peer;

/// The keys for three pieces: one to the left, one in the middle and one to the right.
pub const THREE_PIECES: [&[&str]; 3] = [
    &["left", "left", "left", "hard_drop"],
    &["hold", "rotate_cw", "hard_drop"],
    &["right", "right", "right", "hard_drop"],
];

pub struct FinishedGame {
    pub last_state: Value,
    /// The path of its replay inside the home.
    pub file: String,
}

/// Plays a ranked game to its end. Its replay has taps, a hold, and a held key that repeats.
pub fn finished_game(home: &Home) -> FinishedGame {
    let mut engine = home.engine();
    engine.call(ranked_game(5));
    for actions in THREE_PIECES {
        engine.call(inputs(actions));
    }
    engine.call(json!({"type": "press", "action": "left"}));
    engine.await_state(|state| integer(&state["piece"]["x"]) < 3);
    engine.call(top_out());

    let last_state = engine.state().clone();
    FinishedGame { file: replay_file(&last_state), last_state }
}

/// Returns the path, inside the home, of the replay of a game that is being recorded.
pub fn replay_file(state: &Value) -> String {
    format!("replays/{}.jsonl", string(&state["replay"]))
}

/// Continues the first game that the engine lists as unfinished, and returns its state.
pub fn continue_unfinished(engine: &mut Peer) -> Value {
    let unfinished = engine.call(command("unfinished"));
    engine.call(json!({"type": "continue", "replay": unfinished["replays"][0]["replay"]}));
    engine.state().clone()
}

/// Returns the first line of the replay of a game of `modern` that a person began.
pub fn replay_header(mode: &str) -> Value {
    json!({
        "type": "new_game",
        "version": 1,
        "seed": 1,
        "rules": "modern",
        "mode": mode,
        "player": "tester",
        "recorded_clock": "realtime",
    })
}
