//! Matches, through the protocol and between two terminals.

use serde_json::{Value, json};

use crate::support::*;

fn duel(home: &Home, clock: &str) -> (Peer, Peer) {
    let (mut host, mut guest) = (home.connect(), home.connect());
    host.call(json!({"type": "new_match", "player": "host", "clock": clock, "record": true}));
    assert_eq!((&host.state()["status"], &host.state()["next"]), (&json!("waiting"), &json!([])));
    host.refused(input("left"), "waiting");
    let listed = guest.call(command("list"))["matches"][0]["match"].take();
    guest.call(json!({"type": "join_match", "match": listed, "player": "guest"}));
    host.await_state(|state| state["status"] == "playing");
    (host, guest)
}

#[test]
fn a_live_match_keeps_its_seed_and_its_unseen_pieces() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = duel(&home, "realtime");
    assert_eq!(host.state()["next"], guest.state()["next"]);
    let mut watcher = home.connect();
    watcher.watch(2);
    host.call(input("hard_drop"));
    for peer in [&mut host, &mut guest, &mut watcher] {
        assert_eq!([&peer.state_of(1)["seed"], &peer.state_of(2)["seed"]], [&Value::Null; 2]);
        peer.refused(command("save"), "hidden");
        peer.refused(json!({"type": "fork", "seed": 1}), "hidden");
    }
    assert!(home.list("replays").is_empty());
    watcher.refused(json!({"type": "new_match", "seed": 1}), "bad_command");
    watcher.refused(json!({"type": "join_match", "match": 1}), "no_match");
    guest.refused(json!({"type": "input", "game": 1, "action": "left"}), "not_owner");
    guest.refused(command("pause"), "not_allowed");
    watcher.refused(json!({"type": "new_match", "rules": "classic"}), "not_allowed");
}

#[test]
fn leaving_forfeits_and_a_rematch_needs_both() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = duel(&home, "manual");
    guest.call(top_out());
    host.call(command("rematch"));
    assert_eq!((&host.state()["outcome"], &host.state()["match"]["wins"]), (&json!("won"), &json!(1)));
    guest.call(command("rematch"));
    host.await_state(|state| state["status"] == "playing");
    assert_eq!((&host.state()["match"]["round"], &host.state_of(1)["seed"]), (&json!(2), &Value::Null));
    drop(guest);
    host.await_state(|state| state["match"]["wins"] == 2);
    assert_has(&host.refused(command("rematch"), "not_allowed"), "has left");
    assert_eq!(host.state_of(2)["outcome"], "forfeit");
}

#[test]
fn a_manual_clock_goes_as_far_as_both_players_let_it() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = duel(&home, "manual");
    assert_eq!(host.call(json!({"type": "advance", "ms": 3000}))["patch"], json!({}));
    assert_eq!(guest.call(json!({"type": "advance", "ms": 1000}))["patch"]["time_ms"], 1000);
    assert_eq!(guest.call(json!({"type": "advance", "ms": 5000}))["patch"]["time_ms"], 3000);
    host.await_state(|state| state["time_ms"] == 3000);
}

#[test]
fn attacks_reach_the_opponent_and_the_replay_has_them() {
    let home = Home::new();
    let _daemon = home.serve();
    let (mut host, mut guest) = duel(&home, "manual");
    Bot::new(&home, 5).play_keys(&mut host, |state| state["match"]["sent"].as_u64() >= Some(4));
    for peer in [&mut host, &mut guest] {
        peer.call(json!({"type": "advance", "ms": 500}));
    }
    let sent = &host.state()["match"]["sent"];
    assert_eq!(&guest.state()["match"]["pending"], sent);
    assert_eq!(guest.call(input("hard_drop"))["events"][1], json!({"type": "garbage", "lines": sent}));
    guest.call(top_out());

    assert_has(&home.run("minoline replay replays/* --verify"), "Verified");
    let played = home.run_json("cat replays/* | minoline engine");
    assert_eq!(played.last().unwrap()["state"]["board"], guest.state()["board"]);
    assert!(played.iter().all(|message| message["type"] != "error"));
}

#[test]
fn two_people_meet_with_one_command_each_and_a_watcher_sees_both() {
    let home = Home::new();
    let mut host = home.terminal("USER=left exec minoline versus --friend");
    host.see("Waiting for an opponent");
    let mut guest = home.terminal("USER=right exec minoline versus --engine 'minoline connect'");
    host.see("left right");
    guest.see("right left").see("░");
    home.terminal("exec minoline watch").see("left right 1 watching");
    guest.keys(&" ".repeat(30)).see("GAME OVER").keys("\r");
    host.see("WINNER").see("right wants a rematch").keys("\r");
    guest.until(|pty| !pty.text().contains("GAME OVER")).keys("q");
    host.see("right has left");
}

#[test]
fn two_menus_meet_and_the_guest_is_told_when_the_host_leaves() {
    let home = Home::new();
    let open = || {
        let mut pty = home.terminal("exec minoline");
        pty.select("Versus").keys("\r").select("Play a friend").keys("\r");
        pty
    };
    let mut host = open();
    host.see("minoline versus --friend");
    let mut guest = open();
    guest.see("tester tester");
    assert!(host.see("tester tester").keys("q").end().success());
    guest.see("Its host has left").see("you 1, they 0").keys("\r").see("Play the bot");
}

#[test]
fn a_stopped_engine_leaves_the_replay_of_a_live_match() {
    let home = Home::new();
    let mut daemon = home.serve();
    let (mut host, _guest) = duel(&home, "realtime");
    host.call(input("hard_drop"));
    signal(daemon.0.id(), rustix::process::Signal::TERM);
    assert!(daemon.wait().success());
    assert_has(&home.run("minoline replay --verify"), "pieces 1,");
}

#[test]
fn a_friend_who_asks_for_other_rules_is_told_who_waits() {
    let home = Home::new();
    let mut first = home.terminal("exec minoline versus --friend --rules jetris");
    first.see("Waiting for an opponent");
    home.terminal("exec minoline versus --friend").see("tester waits for a match of jetris");
}
