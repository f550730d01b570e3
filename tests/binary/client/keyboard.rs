//! Tests of both kinds of keyboard: the kitty protocol, which reports releases, and the basic one.

use std::time::Duration;

use crate::support::key::{CTRL_C, DOWN, SPACE};
use crate::support::*;

/// What a terminal with the kitty keyboard protocol sends. A key is `CSI code ; modifiers : event u`,
/// where the event is 1 for a press, 2 for a repeat and 3 for a release. An arrow ends in its own letter.
mod kitty {
    /// The answer to the client's question whether the terminal has the protocol.
    pub const SUPPORTED: &str = "\x1b[?15u";

    pub const PRESS_LEFT: &str = "\x1b[1;1:1D";
    pub const RELEASE_LEFT_WITH_SHIFT_AND_CAPS_LOCK: &str = "\x1b[1;66:3D";
    pub const PRESS_RIGHT: &str = "\x1b[1;1:1C";
    pub const PRESS_SPACE: &str = "\x1b[32u";
    pub const REPEAT_SPACE: &str = "\x1b[32;1:2u";
    pub const RELEASE_SPACE: &str = "\x1b[32;1:3u";
    pub const PRESS_C: &str = "\x1b[99u";
    pub const PRESS_P: &str = "\x1b[112u";
    pub const PRESS_ENTER: &str = "\x1b[13u";
    pub const PRESS_LEFT_SHIFT: &str = "\x1b[57441;2u";

    pub const CYRILLIC_Z_WITH_CAPS_LOCK: &str = "\x1b[1103;65u";
    pub const CYRILLIC_CTRL_C: &str = "\x1b[1089;5u";
    // These two also name the key that has the same place on a US keyboard.
    pub const GREEK_Z: &str = "\x1b[950::122u";
    pub const GREEK_CTRL_C: &str = "\x1b[968::99;5u";
}

const FOCUS_LOST: &str = "\x1b[O";

#[test]
fn with_the_kitty_protocol_the_engine_repeats_a_held_key() {
    let home = Home::new();
    let mut pty = home.play("--seed 0 --mode practice");
    let mut watcher = home.watch_player();
    pty.keys(kitty::SUPPORTED).keys(kitty::PRESS_LEFT);
    watcher.await_state(|state| state["piece"]["x"] == 1);

    // A release counts whatever the modifiers are by then, and the terminal's own repeats are ignored.
    pty.keys(kitty::RELEASE_LEFT_WITH_SHIFT_AND_CAPS_LOCK);
    pty.keys(kitty::PRESS_SPACE).keys(&kitty::REPEAT_SPACE.repeat(20)).keys(kitty::RELEASE_SPACE);
    pty.keys(kitty::PRESS_C);
    watcher.await_state(|state| state["hold"].is_string());
    assert_eq!(watcher.state()["pieces"], 1);
    assert_eq!(watcher.state()["stats"]["keys"], 2);
    assert_eq!(watcher.state()["piece"]["x"], 4);

    pty.keys(kitty::PRESS_P).select("Settings").keys(kitty::PRESS_ENTER).see("Keyboard: kitty");
}

#[test]
fn losing_focus_lets_keys_go_and_pauses() {
    let home = Home::new();
    let mut pty = home.play("--mode practice");
    pty.keys(kitty::SUPPORTED).keys(kitty::PRESS_RIGHT).keys(FOCUS_LOST).see("PAUSED");
    assert_has(&home.run("cat replays/*"), r#"{"type":"release","action":"right"}"#);
}

#[test]
fn on_a_basic_keyboard_a_held_soft_drop_keeps_the_lock_delay() {
    let home = Home::new();
    let mut pty = home.play("");
    let mut watcher = home.watch_player();
    pty.keys(&DOWN.repeat(40));
    pty.keys("p").choose("Settings").see("Keyboard: basic");

    watcher.await_state(|state| state["status"] == "paused");
    assert_eq!(watcher.state()["piece"]["y"], 0);
    assert_eq!(watcher.state()["pieces"], 0);
}

#[test]
fn on_a_basic_keyboard_a_held_hard_drop_throws_no_stream_of_pieces() {
    const KEY_REPEAT_INTERVAL: Duration = Duration::from_millis(30);
    let home = Home::new();
    let mut pty = home.play("--mode practice");
    let mut watcher = home.watch_player();

    // The client knows a held key only by its rhythm, so this test has to sleep.
    for _ in 0..40 {
        pty.keys(SPACE);
        std::thread::sleep(KEY_REPEAT_INTERVAL);
    }
    pty.keys("c");
    watcher.await_state(|state| state["hold"].is_string());

    // A busy machine may stretch a few of the intervals, which then count as deliberate drops.
    assert!(integer(&watcher.state()["pieces"]) < 6);
}

#[test]
fn caps_lock_and_a_cyrillic_layout_change_nothing() {
    for (turn_left, interrupt) in [
        ("Z", CTRL_C),
        ("я", CTRL_C),
        (kitty::CYRILLIC_Z_WITH_CAPS_LOCK, kitty::CYRILLIC_CTRL_C),
        (kitty::GREEK_Z, kitty::GREEK_CTRL_C),
    ] {
        let home = Home::new();
        let mut pty = home.play("--seed 0");
        pty.keys(turn_left);
        home.watch_player().await_state(|state| state["piece"]["orientation"] == "west");
        assert!(pty.keys(interrupt).end().success());
    }
}

#[test]
fn a_preset_and_a_modifier_key_play() {
    let home = Home::new();
    home.write("config.toml", "key_preset = \"wasd\"");
    let mut pty = home.play("--seed 0");
    pty.keys("w").keys(kitty::PRESS_LEFT_SHIFT);
    home.watch_player().await_state(|state| state["pieces"] == 1 && state["hold"].is_string());
}
