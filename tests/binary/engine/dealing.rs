//! Tests of which pieces a game gets, under each replay version and in a fork.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

/// Returns the first two pieces of `classic`, over enough seeds to meet every pair that can come.
fn opening_pairs(version: Option<u64>) -> BTreeSet<String> {
    let home = Home::new();
    let mut engine = home.engine();
    let mut pairs = BTreeSet::new();
    for seed in 0..400 {
        engine.call(json!({"type": "new_game", "rules": "classic", "seed": seed, "version": version}));
        let state = engine.state();
        pairs.insert(format!("{}{}", string(&state["piece"]["type"]), string(&state["next"][0])));
    }
    pairs
}

#[test]
fn classic_opens_as_the_nes_does_unless_version_1_is_asked_for() {
    let corrected = opening_pairs(None);
    assert_eq!(corrected.len(), 17, "{corrected:?}");
    assert_eq!(opening_pairs(Some(2)), corrected);
    assert_eq!(opening_pairs(Some(1)).len(), 9);
}

fn place_pieces(engine: &mut Peer) -> Value {
    engine.call(json!({"type": "advance", "ms": 100}));
    for index in [0, 4, 8, 2] {
        engine.call(json!({"type": "place", "index": index}));
    }
    engine.state()["board"].clone()
}

#[test]
fn a_save_from_before_the_first_piece_keeps_its_version() {
    let home = Home::new();
    let mut engine = home.engine();
    let mut boards = Vec::new();
    for version in [1, 2] {
        engine.call(json!({"type": "new_game", "rules": "classic", "seed": 5, "version": version, "countdown_ms": 50}));
        let saved = engine.call(command("save"));
        let board = place_pieces(&mut engine);

        engine.call(json!({"type": "load", "save": saved["save"]}));
        assert_eq!(place_pieces(&mut engine), board);
        boards.push(board);
    }
    assert_ne!(boards[0], boards[1]);
}

#[test]
fn a_replay_has_the_newest_version_unless_no_other_than_the_first_deals_its_pieces() {
    let home = Home::new();
    let mut engine = home.engine();
    for (rules, asked, written) in [("classic", None, 4), ("classic", Some(1), 1), ("modern", Some(1), 4)] {
        engine.call(json!({"type": "new_game", "rules": rules, "seed": 5, "version": asked, "record": true}));
        place_pieces(&mut engine);
        engine.call(command("forfeit"));

        let file = format!("replays/{}.jsonl", string(&engine.state()["replay"]));
        assert_has(&home.read(&file), &format!("\"version\":{written},"));
        home.run(&format!("minoline replay {file} --verify"));
    }
}

#[test]
fn the_first_piece_of_a_reseeded_practice_game_can_be_undone() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "practice", "seed": 1}));
    engine.call(json!({"type": "input", "action": "hard_drop"}));
    let fork = engine.call(json!({"type": "fork", "seed": 2}));

    engine.call(json!({"type": "input", "game": 2, "actions": ["hard_drop", "undo"]}));
    assert_eq!(*engine.state_of(2), fork["state"]);

    let beyond_the_fork = engine.call(json!({"type": "input", "game": 2, "action": "undo"}));
    assert_eq!(beyond_the_fork["events"][0]["type"], "blocked");
}
