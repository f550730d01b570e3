//! What a bot is told in a turn, and that no seat has an advantage.

use serde_json::{Value, json};

use super::{QUICK_MATCH, assert_replays_verify, json_lines, report};
use crate::support::*;

/// Writes a bot that suggests every flat place of an I in the rows of `$1`, each from the left.
fn write_flat_bot(home: &Home, features: &[&str]) {
    let info = json!({"type": "info", "name": "Flat", "features": features});
    let script = format!(
        r#"
        for y in $1; do for x in 1 2 3 4 5 6 7; do
            moves="$moves"',{{"location":{{"type":"I","orientation":"north","x":'$x',"y":'$y'}}}}'
        done; done
        echo '{info}'
        while read -r line; do
            case $line in
                *'"type":"rules"'*) echo '{{"type":"ready"}}' ;;
                *'"suggest"'*) eval "$2"; echo '{{"type":"suggestion","moves":['"${{moves#,}}"']}}' ;;
            esac
        done
        "#
    );
    home.write("flat", script);
}

/// Returns the messages that a bot was sent, by its log.
fn sent(home: &Home, log: &str) -> Vec<Value> {
    let log = home.read(log);
    log.lines().filter_map(|line| line.split_once(" > ")).map(|(_, json)| serde_json::from_str(json).unwrap()).collect()
}

fn types(messages: &[Value]) -> String {
    messages.iter().map(|message| string(&message["type"])).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_a_bot_with_the_extension_is_told_of_the_game_and_of_garbage() {
    let home = Home::new();
    let setup = "[setup]\nqueue = \"IIIIIIIIII\"\npending = 2\nboard = \"\"\"\nGGGGGG....\n\"\"\"\n";
    home.write("game.toml", format!("piece_limit = 3\n{setup}"));
    let arena = "minoline arena 'sh flat \"0 1 2 3\"' --solo attack --games 1 --game game.toml --traffic --think-ms 0";

    write_flat_bot(&home, &[]);
    home.run(&format!("{arena} --out plain"));
    let plain = sent(&home, "plain/traffic/000001-A.log");
    assert_eq!(plain[0], json!({"type": "rules"}));
    assert!(!types(&plain).contains("garbage"));

    write_flat_bot(&home, &["minoline"]);
    home.run(&format!("{arena} --out extended --pace-ms 300"));
    let extended = sent(&home, "extended/traffic/000001-A.log");
    let game = json!({"rules": "modern", "overrides": {"gravity": false, "auto_lock": false}});
    assert_eq!(extended[0], json!({"type": "rules", "game": game, "pace_ms": 300}));
    assert!(types(&extended).starts_with("rules start garbage suggest"), "{}", types(&extended));
    assert_eq!(extended[2]["pending"], 2);
}

#[test]
fn a_bot_with_a_fixed_effort_is_asked_at_once_and_keeps_its_position() {
    let home = Home::new();
    home.run("minoline arena 'minoline bot --nodes 9' --solo attack --games 1 --piece-limit 3 --think-ms 9999999 --out run --traffic");

    let told = types(&sent(&home, "run/traffic/000001-A.log"));
    assert_eq!(told.replace(" new_piece", ""), "rules start suggest play suggest play suggest quit");
}

#[test]
fn a_bot_that_has_answered_does_not_run_while_its_opponent_thinks() {
    let home = Home::new();
    write_flat_bot(&home, &[]);
    let first = "echo $$ > pid; exec sh flat 0";
    let second = r#"sh flat 0 "until ps -o stat= -p \$(cat pid) | grep -q T; do sleep 0.01; done""#;
    let arena = format!("minoline arena '{first}' '{second}' --queue I --piece-limit 1 --games 1 --timeout-ms 30000");
    assert_eq!(report(&home, &arena)["draws"], 1);
}

#[test]
fn the_seats_do_not_matter() {
    let home = Home::new();
    home.run(&format!("{QUICK_MATCH} --games 12 --seed 1 --garbage-delay-ms 0 --clears-hold-garbage false --out run"));

    let games = json_lines(&home, "run/games.jsonl");
    assert!(games.iter().any(|game| !game["winner"].is_null()));
    for pair in games.chunks(2) {
        assert_eq!(pair[0]["winner"], pair[1]["winner"]);
        assert_eq!(pair[0]["seats"][0]["time_ms"], pair[1]["seats"][0]["time_ms"]);
    }
}

#[test]
fn two_bots_that_top_out_at_one_instant_draw() {
    let home = Home::new();
    write_flat_bot(&home, &[]);
    let stacker = "'sh flat \"$(seq 25 -1 0)\"'";
    let queue = "I".repeat(60);
    let report = report(&home, &format!("minoline arena {stacker} {stacker} --queue {queue} --games 2 --think-ms 0"));
    assert_eq!([&report["draws"], &report["bots"][0]["forfeits"]], [&json!(2), &json!([])]);
    assert!(integer(&report["bots"][0]["pieces"]) < 2 * 60, "{report}");
}

#[test]
fn in_real_time_a_move_that_the_game_has_overtaken_is_no_forfeit() {
    let home = Home::new();
    home.write("rising.toml", "[overrides]\nrising_garbage_ms = 100\n");
    let arena = "minoline arena 'minoline bot --level 1' --solo attack --games 1 --realtime --think-ms 300";
    let report = report(&home, &format!("{arena} --game rising.toml --out run"));

    assert_eq!([&report["bots"][0]["losses"], &report["bots"][0]["forfeits"]], [&json!(1), &json!([])]);
    assert_replays_verify(&home, "run", 1);
}

#[test]
fn a_bot_whose_piece_garbage_has_lifted_tops_out() {
    let home = Home::new();
    home.write("rising.toml", "[overrides]\nrising_garbage_ms = 1000\n");
    let report =
        report(&home, "minoline arena builtin:2 --solo attack --games 4 --seed 1 --game rising.toml --out run");

    assert_eq!([&report["bots"][0]["losses"], &report["bots"][0]["forfeits"]], [&json!(4), &json!([])]);
    assert_replays_verify(&home, "run", 4);
}

#[test]
fn unequal_time_shows_beside_the_verdict_and_stays_in_the_folder() {
    let home = Home::new();
    write_flat_bot(&home, &[]);
    let arena = r#"minoline arena 'sh flat 0 "sleep 1"' 'sh flat 0' --queue I --piece-limit 1 --games 2 --out run"#;

    for command in [arena, "minoline arena --report run"] {
        assert_has(&home.run(command), "be the stronger.\nTime was unequal in 2 of the games. A piece took A ");
    }
    let times = &report(&home, arena)["unequal_time"]["wall_ms_per_piece"];
    assert!(times[0].as_f64().unwrap() > times[1].as_f64().unwrap(), "{times}");
}

#[test]
fn the_extension_allows_other_rule_sets_and_fields() {
    let home = Home::new();
    home.write("narrow.toml", "[overrides]\nwidth = 6\n");
    for game in ["--rules jetris", "--rules gerbtris", "--rules classic --solo attack", "--game narrow.toml"] {
        let report =
            report(&home, &format!("minoline arena builtin:5 builtin:4 --games 1 --piece-limit 30 --seed 1 {game}"));
        assert_eq!([&report["bots"][0]["forfeits"], &report["bots"][1]["forfeits"]], [&json!([]); 2], "{game}");
    }
}
