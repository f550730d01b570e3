//! Tests of the Handling page, of its field, and of typing numbers.

use crate::support::key::{ENTER, ESCAPE, LEFT, SPACE, TAB};
use crate::support::*;

fn open_page(home: &Home) -> Pty {
    let mut pty = home.terminal("exec minoline");
    pty.choose("Settings").choose("Handling").see("HANDLING");
    pty
}

/// The field is at the right of an 80x24 terminal, and its cells are the only ones there with a colour behind them.
fn bottom_row_of_field(pty: &Pty) -> String {
    pty.row(21).chars().skip(58).take(20).collect()
}

#[test]
fn any_number_can_be_typed_and_a_bad_one_gets_the_range() {
    let home = Home::new();
    let mut pty = open_page(&home);
    pty.see("DAS ‹ 167 ms › 10.0 F");

    pty.keys(ENTER).see("Type milliseconds").keys("83").keys(ENTER).see("DAS ‹ 83 ms › 5.0 F");
    pty.keys("7.5f").keys(ENTER).see("DAS ‹ 125 ms › 7.5 F");
    for bad in ["10001", "quick", "-1"] {
        pty.keys(ENTER).keys(bad).keys(ENTER).see("Type a whole number from 0 to 10000");
        pty.keys(ESCAPE).see("DAS ‹ 125 ms ›");
    }
    pty.choose("Soft drop").keys("41").keys(ENTER).see("‹ x41 ›");

    assert_eq!(home.read("config.toml"), "version = 1\n\n[handling]\ndas_ms = 125\nsoft_drop_factor = 41\n");
}

#[test]
fn the_countdown_is_as_long_as_it_is_set() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    pty.choose("Settings").choose("Length").keys("9876").keys(ENTER).see("‹ 9876 ms ›").quit();

    let _sprint = home.play("--mode sprint");
    assert_has(&home.read(&format!("replays/{}", home.list("replays")[0])), "\"countdown_ms\":9876");
}

#[test]
fn the_keys_belong_to_one_side_at_a_time() {
    let home = Home::new();
    let mut pty = open_page(&home);

    pty.see("Tab to try it").keys(TAB).see("Your keys now play in the field");
    assert_eq!(pty.selected_row(), None);
    pty.keys(LEFT).keys(SPACE).until(|pty| bottom_row_of_field(pty).contains('#'));

    // A field that has topped out is cleared.
    pty.keys("x").top_out().keys(ESCAPE).see("Tab to try it").see("DAS ‹ 167 ms ›");
    pty.keys(LEFT).see("DAS ‹ 165 ms ›");
    assert!(home.list("replays").is_empty());
}

#[test]
fn a_narrow_terminal_shows_the_side_that_has_the_keys() {
    let home = Home::new();
    let mut pty = open_page(&home);

    pty.resize(40, 24).see_no("Tab to try it").see("DAS ‹ 167 ms › 10.0 F").see("Tab try it");
    pty.keys(TAB).see_no("HANDLING").see("Esc settings");
    pty.keys(TAB).see("HANDLING");
}

#[test]
fn a_paused_match_and_its_spectator_notice_nothing() {
    let home = Home::new();
    home.write("config.toml", "[game]\ncountdown = false\n");
    let mut pty = home.terminal("exec minoline versus --level 10");
    pty.see("NEXT").keys("p").see("Resume");
    let mut watcher = home.watch_player();
    let games = watcher.call(command("list"))["games"].clone();

    pty.choose("Settings").choose("Handling").see("Tab to try it").keys(TAB).keys(SPACE);
    pty.until(|pty| bottom_row_of_field(pty).contains('#'));
    assert_eq!(watcher.call(command("list"))["games"], games);
    assert_eq!(home.list("run").len(), 1);

    pty.keys(TAB).see("Tab to try it").keys(ESCAPE).see("SETTINGS").keys(ESCAPE).choose("Resume");
    watcher.await_state(|state| state["status"] == "playing");
    assert_eq!(watcher.state()["pieces"], 0);
    pty.top_out().see("tester 0 : 1 Bot 10");
}
