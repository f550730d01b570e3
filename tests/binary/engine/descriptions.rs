//! Tests of games that have a goal, overrides or a setup of their own.

use serde_json::{Value, json};

use crate::support::*;

fn new_game(mut fields: Value) -> Value {
    fields["type"] = "new_game".into();
    fields
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    let home = Home::new();
    let mut engine = home.engine();
    let square = json!({"0": "GG........", "1": "GG........"});

    for (fields, code, cause) in [
        (json!({"goal": {}}), "bad_command", "exactly one of"),
        (json!({"goal": {"lines": 1, "pieces": 1}}), "bad_command", "exactly one of"),
        (json!({"overrides": {"width": 3}}), "bad_command", "expected 4 to 10"),
        (json!({"title": "a\nb"}), "bad_command", "none a control"),
        (json!({"relaxed": true}), "bad_command", "`undo`"),
        (json!({"setup": {"board": {"0": "GG.G"}}}), "bad_setup", "has 4 cells, and the field is 10 wide"),
        (json!({"goal": {"outline": {"0": "GGG......."}}}), "bad_setup", "has 3 cells"),
        (json!({"goal": {"outline": square}, "setup": {"board": square}}), "bad_setup", "already fills"),
        (json!({"goal": {"outline": square}, "setup": {"pending": 1}}), "not_allowed", "would move the `outline`"),
        (json!({"goal": {"garbage": 19}}), "not_allowed", "with `refill_rows`"),
        (json!({"overrides": {"refill_rows": 9, "height": 10}}), "not_allowed", "has room for 8 rows"),
        (json!({"overrides": {"refill_rows_after_clear": 4}}), "not_allowed", "needs `refill_rows`"),
        (json!({"overrides": {"finite_queue": true}}), "not_allowed", "both are empty"),
        (json!({"rules": "classic", "goal": {"combo": 2}}), "not_allowed", "`classic` does not"),
        (json!({"rules": "jetris", "overrides": {"lock_delay_ms": 9}}), "not_allowed", "`jetris` has none"),
        (json!({"rules": "gerbtris", "overrides": {"rows_per_second": 61}}), "not_allowed", "at most 60"),
    ] {
        engine.write(format!("{}\n", new_game(fields)));
        let reply = engine.read();
        assert_eq!(reply["code"], code, "{reply}");
        assert_has(string(&reply["message"]), cause);
    }
}

#[test]
fn the_garbage_of_a_setup_counts_towards_ones_own_goal_and_comes_on_top_of_a_modes() {
    let home = Home::new();
    let mut engine = home.engine();
    let setup = json!({"board": {"0": "GGGGGGGGG."}});
    for (fields, rows) in
        [(json!({"goal": {"garbage": 3}, "setup": setup}), 3), (json!({"mode": "dig", "setup": setup}), 11)]
    {
        engine.call(new_game(fields));
        assert_eq!(engine.state()["goal"]["garbage_left"], rows);
        assert_eq!(engine.state()["board"].as_object().unwrap().len(), rows);
    }
}

#[test]
fn a_game_with_its_own_goal_is_continued_and_verified_but_not_ranked() {
    let home = Home::new();
    let mut first = home.engine();
    first.call(new_game(json!({"clock": "realtime", "record": true, "title": "Two", "goal": {"pieces": 2}})));
    first.call(input("hard_drop"));
    let name = first.state()["replay"].clone();
    first.finish();

    let mut second = home.engine();
    second.call(json!({"type": "continue", "replay": name}));
    second.call(command("resume"));
    second.call(input("hard_drop"));
    assert_eq!(second.state()["outcome"], "goal");
    assert_eq!(second.state()["title"], "Two");
    assert_eq!(second.call(command("scores"))["scores"], json!([]));

    let file = replay_file(second.state());
    home.run(&format!("minoline replay {file} --verify"));
}
