//! Tests that every key that the player means reaches the game.

use crate::support::kitty::{self, press, release, tap};
use crate::support::*;

fn is_at_left_wall(state: &serde_json::Value) -> bool {
    state["piece"]["cells"][0][0] == 0
}

#[test]
fn a_held_move_carries_across_a_restart() {
    let home = Home::new();
    let mut pty = home.play("");

    pty.keys(kitty::SUPPORTED).keys(&press(kitty::LEFT)).keys(&tap('r'));
    wait_until("the second game", || home.list("replays").len() == 2);

    home.watch_player().await_state(is_at_left_wall);
}

#[test]
fn a_held_move_carries_from_a_menu_and_from_a_pause() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.see("Play").keys(kitty::SUPPORTED).keys(&press(kitty::LEFT)).keys(&tap(kitty::ENTER)).see("NEXT");
    let mut watcher = home.watch_player();
    watcher.await_state(is_at_left_wall);

    pty.keys(&release(kitty::LEFT)).keys(&tap('c')).keys(&tap('p')).see("PAUSED");
    watcher.await_state(|state| state["status"] == "paused" && !is_at_left_wall(state));
    pty.keys(&press(kitty::LEFT)).keys(&tap('p'));
    watcher.await_state(is_at_left_wall);
}

#[test]
fn a_turn_that_has_acted_does_not_act_again_after_a_pause() {
    let home = Home::new();
    let mut pty = home.play("");
    let mut watcher = home.watch_player();

    pty.keys(kitty::SUPPORTED).keys(&press('x')).keys(&tap('p')).see("PAUSED").keys(&tap('p'));
    watcher.await_state(|state| state["countdown_ms"].is_number());
    watcher.await_state(|state| state["countdown_ms"].is_null());

    assert_eq!(watcher.state()["piece"]["orientation"], "east");
}

#[test]
fn a_shifted_key_can_be_bound() {
    for question_mark in ["?".to_string(), format!("{}{}", kitty::SUPPORTED, kitty::QUESTION_MARK)] {
        let home = Home::new();
        home.write("config.toml", "[keys]\nhold = [\"?\"]\nhard_drop = [\"/\"]\n");
        let mut pty = home.play("");
        let mut watcher = home.watch_player();

        pty.keys(&question_mark);

        watcher.await_state(|state| state["hold"].is_string());
        assert_eq!(watcher.state()["pieces"], 0);
    }
}

#[test]
fn a_paste_is_text_in_a_text_field() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");

    pty.choose("Settings").see("SETTINGS").choose("Name").see("tester_").keys("\x1b[200~ q?\rmore\x1b[201~");

    pty.see("tester q?_");
}

#[test]
fn the_menu_binds_a_shifted_key_and_shift_itself() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.choose("Keys").see("Move left").keys(kitty::SUPPORTED);

    pty.keys(&tap(kitty::ENTER)).keys(kitty::QUESTION_MARK).see("←, ?");
    pty.keys(&tap(kitty::ENTER)).keys(&tap(kitty::LEFT_SHIFT)).until(|pty| pty.text().contains("?, "));

    assert_has(&home.read("config.toml"), r#"left = ["left", "?", "left_shift"]"#);
}

#[test]
fn a_turn_and_a_hold_that_are_held_from_the_menu_act_on_the_first_piece() {
    let home = Home::new();
    home.write("config.toml", "[game]\nmode = \"sprint\"\ncountdown_ms = 200\n");
    let mut pty = home.terminal("exec minoline");

    pty.see("Play").keys(kitty::SUPPORTED).keys(&press('x')).keys(&press('c')).keys(&tap(kitty::ENTER)).see("NEXT");

    home.watch_player().await_state(|state| state["hold"].is_string() && state["piece"]["orientation"] == "east");
}

#[test]
fn a_game_shows_its_board_before_it_goes_on_after_a_pause() {
    let home = Home::new();
    let mut pty = home.play("");
    let mut watcher = home.watch_player();
    pty.keys("p").see("PAUSED");
    watcher.await_state(|state| state["status"] == "paused");
    let paused_at = watcher.state()["time_ms"].clone();

    pty.keys("p").see("NEXT");

    watcher.await_state(|state| state["countdown_ms"].is_u64() && state["piece"].is_object());
    assert_eq!(watcher.state()["time_ms"], paused_at);
}
