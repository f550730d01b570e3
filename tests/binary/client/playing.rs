//! Tests of a game from the menu to the high scores.

use crate::support::key::{ENTER, ESCAPE, SPACE};
use crate::support::*;

/// The row of an 80x24 screen that shows the bottom of the field.
const BOTTOM_ROW: u16 = 21;

#[test]
fn a_whole_game_ends_with_its_score_highlighted_in_the_list() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.see("Play").keys(ENTER).see("Space drop");
    pty.top_out().see("GAME OVER").see("1 tester");
    let highlighted = pty.row(pty.selected_row().unwrap());
    assert_has(&highlighted, &home.scores()[0]["score"].to_string());

    // From the results, `v` views the replay and Enter plays again.
    pty.keys("v").see("take over");
    pty.keys(ESCAPE).see("Singles");
    pty.keys(ENTER).see("SCORE").see("NEXT");

    let engine = home.engine_pid();
    pty.quit();
    wait_until_gone(engine);
    assert!(home.list("run").is_empty());
}

#[test]
fn a_pause_hides_the_board_and_a_restart_is_one_key() {
    let home = Home::new();
    let mut pty = home.play("");
    let mut watcher = home.watch_player();

    pty.keys(&format!("{SPACE}{ESCAPE}")).see("› Resume");
    assert!(!pty.text().contains(['#', '░']));
    watcher.await_state(|state| state["status"] == "paused");

    pty.keys(ENTER).see("NEXT").keys("r");
    watcher.read_until(|message| message["type"] == "closed");
    assert_eq!(watcher.state()["outcome"], "forfeit");
    pty.see("SCORE").until(|pty| !pty.row(BOTTOM_ROW).contains('#'));
}

#[test]
fn a_full_disk_gets_a_warning_on_screen_and_the_game_goes_on() {
    let home = Home::new();
    let mut pty = home.terminal("ulimit -f 1 && exec minoline play --mode practice");
    let turn_drop_turn_undo = "x xu";
    pty.see("NEXT").keys(&turn_drop_turn_undo.repeat(20)).see("the replay is not being saved");
    pty.top_out().see("GAME OVER");
}

#[test]
fn the_menu_shows_what_the_engine_tells_only_once() {
    let home = Home::of_second_release();
    home.write("scores.json", "{");
    home.terminal("exec minoline").see("scores.json is damaged");
}
