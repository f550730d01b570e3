//! Tests that menus and the replay viewer show what a player expects.

use serde_json::json;

use crate::support::key::{END, ESCAPE, RIGHT, SPACE};
use crate::support::*;

#[test]
fn the_high_scores_open_on_what_was_last_played_or_chosen() {
    let home = Home::new();
    let mut pty = home.play("--mode sprint --rules jetris");

    pty.keys("p").choose("Main menu").choose("High scores").see("‹ Sprint 40 › Jetris");

    pty.keys(ESCAPE).select("Mode").keys(RIGHT).choose("High scores").see("‹ Marathon › Modern");
}

#[test]
fn in_a_new_run_the_high_scores_open_on_the_players_latest() {
    let home = Home::new();
    home.write("config.toml", "[game]\ncountdown = false\n");
    home.play("--mode ultra").top_out().see("again").quit();

    home.terminal("exec minoline").choose("High scores").see("‹ Ultra › Modern").see("1 tester");
}

#[test]
fn a_replays_bar_leaves_the_countdown_out_and_its_hint_says_what_space_does() {
    let home = Home::new();
    let start = json!({"type": "new_game", "version": 2, "seed": 1, "mode": "practice", "countdown_ms": 3000});
    home.write("game.jsonl", format!("{start}\n{}\n{}\n", advance(63_000), input("left")));
    let mut pty = home.terminal("exec minoline replay game.jsonl");

    pty.see("Space pause").see("─ 1:00").keys(SPACE).see("Space play");
    pty.keys(END).see("paused 1:00 ━").see("Space again");
}
