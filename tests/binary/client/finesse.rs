//! Tests of what the player is shown of finesse, and of how a basic terminal's held keys count.

use std::time::Duration;

use crate::support::key::{DOWN, ENTER, LEFT, RIGHT, SPACE};
use crate::support::*;

/// These keys bring any piece one column to the left, with two presses too many.
fn wasteful_piece() -> String {
    [LEFT, RIGHT, LEFT, DOWN, SPACE].concat()
}

#[test]
fn a_fault_shows_the_keys_beside_the_fewest_at_any_size_and_so_does_its_replay() {
    let home = Home::new();
    let mut pty = home.play("");
    pty.keys(&wasteful_piece()).see("FINESSE FAULT").see("YOU 3 ← → ←").see("FEWEST 1 ←");
    pty.resize(40, 24).keys(&wasteful_piece()).see_no("FINESSE FAULT").see("YOU 3").see("← → ←").see("FEWEST 1");

    pty.resize(80, 24).top_out().see("GAME OVER").keys("v").see("take over");
    pty.keys(" 0.").see("LAST 3 ← → ←").see("FEWEST 1 ←");
}

#[test]
fn the_setting_hides_a_fault_but_not_in_the_drill_which_the_menu_offers() {
    let home = Home::new();
    home.write("config.toml", "[display]\nfinesse = false\n");
    let mut pty = home.play("");
    pty.keys(&wasteful_piece()).see("FAULTS 1");
    assert!(!pty.has_written("FEWEST"));
    pty.quit();

    let mut pty = home.terminal("exec minoline");
    pty.select("Mode").keys(LEFT).see("Practice").keys(LEFT).see("‹ Finesse ›").see("wastes keys");
    pty.select("Play").keys(ENTER).see("Use the fewest keys");
    let mut watcher = home.watch_player();
    watcher.await_state(|state| state["piece"].is_object());

    pty.keys(&wasteful_piece()).see("AGAIN").see("FEWEST 1 ←").see("PIECES 0");
    pty.keys(&[LEFT, SPACE].concat()).see("PIECES 1").see_no("FEWEST");
}

#[test]
fn on_a_basic_keyboard_a_held_key_counts_as_one_press() {
    const KEY_REPEAT_INTERVAL: Duration = Duration::from_millis(30);
    const STROKES: i64 = 30;
    let home = Home::new();
    let mut pty = home.play("--mode practice");
    let mut watcher = home.watch_player();

    // The client knows a held key only by its rhythm, so this test has to sleep.
    for _ in 0..STROKES {
        pty.keys(LEFT);
        std::thread::sleep(KEY_REPEAT_INTERVAL);
    }
    pty.keys(SPACE);
    watcher.await_state(|state| state["pieces"] == 1);

    // A busy machine may stretch a few of the intervals, which then count as new presses.
    assert!(integer(&watcher.state()["stats"]["keys"]) < STROKES / 3);
}
