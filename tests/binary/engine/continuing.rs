//! Tests of continuing a game from its unfinished recording.

use serde_json::json;

use crate::support::*;

#[test]
fn an_engine_killed_after_any_piece_has_every_piece_and_the_game_ranks_once() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(ranked_game(1));

    for actions in THREE_PIECES.iter().cycle() {
        engine.call(inputs(actions));
        let before = engine.state().clone();
        if before["status"] == "over" {
            break;
        }
        home.engine().refused(json!({"type": "continue", "replay": before["replay"]}), "in_use");

        // Dropping the peer kills its engine.
        drop(engine);
        engine = home.engine();
        let after = continue_unfinished(&mut engine);
        assert_eq!(after["status"], "paused");
        for field in ["board", "score", "next", "hold", "pieces", "clock"] {
            assert_eq!(after[field], before[field]);
        }
        engine.call(command("resume"));
    }

    assert!(integer(&engine.state()["pieces"]) > 15);
    assert_eq!(home.scores().len(), 1);
    assert_eq!(engine.call(command("unfinished"))["replays"], json!([]));
    assert_has(&home.run("minoline replay --verify"), "Verified");
}

#[test]
fn a_file_cut_anywhere_can_be_continued_and_still_ranks_once() {
    let original = Home::new();
    let FinishedGame { file, last_state } = finished_game(&original);
    let text = original.read(&file);

    // Every cut keeps the first line, and damages or removes the last one.
    let shortest = text.find('\n').unwrap();
    let longest = text.len() - "}\n".len();
    for length in (shortest..longest).step_by(37) {
        let home = Home::new();
        home.write(&file, &text[..length]);
        let mut engine = home.engine();
        if engine.call(json!({"type": "continue", "replay": last_state["replay"]}))["state"]["status"] == "paused" {
            engine.call(command("resume"));
            engine.call(top_out());
        }
        assert_eq!(engine.state()["rank"], 1);

        let reopened = engine.call(json!({"type": "open_replay", "text": home.read(&file)}));
        assert_eq!(reopened["state"]["playback"]["verified"], true);
        assert_eq!((home.scores().len(), home.games().len()), (1, 1));
    }
}

#[test]
fn of_the_copies_of_an_unfinished_game_only_the_first_to_end_counts() {
    let home = Home::new();
    let mut starter = home.engine();
    let file = replay_file(&starter.call(json!({"type": "new_game", "record": true, "clock": "realtime"}))["state"]);
    starter.call(command("close"));
    home.run(&format!("for copy in first second third; do cp {file} replays/$copy.jsonl; done"));

    let mut engines = [home.engine(), home.engine()];
    for (engine, name) in engines.iter_mut().zip(["first", "second"]) {
        assert_ne!(engine.call(command("unfinished"))["replays"], json!([]));
        engine.call(json!({"type": "continue", "replay": name}));
        engine.call(command("resume"));
    }
    let [first, second] = engines.each_mut().map(|engine| {
        engine.call(top_out());
        engine.state()
    });
    assert_eq!([&first["rank"], &second["rank"]], [&json!(1), &json!(null)]);
    assert_has(string(&second["warning"]), "a copy of this game ended first");

    starter.refused(json!({"type": "continue", "replay": "third"}), "not_allowed");
    assert_eq!(starter.call(command("unfinished"))["replays"], json!([]));
    assert_eq!(home.games().len(), 1);
}

#[test]
fn a_recording_ends_with_a_warning_before_it_is_too_long_to_read() {
    const KIB: usize = 1024;
    const LONGEST_REPLAY: usize = 64 * KIB * KIB;
    let home = Home::new();
    let mut engine = home.engine();

    // Blank lines bring the file to less than 1 KiB below the limit.
    let header = json!({"type": "new_game", "version": 1, "seed": 1});
    let blank_line = " ".repeat(KIB - 1) + "\n";
    home.write("replays/a.jsonl", format!("{header}\n{}", blank_line.repeat(LONGEST_REPLAY / KIB - 1)));
    engine.call(json!({"type": "continue", "replay": "a"}));
    engine.call(command("resume"));

    let mut actions = vec!["left"; 40];
    actions.push("hard_drop");
    engine.call(inputs(&actions));
    assert_has(string(&engine.state()["warning"]), "outgrown");
    assert!(home.path("replays/a.jsonl").metadata().unwrap().len() <= LONGEST_REPLAY as u64);
}

#[test]
fn a_claim_without_an_outcome_neither_verifies_nor_finishes_a_game() {
    let home = Home::new();
    let mut engine = home.engine();
    let started = engine.call(json!({"type": "new_game", "record": true}))["state"].take();
    engine.call(command("close"));
    let file = replay_file(&started);
    home.write(&file, format!("{}{}\n", home.read(&file), json!({"type": "verify", "score": 0})));

    let opened = engine.call(json!({"type": "open_replay", "replay": started["replay"]}));
    assert_eq!(opened["state"]["playback"]["verified"], false);
    assert_eq!(continue_unfinished(&mut engine)["replay"], started["replay"]);
}
