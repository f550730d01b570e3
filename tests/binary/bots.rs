//! The built-in bot, the arena, and bots that misbehave.

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

#[test]
fn the_bot_survives_and_attacks() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "seed": 1, "piece_limit": 300, "overrides": {"gravity": false}}));
    Bot::new(&home, 5).play_keys(&mut engine, |state| state["status"] == "over");
    assert_eq!(engine.state()["outcome"], "piece_limit");
    assert!(engine.state()["stats"]["attack"].as_u64() > Some(90), "{}", engine.state()["stats"]);
}

#[test]
fn the_arena_reports_one_line_and_can_be_watched() {
    let home = Home::new();
    let mut watcher = Peer::spawn(home.command("exec minoline watch --json"));
    let arena = "minoline arena 'minoline bot --level 5' 'minoline bot --level 1' --games 2 --think-ms 20 --piece-limit 40 --seed 1 --json";
    let [report] = &home.run_json(arena)[..] else { panic!("not one line") };
    assert_eq!(watcher.read()["state"]["mode"], "versus");
    let [a, b] = [&report["bots"][0], &report["bots"][1]];
    assert_eq!(
        [a, b].map(|bot| bot["wins"].as_u64().unwrap()).iter().sum::<u64>() + report["draws"].as_u64().unwrap(),
        2
    );
    assert!(a["attack_per_piece"].as_f64() > Some(0.0) && a["pieces_per_second"].as_f64() > Some(0.0), "{report}");
    assert_eq!([&a["forfeits"], &b["forfeits"]], [&json!([]); 2]);
}

/// A bot that shakes hands, starts a child, and does `on_suggest` when asked for a move.
fn rogue(home: &Home, on_suggest: &str) {
    let script = format!(
        r#"sleep 1000 > /dev/null 2>&1 & echo $! > child
        echo '{{"type":"info","name":"Rogue"}}'
        while read -r line; do case $line in
            *'"rules"'*) echo '{{"type":"ready"}}' ;;
            *'"suggest"'*) {on_suggest} ;;
        esac; done"#
    );
    home.write("rogue", script);
}

#[test]
fn a_bot_that_misbehaves_forfeits_with_the_reason_and_leaves_no_process() {
    let floating = r#"echo '{"type":"suggestion","moves":[{"location":{"type":"T","orientation":"north","x":4,"y":9},"spin":"none"}]}'"#;
    for (on_suggest, reason) in [
        ("sleep 1000", "timed out"),
        ("echo out of cheese >&2; exit 3", "out of cheese"),
        (r"printf 'hello \033[2J\n'", "nonsense: `hello ?[2J`"),
        (floating, "illegal move: T cannot reach"),
        (r#"echo '{"type":"suggestion","moves":[]}'"#, "had no move"),
    ] {
        let home = Home::new();
        rogue(&home, on_suggest);
        let report = home
            .run_json(
                "minoline arena 'minoline bot --level 1' 'sh rogue' --games 2 --think-ms 50 --timeout-ms 900 --json",
            )
            .remove(0);
        assert_eq!(report["bots"][0]["wins"], 2, "{report}");
        assert_has(report["bots"][1]["forfeits"][1].as_str().unwrap(), reason);
        wait_until_gone(home.read("child").trim().parse().unwrap());
    }
}

#[test]
fn a_bot_that_never_starts_forfeits_and_one_that_cannot_play_is_refused() {
    let home = Home::new();
    assert_has(&home.run("minoline arena builtin no-such-bot --games 1"), "not found");
    assert_has(&home.fail("minoline arena builtin builtin --rules jetris"), "only the `modern`");
    home.write("picky", r#"echo '{"type":"info","name":"Picky"}'; read -r _; echo '{"type":"error","reason":"unsupported_rules"}'; read -r _"#);
    assert_has(&home.fail("minoline arena builtin 'sh picky'"), "unsupported_rules");
}

#[test]
fn an_interrupted_arena_ends_its_bots() {
    let home = Home::new();
    rogue(&home, ": > asked");
    let mut arena =
        Running(home.command("exec minoline arena builtin 'sh rogue' --timeout-ms 60000 2> log").spawn().unwrap());
    eventually("a question", || home.path("asked").exists().then_some(()));
    signal(arena.0.id(), Signal::INT);
    assert!(!arena.wait().success());
    wait_until_gone(home.read("child").trim().parse().unwrap());
}

#[test]
fn a_player_meets_the_bot_with_no_set_up_and_can_pause_and_play_again() {
    let home = Home::new();
    home.write("config.toml", "spectators = false\n[game]\ncountdown = false\n");
    let mut pty = home.terminal("exec minoline versus --level 8");
    let has_stack = |pty: &Pty| pty.text().lines().nth(21).unwrap().chars().skip(40).any(|cell| cell == '#');
    pty.see("tester Bot 8").until(has_stack).keys("p").see("Resume").keys("p").see("WINS");
    pty.keys(&" ".repeat(30)).see("WINNER").keys("\r").until(|pty| !pty.text().contains("WINNER")).until(has_stack);
    assert!(home.list("run").is_empty());
    assert!(pty.keys("q").end().success());
}

#[test]
fn a_player_is_told_why_the_bot_forfeits() {
    let home = Home::new();
    rogue(&home, "echo oops");
    home.terminal("exec minoline versus --bot 'sh rogue' --level 10").see("Forfeit: the bot printed nonsense");
}
