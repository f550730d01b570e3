//! `minoline engine` on pipes, files and a terminal.

use serde_json::json;

use crate::support::*;

const DROP: &str = "{\"type\":\"input\",\"action\":\"hard_drop\"}\n";

#[test]
fn it_works_from_a_file_a_pipe_and_nothing() {
    let home = Home::new();
    home.write("in", format!("{{\"type\":\"new_game\",\"seed\":0}}\n{DROP}"));
    let from_file = home.run("minoline engine < in > out && cat out");
    assert_eq!(from_file.lines().count(), 3);
    assert_eq!(home.run("cat in | minoline engine"), from_file);
    assert_eq!(home.run_json("minoline engine < /dev/null").len(), 1);
    assert_eq!(home.list(""), ["in", "out"], "a game without `record` writes no file");
}

#[test]
fn it_works_from_a_keyboard() {
    let mut pty = Home::new().terminal("exec minoline engine");
    pty.see("\"hello\"").keys("{\"type\":\"new_game\"}\n").see("\"snapshot\"").keys("\x04");
    assert!(pty.end().success());
}

#[test]
fn a_reader_that_leaves_is_a_normal_end() {
    let home = Home::new();
    home.write("in", "{\"type\":\"new_game\"}\n".to_owned() + &"{\"type\":\"snapshot\"}\n".repeat(20_000));
    assert_eq!(home.run("{ minoline engine < in 2> errors; echo $? > status; } | head -n 1").lines().count(), 1);
    assert_eq!((&*home.read("status"), &*home.read("errors")), ("0\n", ""));
}

#[test]
fn a_long_input_gets_every_reply_in_order() {
    let home = Home::new();
    let commands: String = (0..30_000).map(|id| format!("{{\"type\":\"advance\",\"ms\":1,\"id\":{id}}}\n")).collect();
    home.write("in", format!("{{\"type\":\"new_game\"}}\n{commands}"));
    let replies = home.run_json("cat in | minoline engine");
    assert!(replies[2..].iter().map(|reply| reply["id"].as_u64().unwrap()).eq(0..30_000));
}

#[test]
fn replies_larger_than_the_outbox_never_stall_it() {
    let home = Home::new();
    home.write("in", "{\"type\":\"new_game\"}\n".repeat(3000) + &"{\"type\":\"list\"}\n".repeat(20));
    for _ in 0..5 {
        let mut counter = Peer::spawn(home.command("minoline engine < in | wc -l"));
        assert_eq!(counter.read(), 3021);
    }
}

#[test]
fn a_file_as_people_save_it_works_like_a_clean_one() {
    let home = Home::new();
    home.write("clean", "{\"type\":\"new_game\",\"seed\":1}\n{\"type\":\"advance\",\"ms\":1000}\n");
    home.write(
        "saved",
        "\u{feff}{\"type\":\"new_game\",\"seed\":1.0,\"rules\":null}\r\n\r\n  \r\n{\"type\":\"advance\",\"ms\":1000.0}",
    );
    assert_eq!(home.run("minoline engine < saved"), home.run("minoline engine < clean"));
}

#[test]
fn each_bad_line_gets_one_error_with_its_number_and_leaves_the_game_alone() {
    let mut engine = Home::new().engine();
    let before = engine.call(command("new_game"));
    let too_long = format!("{{\"type\":\"pause\",\"id\":\"{}\"}}", "x".repeat(3 << 20));
    let mut line = 1;
    for (text, code, cause) in [
        (&b"{\"type\":"[..], "bad_json", "the line ends inside"),
        (b"{\"type\":\"\xff\"}", "bad_json", "not UTF-8"),
        (b"\xff\xfe{\0", "bad_json", "UTF-16"),
        (b"{\n  \"type\": \"pause\"\n}", "bad_json", "pretty-printed"),
        (too_long.as_bytes(), "line_too_long", "1 MiB"),
        (br#"{"type":"Pause"}"#, "bad_command", "unknown command `Pause`"),
        (br#"{"type":"new_game","rules":"nes"}"#, "bad_command", "expected one of modern, jetris"),
        (br#"{"type":"new_game","seed":9007199254740992}"#, "bad_command", "`seed`"),
        (br#"{"type":"new_game","rules":"gerbtris","level":2}"#, "bad_command", "`level` is 2; expected 1"),
        (br#"{"type":"new_game","player":"a\u001b"}"#, "bad_command", "none a control"),
        (br#"{"type":"advance","ms":1e13}"#, "bad_command", "`ms`"),
        (br#"{"type":"input"}"#, "bad_command", "`action` or `actions`"),
        (br#"{"type":"input","actions":["left","undo"]}"#, "unsupported_action", "`modern`"),
        (br#"{"type":"snapshot","game":9}"#, "no_game", "game 9"),
    ] {
        engine.write([text, b"\n"].concat());
        let error = engine.read();
        assert_eq!(error["code"], code);
        assert_has(error["message"].as_str().unwrap(), &format!("line {}: ", line + 1));
        assert_has(error["message"].as_str().unwrap(), cause);
        line += text.split(|&byte| byte == b'\n').count();
    }
    assert_eq!(engine.call(command("snapshot")), before);
}

#[test]
fn a_game_that_is_over_takes_no_input_and_gives_way_to_the_next() {
    let mut engine = Home::new().engine();
    for _ in 0..3 {
        engine.call(command("new_game"));
        let events = engine.call(top_out())["events"].take();
        assert_eq!(events.as_array().unwrap().last().unwrap()["type"], "game_over");
        engine.refused(input("left"), "game_over");
    }
    assert_eq!(engine.call(command("list"))["games"].as_array().unwrap().len(), 1);
}

#[test]
fn a_real_time_game_falls_by_itself_and_a_pause_stops_its_clock() {
    let mut engine = Home::new().engine();
    engine.call(json!({"type": "new_game", "clock": "realtime", "level": 10}));
    engine.await_state(|state| state["piece"]["y"].as_i64() < Some(17));
    engine.refused(json!({"type": "advance", "ms": 1}), "wrong_clock");
    engine.call(command("pause"));
    let paused = engine.state().clone();
    engine.refused(input("left"), "paused");

    // Another game shows that time goes by.
    engine.call(json!({"type": "new_game", "clock": "realtime", "mode": "sprint"}));
    engine.await_state(|state| state["time_ms"].as_u64() >= Some(200));
    assert_eq!(engine.call(json!({"type": "snapshot", "game": 1}))["state"], paused);
}

#[test]
fn the_client_points_a_script_to_the_engine() {
    let home = Home::new();
    for line in ["minoline", "minoline play", "minoline versus", "minoline watch"] {
        assert_has(&home.fail(line), "`minoline engine`");
    }
    assert_eq!(home.run("minoline --version"), concat!("minoline ", env!("CARGO_PKG_VERSION"), "\n"));
    assert_has(&home.run("minoline --help"), "watch");
    assert_has(&home.run("minoline completions fish"), "arena");
}
