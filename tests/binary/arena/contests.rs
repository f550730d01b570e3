//! What is played, and what is reported of it.

use serde_json::json;

use super::{QUICK_MATCH, assert_replays_verify, json_lines, report};
use crate::support::*;

#[test]
fn a_seed_repeats_exactly_whatever_the_jobs() {
    let home = Home::new();
    let arena = format!("{QUICK_MATCH} --games 5 --seed 1 --move-cost-ms 30 --clear-cost-ms 200 --messiness 0.3");
    let alone = report(&home, &format!("{arena} --out alone"));
    assert_eq!(report(&home, &format!("{arena} --out together --jobs 3")), alone);

    // Games that run side by side are kept in the order in which they end.
    let games = json_lines(&home, "alone/games.jsonl");
    let mut together = json_lines(&home, "together/games.jsonl");
    together.sort_by_key(|game| (integer(&game["seed"]), integer(&game["seats"][0]["bot"])));
    assert_eq!(games, together);

    let seatings: Vec<_> = games.iter().map(|game| json!([game["seed"], game["seats"][0]["bot"]])).collect();
    assert_eq!(json!(seatings), json!([[1, 0], [1, 1], [2, 0], [2, 1], [3, 0]]));
    assert_eq!(list(&alone["pairs"]).iter().map(integer).sum::<i64>(), 2);
    assert_eq!([&alone["bots"][0]["name"], &alone["bots"][1]["name"]], ["Minoline #1", "Minoline #2"]);
    assert_replays_verify(&home, "alone", 5);
}

#[test]
fn a_sequential_test_stops_at_the_same_game_whatever_the_jobs() {
    let home = Home::new();
    // At its slow pace, and with attacks so large, the second bot loses every game.
    let arena = "minoline arena builtin:7 builtin:1 --multiplier-after-ms 0 --multiplier-per-minute 30 \
                 --seed 1 --sprt -100,100";
    let alone = report(&home, arena);
    assert_eq!(report(&home, &format!("{arena} --jobs 4")), alone);

    // Each pair that is won adds ln(0.64 / 0.36) = 0.576, and the bound is 2.94.
    assert_eq!(alone["games"], 12);
    assert_eq!(alone["sprt"]["verdict"], "H1");
    assert_has(&home.run(&format!("{arena} --games 4")), "It is undecided");
}

#[test]
fn a_drawn_seed_is_reported_and_repeats_the_games() {
    let home = Home::new();
    let drawn = report(&home, &format!("{QUICK_MATCH} --games 1"));
    assert_eq!(report(&home, &format!("{QUICK_MATCH} --games 1 --seed {}", drawn["seed"])), drawn);
}

#[test]
fn games_can_be_watched_on_both_clocks() {
    for clock in ["", "--realtime"] {
        let home = Home::new();
        let mut watcher = Peer::spawn(home.command("exec minoline watch --json"));
        let arena = format!("exec minoline arena builtin builtin --games 1000 {clock} > report 2> log");
        let mut arena = Running::spawn(home.command(&arena));
        assert_eq!(watcher.read()["state"]["mode"], "versus");

        signal(arena.pid(), rustix::process::Signal::INT);
        assert!(!arena.wait().success());
        assert_has(&home.read("report"), "Games: ");
    }
}

#[test]
fn real_time_has_a_report_and_replays() {
    let home = Home::new();
    let arena = "minoline arena 'minoline bot --level 3' 'minoline bot --level 1' --realtime --think-ms 5";
    let report = report(&home, &format!("{arena} --games 2 --piece-limit 40 --seed 1 --out run"));

    let [strong, weak] = list(&report["bots"]) else { panic!("{report}") };
    assert_eq!(integer(&strong["wins"]) + integer(&weak["wins"]) + integer(&report["draws"]), 2);
    for field in ["win_rate", "pieces", "attack_per_piece", "pieces_per_second"] {
        assert!(strong[field].is_number(), "{field} in {report}");
    }
    assert_eq!(list(&strong["win_rate_95"]).len(), 2);
    assert_eq!([&strong["forfeits"], &weak["forfeits"]], [&json!([]); 2]);
    assert_replays_verify(&home, "run", 2);
}

#[test]
fn three_bots_play_a_round_robin_and_a_level_keeps_its_own_pace() {
    let home = Home::new();
    write_rogue_bot(&home, "exit 1");
    let arena = "minoline arena builtin:1 builtin:5 'sh rogue' --names slow,fast,broken --think-ms 0";
    let report = report(&home, &format!("{arena} --games 2 --piece-limit 20 --seed 1 --out run"));

    assert_eq!(report["games"], 6);
    assert_eq!(report["pairings"][2]["bots"], json!([1, 2]));
    assert_eq!(report["pairings"][2]["wins"], 2);
    assert_eq!(report["bots"][2]["rating_95"], json!([null, null]));

    let seats = &json_lines(&home, "run/games.jsonl")[0]["seats"];
    assert_eq!([&seats[0]["name"], &seats[1]["name"]], ["slow", "fast"]);
    assert!(integer(&seats[0]["pieces"]) < integer(&seats[1]["pieces"]) / 2, "{seats}");
}

#[test]
fn solo_benchmarks_give_a_mean_and_count_the_losses() {
    let home = Home::new();
    write_rogue_bot(&home, "exit 1");
    let arena = "minoline arena 'minoline bot --nodes 300' 'sh rogue' --think-ms 0 --games 2 --seed 1 --jobs 2";

    let cheese = report(&home, &format!("{arena} --solo cheese --out cheese"));
    assert!((100.0..1000.0).contains(&cheese["bots"][0]["mean"].as_f64().unwrap()), "{cheese}");
    assert_eq!([&cheese["bots"][1]["mean"], &cheese["bots"][1]["losses"]], [&json!(null), &json!(2)]);
    assert_replays_verify(&home, "cheese", 4);

    let attack = report(&home, &format!("{arena} --solo attack --piece-limit 50"));
    assert_eq!(attack["bots"][0]["pieces"], 100);
    assert!(attack["bots"][0]["mean_95"][0].is_number(), "{attack}");
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    let home = Home::new();
    home.write("sprint.toml", "mode = \"sprint\"");
    for (arguments, cause) in [
        ("builtin", "needs two bots"),
        ("builtin builtin:11", "expected 1 to 10"),
        ("builtin builtin builtin --sprt 0,5", "exactly two bots"),
        ("builtin builtin --sprt 5,0", "the lower first"),
        ("builtin builtin --names one", "one name for each bot"),
        ("builtin builtin --rules old", "unknown rules `old`"),
        ("builtin builtin --messiness 2", "`messiness`"),
        ("builtin builtin --messiness nan", "expected a number"),
        ("builtin builtin --game sprint.toml", "take them out of the file"),
        ("--report nowhere", "cannot read nowhere/run.json"),
        ("--report nowhere --think-ms 5", "cannot be used with"),
    ] {
        assert_has(&home.fail(&format!("minoline arena {arguments}")), cause);
    }
}
