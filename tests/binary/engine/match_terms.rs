//! Tests of matches that have a `setup` and `overrides`.

use serde_json::{Value, json};

use crate::support::*;

/// Two O pieces on the right clear two lines each, on a field that is four wide.
fn terms() -> Value {
    json!({
        "type": "new_match",
        "setup": {"board": {"0": "GG..", "1": "GG..", "2": "GG..", "3": "GG..", "4": "G..."}, "queue": "OOOO"},
        "overrides": {
            "width": 4, "gravity": false, "garbage_delay_ms": 0, "garbage_cap": 2, "messiness": 0.5,
            "move_cost_ms": 30, "clear_cost_ms": 200, "multiplier_after_ms": 1000, "multiplier_per_minute": 60,
        },
    })
}

fn with(mut command: Value, more: Value) -> Value {
    command.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    command
}

fn place_on_the_right() -> Value {
    json!({"type": "place", "move": {"location": {"type": "O", "orientation": "north", "x": 2, "y": 0}, "spin": "none"}})
}

#[test]
fn the_terms_hold_in_every_round_and_in_its_replay() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(with(terms(), json!({"opponent": "two", "record": true, "keep": true})));

    for _ in 0..2 {
        assert_eq!(engine.state()["multiplier"], 1.0);
        engine.call(advance(3000));
        assert_eq!(engine.state()["multiplier"], 3.0);

        engine.call(place_on_the_right());
        assert_eq!(engine.state()["entry_ms"], 230);
        assert_eq!(engine.state_of(2)["match"]["pending"], 3);
        engine.call(json!({"type": "input", "game": 2, "action": "hard_drop"}));
        assert_eq!(engine.state_of(2)["match"]["pending"], 1);

        engine.call(advance(230));
        assert_eq!(engine.state_of(1)["piece"]["type"], "O");
        engine.call(json!({"type": "forfeit", "game": 2}));
        engine.call(json!({"type": "rematch", "game": 1}));
    }
    engine.call(command("forfeit"));

    let replays = home.list("replays");
    assert_eq!(replays.len(), 3);
    for replay in replays {
        assert_has(&home.run(&format!("minoline replay replays/{replay} --verify")), "Verified");
    }
}

#[test]
fn a_custom_match_says_so_and_is_joined_only_on_equal_terms() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut host = home.connect();
    host.call(terms());

    let mut guest = home.connect();
    assert_eq!(guest.call(command("list"))["matches"][0]["custom"], true);
    let options = guest.call(json!({"type": "describe", "game": 1}))["options"].take();
    assert_eq!(options["overrides"]["garbage_cap"], 2);

    let mut other_cap = terms();
    other_cap["overrides"]["garbage_cap"] = json!(3);
    let mut other_queue = terms();
    other_queue["setup"]["queue"] = json!("I");
    for unequal in [command("new_match"), other_cap, other_queue] {
        assert_eq!(guest.call(with(unequal, json!({"or_join": true})))["state"]["status"], "waiting");
        guest.call(command("close"));
    }

    let joined = guest.call(with(options, json!({"type": "new_match", "or_join": true})));
    assert_eq!(joined["game"], 2);
    assert_eq!(joined["state"]["match"]["custom"], true);
}

#[test]
fn overrides_that_change_nothing_make_a_plain_match() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut host = home.connect();
    host.call(json!({"type": "new_match", "setup": {}, "overrides": {"garbage_delay_ms": 500, "ghost": true}}));
    assert_eq!(host.state()["match"]["custom"], Value::Null);
    assert_eq!(home.connect().call(json!({"type": "new_match", "or_join": true}))["game"], 2);
}

#[test]
fn the_description_of_a_match_has_no_seed() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two", "seed": 5, "level": 3}));
    assert_eq!(engine.call(command("describe"))["options"], json!({"level": 3}));
}

#[test]
fn terms_that_make_no_sense_are_refused_with_the_cause() {
    let home = Home::new();
    let mut engine = home.engine();
    for (terms, code, cause) in [
        (json!({"overrides": {"undo": true}}), "not_allowed", "cannot have `undo`"),
        (json!({"overrides": {"finite_queue": true}, "setup": {"queue": "T"}}), "not_allowed", "`piece_limit`"),
        (json!({"overrides": {"multiplier_after_ms": 1}}), "not_allowed", "needs `multiplier_per_minute`"),
        (json!({"overrides": {"messiness": 30}}), "bad_command", "0 to 1"),
        (json!({"overrides": {"garbage_cap": 0}}), "bad_command", "1 to 40"),
        (json!({"setup": {"board": {"21": "....G....."}}}), "bad_setup", "room to appear"),
    ] {
        assert_has(&engine.refused(with(command("new_match"), terms), code), cause);
    }
    engine.call(json!({"type": "new_match", "rules": "classic", "overrides": {"randomizer": "bag"}}));
}

#[test]
fn a_game_file_takes_the_same_overrides_and_a_save_keeps_them() {
    let home = Home::new();
    let mut engine = home.engine();
    let text = "[setup]\npending = 5\n[overrides]\ngarbage_cap = 2\nmessiness = 1\nmultiplier_per_minute = 0.5";
    let options = engine.call(json!({"type": "read_game", "text": text}))["options"].take();
    engine.call(with(options, command("new_game")));
    engine.call(input("hard_drop"));

    let save = engine.call(command("save"))["save"].take();
    engine.call(json!({"type": "load", "save": save}));
    for game in [1, 2] {
        engine.call(json!({"type": "input", "game": game, "action": "hard_drop", "advance_ms": 1200}));
    }
    assert_eq!(engine.state_of(2), engine.state_of(1));
    assert_eq!(engine.state_of(2)["pending"], 1);
    assert_eq!(engine.state_of(2)["multiplier"], 1.01);
}
