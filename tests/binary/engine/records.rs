//! Tests that nobody loses a score or a replay to someone else.

use serde_json::{Value, json};

use crate::support::*;

/// Returns a command that starts a game which can rank, on a seed that the engine draws.
fn drawn_game(player: &str) -> Value {
    json!({"type": "new_game", "clock": "realtime", "record": true, "player": player})
}

#[test]
fn a_script_pushes_out_neither_a_record_nor_its_replay() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(drawn_game("ann"));
    // Pieces that fall all the way by a soft drop score less than those that are hard dropped.
    let mut slow_piece = vec!["soft_drop"; 20];
    slow_piece.push("hard_drop");
    engine.call(inputs(&slow_piece.repeat(6)));
    engine.call(top_out());
    let record = engine.state().clone();

    let mut spread_out = THREE_PIECES.concat().repeat(3);
    spread_out.extend(["hard_drop"; 40]);
    for _ in 0..320 {
        engine.call(ranked_game(5));
        engine.call(inputs(&spread_out));
    }
    assert!(integer(&engine.state()["score"]) > integer(&record["score"]));

    wait_until("pruning", || home.list("replays").len() == 1 + 100 + 200);
    assert!(home.path(&replay_file(&record)).exists());
    assert_eq!(home.scores()[100]["replay"], record["replay"]);
    assert_eq!(engine.call(drawn_game("ann"))["state"]["best"]["score"], record["score"]);
}

#[test]
fn a_chosen_seed_is_marked_and_is_never_the_best_even_if_its_game_was_continued() {
    let home = Home::new();
    let mut engine = home.engine();
    for new_game in [ranked_game(1), drawn_game("other")] {
        engine.call(new_game);
        engine.call(command("close"));
        continue_unfinished(&mut engine);
        engine.call(command("resume"));
        engine.call(top_out());
    }

    for score in home.scores() {
        assert_eq!(score["chosen_seed"] == true, score["player"] == "player", "{score}");
    }
    for row in home.run("minoline scores").lines() {
        assert_eq!(row.contains('*'), row.contains("player"), "{row}");
    }
    assert_eq!(engine.call(drawn_game("player"))["state"]["best"], Value::Null);
    assert_ne!(engine.call(drawn_game("other"))["state"]["best"], Value::Null);
}

#[test]
fn an_arena_keeps_all_its_replays_and_pushes_none_out() {
    let home = Home::new();
    let mut engine = home.engine();
    for _ in 0..8 {
        engine.call(json!({"type": "new_game", "record": true}));
        engine.call(top_out());
    }

    home.run("minoline arena builtin builtin --record --games 220 --piece-limit 1 --think-ms 0");
    assert_eq!(home.list("replays").len(), 8 + 220);
    assert_has(&home.run("minoline replay --verify"), "Verified");
}
