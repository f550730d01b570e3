//! Tests of the list of keys that `?` shows.

use crate::support::key::{ENTER, ESCAPE};
use crate::support::*;

const TITLE: &str = "THE KEYS HERE";

/// Checks that the screen offers its keys, that they include `listed`, and that `q` only closes the list.
#[track_caller]
fn ask_for_keys<'a>(pty: &'a mut Pty, listed: &str) -> &'a mut Pty {
    pty.see("? keys").keys("?").see(TITLE).see(listed).see("Ctrl-C");
    pty.keys("q").see_no(TITLE)
}

#[test]
fn every_menu_lists_its_own_keys() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline");
    ask_for_keys(&mut pty, "Backspace Give up");

    for (item, title, listed) in [
        ("Versus", "VERSUS", "Enter Play"),
        ("High scores", "HIGH SCORES", "Tab Change the rules"),
        ("Settings", "SETTINGS", "0 to 9 Type a number"),
        ("Keys", "Move left", "Backspace Remove"),
    ] {
        pty.choose(item).see(title);
        ask_for_keys(&mut pty, listed).see(title).keys(ESCAPE).see("Minoline");
    }
}

#[test]
fn a_game_pauses_for_its_list_and_its_pause_results_and_replay_have_theirs() {
    let home = Home::new();
    let mut pty = home.play("");

    ask_for_keys(&mut pty, "a Half turn").see("PAUSED");
    ask_for_keys(&mut pty, "p Esc Resume").keys("r").see("NEXT");
    pty.top_out().see("v replay");
    ask_for_keys(&mut pty, "v View the replay").keys("v").see("take over");
    ask_for_keys(&mut pty, "Home End").see("paused");
}

#[test]
fn a_spectator_has_a_list_under_the_kitty_protocol_too() {
    let home = Home::new();
    let mut pty = home.terminal("exec minoline watch");

    pty.see("? keys").keys(kitty::SUPPORTED).keys(kitty::QUESTION_MARK).see("Tab Watch the next game");

    pty.keys(kitty::QUESTION_MARK).see("Waiting for a game");
}

#[test]
fn a_match_that_begins_closes_the_list_and_cannot_be_paused_by_it() {
    let home = Home::new();
    let mut host = home.terminal("exec minoline versus --friend");
    host.see("Waiting for an opponent").keys("?").see("Stop waiting");

    let _guest = home.terminal("exec minoline versus --friend");

    host.see("NEXT").keys("?").see("Hard drop").see("HOLD");
    let mut watcher = home.connect();
    watcher.watch(1);
    watcher.await_state(|state| state["piece"].is_object());
    host.keys(" ");
    watcher.await_state(|state| state["pieces"] == 1);
    host.keys("?").see_no("Hard drop");
}

#[test]
fn a_question_mark_that_is_bound_or_typed_lists_nothing() {
    let home = Home::new();
    home.write("config.toml", "[keys]\nhold = [\"?\"]\n");
    let mut pty = home.play("");
    assert!(!pty.see("? hold").text().contains("? keys"));

    pty.keys("p").choose("Settings").see("SETTINGS").keys(ENTER).see("tester_").keys("?").see("tester?_");
}
