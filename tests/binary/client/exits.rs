//! Tests of how the client ends or is suspended, and of what it leaves behind.

use rustix::process::Signal;

use crate::support::key::{CTRL_C, CTRL_Z, ENTER, SPACE};
use crate::support::*;

#[test]
fn the_terminal_is_restored_and_no_engine_is_left() {
    // None stands for the key Ctrl-C, which sends no signal in raw mode.
    for stop in [None, Some(Signal::TERM), Some(Signal::INT), Some(Signal::HUP)] {
        let home = Home::new();
        let mut pty = home.play("");
        let engine = home.engine_pid();
        if let Some(stop) = stop {
            signal(pty.pid(), stop);
        } else {
            pty.keys(CTRL_C);
        }
        assert!(pty.end().success());
        wait_until_gone(engine);
    }
}

#[test]
fn ctrl_z_pauses_and_restores_the_terminal_and_fg_redraws() {
    let home = Home::new();
    // `set -m` gives the shell job control. It runs `fg` once it has read a line.
    let mut pty = home.terminal("set -m; minoline play; echo in the shell; read -r _; fg");
    pty.see("NEXT");
    let mut watcher = home.watch_player();

    pty.keys(CTRL_Z).see("in the shell").assert_restored();
    watcher.await_state(|state| state["status"] == "paused");

    pty.keys("\n").see("Resume");
    pty.keys(ENTER).see("NEXT").quit();
}

#[test]
fn a_dead_or_a_foreign_engine_gets_a_plain_message() {
    let home = Home::new();
    let mut pty = home.play("");
    signal(home.engine_pid(), Signal::KILL);
    assert_eq!(pty.end().code(), Some(1));
    pty.see("minoline: the connection to the engine has ended");

    for (options, cause) in [
        ("--engine 'echo Welcome'", "it sent `Welcome`"),
        ("--socket nowhere", "cannot connect"),
        ("--level 500", "`level` is 500"),
    ] {
        let mut pty = home.terminal(&format!("exec minoline play {options}"));
        assert_eq!(pty.end().code(), Some(1));
        pty.see(cause);
    }
}

#[test]
fn a_player_whose_connection_drops_finds_the_game_again() {
    for remote in ["--socket run/serve.sock", "--engine 'minoline connect'"] {
        let home = Home::new();
        let _daemon = home.serve();
        let mut pty = home.play(&format!("--seed 0 --mode practice {remote}"));
        let mut watcher = home.connect();
        watcher.watch(1);
        pty.keys(SPACE).see_large("38");

        // A second client leaves the game alone while its player is there.
        home.play(remote).quit();

        signal(pty.pid(), Signal::KILL);
        watcher.await_state(|state| state["status"] == "paused");

        // A client that asks for another kind of game leaves it alone too.
        home.play(&format!("--mode dig {remote}")).see("TO DIG").quit();

        let mut returned = home.terminal(&format!("exec minoline play {remote}"));
        returned.see("Score 38").keys(ENTER);
        watcher.await_state(|state| state["status"] == "playing");
        returned.quit();
        assert!(home.list("tickets").is_empty());
    }
}
