//! Tests of a data folder that others lock, remove or spoil while games are played.

use std::fs;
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

    home.run("rm records.sqlite && mkfifo records.sqlite");
    assert_has(string(&engine.call(ranked_game(1))["state"]["warning"]), "not a regular file");
}

#[test]
fn a_database_that_is_held_leaves_the_game_to_be_ranked_later() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(ranked_game(1));
    let other_program = home.database();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    engine.call(top_out());
    assert_has(string(&engine.state()["warning"]), "records.sqlite is in use by another program");

    drop(other_program);
    assert_eq!(continue_unfinished(&mut engine)["rank"], 1);
}

#[test]
fn a_match_that_ends_while_the_database_is_held_is_stored_later_and_counts() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "other", "record": true, "clock": "realtime"}));
    assert_eq!(engine.call(command("replays"))["total"], 1);
    let other_program = home.database();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    engine.call(top_out());
    assert_has(string(&engine.state()["warning"]), "not saved yet");

    drop(other_program);
    engine.call(command("unfinished"));
    let games = home.games();
    assert_eq!([&games[0]["source"], &games[0]["unofficial"]], [&json!("played"), &json!(null)]);
}

#[test]
fn a_damaged_database_is_left_alone_and_its_successor_has_every_game() {
    let cut_short = |bytes: &mut Vec<u8>| bytes.truncate(bytes.len() / 2);
    let overwritten = |bytes: &mut Vec<u8>| bytes[100..].fill(0xAA);
    let no_database =
        |bytes: &mut Vec<u8>| *bytes = b"These are my notes, and they are long enough for a header.".repeat(9);
    for damage in [cut_short, overwritten, no_database] {
        let home = Home::new();
        finished_game(&home);
        let mut damaged = fs::read(home.path("records.sqlite")).unwrap();
        damage(&mut damaged);
        home.write("records.sqlite", &damaged);

        let mut engine = home.engine();
        engine.call(ranked_game(1));
        engine.call(top_out());
        assert_has(string(&engine.state()["warning"]), "records.sqlite is damaged");
        assert_has(&home.fail("minoline stats"), "move it away");
        assert_eq!(fs::read(home.path("records.sqlite")).unwrap(), damaged);

        home.run("mv records.sqlite damaged");
        assert_eq!((home.scores().len(), home.games().len()), (2, 2));
    }
}

#[test]
fn a_newer_database_is_left_alone_and_the_score_is_not_lost() {
    let home = Home::new();
    finished_game(&home);
    home.database().execute_batch("PRAGMA user_version = 99").unwrap();
    let newer = fs::read(home.path("records.sqlite")).unwrap();

    let mut engine = home.engine();
    engine.call(ranked_game(1));
    engine.call(top_out());
    assert_has(string(&engine.state()["warning"]), "from a newer Minoline; upgrade");
    for list in ["scores", "unfinished", "lessons"] {
        assert_has(string(&engine.call(command(list))["warning"]), "newer Minoline");
    }
    for list in ["stats", "history", "replays", "drills"] {
        assert_has(&engine.refused(command(list), "system"), "newer Minoline");
    }
    assert_eq!(fs::read(home.path("records.sqlite")).unwrap(), newer);

    home.database().execute_batch("PRAGMA user_version = 1").unwrap();
    assert!(continue_unfinished(&mut engine)["rank"].is_u64());
}

#[test]
fn looking_at_records_makes_no_folder() {
    let home = Home::new();
    assert_eq!(home.run("MINOLINE_HOME=data minoline scores"), "No scores yet.\n");
    assert!(!home.path("data").exists());
}
