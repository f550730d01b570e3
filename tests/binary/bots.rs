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
fn a_bot_that_never_gets_ready_or_never_moves_is_an_error_and_no_verdict() {
    let home = Home::new();
    write_rogue_bot(&home, "exit 1");
    home.write("tiring", "echo >> starts; [ $(wc -l < starts) -lt 4 ] && exec minoline bot --level 1");

    for (bot, cause) in [
        ("./no-such-bot", "not found"),
        ("'echo no message'", "before it was ready, the bot printed nonsense"),
        ("'sleep 1000' --timeout-ms 900", "raise --timeout-ms"),
        ("'sh tiring'", "before it was ready, the bot exited"),
        ("'sh rogue'", "forfeited every game before its first move"),
    ] {
        let error = home.fail(&format!("minoline arena {bot} builtin:1 --sprt 0,20 --piece-limit 3 > report"));
        assert_has(&error, cause);
        assert!(!home.read("report").contains("accepted"), "{bot}");
    }
}

#[test]
fn a_bot_has_time_to_end_after_quit() {
    let home = Home::new();
    home.write("saver", "minoline bot --level 1; sleep 1; echo saving; echo saved >&2");
    home.run("minoline arena 'sh saver' --solo attack --games 1 --piece-limit 1 --out run");
    assert_eq!(home.read("run/stderr/000001-A.log"), "saved\n");
}

#[test]
fn the_stderr_of_a_bot_that_crashes_is_in_the_folder() {
    let home = Home::new();
    home.write("crash", "seq 100000 >&2; echo Traceback >&2; echo the last line >&2; exit 1");
    write_rogue_bot(&home, "exec sh crash");

    home.run("minoline arena builtin:1 'sh rogue' --games 1 --out run");
    home.fail("minoline arena builtin:1 'sh crash' --out early");
    for log in ["run/stderr/000001-B.log", "early/stderr/start-B.log"] {
        assert!(home.read(log).ends_with("\n100000\nTraceback\nthe last line\n"), "{log}");
    }
    assert_eq!(home.list("run/stderr").len(), 1);
}

#[test]
fn a_bot_that_cannot_play_the_rules_is_refused() {
    let home = Home::new();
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
