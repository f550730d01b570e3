//! Tests that the guards take the drops that are slips, and no others.

use rustix::process::Signal;

use crate::support::key::SPACE;
use crate::support::kitty::{self, press, release, tap};
use crate::support::*;

/// Starts a game under the kitty protocol, with these lines of `[handling]`.
fn play_with(home: &Home, handling: &str, options: &str) -> (Pty, Peer) {
    home.write("config.toml", format!("[handling]\n{handling}\n"));
    let mut pty = home.play(&format!("--seed 0 {options}"));
    pty.keys(kitty::SUPPORTED);
    (pty, home.watch_player())
}

/// Holds a piece, which shows that all earlier keys have been dealt with, and returns how many have locked.
fn pieces_after_all_keys(pty: &mut Pty, watcher: &mut Peer) -> i64 {
    pty.keys(&tap('c'));
    watcher.await_state(|state| state["hold"].is_string());
    watcher.state()["pieces"].as_i64().unwrap()
}

#[test]
fn both_guards_are_on_by_default() {
    let printed = Home::new().run("minoline config");

    for guard in ["drop_guard_ms", "drop_gap_ms"] {
        let line = printed.lines().find(|line| line.starts_with(guard)).unwrap();
        let ms: u64 = line.rsplit(' ').next().unwrap().parse().unwrap();
        assert!(ms > 30, "{line}");
    }
}

#[test]
fn a_second_press_within_the_gap_locks_nothing() {
    let home = Home::new();
    let (mut pty, mut watcher) = play_with(&home, "drop_gap_ms = 10000", "");

    pty.keys(&tap(' '));
    watcher.await_state(|state| state["pieces"] == 1);
    pty.keys(&tap(' '));

    assert_eq!(pieces_after_all_keys(&mut pty, &mut watcher), 1);
}

#[test]
fn a_drop_just_after_the_lock_delay_ran_out_locks_nothing() {
    let home = Home::new();
    let (mut pty, mut watcher) = play_with(&home, "drop_guard_ms = 10000\nsoft_drop_factor = 0", "");

    pty.keys(&tap(kitty::DOWN));
    watcher.await_state(|state| state["pieces"] == 1);
    pty.keys(&tap(' '));

    assert_eq!(pieces_after_all_keys(&mut pty, &mut watcher), 1);
}

#[test]
fn drops_that_a_network_delivers_together_all_count_and_the_gap_stays() {
    let basic = format!("{SPACE}{SPACE}x{SPACE}");
    let with_kitty = [' ', 'x', ' ', 'z', ' '].map(tap).concat();
    for burst in [basic, with_kitty] {
        let home = Home::new();
        let (mut pty, mut watcher) = play_with(&home, "drop_gap_ms = 10000", "");

        pty.keys(&burst);
        watcher.await_state(|state| state["pieces"] == 3);
        pty.keys(&tap(' '));

        assert_eq!(pieces_after_all_keys(&mut pty, &mut watcher), 3);
    }
}

#[test]
fn drops_that_reach_a_stalled_engine_together_all_count() {
    let home = Home::new();
    let (mut pty, mut watcher) = play_with(&home, "", "");
    signal(home.engine_pid(), Signal::STOP);

    // The warning comes long after the gap is over.
    pty.keys(&tap(' ')).see("not answering").keys(&tap(' '));
    signal(home.engine_pid(), Signal::CONT);

    assert_eq!(pieces_after_all_keys(&mut pty, &mut watcher), 2);
}

#[test]
fn a_setting_keeps_a_held_soft_drop_from_the_next_piece() {
    let home = Home::new();
    let (mut pty, mut watcher) = play_with(&home, "soft_drop_factor = 0\nsoft_drop_carries = false", "--mode practice");

    pty.keys(&press(kitty::DOWN)).keys(&tap(' ')).keys(&release(kitty::DOWN)).keys(&tap('p'));
    watcher.await_state(|state| state["status"] == "paused");

    assert_eq!(watcher.state()["pieces"], 1);
    assert!(integer(&watcher.state()["piece"]["y"]) > 15);
}
