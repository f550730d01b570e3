//! Tests of whether a game counts, which must be the same in the scores, in the history, and after a rebuild.

use serde_json::{Value, json};

use crate::support::*;

fn drawn_game() -> Value {
    json!({"type": "new_game", "clock": "realtime", "record": true})
}

/// Loses the game, and checks that it does or does not count wherever that shows.
#[track_caller]
fn check_ending(home: &Home, engine: &mut Peer, game: &Value, counts: bool) {
    engine.call(json!({"type": "input", "game": game, "actions": vec!["hard_drop"; 40]}));
    let is_match = !engine.state_of(game.as_u64().unwrap())["match"].is_null();
    for _ in 0..2 {
        assert_eq!(home.scores().len(), usize::from(counts && !is_match));
        assert_eq!(home.games()[0]["unofficial"].is_null(), counts);
        home.run("rm records.sqlite");
    }
}

#[test]
fn a_match_counts_on_the_terms_that_a_game_does() {
    for (field, value, counts, source) in [
        ("player", json!("ann"), true, "played"),
        ("seed", json!(1), false, "played"),
        ("overrides", json!({"garbage_cap": 1}), false, "played"),
        ("clock", json!("manual"), false, "scripted"),
    ] {
        let home = Home::new();
        let mut engine = home.engine();
        let mut start = json!({"type": "new_match", "bot": {"level": 1}, "clock": "realtime", "record": true});
        start[field] = value;
        let game = engine.call(start)["game"].take();
        check_ending(&home, &mut engine, &game, counts);
        assert_eq!(home.games()[0]["source"], source);
    }
}

#[test]
fn place_makes_a_game_or_a_match_a_scripts() {
    for start in [drawn_game(), json!({"type": "new_match", "bot": {"level": 1}, "clock": "realtime", "record": true})]
    {
        let home = Home::new();
        let mut engine = home.engine();
        let game = engine.call(start)["game"].take();
        engine.call(json!({"type": "place", "index": 0}));
        check_ending(&home, &mut engine, &game, false);
        assert_eq!(home.games()[0]["source"], "scripted");
    }
}

#[test]
fn help_costs_the_rank_before_it_is_given_so_a_kill_does_not_undo_that() {
    for help in ["hint", "solve"] {
        let home = Home::new();
        let mut engine = home.engine();
        engine.call(drawn_game());
        engine.call(command(help));

        drop(engine);
        let mut engine = home.engine();
        continue_unfinished(&mut engine);
        engine.call(command("resume"));
        check_ending(&home, &mut engine, &json!(1), false);
    }
}

/// Each returns a copy of the current game.
const COPIES: [fn(&mut Peer) -> Value; 4] = [
    |engine| engine.call(command("fork"))["game"].take(),
    |engine| {
        let first = engine.call(json!({"type": "fork", "seed": 1}))["game"].take();
        engine.call(json!({"type": "fork", "game": first, "seed": 2, "practice": true}))["game"].take()
    },
    |engine| {
        let save = engine.call(command("save"))["save"].take();
        engine.call(json!({"type": "load", "save": save}))["game"].take()
    },
    |engine| {
        engine.call(json!({"type": "open_replay", "replay": engine.state()["replay"]}));
        engine.call(command("fork"))["game"].take()
    },
];

#[test]
fn help_with_any_copy_costs_the_original_its_rank_and_the_copy_alone_does_not() {
    for copy_of in COPIES {
        for help in ["hint", "solve", "snapshot"] {
            let home = Home::new();
            let mut engine = home.engine();
            let game = engine.call(drawn_game())["game"].take();
            let copy = copy_of(&mut engine);
            engine.call(json!({"type": help, "game": copy}));
            check_ending(&home, &mut engine, &game, help == "snapshot");
        }
    }
}

#[test]
fn putting_the_original_aside_meanwhile_does_not_save_its_rank() {
    let home = Home::new();
    let mut engine = home.engine();
    let original = engine.call(drawn_game());
    let copy = engine.call(command("fork"))["game"].take();
    engine.call(json!({"type": "close", "game": original["game"]}));
    engine.call(json!({"type": "hint", "game": copy}));

    let game = engine.call(json!({"type": "continue", "replay": original["state"]["replay"]}))["game"].take();
    engine.call(command("resume"));
    check_ending(&home, &mut engine, &game, false);
}

#[test]
fn help_with_another_game_costs_nothing() {
    let home = Home::new();
    let mut engine = home.engine();
    let game = engine.call(drawn_game())["game"].take();
    engine.call(command("new_game"));
    engine.call(command("hint"));
    check_ending(&home, &mut engine, &game, true);
}

#[test]
fn a_move_that_comes_at_the_wrong_moment_is_refused_for_that() {
    let mut engine = Home::new().engine();
    engine.call(json!({"type": "new_game", "seed": 1, "overrides": {"move_cost_ms": 50}}));
    engine.call(command("pause"));
    engine.call(json!({"type": "resume", "countdown_ms": 700}));
    let place = json!({"type": "place", "move": engine.call(command("hint"))["best"]["moves"][0]});
    assert_has(&engine.refused(place.clone(), "unreachable"), "countdown, and 700 ms");

    engine.call(advance(700));
    engine.call(place.clone());
    assert_has(&engine.refused(place, "unreachable"), "no piece is in play");
}
