//! Tests that the daemon stays fair under load, and refuses what is beyond its limits.

use std::io::Write;

use serde_json::json;

use crate::support::*;

#[test]
fn a_flood_and_half_a_line_stop_nobody_and_lose_no_reply() {
    const FLOOD_COMMANDS: usize = 30_000;
    let home = Home::new();
    let _daemon = home.serve();
    let mut flooder = home.connect();
    let mut slow_writer = home.connect();
    let mut player = home.connect();

    slow_writer.write(r#"{"type":"new_"#);
    flooder.call(command("new_game"));
    let mut writer = flooder.take_writer();
    let commands = format!("{}\n", command("snapshot")).repeat(FLOOD_COMMANDS);
    let flood = std::thread::spawn(move || writer.write_all(commands.as_bytes()));

    player.call(json!({"type": "new_game", "clock": "realtime", "level": 9}));
    player.await_state(|state| integer(&state["piece"]["y"]) < 15);
    assert!(!flood.is_finished(), "the engine must stop reading from a script that does not read");

    for _ in 0..FLOOD_COMMANDS {
        assert_eq!(flooder.read()["type"], "snapshot");
    }
    slow_writer.write("game\"}\n");
    assert_eq!(slow_writer.read()["type"], "snapshot");
}

/// Starts a peer that begins a game and then sends commands without end.
fn start_busy_peer(home: &Home, number: usize) -> Running {
    // With a named pipe the shell can become `minoline connect`, so killing the child ends the flood.
    let script = format!(
        r#"
        mkfifo pipe{number}
        {{ echo '{{"type":"new_game"}}'; yes '{{"type":"advance","ms":0}}'; }} > pipe{number} &
        exec minoline connect < pipe{number} > /dev/null
        "#
    );
    Running::spawn(home.command(&script))
}

#[test]
fn busy_peers_do_not_starve_a_watcher_and_a_huge_delta_becomes_a_snapshot() {
    const BUSY_PEERS: usize = 20;
    let home = Home::new();
    let _daemon = home.serve();
    let mut player = home.connect();
    let mut watcher = home.connect();
    player.call(command("new_game"));
    watcher.watch(1);

    let _busy: Vec<Running> = (0..BUSY_PEERS).map(|number| start_busy_peer(&home, number)).collect();
    wait_until("the busy peers' games", || list(&player.call(command("list"))["games"]).len() > BUSY_PEERS);

    player.call(input("left"));
    assert_eq!(watcher.read()["type"], "delta");
    player.call(inputs(&vec!["left"; 20_000]));
    assert_eq!(watcher.read()["type"], "snapshot");
}

#[test]
fn limits_are_refused_with_their_number() {
    let home = Home::new();
    let _daemon = home.listen("exec minoline serve --max-connections 2 --max-games 2");
    let mut first = home.connect();
    let _second = home.connect();
    let refusal = Peer::connect(&home.socket()).read();
    assert_has(string(&refusal["message"]), "limit of 2 connections");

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
    let hundred_games = format!("{}\n", command("new_game")).repeat(100);
    for _ in 0..100 {
        peer.write(&hundred_games);
        for _ in 0..100 {
            assert_eq!(peer.read()["type"], "snapshot");
        }
    }

    let listing = peer.call(command("list"));
    assert_eq!(list(&listing["games"]).len(), 10_000);
}

#[test]
fn running_out_of_descriptors_turns_peers_away_and_passes() {
    let home = Home::new();
    let _daemon = home.listen("ulimit -n 24 && exec minoline serve");
    let mut peers: Vec<Peer> = (0..30).map(|_| Peer::connect(&home.socket())).collect();
    let greetings: Vec<_> = peers.iter_mut().map(Peer::read).collect();
    assert_eq!(greetings[0]["type"], "hello");
    assert_eq!(greetings[29]["code"], "limit");
    peers[0].call(command("new_game"));

    drop(peers);
    wait_until("the daemon to accept a peer again", || Peer::connect(&home.socket()).read()["type"] == "hello");
    wait_until("the refusal in the log", || home.read("log").contains("refusing connections"));
}
