//! Tests of the built-in bot, and of the arena with bots that misbehave.

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

fn wait_for_rogues_child_to_end(home: &Home) {
    wait_until_gone(home.read("child").trim().parse().unwrap());
}

#[test]
fn the_bot_survives_and_attacks() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "seed": 1, "piece_limit": 300, "overrides": {"gravity": false}}));
    Bot::new(&home, 5).play_until(&mut engine, |state| state["status"] == "over");

    assert_eq!(engine.state()["outcome"], "piece_limit");
    let stats = &engine.state()["stats"];
    assert!(integer(&stats["attack"]) > 90, "{stats}");
}

#[test]
fn a_bot_that_misbehaves_forfeits_with_the_reason_and_leaves_no_process() {
    let in_mid_air = json!({"location": {"type": "T", "orientation": "north", "x": 4, "y": 9}, "spin": "none"});
    let suggest_mid_air = format!("echo '{}'", json!({"type": "suggestion", "moves": [in_mid_air]}));

    for (on_suggest, reason) in [
        ("sleep 1000", "timed out"),
        ("echo out of cheese >&2; exit 3", "out of cheese"),
        (r"printf 'hello \033[2J\n'", "nonsense: `hello ?[2J`"),
        (&suggest_mid_air, "illegal move: T cannot reach"),
        (r#"echo '{"type":"suggestion","moves":[]}'"#, "had no move"),
    ] {
        let home = Home::new();
        write_rogue_bot(&home, on_suggest);
        let arena = "minoline arena 'minoline bot --level 1' 'sh rogue' --timeout-ms 900 --json";
        for (flags, games) in [("", 2), ("--realtime", 1)] {
            let report = &home.run_json(&format!("{arena} --games {games} {flags}"))[0];

            assert_eq!(report["bots"][0]["wins"], games, "{report}");
            assert_has(string(&report["bots"][1]["forfeits"][games - 1]), reason);
            wait_for_rogues_child_to_end(&home);
        }
    }
}

#[test]
fn a_bot_that_never_starts_forfeits_and_one_that_cannot_play_is_refused() {
    let home = Home::new();
    assert_has(&home.run("minoline arena builtin no-such-bot --games 1"), "not found");
    write_rogue_bot(&home, ":");
    assert_has(&home.fail("minoline arena builtin 'sh rogue' --rules jetris"), "only the `modern`");

    let refuses_the_rules = r#"
        echo '{"type":"info","name":"Picky"}'
        read -r _
        echo '{"type":"error","reason":"unsupported_rules"}'
        read -r _
    "#;
    home.write("picky", refuses_the_rules);
    assert_has(&home.fail("minoline arena builtin 'sh picky'"), "unsupported_rules");
}

#[test]
fn an_interrupted_arena_ends_its_bots() {
    let home = Home::new();
    write_rogue_bot(&home, "touch asked");
    let mut arena =
        Running::spawn(home.command("exec minoline arena builtin 'sh rogue' --timeout-ms 60000 > log 2>&1"));
    wait_until("the arena to ask for a move", || home.path("asked").exists());

    signal(arena.pid(), Signal::INT);
    assert!(!arena.wait().success());
    wait_for_rogues_child_to_end(&home);
}
