//! The high scores.

use serde_json::{Value, json};

use crate::support::*;

/// Returns the state at the end.
fn lose(engine: &mut Peer, game: Value) -> Value {
    engine.call(game);
    engine.call(top_out());
    engine.state().clone()
}

#[test]
fn only_a_plain_recorded_real_time_game_ranks() {
    let home = Home::new();
    let mut engine = home.engine();
    for (field, value) in [
        ("clock", json!("manual")),
        ("record", json!(false)),
        ("setup", json!({})),
        ("overrides", json!({})),
        ("mode", json!("practice")),
        ("mode", json!("sprint")),
    ] {
        let mut game = ranked_game(1);
        game[field] = value;
        assert_eq!(lose(&mut engine, game)["rank"], Value::Null);
    }
    engine.call(ranked_game(1));
    engine.call(json!({"type": "place", "index": 0}));
    engine.call(top_out());
    engine.call(ranked_game(1));
    engine.call(command("forfeit"));
    assert_eq!(home.run("minoline scores"), "No scores yet.\n");

    let first = lose(&mut engine, ranked_game(1));
    assert_eq!((&first["rank"], &home.scores()[0]["score"]), (&json!(1), &first["score"]));
    assert_eq!(lose(&mut engine, ranked_game(2))["best"]["score"], first["score"]);
    assert_has(&home.run("minoline scores --mode Endless"), "endless, modern");
}

#[test]
fn a_race_ranks_by_time() {
    let home = Home::new();
    let mut engine = home.engine();
    for seed in [1, 2, 3] {
        engine.call(json!({"type": "new_game", "clock": "realtime", "record": true, "mode": "dig", "seed": seed}));
        Bot::new(&home, 5).play_keys(&mut engine, |state| state["status"] == "over");
        assert_eq!((&engine.state()["outcome"], &engine.state()["won"]), (&json!("goal"), &json!(true)));
    }
    let times: Vec<_> = home.scores().iter().map(|score| score["time_ms"].as_u64().unwrap()).collect();
    assert!(times.len() == 3 && times.is_sorted());
}

#[test]
fn engines_that_write_at_once_lose_nothing() {
    let home = Home::new();
    std::thread::scope(|scope| {
        for mut engine in [(); 8].map(|()| home.engine()) {
            scope.spawn(move || (0..10).for_each(|seed| drop(lose(&mut engine, ranked_game(seed)))));
        }
    });
    let scores: Vec<_> = home.scores().iter().map(|score| score["score"].as_u64().unwrap()).collect();
    assert!(scores.len() == 80 && scores.iter().rev().is_sorted());
}

#[test]
fn a_damaged_file_is_set_aside_and_reported_and_a_newer_one_is_left() {
    let home = Home::new();
    home.write("scores.json", "{\"version\":1,\"scores\":[{");
    assert_has(lose(&mut home.engine(), ranked_game(1))["warning"].as_str().unwrap(), "damaged");
    let aside = home.list("").into_iter().find(|name| name.contains("damaged")).unwrap();
    assert_eq!((home.read(&aside), home.scores().len()), ("{\"version\":1,\"scores\":[{".into(), 1));

    home.write("scores.json", "{\"version\":2}");
    assert_has(lose(&mut home.engine(), ranked_game(1))["warning"].as_str().unwrap(), "newer Minoline");
    assert_eq!(home.read("scores.json"), "{\"version\":2}");

    // The score that could not be saved is not lost.
    home.run("rm scores.json");
    let mut engine = home.engine();
    let name = engine.call(command("unfinished"))["replays"][0]["replay"].take();
    assert_eq!(engine.call(json!({"type": "continue", "replay": name}))["state"]["rank"], 1);
}

#[test]
fn a_missing_folder_is_created_and_one_that_cannot_be_written_gets_a_warning() {
    let home = Home::new();
    let engine_in =
        |folder| Peer::spawn(home.command(&format!("MINOLINE_HOME={folder} exec minoline engine"))).greeted();
    assert_eq!(lose(&mut engine_in("new/deep"), ranked_game(1))["rank"], 1);
    home.write("file", "");
    let state = lose(&mut engine_in("file/below"), ranked_game(1));
    assert_eq!(state["status"], "over");
    assert_has(state["warning"].as_str().unwrap(), "the score was not saved: cannot create file/below");
}
