//! An arena that is stopped, hung up on, or kept from writing.

use std::os::unix::process::CommandExt;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::json;

use super::{QUICK_MATCH, json_lines, report};
use crate::support::*;

/// Starts a command line as a shell starts a job: in a process group of its own.
fn start_job(home: &Home, line: &str) -> Running {
    let mut command = home.command(&format!("exec {line} --json > report 2> log"));
    command.process_group(0);
    Running::spawn(command)
}

/// Writes the bot `held`. On its start with this number it writes its id to `pid`, and waits for the file `go`.
fn write_held_bot(home: &Home, start: u32) {
    let script = format!(
        "number=1
        until mkdir start$number 2> /dev/null; do number=$((number + 1)); done
        if [ $number = {start} ]; then
            echo $$ > pid.new; mv pid.new pid
            until [ -e go ]; do sleep 0.01; done
        fi
        exec minoline bot --level 1"
    );
    home.write("held", script);
}

fn wait_for_held_bot(home: &Home) -> u32 {
    wait_until("the bot to be held", || home.path("pid").exists());
    home.read("pid").trim().parse().unwrap()
}

fn wait_until_stopped(home: &Home, pid: u32) {
    wait_until("the arena to stop", || home.run(&format!("ps -o stat= -p {pid}")).contains('T'));
}

#[test]
fn ctrl_z_ends_the_bots_and_changes_no_result() {
    let arena = "minoline arena 'sh held' builtin:1 --piece-limit 5 --games 4 --seed 1 --timeout-ms 60000 --out run";
    let undisturbed = Home::new();
    write_held_bot(&undisturbed, 0);
    let expected = report(&undisturbed, arena);

    // A run starts each bot twice to meet it, and then once for each game.
    for (start, jobs) in [(1, 1), (4, 1), (3, 2)] {
        let home = Home::new();
        write_held_bot(&home, start);
        let mut job = start_job(&home, &format!("{arena} --jobs {jobs}"));
        let bot = wait_for_held_bot(&home);
        if jobs > 1 {
            wait_until("the later games", || home.read("run/games.jsonl").lines().count() == 3);
        }

        signal(job.pid(), Signal::TSTP);
        wait_until_stopped(&home, job.pid());
        wait_until_gone(bot);
        signal(job.pid(), Signal::CONT);

        assert!(job.wait().success(), "{}", home.read("log"));
        assert_eq!(json_lines(&home, "report")[0], expected);
        assert_eq!(json_lines(&home, "run/games.jsonl").len(), 4);
    }
}

#[test]
fn a_stop_that_cannot_be_caught_is_not_the_bots_time() {
    let timeout = Duration::from_secs(3);
    let home = Home::new();
    write_held_bot(&home, 3);
    let arena =
        format!("minoline arena 'sh held' builtin:1 --piece-limit 5 --games 1 --timeout-ms {}", timeout.as_millis());
    let mut job = start_job(&home, &arena);
    wait_for_held_bot(&home);

    signal(job.pid(), Signal::STOP);
    let stopped_at = Instant::now();
    wait_until("the timeout to pass", || stopped_at.elapsed() > timeout);
    signal(job.pid(), Signal::CONT);
    home.write("go", "");

    assert!(job.wait().success(), "{}", home.read("log"));
    assert_eq!(json_lines(&home, "report")[0]["bots"][0]["forfeits"], json!([]));
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let home = Home::new();
    write_held_bot(&home, 3);
    let mut job =
        start_job(&home, "nohup minoline arena 'sh held' builtin:1 --piece-limit 5 --games 2 --timeout-ms 60000");
    wait_for_held_bot(&home);

    signal(job.pid(), Signal::HUP);
    home.write("go", "");

    assert!(job.wait().success(), "{}", home.read("log"));
    assert_eq!(json_lines(&home, "report")[0]["games"], 2);
}

#[test]
fn a_limit_on_file_size_gets_a_message_and_leaves_a_usable_folder() {
    let home = Home::new();
    // Games of one piece have replays so short that the list of games outgrows them.
    let arena = format!("{} --games 12 --seed 1", QUICK_MATCH.replace("limit 60", "limit 1"));
    let whole = report(&home, &arena);

    for (blocks, file) in [(1, "run.json"), (4, "games.jsonl")] {
        let error = home.fail(&format!("ulimit -f {blocks}; {arena} --out run{blocks}"));
        assert_has(&error, &format!("cannot write run{blocks}/{file}: File too large"));
        assert_eq!(report(&home, &format!("{arena} --out run{blocks}")), whole);
    }
}
