//! Tests of the built-in bot, and of the arena with bots that behave and bots that do not.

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
fn the_arena_reports_one_line_and_can_be_watched() {
    let home = Home::new();
    let mut watcher = Peer::spawn(home.command("exec minoline watch --json"));
    let printed = home.run_json(
        "minoline arena 'minoline bot --level 5' 'minoline bot --level 1' \
         --games 2 --think-ms 20 --piece-limit 40 --seed 1 --json",
    );
    assert_eq!(printed.len(), 1);
    assert_eq!(watcher.read()["state"]["mode"], "versus");

    let report = &printed[0];
    let strong = &report["bots"][0];
    let weak = &report["bots"][1];
    assert_eq!(integer(&strong["wins"]) + integer(&weak["wins"]) + integer(&report["draws"]), 2);
    assert!(strong["attack_per_piece"].as_f64().unwrap() > 0.0, "{report}");
    assert!(strong["pieces_per_second"].as_f64().unwrap() > 0.0, "{report}");
    assert_eq!(strong["forfeits"], json!([]));
    assert_eq!(weak["forfeits"], json!([]));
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
        let arena =
            "minoline arena 'minoline bot --level 1' 'sh rogue' --games 2 --think-ms 50 --timeout-ms 900 --json";
        let report = &home.run_json(arena)[0];

        assert_eq!(report["bots"][0]["wins"], 2, "{report}");
        assert_has(string(&report["bots"][1]["forfeits"][1]), reason);
        wait_for_rogues_child_to_end(&home);
    }
}

#[test]
fn a_bot_that_never_starts_forfeits_and_one_that_cannot_play_is_refused() {
    let home = Home::new();
    assert_has(&home.run("minoline arena builtin no-such-bot --games 1"), "not found");
    assert_has(&home.fail("minoline arena builtin builtin --rules jetris"), "only the `modern`");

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
    let mut arena = Running::spawn(home.command("exec minoline arena builtin 'sh rogue' --timeout-ms 60000 2> log"));
    wait_until("the arena to ask for a move", || home.path("asked").exists());

    signal(arena.pid(), Signal::INT);
    assert!(!arena.wait().success());
    wait_for_rogues_child_to_end(&home);
}
