//! Tests of what the state and the events tell a frontend, so that it needs no rule to draw a game.

use serde_json::{Value, json};

use crate::support::*;

/// Starts a game on `rows` rows that lack only their last cell.
fn start_over_well(engine: &mut Peer, rules: &str, rows: u64, queue: &str) {
    let mut board = json!({});
    for row in 0..rows {
        board[row.to_string()] = json!("GGGGGGGGG.");
    }
    engine.call(json!({"type": "new_game", "rules": rules, "setup": {"board": board, "queue": queue}}));
}

fn quad() -> Value {
    inputs(&["rotate_cw", "right", "right", "right", "right", "hard_drop"])
}

fn place(kind: &str, orientation: &str, x: i64, y: i64) -> Value {
    json!({"type": "place", "move": {"location": {"type": kind, "orientation": orientation, "x": x, "y": y}}})
}

#[test]
fn the_lock_deadline_is_sent_only_when_it_changes() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "setup": {"queue": "OO"}}));
    engine.call(advance(100));
    assert_eq!(engine.state()["lock"], Value::Null);

    engine.call(inputs(&["soft_drop"; 19]));
    assert_eq!(engine.state()["lock"], json!({"at_ms": 600, "delay_ms": 500}));
    assert_eq!(engine.call(advance(200))["patch"], json!({"time_ms": 300}));
    assert_eq!(engine.call(input("left"))["patch"]["lock"], json!({"at_ms": 800}));

    let locked = engine.call(advance(500));
    assert_eq!(engine.state()["lock"], Value::Null);
    assert_eq!(locked["events"][0]["type"], "lock");
    assert_eq!(locked["events"][0]["dropped"], Value::Null);
    assert_eq!(engine.call(input("hard_drop"))["events"][0]["dropped"], 17);
}

#[test]
fn a_chain_of_quads_is_counted_with_its_attack_and_survives_a_save() {
    let home = Home::new();
    let mut engine = home.engine();
    start_over_well(&mut engine, "modern", 14, "IIII");

    for (count, attack) in [(0, 4), (1, 5), (2, 6)] {
        engine.call(advance(500));
        let clear = &engine.call(quad())["events"][1];
        assert_eq!(clear["back_to_back_count"], count);
        assert_eq!(clear["attack"], attack);
    }
    assert_eq!(engine.state()["stats"]["attack_per_minute"], 600.0);
    assert_eq!(engine.state()["stats"]["attack_per_piece"], 5.0);

    let save = engine.call(command("save"))["save"].take();
    engine.call(json!({"type": "load", "save": save}));
    assert_eq!(engine.state()["back_to_back_count"], 2);

    // Only two rows are left, and a double ends the chain.
    engine.call(quad());
    assert_eq!(engine.state()["back_to_back_count"], 0);
}

#[test]
fn each_rule_set_says_how_it_looks() {
    let home = Home::new();
    let mut engine = home.engine();
    let level_8 = ["#fcfcfc", "#fcfcfc", "#fcfcfc", "#3070ff", "#f83800", "#3070ff", "#f83800"];

    for (rules, level, bonuses, next_orientation, look) in [
        ("modern", 1, true, Value::Null, Value::Null),
        ("jetris", 1, false, Value::Null, json!({"flat": true})),
        ("gerbtris", 1, false, Value::Null, Value::Null),
        ("classic", 8, false, json!("south"), json!({"flat": false, "colors": level_8})),
        ("classic", 18, false, json!("south"), json!({"flat": false, "colors": level_8})),
    ] {
        engine.call(json!({"type": "new_game", "rules": rules, "level": level}));
        let state = engine.state();
        assert_eq!(state["bonuses"], bonuses, "{rules}");
        assert_eq!(state["next_orientation"], next_orientation, "{rules}");
        assert_eq!(state["piece"]["orientation"], next_orientation.as_str().unwrap_or("north"), "{rules}");
        assert_eq!(state["look"], look, "{rules}");
        assert_eq!(state["quad_play"].is_object(), rules == "classic");
    }
}

#[test]
fn classic_counts_quads_droughts_and_burns() {
    let home = Home::new();
    let mut engine = home.engine();
    start_over_well(&mut engine, "classic", 6, "OOIIOO");

    for (command, quad_rate, drought, longest_drought, burn) in [
        (place("O", "north", 0, 6), 0, 1, 1, 0),
        (place("O", "north", 2, 6), 0, 0, 2, 0),
        (place("I", "east", 9, 2), 100, 0, 2, 0),
        (place("I", "east", 9, 2), 67, 0, 2, 2),
        (place("O", "north", 4, 0), 67, 1, 2, 2),
    ] {
        engine.call(command);
        let expected =
            json!({"quad_rate": quad_rate, "drought": drought, "longest_drought": longest_drought, "burn": burn});
        assert_eq!(engine.state()["quad_play"], expected);
    }
    assert_eq!(engine.state()["stats"]["keys"], 0, "a player who only places has used no keys");
}
