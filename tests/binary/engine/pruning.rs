//! Tests of which old replays the engine removes. Their files are sparse, so they take no room on the disk.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::*;

const MIB: u64 = 1 << 20;

fn old_name(number: u64) -> String {
    format!("20200101-{number:06}-modern-endless")
}

/// Leaves finished games as a release would have, each with a replay of so many MiB. The first is the oldest.
fn store_games(home: &Home, replays: &[(String, u64)]) {
    let mut history = String::new();
    for (age, (name, mebibytes)) in (0..).zip(replays) {
        home.write(&format!("replays/{name}.jsonl"), "");
        let file = File::options().write(true).open(home.path(&format!("replays/{name}.jsonl"))).unwrap();
        file.set_len(mebibytes * MIB).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(age)).unwrap();
        let line = json!({
            "version": 1, "date": "2020-01-01T00:00:00Z", "player": "ann", "rules": "modern", "mode": "endless",
            "score": age, "lines": 1, "pieces": 9, "time_ms": 1, "keys": 9, "replay": name,
        });
        history += &format!("{line}\n");
    }
    home.write("history.jsonl", history);
}

fn games_of_50_mib(count: u64) -> Vec<(String, u64)> {
    (0..count).map(|number| (old_name(number), 50)).collect()
}

/// Ends a game that does not rank, and returns its warning.
fn end_game(engine: &mut Peer, clock: &str) -> Value {
    engine.call(json!({"type": "new_game", "mode": "sprint", "record": true, "clock": clock}));
    engine.call(top_out());
    engine.state()["warning"].clone()
}

#[test]
fn no_number_of_small_replays_removes_one() {
    let home = Home::new();
    store_games(&home, &(0..600).map(|number| (old_name(number), 1)).collect::<Vec<_>>());
    assert_eq!(end_game(&mut home.engine(), "realtime"), Value::Null);
    assert_eq!(home.list("replays").len(), 601);
}

#[test]
fn a_player_is_told_before_anything_goes() {
    let home = Home::new();
    let mut replays = games_of_50_mib(20);
    replays.push((old_name(20), 20));
    store_games(&home, &replays);

    assert_has(string(&end_game(&mut home.engine(), "realtime")), "replays take nearly 1 GiB");
    assert_eq!(home.list("replays").len(), 22);
}

#[test]
fn at_the_limit_the_oldest_go_but_none_that_is_kept_ranked_renamed_or_unfinished() {
    let home = Home::new();
    let mut replays =
        vec![("mine".to_owned(), 50), ("00000000-000000-mine".into(), 50), (format!("kept-{}", old_name(59)), 50)];
    replays.extend(games_of_50_mib(23));
    store_games(&home, &replays);
    let score = json!({
        "rules": "modern", "mode": "endless", "player": "ann", "score": 3, "lines": 1, "level": 1, "pieces": 9,
        "time_ms": 1, "date": "2020-01-01T00:00:00Z", "splits_ms": [], "replay": old_name(0),
    });
    home.write("scores.json", json!({"version": 1, "scores": [score]}).to_string());
    home.write("replays/20190101-000000-modern-endless.jsonl", replay_header("endless").to_string());
    let mut engine = home.engine();
    engine.call(json!({"type": "keep_replay", "replay": old_name(1)}));
    let before = home.list("replays");

    // The games of a script have room of their own.
    assert_eq!(end_game(&mut engine, "manual"), Value::Null);
    assert_has(string(&end_game(&mut engine, "realtime")), "the oldest were removed (3)");
    assert_eq!(end_game(&mut engine, "realtime"), Value::Null);

    let after = home.list("replays");
    let gone: Vec<String> = before.into_iter().filter(|file| !after.contains(file)).collect();
    assert_eq!(gone, [2, 3, 4].map(|number| old_name(number) + ".jsonl"));
    assert_eq!(home.games().len(), replays.len() + 3);
}
