//! Tests that nobody loses a score or a replay to someone else.

use std::collections::BTreeSet;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// Returns a command that starts a game which can rank, on a seed that the engine draws.
fn drawn_game(player: &str) -> Value {
    json!({"type": "new_game", "clock": "realtime", "record": true, "player": player})
}

#[test]
fn a_script_pushes_out_neither_a_record_nor_its_replay() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(drawn_game("ann"));
    // Pieces that fall all the way by a soft drop score less than those that are hard dropped.
    let mut slow_piece = vec!["soft_drop"; 20];
    slow_piece.push("hard_drop");
    engine.call(inputs(&slow_piece.repeat(6)));
    engine.call(top_out());
    let record = engine.state().clone();

    let mut spread_out = THREE_PIECES.concat().repeat(3);
    spread_out.extend(["hard_drop"; 40]);
    for _ in 0..110 {
        engine.call(ranked_game(5));
        engine.call(inputs(&spread_out));
    }
    assert!(integer(&engine.state()["score"]) > integer(&record["score"]));

    assert!(home.path(&replay_file(&record)).exists());
    assert_eq!(home.scores()[100]["replay"], record["replay"]);
    assert_eq!(engine.call(drawn_game("ann"))["state"]["best"]["score"], record["score"]);
}

#[test]
fn a_chosen_seed_is_marked_and_is_never_the_best_even_if_its_game_was_continued() {
    let home = Home::new();
    let mut engine = home.engine();
    for new_game in [ranked_game(1), drawn_game("other")] {
        engine.call(new_game);
        engine.call(command("close"));
        continue_unfinished(&mut engine);
        engine.call(command("resume"));
        engine.call(top_out());
    }

    for score in home.scores() {
        assert_eq!(score["chosen_seed"] == true, score["player"] == "player", "{score}");
    }
    for row in home.run("minoline scores").lines() {
        assert_eq!(row.contains('*'), row.contains("player"), "{row}");
    }
    assert_eq!(engine.call(drawn_game("player"))["state"]["best"], Value::Null);
    assert_ne!(engine.call(drawn_game("other"))["state"]["best"], Value::Null);
}

#[test]
fn an_arena_keeps_all_its_replays() {
    let home = Home::new();
    let mut engine = home.engine();
    home.run("minoline arena builtin builtin --record --games 4 --piece-limit 1 --think-ms 0");

    let replays = engine.call(json!({"type": "replays", "source": "scripted"}));
    assert_eq!(list(&replays["replays"]).iter().filter(|replay| replay["kept"] == true).count(), 4);
    assert_has(&home.run("minoline replay --verify"), "Verified");
}

fn recorded_batch(count: u64) -> Value {
    json!({"type": "new_batch", "count": count, "control": "drops", "options": {"record": true}})
}

fn step(count: usize) -> Value {
    json!({"type": "step_batch", "actions": vec![4; count]})
}

fn of_training(kind: &str) -> Value {
    json!({"type": kind, "source": "training", "page_size": 1000})
}

#[test]
fn training_is_kept_apart_and_removes_nothing() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two", "record": true}));
    engine.call(top_out());
    let of_match = engine.state()["replay"].clone();

    engine.call(recorded_batch(50));
    for _ in 0..70 {
        engine.call(step(50));
    }
    let in_play = engine.call(command("peek_batch"))["state"]["replay"].take();
    engine.call(command("close_batch"));

    let replays = engine.call(command("replays"));
    assert_eq!((&replays["total"], &replays["replays"][0]["replay"]), (&json!(1), &of_match));
    assert_eq!(home.games().len(), 1);
    assert_eq!(list(&engine.call(command("stats"))["summaries"]).len(), 1);
    assert_has(&home.run("minoline replay --verify"), "versus");

    let files = home.list("replays/training").len();
    assert!(files > 250, "{files}");
    assert_eq!(engine.call(of_training("replays"))["total"], files);
    let episodes = home.run_json("minoline stats --json --games --source training");
    assert!(episodes.len() >= files - 50 && episodes.iter().all(|game| game["source"] == "training"));
    assert_eq!(engine.call(json!({"type": "open_replay", "replay": in_play}))["state"]["playback"]["verified"], true);
}

#[test]
fn the_episodes_of_a_batch_are_given_up_however_it_ends() {
    let closed: fn(Peer) = |mut engine| drop(engine.call(command("close_batch")));
    let replaced: fn(Peer) = |mut engine| {
        engine.call(command("new_batch"));
        engine.finish();
    };
    for end in [closed, replaced, Peer::finish] {
        let home = Home::new();
        let mut engine = home.engine();
        engine.call(recorded_batch(30));
        engine.call(step(30));
        end(engine);

        let mut engine = home.engine();
        assert_eq!(engine.call(command("unfinished"))["replays"], json!([]));
        let history = engine.call(of_training("history"));
        assert_eq!(list(&history["games"]).iter().filter(|game| game["outcome"] == "forfeit").count(), 30);
    }
}

#[test]
fn a_daemon_that_stops_gives_up_its_batches_and_one_that_is_killed_leaves_nothing_to_continue() {
    for (ending, given_up) in [(Signal::TERM, 30), (Signal::KILL, 0)] {
        let home = Home::new();
        let mut daemon = home.serve();
        let mut trainer = home.connect();
        trainer.call(recorded_batch(30));
        trainer.call(step(30));
        signal(daemon.pid(), ending);
        daemon.wait();

        let mut engine = home.engine();
        assert_eq!(list(&engine.call(of_training("history"))["games"]).len(), given_up);
        assert_eq!(engine.call(command("unfinished"))["replays"], json!([]));
    }
}

#[test]
fn no_name_and_no_id_is_used_again_whatever_another_engine_deletes() {
    let home = Home::new();
    for _ in 0..6 {
        let mut engine = home.engine();
        engine.call(ranked_game(1));
        engine.call(top_out());
        engine.call(json!({"type": "delete_replay", "replay": engine.state()["replay"]}));
    }

    assert_eq!(home.scores().len(), 6);
    for field in ["id", "replay"] {
        let different: BTreeSet<String> = home.games().iter().map(|game| game[field].to_string()).collect();
        assert_eq!(different.len(), 6, "{field}");
    }
}

#[test]
fn a_live_match_is_on_disk_up_to_its_last_lock_and_hidden_until_it_ends() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two", "record": true}));
    for game in [1, 2, 1] {
        engine.call(json!({"type": "input", "game": game, "action": "hard_drop"}));
    }
    let open = json!({"type": "open_replay", "replay": engine.state()["replay"]});
    engine.refused(open.clone(), "hidden");
    home.engine().refused(open.clone(), "hidden");
    home.engine().refused(json!({"type": "open_replay", "newest": true}), "no_replay");

    // Dropping the peer kills its engine.
    drop(engine);
    let results = home.run("minoline replay --verify");
    assert_has(&results, "pieces 2,");
    assert_has(&results, "pieces 1,");
    let mut engine = home.engine();
    assert_eq!(engine.call(command("unfinished"))["replays"], json!([]));
    assert_has(&engine.refused(json!({"type": "continue", "replay": open["replay"]}), "not_allowed"), "a match");
}

#[test]
fn a_round_that_is_won_before_ones_first_lock_counts_for_both() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut ann, mut bob) = (home.connect(), home.connect());
    for (peer, name) in [(&mut ann, "ann"), (&mut bob, "bob")] {
        peer.call(json!({"type": "new_match", "or_join": true, "clock": "realtime", "record": true, "player": name}));
    }
    bob.call(top_out());

    for _ in 0..2 {
        let games = home.games();
        assert_eq!([&games[0]["player"], &games[0]["outcome"], &games[1]["player"]], ["ann", "won", "bob"]);
        assert!(games.iter().all(|game| game["unofficial"].is_null() && game["source"] == "played"));
        home.run("rm records.sqlite");
    }
}

#[test]
fn replay_and_review_take_the_newest_of_the_engine_that_is_named() {
    let home = Home::new();
    let elsewhere = Home::new();
    finished_game(&home);
    let mut engine = elsewhere.engine();
    engine.call(drawn_game("remote"));
    engine.call(top_out());
    // A restart leaves a game that nobody wants to see.
    engine.call(drawn_game("restarted"));
    engine.call(command("forfeit"));

    let remote = format!("--engine 'MINOLINE_HOME={} minoline engine'", elsewhere.path("").display());
    assert_has(&home.run(&format!("minoline replay --verify {remote}")), "remote: endless");
    assert_has(&home.run(&format!("minoline review {remote}")), "remote: ");
    assert_has(&Home::new().fail("minoline replay --verify"), "there is no replay yet");
}
