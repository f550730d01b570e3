//! `minoline serve`, with real sockets.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

fn realtime() -> Value {
    json!({"type": "new_game", "clock": "realtime", "level": 9})
}

#[test]
fn a_late_watcher_gets_every_delta_and_cannot_steer() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut player, mut watcher) = (home.connect(), home.connect());
    player.call(realtime());
    player.call(input("hard_drop"));
    watcher.watch(1);
    player.await_state(|state| state["watchers"] == 1);
    for steering in
        [input("left"), command("pause"), command("close"), command("forfeit"), json!({"type": "place", "index": 0})]
    {
        watcher.refused(steering, "not_owner");
    }
    player.call(top_out());
    watcher.await_state(|state| state["status"] == "over");
    assert_eq!(watcher.state(), player.state());
    watcher.call(command("unwatch"));
    player.await_state(|state| state["watchers"].is_null());
}

#[test]
fn a_watched_script_still_reads_one_line_for_each_it_writes() {
    let home = Home::new();
    let mut script = Peer::spawn(home.command("exec minoline engine --socket here.sock")).greeted();
    script.call(command("new_game"));
    let mut watcher = Peer::spawn(home.command("exec minoline connect --socket here.sock")).greeted();
    watcher.watch(1);
    script.write(format!("{}\n", input("left")));
    assert_eq!(script.read()["push"], Value::Null);
    assert_eq!(script.finish(), [] as [Value; 0]);
    let types: Vec<_> = (0..3).map(|_| watcher.read()["type"].take()).collect();
    assert_eq!(types, ["delta", "closed", "bye"]);
    assert!(!home.path("here.sock").exists());
}

#[test]
fn a_dropped_game_pauses_and_only_its_secret_takes_it_up() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut player, mut other) = (home.connect(), home.connect());
    let secret = player.call(realtime())["secret"].take();
    assert_eq!(other.call(json!({"type": "watch", "game": 1}))["secret"], Value::Null);
    drop(player);
    other.await_state(|state| state["status"] == "paused");
    other.refused(json!({"type": "reclaim", "secret": "guess"}), "bad_secret");
    other.refused(command("resume"), "not_owner");
    let mut back = home.connect();
    back.call(json!({"type": "reclaim", "game": 1, "secret": secret}));
    back.call(command("resume"));
    other.await_state(|state| state["status"] == "playing");
}

#[test]
fn an_abandoned_game_expires_and_its_recording_stays() {
    let home = Home::new();
    let _daemon = home.listen("exec minoline serve --abandon-after 0");
    let (mut player, mut watcher) = (home.connect(), home.connect());
    player.call(ranked_game(1));
    watcher.watch(1);
    drop(player);
    watcher.read_until(|message| message["type"] == "closed");
    assert_eq!(watcher.call(command("unfinished"))["replays"].as_array().unwrap().len(), 1);
}

#[test]
fn a_watcher_that_stops_reading_gets_a_snapshot_in_place_of_what_it_missed() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut player, mut watcher) = (home.connect(), home.connect());
    player.call(command("new_game"));
    watcher.watch(1);
    for _ in 0..60 {
        player.write(format!("{}\n{}\n", input("left"), input("right")).repeat(100));
        (0..200).for_each(|_| drop(player.read()));
    }
    player.call(input("hard_drop"));
    let fresh = watcher.read_until(|message| message["type"] == "snapshot");
    watcher.await_state(|state| state["pieces"] == 1);
    assert_eq!((&fresh["push"], watcher.state()), (&json!(true), player.state()));
}

#[test]
fn a_flood_and_half_a_line_stop_nobody_and_lose_no_reply() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut flooder, mut mumbler, mut player) = (home.connect(), home.connect(), home.connect());
    mumbler.write("{\"type\":\"new_");
    flooder.call(command("new_game"));
    let mut writer = flooder.writer.take().unwrap();
    let flood = std::thread::spawn(move || {
        std::io::Write::write_all(&mut writer, "{\"type\":\"snapshot\"}\n".repeat(30_000).as_bytes())
    });
    player.call(realtime());
    player.await_state(|state| state["piece"]["y"].as_i64() < Some(15));
    assert!(!flood.is_finished(), "a script that does not read is not read from");
    (0..30_000).for_each(|_| assert_eq!(flooder.read()["type"], "snapshot"));
    mumbler.write("game\"}\n");
    assert_eq!(mumbler.read()["type"], "snapshot");
}

#[test]
fn busy_peers_do_not_starve_a_watcher_and_a_huge_delta_becomes_a_snapshot() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut player, mut watcher) = (home.connect(), home.connect());
    player.call(command("new_game"));
    watcher.watch(1);
    let flood = r#"{ echo '{"type":"new_game"}'; yes '{"type":"advance","ms":0}'; } > FIFO & exec minoline connect < FIFO > /dev/null"#;
    let start = |number| {
        home.command(&format!("mkfifo FIFO; {flood}").replace("FIFO", &format!("fifo{number}"))).spawn().unwrap()
    };
    let _busy: Vec<_> = (0..20).map(start).map(Running).collect();
    eventually("the floods", || player.call(command("list"))["games"][20].as_object().map(drop));
    player.call(input("left"));
    assert_eq!(watcher.read()["type"], "delta");
    player.call(json!({"type": "input", "actions": vec!["left"; 20_000]}));
    assert_eq!(watcher.read()["type"], "snapshot");
}

#[test]
fn limits_are_refused_with_their_number() {
    let home = Home::new();
    let _daemon = home.listen("exec minoline serve --max-connections 2 --max-games 2");
    let (mut first, _second) = (home.connect(), home.connect());
    let refusal = Peer::connect(&home.socket()).read();
    assert_has(refusal["message"].as_str().unwrap(), "limit of 2 connections");
    first.call(command("new_game"));
    first.call(command("fork"));
    assert_has(&first.refused(command("new_game"), "limit"), "limit of 2 games");
    first.call(command("close"));
    first.call(command("new_game"));
}

#[test]
fn it_holds_ten_thousand_games() {
    let home = Home::new();
    let _daemon = home.serve();
    let mut peer = home.connect();
    for _ in 0..100 {
        peer.write("{\"type\":\"new_game\"}\n".repeat(100));
        (0..100).for_each(|_| assert_eq!(peer.read()["type"], "snapshot"));
    }
    assert_eq!(peer.call(command("list"))["games"].as_array().unwrap().len(), 10_000);
}

#[test]
fn running_out_of_descriptors_turns_peers_away_and_passes() {
    let home = Home::new();
    let _daemon = home.listen("ulimit -n 24 && exec minoline serve");
    let mut peers: Vec<_> = (0..30).map(|_| Peer::connect(&home.socket())).collect();
    let greetings: Vec<_> = peers.iter_mut().map(Peer::read).collect();
    assert_eq!((&greetings[0]["type"], &greetings[29]["code"]), (&json!("hello"), &json!("limit")));
    peers[0].call(command("new_game"));
    peers.clear();
    eventually("room", || (Peer::connect(&home.socket()).read()["type"] == "hello").then_some(()));
    assert_has(&home.read("log"), "refusing connections");
}

#[test]
fn the_socket_is_private_and_replaces_only_a_stale_one() {
    let home = Home::new();
    let mode = |name| home.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let daemon = home.serve();
    assert_eq!((mode("run"), mode("run/serve.sock")), (0o700, 0o600));
    assert_has(&home.fail("minoline serve"), "already listening");
    home.connect();
    drop(daemon);
    let _replacement = home.serve();
    home.connect();

    home.write("notes", "mine");
    assert_has(&home.fail("minoline serve --socket notes"), "not a socket");
    assert_eq!(home.read("notes"), "mine");
    assert_has(&home.fail(&format!("minoline serve --socket {}", "x".repeat(200))), "too long");
    let _shared = home.listen(&format!(
        "exec minoline serve --socket shared --group {}",
        home.path("notes").metadata().unwrap().gid()
    ));
    assert_eq!(mode("shared"), 0o660);
}

#[test]
fn a_signal_tells_peers_saves_games_and_removes_the_socket() {
    for stop in [Signal::INT, Signal::TERM] {
        let home = Home::new();
        let mut daemon = home.serve();
        let mut player = home.connect();
        player.call(ranked_game(1));
        player.call(input("left"));
        signal(daemon.0.id(), stop);
        player.read_until(|message| message["type"] == "bye");
        assert!(daemon.wait().success() && !home.socket().exists());
        assert_has(&home.run("cat replays/*"), "\"left\"");
    }
}

#[test]
fn connect_finds_the_engine_and_finishes_its_replies() {
    let home = Home::new();
    assert_has(&home.fail("minoline connect"), "minoline serve");
    let _daemon = home.serve();
    assert_eq!(home.run_json(r#"echo '{"type":"list"}' | minoline connect"#)[1]["type"], "games");
}
