//! Tests of `solve`, of jobs in the background, and of `minoline solve`.

use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// No test waits for the end of this search.
fn long_solve(background: bool) -> Value {
    json!({"type": "solve", "board": {}, "queue": "*p7,*p3", "no_hold": true, "background": background})
}

fn game_with(queue: &str, previews: u64) -> Value {
    json!({"type": "new_game", "setup": {"queue": queue}, "overrides": {"previews": previews}})
}

#[test]
fn a_solution_clears_the_board_by_its_moves_and_by_its_keys() {
    let home = Home::new();
    let mut engine = home.engine();
    let solved = engine.call(json!({"type": "solve", "board": {}, "queue": "szotijlszot", "solutions": 5}));
    assert_eq!(list(&solved["solutions"]).len(), 5);

    let by_move: fn(&Value) -> Value = |step| json!({"type": "place", "move": step});
    let by_keys: fn(&Value) -> Value = |step| json!({"type": "input", "actions": step["path"]});
    for solution in list(&solved["solutions"]) {
        for play in [by_move, by_keys] {
            engine.call(game_with("SZOTIJLSZOT", 5));
            for step in list(&solution["moves"]) {
                engine.call(play(step));
            }
            assert_eq!((&engine.state()["board"], &engine.state()["lines"]), (&json!({}), &json!(4)));
        }
    }
}

#[test]
fn a_game_is_solved_with_only_what_its_player_sees() {
    let home = Home::new();
    let mut engine = home.engine();
    engine.call(game_with("OOOOO", 3));
    let unseen = engine.call(command("solve"));
    assert_eq!((&unseen["solved"], &unseen["height"], &unseen["pieces"]), (&json!(0), &Value::Null, &json!(5)));

    engine.call(game_with("OOOOO", 4));
    let seen = engine.call(command("solve"));
    assert_eq!((&seen["solved"], &seen["height"]), (&json!(1), &json!(2)));
}

#[test]
fn the_last_piece_of_a_bag_is_known_before_it_shows() {
    let home = Home::new();
    let mut engine = home.engine();
    // This seed's first bag is TIZOLJS, and each clear of the field takes seven pieces.
    let setup = json!({"board": {"0": "GGGGGGG...", "1": "GGGGG....."}});
    engine.call(json!({"type": "new_game", "seed": 0, "setup": setup}));
    assert_eq!(engine.state()["next"], json!(["I", "Z", "O", "L", "J"]));
    assert_eq!(engine.call(command("solve"))["solutions"][0]["queue"], "TIZOLJS");
}

#[test]
fn the_full_row_of_a_game_stays_until_a_piece_locks() {
    let home = Home::new();
    let mut engine = home.engine();
    let mut solve_with = |queue: &str| {
        let board = json!({"2": "GGGGGGGG..", "1": "GGGGGGGGGG", "0": "GGGGGGGG.."});
        let setup = json!({"board": board, "queue": queue});
        let overrides = json!({"finite_queue": true});
        engine.call(
            json!({"type": "new_game", "mode": "practice", "relaxed": true, "setup": setup, "overrides": overrides}),
        );
        engine.call(command("solve"))
    };
    assert_eq!(solve_with("O")["solved"], 0);

    let solved = solve_with("OOOOOO");
    assert_eq!(solved["height"], 5);
    for step in list(&solved["solutions"][0]["moves"]) {
        engine.call(json!({"type": "input", "actions": step["path"]}));
    }
    assert_eq!(engine.state()["board"], json!({}));
}

#[test]
fn a_game_is_solved_while_it_waits_and_is_refused_past_the_limits() {
    let home = Home::new();
    let mut engine = home.engine();
    let setup = json!({"board": {"0": "....GGGGGG"}, "queue": "TI"});
    engine.call(json!({"type": "new_game", "setup": setup, "countdown_ms": 3000}));
    assert_eq!(engine.call(command("solve"))["solved"], 1);
    engine.call(command("pause"));
    let counted = engine.call(json!({"type": "solve", "solutions": 0}));
    assert_eq!((&counted["solved"], &counted["solutions"]), (&json!(1), &json!([])));

    let well: Value = (0..16).map(|y| (y.to_string(), "GGGGGGGGG.")).collect();
    engine.call(json!({"type": "new_game", "setup": {"board": well, "queue": "IIII"}}));
    assert_has(&engine.refused(command("solve"), "limit"), "16 rows");
}

#[test]
fn a_narrow_position_takes_its_width_from_its_rows() {
    let home = Home::new();
    let mut engine = home.engine();
    let solved = engine.call(json!({"type": "solve", "board": {"0": "GG..", "1": "GG.."}, "queue": "O"}));
    assert_eq!(solved["solutions"][0]["outline"], json!({"0": "..OO", "1": "..OO"}));

    let solved = engine.call(json!({"type": "solve", "board": {}, "width": 4, "queue": "I"}));
    assert_eq!(solved["solutions"][0]["outline"], json!({"0": "IIII"}));
    engine.refused(json!({"type": "solve", "board": {"0": "G...", "1": "GG..."}, "queue": "*!"}), "bad_setup");
}

#[test]
fn it_helps_in_no_match_and_costs_only_the_asking_player_a_rank() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut player = home.connect();
    let mut spectator = home.connect();

    let game = player.call(ranked_game(1))["game"].clone();
    spectator.call(json!({"type": "solve", "game": game}));
    player.call(top_out());
    assert_eq!(player.state()["rank"], 1);
    player.refused(command("solve"), "game_over");

    for help in ["solve", "unrank"] {
        player.call(ranked_game(2));
        player.call(command(help));
        player.call(top_out());
        assert_eq!(player.state()["rank"], Value::Null);

        let replay = player.call(ranked_game(3))["state"]["replay"].clone();
        player.call(command(help));
        player.call(command("close"));
        player.call(json!({"type": "continue", "replay": replay}));
        player.call(command("resume"));
        player.call(top_out());
        assert_eq!(player.state()["rank"], Value::Null);
    }

    player.call(json!({"type": "new_match", "opponent": "other"}));
    player.refused(command("solve"), "not_allowed");
}

#[test]
fn a_mistake_is_refused_in_the_reply_even_in_the_background() {
    let home = Home::new();
    let mut engine = home.engine();
    for (field, value, code, cause) in [
        ("queue", json!("*p8"), "bad_pattern", "from 1 to 7"),
        ("queue", json!("TI"), "bad_pattern", "takes 5 pieces, and the queue has 2"),
        ("queue", json!("***********"), "limit", "more than 5000000 queues"),
        ("height", json!(3), "bad_setup", "30 cells"),
        ("hold", json!("T"), "bad_setup", "`hold`"),
        ("board", Value::Null, "bad_command", "both `board` and `queue`"),
    ] {
        let mut solve = long_solve(true);
        solve[field] = value;
        assert_has(&engine.refused(solve, code), cause);
    }
}

#[test]
fn jobs_tell_their_progress_hold_nobody_up_and_stop_when_cancelled() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut solver = home.connect();
    let jobs: Vec<Value> = (0..4).map(|_| solver.call(long_solve(true))["job"].clone()).collect();
    solver.refused(long_solve(true), "limit");
    let progress = solver.read_until(|message| message["type"] == "progress");
    assert_eq!(progress["total"], 5040 * 210);

    let mut other = home.connect();
    other.refused(json!({"type": "cancel", "job": jobs[0]}), "no_job");
    assert_eq!(other.call(json!({"type": "solve", "board": {}, "queue": "OOOOO"}))["solved"], 1);
    other.call(ranked_game(1));
    other.call(top_out());
    assert_eq!(other.state()["rank"], 1);

    for job in jobs {
        solver.call(json!({"type": "cancel", "job": job}));
    }
    solver.refused(json!({"type": "cancel", "job": 99}), "no_job");
    solver.finish();
}

#[test]
fn a_search_stops_and_gives_its_memory_back_when_its_connection_goes() {
    let home = Home::new();
    // This has room for just one long search.
    let _daemon = home.listen("exec minoline serve --max-memory 20");
    let mut other = home.connect();
    let mut has_room = || {
        other.send(&long_solve(true));
        let reply = other.read_until(|message| message["push"] != true);
        if reply["type"] == "job" {
            other.call(json!({"type": "cancel", "job": reply["job"]}));
        }
        reply["type"] == "job"
    };

    for background in [true, false] {
        // The search may lose the race for the memory, and then it is tried again.
        wait_until("a search that takes the memory and then loses its connection", || {
            let mut solver = home.connect();
            solver.send(&long_solve(background));
            !has_room()
        });
        wait_until("the memory to be free", &mut has_room);
    }
}

#[test]
fn a_search_keeps_no_engine_from_ending() {
    let home = Home::new();
    home.write("commands", long_solve(false).to_string());
    let mut unread = Running::spawn(home.command("minoline engine < commands | head -n 1 > /dev/null"));
    assert!(unread.wait().success());

    let mut daemon = home.serve();
    let mut solver = home.connect();
    solver.call(long_solve(true));
    signal(daemon.pid(), Signal::TERM);
    solver.read_until(|message| message["type"] == "bye");
    assert!(daemon.wait().success());
}

#[test]
fn the_subcommand_prints_json_or_says_what_is_wrong() {
    let home = Home::new();
    home.write("field.txt", "XX_____XXX\r\nXXX____XXX\r\nXXXX___XXX\r\nXXX____XXX\r\n");
    for flags in ["--queue 'I,*p4'", "--queue '*p4' --hold i --height 4 --threads 0"] {
        let printed = home.run_json(&format!("minoline solve field.txt {flags} --no-half-turns --json"));
        assert_eq!((printed.len(), &printed[0]["solved"], &printed[0]["total"]), (1, &json!(711), &json!(840)));
    }
    assert_has(&home.run("minoline solve field.txt --queue 'OOO[OI]' --failures 9"), "No clear for:\nOOOI OOOO");
    assert_has(&home.fail("minoline solve field.txt"), "give one with --queue");
    assert_has(&home.fail("minoline solve field.txt --queue 'TX'"), "character 2 is `X`");
}

/// The counts are those of solution-finder's `percent`.
#[test]
fn the_subcommand_answers_the_question_that_its_files_ask() {
    let home = Home::new();
    home.write("field.txt", "# v115@RhF8DeF8NeAgH\n4\nZZ____LLLI\nTZZ___LOOI\nTTSS__JOOI\nTSS___JJJI\n");
    home.write("patterns.txt", "# Every queue\r\nT,[^T]p3 # with the T first\r\n*p4\r\n");
    // The comments are `4 -p *p4 -H avoid -d soft` and `4 -p *p4 -d hard`.
    let without_hold = "v115@9gE8DeG8CeH8BeG8CeA8JeAgWlA0no2ANI98AQPUGBFbcsAIoo2AByL5Dkoo2AN288AwsDvDUBAAA";
    let hard_drops = "v115@9gE8DeG8CeH8BeG8CeA8JeAgWYA0no2ANI98AQPUGBFbcsAkoo2AoCaoD";

    for (arguments, answer) in [
        ("field.txt --queue '*p7'", "514 of 840 queues clear 4 rows"),
        ("field.txt --queue patterns.txt", "514 of 840 queues clear 4 rows"),
        ("v115@+gD8DeA8AeE8CeA8AeF8BeA8AeE8CeA8JeZEJ --queue '*p7'", "514 of 840 queues clear 4 rows"),
        ("v115@RhF8DeF8NeAgWBAUAAAA --queue '*p7'", "960 of 5040 queues clear 4 rows"),
        ("v115@RhF8DeF8NeAgWBAUAAAA --queue '*p7' --height 2", "0 of 210 queues clear 2 rows"),
        ("'XXXXX_____ XXXXXXX___' --queue 'T,*p7'", "4282 of 5040 queues clear 4 rows"),
        (without_hold, "36 of 210 queues clear 4 rows with 3 pieces and no hold"),
        (&format!("{hard_drops} --rules modern"), "514 of 840 queues clear 4 rows"),
        ("'XXXXXXXX__ XXXXXXXXXX XXXXXXXX__' --queue O", "1 full row, cleared before the first piece"),
    ] {
        assert_has(&home.run(&format!("minoline solve {arguments} --no-half-turns")), answer);
    }
    assert_has(&home.fail(&format!("minoline solve {hard_drops}")), "`-d hard`, which the solver cannot follow");
}

#[test]
fn the_subcommand_shows_progress_until_ctrl_c() {
    let home = Home::new();
    let mut terminal = home.terminal("exec minoline solve v115@vhAAgH --queue '*p7,*p3' --no-hold");
    terminal.see("of 1058400 queues").keys("\x03");
    assert_eq!(terminal.end().signal(), Some(Signal::INT.as_raw()));
}
