//! Both kinds of keyboard, and every kind of screen.

use serde_json::json;

use crate::support::*;

const KITTY: &str = "\x1b[?15u";

fn has_written(pty: &Pty, part: &str) -> bool {
    String::from_utf8_lossy(&pty.output).contains(part)
}

#[test]
fn with_the_kitty_protocol_the_engine_repeats_a_held_key() {
    let home = Home::new();
    let mut pty = home.play("--seed 0 --mode practice");
    let mut spy = home.spy();
    pty.keys(KITTY).keys("\x1b[1;1:1D");
    spy.await_state(|state| state["piece"]["x"] == 1);
    // The terminal's own repeats are ignored, and a release counts whatever the modifiers are by then.
    pty.keys("\x1b[1;66:3D\x1b[32u").keys(&"\x1b[32;1:2u".repeat(20)).keys("\x1b[32;1:3u\x1b[99u");
    spy.await_state(|state| state["hold"].is_string());
    assert_eq!(
        (&spy.state()["pieces"], &spy.state()["stats"]["keys"], &spy.state()["piece"]["x"]),
        (&json!(1), &json!(2), &json!(4))
    );
    pty.keys("\x1b[112u").select("Settings").keys("\x1b[13u").see("Keyboard: kitty");
}

#[test]
fn losing_focus_lets_keys_go_and_pauses() {
    let home = Home::new();
    let mut pty = home.play("--mode practice");
    pty.keys(KITTY).keys("\x1b[1;1:1C\x1b[O").see("PAUSED");
    assert_has(&home.run("cat replays/*"), "{\"type\":\"release\",\"action\":\"right\"}");
}

#[test]
fn without_it_a_held_soft_drop_keeps_the_lock_delay() {
    let home = Home::new();
    let mut pty = home.play("");
    let mut spy = home.spy();
    pty.keys(&"\x1b[B".repeat(40)).keys("p").select("Settings").keys("\r").see("Keyboard: basic");
    spy.await_state(|state| state["status"] == "paused");
    assert_eq!((&spy.state()["piece"]["y"], &spy.state()["pieces"]), (&json!(0), &json!(0)));
}

#[test]
fn without_it_a_held_hard_drop_throws_no_stream_of_pieces() {
    let home = Home::new();
    let mut pty = home.play("--mode practice");
    let mut spy = home.spy();
    // The pauses are the key's repeat rate. A busy machine may stretch a few into deliberate drops.
    for _ in 0..40 {
        pty.keys(" ");
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
    pty.keys("c");
    spy.await_state(|state| state["hold"].is_string());
    assert!(spy.state()["pieces"].as_u64() < Some(6));
}

#[test]
fn caps_lock_and_a_cyrillic_layout_change_nothing() {
    for (turn, interrupt) in
        [("Z", "\x03"), ("я", "\x03"), ("\x1b[1103;65u", "\x1b[1089;5u"), ("\x1b[950::122u", "\x1b[968::99;5u")]
    {
        let home = Home::new();
        let mut pty = home.play("--seed 0");
        pty.keys(turn);
        home.spy().await_state(|state| state["piece"]["orientation"] == "west");
        assert!(pty.keys(interrupt).end().success());
    }
}

#[test]
fn a_preset_and_a_modifier_key_steer() {
    let home = Home::new();
    home.write("config.toml", "key_preset = \"wasd\"");
    let mut pty = home.play("--seed 0");
    pty.keys("w\x1b[57441;2u");
    home.spy().await_state(|state| state["pieces"] == 1 && state["hold"].is_string());
}

#[test]
fn colours_follow_the_terminal_and_the_config() {
    let home = Home::new();
    let output = |environment: &str| {
        let mut pty = home.terminal(&format!("{environment} exec minoline play --seed 0"));
        pty.see("p pause");
        pty
    };
    assert!(has_written(&output(""), "48;2;184;101;240m"));
    let indexed = output("COLORTERM=");
    assert!(has_written(&indexed, "48;5;") && !has_written(&indexed, ";2;"));
    let ansi = output("COLORTERM= TERM=linux");
    assert!(has_written(&ansi, ";45m") && !has_written(&ansi, "8;5;"));
    for plain in ["NO_COLOR=1", "TERM=vt100"] {
        assert!(output(plain).see("[][][]").text().chars().all(|cell| cell != '#'));
    }
    assert!(output("LANG=C").see("::::::").output.is_ascii());

    let mut light = output("");
    light.keys("\x1b]11;rgb:ffff/ffff/ffff\x07").until(|pty| has_written(pty, "48;2;148;64;214m"));
    home.write("config.toml", "[colors]\nT = \"#010203\"\n[display]\nghost = false");
    let own = output("");
    assert!(has_written(&own, "48;2;1;2;3m") && !own.text().contains('░'));
}

#[test]
fn the_layout_follows_a_resize_and_too_small_a_terminal_pauses() {
    let home = Home::new();
    let mut pty = home.play("--seed 0 --mode practice");
    let mut spy = home.spy();
    pty.resize(120, 50).see(&"░".repeat(12));
    pty.resize(40, 24).see("HOLD ┃ · · ·###### · · · ·┃ NEXT").see("p pause");
    pty.resize(39, 24).see("Needs 40x24");
    spy.await_state(|state| state["status"] == "paused");
    pty.resize(3, 2).resize(80, 24).see("Resume");
}

#[test]
fn ctrl_z_pauses_and_restores_the_terminal_and_fg_redraws() {
    let home = Home::new();
    let mut pty = home.terminal("set -m; minoline play; echo in the shell; read -r _; fg");
    pty.see("NEXT");
    let mut spy = home.spy();
    pty.keys("\x1a").see("in the shell").assert_restored();
    spy.await_state(|state| state["status"] == "paused");
    assert!(pty.keys("\n").see("Resume").keys("\r").see("NEXT").keys("q").end().success());
}

#[test]
fn a_clear_is_named_the_bell_can_be_silenced_and_a_win_looks_like_one() {
    let home = Home::new();
    let first = |rules, mode, board, queue| json!({"type": "new_game", "version": 1, "seed": 1, "rules": rules, "mode": mode, "player": "tester", "recorded_clock": "realtime", "setup": {"board": board, "queue": queue}});
    let take_up = |game: serde_json::Value, keys: &str| {
        home.run("rm -rf replays");
        home.write("replays/game.jsonl", format!("{game}\n"));
        let mut pty = home.terminal("exec minoline");
        pty.see("Continue").keys("\r").see("Resume").keys("\r").see("NEXT").keys(keys);
        pty
    };
    take_up(first("modern", "endless", json!({"0": "GGG....GGG"}), "I"), " ").see("SINGLE").see("PERFECT CLEAR");
    let gerbtris = first("gerbtris", "endless", json!({"0": "GGG....GGG"}), "I");
    assert!(
        take_up(gerbtris.clone(), &"m".repeat(19))
            .see("SINGLE")
            .until(|pty| pty.output.contains(&7))
            .text()
            .contains("10")
    );
    home.write("config.toml", "[display]\nbell = false");
    assert!(!take_up(gerbtris, &"m".repeat(19)).see("SINGLE").keys("p").see("Resume").output.contains(&7));

    let mut nearly_done = first("modern", "ultra", json!({}), "I");
    nearly_done["overrides"] = json!({"gravity": false});
    home.write("replays/game.jsonl", format!("{nearly_done}\n{}\n", json!({"type": "advance", "ms": 119_900})));
    home.terminal("exec minoline")
        .see("Continue")
        .keys("\r")
        .see("Resume")
        .keys("\r")
        .see("## ## ## ## ##")
        .see("TIME!");
}
