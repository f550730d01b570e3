//! Tests of the client with an engine that is newer, broken or gone.

use serde_json::{Value, json};

use crate::support::*;

/// Writes the script `engine`, which has one game. It sends `pushes` to whoever watches that, and ends.
fn write_engine(home: &Home, pushes: &[Value]) {
    let mut real = home.engine();
    let hello = real.call(command("hello"));
    let snapshot = real.call(command("new_game"));
    let games = real.call(command("list"));

    let mut after_watch = format!("{snapshot}\n");
    for push in pushes {
        after_watch += &format!("{push}\n");
    }
    home.write("hello", format!("{hello}\n"));
    home.write("games", format!("{games}\n"));
    home.write("watched", after_watch);
    home.write("engine", "cat hello; read -r _; cat games; read -r _; cat watched");
}

#[test]
fn a_watcher_shows_or_ignores_all_that_the_protocol_may_gain() {
    let location = json!({"type": "T", "orientation": "north", "x": 4, "y": 0, "new": 1});
    let cells = json!([[3, 0], [4, 0], [4, 1], [5, 0]]);
    let delta = json!({
        "type": "delta", "game": 1, "seq": 1, "push": true, "new": 1,
        "patch": {"new": {}, "rules": "new", "mode": "new", "outcome": "new", "actions": ["new"], "stats": {"new": 1}},
        "events": [{"type": "blocked", "action": "new"}, {"type": "new"}, {"type": "game_over", "outcome": "new"}],
        "moves": [{"location": location, "spin": "none", "cells": cells, "hold": false, "path": ["left", "new"]}],
    });
    let home = Home::new();
    let new_error = json!({"type": "error", "code": "new", "message": ""});
    write_engine(&home, &[json!({"type": "new", "push": true, "game": [1]}), new_error, delta.clone()]);

    let printed = home.run_json("minoline watch --json --engine 'sh engine'");

    assert_eq!(printed.last(), Some(&delta));
}

#[test]
fn a_watcher_fails_on_a_line_that_is_no_message() {
    let home = Home::new();
    write_engine(&home, &[json!("gibberish")]);

    assert_has(&home.fail("minoline watch --json --engine 'sh engine'"), "gibberish");
}

#[test]
fn a_flood_in_place_of_hello_is_cut_short() {
    let error = Home::new().fail("minoline watch --json --engine 'head -c 9000000 /dev/zero >&2; cat /dev/zero'");
    assert_has(&error, "limit of 1 MiB");
}

#[test]
fn the_arena_does_not_offer_a_game_when_its_engine_dies() {
    let home = Home::new();
    write_engine(&home, &[]);

    let error = home.fail("minoline arena builtin builtin --engine 'cat hello; read -r _'");

    assert_has(&error, "the connection to the engine has ended");
    assert!(!error.contains("unfinished"), "{error}");
}

#[test]
fn a_player_is_told_that_an_engine_is_too_old() {
    let home = Home::new();
    let mut hello = home.engine().call(command("hello"));
    hello["revision"] = json!(1);
    home.write("hello", format!("{hello}\n"));

    home.terminal("minoline play --engine 'cat hello; read -r _'; read -r _").see("an older Minoline; upgrade it");
    for line in ["scores", "stats", "replay --verify", "review --json", "solve ____XXXXXX", "arena builtin builtin"] {
        assert_has(&home.fail(&format!("minoline {line} --engine 'cat hello; read -r _'")), "an older Minoline");
    }
}
