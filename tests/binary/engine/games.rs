//! Tests of a game's options, its clock and its end.

use serde_json::json;

use crate::support::*;

#[test]
fn a_bad_setup_is_refused_with_the_cause() {
    let home = Home::new();
    let mut engine = home.engine();
    for (rules, setup, cause) in [
        ("modern", json!({"board": {"3": "GGGGGGGGGG"}}), "row 3 of the board is full"),
        ("modern", json!({"queue": "TX"}), "letters IOTJLSZ"),
        ("jetris", json!({"board": {"20": "G........."}}), "rows 0 to 19"),
        ("classic", json!({"hold": "T"}), "has none"),
    ] {
        let message = engine.refused(json!({"type": "new_game", "rules": rules, "setup": setup}), "bad_setup");
        assert_has(&message, cause);
    }
}

#[test]
fn overrides_change_one_rule_each() {
    let home = Home::new();
    let mut engine = home.engine();
    let overrides =
        json!({"hold": false, "half_turns": false, "gravity": false, "previews": 21, "randomizer": "uniform"});
    engine.call(json!({"type": "new_game", "seed": 0, "overrides": overrides}));

    engine.refused(input("hold"), "unsupported_action");
    engine.refused(input("rotate_180"), "unsupported_action");

    let delta = engine.call(json!({"type": "advance", "ms": 1e9}));
    assert_eq!(delta["patch"], json!({"time_ms": 1_000_000_000}));

    // Bags of seven could put at most four of a kind among 21 pieces.
    let next = list(&engine.state()["next"]);
    assert_eq!(next.len(), 21);
    assert!(next.iter().filter(|&letter| letter == "O").count() > 4, "{next:?}");
}

#[test]
fn a_game_that_is_over_takes_no_input_and_gives_way_to_the_next() {
    let home = Home::new();
    let mut engine = home.engine();
    for _ in 0..3 {
        engine.call(command("new_game"));
        let delta = engine.call(top_out());
        assert_eq!(list(&delta["events"]).last().unwrap()["type"], "game_over");
        engine.refused(input("left"), "game_over");
    }

    let listing = engine.call(command("list"));
    assert_eq!(list(&listing["games"]).len(), 1);
}

#[test]
fn a_real_time_game_falls_by_itself_and_a_pause_stops_its_clock() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "clock": "realtime", "level": 10}));
    engine.await_state(|state| integer(&state["piece"]["y"]) < 17);
    engine.refused(advance(1), "wrong_clock");

    engine.call(command("pause"));
    let paused = engine.state().clone();
    engine.refused(input("left"), "paused");

    // Another game shows that time goes by.
    engine.call(json!({"type": "new_game", "clock": "realtime", "mode": "sprint"}));
    engine.await_state(|state| integer(&state["time_ms"]) >= 200);
    assert_eq!(engine.call(json!({"type": "snapshot", "game": 1}))["state"], paused);
}

#[test]
fn a_narrow_game_is_listed_and_its_link_reads_back() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "combo"}));

    assert_eq!(engine.call(command("list"))["games"][0]["mode"], "combo");

    let link = engine.call(command("encode_fumen"))["link"].clone();
    let position = engine.call(json!({"type": "read_position", "text": link}));
    assert_eq!((&position["width"], &position["setup"]["board"]), (&json!(4), &engine.state()["board"]));
}

#[test]
fn an_edit_cannot_take_a_game_past_its_limit_of_pieces() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "practice", "relaxed": true, "piece_limit": 1}));
    engine.call(input("hard_drop"));

    engine.refused(json!({"type": "edit", "hold": "T"}), "not_allowed");
}
