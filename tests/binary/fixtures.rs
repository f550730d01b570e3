//! Files that format version 1 wrote. Every release must open them to the same result, so they
//! are never regenerated.

use serde_json::{Value, json};

use crate::support::*;

fn home_of_version_1() -> Home {
    let home = Home::new();
    home.run(&format!("cp -R '{}'/tests/fixtures/v1/. .", env!("CARGO_MANIFEST_DIR")));
    home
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
fn its_scores_and_its_config_are_read_whole() {
    let home = home_of_version_1();
    let stored: Value = serde_json::from_str(&home.read("scores.json")).unwrap();
    let scores = home.scores();
    for entry in stored["scores"].as_array().unwrap() {
        assert!(
            scores.iter().any(|score| entry.as_object().unwrap().iter().all(|(field, value)| score[field] == *value)),
            "{entry}"
        );
    }
    let settings = home.run("minoline config");
    home.read("expected/config.toml").lines().for_each(|line| assert_has(&settings, line));
}

#[test]
fn its_saves_go_on_to_the_same_end() {
    let home = home_of_version_1();
    let mut engine = home.engine();
    assert_eq!(home.list("saves").len(), 4);
    for name in home.list("saves") {
        let save: Value = serde_json::from_str(&home.read(&format!("saves/{name}"))).unwrap();
        engine.call(json!({"type": "load", "save": save}));
        for line in home.read(&format!("expected/{name}l")).lines() {
            engine.call(serde_json::from_str(line).unwrap());
        }
    }
}
