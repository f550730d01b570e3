//! That the games of two builds of a bot are never taken for one bot's.

use serde_json::json;

use super::report;
use crate::support::*;

const QUICKLY: &str = "--think-ms 0 --piece-limit 3 --seed 1";

fn write_script(home: &Home, name: &str, line: &str) {
    home.write(name, format!("#!/bin/sh\n{line}\n"));
    home.run(&format!("chmod +x {name}"));
}

#[test]
fn a_folder_notices_that_a_file_of_a_bot_has_changed() {
    for (command, changed) in [
        ("./new", "new"),
        ("./new", "inner"),
        ("./new", "weights"),
        ("~/new", "new"),
        ("sh inner --weights=weights", "weights"),
    ] {
        let home = Home::new();
        write_script(&home, "new", "exec sh inner weights");
        write_script(&home, "inner", "minoline bot --level 1; exit");
        home.write("weights", "1\n");
        let arena = format!("minoline arena '{command}' builtin:1 {QUICKLY} --games 1 --out run");
        home.run(&arena);
        let lines = home.read("run/games.jsonl");

        let contents = home.read(changed);
        home.write(changed, format!("{contents}# rebuilt\n"));
        let error = home.fail(&arena);
        assert_has(&error, "another build of bot A");
        assert_has(&error, &format!("{changed}` has changed"));
        assert_eq!(home.read("run/games.jsonl"), lines);

        home.write(changed, contents);
        assert_eq!(report(&home, &arena)["games"], 1);
    }
}

#[test]
fn what_a_bot_writes_is_no_part_of_it() {
    let home = Home::new();
    write_rogue_bot(&home, "echo asked >&2; echo asked >> new-log; exit");
    write_script(&home, "logger", "echo $$ >> starts; sh rogue; exit");
    home.write("starts", "");
    home.write("errors", "");
    let arena = format!("minoline arena './logger starts new-log 2>> errors' builtin:1 {QUICKLY} --out run");

    for games in [1, 2] {
        assert_eq!(report(&home, &format!("{arena} --games {games}"))["games"], games);
    }
    assert_eq!([home.read("errors"), home.read("new-log")], ["asked\nasked\n"; 2]);
}

#[test]
fn a_bot_that_is_rebuilt_during_a_run_ends_it() {
    let home = Home::new();
    write_script(&home, "new", "exec minoline bot --level 1");
    write_rogue_bot(&home, "echo '# rebuilt' >> new; exit");

    let error = home.fail(&format!("minoline arena ./new 'sh rogue' {QUICKLY} --out run"));
    assert_has(&error, "`./new`, a file of bot A, has changed during the run");
    assert_eq!(home.read("run/games.jsonl"), "");
}

#[test]
fn two_builds_add_up_to_one_bot_only_under_one_name() {
    let home = Home::new();
    for level in [1, 3] {
        write_script(&home, "new", &format!("exec minoline bot --level {level}"));
        home.run(&format!("minoline arena ./new builtin:1 {QUICKLY} --games 2 --out run{level}"));
    }

    assert_eq!(list(&report(&home, "minoline arena --report run1 run3")["bots"]).len(), 3);
    assert_has(&home.run("minoline arena --report run1 run3"), "C is another build of A");

    let named = report(&home, "minoline arena --report run1 run3 --names new,old");
    let [new, old] = list(&named["bots"]) else { panic!("{named}") };
    assert_eq!(
        [&new["games"], &new["several_builds"], &old["several_builds"]],
        [&json!(4), &json!(true), &json!(null)]
    );
}
