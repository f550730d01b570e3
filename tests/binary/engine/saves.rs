//! Tests of copying a game, by `fork` and by `save` and `load`.

use serde_json::{Value, json};

use crate::support::*;

/// Drops seven pieces, and returns the previews. None of them was in sight before.
fn later_previews(engine: &mut Peer, game: &Value) -> Value {
    let mut drops = inputs(&["hard_drop"; 7]);
    drops["game"] = game.clone();
    engine.call(drops)["patch"]["next"].take()
}

#[test]
fn a_fork_with_a_seed_keeps_what_is_seen_and_hides_the_rest() {
    let home = Home::new();
    let mut engine = home.engine();
    let original = engine.call(json!({"type": "new_game", "seed": 1}));
    let plain_fork = engine.call(command("fork"));
    let seeded_fork = engine.call(json!({"type": "fork", "seed": 2}));
    assert_eq!(plain_fork["state"]["next"], original["state"]["next"]);
    assert_eq!(seeded_fork["state"]["next"], original["state"]["next"]);

    // A fork does not become the current game, so this command goes to the original.
    let future = later_previews(&mut engine, &Value::Null);
    assert_eq!(later_previews(&mut engine, &plain_fork["game"]), future);
    assert_ne!(later_previews(&mut engine, &seeded_fork["game"]), future);
}

#[test]
fn a_save_is_valid_in_another_process_unless_it_was_changed() {
    let home = Home::new();
    let mut first = home.engine();
    let mut second = home.engine();
    first.call(command("new_game"));
    first.call(inputs(&["hold", "left", "hard_drop"]));
    let mut save = first.call(command("save"))["save"].take();

    second.call(json!({"type": "load", "save": save}));
    assert_eq!(first.call(top_out())["patch"], second.call(top_out())["patch"]);

    save["game"]["position"]["tally"]["score"] = json!(9000);
    assert_has(&second.refused(json!({"type": "load", "save": save}), "bad_save"), "checksum");
    save["version"] = json!(4);
    assert_has(&second.refused(json!({"type": "load", "save": save}), "bad_save"), "version 4");
    let huge = vec![json!({"": 0}); 100_000];
    assert_has(&second.refused(json!({"type": "load", "save": huge}), "bad_save"), "more than any game");
}

#[test]
fn the_largest_save_fits_in_a_line() {
    let home = Home::new();
    let mut engine = home.engine();

    // The game has the longest queue that is allowed, and 110 pieces fill its history for undo.
    engine.call(json!({"type": "new_game", "mode": "practice", "setup": {"queue": "O".repeat(10_000)}}));
    for x in [0, 2, 4, 6, 8].repeat(22) {
        let location = json!({"type": "O", "orientation": "north", "x": x, "y": 0});
        engine.call(json!({"type": "place", "move": {"location": location}}));
    }

    let save = engine.call(command("save"))["save"].take();
    engine.call(json!({"type": "load", "save": save}));
    assert_eq!(engine.call(input("undo"))["patch"]["pieces"], 109);
}
