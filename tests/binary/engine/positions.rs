//! Tests of positions as text.

use serde_json::{Value, json};

use crate::support::*;

/// Returns the page that the current game is written as.
fn page_of_game(engine: &mut Peer) -> Value {
    let link = engine.call(command("encode_fumen"))["link"].take();
    engine.call(json!({"type": "decode_fumen", "text": link}))["pages"][0].take()
}

#[test]
fn a_fumen_of_a_live_match_has_only_the_pieces_in_view() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "opponent": "two", "seed": 0}));
    engine.call(inputs(&["hard_drop", "hold"]));

    let page = page_of_game(&mut engine);
    assert_eq!(page["quiz"], json!({"hold": "I", "queue": "ZOLJST"}));
    assert_eq!(page["board"], json!({"0": "...TTT....", "1": "....T....."}));
}

#[test]
fn a_fumen_of_a_replay_has_the_moment_that_is_shown() {
    let home = Home::new();
    let mut engine = home.engine();
    let lines = [json!({"type": "new_game", "version": 1, "seed": 0}), input("hard_drop"), input("hard_drop")];
    engine.call(json!({"type": "open_replay", "text": lines.map(|line| format!("{line}\n")).concat()}));
    engine.call(json!({"type": "playback", "pieces": 1}));

    assert_eq!(page_of_game(&mut engine)["board"], json!({"0": "...TTT....", "1": "....T....."}));
}

#[test]
fn a_text_that_is_no_position_is_refused_with_its_cause() {
    let home = Home::new();
    let mut engine = home.engine();
    for name in ["decode_fumen", "read_position"] {
        assert_has(&engine.refused(json!({"type": name, "text": "v115@vhBAgH"}), "bad_position"), "cut short");
        assert_has(&engine.refused(json!({"type": name, "text": "A".repeat(300_000)}), "bad_position"), "256 KiB");
    }
}

fn paint(x: u64, y: u64) -> Value {
    json!({"type": "edit", "cells": [{"x": x, "y": y, "cell": "G"}]})
}

/// Leaves a game with a full row, a retry in its history, and a lock to redo.
fn edit_and_play(engine: &mut Peer) {
    engine.call(json!({"type": "edit", "board": {"0": "GGGGGGGGG."}, "queue": "ios", "hold": "T"}));
    engine.call(paint(9, 0));
    engine.call(inputs(&["hard_drop", "hard_drop"]));
    engine.call(json!({"type": "retry", "new_queue": true}));
    engine.call(inputs(&["hard_drop", "undo"]));
}

/// Returns the board and the pieces after each of some steps that depend on the whole history.
fn go_through_history(engine: &mut Peer) -> Vec<Value> {
    let steps = [command("redo"), command("retry"), input("undo"), input("undo"), input("undo"), command("retry")];
    let mut seen = Vec::new();
    for step in steps {
        engine.call(step);
        seen.push(page_of_game(engine));
    }
    seen
}

#[test]
fn a_save_and_a_replay_hold_edits_redo_and_retry() {
    let home = Home::new();
    let mut original = home.engine();
    original.call(json!({"type": "new_game", "mode": "practice", "seed": 5}));
    edit_and_play(&mut original);
    let save = original.call(command("save"))["save"].take();
    let expected = go_through_history(&mut original);
    assert_eq!(expected[5]["board"], json!({"0": "GGGGGGGGGG"}));

    original.call(json!({"type": "load", "save": save}));
    assert_eq!(go_through_history(&mut original), expected);

    let mut recorded = home.engine();
    recorded.call(json!({"type": "new_game", "mode": "practice", "seed": 5, "record": true}));
    edit_and_play(&mut recorded);
    recorded.finish();
    let mut continued = home.engine();
    continue_unfinished(&mut continued);
    continued.call(command("resume"));
    assert_eq!(go_through_history(&mut continued), expected);
}

#[test]
fn a_save_fits_in_a_line_after_edits_of_long_queues() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "mode": "practice"}));
    for letter in ["T", "S"].repeat(60) {
        engine.call(json!({"type": "edit", "queue": letter}));
    }
    for letter in ["I", "O"].repeat(60) {
        engine.call(json!({"type": "edit", "queue": letter.repeat(10_000)}));
    }
    let save = engine.call(command("save"))["save"].take();
    engine.call(json!({"type": "load", "save": save}));
    assert_eq!(engine.call(input("undo"))["patch"]["piece"]["type"], "I");
}

#[test]
fn only_practice_can_be_edited_and_a_bad_edit_changes_nothing() {
    let home = Home::new();
    let mut engine = home.engine();
    assert_eq!(engine.call(ranked_game(1))["state"]["editable"], false);
    for change in [paint(0, 0), command("retry"), command("redo")] {
        engine.refused(change, "not_allowed");
    }

    engine.call(json!({"type": "new_game", "mode": "practice", "rules": "jetris"}));
    for (mut change, cause) in [
        (json!({"hold": "T"}), "no hold"),
        (json!({"hold": "TT"}), "`TT`"),
        (json!({"queue": "TX"}), "`TX`"),
        (json!({"cells": [{"x": 0, "y": 99, "cell": "G"}]}), "no cell at x 0, y 99"),
        (json!({"cells": [{"x": 0, "y": 0, "cell": "#"}]}), "`#`"),
    ] {
        change["type"] = json!("edit");
        change["board"] = json!({"0": "G........."});
        assert_has(&engine.refused(change, "bad_setup"), cause);
    }
    assert_eq!(page_of_game(&mut engine)["board"], json!({}));
}
