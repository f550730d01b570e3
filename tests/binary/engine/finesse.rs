//! Tests that finesse is judged alike in a game, its copies and its replay, and that a replay shows its keys.

use serde_json::{Value, json};

use crate::support::*;

fn repeat(action: &str) -> Value {
    json!({"type": "input", "action": action, "repeat": true})
}

#[test]
fn a_drill_goes_on_alike_in_a_fork_a_loaded_save_and_its_replay() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "finesse", "record": true, "setup": {"queue": "OT"}}));
    engine.call(inputs(&["left", "right", "hard_drop", "right", "left", "hard_drop", "left", "left"]));
    let before = engine.state().clone();
    assert_eq!(before["target"], json!([[4, 0], [4, 1], [5, 0], [5, 1]]));

    let save = engine.call(command("save"))["save"].take();
    let copies = [engine.call(command("fork")), engine.call(json!({"type": "load", "save": save}))];
    let mut games = vec![json!(1)];
    for copy in copies {
        assert_eq!([&copy["state"]["fault"], &copy["state"]["target"]], [&before["fault"], &before["target"]]);
        games.push(copy["game"].clone());
    }

    for game in games {
        for mut line in [repeat("left"), repeat("left"), input("hard_drop"), command("forfeit")] {
            line["game"] = game.clone();
            engine.call(line);
        }
        let state = engine.state_of(game.as_u64().unwrap());
        assert_eq!([&state["pieces"], &state["stats"]["finesse_faults"], &state["stats"]["keys"]], [1, 2, 8]);
        assert_eq!([&state["fault"], &state["target"]], [&Value::Null; 2]);
    }

    engine.call(json!({"type": "open_replay", "replay": before["replay"]}));
    engine.call(json!({"type": "playback", "position_ms": 1}));
    assert_eq!(engine.state()["stats"], engine.state_of(1)["stats"]);
    assert_eq!(engine.state()["playback"]["verified"], true);
}

#[test]
fn a_copy_for_practice_ends_the_drill_and_a_match_refuses_it() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "finesse"}));
    engine.call(inputs(&["left", "right", "hard_drop"]));
    let copy = engine.call(json!({"type": "fork", "practice": true}));
    assert_eq!([&copy["state"]["fault"], &copy["state"]["take_back_faults"]], [&Value::Null; 2]);

    let save = engine.call(json!({"type": "save", "game": copy["game"]}))["save"].take();
    assert_eq!(engine.call(json!({"type": "load", "save": save}))["state"]["stats"]["finesse_faults"], 1);

    let drill_for_two = json!({"type": "new_match", "overrides": {"take_back_faults": true}});
    assert_has(&engine.refused(drill_for_two, "not_allowed"), "take_back_faults");
}

#[test]
fn a_soft_drop_excuses_nothing_in_a_game_or_in_a_replay_of_any_version() {
    let home = Home::new();
    let mut engine = home.engine();
    let wasteful = inputs(&["left", "right", "soft_drop", "hard_drop"]);
    engine.call(command("new_game"));
    engine.call(wasteful.clone());
    assert_eq!(engine.state()["stats"]["finesse_faults"], 1);
    engine.refused(json!({"type": "set_handling", "strict_finesse": false}), "bad_command");

    let first_line = json!({"type": "new_game", "version": 3, "seed": 1, "handling": {"strict_finesse": false}});
    engine.call(json!({"type": "open_replay", "text": format!("{first_line}\n{wasteful}\n")}));
    engine.call(json!({"type": "playback", "pieces": 1}));
    assert_eq!(engine.state()["stats"]["finesse_faults"], 1);
}

#[test]
fn a_replay_of_the_first_release_shows_each_key_as_it_is_pressed() {
    let home = Home::new();
    let mut engine = home.engine();
    let left = |kind: &str| json!({"type": kind, "action": "left"});
    let lines =
        [replay_header("endless"), advance(10), left("press"), advance(500), left("release"), input("hard_drop")];
    engine.call(json!({"type": "open_replay", "text": lines.map(|line| format!("{line}\n")).concat()}));

    let mut shown_at = |ms: u64| {
        engine.call(json!({"type": "playback", "position_ms": ms}));
        engine.state()["playback"].clone()
    };
    let held = json!({"action": "left", "held": true});
    assert_eq!(shown_at(5)["keys"], json!([]));
    assert_eq!(shown_at(10)["keys"], json!([{"action": "left"}]));
    assert_eq!(shown_at(400)["keys"], json!([held]));
    assert_eq!(shown_at(510)["keys"], json!([]));
    assert_eq!(shown_at(510)["last_keys"], json!([held, {"action": "hard_drop"}]));
}
