//! Tests of the history of games, its sums and exports, and the list of replays.

use serde_json::{Value, json};

use crate::support::*;

fn sprint_line(time_ms: u64, outcome: &str) -> String {
    let line = json!({
        "version": 1, "date": "2026-01-02T03:04:05Z", "player": "ann", "rules": "modern", "mode": "sprint", "length": 40,
        "outcome": outcome, "score": 1, "lines": 40, "pieces": 100, "time_ms": time_ms, "keys": 300, "finesse_faults": 25,
    });
    format!("{line}\n")
}

#[test]
fn a_game_that_ends_or_is_given_up_leaves_one_record_that_outlives_its_replay() {
    let home = Home::new();
    let mut engine = home.engine();
    for ending in [top_out(), command("forfeit"), command("close")] {
        engine.call(json!({"type": "new_game", "record": true, "seed": 1}));
        engine.call(input("hard_drop"));
        engine.call(ending);
    }
    engine.call(json!({"type": "new_game", "record": true}));
    engine.call(command("forfeit"));
    engine.call(command("new_game"));
    engine.call(top_out());

    let before = home.games();
    assert_eq!(before.iter().map(|game| string(&game["outcome"])).collect::<Vec<_>>(), ["lock_out", "forfeit"]);
    for game in &before {
        engine.call(json!({"type": "delete_replay", "replay": game["replay"]}));
    }
    assert_eq!(home.list("replays").len(), 2);
    assert_eq!(home.games(), before);
}

#[test]
fn a_summary_has_the_best_the_averages_and_the_charts() {
    let home = Home::new();
    let mut lines: String = [90, 50, 60, 70, 80].map(|seconds| sprint_line(seconds * 1000, "goal")).concat();
    lines.push_str(&sprint_line(10_000, "forfeit"));
    home.write("history.jsonl", format!("\u{feff}{}\r\n{{\"version\":1,\"da", lines.replace('\n', "\r\n")));

    let stats = home.run_json("minoline stats --json").remove(0);
    assert_has(string(&stats["warning"]), "damaged lines");
    let summary = &stats["summaries"][0];
    assert_eq!([&summary["attempts"], &summary["finished"], &summary["best"]], [6, 5, 50_000]);
    assert_eq!([&summary["ao5"], &summary["best_ao5"]], [70_000.0; 2]);
    assert_eq!([&summary["ao12"], &summary["last"]], [&Value::Null; 2]);
    let point = &summary["points"][1];
    assert_eq!([&point["result"], &point["pieces_per_second"], &point["finesse_percent"]], [50_000.0, 2.0, 75.0]);

    let printed = home.run("minoline stats --mode Sprint");
    assert_has(&printed, "ann: sprint 40, modern\n6 attempts, 5 finished");
    assert_has(&printed, "█▁▃▅▆   0:50.000 to 1:30.000");
    assert_eq!(home.run("minoline stats --player bob"), "No games yet.\n");
    assert_has(&home.fail("minoline stats --mode sprnt"), "sprnt");

    finished_game(&home);
    assert_eq!(home.games().len(), 7);
}

#[test]
fn a_game_whose_date_cannot_be_read_counts_as_the_oldest_with_a_warning() {
    let home = Home::new();
    let undated = sprint_line(40_000, "goal").replace("2026-01-02T03:04:05Z", "3/1/2026");
    home.write("history.jsonl", sprint_line(50_000, "goal") + &undated);

    let stats = home.run_json("minoline stats --json").remove(0);
    assert_has(string(&stats["warning"]), "their date is not like 2026-01-31T18:00:00Z (1 in ");
    let summary = &stats["summaries"][0];
    assert_eq!([&summary["attempts"], &summary["best"], &summary["last"]], [2, 40_000, 50_000]);
    assert_eq!(summary["points"][0]["date"], "");
}

#[test]
fn too_many_summaries_hide_no_other_warning() {
    let home = Home::new();
    let mut lines = String::from("torn\n");
    for player in 0..201 {
        lines.push_str(&sprint_line(1000, "goal").replace("ann", &format!("p{player}")));
    }
    home.write("history.jsonl", lines);

    let stats = home.run_json("minoline stats --json").remove(0);
    assert_has(string(&stats["warning"]), "damaged lines");
    assert_has(string(&stats["warning"]), "only 200 of 201 summaries");
}

#[test]
fn an_export_has_every_game_of_a_long_history_and_keeps_a_name_as_text() {
    let home = Home::new();
    home.write("history.jsonl", sprint_line(1000, "goal").repeat(2500));
    let mut engine = home.engine();
    engine.call(json!({"type": "new_game", "record": true, "player": "=SUM(1,\"2\")"}));
    engine.call(top_out());

    let csv = home.run("minoline stats --csv");
    let rows: Vec<&str> = csv.lines().collect();
    assert_eq!(rows.len(), 1 + 2500 + 1);
    assert_eq!(rows[0].split(',').count(), rows[1].split(',').count());
    assert_eq!(rows[1], "2026-01-02T03:04:05Z,ann,,modern,sprint,40,,false,goal,1,40,100,1000,300,25,,,");
    assert_has(rows[2501], r#","'=SUM(1,""2"")",,modern,endless,"#);
}

#[test]
fn a_match_against_the_bot_counts_for_its_player_alone() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(json!({"type": "new_match", "player": "ann", "bot": {"level": 1}, "record": true}));
    engine.call(top_out());

    let summaries = engine.call(command("stats"))["summaries"].take();
    assert_eq!(list(&summaries).len(), 1);
    assert_eq!([&summaries[0]["player"], &summaries[0]["mode"]], ["ann", "versus"]);
    assert_eq!([&summaries[0]["attempts"], &summaries[0]["wins"]], [1, 0]);
    let listed = engine.call(command("replays"))["replays"][0].take();
    assert_eq!((&listed["players"], &listed["results"][1]["outcome"]), (&json!(["ann", "Bot 1"]), &json!("won")));
}

#[test]
fn a_kept_replay_is_still_its_scores_and_only_a_free_one_is_deleted() {
    let home = Home::new();
    let name = finished_game(&home).last_state["replay"].take();
    let mut engine = home.engine();
    engine.call(json!({"type": "keep_replay", "replay": name}));
    let listed = engine.call(command("replays"))["replays"][0].take();
    assert_eq!([&listed["replay"], &listed["kept"], &listed["ranked"]], [&name, &json!(true), &json!(true)]);
    engine.call(json!({"type": "keep_replay", "replay": name, "keep": false}));
    assert_eq!(engine.call(command("replays"))["replays"][0]["kept"], false);

    let in_play = engine.call(ranked_game(2))["state"]["replay"].take();
    engine.refused(json!({"type": "delete_replay", "replay": in_play}), "in_use");
    for wrong in ["nothing", "../scores", ""] {
        engine.refused(json!({"type": "delete_replay", "replay": wrong}), "no_replay");
    }
    engine.call(json!({"type": "delete_replay", "replay": name}));
    assert_eq!(engine.call(command("replays"))["total"], 1);
    assert_eq!((home.scores().len(), home.games().len()), (1, 1));
}
