//! Tests of which old replays the engine deletes.

use serde_json::{Value, json};

use crate::support::*;

const FINISHED_KEPT: usize = 200;
const FORFEITED_KEPT: usize = 50;

/// Records games that do not rank, and ends each with the command `ending`.
fn record_games(engine: &mut Peer, count: usize, ending: &Value) {
    for _ in 0..count {
        engine.call(json!({"type": "new_game", "record": true}));
        engine.call(ending.clone());
    }
}

#[test]
fn pruning_spares_ranked_unfinished_and_renamed_replays() {
    let home = Home::new();
    let ranked = finished_game(&home).file;
    let renamed = "replays/mine.jsonl";
    home.write(renamed, home.read(&ranked));
    let mut engine = home.engine();
    let unfinished = engine.call(ranked_game(1))["state"]["replay"].take();
    engine.call(command("close"));

    record_games(&mut engine, FINISHED_KEPT + 5, &top_out());
    record_games(&mut engine, FORFEITED_KEPT + 5, &command("forfeit"));

    wait_until("pruning", || home.list("replays").len() == 3 + FINISHED_KEPT + FORFEITED_KEPT);
    assert!(home.path(&ranked).exists());
    assert!(home.path(renamed).exists());
    assert_eq!(continue_unfinished(&mut engine)["replay"], unfinished);
}

#[test]
fn pruning_spares_a_name_that_only_looks_like_a_date() {
    let home = Home::new();
    let ranked = finished_game(&home).file;
    let renamed = "replays/00000000-000000-mine.jsonl";
    home.write(renamed, home.read(&ranked) + r#"{"type":"verify","outcome":"forfeit"}"#);

    let mut engine = home.engine();
    record_games(&mut engine, FORFEITED_KEPT + 5, &command("forfeit"));

    wait_until("pruning", || home.list("replays").len() == 2 + FORFEITED_KEPT);
    assert!(home.path(renamed).exists());
}
