//! Tests of which games enter the high scores, and of a folder that cannot take them.

use serde_json::{Value, json};

use crate::support::*;

/// Starts a game and loses it. Returns its last state.
fn lose(engine: &mut Peer, new_game: Value) -> Value {
    engine.call(new_game);
    engine.call(top_out());
    engine.state().clone()
}

/// Returns one field of every high score, the best first.
fn column(home: &Home, field: &str) -> Vec<i64> {
    home.scores().iter().map(|score| integer(&score[field])).collect()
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
        ("steady_level", json!(true)),
        ("mode", json!("practice")),
        ("mode", json!("sprint")),
    ] {
        let mut new_game = ranked_game(1);
        new_game[field] = value;
        assert_eq!(lose(&mut engine, new_game)["rank"], Value::Null);
    }

    // A game that used `place` does not rank either, and nor does one that was given up.
    engine.call(ranked_game(1));
    engine.call(json!({"type": "place", "index": 0}));
    engine.call(top_out());
    engine.call(ranked_game(1));
    engine.call(command("forfeit"));
    assert_eq!(home.run("minoline scores"), "No scores yet.\n");

    let first = lose(&mut engine, json!({"type": "new_game", "clock": "realtime", "record": true}));
    assert_eq!(first["rank"], 1);
    assert_eq!(home.scores()[0]["score"], first["score"]);

    let second = lose(&mut engine, ranked_game(2));
    assert_eq!(second["best"]["score"], first["score"]);
    assert_has(&home.run("minoline scores --mode Endless"), "endless, modern");
}

#[test]
fn a_race_ranks_by_time() {
    let home = Home::new();
    let mut engine = home.engine();
    for seed in [1, 2, 3] {
        engine.call(json!({"type": "new_game", "clock": "realtime", "record": true, "mode": "dig", "seed": seed}));
        Bot::new(&home, 5).play_until(&mut engine, |state| state["status"] == "over");
        assert_eq!(engine.state()["outcome"], "goal");
        assert_eq!(engine.state()["won"], true);
    }

    let times = column(&home, "time_ms");
    assert_eq!(times.len(), 3);
    assert!(times.is_sorted());
}

#[test]
fn engines_that_write_at_once_lose_nothing() {
    let home = Home::new();
    let engines: Vec<Peer> = (0..8).map(|_| home.engine()).collect();
    std::thread::scope(|scope| {
        for mut engine in engines {
            scope.spawn(move || {
                for seed in 0..10 {
                    lose(&mut engine, ranked_game(seed));
                }
            });
        }
    });

    let scores = column(&home, "score");
    assert_eq!(scores.len(), 8 * 10);
    assert!(scores.iter().rev().is_sorted());
}

#[test]
fn a_missing_folder_is_created_and_one_that_cannot_be_written_gets_a_warning() {
    let home = Home::new();
    let lose_in = |folder: &str| {
        let mut engine = Peer::spawn(home.command(&format!("MINOLINE_HOME={folder} exec minoline engine"))).greeted();
        lose(&mut engine, ranked_game(1))
    };
    assert_eq!(lose_in("new/deep")["rank"], 1);

    home.write("file", "");
    let state = lose_in("file/below");
    assert_eq!(state["status"], "over");
    assert_has(string(&state["warning"]), "the result is not saved yet: cannot create file/below");
}
