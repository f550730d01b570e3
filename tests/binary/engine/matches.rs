//! Tests of matches between two connections.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

/// Starts a recorded match on the daemon. Returns the host, who plays game 1, and the guest, who plays game 2.
fn start_match(home: &Home, clock: &str) -> (Peer, Peer) {
    let mut host = home.connect();
    let mut guest = home.connect();

    host.call(json!({"type": "new_match", "player": "host", "clock": clock, "record": true}));
    assert_eq!(host.state()["status"], "waiting");
    assert_eq!(host.state()["next"], json!([]));
    host.refused(input("left"), "waiting");

    let listing = guest.call(command("list"));
    guest.call(json!({"type": "join_match", "match": listing["matches"][0]["match"], "player": "guest"}));
    host.await_state(|state| state["status"] == "playing");
    (host, guest)
}

#[test]
fn a_live_match_keeps_its_seed_and_its_unseen_pieces() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = start_match(&home, "realtime");
    assert_eq!(host.state()["next"], guest.state()["next"]);
    let mut watcher = home.connect();
    watcher.watch(2);
    host.call(input("hard_drop"));

    for peer in [&mut host, &mut guest, &mut watcher] {
        assert_eq!(peer.state_of(1)["seed"], Value::Null);
        assert_eq!(peer.state_of(2)["seed"], Value::Null);
        peer.refused(command("save"), "hidden");
        peer.refused(json!({"type": "fork", "seed": 1}), "hidden");
        peer.refused(json!({"type": "open_replay", "replay": peer.state_of(1)["replay"]}), "hidden");
    }

    watcher.refused(json!({"type": "new_match", "seed": 1}), "bad_command");
    watcher.refused(json!({"type": "join_match", "match": 1}), "no_match");
    watcher.refused(json!({"type": "new_match", "rules": "classic"}), "not_allowed");
    guest.refused(json!({"type": "input", "game": 1, "action": "left"}), "not_owner");
    guest.refused(command("pause"), "not_allowed");
}

#[test]
fn leaving_forfeits_and_a_rematch_needs_both() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = start_match(&home, "manual");
    guest.call(top_out());

    host.call(command("rematch"));
    assert_eq!(host.state()["outcome"], "won");
    assert_eq!(host.state()["match"]["wins"], 1);

    guest.call(command("rematch"));
    host.await_state(|state| state["status"] == "playing");
    assert_eq!(host.state()["match"]["round"], 2);
    assert_eq!(host.state()["seed"], Value::Null);

    drop(guest);
    host.await_state(|state| state["match"]["wins"] == 2);
    assert_has(&host.refused(command("rematch"), "not_allowed"), "has left");
    assert_eq!(host.state_of(2)["outcome"], "forfeit");
}

#[test]
fn a_manual_clock_goes_as_far_as_both_players_let_it() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = start_match(&home, "manual");
    assert_eq!(host.call(advance(3000))["patch"], json!({}));
    assert_eq!(guest.call(advance(1000))["patch"]["time_ms"], 1000);
    assert_eq!(guest.call(advance(5000))["patch"]["time_ms"], 3000);
    host.await_state(|state| state["time_ms"] == 3000);
}

#[test]
fn attacks_reach_the_opponent_and_the_replay_has_them() {
    const GARBAGE_DELAY_MS: u64 = 500;
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = start_match(&home, "manual");
    Bot::new(&home, 5).play_until(&mut host, |state| integer(&state["match"]["sent"]) >= 4);
    host.call(advance(GARBAGE_DELAY_MS));
    guest.call(advance(GARBAGE_DELAY_MS));

    let sent = &host.state()["match"]["sent"];
    assert_eq!(&guest.state()["match"]["pending"], sent);
    assert_eq!(guest.call(input("hard_drop"))["events"][1], json!({"type": "garbage", "lines": sent}));
    guest.call(top_out());

    assert_has(&home.run("minoline replay replays/* --verify"), "Verified");
    let replayed = home.run_json("cat replays/* | minoline engine");
    assert_eq!(replayed.last().unwrap()["state"]["board"], guest.state()["board"]);
    assert!(replayed.iter().all(|message| message["type"] != "error"));
}

#[test]
fn a_stopped_engine_leaves_the_replay_of_a_live_match() {
    let home = Home::new();
    let mut daemon = home.serve();
    let (mut host, _guest) = start_match(&home, "realtime");
    host.call(input("hard_drop"));

    signal(daemon.pid(), Signal::TERM);
    assert!(daemon.wait().success());
    assert_has(&home.run("minoline replay --verify"), "pieces 1,");
}
