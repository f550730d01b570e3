//! Playing by placements, and copies and saves.

use serde_json::{Value, json};

use crate::support::*;

fn moves(engine: &mut Peer, options: Value) -> Vec<Value> {
    let mut listing = options;
    listing["type"] = "placements".into();
    engine.call(listing)["moves"].as_array().unwrap().clone()
}

#[test]
fn a_move_is_matched_by_its_cells_and_holds_when_its_type_calls_for_it() {
    let mut engine = Home::new().engine();
    engine.call(json!({"type": "new_game", "setup": {"queue": "TSI"}}));
    assert_eq!(moves(&mut engine, json!({})).len(), 34 + 17);
    engine.call(json!({"type": "place", "move": {"location": {"type": "S", "orientation": "south", "x": 1, "y": 1}, "spin": "none"}}));
    assert_eq!(
        (&engine.state()["board"], &engine.state()["hold"]),
        (&json!({"0": "SS........", "1": ".SS......."}), &json!("T"))
    );

    let t = |kind, spin| json!({"type": "place", "move": {"location": {"type": kind, "orientation": "north", "x": 7, "y": 0}, "spin": spin}});
    assert_has(&engine.refused(t("T", "full"), "unreachable"), "with a spin");
    assert_has(&engine.refused(t("L", "none"), "unreachable"), "neither the piece in play");
    assert_has(&engine.refused(json!({"type": "place", "index": 99}), "unreachable"), "`index` is 99");
}

#[test]
fn a_spin_is_listed_with_its_path_and_its_result() {
    let mut engine = Home::new().engine();
    let board = json!({"2": "...G......", "1": "GGG...GGGG", "0": "GGGG.GGGGG"});
    engine.call(json!({"type": "new_game", "setup": {"queue": "T", "board": board}, "overrides": {"hold": false}}));
    let all = moves(&mut engine, json!({"paths": true, "results": true}));
    let double = all.iter().find(|found| found["result"]["lines"] == 2).unwrap();
    assert_eq!(double["spin"], "full");
    assert_eq!(
        double["result"],
        json!({"board": {"0": "...G......"}, "lines": 2, "tops_out": false, "heights": [0, 0, 0, 1, 0, 0, 0, 0, 0, 0], "holes": 0})
    );
    assert_eq!((&all[0]["cells"], &all[0]["result"]["holes"]), (&json!([[0, 2], [1, 2], [1, 3], [2, 2]]), &json!(1)));
    let events = engine.call(json!({"type": "input", "actions": double["path"]}))["events"].take();
    assert_eq!((&events[0]["cells"], &events[1]["points"]), (&double["cells"], &json!(1200)));
}

#[test]
fn every_rule_set_can_be_played_at_one_round_trip_a_piece_up_to_a_limit() {
    let mut engine = Home::new().engine();
    for rules in ["modern", "jetris", "gerbtris", "classic"] {
        engine.call(json!({"type": "new_game", "rules": rules, "seed": 1, "piece_limit": 20}));
        let mut next = moves(&mut engine, json!({"results": true}));
        while let Some(lowest) =
            next.iter().min_by_key(|found| (found["result"]["holes"].as_u64(), found["location"]["y"].as_u64()))
        {
            let (board, reply) = (
                lowest["result"]["board"].clone(),
                engine.call(json!({"type": "place", "move": lowest, "results": true})),
            );
            assert_eq!(engine.state()["board"], board);
            next = reply["moves"].as_array().unwrap().clone();
        }
        assert_eq!((&engine.state()["outcome"], &engine.state()["pieces"]), (&json!("piece_limit"), &json!(20)));
    }
}

#[test]
fn a_fork_with_a_seed_keeps_what_is_seen_and_hides_the_rest() {
    let mut engine = Home::new().engine();
    let seen = engine.call(json!({"type": "new_game", "seed": 1}))["state"]["next"].take();
    let mut future = |fork: Value| {
        let copy = engine.call(fork);
        assert_eq!(copy["state"]["next"], seen);
        engine.call(json!({"type": "input", "game": copy["game"], "actions": vec!["hard_drop"; 7]}))["patch"]["next"]
            .take()
    };
    let (same, hidden) = (future(command("fork")), future(json!({"type": "fork", "seed": 2})));
    assert_eq!(engine.call(json!({"type": "input", "actions": vec!["hard_drop"; 7]}))["patch"]["next"], same);
    assert_ne!(hidden, same);
}

#[test]
fn a_save_is_valid_in_another_process_unless_it_was_changed() {
    let home = Home::new();
    let (mut first, mut second) = (home.engine(), home.engine());
    first.call(command("new_game"));
    first.call(json!({"type": "input", "actions": ["hold", "left", "hard_drop"]}));
    let save = first.call(command("save"))["save"].take();
    second.call(json!({"type": "load", "save": save}));
    assert_eq!(first.call(top_out())["patch"], second.call(top_out())["patch"]);

    let mut changed = save.clone();
    changed["game"]["position"]["tally"]["score"] = 9000.into();
    assert_has(&second.refused(json!({"type": "load", "save": changed}), "bad_save"), "checksum");
    changed["version"] = 2.into();
    assert_has(&second.refused(json!({"type": "load", "save": changed}), "bad_save"), "version 2");
}

#[test]
fn the_largest_save_fits_in_a_line() {
    let mut engine = Home::new().engine();
    engine.call(json!({"type": "new_game", "mode": "practice", "setup": {"queue": "O".repeat(10_000)}}));
    for x in [0, 2, 4, 6, 8].repeat(22) {
        engine.call(
            json!({"type": "place", "move": {"location": {"type": "O", "orientation": "north", "x": x, "y": 0}}}),
        );
    }
    let save = engine.call(command("save"))["save"].take();
    engine.call(json!({"type": "load", "save": save}));
    assert_eq!(engine.call(input("undo"))["patch"]["pieces"], 109);
}

#[test]
fn a_bad_setup_is_refused_with_the_cause() {
    let mut engine = Home::new().engine();
    for (rules, setup, cause) in [
        ("modern", json!({"board": {"3": "GGGGGGGGGG"}}), "row 3 of the board is full"),
        ("modern", json!({"queue": "TX"}), "letters IOTJLSZ"),
        ("jetris", json!({"board": {"20": "G........."}}), "rows 0 to 19"),
        ("classic", json!({"hold": "T"}), "has none"),
    ] {
        assert_has(&engine.refused(json!({"type": "new_game", "rules": rules, "setup": setup}), "bad_setup"), cause);
    }
}

#[test]
fn overrides_change_one_rule_each() {
    let mut engine = Home::new().engine();
    let overrides =
        json!({"hold": false, "half_turns": false, "gravity": false, "previews": 21, "randomizer": "uniform"});
    engine.call(json!({"type": "new_game", "seed": 0, "overrides": overrides}));
    assert_eq!(engine.call(json!({"type": "advance", "ms": 1e9}))["patch"], json!({"time_ms": 1_000_000_000}));
    let next = engine.state()["next"].as_array().unwrap();
    assert!(next.len() == 21 && next.iter().filter(|&letter| letter == "O").count() > 4, "{next:?}");
    engine.refused(input("hold"), "unsupported_action");
    engine.refused(input("rotate_180"), "unsupported_action");
}

#[test]
fn perft_ends_with_the_count() {
    let home = Home::new();
    assert!(home.run("minoline perft iolj").ends_with(" 188374\n"));
    assert_has(&home.fail("minoline perft IOX"), "letters IOTJLSZ");
}
