//! Tests of opening and verifying replays.

use serde_json::json;

use crate::support::*;

#[test]
fn a_replay_plays_as_commands_to_the_same_end_and_stores_nothing_new() {
    let home = Home::new();
    let game = finished_game(&home);

    let messages = home.run_json(&format!("minoline engine < {}", game.file));
    let replayed = &messages.last().unwrap()["state"];
    for field in ["board", "score", "time_ms", "outcome", "stats"] {
        assert_eq!(replayed[field], game.last_state[field]);
    }
    assert_eq!(home.list("replays").len(), 1);
    assert_eq!(home.scores().len(), 1);

    let verdict = home.run(&format!("minoline replay {} --verify", game.file));
    assert_has(&verdict, &format!("score {}", game.last_state["score"]));
}

#[test]
fn verify_gives_the_line_and_the_cause() {
    let home = Home::new();
    let game = finished_game(&home);
    let text = home.read(&game.file);
    let check = |changed: &str, cause: &str| {
        home.write("changed", changed);
        assert_has(&home.fail("minoline replay changed --verify"), cause);
    };

    let score = &game.last_state["score"];
    let last_line = text.lines().count();
    check(
        &text.replace(&format!("\"score\":{score}"), "\"score\":99999"),
        &format!("line {last_line}: the result differs from the one claimed: score is {score}, not 99999"),
    );
    check(&text.replacen("\"version\":4", "\"version\":5,\"new\":1", 1), "line 1: the replay has format version 5");
    check(&text.replacen('\n', "\n{oops\n", 1), "line 2: broken JSON");
    check(&text.replacen('\n', "\n{\"type\":\"list\"}\n", 1), "line 2: a replay holds only");
    check("", "the file is empty");
}

#[test]
fn a_replay_that_an_editor_saved_verifies_like_the_original() {
    let home = Home::new();
    let game = finished_game(&home);
    let with_windows_line_ends = home.read(&game.file).trim_end().replace('\n', "\r\n\r\n");
    home.write("saved", format!("\u{feff}{with_windows_line_ends}"));

    let original = home.run(&format!("minoline replay {} --verify", game.file));
    assert_eq!(home.run("minoline replay saved --verify"), original);
}

#[test]
fn a_replay_longer_than_a_line_is_verified_whole() {
    let home = Home::new();
    let header = json!({"type": "new_game", "version": 1, "seed": 1, "mode": "practice"});
    let tenth_of_a_second = format!("{}\n{}\n{}\n", input("left"), input("right"), advance(100));
    let hour = tenth_of_a_second.repeat(36_000);
    let claim = json!({"type": "verify", "time_ms": 3_600_000});
    home.write("long", format!("{header}\n{hour}{claim}\n"));

    assert_has(&home.run("minoline replay long --verify"), "time 1:00:00.000");
}

#[test]
fn a_name_from_a_peer_is_never_a_path() {
    let home = Home::new();
    let game = finished_game(&home);
    home.write("outside.jsonl", home.read(&game.file));

    let absolute = home.path("outside").display().to_string();
    for name in ["../outside", &absolute] {
        home.engine().refused(json!({"type": "open_replay", "replay": name}), "no_replay");
    }
}

#[test]
fn with_no_file_named_a_game_without_a_piece_is_passed_over() {
    let home = Home::new();
    let mut engine = home.engine();
    for actions in [inputs(&["hard_drop"]), inputs(&[])] {
        engine.call(json!({"type": "new_game", "record": true}));
        engine.call(actions);
        engine.call(command("forfeit"));
    }
    assert_has(&home.run("minoline replay --verify"), "pieces 1,");
}
