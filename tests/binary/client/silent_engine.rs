//! Tests that the client answers keys and signals while its engine is stopped.

use rustix::process::Signal;

use crate::support::key::{CTRL_C, CTRL_Z, ENTER};
use crate::support::*;

const NOT_ANSWERING: &str = "The engine is not answering";

#[test]
fn a_player_can_leave_in_every_way() {
    // None stands for a signal.
    for key in [Some(CTRL_C), Some("q"), None] {
        let home = Home::new();
        let mut pty = home.play("");
        let engine = home.engine_pid();
        signal(engine, Signal::STOP);

        pty.keys("p").see(NOT_ANSWERING);
        if let Some(key) = key {
            pty.keys(key);
        } else {
            signal(pty.pid(), Signal::TERM);
        }

        assert!(pty.end().success());
        wait_until_gone(engine);
    }
}

#[test]
fn a_running_game_says_why_nothing_moves() {
    let home = Home::new();
    let mut pty = home.play("");
    signal(home.engine_pid(), Signal::STOP);

    pty.keys("x").see(NOT_ANSWERING).see("NEXT");

    signal(home.engine_pid(), Signal::CONT);
    pty.see_no(NOT_ANSWERING).quit();
}

#[test]
fn a_menu_can_be_suspended_and_goes_on_when_the_engine_does() {
    let home = Home::new();
    let mut pty = home.terminal("set -m; minoline; echo in the shell; read -r _; fg");
    pty.select("High scores");
    signal(home.engine_pid(), Signal::STOP);

    pty.keys(ENTER).see(NOT_ANSWERING);
    pty.keys(CTRL_Z).see("in the shell").keys("\n").see(NOT_ANSWERING);

    signal(home.engine_pid(), Signal::CONT);
    pty.see("No scores yet").quit();
}

#[test]
fn a_guest_can_leave_a_host_that_never_greets() {
    let home = Home::new();
    let daemon = home.serve();
    signal(daemon.pid(), Signal::STOP);

    home.terminal("exec minoline versus --friend").see(NOT_ANSWERING).quit();
}
