//! Tests of `fork`, `save` and `load` in a match.

use serde_json::{Value, json};

use crate::support::*;

fn start_match(peer: &mut Peer) {
    let setup = json!({"board": {"0": "GGGG..GGGG", "1": "GGGG..GGGG", "2": "G........."}, "queue": "O"});
    peer.call(json!({"type": "new_match", "player": "one", "opponent": "two", "seed": 1, "setup": setup}));
}

/// Returns a state without the numbers by which a copy differs from its original.
fn play_of(peer: &Peer, game: u64) -> Value {
    let mut state = peer.state_of(game).clone();
    for field in ["id", "opponent", "custom"] {
        state["match"][field].take();
    }
    state
}

#[test]
fn a_fork_and_a_loaded_save_go_on_as_the_match_does() {
    let home = Home::new();
    let mut engine = home.engine();
    start_match(&mut engine);
    engine.call(input("hard_drop"));
    assert_eq!(engine.state_of(2)["match"]["pending"], 1);

    assert_eq!(engine.call(command("fork"))["game"], 3);
    let saved = engine.call(command("save"));
    assert_eq!(saved["game"], 1);
    assert_eq!(engine.call(json!({"type": "load", "save": saved["save"]}))["game"], 5);

    for first in [1, 3, 5] {
        engine.call(json!({"type": "input", "game": first, "action": "left", "advance_ms": 600}));
        engine.call(json!({"type": "input", "game": first + 1, "action": "left"}));
        engine.call(json!({"type": "input", "game": first + 1, "actions": vec!["hard_drop"; 40]}));
    }
    assert_eq!(engine.state_of(1)["outcome"], "won");
    assert_eq!(engine.state_of(2)["match"]["received"], 1);
    for copy in [3, 5] {
        assert_eq!(play_of(&engine, copy), play_of(&engine, 1));
        assert_eq!(play_of(&engine, copy + 1), play_of(&engine, 2));
        assert_has(&engine.refused(json!({"type": "rematch", "game": copy}), "not_allowed"), "only one round");
        engine.call(json!({"type": "close", "game": copy}));
    }
    assert_eq!(engine.call(command("list"))["games"].as_array().unwrap().len(), 2);
}

#[test]
fn the_reply_is_the_copy_of_the_game_that_was_named() {
    let home = Home::new();
    let mut engine = home.engine();
    start_match(&mut engine);

    let copy = engine.call(json!({"type": "fork", "game": 2, "seed": 9}));
    assert_eq!(copy["state"]["player"], "two");
    assert_eq!(engine.state_of(integer(&copy["state"]["match"]["opponent"]) as u64)["player"], "one");

    let alone = engine.call(json!({"type": "fork", "game": 2, "practice": true}));
    assert_eq!(alone["state"]["player"], "two");
    assert_eq!(alone["state"]["match"], Value::Null);
}

#[test]
fn nobody_else_can_copy_a_live_match_or_its_copy() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut owner = home.connect();
    start_match(&mut owner);
    owner.call(command("fork"));
    owner.call(command("new_match"));
    owner.refused(command("save"), "hidden");

    let mut other = home.connect();
    for game in 1..=4 {
        other.refused(json!({"type": "save", "game": game}), "hidden");
        other.refused(json!({"type": "fork", "game": game, "practice": true}), "hidden");
    }
}

#[test]
fn a_finished_match_is_copied_one_game_at_a_time() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two"}));
    engine.call(command("forfeit"));

    let save = engine.call(command("save"))["save"].take();
    assert_eq!(save["match"], Value::Null);
    for copying in [command("fork"), json!({"type": "load", "save": save})] {
        let state = engine.call(copying)["state"].take();
        assert_eq!(state["outcome"], "forfeit");
        assert_eq!(state["match"], Value::Null);
    }
}
