//! Tests that a game with options is recorded, continued and ranked like any other.

use serde_json::{Value, json};

use crate::support::*;

fn recorded_lines(home: &Home, file: &str) -> Vec<Value> {
    home.read(file).lines().map(|line| line.parse().unwrap()).collect()
}

#[track_caller]
fn assert_verifies(home: &Home, file: &str) {
    assert_eq!(recorded_lines(home, file).last().unwrap()["type"], "verify");
    home.run(&format!("minoline replay {file} --verify"));
}

fn start_relaxed(engine: &mut Peer) {
    engine.call(json!({"type": "new_game", "mode": "practice", "record": true, "seed": 1}));
}

#[test]
fn options_that_are_turned_on_and_off_are_replayed() {
    let home = Home::new();
    let mut engine = home.engine();
    let handling = json!({"initial_turn": "held", "initial_hold": "tap", "drop_gap_ms": 50, "das_cut_ms": 20});
    engine.call(json!({"type": "new_game", "record": true, "seed": 1, "handling": handling}));
    engine.call(json!({"type": "press", "action": "rotate_cw"}));
    engine.call(inputs(&["hard_drop", "hard_drop"]));
    assert_eq!(engine.state()["pieces"], 1);

    engine.call(command("pause"));
    engine.call(json!({"type": "resume", "countdown_ms": 300}));
    assert_eq!(engine.state()["countdown_ms"], 300);
    assert!(engine.state()["piece"].is_object());
    engine.call(json!({"type": "input", "action": "hold", "advance_ms": 400}));
    assert_eq!(engine.state()["time_ms"], 100);
    assert!(engine.state()["hold"].is_string());

    let off = json!({"type": "set_handling", "initial_turn": "off", "initial_hold": "off", "drop_gap_ms": 0, "das_cut_ms": 0});
    engine.call(off);
    engine.call(top_out());
    let file = replay_file(engine.state());
    assert_verifies(&home, &file);
}

#[test]
fn each_player_of_a_match_keeps_their_options_through_a_rematch() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two", "record": true, "handling": {"drop_gap_ms": 50}}));
    engine.call(command("forfeit"));
    engine.call(command("rematch"));

    for (game, pieces) in [(1, 1), (2, 2)] {
        engine.call(json!({"type": "input", "game": game, "actions": ["hard_drop", "hard_drop"]}));
        assert_eq!(engine.state_of(game)["pieces"], pieces);
    }
    engine.call(command("forfeit"));
    let file = replay_file(engine.state_of(1));
    assert_verifies(&home, &file);
}

#[test]
fn a_relaxed_game_goes_on_after_a_top_out_and_is_finished_when_it_gives_way() {
    let home = Home::new();
    let mut engine = home.engine();
    start_relaxed(&mut engine);
    engine.call(top_out());
    engine.refused(input("left"), "game_over");
    engine.refused(command("pause"), "game_over");

    engine.call(input("undo"));
    assert_eq!(engine.state()["status"], "playing");
    assert_eq!(engine.state()["outcome"], Value::Null);
    engine.call(inputs(&["undo", "left", "left"]));
    engine.call(top_out());
    let file = replay_file(engine.state());

    engine.call(command("new_game"));
    engine.finish();
    assert_verifies(&home, &file);
    assert_eq!(home.engine().call(command("unfinished"))["replays"], json!([]));
}

#[test]
fn the_time_left_over_at_a_top_out_does_not_pass_after_the_undo() {
    let home = Home::new();
    let mut engine = home.engine();
    let setup = json!({"queue": "OO", "board": {"17": "....GG...."}});
    engine.call(json!({"type": "new_game", "rules": "classic", "mode": "practice", "relaxed": true, "setup": setup}));
    engine.call(json!({"type": "input", "action": "soft_drop", "advance_ms": 1000}));
    engine.call(json!({"type": "press", "action": "soft_drop"}));
    engine.call(advance(10_000));
    let time_ms = integer(&engine.state()["time_ms"]);
    assert_eq!(engine.state()["status"], "over");

    engine.call(json!({"type": "input", "action": "undo", "advance_ms": 1}));
    assert_eq!(engine.state()["time_ms"], time_ms + 1);
}

#[test]
fn only_practice_can_be_relaxed() {
    let home = Home::new();
    let mut engine = home.engine();
    assert_has(&engine.refused(json!({"type": "new_game", "relaxed": true}), "bad_command"), "`practice`");

    engine.call(command("new_game"));
    engine.refused(json!({"type": "fork", "relaxed": true}), "not_allowed");
    engine.call(json!({"type": "fork", "practice": true}));
    engine.call(json!({"type": "input", "game": 2, "actions": vec!["soft_drop"; 20], "advance_ms": 5000}));
    assert_eq!(engine.state_of(2)["pieces"], 0);
}
