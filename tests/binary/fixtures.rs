//! Tests of files that format version 1 wrote. Every release must open them to the same result, so
//! they are never regenerated.

use serde_json::{Value, json};

use crate::support::*;

fn home_of_version_1() -> Home {
    let home = Home::new();
    home.run(&format!("cp -R '{}'/tests/fixtures/v1/. .", env!("CARGO_MANIFEST_DIR")));
    home
}

fn read_json(home: &Home, name: &str) -> Value {
    serde_json::from_str(&home.read(name)).unwrap()
}

#[test]
fn its_replays_verify() {
    let home = home_of_version_1();
    let results = home.run("for file in replays/*; do minoline replay $file --verify; done");
    assert_eq!(results, home.read("expected/replays.txt"));
    for rules in ["modern", "jetris", "gerbtris", "classic"] {
        assert_has(&results, &format!(", {rules}: "));
    }
}

#[test]
fn its_scores_are_read_whole() {
    let home = home_of_version_1();
    let file = read_json(&home, "scores.json");
    let printed = home.scores();
    for stored in list(&file["scores"]) {
        let fields = stored.as_object().unwrap();
        let has_every_field = |score: &Value| fields.iter().all(|(name, value)| score[name] == *value);
        assert!(printed.iter().any(has_every_field), "{stored}");
    }
}

#[test]
fn its_config_is_read_whole() {
    let home = home_of_version_1();
    let settings = home.run("minoline config");
    for line in home.read("expected/config.toml").lines() {
        assert_has(&settings, line);
    }
}

#[test]
fn its_saves_go_on_to_the_same_end() {
    let home = home_of_version_1();
    let mut engine = home.engine();
    assert_eq!(home.list("saves").len(), 4);

    for file in home.list("saves") {
        engine.call(json!({"type": "load", "save": read_json(&home, &format!("saves/{file}"))}));

        // The last of these commands is a `verify`, which fails if the game has ended differently.
        let name = file.trim_end_matches(".json");
        for line in home.read(&format!("expected/{name}.jsonl")).lines() {
            engine.call(serde_json::from_str(line).unwrap());
        }
    }
}
