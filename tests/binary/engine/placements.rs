//! Tests of playing by `placements` and `place`.

use serde_json::{Value, json};

use crate::support::*;

fn place(piece: &str, orientation: &str, x: u8, y: u8, spin: &str) -> Value {
    let location = json!({"type": piece, "orientation": orientation, "x": x, "y": y});
    json!({"type": "place", "move": {"location": location, "spin": spin}})
}

#[test]
fn a_move_is_matched_by_its_cells_and_holds_when_its_type_calls_for_it() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "setup": {"queue": "TSI"}}));

    // The T has 34 places on an empty board, and the S that a hold would bring has 17.
    let placements = engine.call(command("placements"));
    assert_eq!(list(&placements["moves"]).len(), 34 + 17);

    engine.call(place("S", "south", 1, 1, "none"));
    assert_eq!(engine.state()["board"], json!({"0": "SS........", "1": ".SS......."}));
    assert_eq!(engine.state()["hold"], "T");

    assert_has(&engine.refused(place("T", "north", 7, 0, "full"), "unreachable"), "with a spin");
    assert_has(&engine.refused(place("L", "north", 7, 0, "none"), "unreachable"), "neither the piece in play");
    assert_has(&engine.refused(json!({"type": "place", "index": 99}), "unreachable"), "`index` is 99");
}

#[test]
fn a_spin_is_listed_with_its_path_and_its_result() {
    let home = Home::new();
    let mut engine = home.engine();
    let board = json!({
        "2": "...G......",
        "1": "GGG...GGGG",
        "0": "GGGG.GGGGG",
    });
    engine.call(json!({"type": "new_game", "setup": {"queue": "T", "board": board}, "overrides": {"hold": false}}));
    let placements = engine.call(json!({"type": "placements", "paths": true, "results": true}));
    let moves = list(&placements["moves"]);

    assert_eq!(moves[0]["cells"], json!([[0, 2], [1, 2], [1, 3], [2, 2]]));
    assert_eq!(moves[0]["result"]["holes"], 1);

    let double = moves.iter().find(|listed| listed["result"]["lines"] == 2).unwrap();
    let result = json!({
        "board": {"0": "...G......"},
        "lines": 2,
        "tops_out": false,
        "heights": [0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
        "holes": 0,
    });
    assert_eq!(double["spin"], "full");
    assert_eq!(double["result"], result);

    let delta = engine.call(json!({"type": "input", "actions": double["path"]}));
    assert_eq!(delta["events"][0]["cells"], double["cells"]);
    assert_eq!(delta["events"][1]["points"], 1200);
}

/// Returns the lowest of the moves that leave the fewest holes, or None if the reply lists no move.
fn tidiest_move(reply: &Value) -> Option<Value> {
    let holes_then_height = |listed: &&Value| (integer(&listed["result"]["holes"]), integer(&listed["location"]["y"]));
    list(&reply["moves"]).iter().min_by_key(holes_then_height).cloned()
}

#[test]
fn every_rule_set_can_be_played_at_one_round_trip_a_piece_up_to_a_limit() {
    let home = Home::new();
    let mut engine = home.engine();
    for rules in ["modern", "jetris", "gerbtris", "classic"] {
        engine.call(json!({"type": "new_game", "rules": rules, "seed": 1, "piece_limit": 20}));
        let mut reply = engine.call(json!({"type": "placements", "results": true}));
        while let Some(chosen) = tidiest_move(&reply) {
            reply = engine.call(json!({"type": "place", "move": chosen, "results": true}));
            assert_eq!(engine.state()["board"], chosen["result"]["board"]);
        }
        assert_eq!(engine.state()["outcome"], "piece_limit");
        assert_eq!(engine.state()["pieces"], 20);
    }
}
