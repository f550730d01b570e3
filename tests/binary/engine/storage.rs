//! Tests of a data folder that others lock, remove or spoil while games are played.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::*;

fn named(command: &str, replay: &str) -> Value {
    json!({"type": command, "replay": replay})
}

#[test]
fn a_kill_after_an_undo_and_another_lock_leaves_the_board_that_was_shown() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "practice", "record": true}));
    engine.call(input("hard_drop"));
    engine.call(inputs(&["undo", "left", "hard_drop"]));
    let shown = engine.state().clone();

    drop(engine);
    assert_eq!(continue_unfinished(&mut home.engine())["board"], shown["board"]);
}

#[test]
fn a_data_folder_that_is_removed_in_mid_game_is_written_again_and_is_private() {
    let home = Home::new();
    let mut engine = Peer::spawn(home.command("MINOLINE_HOME=data exec minoline engine")).greeted();
    engine.call(ranked_game(1));
    for removal in ["rm -r data", "mv data trash"] {
        engine.call(input("hard_drop"));
        home.run(removal);
    }
    engine.call(top_out());

    assert_eq!(engine.state()["warning"], Value::Null);
    let replay = engine.call(command("scores"))["scores"][0]["replay"].take();
    assert_eq!(engine.call(named("open_replay", string(&replay)))["state"]["playback"]["verified"], true);
    for folder in ["data", "data/replays"] {
        assert_eq!(home.path(folder).metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

#[test]
fn a_warning_goes_when_writing_recovers_and_nothing_is_missing() {
    let home = Home::new();
    home.write("replays", "a file in the way");
    let mut engine = home.engine();
    engine.call(ranked_game(1));
    engine.call(input("hard_drop"));
    assert_has(string(&engine.state()["warning"]), "the replay is not being saved");

    fs::remove_file(home.path("replays")).unwrap();
    engine.call(input("hard_drop"));
    assert_eq!(engine.state()["warning"], Value::Null);
    drop(engine);
    assert_eq!(continue_unfinished(&mut home.engine())["pieces"], 2);
}

#[test]
fn a_folder_that_cannot_be_read_is_reported_as_that() {
    let home = Home::new();
    home.write("replays", "a file in the way");
    let mut engine = home.engine();
    engine.refused(named("open_replay", "a"), "system");
    engine.refused(named("continue", "a"), "system");
    assert_has(string(&engine.call(command("unfinished"))["warning"]), "cannot list");
    assert_has(&home.fail("minoline replay --verify"), "cannot list");
    home.terminal("exec minoline").see("an unfinished game may be missing");
}

#[test]
fn a_name_that_no_replay_can_have_is_no_replay() {
    let home = Home::new();
    for file in ["outside.jsonl", "replays/.jsonl", "replays/below/a.jsonl"] {
        home.write(file, replay_header("endless").to_string());
    }
    let mut engine = home.engine();
    for name in ["", ".", "..", "../outside", "below/a", "a\0", "\u{fffd}", &"long".repeat(2000)] {
        engine.refused(named("open_replay", name), "no_replay");
        engine.refused(named("continue", name), "no_replay");
    }
}

#[test]
fn a_named_pipe_among_the_files_holds_nothing_up() {
    let home = Home::new();
    home.run("mkdir replays && mkfifo replays/20200101-000000-pipe.jsonl");
    finished_game(&home);

    let mut engine = home.engine();
    assert_has(&engine.refused(named("open_replay", "20200101-000000-pipe"), "system"), "not a regular file");
    engine.refused(named("continue", "20200101-000000-pipe"), "system");
    assert_eq!(engine.call(command("unfinished"))["replays"], json!([]));
    assert_has(&home.run("minoline replay --verify"), "Verified");

    home.run("rm scores.json && mkfifo scores.json");
    assert_has(string(&engine.call(ranked_game(1))["state"]["warning"]), "not a regular file");
}

#[test]
fn a_held_score_lock_leaves_the_game_to_be_ranked_later() {
    let home = Home::new();
    let lock = File::create(home.path("scores.lock")).unwrap();
    lock.lock().unwrap();
    let mut engine = home.engine();
    engine.call(ranked_game(1));
    engine.call(top_out());
    assert_has(string(&engine.state()["warning"]), "scores.lock is in use");

    lock.unlock().unwrap();
    assert_eq!(continue_unfinished(&mut engine)["rank"], 1);
}
