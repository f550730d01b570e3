//! Resuming a run, and adding runs up.

use rustix::process::Signal;

use super::{QUICK_MATCH, report};
use crate::support::*;

#[test]
fn a_run_resumes_after_a_cut_line_as_if_it_had_never_stopped() {
    let home = Home::new();
    let whole = report(&home, &format!("{QUICK_MATCH} --games 4 --out whole"));
    report(&home, &format!("{QUICK_MATCH} --games 2 --out cut --seed {}", whole["seed"]));
    let lines = home.read("cut/games.jsonl");
    home.write("cut/games.jsonl", &lines[..lines.len() - 20]);

    assert_eq!(report(&home, "minoline arena --report cut")["games"], 1);
    assert_eq!(report(&home, &format!("{QUICK_MATCH} --games 4 --out cut")), whole);
    assert_eq!(home.read("cut/games.jsonl"), home.read("whole/games.jsonl"));
}

#[test]
fn a_run_file_that_was_cut_is_replaced_and_another_programs_is_not() {
    let home = Home::new();
    let arena = format!("{QUICK_MATCH} --games 1 --out run");
    home.write("run/run.json", "{\"mine\": ");
    assert_has(&home.fail(&arena), "not the arena's");

    home.write("run/run.json", "{\n  \"version\": 1,\n  \"terms\": {\n    \"ga");
    assert_eq!(report(&home, &arena)["games"], 1);
}

#[test]
fn a_folder_refuses_other_terms_and_other_bots_and_loses_nothing() {
    let home = Home::new();
    let arena = format!("{QUICK_MATCH} --games 1 --out run");
    // A mistake in the first command does not spoil the folder.
    home.fail(&format!("{arena} --garbage-cap 99"));
    home.run(&format!("{arena} --seed 1"));
    let lines = home.read("run/games.jsonl");

    for (command, cause) in [
        (format!("{arena} --garbage-cap 4"), "its `garbage_cap` is unset, and not 4"),
        (format!("{arena} --seed 2"), "its `seed` is 1, and not 2"),
        (arena.replace("--level 1", "--level 2"), "its bot B is"),
    ] {
        assert_has(&home.fail(&command), cause);
    }
    assert_eq!(home.read("run/games.jsonl"), lines);

    for (damaged, cause) in [
        (format!("{lines}oops\n"), "line 2: this is damaged"),
        (lines.replace("\"version\":2", "\"version\":3"), "upgrade Minoline"),
        (lines.replace("\"bot\":1", "\"bot\":7"), "not those of run.json"),
    ] {
        home.write("run/games.jsonl", &damaged);
        assert_has(&home.fail(&arena), cause);
        assert_eq!(home.read("run/games.jsonl"), damaged);
    }

    home.write("run/games.jsonl", format!("\u{feff}{}\r\n\r\n", lines.trim()));
    assert_eq!(report(&home, &arena)["games"], 1);
}

#[test]
fn a_folder_takes_one_run_at_a_time_and_an_interrupted_run_reports_what_it_has_kept() {
    let home = Home::new();
    let arena = format!("{QUICK_MATCH} --games 100000 --jobs 2 --out run --json");
    let mut first = Running::spawn(home.command(&format!("exec {arena} > report 2> log")));
    wait_until("a few games", || home.path("run/replays/000004.jsonl").exists());
    assert_has(&home.fail(&arena), "another arena is running in run");

    signal(first.pid(), Signal::INT);
    assert!(!first.wait().success());
    let reported = &super::json_lines(&home, "report")[0];
    let kept = home.read("run/games.jsonl").lines().count() as u64;
    assert!(reported["games"].as_u64().unwrap() <= kept);
    assert_eq!(report(&home, "minoline arena --report run")["games"], kept);
}

#[test]
fn a_name_does_not_let_another_bot_resume_a_run() {
    let home = Home::new();
    let arena = format!("{QUICK_MATCH} --games 1 --names new,old --out run");
    home.run(&arena);
    assert_has(&home.fail(&arena.replace("--level 3", "--level 4")), "its bot A is");
}

#[test]
fn two_bots_that_fail_at_once_draw() {
    let home = Home::new();
    write_rogue_bot(&home, "exit 3");
    let report = report(&home, "minoline arena 'sh rogue' 'sh rogue' --games 2");
    assert_eq!(report["draws"], 2, "{report}");
    assert_eq!(list(&report["bots"][1]["forfeits"]).len(), 2);
}

#[test]
fn folders_add_up_and_a_game_that_is_in_two_counts_once() {
    let home = Home::new();
    let whole = report(&home, &format!("{QUICK_MATCH} --games 6 --seed 1"));
    home.run(&format!("{QUICK_MATCH} --games 3 --seed 1 --out first"));
    home.run(&format!("{QUICK_MATCH} --games 4 --seed 2 --out second"));

    let sum = report(&home, "minoline arena --report first second first");
    for field in ["games", "bots", "pairs", "elo_95"] {
        assert_eq!(sum[field], whole[field], "{field}");
    }

    // Other moves on the same seed are another game.
    home.run("cp -r first other && sed 's/\"digest\":\"/&0/' first/games.jsonl > other/games.jsonl");
    assert_eq!(report(&home, "minoline arena --report first other")["games"], 6);

    home.run(&format!("{QUICK_MATCH} --games 1 --pace-ms 400 --out faster"));
    assert_has(&home.fail("minoline arena --report first faster"), "its `pace_ms` is 400, and not 500");
}
