//! Tests of matches against the bot that the engine seats.

use minoline_engine::Engine;
use minoline_protocol::commands::{Advance, Bot, NewMatch};
use minoline_protocol::types::GameId;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_bot_plays_in_real_time_and_only_its_opponent_has_a_say() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut player = home.connect();
    player.call(json!({"type": "new_match", "bot": {"level": 9}, "clock": "realtime", "rules": "jetris"}));
    assert_eq!(player.state_of(2)["player"], "Bot 9");
    assert_eq!(player.state_of(2)["match"]["bot_level"], 9);
    assert_eq!(player.state_of(2)["match"]["left"], false);
    assert_eq!(player.state()["match"]["bot_level"], Value::Null);

    let mut watcher = home.connect();
    watcher.watch(2);
    watcher.await_state(|state| integer(&state["pieces"]) >= 2);
    watcher.refused(json!({"type": "join_match", "match": 1}), "no_match");
    for peer in [&mut player, &mut watcher] {
        for name in ["forfeit", "pause", "close"] {
            peer.refused(json!({"type": name, "game": 2}), "not_owner");
        }
        peer.refused(command("fork"), "hidden");
    }

    player.call(command("forfeit"));
    player.call(command("rematch"));
    watcher.await_state(|state| state["match"]["round"] == 2 && integer(&state["pieces"]) >= 1);
    player.call(command("close"));
    watcher.read_until(|message| message["type"] == "closed");
}

#[test]
fn hello_names_the_levels_and_other_requests_for_a_bot_are_refused() {
    let home = Home::new();
    let mut engine = home.engine();
    let hello = engine.call(command("hello"));
    let levels: Vec<_> = list(&hello["bot_levels"]).iter().map(|details| integer(&details["level"])).collect();
    assert_eq!(levels, Vec::from_iter(1..=10));

    for level in [0, 11] {
        assert_has(&engine.refused(json!({"type": "new_match", "bot": {"level": level}}), "bad_command"), "1 to 10");
    }
    assert_has(&engine.refused(json!({"type": "new_match", "bot": {}, "opponent": "me"}), "bad_command"), "leave out");
    assert_has(&engine.refused(json!({"type": "new_match", "bot": {}, "or_join": true}), "bad_command"), "leave out");
    engine.refused(json!({"type": "new_match", "bot": {}, "rules": "classic"}), "not_allowed");
}

#[test]
fn the_bot_plays_the_same_match_in_process() {
    let home = Home::new();
    let mut process = home.engine();
    process.call(json!({"type": "new_match", "bot": {}, "seed": 8}));
    process.call(advance(20_000));

    let mut engine = Engine::new(home.path("data"));
    let mut new_match = NewMatch::default();
    new_match.bot = Some(Bot::default());
    new_match.seed = Some(8);
    engine.call(new_match).unwrap();
    engine.call(Advance::new(20_000)).unwrap();

    assert!(integer(&process.state_of(2)["pieces"]) > 5);
    assert_eq!(json!(engine.state(GameId(2))), *process.state_of(2));
}
