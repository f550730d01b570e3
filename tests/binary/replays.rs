//! Recording, continuing, verifying and viewing.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

const SPREAD: [&[&str]; 3] = [
    &["left", "left", "left", "hard_drop"],
    &["hold", "rotate_cw", "hard_drop"],
    &["right", "right", "right", "hard_drop"],
];

/// Plays a whole game. Returns its last state and its replay's path.
fn finished_game(home: &Home) -> (Value, String) {
    let mut engine = home.engine();
    engine.call(ranked_game(5));
    SPREAD.iter().for_each(|actions| drop(engine.call(json!({"type": "input", "actions": actions}))));
    engine.call(json!({"type": "press", "action": "left"}));
    engine.await_state(|state| state["piece"]["x"].as_u64() < Some(3));
    engine.call(top_out());
    (engine.state().clone(), format!("replays/{}.jsonl", engine.state()["replay"].as_str().unwrap()))
}

fn take_up(engine: &mut Peer) -> Value {
    let name = engine.call(command("unfinished"))["replays"][0]["replay"].take();
    engine.call(json!({"type": "continue", "replay": name}))["state"].take()
}

#[test]
fn a_replay_plays_as_commands_to_the_same_end_and_stores_nothing_new() {
    let home = Home::new();
    let (end, file) = finished_game(&home);
    let replayed = home.run_json(&format!("minoline engine < {file}")).pop().unwrap();
    for field in ["board", "score", "time_ms", "outcome", "stats"] {
        assert_eq!(replayed["state"][field], end[field]);
    }
    assert_eq!((home.list("replays").len(), home.scores().len()), (1, 1));
    assert_has(&home.run(&format!("minoline replay {file} --verify")), &format!("score {}", end["score"]));
}

#[test]
fn verify_gives_the_line_and_the_cause() {
    let home = Home::new();
    let (end, file) = finished_game(&home);
    let text = home.read(&file);
    let (score, last) = (format!("\"score\":{}", end["score"]), text.lines().count());
    for (changed, cause) in [
        (
            text.replace(&score, "\"score\":99999"),
            format!("line {last}: the result differs from the one claimed: score is {}, not 99999", end["score"]),
        ),
        (
            text.replacen("\"version\":1", "\"version\":2,\"new\":1", 1),
            "line 1: the replay has format version 2".into(),
        ),
        (text.replacen('\n', "\n{oops\n", 1), "line 2: broken JSON".into()),
        (text.replacen('\n', "\n{\"type\":\"list\"}\n", 1), "line 2: a replay holds only".into()),
        (String::new(), "the file is empty".into()),
    ] {
        home.write("changed", changed);
        assert_has(&home.fail("minoline replay changed --verify"), &cause);
    }
    home.write("saved", format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n\r\n")));
    assert_eq!(home.run("minoline replay saved --verify"), home.run(&format!("minoline replay {file} --verify")));
}

#[test]
fn a_replay_longer_than_a_line_is_verified_whole() {
    let home = Home::new();
    let wiggle = format!("{}\n{}\n{{\"type\":\"advance\",\"ms\":100}}\n", input("left"), input("right"));
    let first = json!({"type": "new_game", "version": 1, "seed": 1, "mode": "practice"});
    home.write(
        "long",
        format!("{first}\n{}{}\n", wiggle.repeat(36_000), json!({"type": "verify", "time_ms": 3_600_000})),
    );
    assert_has(&home.run("minoline replay long --verify"), "time 1:00:00.000");
}

#[test]
fn an_engine_killed_after_any_piece_has_every_piece_and_the_game_ranks_once() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(ranked_game(1));
    for actions in SPREAD.iter().cycle() {
        engine.call(json!({"type": "input", "actions": actions}));
        let before = engine.state().clone();
        if before["status"] == "over" {
            break;
        }
        home.engine().refused(json!({"type": "continue", "replay": before["replay"]}), "in_use");
        drop(engine);
        engine = home.engine();
        let after = take_up(&mut engine);
        assert_eq!(after["status"], "paused");
        ["board", "score", "next", "hold", "pieces", "clock"]
            .iter()
            .for_each(|field| assert_eq!(after[field], before[field]));
        engine.call(command("resume"));
    }
    assert!(engine.state()["pieces"].as_u64() > Some(15));
    assert_eq!((home.scores().len(), engine.call(command("unfinished"))["replays"].take()), (1, json!([])));
    assert_has(&home.run("minoline replay --verify"), "Verified");
}

#[test]
fn a_file_cut_anywhere_can_be_continued_and_still_ranks_once() {
    let home = Home::new();
    let (_, file) = finished_game(&home);
    let text = home.read(&file);
    let mut engine = home.engine();
    for length in (text.find('\n').unwrap()..text.len() - 2).step_by(37) {
        home.write(&file, &text[..length]);
        if take_up(&mut engine)["status"] == "paused" {
            engine.call(command("resume"));
            engine.call(top_out());
        }
        assert_eq!(engine.state()["rank"], 1);
        let reopened = engine.call(json!({"type": "open_replay", "text": home.read(&file)}));
        assert_eq!(reopened["state"]["playback"]["verified"], true);
    }
    assert_eq!(home.scores().len(), 1);
}

#[test]
fn a_name_from_a_peer_is_never_a_path() {
    let home = Home::new();
    let (_, file) = finished_game(&home);
    home.write("outside.jsonl", home.read(&file));
    for name in ["../outside".into(), home.path("outside").display().to_string()] {
        home.engine().refused(json!({"type": "open_replay", "replay": name}), "no_replay");
    }
}

#[test]
fn pruning_spares_ranked_unfinished_and_renamed_replays() {
    let home = Home::new();
    let (_, ranked) = finished_game(&home);
    home.write("replays/mine.jsonl", home.read(&ranked));
    let mut engine = home.engine();
    let unfinished = engine.call(ranked_game(1))["state"]["replay"].take();
    engine.call(command("close"));
    for ending in std::iter::repeat_n(top_out(), 205).chain(std::iter::repeat_n(command("forfeit"), 55)) {
        engine.call(json!({"type": "new_game", "record": true}));
        engine.call(ending);
    }
    assert_eq!(home.list("replays").len(), 3 + 200 + 50);
    assert!(home.path(&ranked).exists() && home.path("replays/mine.jsonl").exists());
    assert_eq!(take_up(&mut engine)["replay"], unfinished);
}

#[test]
fn a_full_disk_gets_a_warning_on_screen_and_the_game_goes_on() {
    let home = Home::new();
    let mut pty = home.terminal("ulimit -f 1 && exec minoline play --mode practice");
    pty.see("NEXT")
        .keys(&"x xu".repeat(20))
        .see("the replay is not being saved")
        .keys(&" ".repeat(30))
        .see("GAME OVER");
}

#[test]
fn however_a_client_ends_the_next_start_offers_continue() {
    for ending in ["quit", "kill the client", "kill the engine", "close the terminal"] {
        let home = Home::new();
        let mut pty = home.play("--seed 3");
        let (mut spy, engine) = (home.spy(), home.engine_pid());
        pty.keys("  ");
        spy.await_state(|state| state["pieces"] == 2);
        let score = spy.state()["score"].clone();
        pty.see(&score.to_string());
        match ending {
            "quit" => assert!(pty.keys("q").end().success()),
            "kill the client" => signal(pty.process.0.id(), Signal::KILL),
            "kill the engine" => signal(engine, Signal::KILL),
            _ => {
                drop(pty.master);
                assert!(pty.process.wait().success());
            }
        }
        wait_until_gone(engine);
        let mut next = home.terminal("exec minoline");
        next.see("Continue").keys("\r").see("PAUSED").see(&format!("Score {score} "));
        assert!(!home.terminal("exec minoline").see("Quit").text().contains("Continue"), "{ending}");
    }
}

#[test]
fn a_damaged_game_hides_no_other_and_a_game_can_be_given_up() {
    let home = Home::new();
    let first = |mode| json!({"type": "new_game", "version": 1, "seed": 1, "rules": "modern", "mode": mode, "player": "p", "recorded_clock": "realtime"});
    home.write("replays/a.jsonl", format!("{}\n", first("dig")));
    home.write("replays/b.jsonl", format!("{}\noops\n{}\n", first("ultra"), input("left")));
    let mut pty = home.terminal("exec minoline");
    pty.see("Continue ultra").keys("\r").see("replay line 2").keys("\r").see("Continue dig").keys("\x7f").see("› Play");
    assert_has(&home.read("replays/a.jsonl"), "\"outcome\":\"forfeit\"");
}

#[test]
fn a_recording_ends_with_a_warning_before_it_is_too_long_to_read() {
    let home = Home::new();
    let mut engine = home.engine();
    let first = json!({"type": "new_game", "version": 1, "seed": 1});
    home.write("replays/a.jsonl", format!("{first}\n{}", format!("{}\n", " ".repeat(1023)).repeat((64 << 10) - 1)));
    engine.call(json!({"type": "continue", "replay": "a"}));
    engine.call(command("resume"));
    engine
        .call(json!({"type": "input", "actions": (["left"; 40].into_iter().chain(["hard_drop"]).collect::<Vec<_>>())}));
    assert_has(engine.state()["warning"].as_str().unwrap(), "outgrown");
    assert!(home.path("replays/a.jsonl").metadata().unwrap().len() <= 64 << 20);
}

#[test]
fn the_viewer_seeks_steps_and_hands_over() {
    let home = Home::new();
    let (end, _) = finished_game(&home);
    let mut pty = home.terminal("exec minoline");
    pty.select("High scores").keys("\r").see("1 player").keys("\r").see("take over").see("GAME OVER");
    pty.keys("t").see("The game is over here").keys("\r").see("take over").keys("\x1b[H..").see("paused");
    pty.until(|pty| pty.text().lines().nth(3).unwrap().chars().take(28).any(|cell| cell == '#' || cell == '░'));
    pty.keys("t").see("practice").see("u undo").keys(&" ".repeat(30)).see("GAME OVER").see("Singles");
    assert_eq!((home.scores().len(), &home.scores()[0]["score"]), (1, &end["score"]));
}

#[test]
fn a_claim_without_an_outcome_neither_verifies_nor_finishes_a_game() {
    let home = Home::new();
    let mut engine = home.engine();
    let name = engine.call(json!({"type": "new_game", "record": true}))["state"]["replay"].clone();
    engine.call(command("close"));
    let path = format!("replays/{}.jsonl", name.as_str().unwrap());
    home.write(&path, home.read(&path) + "{\"type\":\"verify\",\"score\":0}\n");
    assert_eq!(engine.call(json!({"type": "open_replay", "replay": name}))["state"]["playback"]["verified"], false);
    assert_eq!(take_up(&mut engine)["replay"], name);
}

#[test]
fn with_no_file_named_a_game_without_a_piece_is_passed_over() {
    let home = Home::new();
    let mut engine = home.engine();
    for actions in [json!(["hard_drop"]), json!([])] {
        engine.call(json!({"type": "new_game", "record": true}));
        engine.call(json!({"type": "input", "actions": actions}));
        engine.call(command("forfeit"));
    }
    assert_has(&home.run("minoline replay --verify"), "pieces 1,");
}

#[test]
fn pruning_spares_a_name_that_only_looks_like_a_date() {
    let home = Home::new();
    let (_, finished) = finished_game(&home);
    let given_up = r#"{"type":"verify","outcome":"forfeit"}"#;
    let mine = home.write("replays/00000000-000000-mine.jsonl", home.read(&finished) + given_up);
    let mut engine = home.engine();
    for _ in 0..55 {
        engine.call(json!({"type": "new_game", "record": true}));
        engine.call(command("forfeit"));
    }
    assert!(home.path(&mine).exists());
    assert_eq!(home.list("replays").len(), 2 + 50);
}
