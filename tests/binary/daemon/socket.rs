//! Tests of how the daemon's socket is made, found and removed.

use std::os::unix::fs::{MetadataExt, PermissionsExt};

use rustix::process::Signal;

use crate::support::*;

fn permissions(home: &Home, name: &str) -> u32 {
    home.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn the_socket_is_private_unless_a_group_is_named() {
    let home = Home::new();
    let _daemon = home.serve();
    assert_eq!(permissions(&home, "run"), 0o700);
    assert_eq!(permissions(&home, "run/serve.sock"), 0o600);

    let our_group = home.path("log").metadata().unwrap().gid();
    let _shared = home.listen(&format!("exec minoline serve --socket shared --group {our_group}"));
    assert_eq!(permissions(&home, "shared"), 0o660);
}

#[test]
fn only_a_stale_socket_is_replaced() {
    let home = Home::new();
    let daemon = home.serve();
    assert_has(&home.fail("minoline serve"), "already listening");
    home.connect();

    // A daemon that is killed leaves its socket behind.
    drop(daemon);
    let _replacement = home.serve();
    home.connect();

    home.write("notes", "mine");
    assert_has(&home.fail("minoline serve --socket notes"), "not a socket");
    assert_eq!(home.read("notes"), "mine");
}

#[test]
fn a_path_too_long_for_a_socket_is_refused() {
    let name = "x".repeat(200);
    assert_has(&Home::new().fail(&format!("minoline serve --socket {name}")), "too long");
}

#[test]
fn a_signal_tells_peers_saves_games_and_removes_the_socket() {
    for stop in [Signal::INT, Signal::TERM] {
        let home = Home::new();
        let mut daemon = home.serve();
        let mut player = home.connect();
        player.call(ranked_game(1));
        player.call(input("left"));

        signal(daemon.pid(), stop);
        player.read_until(|message| message["type"] == "bye");
        assert!(daemon.wait().success());
        assert!(!home.socket().exists());
        assert_has(&home.run("cat replays/*"), "\"left\"");
    }
}

#[test]
fn connect_finds_the_engine_and_finishes_its_replies() {
    let home = Home::new();
    assert_has(&home.fail("minoline connect"), "minoline serve");

    let _daemon = home.serve();
    let messages = home.run_json(r#"echo '{"type":"list"}' | minoline connect"#);
    assert_eq!(messages[1]["type"], "games");
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let home = Home::new();
    let mut daemon = home.listen("trap '' INT; exec nohup minoline serve > /dev/null");
    let mut engine = Peer::spawn(home.command("trap '' INT; echo $$ > pid; exec nohup minoline engine")).greeted();

    for pid in [daemon.pid(), home.read("pid").trim().parse().unwrap()] {
        signal(pid, Signal::HUP);
        signal(pid, Signal::INT);
    }
    for peer in [&mut home.connect(), &mut engine] {
        assert_eq!(peer.call(ranked_game(1))["type"], "snapshot");
        assert_eq!(peer.call(command("list"))["type"], "games");
    }

    signal(daemon.pid(), Signal::TERM);
    assert!(daemon.wait().success());
}

#[test]
fn a_limit_on_file_size_kills_no_subcommand() {
    let home = Home::new();
    let _daemon = home.serve();
    for subcommand in ["engine", "connect", "bot", "scores --json", "completions bash"] {
        let output = home.command(&format!("ulimit -f 0; exec minoline {subcommand} > out")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{subcommand}: {output:?}");
        assert_has(&String::from_utf8_lossy(&output.stderr), "File too large");
    }
}
