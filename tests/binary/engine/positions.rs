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
